"""Triage's rules: what to ask next, and how much of an answer to believe."""

import json
from collections.abc import Callable
from dataclasses import dataclass

from crows.agent.deeds import in_order
from crows.agent.moves import pick_crow
from crows.agent.tools.access import tools_in_reach, usable, withheld
from crows.domain.flock import roster
from crows.domain.items.item import Item, TodoList, enter, items_of
from crows.domain.items.needs import add_need, needed_by, waiting_on
from crows.domain.nests import members
from crows.domain.nests.nest import is_stopped
from crows.domain.nests.people import find_person, known_in, named_in
from crows.engine.rows import Brief, Job, of_kind
from crows.engine.tx import Db, Tx
from crows.events.loop import JobFailed
from crows.events.moves import Link, Sorting
from crows.events.people import Person
from crows.events.work import ItemChanged, Linked, ListAccepted, ListSorted, NestResumed, Triaged
from crows.murders.failures import fail_items
from crows.wording import fold

SHOWN_IN_TRIAGE = 1500
"""How many characters triage sees of an item's title, and of its notes."""
_PRIORITIES = ("urgent", "normal", "low")
_UNSURE = "Check that this covers it."
_UNPLACED = "list = ? and state = 'queued' and thread is null"
_NUMBERED = "select coalesce(merged_into, id) from items where list = ? and number in (select value from json_each(?))"


class TriageBatch(Brief, kind="TriageBatch"):
    numbers: tuple[int, ...]


class LinkPass(Brief, kind="LinkPass"):
    pass


@dataclass(frozen=True)
class Specialty:
    """Work that a feature's own host does. Triage is offered it as if it were a tool."""

    name: str
    craft: str
    offer: Callable[[Db, int], tuple[str, str] | None]
    """What it is and which crow does it, if this nest has it."""
    is_asked: Callable[[str], bool]
    """Whether a task calls for it, which a small model cannot tell."""


def specialties(db: Db, nest: int) -> dict[Specialty, tuple[str, str]]:
    return {one: offer for one in db.features.declared(Specialty) if (offer := one.offer(db, nest))}


def colleagues_in(db: Db, todo: TodoList, item: Item) -> list[Person]:
    """The people whom an item names, and to whom it may be given. What is the requester's own, they handed over."""
    people = [one for one in known_in(db, todo.nest, todo.people) if one.id != todo.requester.id and not one.guest]
    return named_in(f"{item.title}\n{item.notes}", people)


def begin(tx: Tx, event: ListAccepted) -> None:
    originals: dict[str, Item] = {}
    for item in items_of(tx, event.list):
        original = originals.setdefault(fold(f"{item.title}\0{item.notes}"), item)
        if original is not item and item.state == original.state == "queued":
            _merge(tx, item, original)
    _advance(tx, event.list)


def take_up_again(tx: Tx, event: ItemChanged) -> None:
    if event.state == "queued" and tx.value("select thread is null from items where id = ?", event.item):
        _advance(tx, event.list)


def go_on(tx: Tx, event: NestResumed) -> None:
    for todo in tx.column("select distinct list from items where nest = ? and state = 'queued'", event.nest):
        _advance(tx, todo)


def _advance(tx: Tx, number: int) -> None:
    todo = tx.get(TodoList, number)
    if todo.state != "accepted" or is_stopped(tx, todo.nest):
        return
    if tx.open_jobs(f"list = ? and {of_kind(TriageBatch, LinkPass)} limit 1", todo.id):
        return
    size = tx.setup.started.models.triage_batch
    unsorted = tx.column(f"select number from items where {_UNPLACED} and kind is null order by number", todo.id)
    unplaced = tx.value(f"select count(*) from items where {_UNPLACED}", todo.id)
    if unsorted:
        for start in range(0, len(unsorted), size):
            tx.queue(TriageBatch(numbers=unsorted[start : start + size]), todo.nest, list=todo.id, rank=1)
        tx.update(todo, linked=False)
        if len(unsorted) > size:  # no batch will see every item, and the pass over the titles needs none of them
            tx.queue(LinkPass(), todo.nest, list=todo.id, rank=1)
    elif unplaced and not todo.linked and _count_distinct(tx, todo) > 1:
        tx.queue(LinkPass(), todo.nest, list=todo.id, rank=1)
    elif unplaced:
        tx.record(ListSorted(list=todo.id))


def _count_distinct(tx: Tx, todo: TodoList) -> int:
    return int(tx.value("select count(*) from items where list = ? and state not in ('merged', 'cancelled')", todo.id))


def _batch(tx: Tx, job: Job) -> list[Item]:
    """The job's items that still wait for it."""
    if job.kind == LinkPass.stored_as:
        return tx.all(Item, f"where {_UNPLACED} order by number", job.list)
    numbers = ",".join(map(str, tx.brief(job, TriageBatch).numbers))
    return tx.all(Item, f"where {_UNPLACED} and kind is null and number in ({numbers}) order by number", job.list)


def apply_sortings(tx: Tx, event: Triaged) -> None:
    job = tx.get(Job, event.job)
    todo, items = tx.get(TodoList, job.list), _batch(tx, job)
    alone = len(tx.brief(job, TriageBatch).numbers) == 1
    whole = len(items) == _count_distinct(tx, todo)
    for item in items:
        given = [sorting for sorting in event.sortings if sorting.number == item.number]
        if len(given) == 1:
            _sort(tx, item, given[0])
        elif alone:  # nobody vouched that the flock can really do it, so it cannot end as done
            _sort(tx, item, Sorting(number=item.number, kind="prepare", owner="", note=_UNSURE, checks=None))
        else:
            tx.queue(TriageBatch(numbers=(item.number,)), todo.nest, list=todo.id, rank=1)
            whole = False
    _link(tx, todo, event.links)
    tx.update(todo, linked=todo.linked or whole)  # a call that saw every item saw every link
    tx.redraw(todo.board)
    _advance(tx, todo.id)


def _sort(tx: Tx, item: Item, sorting: Sorting) -> None:
    if special := next((one for one in specialties(tx, item.nest) if one.name == sorting.tool), None):
        chief, priority = roster.first(tx, "triager").name, _PRIORITIES.index(sorting.priority)
        tx.update(item, kind="do", craft=special.craft, owner=chief, priority=priority, topic=sorting.topic)
        return
    workers, todo = members.workers(tx, item.nest), tx.get(TodoList, item.list)
    if len(people := find_person(sorting.given_to, colleagues_in(tx, todo, item))) == 1:
        tx.update(item, assignee=people[0])
    kind, note = sorting.kind, sorting.note
    able = [crow for crow in workers if sorting.tool and sorting.tool in usable(tx, item.nest, crow)]
    tool = sorting.tool if able and sorting.tool in tools_in_reach(tx, item.nest) else ""
    if sorting.tool and not able and kind == "do":
        kind = "prepare"
    if kind == "ask" and not note:
        note = "What exactly should come of this?"
    if kind == "yours" and not note:
        note = "The flock has no tool for it."
    candidates = able if tool else workers
    if not tool and sorting.tool and sorting.tool in withheld(tx, item.nest):
        tool = sorting.tool  # so that the person can be told what would have finished it
    # An item that nobody was given is open, and only a flier may claim one, where there is any.
    owner = pick_crow(item.owner, workers) or pick_crow(sorting.owner, candidates)  # a person's choice comes first
    owner = owner or min(candidates, key=lambda crow: not crow.is_at_least("flier"))
    priority = _PRIORITIES.index(sorting.priority)
    tx.update(item, kind=kind, owner=owner.name, priority=priority, topic=sorting.topic, tool=tool, advice=note)
    tx.update(item, deeds=sorting.deeds, checks=sorting.checks or (), checks_due=sorting.checks is None)


def apply_links(tx: Tx, event: Linked) -> None:
    todo = tx.get(TodoList, tx.get(Job, event.job).list)
    _link(tx, todo, event.links)
    tx.update(todo, linked=True)
    _advance(tx, todo.id)


def _link(tx: Tx, todo: TodoList, links: tuple[Link, ...]) -> None:
    def find(number: int) -> Item | None:
        item = tx.first(Item, "where list = ? and number = ?", todo.id, number) if 0 < number < 2**31 else None
        return tx.get(Item, item.merged_into) if item is not None and item.merged_into else item

    for link in links:
        item = find(link.number)
        if item is None or item.state != "queued" or item.thread is not None:
            continue
        add_need(tx, item.id, *tx.column(_NUMBERED, todo.id, json.dumps(link.needs)))
        twin = find(link.same_as)
        if twin is not None and twin.id != item.id and twin.state == "queued" and twin.thread is None:
            original, duplicate = sorted((item, twin), key=lambda either: either.number)
            # The wording differs, and what only the duplicate said must reach the crow.
            also = f"Also listed as: {duplicate.title}\n{duplicate.notes}".strip()
            tx.update(original, notes=f"{original.notes}\n{also}".strip())
            _join_demands(tx, original, duplicate)
            _merge(tx, duplicate, original)


def _join_demands(tx: Tx, original: Item, duplicate: Item) -> None:
    """Give an item its duplicate's deeds. Where their checks differ, those are drawn again from the joined task."""
    due = original.checks_due or duplicate.checks not in ((), original.checks)
    tx.update(original, checks_due=due, deeds=in_order(original.deeds, duplicate.deeds))


def _merge(tx: Tx, duplicate: Item, original: Item) -> None:
    waiting, needed = waiting_on(tx, duplicate), needed_by(tx, duplicate)
    tx.execute("delete from needs where item = ?1 or needs = ?1", duplicate.id)
    for item in waiting:
        add_need(tx, item.id, original.id)
    add_need(tx, original.id, *(item.id for item in needed))
    sql = "update items set merged_into = ? where list = ? and merged_into = ?"
    tx.execute(sql, original.id, duplicate.list, duplicate.id)
    enter(tx, duplicate, "merged", reason=f"The same as #{original.number}.", merged_into=original.id)


def fail_batch(tx: Tx, event: JobFailed) -> None:
    job = tx.get(Job, event.job)
    fail_items(tx, job, _batch(tx, job), event)
    _advance(tx, job.list or 0)
