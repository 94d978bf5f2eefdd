"""What the flock shows, in terms that fit every platform. Text is Markdown unless a field says otherwise."""

from collections.abc import Sequence
from typing import Annotated, Literal, Self

from pydantic import Field

from crows.events.event import Value
from crows.events.text import Text

MAX_STATUS = 500
MAX_PARTS = 10
MAX_BUTTONS = 16


class Button(Value):
    label: str
    action: str
    """The command that comes back in `Pressed`. A person can also type it: ASCII, at most 40 characters."""
    style: Literal["plain", "primary", "danger"] = "plain"
    asks: str = ""
    """A question of at most 45 characters, put first in a form. Its answer comes back in `Pressed.text`."""
    asks_for: Literal["text", "person"] = "text"
    """A person is picked, and comes back in `Pressed.mentions`."""


class Part(Value):
    """Some lines of a note, and the buttons that belong to them."""

    text: Text
    buttons: tuple[Button, ...] = ()


class Reply(str):
    """A private reply that has buttons. An adapter that knows only text shows it as that."""

    parts: tuple[Part, ...]

    def __new__(cls, parts: Sequence[Part]) -> Self:
        reply = super().__new__(cls, "\n".join(part.text for part in parts))
        reply.parts = tuple(parts)
        return reply


class Note(Value):
    """An ordinary message."""

    kind: Literal["note"] = "note"
    text: Text
    footer: Text = ""
    """One line of small print, plain text."""
    buttons: tuple[Button, ...] = ()
    parts: tuple[Part, ...] = ()
    """The same text in parts, to be drawn in its place. At most `MAX_PARTS`, with `MAX_BUTTONS` buttons in all."""


class Card(Value):
    """A request for approval, edited in place when it closes."""

    kind: Literal["card"] = "card"
    title: Text
    """The heading, in plain text. It never changes, and names the crow, as an edit may cost a message its persona."""
    text: Text
    details: Text
    """Exactly what will happen, to be shown verbatim, as in a code block. Empty when it was sent ahead."""
    status: Text
    """Plain text of at most `MAX_STATUS` characters: who may answer and how, or how the card closed."""
    open: bool
    """Whether it awaits an answer. While it does, an adapter offers a tick and a cross as reactions."""
    at: float | None
    """The deadline of an open card, or when it closed. Shown in the reader's own time."""
    buttons: tuple[Button, ...] = ()


class Row(Value):
    """One item on a board. All of it is plain text."""

    number: int
    title: Text
    state: str
    icon: str
    crow: str = ""
    """Who has the item now, or had it last."""
    note: Text = ""
    link: str = ""
    depth: int = 0
    """1 for a step of the item above it."""
    action: str = ""
    """What picking it from the board's menu sends, as a button's action."""


class Board(Value):
    """A list's one top-level message, edited in place. All of it is plain text."""

    kind: Literal["board"] = "board"
    title: Text
    """The heading. It never changes, so a board can be recognised by it."""
    summary: Text
    rows: tuple[Row, ...]
    hidden: int = 0
    """How many more items there are than fit."""
    question: Text = ""
    """What the list asks while it waits for a yes, which the first button gives."""
    busy: bool = False
    buttons: tuple[Button, ...] = ()
    menu: str = ""
    """The label of a menu of the rows that have an action."""


View = Annotated[Note | Card | Board, Field(discriminator="kind")]
