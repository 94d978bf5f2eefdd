"""Posts about one item."""

from collections.abc import Sequence

from crows.domain.items.buttons import buttons_for, more_button, retry_button
from crows.domain.items.item import ACTIVE, Block, Item, TodoList
from crows.domain.nests.speech import say
from crows.engine.rows import PostRow
from crows.engine.tx import Tx
from crows.events.views import Button, Note
from crows.events.work import ItemChanged
from crows.wording import shorten

_GO_ON: dict[Block | None, str] = {
    "question": "Use your judgement",
    "dependency": "Go ahead anyway",
    "escalated": "Go on",
}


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


def go_on_button(item: Item) -> Button:
    """A blocked item's retry, named for what it would do."""
    button = retry_button(item, _GO_ON.get(item.block, "Retry"))
    return button.model_copy(update={"style": "plain"}) if item.block == "question" else button


def retire_buttons(tx: Tx, event: ItemChanged) -> None:
    """Take the buttons off the posts that an item has left behind. A feature's own buttons are the feature's affair."""
    if tx.value("select post is null from items where id = ?", event.item):
        return
    item = tx.get(Item, event.item)
    buttons = [] if item.state in ACTIVE else [*buttons_for(item), *[go_on_button(item)] * bool(item.block)]
    fitting = {button.action for button in (*buttons, more_button(item))}
    clause = "where item = ? and live is null and version = 1 and json_array_length(note, '$.buttons')"
    for post in tx.all(PostRow, clause, item.id):
        actions = {one.action for one in (post.note.buttons if post.note else ()) if one.action.endswith(item.address)}
        if actions and (post.id < (item.post or 0) or not actions <= fitting):
            tx.redraw(post.id)


def heading(item: Item) -> str:
    return f"**#{item.number} {shorten(item.title, 200).replace('*', '∗')}**" + (f" · {item.role}" if item.role else "")


def reply_name(tx: Tx, item: Item) -> str:
    """How a reply names the item: in full where no thread tells the list, as in a DM or a build."""
    direct = tx.value("select direct from nests where id = ?", item.nest)
    return item.address if direct or item.craft else f"#{item.number}"
