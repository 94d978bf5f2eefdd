"""`vault`: the balance, the caps and the ledger."""

from typing import ClassVar

from crows.domain.items.item import Item
from crows.domain.nests.nest import EVERY_TOOL, Nest
from crows.domain.nests.speech import announce
from crows.engine.rows import Brief, Job, Lane
from crows.engine.tx import Db, Tx
from crows.events.loop import JobFailed
from crows.features.vault.events import BalanceRead
from crows.features.vault.ledger import Payment, sol, spent_today, to_lamports
from crows.wording import join, short_date

_SHOWN = 10
_STATES = {"underway": "under way", "unpaid": "not paid", "failed": "failed, for the fee", "unknown": "outcome unknown"}


class ReadBalance(Brief, kind="ReadBalance"):
    lane: ClassVar[Lane] = "tool"


def report(tx: Tx, event: BalanceRead | JobFailed) -> None:
    job = tx.get(Job, event.job)
    vault, nest = tx.settings.vault, tx.get(Nest, job.nest)
    balance = (
        f"unknown. {event.reason}" if isinstance(event, JobFailed) else f"{sol(event.lamports)}, at `{event.address}`"
    )
    # A channel sees only its own payments, and an owner's own DM or terminal sees them all.
    clause = f"where nest = ? or ? order by id desc limit {_SHOWN}"
    payments = tx.all(Payment, clause, nest.id, nest.direct and EVERY_TOOL in nest.tools)
    lines = [
        f"**The vault**, on {vault.cluster}" + " (test money)" * (vault.cluster == "devnet"),
        f"- Balance: {balance}",
        f"- Caps: {sol(to_lamports(vault.payment_cap))} a payment, and {sol(to_lamports(vault.daily_cap))} a day",
        f"- Spent today, with fees: {sol(spent_today(tx, tx.now))}",
        f"- Payees: {join(list(vault.payees))}",
        "",
        "**The latest payments**" if payments else "No payment has been made here.",
        *(_describe(tx, payment) for payment in payments),
    ]
    announce(tx, nest.id, "\n".join(lines), thread=job.thread)


def _describe(db: Db, payment: Payment) -> str:
    state = _STATES.get(payment.state, payment.state)
    return (
        f"- {short_date(payment.at)}: {sol(payment.lamports)} to {payment.payee}, "
        f"{f'[{state}]({payment.link})' if payment.link else state} "
        f"({db.get(Item, payment.item).address}, approved by {payment.by})"
    )
