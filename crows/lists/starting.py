"""Store a list, put up its board, and ask first if it is large, a repeat, or a model's pick."""

import hashlib
from collections.abc import Sequence

from crows.agent.tools.attachments import attach, of_list
from crows.domain.flock import roster
from crows.domain.items.item import Item, TodoList
from crows.domain.spend.ledger import tokens_left
from crows.domain.spend.parking import await_post
from crows.engine.rows import PostRow, Thread
from crows.engine.tx import Tx
from crows.events.people import Attachment, Person
from crows.events.work import ListAccepted
from crows.lists.estimate import estimate_list
from crows.lists.reading import Reading
from crows.wording import count, fold

GO_AHEAD = "Go ahead?"


def open_list(tx: Tx, nest: int, requester: Person, files: Sequence[Attachment], people: Sequence[Person]) -> TodoList:
    """A list with its material, and as yet no items, digest or board."""
    todo = TodoList(
        nest=nest, requester=requester, title="", context="", digest="", skipped=0, at=tx.now, people=tuple(people)
    )
    attach(tx, files, todo=tx.add(todo).id)
    return todo


def fill_list(
    tx: Tx, todo: TodoList, reading: Reading, confirmed: bool, quotes: Sequence[str] = (), preview: str = ""
) -> None:
    """Give a list its items, and start it unless there is a question. Items that a model picked have `quotes`."""
    files = [file.attachment for file in of_list(tx, todo.id)]
    # A model words the same tasks differently each time, so a pick is a repeat by its source.
    words = list(reading.context) if quotes else sorted(fold(f"{one.title} {one.notes}") for one in reading.items)
    words += [file.text or file.digest for file in files]
    digest = hashlib.blake2b("\n".join(words).encode(), digest_size=16).hexdigest()
    points = [] if confirmed else [*filter(None, [preview]), *_find_doubts(tx, todo.nest, digest, reading, files)]
    tx.update(todo, title=reading.title, context="\n".join(reading.context), digest=digest, skipped=reading.skipped)
    first = 1 + (tx.value("select max(number) from items where list = ?", todo.id) or 0)
    for at, entry in enumerate(reading.items):
        item = Item(list=todo.id, nest=todo.nest, number=first + at, title=entry.title, notes=entry.notes)
        item.quote = quotes[at] if quotes else ""
        tx.add(item)
    show_board(tx, todo, points)
    if not points:
        set_going(tx, todo)


def show_board(tx: Tx, todo: TodoList, points: Sequence[str]) -> None:
    """Put the board up, or draw it again. With any points, it asks for a go-ahead."""
    tx.update(todo, question=" ".join([*points, GO_AHEAD]) if points else "")
    if todo.board is not None:
        tx.redraw(todo.board)
        return
    speaker = roster.first(tx, "assistant").name
    board = tx.post(PostRow(nest=todo.nest, speaker=speaker, list=todo.id, live="board", subject=todo.id, rank=1))
    thread = tx.add(Thread(nest=todo.nest, root=board.id, list=todo.id, topic=todo.label))
    tx.update(todo, board=board.id, thread=thread.id)
    await_post(tx, todo.nest)


def set_going(tx: Tx, todo: TodoList) -> None:
    tx.update(todo, state="accepted")
    tx.record(ListAccepted(list=todo.id))
    if todo.question:
        tx.redraw(todo.board)


def warn_of_cap(tx: Tx, nest: int, tokens: int) -> list[str]:
    left = tokens_left(tx, tx.now, nest)
    return [f"Today's cap leaves {count(left, 'token')}, so it may be parked on the way."] if tokens > left else []


def _find_doubts(tx: Tx, nest: int, digest: str, reading: Reading, files: Sequence[Attachment]) -> list[str]:
    clause = "where nest = ? and digest = ? and state = 'accepted' and at > ? order by id desc"
    points = []
    if earlier := tx.first(TodoList, clause, nest, digest, tx.now - tx.settings.work.repeat_hours * 3600):
        minutes = int(tx.now - earlier.at) // 60
        ago = (
            f"{count(minutes // 60, 'hour') if minutes >= 60 else count(minutes, 'minute')} ago"
            if minutes
            else "just now"
        )
        points.append(f"This is the same list as L{earlier.id}, handed over {ago}.")
    if (estimate := estimate_list(tx, nest, reading, files)).is_large(tx):
        points += [str(estimate), *warn_of_cap(tx, nest, estimate.tokens)]
    return points
