"""Find the list or item that a person means. Nothing outside their nest can be named."""

from crows.chat.command import Call, CommandError
from crows.chat.grammar import Target
from crows.domain.items.item import UNFINISHED, Item, TodoList
from crows.domain.items.naming import as_text
from crows.domain.nests.nest import Nest
from crows.engine.outbox import link_to, resolve_links
from crows.engine.tx import Db
from crows.wording import join

_NEWEST = """
    select id from lists where nest = ? and state in ('waiting', 'accepted') and parent is null
    order by id desc limit 1"""


def newest_list(db: Db, nest: Nest | None) -> int | None:
    number: int | None = db.value(_NEWEST, nest and nest.id)
    return number


def find_list(db: Db, nest: Nest, number: int | None) -> TodoList:
    todo = db.first(TodoList, "where nest = ? and id = ?", nest.id, number)
    if todo is None:
        raise CommandError("There is no list here yet." if number is None else f"There is no list L{number} here.")
    if todo.state == "declined":
        raise CommandError(f"L{todo.id} was dropped before it began. Hand it over again to have it worked.")
    if todo.state == "forgotten":
        raise CommandError(f"L{todo.id} was forgotten.")
    return todo


def find_item(db: Db, nest: Nest, target: Target, nearby: int | None, *, even_finished: bool = False) -> Item:
    """Find the item meant. A bare number is in this thread's list, and elsewhere must fit only one open item.

    `even_finished` lets the newest list's item compete whatever its state, since a reply may ask for a revision.
    """
    if target.list is None and nearby is None:
        newest = newest_list(db, nest)
        sql = f"""select list from items where nest = ?1 and number = ?2 and state in {UNFINISHED}
            union select list from items where list = ?3 and number = ?2"""
        lists = sorted(db.column(sql, nest.id, target.number, newest if even_finished else None))
        if len(lists) > 1:
            raise CommandError(f"Which one: {join([f'L{todo}#{target.number}' for todo in lists[-5:]], 'or')}?")
        nearby = lists[0] if lists else newest
    todo = find_list(db, nest, nearby if target.list is None else target.list)
    item = db.first(Item, "where list = ? and number = ?", todo.id, target.number)
    if item is None:
        raise CommandError(f"L{todo.id} has no item #{target.number}.")
    return item


def find_items(call: Call, targets: list[Target], *, even_finished: bool = False) -> list[Item]:
    """The items that a command names, each once. A duplicate stands for the item into which it was merged."""
    found: dict[int, Item] = {}
    for target in targets:
        if target.number is None:
            raise CommandError(f"L{target.list} is a whole list. Name its items, as in L{target.list}#1.")
        item = find_item(call.tx, call.nest, target, call.nearby, even_finished=even_finished)
        item = call.tx.get(Item, item.merged_into) if item.merged_into else item
        found.setdefault(item.id, item)
    return [*found.values()]


def link_to_item(db: Db, item: Item) -> str:
    post = item.post or db.get(TodoList, item.list).board
    return f"{resolve_links(db, item.nest, link_to(f'#{item.number}', post))} {as_text(item.title)}"
