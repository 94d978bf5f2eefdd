"""When the clock is set back: every wait keeps the time that it had left, and nothing has happened in the future."""

from crows.domain.spend.ledger import day_of
from crows.engine.tx import Tx
from crows.events.operation import ClockSetBack
from crows.events.work import CapLifted

# A post's time is left alone, since its key is made from it.
_PAST = {
    "threads": ("active_at",),
    "nests": ("spoke_up_at",),
    "presence": ("at",),
    "lists": ("at",),
    "actions": ("refused_at",),
    "approvals": ("closed_at",),
    "landings": ("at",),
    "restores": ("at",),
}


def bring_back(tx: Tx, event: ClockSetBack, table: str, *columns: str) -> None:
    """Move the times at which things happened, where those now lie ahead."""
    for column in columns:
        tx.execute(f"update {table} set {column} = min(?1, {column} - ?2) where {column} > ?1", tx.now, event.seconds)


def count_as_today(tx: Tx, event: ClockSetBack, table: str, keys: str, *sums: str) -> None:
    """Add to today's counts what was counted on days that have not come, so that a cap holds all that was spent."""
    if not event.was_ahead:
        return
    today, adding = day_of(tx.now), ", ".join(f"{column} = {column} + excluded.{column}" for column in sums)
    columns = ", ".join(filter(None, (keys, *sums)))
    tx.execute(
        f"insert into {table} (day, {columns}) select ?1, {columns} from {table} where day > ?1 "
        f"on conflict do update set {adding}",
        today,
    )
    tx.execute(f"delete from {table} where day > ?", today)


def rewind(tx: Tx, event: ClockSetBack) -> None:
    """A feature whose deadlines are dates, and not waits, sets them again after this."""
    tx.execute("update deadlines set at = at - ?", event.seconds)
    for table, columns in _PAST.items():
        if table != "restores" or event.was_ahead:  # it is held against the platform's clock, which was never wrong
            bring_back(tx, event, table, *columns)
    count_as_today(tx, event, "spend", "nest, list", "calls", "input_tokens", "output_tokens", "dollars", "unpriced")
    count_as_today(tx, event, "extensions", "", "times")
    tx.execute("delete from warnings where day > ?", day_of(tx.now))
    if tx.execute("delete from deadlines where kind = 'midnight'"):
        tx.record(CapLifted())  # work that is still at a cap parks again, until the true midnight
