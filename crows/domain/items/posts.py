"""Posts about one item."""

from collections.abc import Sequence

from crows.domain.items.item import Item, TodoList
from crows.domain.nests.speech import say
from crows.engine.rows import PostRow
from crows.engine.tx import Tx
from crows.events.views import Button, Note
from crows.wording import shorten


def post_about(
    tx: Tx,
    item: Item,
    crow: str,
    text: str,
    *,
    footer: str = "",
    buttons: Sequence[Button] = (),
    ping: bool = False,
    main: bool = False,
) -> PostRow:
    """Post about an item in its thread. The board and the report link to its latest `main` post."""
    todo = tx.get(TodoList, item.list)
    note = Note(text=text, footer=footer, buttons=tuple(buttons))
    thread, person = item.thread or todo.thread, todo.requester if ping else None
    post = say(tx, item.nest, crow, note, thread=thread, list=item.list, item=item.id, ping=person)
    if main:
        tx.update(item, post=post.id)
    return post


def heading(item: Item) -> str:
    return f"**#{item.number} {shorten(item.title, 200).replace('*', '∗')}**" + (f" · {item.role}" if item.role else "")


def reply_name(tx: Tx, item: Item) -> str:
    """What to start a reply with. The terminal has no threads to say which list is meant, and a craft may have two."""
    direct = tx.value("select direct from nests where id = ?", item.nest)
    return item.address if direct or item.craft else f"#{item.number}"
