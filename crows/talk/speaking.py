"""Apply what a crow said: post it, settle what it settles, and let whoever it calls on reply."""

from crows.engine.rows import Job, Thread
from crows.engine.tx import Tx
from crows.events.loop import InputSetAside, JobFailed
from crows.events.moves import Deliver, GiveBack, Pass, Say
from crows.events.room import Answered
from crows.events.views import Note
from crows.flock import roster
from crows.flock.harness import NO_JOB
from crows.murders.failures import BROKEN
from crows.nests.members import members
from crows.nests.nest import Nest
from crows.nests.speech import say
from crows.nests.threads import Line, LineKind, shorten
from crows.spend.cap import tell_of_cap
from crows.talk.address import names_called
from crows.talk.budget import describe_left
from crows.talk.debts import Debt, close_debt, open_debt, owed, stall
from crows.talk.turn import AMONG_CROWS, TalkTurn, give_turn

ASKS_FOR_A_JOB = "Nobody has told me my job yet. What should it be?"
_BACKLOG = 5


def apply_talk(tx: Tx, event: Answered) -> None:
    job = tx.get(Job, event.job)
    turn, move = tx.brief(job, TalkTurn), event.move
    debt = tx.first(Debt, "where id = ? and state = 'open'", turn.debt)
    if isinstance(move, Pass):
        if debt is not None and (debt.suspected or debt.kind == "owner"):
            close_debt(tx, debt, "cleared")  # the crow knows best whether it owes anything
    elif not isinstance(move, Say | Deliver | GiveBack):
        if debt is not None:
            close_debt(tx, debt, "kept")  # the errand's own rule answers
    elif not _is_surplus(tx, job, turn, move):
        _speak(tx, job, turn, move, debt)


def _is_surplus(tx: Tx, job: Job, turn: TalkTurn, move: Say | Deliver | GiveBack) -> bool:
    if turn.cue not in AMONG_CROWS:
        return False
    if (
        turn.cue == "banter"
        and tx.value("select count(*) from posts where nest = ? and state = 'waiting'", job.nest) > _BACKLOG
    ):
        return True
    if not isinstance(move, Say):
        return False
    if move.corrects and tx.first(
        Line, "where thread = ? and kind = 'correction' and answers = ?", turn.thread, turn.line
    ):
        return True  # one correction of a message is enough, and it gets one acknowledgement
    taken = "where thread = ? and request = ? and crow != ? and kind = 'promise' and state = 'open'"
    if (
        move.promise
        and turn.cue == "mentioned"
        and (held := tx.first(Debt, taken, turn.thread, turn.request, turn.crow))
    ):
        quote = f'{held.crow} has already taken on "{held.quote}"'
        debt = open_debt(
            tx, Debt(thread=turn.thread, kind="owner", crow=turn.crow, line=turn.line, quote=quote, nudges=1)
        )
        give_turn(tx, turn.model_copy(update={"cue": "nudged", "debt": debt.id}))
        return True
    return False


def _speak(tx: Tx, job: Job, turn: TalkTurn, move: Say | Deliver | GiveBack, debt: Debt | None) -> None:
    text = move.text if isinstance(move, Say) else move.result if isinstance(move, Deliver) else move.reason
    if turn.cue == "introduce" and roster.named(tx, turn.crow).job == NO_JOB:
        text += f"\n\n{ASKS_FOR_A_JOB}"
    earlier = tx.first(Line, "where id = ?", turn.line)
    kind = _kind(turn, move, earlier, debt)
    line = Line(thread=turn.thread, speaker=turn.crow, text=text, kind=kind, answers=turn.line)
    line.judged = kind in ("ack", "banter") or turn.cue == "introduce"
    footer = describe_left(tx, turn.thread) if turn.cue in AMONG_CROWS else "Claimed" if turn.cue == "relayed" else ""
    rank = 2 if turn.cue == "banter" else int(turn.cue in AMONG_CROWS)
    say(
        tx, job.nest, turn.crow, Note(text=text, footer=footer), thread=turn.thread, list=job.list, rank=rank, line=line
    )

    _settle(tx, turn, move, debt, line)
    if kind == "correction" and earlier is not None:
        due = Debt(thread=turn.thread, kind="correction", crow=earlier.speaker, line=line.id, quote=text)
        _call_on(tx, turn, line, earlier.speaker, open_debt(tx, due))
    elif kind not in ("ack", "banter") and not tx.rows(
        "select 1 from debates where thread = ? and not over", turn.thread
    ):
        others = [crow for crow in members(tx, job.nest) if crow.name != turn.crow]
        for crow in names_called(text, others)[:1]:
            _call_on(tx, turn, line, crow.name, None)


def _kind(turn: TalkTurn, move: Say | Deliver | GiveBack, earlier: Line | None, debt: Debt | None) -> LineKind:
    if debt is not None and debt.kind == "correction":
        return "ack"
    if not isinstance(move, Say):
        return "delivery"
    if move.corrects and earlier is not None and not earlier.person and earlier.speaker != turn.crow:
        return "correction"
    return "banter" if turn.cue == "banter" else "talk"


def _settle(tx: Tx, turn: TalkTurn, move: Say | Deliver | GiveBack, debt: Debt | None, line: Line) -> None:
    promises = owed(tx, turn.thread, turn.crow, "promise")
    back_to = next((due.back_to for due in (debt, *promises) if due and due.back_to), None)
    if debt is not None and debt.kind != "promise":
        close_debt(tx, debt, "kept")
    if not isinstance(move, Say):  # "still on it" is not delivery
        for promise in promises:
            close_debt(tx, promise, "kept" if isinstance(move, Deliver) else "cleared")
    elif move.promise and not promises:
        due = Debt(thread=turn.thread, kind="promise", crow=turn.crow, line=line.id, request=turn.request)
        open_debt(tx, due.model_copy(update={"quote": move.promise, "back_to": back_to}))
    if back_to is not None and (turn.debt or not isinstance(move, Say)):
        here = tx.get(Nest, tx.get(Thread, turn.thread).nest).name
        note = Note(text=f"← {turn.crow}, from #{here}\n{line.text}")
        say(tx, tx.get(Thread, back_to).nest, roster.first(tx, "assistant").name, note, thread=back_to, rank=0)


def _call_on(tx: Tx, turn: TalkTurn, line: Line, crow: str, debt: Debt | None) -> None:
    reply = TalkTurn(crow=crow, thread=turn.thread, cue="mentioned", line=line.id, request=turn.request)
    give_turn(tx, reply.model_copy(update={"debt": debt.id if debt else None}))


def apologise(tx: Tx, event: JobFailed) -> None:
    """Only a person who is waiting is told. A remark or a reply among crows is simply not made."""
    job = tx.get(Job, event.job)
    if job.kind != TalkTurn.__name__:
        return
    turn = tx.brief(job, TalkTurn)
    debt = tx.first(Debt, "where id = ? and state = 'open' and kind in ('answer', 'promise')", turn.debt)
    if debt is not None:
        if event.cause == "cap":
            tell_of_cap(tx, job.nest, event.reason)
        what = "answer" if debt.kind == "answer" else f'deliver "{shorten(debt.quote)}"'
        stall(tx, debt, f"{turn.crow} could not {what}. {event.reason}")


def apologise_for_input(tx: Tx, event: InputSetAside) -> None:
    if event.job is not None:
        apologise(tx, JobFailed(job=event.job, cause="fault", reason=BROKEN))
