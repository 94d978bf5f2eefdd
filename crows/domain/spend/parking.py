"""When a platform refuses a post. Work that nobody could read is parked, and no post is given up on."""

from crows.domain.items.item import is_active
from crows.domain.nests.nest import Nest, find_nest, is_stopped
from crows.domain.nests.speech import announce
from crows.domain.spend.stop import set_parked, set_stopped
from crows.engine.rows import PostRow, Thread
from crows.engine.tx import Tx
from crows.events.loop import PostFailed, Started
from crows.events.people import Gesture, Said
from crows.events.views import Button

_LOST = "state = 'failed' and live is not 'card'"  # a card's item is blocked instead, and asks afresh


def follow_refusal(tx: Tx, event: PostFailed) -> None:
    post = tx.get(PostRow, event.post)
    if event.lost == "channel":
        tx.update(post, state="waiting")
        set_parked(tx, tx.get(Nest, post.nest), event.reason)
    elif event.lost == "thread" and post.thread is not None:
        tx.update(post, state="waiting")
        _lose_thread(tx, tx.get(Thread, post.thread))
    elif event.lost == "message":
        _lose_message(tx, post)
    elif post.state == "failed" and post.live is None and post.file is None and post.thread is not None:
        tx.update(post, thread=None, state="waiting")  # the thread may be locked, and the channel open


def _lose_thread(tx: Tx, thread: Thread) -> None:
    """Recover from a deleted thread. Deleting may have meant "enough", so a list waits for a word before it goes on."""
    if thread.root is None:
        tx.update(thread, message=None)  # an answer to a message that is gone goes to the channel
        return
    root, nest = tx.get(PostRow, thread.root), tx.get(Nest, thread.nest)
    if root.live is None or root.message == thread.message:  # or a failed edit has replaced the board already
        _post_afresh(tx, root)
    tx.update(thread, message=root.message)
    if not is_stopped(tx, nest.id):
        set_stopped(tx, nest, True, "a deleted thread")
        text = f"A thread of L{thread.list} was deleted, so work here is parked. Resume, or `cancel L{thread.list}`."
        if thread.list is None:
            text = "A thread in which crows were talking was deleted, so work here is parked until you resume."
        announce(tx, nest.id, text, [Button(label="Resume", action="resume")])


def _lose_message(tx: Tx, post: PostRow) -> None:
    """Post a board or a card again when it can no longer be edited, unless its list has come to rest."""
    if post.list is not None and is_active(tx, post.list):
        _post_afresh(tx, post)


def _post_afresh(tx: Tx, post: PostRow) -> None:
    tx.update(post, message=None, state="waiting", at=max(tx.now, post.at + 1))  # its key is made from its time


def revive_on_gesture(tx: Tx, event: Gesture) -> None:
    """Try a parked nest again when somebody addresses the flock there. Mere chatter must not start paid work."""
    if isinstance(event, Said) and not (event.to_app or event.place.direct):
        return
    if nest := find_nest(tx, event.place):
        _revive(tx, nest)


def revive_on_start(tx: Tx, event: Started) -> None:
    for nest in tx.all(Nest, f"where parked != 0 or id in (select nest from posts where {_LOST}) order by id"):
        _revive(tx, nest)


def _revive(tx: Tx, nest: Nest) -> None:
    if nest.parked:
        set_parked(tx, nest, "")
    held = is_stopped(tx, nest.id)
    tx.execute(f"update posts set state = 'waiting', held = ? where nest = ? and {_LOST}", held, nest.id)
