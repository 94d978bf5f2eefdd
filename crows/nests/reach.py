"""A post that a platform refused is not given up on: a result that nobody can read is no result."""

from crows.engine.rows import PostRow
from crows.engine.tx import Tx
from crows.events.loop import PostFailed, Started
from crows.events.people import Gesture
from crows.nests.nest import find_nest, is_stopped

_LOST = "state = 'failed' and live is not 'card'"  # a card's item is blocked instead, and asks afresh


def try_the_channel(tx: Tx, event: PostFailed) -> None:
    """The thread may be locked or deleted."""
    post = tx.get(PostRow, event.post)
    if post.state == "failed" and post.live is None and post.thread is not None:
        tx.update(post, thread=None, state="waiting")


def resend_on_gesture(tx: Tx, event: Gesture) -> None:
    """Somebody can write there, so perhaps we can again."""
    if nest := find_nest(tx, event.place):
        _resend(tx, nest.id)


def resend_on_start(tx: Tx, event: Started) -> None:
    for nest in tx.column(f"select distinct nest from posts where {_LOST}"):
        _resend(tx, nest)


def _resend(tx: Tx, nest: int) -> None:
    tx.execute(f"update posts set state = 'waiting', held = ? where nest = ? and {_LOST}", is_stopped(tx, nest), nest)
