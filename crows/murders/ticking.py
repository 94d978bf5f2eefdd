"""A person's own tick on an item, and taking a tick away. Each returns what to tell them."""

from crows.domain.items.item import ACTIVE, UNFINISHED, Item, Tick, TodoList, enter
from crows.domain.items.naming import name_item
from crows.domain.nests.nest import Nest, may_approve
from crows.engine.tx import Db, Tx
from crows.events.people import Person
from crows.murders.waking import cancel_steps, requeue, set_down, under_way
from crows.wording import shorten


def object_to_person(db: Db, item: Item, person: Person) -> str | None:
    """Why this person has no say in whether an item is done, whose it is, or when it is due."""
    requester = db.get(TodoList, item.list).requester
    if may_approve(db, db.get(Nest, item.nest), requester, person) or (item.assignee and item.assignee.id == person.id):
        return None
    whose = f"{item.assignee.name} or {requester.name}" if item.assignee else requester.name
    return f"{name_item(item)} is not yours, so I have left it as it is. Ask {whose}."


def tick(tx: Tx, item: Item, person: Person, remark: str) -> str:
    if item.state == "done":
        return f"{name_item(item)} is already done."
    if item.craft and item.state in UNFINISHED:
        return f"{name_item(item)} is being built, so it cannot be ticked. `cancel {item.address}` drops it."
    if not set_down(tx, item, f"{person.name} ticked the item off"):
        return under_way(item)
    reason = f"Ticked off by {person.name}" + (f": {shorten(remark, 300)}" if remark else ".")
    was = Tick(by=person, state=item.state, block=item.block, reason=item.reason)
    enter(tx, item, "done", reason=reason, ticked=was, helper="", woken=False)
    cancel_steps(tx, item, person)
    return f"Ticked off {name_item(item)}."


def untick(tx: Tx, item: Item, person: Person) -> str:
    was = item.ticked
    if item.state != "done":
        return f"{name_item(item)} is not ticked."
    if was is None:
        enter(tx, item, "drafted", reason=f"{person.name} took the tick off.")
    elif was.state in ACTIVE or was.block in ("dependency", "cap"):  # whatever held it may have passed meanwhile
        requeue(tx, item, person)
    else:
        enter(tx, item, was.state, block=was.block, reason=was.reason, ticked=None)
    return f"{name_item(item)} is open again."
