"""Apply what a crow said: post it, settle what it settles, and let whoever it calls on reply."""

from rapidfuzz import fuzz

from crows.agent.approvals.choice import Choice
from crows.agent.handing_back import files_made, post_files, tell_of_unseen
from crows.agent.roost.memory import describe_recalled
from crows.agent.tools.access import allow_button, describe_withheld, grantable
from crows.agent.tools.actions import tool_record
from crows.agent.tools.links import cite_record
from crows.chat.talk.address import names_called
from crows.chat.talk.banter import is_unwelcome
from crows.chat.talk.budget import warn_if_low
from crows.chat.talk.debts import Debt, close_debt, may_be_settled, open_debt, owed, set_back
from crows.chat.talk.hosting import make_calls, record_in_thread
from crows.chat.talk.turn import AMONG_CROWS, HoldsFloor, TalkTurn, give_turn
from crows.domain.flock import roster
from crows.domain.flock.harness import NO_JOB
from crows.domain.nests.members import members
from crows.domain.nests.nest import Nest
from crows.domain.nests.speech import announce, say
from crows.domain.nests.talks import Talk
from crows.domain.nests.threads import Line, LineKind, tail
from crows.engine.rows import BANTER_RANK, Job, PostRow, Thread
from crows.engine.tx import Tx
from crows.events.loop import JobFailed
from crows.events.moves import Deliver, GiveBack, Pass, Say, UseTool
from crows.events.room import Answered, Chosen
from crows.events.views import Note
from crows.wording import shorten

ASKS_FOR_A_JOB = "Nobody has told me my job yet. What should it be?"
_SAME_PROMISE = 85


def apply_talk(tx: Tx, event: Answered) -> None:
    job = tx.get(Job, event.job)
    turn, move = tx.brief(job, TalkTurn), event.move
    debt = tx.first(Debt, "where id = ? and state = 'open'", turn.debt)
    tell_of_unseen(tx, job.nest, turn.thread, event.unseen)
    if isinstance(move, UseTool):
        make_calls(tx, event, [one for one in (move, *event.then) if isinstance(one, UseTool)])
    elif isinstance(move, Pass):
        if debt is not None and (may_be_settled(tx, debt) or debt.kind == "owner"):
            close_debt(tx, debt, "cleared")  # the crow knows best whether it owes anything
    elif not isinstance(move, Say | Deliver | GiveBack):
        if debt is not None:
            close_debt(tx, debt, "kept")  # the errand's own rule answers
        if turn.talk:
            like = PostRow(nest=job.nest, speaker=turn.crow, thread=turn.thread, rank=0)
            post_files(tx, like, files_made(tool_record(tx, tx.get(Talk, turn.talk))))
    elif not _is_surplus(tx, job, turn, move):
        cut = event.shortened and f"Check it: {event.shortened}"
        small_print = [event.caution, describe_recalled(tx, job.nest, event.recalled), cut]
        _speak(tx, job, turn, move, debt, " · ".join(filter(None, small_print)))


def _is_surplus(tx: Tx, job: Job, turn: TalkTurn, move: Say | Deliver | GiveBack) -> bool:
    if turn.cue not in AMONG_CROWS:
        return False
    if turn.cue == "banter" and is_unwelcome(tx, job, finds_fault=isinstance(move, Say) and move.corrects):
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


def _speak(
    tx: Tx, job: Job, turn: TalkTurn, move: Say | Deliver | GiveBack, debt: Debt | None, small_print: str
) -> None:
    text = move.text if isinstance(move, Say) else move.result if isinstance(move, Deliver) else move.reason
    if turn.cue == "introduce" and roster.named(tx, turn.crow).job == NO_JOB:
        text += f"\n\n{ASKS_FOR_A_JOB}"
    earlier = tx.first(Line, "where id = ?", turn.line)
    kind = _kind(turn, move, earlier, debt)
    line = Line(thread=turn.thread, speaker=turn.crow, text=text, kind=kind, answers=turn.line)
    line.judged = kind in ("ack", "banter") or turn.cue == "introduce"
    footer = warn_if_low(tx, turn.thread) if turn.cue in AMONG_CROWS else ""
    footer = " · ".join(filter(None, [footer, small_print]))
    rank = BANTER_RANK if turn.cue == "banter" else int(turn.cue in AMONG_CROWS)
    record = tool_record(tx, tx.get(Talk, turn.talk)) if turn.talk else []
    allow = tuple(allow_button(name) for name in grantable(tx) if describe_withheld(name) in small_print)
    note = Note(text=cite_record(text, record, record_in_thread(tx, turn.thread)), footer=footer, buttons=allow)
    post = say(tx, job.nest, turn.crow, note, thread=turn.thread, list=job.list, rank=rank, line=line)
    post_files(tx, post, files_made(record))

    _settle(tx, turn, move, debt, line)
    if kind == "correction" and earlier is not None:
        due = Debt(thread=turn.thread, kind="correction", crow=earlier.speaker, line=line.id, quote=text)
        reply = TalkTurn(crow=due.crow, thread=turn.thread, cue="mentioned", line=line.id, debt=open_debt(tx, due).id)
        give_turn(tx, reply)
    else:
        pass_the_word(tx, line, turn.request)


def pass_the_word(tx: Tx, line: Line, request: int | None = None) -> None:
    """Give a turn to the first crow that a crow's message names, unless the thread has an order of its own."""
    ordered = any(hook.call(tx, line.thread) for hook in tx.features.declared(HoldsFloor))
    if line.kind in ("talk", "delivery") and not ordered:
        others = [crow for crow in members(tx, tx.get(Thread, line.thread).nest) if crow.name != line.speaker]
        for crow in names_called(line.text, others)[:1]:
            give_turn(tx, TalkTurn(crow=crow.name, thread=line.thread, cue="mentioned", line=line.id, request=request))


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
    back_to = debt.back_to if debt else None
    if debt is not None and debt.kind != "promise":
        close_debt(tx, debt, "kept")
    if not isinstance(move, Say):  # "still on it" is not delivery
        for promise in [debt] if debt is not None and debt.kind == "promise" else promises[:1]:
            close_debt(tx, promise, "kept" if isinstance(move, Deliver) else "cleared")
            back_to = back_to or promise.back_to
    elif move.promise and not any(_is_same_promise(promise, turn, move) for promise in promises):
        due = Debt(thread=turn.thread, kind="promise", crow=turn.crow, line=line.id, request=turn.request)
        open_debt(tx, due.model_copy(update={"quote": move.promise, "back_to": back_to}))
    if back_to is not None:
        here = tx.get(Nest, tx.get(Thread, turn.thread).nest).name
        note = Note(text=f"← {turn.crow}, from #{here}\n{line.text}")
        say(tx, tx.get(Thread, back_to).nest, roster.first(tx, "assistant").name, note, thread=back_to, rank=0)


def _is_same_promise(promise: Debt, turn: TalkTurn, move: Say) -> bool:
    alike = fuzz.token_set_ratio(promise.quote, move.promise) >= _SAME_PROMISE
    return promise.id == turn.debt or (promise.state == "open" and (promise.request == turn.request or alike))


def take_up_choice(tx: Tx, event: Chosen) -> None:
    choice = tx.get(Choice, event.choice)
    if choice.item is None and choice.thread is not None:
        [line] = tail(tx, choice.thread, 1)
        give_turn(tx, TalkTurn(crow=choice.crow, thread=choice.thread, cue="asked", line=line.id, request=line.id))


def apologise(tx: Tx, event: JobFailed) -> None:
    """Tell a person who is waiting that a crow's turn failed. A remark or a reply among crows is simply not made."""
    job = tx.get(Job, event.job)
    turn = tx.brief(job, TalkTurn)
    debt = tx.first(Debt, "where id = ? and state = 'open' and kind in ('answer', 'promise')", turn.debt)
    if debt is not None:
        what = "answer" if debt.kind == "answer" else f'deliver "{shorten(debt.quote)}"'
        set_back(tx, debt, event, f"{turn.crow} could not {what}.")
    elif turn.cue == "introduce":
        announce(tx, job.nest, f"{turn.crow} has hatched, and is ready for work.", thread=turn.thread)
