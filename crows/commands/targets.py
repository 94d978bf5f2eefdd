"""Find the list or item that a person means. Nothing outside their nest can be named."""

from crows.commands.grammar import Target
from crows.engine.tx import Db
from crows.items.item import ACTIVE, Item, TodoList
from crows.nests.nest import Nest
from crows.nests.speech import join


class Miss(Exception):
    """What to tell the person."""


def newest_list(db: Db, nest: Nest | None) -> int | None:
    number: int | None = db.value("select max(id) from lists where nest = ? and state != 'declined'", nest and nest.id)
    return number


def find_list(db: Db, nest: Nest, number: int | None) -> TodoList:
    todo = db.first(TodoList, "where nest = ? and id = ?", nest.id, number)
    if todo is None:
        raise Miss(f"There is no list L{number} here." if number else "There is no list here yet.")
    if todo.state == "declined":
        raise Miss(f"L{todo.id} was dropped before it began. Hand it over again to have it worked.")
    return todo


def find_item(db: Db, nest: Nest, target: Target, nearby: int | None) -> Item:
    """A bare number is in the list whose thread this is, and otherwise in the newest, unless several are running."""
    if target.list is None and nearby is None:
        running = f"select distinct list from items where nest = ? and state in {ACTIVE}"
        lists = db.column(f"select list from items where number = ? and list in ({running})", target.number, nest.id)
        if len(lists) > 1:
            raise Miss(f"Which one: {join([f'L{todo}#{target.number}' for todo in sorted(lists)], 'or')}?")
        nearby = lists[0] if lists else newest_list(db, nest)
    todo = find_list(db, nest, target.list or nearby)
    item = db.first(Item, "where list = ? and number = ?", todo.id, target.number)
    if item is None:
        raise Miss(f"L{todo.id} has no item #{target.number}.")
    return item
