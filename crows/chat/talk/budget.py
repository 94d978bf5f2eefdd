"""The exchange budget: how much the crows may say among themselves in a thread before a person speaks again."""

from crows.chat.talk.debts import Debt
from crows.domain.nests.speech import announce
from crows.engine.rows import Thread
from crows.engine.tx import Db, Tx
from crows.events.views import Button
from crows.wording import count, shorten

_LOW = 3


def exchanges_left(db: Db, thread: Thread) -> int:
    items = db.value("select count(*) from items where list = ? and thread = ?", thread.list, thread.id)
    return int(db.settings.room.exchanges + items + thread.extra - thread.spent)


def describe_left(db: Db, thread: int) -> str:
    return f"{count(exchanges_left(db, db.get(Thread, thread)), 'exchange')} left"


def warn_if_low(db: Db, thread: int) -> str:
    """Small print for a post among crows. Until the budget runs low, nobody has anything to decide about it."""
    is_low = exchanges_left(db, db.get(Thread, thread)) <= _LOW
    return f"{describe_left(db, thread)} before the crows wait for a person" if is_low else ""


def spend_exchange(tx: Tx, number: int, *, banter: bool = False) -> bool:
    """Spend an exchange if one is left. It is paid before the turn, so no model's answer can keep a thread going."""
    thread = tx.get(Thread, number)
    if exchanges_left(tx, thread) > (tx.settings.room.kept_from_banter if banter else 0):
        tx.update(thread, spent=thread.spent + 1)
        return True
    if not banter and not thread.told_empty:
        tx.update(thread, told_empty=True)
        text = "The crows have used up this thread's exchanges among themselves. Any message from you refills them."
        for debt in tx.all(Debt, "where thread = ? and kind = 'promise' and state = 'open' order by id", thread.id):
            text += f'\n{debt.crow} still owes "{shorten(debt.quote)}".'
        announce(tx, thread.nest, text, [Button(label="Extend", action=f"extend T{thread.id}")], thread.id, rank=1)
    return False


def extend_thread(tx: Tx, thread: Thread, by: int) -> None:
    tx.update(thread, extra=thread.extra + by, told_empty=False)
