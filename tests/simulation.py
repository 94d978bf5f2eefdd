"""A whole installation in a hostile world, with no network, so that hundreds of runs take seconds.

The app, its rules, its database and its model client are the real ones. The platform and the mail server are in memory.
"""

import asyncio
import itertools
import json
import random
import re
from collections import Counter
from contextlib import nullcontext, suppress

import httpx

from crows.agent.tools.tool import OutcomeUnknown, Output, ToolError
from crows.app import App
from crows.errors import CrowsError
from crows.events.loop import DeadlinePassed, Outcome
from crows.port import Card, Commanded, Handed, Note, Person, Place, Pressed, Receipt, Said, TryLater
from tests.nest import MovedClock
from tests.standins import model as answers

ADA, STRANGER = Person(id="ada", name="ada"), Person(id="eve", name="eve")
PLACE = Place(platform="sim", channel="room", name="room")
SETTINGS = """
owners = ["sim:ada"]
concurrency = 3
model = { retries = 1 }
smtp = { host = "mail.invalid", sender = "flock@example.com" }
"""
BOUNDARIES = [
    (kind, committed)
    for kind in (
        *("started", "handed", "said", "pressed", "commanded", "triaged", "moved", "reviewed", "answered"),
        *("checks_drawn", "probed"),
        *("model_called", "job_begun", "tool_ran", "job_failed", "post_delivered", "deadline_passed"),
    )
    for committed in (False, True)
]
WORDS = re.compile(r"(?i)words number (\d+)\.")
MAIL, INVITE, PLAN = "mail Sam in at most 6 words", "write the invite: at most 6 words, lower case", "plan the week"
SHORT = {"quote": "at most 6 words", "kind": "words", "compare": "at most", "number": 6}
CHECKS = {MAIL: [SHORT], INVITE: [SHORT, {"quote": "lower case", "kind": "case", "text": "lower"}], PLAN: []}


async def dawdle(dice):
    for _ in range(dice.randrange(6)):
        await asyncio.sleep(0)


def is_result(view):
    return isinstance(view, Note) and view.footer.startswith(("✅", "📝"))


class Reviews:
    """What the model was asked to review, and what it said. The product's own record of a review is not trusted."""

    def __init__(self):
        self.passed, self.held_back = set(), set()
        self.shown = {}  # (a result or a card, its words) -> whether they had passed when a person first saw them

    def hear(self, call, answer):
        if isinstance(answer, answers.Move) and answer.name == "verdict":
            work = WORDS.findall(call.prompt)[-1:]  # earlier results and feedback stand before the work
            (self.passed if answer.fields["verdict"] == "ready" else self.held_back).update(work)

    def see(self, view):
        if isinstance(view, Card):
            self._note("card", view.details)
        elif is_result(view):
            self._note("result", view.text)

    def _note(self, kind, text):
        for words in WORDS.findall(text):
            self.shown.setdefault((kind, words), words in self.passed)

    def check(self, finished):
        """`finished` holds the results of the items that ended done or drafted."""
        early = [shown for shown, had_passed in self.shown.items() if not had_passed]
        assert not early, f"shown to a person without having passed a review: {early}"
        for result in finished:
            words = set(WORDS.findall(result))
            assert words and words <= self.passed, f"finished without having passed a review: {result}"


class Proof:
    """Why each text may get no tick, by what the model was shown and said. The product's measures are not trusted."""

    def __init__(self):
        self.too_long, self.unproven, self.to_mend = set(), set(), set()
        self.met = Counter()  # what the runs came across

    def check(self, ticked, unticked):
        """Each holds the texts of results, with and without a tick."""
        for text in ticked:
            words = set(WORDS.findall(text)[-1:])  # the mails of earlier requests stand before it
            assert not words & self.too_long, f"done with a failed check: {text}"
            assert not words & self.unproven, f"done with a deed that has no record: {text}"
            assert not (words & self.to_mend and "Words" in text), f"done with a check that was not mended: {text}"
            self.met.update(["ticked"] + ["mended"] * len(words & self.to_mend))
        for words in (words for text in unticked for words in WORDS.findall(text)):
            self.met.update(["failed"] * (words in self.too_long) + ["unproven"] * (words in self.unproven))


class Platform:
    """It drops connections before and after taking a post."""

    pace = 0

    def __init__(self, dice, reviews):
        self.dice, self.reviews = dice, reviews
        self.messages = []
        self.approved = set()  # the details of each card that ada said yes to, with its code

    def fits(self, post):
        return True

    def working(self, activity):
        return nullcontext()

    async def _maybe_fail(self):
        await dawdle(self.dice)
        if self.dice.random() < 0.06:
            raise TryLater("429 or 5xx", self.dice.choice([None, 1]))

    async def send(self, post):
        await self._maybe_fail()
        self.reviews.see(post.view)
        self.messages.append(post)
        receipt = Receipt(str(len(self.messages) - 1))
        await self._maybe_fail()
        return receipt

    async def edit(self, message, post):
        await self._maybe_fail()
        self.reviews.see(post.view)
        self.messages[int(message)] = post

    async def find(self, post):
        await self._maybe_fail()
        return next((Receipt(str(n)) for n, sent in enumerate(self.messages) if sent.key == post.key), None)


class World:
    def __init__(self, home, seed):
        (home / "crows.toml").write_text(SETTINGS)
        self.home, self.dice, self.clock = home, random.Random(seed), MovedClock()
        self.reviews, self.proof, self.objections = Reviews(), Proof(), []
        self.platform, self.script = Platform(self.dice, self.reviews), answers.ModelServer()
        self.deeds = {MAIL: [], INVITE: [], PLAN: self.dice.choice([[], [], ["book"]])}  # the mail's is its first word
        sortings = {n: {"checks": CHECKS[task], "deeds": self.deeds[task]} for n, task in enumerate(CHECKS, 1)}
        sortings[1] |= {"owner": "Quill", "tool": self.dice.choice(["send_mail", "none"])}
        sortings[3] |= {"needs": [self.dice.choice([1, 2])]}
        self.script.sortings, self.wordiness = sortings, self.dice.choice([0.1, 0.4, 0.9])
        self.clock.time, self.numbers, self.most_claims = 1_800_000_000, itertools.count(), 0
        self.mails, self.killed_at, self.seen = [], [], []
        self.kills = [BOUNDARIES[seed % len(BOUNDARIES)], *self.dice.sample(BOUNDARIES, 2)]
        self.unacknowledged = [self.gesture(Commanded, text="nest grant send_mail")]
        self.unacknowledged.append(self.gesture(Handed, text="\n".join(f"- {task}" for task in CHECKS)))
        self.whims = [*self.dice.sample(["stop", "mention", "revise", "cancel", "retry", "stranger"], 3), "wait"]
        self.dice.shuffle(self.whims)

    def gesture(self, kind, person=ADA, **fields):
        return kind(key=str(next(self.numbers)), place=PLACE, person=person, **fields)

    async def run(self):
        while not await self._live():
            self.clock.time += self.dice.choice([1, 30, 700])

    async def _live(self):
        """One process, until it is killed or there is nothing left to do."""
        self.app = app = App(self.home, {"OPENAI_BASE_URL": "http://model.invalid/v1", "CROWS_MODEL": "m"}, self.clock)
        self._arm(app.loop)
        app.toolbox["send_mail"].run = self._send_mail
        try:
            with suppress(CrowsError):
                await app.start(None)
                app._models["worker"]._model._http = httpx.AsyncClient(transport=httpx.MockTransport(self._answer))
                async with app.working({"sim": self.platform}):
                    await self._play(app.loop)
                    return True
            assert str(app.loop.broken) == "killed", app.loop.broken
            return False
        finally:
            await app.close()

    def _arm(self, loop):
        """A killed process writes nothing more, and tells nobody what it has just committed."""
        commit = loop._commit

        def commit_or_die():
            waiting = list(loop._waiting)
            kinds = {event.type_name() for event, *_ in waiting}
            kill = None if loop.broken else next((kill for kill in self.kills if kill[0] in kinds), None)
            if kill is None or self.dice.random() < 0.3 * (kill[0] in ("post_delivered", "model_called", "moved")):
                commit()
            else:
                self.kills.remove(kill)
                self.killed_at.append(kill)
                if kill[1]:
                    loop._waiting = [(event, at, asyncio.Future()) for event, at, _ in waiting]
                    commit()
                loop.broken, loop._waiting = CrowsError("killed"), waiting
                commit()
            self.seen += [event for event, *_ in waiting if not loop.broken]
            claims = Counter(job.item for job in loop.db.open_jobs("item is not null"))
            self.most_claims = max([self.most_claims, *claims.values()])

        loop._commit = commit_or_die

    async def _play(self, loop):
        while True:
            while self.unacknowledged:  # a platform delivers again whatever was not acknowledged
                await loop.submit(self.unacknowledged[0])
                self.unacknowledged.pop(0)
            for _ in range(self.dice.randrange(25) if self.whims else 10**6):
                if not self.app.busy:
                    break
                await loop.changed()
            if loop.broken:
                raise loop.broken
            await self._deliver_late(loop)
            if not await self._act(loop):
                return

    async def _deliver_late(self, loop):
        """Old gestures, outcomes and deadlines come again, in any order."""
        old = [event for event in self.seen if isinstance(event, Outcome | DeadlinePassed | Handed | Said | Pressed)]
        await asyncio.gather(*map(loop.submit, self.dice.sample(old, min(len(old), self.dice.randrange(3)))))

    async def _act(self, loop):
        cards = [post.view for post in self.platform.messages if isinstance(post.view, Card) and post.view.open]
        if cards and self.dice.random() < 0.75:
            yes = self.dice.random() < 0.8
            action = cards[0].buttons[0 if yes else 1].action
            self.platform.approved |= {(action, cards[0].details)} if yes else set()
            self.unacknowledged += [self.gesture(Pressed, action=action) for _ in range(self.dice.choice([1, 2]))]
        elif self.whims and (whim := self.whims.pop()) != "wait":
            self.unacknowledged += self._follow(whim)
        elif self.app.busy or loop.db.rows("select 1 from deadlines"):
            self.clock.time += 0 if self.app.busy else 901
            await loop.sweep()
        else:
            return bool(self.whims)
        return True

    def _follow(self, whim):
        if whim == "stranger":
            return [self.gesture(Pressed, STRANGER, action=f"approve A{number}") for number in (1, 2)]
        if whim in ("mention", "revise"):
            text = "@Rook tea or coffee?" if whim == "mention" else f"@Pica #{self.dice.choice([1, 2])} shorter"
            return [self.gesture(Said, text=text, message=f"said {next(self.numbers)}")]
        texts = {"stop": ["stop", "resume"], "cancel": ["cancel 2"], "retry": ["retry 1", "retry"]}[whim]
        return [self.gesture(Commanded, text=text) for text in texts]

    async def _send_mail(self, nest, mail):
        await dawdle(self.dice)
        fate = self.dice.choice(["sent"] * 6 + ["refused", "unknown"])
        if fate == "refused":
            raise ToolError("The mail server refused it.")
        self.mails.append(self.app.toolbox["send_mail"].show(mail))
        await dawdle(self.dice)
        if fate == "unknown":
            raise OutcomeUnknown("the connection broke")
        return Output("Sent.")

    async def _answer(self, request):
        await dawdle(self.dice)
        call = answers.Call(json.loads(request.content), None)
        self.objections += filter(None, [answers.find_objection(call.body)])
        trouble = self.dice.choice(["none"] * 22 + ["timeout", "429", "500", "400", "cut", "garbage", "html"])
        if trouble == "timeout":
            raise TimeoutError
        if trouble.isdecimal() or trouble == "html":
            return httpx.Response(int(trouble) if trouble.isdecimal() else 200, text="<html>Oh dear")
        spoiled = {"cut": answers.Raw({"content": '{"res'}, "length"), "garbage": answers.text('{"move": [7, null]}')}
        answer = spoiled.get(trouble) or self._move(call)
        self.reviews.hear(call, answer)
        return httpx.Response(200, content=self.script._succeed(call, answer).body)

    def _move(self, call):
        """Every text is new, so one that is posted twice shows."""
        number, luck = str(next(self.numbers)), self.dice.random()
        words = f"Words number {number}."
        if "checks" in call.forms:
            return answers.Move("checks", {"checks": CHECKS[call.task], "deeds": self.deeds[call.task]})
        if "hand_off" in call.forms and luck < 0.15:
            return answers.hand_off("Jackdaw", words)
        if "deliver" in call.forms:
            return self._work(call, number, words)
        if "verdict" in call.forms and luck < 0.18:
            return answers.verdict("needs_changes" if luck < 0.15 else "needs_decision", words)
        if "verdict" in call.forms and "wants to use" not in call.prompt and luck > 0.7:
            return answers.use_tool("list_files")
        if "verdict" in call.forms:
            return self._pass(call)
        return (
            answers.say(words)
            if "say" in call.forms and "It points at" not in call.prompt
            else self.script._make_up(call)
        )

    def _work(self, call, number, words):
        demands = "".join(re.findall("will be checked for: (.*)", call.prompt))
        if "at most 6 words" in demands and self.dice.random() < self.wordiness:
            words += " And then a few more."
            self.proof.too_long.add(number)
        if "lower case" in demands:
            self.proof.to_mend.add(number)
        if "send_mail" in call.forms and call.task == MAIL and self.dice.random() < 0.85:
            return answers.send_mail("sam@example.com", body=words)
        if call.task == MAIL or self.deeds[call.task]:
            self.proof.unproven.add(number)
        return answers.deliver(words)

    def _pass(self, call):
        """The same text always gets the same word on its deeds and checks, since an answer may be lost in a crash."""
        [number], verdict = WORDS.findall(call.prompt)[-1:], answers.verdict("ready")
        if int(number) % 7 == 0:
            verdict.fields["deeds"] = ["call"]
            self.proof.unproven.add(number)
        if int(number) % 5 == 0 and "unfair" in call.forms["verdict"]:
            verdict.fields["unfair"] = ["at most 6 words"]
            self.proof.too_long.discard(number)
        return verdict

    def check_outward_actions(self):
        yeses = Counter(details for _, details in self.platform.approved)
        assert not Counter(self.mails) - yeses, "a mail went without a yes of its own"
