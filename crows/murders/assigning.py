"""Give an item to a person or to a crow. Each returns what to tell whoever gave it."""

from crows.domain.flock import roster
from crows.domain.flock.harness import Harness
from crows.domain.items.buttons import done_button, more_button
from crows.domain.items.item import ACTIVE, Item, TodoList, enter
from crows.domain.items.naming import name_item
from crows.domain.items.posts import heading
from crows.domain.nests.speech import say
from crows.engine.rows import PostRow
from crows.engine.tx import Tx
from crows.events.people import Person
from crows.events.views import Note
from crows.murders.waking import requeue, set_down, under_way


def give_to_person(tx: Tx, item: Item, to: Person, by: Person) -> str:
    if item.state == "yours" and item.assignee and (item.assignee.id, item.assignee.name) == (to.id, to.name):
        return f"{name_item(item)} is already {to.name}'s."
    if not set_down(tx, item, f"{by.name} gave the item to {to.name}"):
        return under_way(item)
    tx.update(item, assignee=to)
    hand_to_person(tx, item, by)
    untold = "" if to.id else " I cannot reach them: mention them with @ if they should be told."
    return f"{name_item(item)} is {to.name}'s now.{untold}"


def hand_to_person(tx: Tx, item: Item, by: Person | None = None) -> None:
    """Put an item to rest with its assignee, who is pinged once however many they get together."""
    todo, to = tx.get(TodoList, item.list), item.assignee
    assert to is not None
    by = by or todo.requester
    enter(tx, item, "yours", reason=f"{to.name} has it.", helper="", ticked=None, merged_into=None)
    if not to.id or to.id == by.id:
        return
    pinged = tx.first(PostRow, "where list = ? and at = ? and json_extract(ping, '$.id') = ?", todo.id, tx.now, to.id)
    text = f"{heading(item)}\n{by.name} has given this to {to.name}."
    note = Note(text=text, buttons=(done_button(item), more_button(item)))
    pica, thread = roster.first(tx, "assistant").name, item.thread or todo.thread
    post = say(tx, item.nest, pica, note, thread=thread, list=todo.id, item=item.id, ping=None if pinged else to)
    tx.update(item, post=item.post if item.result else post.id)


def give_to_crow(tx: Tx, item: Item, crow: Harness, by: Person) -> str:
    if item.owner == crow.name and item.state in ACTIVE:
        return f"{name_item(item)} is already {crow.name}'s."
    if not set_down(tx, item, f"{by.name} gave the item to {crow.name}"):
        return under_way(item)
    tx.update(item, owner=crow.name, helper="", unreviewed=False, merged_into=None)
    if item.block != "dependency":
        requeue(tx, item, by)
    return f"{name_item(item)} is {crow.name}'s now."
