"""One seed's run: the app is started, worked and killed until nothing is left to do."""

import asyncio
import os
from collections import Counter
from contextlib import suppress
from unittest import mock

import httpx

from crows.app import App
from crows.errors import CrowsError
from crows.events.loop import DeadlinePassed, Outcome
from crows.events.people import Gesture
from crows.port import Card
from tests.nest import MovedClock, start_with_empty_database
from tests.simulation import tasks
from tests.simulation.chance import Dice
from tests.simulation.chat import Chat, is_result
from tests.simulation.kills import BOUNDARIES, KINDS, Killer
from tests.simulation.mail import MailServer
from tests.simulation.model import WORDS, Model
from tests.simulation.person import WHIMS, Ada
from tests.standins.embeddings import Meanings

SETTINGS = f"""
owners = ["sim:ada"]
concurrency = 3
model = {{ retries = 1 }}
work = {{ long_result_chars = {tasks.LONG_RESULT} }}
smtp = {{ host = "mail.invalid", sender = "flock@example.com" }}
"""
ENVIRONMENT = {"OPENAI_BASE_URL": "http://model.invalid/v1", "CROWS_MODEL": "m"}
_MOST_ROUNDS = 200


class World:
    def __init__(self, home, seed):
        self.home, self.dice, self.clock = home, (dice := Dice(seed)), MovedClock()
        self.seed = seed
        (home / "crows.toml").write_text(SETTINGS + 'room = { banter = "off" }' * (dice.random() < 0.75))
        start_with_empty_database(home)
        self.clock.time = 1_800_000_000
        self.model, self.chat = Model(dice), Chat(dice, self.clock, self._note_shown)
        kind, _ = first_kill = BOUNDARIES[seed % len(BOUNDARIES)]
        self.model.plan_is_long |= kind == "result_saved"
        if kind.startswith("upload's"):
            self.chat.takes_files = kind.endswith("delivered")
        self.whims = self._draw_whims(KINDS[kind])
        self.killer = Killer(dice, first_kill, self.whims)
        self.ada = Ada(dice, self.clock, self.chat, self.model, self.whims)
        self.mail = MailServer(dice, self.ada)
        self.shown = {}  # (a result or a card, its words) -> whether they had passed when a person first saw them
        self.downtimes, self.idle_at, self.most_claims = [], [], 0
        self._stored = []

    def _draw_whims(self, needed):
        whims = [*dict.fromkeys(filter(None, [needed, *self.dice.sample(WHIMS, 4)]))][:4]
        return [whim for whim in whims if whim != "stop" or "late_stop" not in whims]  # one resume would lift both

    async def run(self):
        state = {"XDG_STATE_HOME": str(self.home / "state")}  # or each seed would leave a note in the user's own
        with mock.patch("crows.app.every", _never), mock.patch.dict(os.environ, state):
            while not await self._live():
                self.downtimes.append((self.clock.time, self.clock.time + self.dice.choice([1, 30, 700, 4000])))
                self.clock.time = self.downtimes[-1][1]

    async def _live(self):
        """One process, until it is killed or there is nothing left to do."""
        self.app = app = App(self.home, ENVIRONMENT, self.clock, Meanings())
        self.killer.arm(app.loop, self._note_stored)
        self.mail.stand_behind(app.toolbox["send_mail"])
        try:
            with suppress(CrowsError):
                await app.start(None)
                app._models._remote._transport = httpx.MockTransport(self.model.answer)
                app._models._remote._mounts = {}  # or a proxy in the environment would get the calls
                async with app.working({"sim": self.chat}):
                    await self._play(app.loop)
                    return True
            assert str(app.loop.broken) == "killed", app.loop.broken
            return False
        finally:
            await app.close()

    def _note_stored(self, event, reply):
        if isinstance(event, Gesture):
            self.ada.hear(event, reply)
        if isinstance(event, Outcome | DeadlinePassed | Gesture):
            self._stored.append(event)
        claims = Counter(self.app.db.column("select item from jobs where state in ('queued', 'begun') and item"))
        self.most_claims = max([self.most_claims, *claims.values()])

    def _note_shown(self, view):
        kind, text = ("card", view.details) if isinstance(view, Card) else ("result", is_result(view) and view.text)
        for words in WORDS.findall(text or ""):
            self.shown.setdefault((kind, words), words in self.model.passed)

    async def _play(self, loop):
        for _ in range(_MOST_ROUNDS):
            while self.ada.unacknowledged:
                await loop.submit(self.ada.unacknowledged[0])
                self.ada.unacknowledged.pop(0)
            for _ in range(self.dice.randrange(20) if self.ada.has_whims else 10**4):
                if not self.app.busy:
                    break
                await loop.changed()
            if loop.broken:
                raise loop.broken
            await self._deliver_late(loop)
            if not await self._act(loop):
                return
        raise AssertionError(f"the flock never came to rest. Unanswered: {self.ada.awaits_answer}")

    async def _deliver_late(self, loop):
        """Old gestures, outcomes and deadlines come again, in any order."""
        late = self.dice.sample(self._stored, min(len(self._stored), self.dice.randrange(3)))
        await asyncio.gather(*map(loop.submit, late))

    async def _act(self, loop):
        if self.ada.answer_card():
            return True
        deadline = loop.db.value("select min(at) from deadlines")
        if self.ada.has_whims and self.dice.random() < 0.9:
            self.ada.follow_whim()
        elif self.app.busy:
            await self.app.sweep()
        elif (is_waiting := self.ada.has_whims or self.ada.awaits_answer) or deadline:
            self.idle_at += [self.clock.time] * (not self.ada.has_stopped)  # a stop holds what was on its way
            is_far = not is_waiting and deadline > self.clock.time + 86_400  # a late reminder is kept for a week
            self.clock.time = deadline if is_far else self.clock.time + self.dice.choice([59, 901, 901])
            await self.app.sweep()
            if self.ada.awaits_answer or self.dice.random() < 0.1:  # each beat has all that was said judged
                await self.app.beat()
        else:
            return False
        return True


async def _never(seconds, act):
    """The app's timers go by the wall clock, so the world sweeps and beats in their place."""
