"""A debate's rules. Every turn is a row from the start, so nothing that a model says can cut it short."""

import re
from typing import Literal

from crows.agent.moves import pick_crow
from crows.agent.tools.links import cite
from crows.chat.talk.budget import describe_left, extend_thread, spend_exchange
from crows.chat.talk.debts import UNSETTLED, Debt, close_debt, open_debt, set_back
from crows.domain.flock import roster
from crows.domain.nests.members import members, workers
from crows.domain.nests.nest import RESUME_FIRST, TERMINAL, Nest, is_stopped
from crows.domain.nests.speech import answer, say
from crows.domain.nests.threads import Line, find_thread, hear_person, thread_for_answer
from crows.engine.db import Stored
from crows.engine.outbox import link_to
from crows.engine.rows import Brief, Thread, of_kind
from crows.engine.tx import Db, Tx
from crows.events.loop import JobFailed
from crows.events.people import Gesture, Person, Said
from crows.events.room import DebtOverdue
from crows.events.text import Text
from crows.events.views import Note
from crows.events.work import NestResumed
from crows.features.debates.events import Debated, DebatePlanned, Side
from crows.wording import count, shorten

Phase = Literal["round", "final", "scorecard", "report"]

_NUMBERS = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_MOST_SIDES = 4
_NO_MODEL = ("cap", "outage")
_TO_COME = ("waiting", "asked", "held")
_JUDGE = re.compile(
    r"(?<![\w-])([\w-]+) (?:judges|judging|to judge|as (?:the )?judge)|judged by (@?[\w-]+)", re.IGNORECASE
)
_ASKED_INSIDE = """
    select 1 from debates where thread = ?1 and id < ?2 union all
    select 1 from lines where thread = ?1 and person = ?3 and message is not ?4
    and id < (select min(id) from lines where thread = ?1 and kind = 'debate')"""
AGREED = "Agreed"


class Debate(Stored):
    table = "debates"
    json_columns = ("requester", "sides")

    nest: int
    thread: int
    requester: Person
    request: Text
    question: Text = ""
    rounds: int
    sides: tuple[Side, ...] = ()
    over: bool = False


class Speech(Stored):
    table = "debate_turns"

    debate: int
    phase: Phase
    round: int = 0
    crow: str
    state: Literal["waiting", "asked", "held", "posted", "skipped"] = "waiting"
    text: Text = ""
    debt: int | None = None


class PlanDebate(Brief, kind="PlanDebate"):
    debate: int


class DebateTurn(Brief, kind="DebateTurn"):
    turn: int
    nudged: bool = False


def turns_of(db: Db, debate: Debate) -> list[Speech]:
    return db.all(Speech, "where debate = ? order by id", debate.id)


def request_debate(tx: Tx, gesture: Gesture, nest: Nest, request: str) -> None:
    room, said = tx.settings.room, re.search(rf"\b(\d{{1,4}}|{'|'.join(_NUMBERS)})[ -]rounds?\b", request.lower())
    rounds = room.rounds if not said else int(said[1]) if said[1].isdecimal() else _NUMBERS.index(said[1]) + 1
    inside = gesture.place.thread
    thread = thread_for_answer(tx, nest, gesture) if isinstance(gesture, Said) else None
    if thread is None and inside is not None:
        thread = find_thread(tx, nest, inside)
    if not 1 <= rounds <= room.most_rounds:
        answer(tx, gesture, f"A debate has 1 to {room.most_rounds} rounds (room.most_rounds).")
    elif is_stopped(tx, nest.id):
        answer(tx, gesture, RESUME_FIRST)
    elif len(workers(tx, nest.id)) < 2:
        answer(tx, gesture, "A debate needs two crows besides the moderator and the judge. `nest add NAME` brings one.")
    elif thread is not None and tx.first(Debate, "where thread = ? and not over", thread.id):
        answer(tx, gesture, "A debate is still running in this thread. `cancel debate` ends it.")
    else:
        thread = _thread_for_debate(tx, gesture, nest, thread, request)
        debate = tx.add(
            Debate(nest=nest.id, thread=thread.id, requester=gesture.person, request=request, rounds=rounds)
        )
        _advance(tx, debate)


def _thread_for_debate(tx: Tx, gesture: Gesture, nest: Nest, thread: Thread | None, request: str) -> Thread:
    """The thread in which it was asked for, or a new one. A slash command is posted, since nobody else saw it."""
    if isinstance(gesture, Said) and thread is not None:
        if not tx.first(Line, "where thread = ? and message = ?", thread.id, gesture.message):
            hear_person(tx, thread.id, gesture.person, request, gesture.message)
        return thread
    host, topic = roster.first(tx, "assistant").name, shorten(f"Debate: {request}")
    note = Note(text=f"**A debate,** for {gesture.person.name}: {request}")
    if gesture.place.thread is None:
        return tx.add(Thread(nest=nest.id, root=say(tx, nest.id, host, note, rank=0).id, topic=topic))
    thread = thread or tx.add(Thread(nest=nest.id, message=gesture.place.thread, topic=topic))
    hear_person(tx, thread.id, gesture.person, request)
    say(tx, nest.id, host, note, thread=thread.id, rank=0)
    return thread


def open_debate(tx: Tx, event: DebatePlanned) -> None:
    _open(tx, tx.get(Debate, tx.brief(event.job, PlanDebate).debate), event.question, event.sides)


def _open(tx: Tx, debate: Debate, question: str, proposed: tuple[Side, ...]) -> None:
    moderator = roster.first(tx, "assistant").name
    present = [crow for crow in members(tx, debate.nest) if crow.name != moderator]
    judging = _JUDGE.search(debate.request)
    wanted = judging[1] or judging[2] if judging else ""
    judge = pick_crow(wanted, present) or roster.first(tx, "reviewer")
    free = [crow for crow in present if crow != judge]
    # Whom the person named comes first, then whom the moderator chose, then any worker.
    named = [crow for word in debate.request.split() if (crow := pick_crow(word, free))]
    stances = [side.stance for side in proposed][:_MOST_SIDES] if len(proposed) > 1 else ["Yes", "No"]
    stances += ["Their own view"] * (min(len({crow.name for crow in named}), _MOST_SIDES) - len(stances))
    chosen = [crow for side in proposed if (crow := pick_crow(side.crow, free))]
    picked = {crow.name for crow in chosen}
    order = chosen if len(picked) == len(proposed) and all(crow.name in picked for crow in named) else named + chosen
    crows = dict.fromkeys(crow.name for crow in (*order, *workers(tx, debate.nest), *free) if crow != judge)
    sides = [Side(crow=crow, stance=stance) for crow, stance in zip(crows, stances, strict=False)]
    tx.update(debate, question=question or debate.request, sides=sides)

    turns = [
        Speech(debate=debate.id, phase="round", round=n, crow=s.crow)
        for n in range(1, debate.rounds + 1)
        for s in sides
    ]
    turns += [Speech(debate=debate.id, phase="final", crow=side.crow) for side in sides]
    turns += [
        Speech(debate=debate.id, phase="scorecard", crow=judge.name),
        Speech(debate=debate.id, phase="report", crow=moderator),
    ]
    for turn in turns:
        tx.add(turn)
    extend_thread(tx, tx.get(Thread, debate.thread), len(turns))
    plan = f"{count(debate.rounds, 'round')}, in that order, with openings written blind. {judge.name} judges."
    if wanted and not pick_crow(wanted, present):
        plan += f" ({shorten(wanted, 30)} cannot: the judge is a crow here other than me.)"
    _moderate(
        tx, debate, "\n".join([f"**{debate.question}**", *(f"- **{s.crow}:** {s.stance}" for s in sides), "", plan])
    )
    _advance(tx, debate)


def _moderate(tx: Tx, debate: Debate, text: str) -> None:
    say(tx, debate.nest, roster.first(tx, "assistant").name, Note(text=text), thread=debate.thread)


def _advance(tx: Tx, debate: Debate) -> None:
    if is_stopped(tx, debate.nest):
        return
    if not debate.sides:
        tx.queue(PlanDebate(debate=debate.id), debate.nest, thread=debate.thread, rank=0)
        return
    _excuse_absent(tx, debate)
    turns = turns_of(tx, debate)
    for before, turn in zip([None, *turns], turns, strict=False):
        if turn.state == "held":
            _post(tx, debate, turn)
        elif turn.state in ("waiting", "asked"):
            if turn.state == "waiting" and before is not None and before.round != turn.round:
                _moderate(
                    tx,
                    debate,
                    f"Round {turn.round} of {debate.rounds}." if turn.round else "Final positions, one line each.",
                )
            for due in [other for other in turns if other.round == 1] if turn.round == 1 else [turn]:
                if due.state == "waiting":
                    spend_exchange(tx, debate.thread)
                    debt = open_debt(tx, Debt(thread=debate.thread, kind="round", crow=due.crow))
                    tx.update(due, state="asked", debt=debt.id)
                    _ask(tx, debate, due)
            return
    tx.update(debate, over=True)


def _excuse_absent(tx: Tx, debate: Debate) -> None:
    present = [crow.name for crow in members(tx, debate.nest)]
    due = [turn for turn in turns_of(tx, debate) if turn.crow not in present and turn.state in _TO_COME]
    for turn in due:
        tx.update(turn, state="skipped")
        if turn.debt is not None:
            close_debt(tx, tx.get(Debt, turn.debt), "cleared")
    for crow in dict.fromkeys(turn.crow for turn in due):
        _moderate(tx, debate, f"{crow} is no longer here, so we go on without those turns.")


def call_off(tx: Tx, debate: Debate) -> None:
    tx.update(debate, over=True)
    tx.drop_jobs(f"thread = ? and {of_kind(PlanDebate, DebateTurn)}", debate.thread)
    for debt in tx.all(Debt, f"where thread = ? and kind in ('round', 'order') and {UNSETTLED}", debate.thread):
        close_debt(tx, debt, "cleared")


def _ask(tx: Tx, debate: Debate, turn: Speech, nudged: bool = False) -> None:
    tx.queue(DebateTurn(turn=turn.id, nudged=nudged), debate.nest, thread=debate.thread, rank=3)


def _post(tx: Tx, debate: Debate, turn: Speech) -> None:
    debt = tx.get(Debt, turn.debt)
    if debt.state == "open":
        close_debt(tx, debt, "kept")
    tx.update(turn, state="posted")
    label = {"round": f"Round {turn.round}", "final": "Final position", "scorecard": "Scorecard", "report": "Report"}
    note = Note(text=cite(turn.text), footer=f"{label[turn.phase]} · {describe_left(tx, debate.thread)}")
    line = Line(thread=debate.thread, speaker=turn.crow, text=turn.text, kind="debate")
    ping = debate.requester if turn.phase == "report" else None
    post = say(tx, debate.nest, turn.crow, note, thread=debate.thread, line=line, ping=ping)
    if turn.phase == "report" and _was_asked_outside(tx, debate):
        say(tx, debate.nest, turn.crow, Note(text=f"{_outcome(tx, debate)}\n{link_to('Read how it ended', post.id)}"))


def _was_asked_outside(db: Db, debate: Debate) -> bool:
    """Whether it was asked for in the channel, and so runs out of sight, in a thread that opened for it."""
    thread = db.get(Thread, debate.thread)
    if db.get(Nest, debate.nest).platform == TERMINAL or (thread.message is None and thread.root is None):
        return False
    return not db.rows(_ASKED_INSIDE, thread.id, debate.id, debate.requester.id, thread.message)


def _outcome(db: Db, debate: Debate) -> str:
    said = {turn.phase: turn.text.splitlines() for turn in turns_of(db, debate) if turn.state == "posted"}
    lines = [f"**The debate is over:** {shorten(debate.question, 200)}"]
    lines += [f"**The judge:** {shorten(verdict, 300)}" for verdict in said.get("scorecard", [])[:1]]
    lines += [shorten(line[2:], 200) for line in said["report"] if line.startswith(f"- **{AGREED}:**")][:1]
    return cite("\n".join(lines))


def take_turn(tx: Tx, event: Debated) -> None:
    turn = tx.get(Speech, tx.brief(event.job, DebateTurn).turn)
    if not event.text or turn.state != "asked":
        return  # the heartbeat finds the turn that is still owed
    debate = tx.get(Debate, turn.debate)
    close_debt(tx, tx.get(Debt, turn.debt), "kept")
    tx.update(turn, state="held", text=event.text)
    if event.strayed:
        close_debt(tx, open_debt(tx, Debt(thread=debate.thread, kind="role", crow=turn.crow, nudges=1)), "kept")
    if any(other.id < turn.id and other.state == "asked" for other in turns_of(tx, debate)):
        tx.update(turn, debt=open_debt(tx, Debt(thread=debate.thread, kind="order", crow=turn.crow)).id)
    _advance(tx, debate)


def move_on(tx: Tx, event: DebtOverdue) -> None:
    turn = tx.first(Speech, "where debt = ? and state = 'asked'", event.debt)
    debt = tx.get(Debt, event.debt)
    debate = tx.first(Debate, "where thread = ? and not over", debt.thread)
    if debt.kind != "round" or debate is None:
        return
    if turn is None or turn.crow not in (crow.name for crow in members(tx, debate.nest)):
        close_debt(tx, debt, "cleared")  # with no turn, it was the plan that was owed
        _advance(tx, debate)
        return
    if not event.exhausted and spend_exchange(tx, debate.thread):
        tx.update(debt, nudges=debt.nudges + 1)
        _ask(tx, debate, turn, nudged=True)
        return
    close_debt(tx, debt, "cleared")
    if turn.phase == "report":
        finals = [f"- **{t.crow}:** {t.text}" for t in turns_of(tx, debate) if t.phase == "final" and t.text]
        tx.update(
            turn,
            state="held",
            text="\n".join(["The debate is over. I could not sum it up, but it ended here:", *finals]),
        )
    else:
        tx.update(turn, state="skipped")
        _moderate(tx, debate, f"{turn.crow} has not spoken, so we go on without that turn.")
    _advance(tx, debate)


def fail_plan(tx: Tx, event: JobFailed) -> None:
    debate = tx.get(Debate, tx.brief(event.job, PlanDebate).debate)
    if event.cause in _NO_MODEL:
        _pause(
            tx, open_debt(tx, Debt(thread=debate.thread, kind="round", crow=roster.first(tx, "assistant").name)), event
        )
    else:
        _open(tx, debate, "", ())


def fail_turn(tx: Tx, event: JobFailed) -> None:
    if event.cause in _NO_MODEL:  # after any other, the heartbeat finds the turn that is still owed
        _pause(tx, tx.get(Debt, tx.get(Speech, tx.brief(event.job, DebateTurn).turn).debt), event)


def _pause(tx: Tx, debt: Debt, event: JobFailed) -> None:
    """Pause a debate until a model answers, since nudging would skip every turn, for no fault of the crows."""
    told = tx.first(Debt, "where thread = ? and kind = 'round' and state = 'stalled'", debt.thread)
    set_back(tx, debt, event, "" if told else "The debate is paused.")


def go_on(tx: Tx, event: NestResumed) -> None:
    for debate in tx.all(Debate, "where nest = ? and not over order by id", event.nest):
        if not debate.sides and tx.first(Debt, f"where thread = ? and kind = 'round' and {UNSETTLED}", debate.thread):
            continue  # its plan is owed, and is asked for when that is pressed
        for turn in turns_of(tx, debate):
            if turn.state == "asked" and tx.get(Debt, turn.debt).state == "open":
                _ask(tx, debate, turn)
        _advance(tx, debate)
