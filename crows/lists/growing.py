"""A list grows after it was handed over: by items that are added, and by the steps of one that is broken up."""

from collections.abc import Sequence
from itertools import product

from crows.domain.items.item import FINISHED, Item, TodoList, enter, items_of
from crows.domain.items.needs import add_need, needed_by
from crows.domain.items.trail import add_step, task_text
from crows.engine.tx import Tx
from crows.errors import CrowsError
from crows.events.people import Person
from crows.lists.handing import read_request
from crows.lists.reading import Entry
from crows.lists.reading.entries import part_of
from crows.murders.waking import requeue, set_down, under_way
from crows.wording import count, excerpt, fold

_OF_THE_WHOLE = 2000


def add_items(tx: Tx, todo: TodoList, text: str) -> list[Item]:
    """Add those of the text's tasks that are not on the list yet, and return them."""
    there = {_plain(item) for item in items_of(tx, todo.id) if item.state != "cancelled"}
    return _append(tx, todo, [one for one in _read(tx, todo, text) if _plain(one) not in there])


def break_up(tx: Tx, item: Item, text: str, person: Person) -> list[Item]:
    """Add steps under an item, each waiting for the one before. An unfinished item then waits for them all."""
    todo = tx.get(TodoList, item.list)
    if item.part_of or item.craft or item.state in ("merged", "cancelled"):
        raise CrowsError(f"{item.label} cannot be broken up. Add what you need to the list instead.")
    whole = part_of(item.title) + excerpt(task_text(tx, item).removeprefix(item.title).rstrip(), _OF_THE_WHOLE)
    entries = [Entry(one.title, f"{one.notes}\n{whole}".strip()) for one in _read(tx, todo, text)]
    waits = item.state not in FINISHED and not item.assignee
    if waits and not set_down(tx, item, f"{person.name} broke the item up"):
        raise CrowsError(under_way(item))
    earlier = tx.all(Item, "where list = ? and part_of = ? and state != 'cancelled' order by number", todo.id, item.id)
    there = {step.title.casefold() for step in earlier}
    steps = _append(tx, todo, [one for one in entries if one.title.casefold() not in there], item.id)
    for step, needed in product(steps[:1], needed_by(tx, item) if waits else ()):
        add_need(tx, step.id, needed.id)
    for before, step in zip([None, *steps], steps, strict=False):
        if before:
            add_need(tx, step.id, before.id)
        if waits:
            add_need(tx, item.id, step.id)
        elif item.result:
            add_need(tx, step.id, item.id)
    if waits:
        tx.update(item, unreviewed=False, helper="")
        add_step(tx, item, "news", "", "It was broken up into steps. Bring their results together, briefly.")
        requeue(tx, item, person)
    return steps


def _plain(task: Item | Entry) -> str:
    return fold(f"{task.title} {task.notes}")


def _read(tx: Tx, todo: TodoList, text: str) -> Sequence[Entry]:
    limits, most = tx.settings.limits, tx.settings.work.confirm_above
    if todo.parent:
        raise CrowsError(f"L{todo.id} holds the tasks of a build, so nothing can be added to it.")
    reading = read_request(text, limits)
    around = "\n".join([reading.title, *reading.context])
    entries = [Entry(one.title, f"{one.notes}\n{around}".strip()) for one in reading.items]
    if len(entries) > most:
        raise CrowsError(f"That is {count(len(entries), 'item')}. Hand over more than {most} as a list of their own.")
    if tx.value("select count(*) from items where list = ?", todo.id) + len(entries) > limits.items:
        raise CrowsError(f"A list holds {limits.items:,} items (limits.items). Hand these over as a new one.")
    return entries


def _append(tx: Tx, todo: TodoList, entries: Sequence[Entry], step_of: int | None = None) -> list[Item]:
    last = tx.value("select coalesce(max(number), 0) from items where list = ?", todo.id)
    items = [
        tx.add(Item(list=todo.id, nest=todo.nest, number=number, title=one.title, notes=one.notes, part_of=step_of))
        for number, one in enumerate(entries, last + 1)
    ]
    for item in items:
        enter(tx, item, "queued", woken=todo.reported)
    return items
