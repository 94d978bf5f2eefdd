"""Take a list in: read it, store it, put up its board, and ask first if it is large or a repeat."""

import hashlib
import re
from collections.abc import Sequence

from crows.agent.tools.attachments import attach
from crows.domain.flock import roster
from crows.domain.items.item import Item, TodoList, enter, items_of
from crows.domain.nests.nest import ensure_nest, is_stopped
from crows.domain.nests.speech import answer
from crows.domain.spend.cap import describe_raising
from crows.domain.spend.ledger import find_cap_reached, find_own_cap_reached, tokens_left
from crows.engine.rows import PostRow, Thread
from crows.engine.tx import Tx
from crows.errors import CrowsError
from crows.events.people import Attachment, Gesture, Person, Said
from crows.events.work import ListAccepted
from crows.lists.estimate import estimate_list
from crows.lists.reading import Reading, read_list
from crows.wording import count, join, shorten


def take_list(tx: Tx, gesture: Gesture, text: str, confirmed: bool = False, files: Sequence[Attachment] = ()) -> None:
    try:
        reading = read_list(text, tx.settings.limits)
    except CrowsError as error:
        answer(tx, gesture, str(error))
        return
    nest = ensure_nest(tx, gesture.place, gesture.person)
    todo = start_list(tx, nest.id, gesture.person, reading, confirmed, files, getattr(gesture, "mentions", ()))
    doubtful = any(re.match(r"[-*•+] |\d+[.)] ", line) for line in reading.context)
    if not isinstance(gesture, Said) or is_stopped(tx, nest.id) or doubtful:  # or under a message, the board will do
        stopped = ' This nest is stopped, so it waits for "resume".' if is_stopped(tx, nest.id) else ""
        if cap := find_own_cap_reached(tx, tx.now, nest.id):
            stopped += f" {cap} It waits for tomorrow, or until {describe_raising(nest)}."
        elif cap := find_cap_reached(tx, tx.now):
            stopped += f" {cap} It waits for an extension or for tomorrow."
        waits = " It waits for your go-ahead on the board." if todo.question else ""
        readable = [shorten(file.name, 50) for file in files if not file.fault]
        material = f" For the crows to read: {join(readable)}." if readable else ""
        size = summarise(len(reading.items), reading.skipped)
        answer(tx, gesture, f"Got it: {size}.{material}{_describe_background(reading)}{waits}{stopped}")


def start_list(
    tx: Tx,
    nest: int,
    requester: Person,
    reading: Reading,
    confirmed: bool,
    files: Sequence[Attachment] = (),
    people: Sequence[Person] = (),
) -> TodoList:
    words = sorted(_plain(f"{entry.title} {entry.notes}") for entry in reading.items) + [
        f.text or f.digest for f in files
    ]
    digest = hashlib.blake2b("\n".join(words).encode(), digest_size=16).hexdigest()
    question = "" if confirmed else _find_question(tx, nest, digest, reading, files)
    todo = TodoList(
        nest=nest,
        requester=requester,
        title=reading.title,
        context="\n".join(reading.context),
        digest=digest,
        skipped=reading.skipped,
        at=tx.now,
        people=tuple(people),
    )
    tx.add(todo)
    for number, entry in enumerate(reading.items, 1):
        tx.add(Item(list=todo.id, nest=nest, number=number, title=entry.title, notes=entry.notes))
    attach(tx, files, todo=todo.id)
    speaker = roster.first(tx, "assistant").name
    board = tx.post(PostRow(nest=nest, speaker=speaker, list=todo.id, live="board", subject=todo.id, rank=1))
    thread = tx.add(Thread(nest=nest, root=board.id, list=todo.id, topic=todo.label))
    tx.update(todo, board=board.id, thread=thread.id, question=question)
    if not question:
        accept(tx, todo)
    return todo


def _describe_background(reading: Reading) -> str:
    """Name the lines that were read as background, so that a task taken for prose does not vanish unnoticed."""
    quoted = [f'"{shorten(line, 50)}"' for line in reading.context[:3]]
    more = [f"{len(reading.context) - 3} more"] if len(reading.context) > 3 else []
    return f" Read as background, not as tasks: {join(quoted + more)}." if quoted else ""


def summarise(open_items: int, skipped: int) -> str:
    return count(open_items, "open item") + (f", {skipped} already done" if skipped else "")


def _plain(text: str) -> str:
    return " ".join(text.casefold().split())


def _find_question(tx: Tx, nest: int, digest: str, reading: Reading, files: Sequence[Attachment]) -> str:
    work = tx.settings.work
    clause = "where nest = ? and digest = ? and state = 'accepted' and at > ? order by id desc"
    points = []
    if earlier := tx.first(TodoList, clause, nest, digest, tx.now - work.repeat_hours * 3600):
        minutes = int(tx.now - earlier.at) // 60
        ago = (
            f"{count(minutes // 60, 'hour') if minutes >= 60 else count(minutes, 'minute')} ago"
            if minutes
            else "just now"
        )
        points.append(f"This is the same list as L{earlier.id}, handed over {ago}.")
    if (estimate := estimate_list(tx, nest, reading, files)).is_large(tx):
        points.append(str(estimate))
        if estimate.tokens > (left := tokens_left(tx, tx.now, nest)):
            points.append(f"Today's cap leaves {count(left, 'token')}, so it may be parked on the way.")
    return " ".join([*points, "Go ahead?"]) if points else ""


def accept(tx: Tx, todo: TodoList) -> None:
    tx.update(todo, state="accepted")
    tx.record(ListAccepted(list=todo.id))
    if todo.question:
        tx.redraw(todo.board)


def decline(tx: Tx, todo: TodoList, person: Person) -> None:
    tx.update(todo, state="declined")
    tx.withdraw(todo.board)
    for item in items_of(tx, todo.id):
        enter(tx, item, "cancelled", reason=f"Dropped by {person.name}.")
