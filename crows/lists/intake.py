"""Take in what a person hands over. What is plainly a list starts at once, and the rest goes to be picked from."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from itertools import filterfalse

from crows.domain.items.item import TodoList, enter, items_of
from crows.domain.nests.nest import TERMINAL, Nest, ensure_nest, is_stopped
from crows.domain.nests.speech import answer
from crows.domain.nests.threads import thread_for_answer
from crows.domain.spend.cap import describe_raising
from crows.domain.spend.ledger import find_cap_reached, find_own_cap_reached
from crows.engine.tx import Tx
from crows.errors import CrowsError
from crows.events.people import Attachment, Commanded, Gesture, Handed, Person, Said
from crows.lists import handing
from crows.lists.picking import progress
from crows.lists.picking.events import Picking
from crows.lists.reading import Reading, is_marked_list, looks_like_a_list, read_list
from crows.lists.starting import fill_list, open_list, set_going
from crows.wording import count, join, shorten


def take_list(tx: Tx, gesture: Gesture, text: str, confirmed: bool = False, files: Sequence[Attachment] = ()) -> None:
    """Take text that was given as a list, with files that are its material."""
    limits = tx.settings.limits
    with _refusing(tx, gesture):
        reading = handing.read_if_sure(text, limits)
        if reading and not (reading.context and looks_like_a_list(text, limits) and not is_marked_list(text)):
            _start(tx, gesture, reading, confirmed, files)
        elif isinstance(gesture, Commanded) and "\n" not in text.strip():
            _start(tx, gesture, handing.as_one_task(text, limits), confirmed, files)
        else:  # it is prose, or words above pasted cells, which may say what to do with them
            _pick(tx, gesture, Picking(words=text, confirmed=confirmed, undecided=True), files)


def take_tasks(tx: Tx, gesture: Gesture, tasks: str, files: Sequence[Attachment]) -> None:
    """Take what a crow has already understood to be the person's tasks."""
    with _refusing(tx, gesture):
        read = read_list if is_marked_list(tasks) else handing.read_request
        _start(tx, gesture, read(tasks, tx.settings.limits), False, files)


def take_sources(
    tx: Tx,
    gesture: Gesture,
    words: str,
    sources: Sequence[Attachment],
    material: Sequence[Attachment] = (),
    confirmed: bool = False,
) -> None:
    """Take files that are the list, or hold it. The words that came with them stay as its background."""
    with _refusing(tx, gesture):
        if reading := read_sources(tx, words, sources):
            _start(tx, gesture, reading, confirmed, [*material, *filterfalse(handing.is_for_reader, sources)])
        else:
            _pick(tx, gesture, Picking(words=words, files=sources, confirmed=confirmed), material)


def read_sources(tx: Tx, words: str, sources: Sequence[Attachment]) -> Reading | None:
    """The list that these files plainly are, leaving any documents aside."""
    if not any(map(handing.is_for_reader, sources)):
        return None
    reading = handing.read_if_sure(handing.as_list(sources), tx.settings.limits)
    return reading and replace(reading, context=(*filter(None, [words.strip()]), *reading.context))


def take_handed(tx: Tx, event: Handed) -> None:
    has_words = bool(event.text.strip())
    # `crows give --attach` means material, which a document's own mark cannot tell.
    is_attached = has_words and event.place.platform == TERMINAL and all(file.material for file in event.files)
    sources = [] if is_attached else [file for file in event.files if handing.may_hold_tasks(file)]
    material = [file for file in event.files if file not in sources]
    if sources and not has_words:
        take_sources(tx, event, "", sources, material, event.confirmed)
    elif sources and not is_marked_list(event.text):
        _pick(tx, event, Picking(words=event.text, files=sources, confirmed=event.confirmed, undecided=True), material)
    elif has_words or not material:
        text, material = handing.separate(event.text, event.files)
        take_list(tx, event, text, event.confirmed, material)
    elif readable := _name(material):
        tx.reply(f"Say what to do with {readable}, such as: summarise it.")


@contextmanager
def _refusing(tx: Tx, gesture: Gesture) -> Iterator[None]:
    try:
        yield
    except CrowsError as error:
        answer(tx, gesture, str(error))


def _start(tx: Tx, gesture: Gesture, reading: Reading, confirmed: bool, files: Sequence[Attachment]) -> None:
    nest = ensure_nest(tx, gesture.place, gesture.person)
    todo = start_list(tx, nest.id, gesture.person, reading, confirmed, files, getattr(gesture, "mentions", ()))
    doubtful = any(re.match(r"[-*•+] |\d+[.)] ", line) for line in reading.context) or any(
        handing.is_for_reader(file) and is_marked_list(file.text) for file in files
    )
    if not isinstance(gesture, Said) or is_stopped(tx, nest.id) or doubtful:  # or under a message, the board will do
        waits = " It waits for your go-ahead on the board." if todo.question else ""
        material = f" For the crows to read: {_name(files)}." if _name(files) else ""
        size, held = summarise(len(reading.items), reading.skipped), _describe_hold(tx, nest)
        answer(
            tx,
            gesture,
            f"{'Kept' if nest.parked else 'Got it'}: {size}.{material}{_describe_background(reading)}{waits}{held}",
        )


def _pick(tx: Tx, gesture: Gesture, picking: Picking, material: Sequence[Attachment]) -> None:
    nest = ensure_nest(tx, gesture.place, gesture.person)
    todo = open_list(tx, nest.id, gesture.person, [*material, *picking.files], getattr(gesture, "mentions", ()))
    if isinstance(gesture, Said):
        picking = picking.but(thread=thread_for_answer(tx, nest, gesture).id, message=gesture.message)
    progress.begin(tx, todo, picking.but(unattended=isinstance(gesture, Handed) and gesture.unattended))
    if (held := _describe_hold(tx, nest)) or not isinstance(gesture, Said):  # a message shows that a crow is at work
        aim = "" if picking.undecided else " for its open tasks"
        doing = "Reading it waits for your go-ahead on the board" if todo.board else f"I am reading {picking.name}{aim}"
        answer(tx, gesture, f"{'Kept' if nest.parked else 'Got it'}.{held or f' {doing}.'}")


def start_list(
    tx: Tx,
    nest: int,
    requester: Person,
    reading: Reading,
    confirmed: bool,
    files: Sequence[Attachment] = (),
    people: Sequence[Person] = (),
) -> TodoList:
    fill_list(tx, todo := open_list(tx, nest, requester, files, people), reading, confirmed)
    return todo


def _name(files: Sequence[Attachment]) -> str:
    return join([shorten(file.name, 50) for file in files if not file.fault])


def _describe_hold(tx: Tx, nest: Nest) -> str:
    if nest.parked:
        return " It waits until I can post here."
    stopped = ' This nest is stopped, so it waits for "resume".' if is_stopped(tx, nest.id) else ""
    if cap := find_own_cap_reached(tx, tx.now, nest.id):
        return f"{stopped} {cap} It waits for tomorrow, or until {describe_raising(nest)}."
    if cap := find_cap_reached(tx, tx.now):
        return f"{stopped} {cap} It waits for an extension or for tomorrow."
    return stopped


def _describe_background(reading: Reading) -> str:
    """Name the lines that were read as background, so that a task taken for prose does not vanish unnoticed."""
    quoted = [f'"{shorten(line, 50)}"' for line in reading.context[:3]]
    more = [f"{len(reading.context) - 3} more"] if len(reading.context) > 3 else []
    return f" Read as background, not as tasks: {join(quoted + more)}." if quoted else ""


def summarise(open_items: int, skipped: int) -> str:
    return count(open_items, "open item") + (f", {skipped} already done" if skipped else "")


def accept(tx: Tx, todo: TodoList) -> None:
    """Follow a person's go-ahead. Before the tasks are picked, that is a go-ahead to read, and not yet to work."""
    if progress.is_picking(tx, todo):
        progress.go_ahead(tx, todo)
    else:
        set_going(tx, todo)


def decline(tx: Tx, todo: TodoList, person: Person) -> None:
    close(tx, todo)
    for item in items_of(tx, todo.id):
        if item.state != "cancelled":
            enter(tx, item, "cancelled", reason=f"Dropped by {person.name}.")


def close(tx: Tx, todo: TodoList) -> None:
    """End a list that has not begun."""
    tx.update(todo, state="declined")
    tx.drop_jobs("list = ?", todo.id)
    tx.withdraw(todo.board)
    tx.redraw(todo.board)
