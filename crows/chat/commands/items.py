"""`start`, `cancel` and `retry`, for lists and their items."""

from collections.abc import Iterator
from functools import partial

from crows.chat.command import Call, Command, Spoken
from crows.chat.grammar import NUMBER, TARGETS, parse_targets
from crows.chat.targets import find_item, find_list
from crows.domain.items.item import UNFINISHED, Item, TodoList, items_of
from crows.domain.nests.nest import Nest, is_stopped
from crows.engine.tx import Db
from crows.lists.intake import accept, decline
from crows.murders import waking
from crows.murders.ticking import object_to_person
from crows.port import Menu
from crows.wording import count


def _start(call: Call) -> str | None:
    todo = find_list(call.tx, call.nest, parse_targets(call.rest)[0].list)
    if todo.state != "waiting":
        return f"L{todo.id} has already started."
    accept(call.tx, todo)
    return None


def _find_targets(call: Call) -> tuple[list[Item], list[TodoList]]:
    """The items and the whole lists that a command names. All are found first, so that a wrong one changes nothing."""
    tx, targets = call.tx, parse_targets(call.rest)
    items = [find_item(tx, call.nest, target, call.nearby) for target in targets if target.number is not None]
    return items, [find_list(tx, call.nest, target.list) for target in targets if target.number is None]


def _afresh(db: Db, items: list[Item]) -> Iterator[Item]:
    """Each item as it stands when its turn comes, since acting on one can change the next."""
    return (db.get(Item, item.id) for item in items)


def _cancel(call: Call) -> str:
    tx, told, (items, lists) = call.tx, [], _find_targets(call)
    for item in _afresh(tx, items):
        objection = object_to_person(tx, item, call.person) if item.assignee else None
        told.append(objection or waking.cancel(tx, item, call.person))
    for todo in lists:
        told += _cancel_list(call, todo)
    return "\n".join(told) or "Say what to drop: `cancel 3` for an item, or `cancel L2` for a list."


def _cancel_list(call: Call, todo: TodoList) -> list[str]:
    """Drop what the flock has not finished. What is left to people stays, and they are told so."""
    tx, left = call.tx, [item for item in items_of(call.tx, todo.id) if item.state in UNFINISHED]
    has_work = bool(left) or todo.state == "waiting"
    if todo.state == "waiting":
        decline(tx, todo, call.person)
    for item in _afresh(tx, left):
        if item.state in UNFINISHED:
            waking.cancel(tx, item, call.person)
    items = items_of(tx, todo.id)
    told = [f"Dropped what was left of L{todo.id}." if has_work else f"The flock has no work left on L{todo.id}."]
    told += [waking.under_way(item) for item in items if item.state in UNFINISHED]
    if kept := [item for item in items if item.state in ("drafted", "yours")]:
        told.append(f"That leaves {count(len(kept), 'item')} for people to do. `cancel {kept[0].address}` drops one.")
    return told


def _retry(call: Call) -> str:
    tx, (items, lists) = call.tx, _find_targets(call)
    told = [waking.retry(tx, item, call.person) for item in _afresh(tx, items)]
    for todo in [one.id for one in lists] if call.rest else [call.nearby]:
        failed = tx.all(Item, "where nest = ? and state = 'failed' and list = coalesce(?, list)", call.nest.id, todo)
        for item in failed:
            waking.retry(tx, item, call.person)
        told.append(f"Trying {count(len(failed), 'failed item')} again." if failed else "Nothing has failed.")
    return "\n".join([*told, 'This nest is stopped until "resume".'] if is_stopped(tx, call.nest.id) else told)


def suggest_items(states: tuple[str, ...], db: Db, nest: Nest | None) -> list[tuple[str, str]]:
    clause = f"where nest = ? and state in {states} order by list desc, number limit 500"
    return [(f"L{one.list}{one.label} ({one.state})", one.address) for one in db.all(Item, clause, nest and nest.id)]


ITEM_HINT = "Its number, such as 3, or L2#3 where there are several lists"
COMMANDS = [
    Command("start", _start, f"L{NUMBER}", spoken=Spoken("start L2: go ahead with a list that is waiting for that")),
    Command(
        "cancel",
        _cancel,
        takes=f"(?:{TARGETS})?",
        help="`cancel 3` drops an item, and `retry 3` tries it again",
        place=70,
        menu=Menu("Drop an item or a list", "item", ITEM_HINT),
        suggest=partial(suggest_items, UNFINISHED),
        spoken=Spoken("cancel #3: it is no longer wanted"),
    ),
    Command(
        "retry",
        _retry,
        takes=f"(?:{TARGETS})?",
        menu=Menu("Try an item again", "item", ITEM_HINT),
        suggest=partial(suggest_items, ("blocked", "failed")),
        spoken=Spoken("retry #3: try it again as it is, or bring back its expired card"),
    ),
]
