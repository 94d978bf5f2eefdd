"""What crows owe in a thread: each expectation is a row that opens and closes."""

from typing import Literal

from crows.domain.nests.nest import is_stopped
from crows.domain.nests.speech import announce
from crows.domain.spend.cap import tell_of_cap
from crows.engine.db import Stored
from crows.engine.rows import Thread
from crows.engine.tx import Db, Tx
from crows.events.loop import JobFailed
from crows.events.room import DebtClosed, DebtOpened, DebtOverdue, Expectation
from crows.events.text import Text
from crows.events.views import Button
from crows.events.work import CapLifted

DebtState = Literal["open", "kept", "cleared", "stalled", "parked"]
"""How a debt stands. A stalled one waits for a person, and a parked one for the daily cap to lift."""

UNSETTLED = "state in ('open', 'stalled', 'parked')"  # spelled as in the partial index


class Debt(Stored):
    table = "debts"

    thread: int
    kind: Expectation
    crow: str
    line: int | None = None
    """The message that gave rise to it."""
    request: int | None = None
    """The person's message that it goes back to."""
    quote: Text = ""
    suspected: bool = False
    """Whether only the classifier thinks that it is owed, in which case the crow's own pass clears it."""
    back_to: int | None = None
    """The thread, in another nest, that waits for this answer."""
    nudges: int = 0
    state: DebtState = "open"


def owed(db: Db, thread: int, crow: str, *kinds: Expectation) -> list[Debt]:
    debts = db.all(Debt, f"where thread = ? and crow = ? and {UNSETTLED} order by id", thread, crow)
    return [debt for debt in debts if not kinds or debt.kind in kinds]


def may_be_settled(db: Db, debt: Debt) -> bool:
    """Whether a debt is in doubt: only the classifier suspects it, or a later delivery may cover it."""
    since = "select 1 from lines where thread = ? and speaker = ? and kind = 'delivery' and id > ?"
    return debt.suspected or (debt.kind == "promise" and bool(db.rows(since, debt.thread, debt.crow, debt.line)))


def open_debt(tx: Tx, debt: Debt) -> Debt:
    tx.record(DebtOpened(debt=tx.add(debt).id, kind=debt.kind, crow=debt.crow))
    return debt


def close_debt(tx: Tx, debt: Debt, state: DebtState) -> None:
    tx.update(debt, state=state)
    tx.record(DebtClosed(debt=debt.id, state=state))


def stall(tx: Tx, debt: Debt, text: str) -> None:
    """Mark a debt stalled, and offer to retry or drop it. With no text, the nest has been told the cause already."""
    close_debt(tx, debt, "stalled")
    if not text:
        return
    retry = Button(label="Retry", action=f"retry P{debt.id}", style="primary")
    drop = Button(label="Drop it", action=f"cancel P{debt.id}")
    announce(tx, tx.get(Thread, debt.thread).nest, text, [retry, drop], debt.thread)
    if debt.back_to is not None:
        text = f"← {debt.crow} got stuck on that. It can be retried in the nest where it was asked."
        announce(tx, tx.get(Thread, debt.back_to).nest, text, thread=debt.back_to)


def set_back(tx: Tx, debt: Debt, failure: JobFailed, text: str) -> None:
    """Park or stall a debt, after the job that was to settle it failed."""
    if failure.cause == "cap":
        tell_of_cap(tx, tx.get(Thread, debt.thread).nest, failure.reason)
        close_debt(tx, debt, "parked")
    else:
        stall(tx, debt, text and f"{text} {failure.reason}")


def reopen(tx: Tx, debt: Debt) -> None:
    tx.update(debt, state="open", nudges=0)
    if not is_stopped(tx, tx.get(Thread, debt.thread).nest):
        tx.record(DebtOverdue(debt=debt.id, exhausted=False))


def unpark(tx: Tx, event: CapLifted) -> None:
    for debt in tx.all(Debt, f"where {UNSETTLED} and state = 'parked' order by id"):
        reopen(tx, debt)
