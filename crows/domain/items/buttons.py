"""The buttons for what people can do to a list and its items. Each is a command that could be typed."""

from crows.domain.items.item import ACTIVE, FINISHED, Item
from crows.events.views import Button


def add_button(todo: int) -> Button:
    return Button(label="Add…", action=f"add L{todo}", asks="What should be added?")


def renew_button(todo: int) -> Button:
    """Bring back every card of the list that has expired."""
    return Button(label="Ask all again", action=f"renew L{todo}", style="primary")


def more_button(item: Item) -> Button:
    """Show the person all of `buttons_for` this item."""
    return Button(label="More…", action=f"item {item.address}")


def done_button(item: Item) -> Button:
    return Button(label="Done", action=f"done {item.address}")


def change_button(item: Item) -> Button:
    if item.block == "question":
        return Button(label="Answer…", action=f"change {item.address}", asks="Your answer", style="primary")
    return Button(label="Change…", action=f"change {item.address}", asks="What should change?")


def retry_button(item: Item, label: str = "Retry") -> Button:
    return Button(label=label, action=f"retry {item.address}", style="primary")


def cancel_button(item: Item) -> Button:
    return Button(label="Drop it", action=f"cancel {item.address}")


def buttons_for(item: Item) -> list[Button]:
    """All that can be done to an item as it stands, the likeliest first."""
    if item.ticked:
        return [Button(label="Untick", action=f"untick {item.address}")]
    if item.state in ("merged", "cancelled"):
        return [retry_button(item, "Bring it back")]
    split = Button(label="Break it up", action=f"split {item.address}")
    if item.state == "done":
        return [change_button(item), split, Button(label="Untick", action=f"untick {item.address}")]
    first = [done_button(item), change_button(item)]
    if item.block == "question":
        first.reverse()
    elif item.state not in (*ACTIVE, *FINISHED, "yours"):
        first.insert(0, retry_button(item, "Ask again" if item.block == "approval" else "Retry"))
    return [
        *first,
        Button(label="Give to…", action=f"give {item.address}", asks="Who should have it?", asks_for="person"),
        Button(label="Due…", action=f"due {item.address}", asks="When is it due?"),
        Button(label="Remind me…", action=f"remind {item.address}", asks="When should I remind you?"),
        *[split] * (item.part_of is None),
        cancel_button(item),
    ]
