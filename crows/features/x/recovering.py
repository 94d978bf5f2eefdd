"""The account on X after a restore, and after the clock is set back."""

from crows.agent.approvals.doubts import doubt
from crows.domain.rewinding import bring_back, count_as_today
from crows.domain.spend.ledger import day_of
from crows.engine.tx import Tx
from crows.events.operation import ClockSetBack, Restored
from crows.features.x.posting import seek, waiting_to_send


def doubt_all(tx: Tx, event: Restored) -> None:
    """A post that was waiting is looked for, and not sent. The mentions since the backup may have had their replies."""
    for post in waiting_to_send(tx):
        seek(tx, post)
    tx.execute("insert or ignore into doubts select 'heard', id from heard where state != 'over'")
    if tx.rows("select 1 from oversight"):
        doubt(tx, "mentions", 0)


def rewind(tx: Tx, event: ClockSetBack) -> None:
    for table in ("heard", "public_posts", "stranger_words"):
        bring_back(tx, event, table, "at")
    tx.execute("update heard set not_before = not_before - ? where not_before > ?", event.seconds, tx.now)
    count_as_today(tx, event, "public_days", "", "reads", "drafts")
    if event.was_ahead:  # X's own clock was never wrong
        bring_back(tx, event, "oversight", "since")
        tx.execute("update public_posts set day = ?1 where day > ?1", day_of(tx.now))
