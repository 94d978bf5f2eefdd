"""What a restore leaves in doubt, and whether a yes is new enough to count."""

import re
from decimal import Decimal
from typing import Literal

from crows.engine.tx import Db, Tx
from crows.events.people import Commanded, Said

RESTORED = "crows was restored from a backup"
Doubt = Literal["list", "thread", "proposal", "heard", "mentions", "told", "posts"]
"""Work that may have been done in the time that a restore lost. The last three note how far things have come."""

_SECONDS, _SNOWFLAKE = re.compile(r"[0-9]{10}\.[0-9]{6}"), re.compile(r"[0-9]{17,20}")
_SNOWFLAKE_EPOCH = 1_420_070_400


def doubt(tx: Tx, kind: Doubt, subject: int) -> bool:
    """Put something in doubt. False if it was already."""
    return tx.execute("insert or ignore into doubts values (?, ?)", kind, subject) > 0


def is_doubted(db: Db, kind: Doubt, subject: int | None) -> bool:
    return bool(db.rows("select 1 from doubts where kind = ? and subject = ?", kind, subject))


def may_be_done(db: Db, action: int | None) -> bool:
    """Whether a tool call is for work that may have been done in the lost time."""
    sql = """select 1 from actions left join items on items.id = item join doubts
        on (doubts.kind = 'list' and subject = items.list) or (doubts.kind = 'thread' and subject = actions.thread)
        where actions.id = ?"""
    return bool(db.rows(sql, action))


def written_at(message: str | None) -> Decimal | None:
    """When a message was written by its platform's clock, where its id tells that, as Slack's and Discord's do."""
    if message and _SECONDS.fullmatch(message):
        return Decimal(message)
    if message and _SNOWFLAKE.fullmatch(message):
        return Decimal(message) / (1000 << 22) + _SNOWFLAKE_EPOCH  # its last bits order those of one millisecond
    return None


def message_of_step(tx: Tx) -> str | None:
    """The message that began this step, if one did."""
    sql = "select json_extract(data, '$.message') from events where seq = ? and type = ?"
    message: str | None = tx.value(sql, tx.seq, Said.type_name())
    return message


def is_read_again(db: Db, message: str | None) -> bool:
    """Whether a message is from before the last restore, so that the flock may have acted on it once already."""
    restored_at = db.value("select at from restores order by id desc limit 1")
    return restored_at is not None and (at := written_at(message)) is not None and at < restored_at


def may_be_read_again(db: Db, platform: str, message: str | None) -> bool:
    """The same by the platform's clock, since a restored machine's may be behind: no post since then came before it."""
    last = db.value("select subject from doubts where kind = 'posts'")
    if last is None or (at := written_at(message)) is None:
        return False
    sql = """select message from posts cross join nests on nests.id = nest
        where posts.id > ? and platform = ? and message is not null order by posts.id limit 20"""
    return not any(posted < at for posted in map(written_at, db.column(sql, last, platform)) if posted)


def came_before(tx: Tx, card: int | None) -> bool:
    """Whether this step's words were written before a card could be seen. A press or a reaction is on the card."""
    if tx.value("select type from events where seq = ?", tx.seq) not in (Said.type_name(), Commanded.type_name()):
        return False
    return _message_of(tx, card) is None or is_older_than(tx, message_of_step(tx), card)


def is_older_than(db: Db, message: str | None, post: int | None) -> bool:
    """Whether a message is known to have been written before one of our posts."""
    written, posted = written_at(message), written_at(_message_of(db, post))
    return written is not None and posted is not None and written < posted


def _message_of(db: Db, post: int | None) -> str | None:
    message: str | None = db.value("select message from posts where id = ?", post)
    return message
