"""The commands about conversation, debates and the flock itself."""

from crows.agent.approvals.approval import Approval, ask_again, can_ask_again
from crows.agent.approvals.card import is_newest
from crows.agent.approvals.choice import Choice, choose
from crows.chat.command import Call, Miss
from crows.chat.commands.status import describe_flock, describe_spend
from crows.chat.talk.budget import describe_left, exchanges_left, extend_thread
from crows.chat.talk.debts import UNSETTLED, Debt, close_debt, reopen
from crows.chat.talk.speaking import pass_the_word
from crows.domain.nests.members import members
from crows.domain.nests.nest import RESUME_FIRST, is_stopped
from crows.domain.nests.threads import find_thread, refill, tail
from crows.engine.rows import Thread
from crows.events.moves import ChangeFlock
from crows.features.debates.debate import Debate, call_off, request_debate
from crows.features.staff.changes import Refusal, carry_out, draw_up
from crows.wording import count, shorten

_THREADS_SHOWN = 5


def debate(call: Call) -> str | None:
    if not call.rest:
        return "Say what to debate: `debate should we rent or buy the van? Rook and Chough, three rounds`."
    request_debate(call.tx, call.gesture, call.nest, call.rest)
    return None


def budget(call: Call) -> str:
    tx = call.tx
    here = find_thread(tx, call.nest, call.gesture.place.thread)
    recent = tx.all(
        Thread, "where nest = ? and spent > 0 order by active_at desc limit ?", call.nest.id, _THREADS_SHOWN
    )
    lines = [
        f"- {shorten(t.topic, 50)}: {describe_left(tx, t.id)} (`extend T{t.id}`)" for t in ([here] if here else recent)
    ]
    rule = f"A thread has {tx.settings.room.exchanges} exchanges among crows, plus one for each of its items."
    return "\n".join([rule, *lines, "", describe_spend(tx, call.nest)])


def extend_exchanges(call: Call) -> str:
    tx, more = call.tx, call.tx.settings.room.exchanges
    thread = tx.first(Thread, "where nest = ? and id = ?", call.nest.id, int(call.rest[1:]))
    if thread is None:
        raise Miss(f"There is no thread {call.rest} here.")
    if exchanges_left(tx, thread) >= more:  # so that two presses do not spend twice
        return f"That thread still has {describe_left(tx, thread.id)}."
    cut_short = thread.told_empty and not tx.open_jobs("thread = ?", thread.id)
    extend_thread(tx, thread, more)
    for line in tail(tx, thread.id, 1) if cut_short else ():
        pass_the_word(tx, line)
    return f"That thread has {count(more, 'more exchange')}."


def pick(call: Call) -> None:
    number, letter = call.rest.upper().split()
    choice = call.tx.first(Choice, "where nest = ? and id = ?", call.nest.id, int(number[1:]))
    if choice is None:
        raise Miss(f"There is no decision {number} here.")
    choose(call.tx, choice, call.person, letter)


def retry_matter(call: Call) -> str:
    """`retry P3` for something that stalled, and `retry A7` for a change to the flock whose card closed."""
    tx, number = call.tx, int(call.rest[1:])
    if is_stopped(tx, call.nest.id):
        raise Miss(RESUME_FIRST)
    if call.rest[0] in "Aa":
        clause = "where nest = ? and id = ? and proposal is not null and verdict not in ('pending', 'approved')"
        approval = tx.first(Approval, clause, call.nest.id, number)
        if approval is None or not (is_newest(tx, approval) and can_ask_again(tx, approval)):
            raise Miss(f"A{number} is not a closed card that can be asked again. For an item, use its number.")
        return f"Asked again, as {ask_again(tx, approval).code}."
    debt = _find_matter(call)
    if debt.state != "stalled":
        raise Miss(f"P{number} is not stalled.")
    if debt.kind != "round" and debt.crow not in (crow.name for crow in members(tx, call.nest.id)):
        raise Miss(f"{debt.crow} is not at work in this nest. `cancel P{number}` drops the matter.")
    refill(tx, debt.thread)
    together = "where state = 'stalled' and thread = ? and (id = ? or kind = 'round')"
    for stalled in tx.all(Debt, together, debt.thread, number):
        reopen(tx, stalled)
    return f"{debt.crow} is trying again."


def _find_matter(call: Call) -> Debt:
    here = "(select nest from threads where id = thread) = ?"
    debt = call.tx.first(Debt, f"where id = ? and {UNSETTLED} and {here}", int(call.rest[1:]), call.nest.id)
    if debt is None:
        raise Miss(f"Nothing is owed here as {call.rest.upper()}.")
    return debt


def drop_matter(call: Call) -> str:
    """`cancel P3` for something owed, and `cancel debate` for the newest debate."""
    tx = call.tx
    debt = _find_matter(call) if call.rest[0] in "Pp" else None
    if debt is not None and debt.kind != "round":
        close_debt(tx, debt, "cleared")
        return f"{debt.crow} no longer owes that."
    clause = "where nest = ? and not over and thread = coalesce(?, thread) order by id desc"
    running = tx.first(Debate, clause, call.nest.id, debt and debt.thread)
    if running is None:
        raise Miss("No debate is running here.")
    call_off(tx, running)
    return "The debate is called off."


def flock(call: Call) -> str | None:
    """An owner's own command needs no card."""
    if not call.rest:
        return describe_flock(call.tx, call.nest)
    change, _, name = call.rest.partition(" ")
    call.check_owner("change the flock directly; Corvin can put it to them")
    try:
        plan = draw_up(call.tx, ChangeFlock.model_validate({"change": change.lower(), "name": name}))
    except Refusal as refusal:
        raise Miss(str(refusal)) from None
    carry_out(call.tx, call.nest.id, call.thread, plan, call.person.name)
    return None
