"""`retry P3` and `cancel P3`, for something that a crow owes."""

from crows.chat.command import Call, Command, CommandError
from crows.chat.grammar import NUMBER
from crows.chat.talk.debts import UNSETTLED, Debt, close_debt, reopen
from crows.domain.nests.members import is_member
from crows.domain.nests.nest import RESUME_FIRST, is_stopped
from crows.domain.nests.threads import refill


def find_debt(call: Call) -> Debt:
    here = "(select nest from threads where id = thread) = ?"
    debt = call.tx.first(Debt, f"where id = ? and {UNSETTLED} and {here}", int(call.rest[1:]), call.nest.id)
    if debt is None:
        raise CommandError(f"Nothing is owed here as {call.rest.upper()}.")
    return debt


def _retry(call: Call) -> str:
    tx = call.tx
    if is_stopped(tx, call.nest.id):
        raise CommandError(RESUME_FIRST)
    debt = find_debt(call)
    if debt.state != "stalled":
        raise CommandError(f"P{debt.id} is not stalled.")
    if debt.kind != "round" and not is_member(tx, call.nest.id, debt.crow):
        raise CommandError(f"{debt.crow} is not at work in this nest. `cancel P{debt.id}` drops the matter.")
    refill(tx, debt.thread)
    together = "where state = 'stalled' and thread = ? and (id = ? or kind = 'round')"
    for stalled in tx.all(Debt, together, debt.thread, debt.id):
        reopen(tx, stalled)
    return f"{debt.crow} is trying again."


def drop_debt(call: Call) -> str:
    close_debt(call.tx, debt := find_debt(call), "cleared")
    return f"{debt.crow} no longer owes that."


COMMANDS = [Command("retry", _retry, f"P{NUMBER}"), Command("cancel", drop_debt, f"P{NUMBER}")]
