"""When a platform refuses a post. Work that nobody could read is parked, and no post is given up on."""

from collections.abc import Mapping
from typing import ClassVar, cast

from crows.domain.items.item import TodoList, is_active
from crows.domain.nests.nest import Nest, is_stopped
from crows.domain.nests.speech import announce
from crows.domain.spend.stop import set_parked, set_stopped
from crows.domain.spend.warnings import is_news
from crows.engine.rows import BANTER_RANK, Brief, Job, Lane, PostRow, Thread
from crows.engine.runner import JobError
from crows.engine.tx import Tx
from crows.events.loop import PostDelivered, PostFailed, Started
from crows.events.people import Person, Place
from crows.events.text import Text
from crows.events.views import Button
from crows.events.work import PersonTold
from crows.port import Adapter, TellsPrivately, TryLater, Undeliverable

_LOST = "state = 'failed' and live is not 'card'"  # a card's item is blocked instead, and asks afresh
_JUST_NOW, _DAY = 300, 86_400


class TellPerson(Brief, kind="TellPerson"):
    lane: ClassVar[Lane] = "tool"
    while_parked: ClassVar[bool] = True

    place: Place
    person: Person
    text: Text


def await_post(tx: Tx, nest: int) -> None:
    """Pay for nothing more in a nest until the platform has taken its next post."""
    tx.execute("update nests set untried = 1 where id = ?", nest)


def note_arrival(tx: Tx, event: PostDelivered) -> None:
    """A channel that takes no post may still take an edit, so a later version proves nothing while a post waits."""
    unsent = "select 1 from posts where nest = nests.id and state = 'waiting' and not held and message is null"
    sql = f"""update nests set untried = 0
        where id = (select nest from posts where id = ?) and untried and (? = 1 or not exists ({unsent}))"""
    tx.execute(sql, event.post, event.version)


def explain_parking(where: str, reason: str) -> str:
    return (
        f"I cannot post in {where}. {reason.rstrip('.')}. Any list there is kept, and nothing is spent while it waits."
        " Once I may post, use `/crows status` there and it goes on. You can also write to me directly."
    )


def follow_refusal(tx: Tx, event: PostFailed) -> None:
    post = tx.get(PostRow, event.post)
    if event.lost == "channel":
        tx.update(post, state="waiting")
        set_parked(tx, nest := tx.get(Nest, post.nest), event.reason)
        if not nest.direct:
            _tell_of_parking(tx, nest, post)
    elif event.lost == "thread" and post.thread is not None:
        tx.update(post, state="waiting")
        _lose_thread(tx, tx.get(Thread, post.thread))
    elif event.lost == "message":
        _lose_message(tx, post)
    elif post.state == "failed" and post.live is None and post.file is None and post.thread is not None:
        tx.update(post, thread=None, state="waiting")  # the thread may be locked, and the channel open
    elif post.state == "failed" and post.live != "card" and post.file is None and post.rank < BANTER_RANK:
        _tell_of_refusal(tx, post, event.reason)


def _tell_of_refusal(tx: Tx, post: PostRow, reason: str) -> None:
    """A filter may refuse one post after another in a channel that is open. Each person hears once for a list."""
    nest = tx.get(Nest, post.nest)
    if post.list:
        about, subject, people = f"A post about L{post.list}", f"L{post.list}", [tx.get(TodoList, post.list).requester]
    else:
        about, subject = "A post of mine", f"post {post.id}"
        people = [post.ping] if post.ping else [person for person, _ in _present(tx, nest, None)]
    text = (
        f"{about} was refused in {_name_of(nest)}. {reason.rstrip('.')}."
        " It is kept, and is tried again when you use `/crows status` there."
    )
    for person in people:
        if is_news(tx, f"N{nest.id} refused {person.id} {subject}"):
            _tell(tx, nest, person, text)


def _tell_of_parking(tx: Tx, nest: Nest, refused: PostRow) -> None:
    """Tell whoever has just acted there, and whoever a new post is for. Each hears once for each thing."""
    is_new = refused.at > tx.now - _DAY or not nest.untried  # or a routine's every try would tell them again
    requester = tx.get(TodoList, refused.list).requester.id if refused.list and is_new else None
    text = explain_parking(_name_of(nest), nest.parked)
    due = {
        person.id: (person, text)
        for person, at in _present(tx, nest, requester)
        if is_news(tx, f"N{nest.id} parked {person.id} {at}")
    }
    unsent = "where nest = ? and state = 'waiting' and message is null and at > ? order by id"
    for post in tx.all(PostRow, unsent, nest.id, tx.now - _JUST_NOW):
        if post.ping and is_news(tx, f"N{nest.id} parked post {post.id}"):
            due.setdefault(post.ping.id, (post.ping, f"{text} A post for you waits there."))
    for person, words in due.values():
        _tell(tx, nest, person, words)


def _name_of(nest: Nest) -> str:
    return f"#{nest.name}" if nest.name else "that channel"


def _present(tx: Tx, nest: Nest, also: str | None) -> list[tuple[Person, float]]:
    """Whoever has just acted in a nest, and the person with the id `also`, each with when they last did."""
    sql = "select person, name, at from presence where nest = ? and (at > ? or person = ?) order by person"
    return [(Person(id=user, name=name), at) for user, name, at in tx.rows(sql, nest.id, tx.now - _JUST_NOW, also)]


def _tell(tx: Tx, nest: Nest, person: Person, text: str) -> None:
    place = Place(platform=nest.platform, channel=nest.channel, name=nest.name)
    tx.queue(TellPerson(place=place, person=person, text=text), nest.id, rank=0)


async def tell_person(adapters: Mapping[str, Adapter], job: Job, brief: TellPerson) -> PersonTold:
    adapter = cast(TellsPrivately, adapters[brief.place.platform])
    if not hasattr(adapter, "tell"):
        raise JobError("fault", f"Nobody can be told in private on {brief.place.platform}.")
    try:
        await adapter.tell(brief.place, brief.person, brief.text)
    except (TryLater, Undeliverable) as error:
        raise JobError("fault", str(error)) from None
    return PersonTold(job=job.id)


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


def revive_on_start(tx: Tx, event: Started) -> None:
    for nest in tx.all(Nest, f"where parked != 0 or id in (select nest from posts where {_LOST}) order by id"):
        revive(tx, nest)


def try_if_parked(tx: Tx, nest: int) -> None:
    """For what comes due with nobody there to ask: the channel may have been mended since."""
    for parked in tx.all(Nest, "where id = ? and parked != 0", nest):
        revive(tx, parked)


def revive(tx: Tx, nest: Nest) -> None:
    if nest.parked:
        await_post(tx, nest.id)
        set_parked(tx, nest, "")
    held = is_stopped(tx, nest.id)
    tx.execute(f"update posts set state = 'waiting', held = ? where nest = ? and {_LOST}", held, nest.id)
