"""What crows owe in a thread: each expectation is a row that opens and closes."""

from typing import Literal

from crows.engine.rows import Thread
from crows.engine.tx import Db, Tx
from crows.events.room import DebtClosed, DebtOpened, Expectation
from crows.events.text import Text
from crows.events.views import Button
from crows.nests.speech import announce
from crows.store.db import Stored

DebtState = Literal["open", "kept", "cleared", "stalled"]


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
    """The classifier's doing, and so the crow's own pass clears it."""
    back_to: int | None = None
    """The thread, in another nest, that waits for this answer."""
    nudges: int = 0
    state: DebtState = "open"


def owed(db: Db, thread: int, crow: str, *kinds: Expectation) -> list[Debt]:
    debts = db.all(Debt, "where thread = ? and crow = ? and state = 'open' order by id", thread, crow)
    return [debt for debt in debts if not kinds or debt.kind in kinds]


def open_debt(tx: Tx, debt: Debt) -> Debt:
    tx.record(DebtOpened(debt=tx.add(debt).id, kind=debt.kind, crow=debt.crow))
    return debt


def close_debt(tx: Tx, debt: Debt, state: DebtState) -> None:
    tx.update(debt, state=state)
    tx.record(DebtClosed(debt=debt.id, state=state))


def stall(tx: Tx, debt: Debt, text: str) -> None:
    """With no text, the nest has been told the cause already."""
    close_debt(tx, debt, "stalled")
    if text:
        retry = Button(label="Retry", action=f"retry P{debt.id}", style="primary")
        announce(tx, tx.get(Thread, debt.thread).nest, text, [retry], debt.thread)
