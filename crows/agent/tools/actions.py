"""The tool record: every use of a tool, from proposal to outcome."""

from typing import ClassVar, Literal

from crows.domain.items.item import Item
from crows.domain.items.trail import Owner, column_of
from crows.engine.db import Stored
from crows.engine.rows import Brief, Lane
from crows.engine.tx import Db, Tx
from crows.events.checks import Does
from crows.events.files import StoredFile
from crows.events.loop import Effect
from crows.events.moves import UseTool
from crows.events.text import Text

UNDECIDED = "state in ('proposed', 'cleared', 'approved', 'underway', 'running')"
IN_DOUBT = "Its outcome is unknown"
"""How the output begins of a call that broke off when it may have acted."""


class Action(Stored):
    """One tool call. Its tool and arguments never change, so an approval of it is an approval of exactly those."""

    table = "actions"
    json_columns = ("opened", "found", "files", "offers")

    item: int | None = None
    talk: int | None = None
    """The answer in a conversation that it is for, in place of an item."""
    thread: int | None = None
    """That talk's thread."""
    crow: str
    tool: str
    effect: Effect
    arguments: Text
    shown: Text
    why: Text
    more_to_do: bool
    state: Literal["proposed", "cleared", "approved", "underway", "running", "ran", "failed", "dropped"]
    """Proposed awaits review, and cleared awaits a yes. Running needed neither. Underway is with its guard."""
    output: Text = ""
    shortfall: Text = ""
    """What it left undone although it ran."""
    recent: bool = True
    """Whether it belongs to the latest request. Once a person asks for more, earlier calls say nothing about that."""
    refused_at: float | None = None
    address: Text = ""
    opened: tuple[Text, ...] = ()
    found: tuple[Text, ...] = ()
    call: str = ""
    """The id that the model gave it."""
    files: tuple[StoredFile, ...] = ()
    offers: tuple[str, ...] = ()
    deed: Does = ""
    checking: bool = False
    """It is the reviewer's, and no part of the work."""


class WaitingCall(Stored):
    """A further call of one answer. It meets its gate once the calls before it are over."""

    table = "calls"
    json_columns = ("move",)

    item: int | None = None
    talk: int | None = None
    thread: int | None = None
    crow: str
    move: UseTool


def waiting_calls(db: Db, owner: Owner) -> list[WaitingCall]:
    return db.all(WaitingCall, f"where {column_of(owner)} = ? order by id", owner.id)


def drop_waiting_calls(tx: Tx, owner: Owner) -> None:
    tx.execute(f"delete from calls where {column_of(owner)} = ?", owner.id)


def open_action(db: Db, owner: Owner) -> Action | None:
    """The call that an item or a talk is waiting on. It has one at most."""
    return db.first(Action, f"where {column_of(owner)} = ? and {UNDECIDED}", owner.id)


def tool_record(db: Db, owner: Owner) -> list[Action]:
    return db.all(Action, f"where {column_of(owner)} = ? and state = 'ran' and not checking order by id", owner.id)


def may_have_acted(db: Db, owner: Owner) -> bool:
    """Whether an outward call broke off, so that nobody knows if it was carried out."""
    unfinished = db.all(Action, f"where {column_of(owner)} = ? and effect = 'outward' and state != 'ran'", owner.id)
    return any(action.output.startswith(IN_DOUBT) for action in unfinished)


def reviewers_record(db: Db, item: Item) -> list[Action]:
    """What the reviewer has run or tried since a person last spoke."""
    return db.all(Action, "where item = ? and checking and recent and state in ('ran', 'failed') order by id", item.id)


def recent_record(db: Db, item: Item) -> list[Action]:
    return [action for action in tool_record(db, item) if action.recent]


def last_outward(db: Db, item: Item) -> Action | None:
    """An item's latest outward call, whether or not it ran."""
    return db.first(Action, "where item = ? and effect = 'outward' order by id desc", item.id)


class UseOfTool(Brief, kind="UseOfTool"):
    lane: ClassVar[Lane] = "tool"

    tool: str
    arguments: Text
    talk: int | None = None
