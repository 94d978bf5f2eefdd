"""A list and its items as rows, and the one way in which an item changes state."""

from collections import Counter
from typing import Literal

from crows.engine.db import Stored
from crows.engine.tx import Db, Tx
from crows.events.checks import Check, Deed, Measure, Measured
from crows.events.event import Value
from crows.events.moves import Kind
from crows.events.people import Person
from crows.events.text import Text
from crows.events.work import ItemChanged
from crows.wording import shorten

State = Literal[
    "queued", "working", "reviewing", "asking", "done", "drafted", "yours", "blocked", "failed", "merged", "cancelled"
]
Block = Literal[
    "question", "approval", "undelivered", "review", "stall", "escalated", "cap", "dependency", "outage", "fault"
]
"""Why an item is blocked or failed."""

ACTIVE = ("queued", "working", "reviewing", "asking")
UNFINISHED = (*ACTIVE, "blocked", "failed")
FINISHED = ("done", "drafted")
PARKED = ("cap", "outage")
"""Blocks that are no verdict on the item, and that strike a whole nest at once."""

ICONS: dict[State, str] = {
    "asking": "✋",
    "blocked": "🚧",
    "failed": "💥",
    "drafted": "📝",
    "yours": "👉",
    "working": "🔨",
    "reviewing": "🔍",
    "queued": "⏳",
    "done": "✅",
    "merged": "🔗",
    "cancelled": "🚫",
}
"""Each state's icon, in the order in which the states need a person."""


class Tick(Value):
    """A person's own tick, and what the item goes back to if it is taken away."""

    by: Person
    state: State
    block: Block | None
    reason: Text


class TodoList(Stored):
    table = "lists"
    json_columns = ("requester", "people")

    nest: int
    requester: Person
    title: Text
    context: Text
    """The lines around its items: headings, greetings and prose."""
    digest: str
    skipped: int
    at: float
    state: Literal["waiting", "accepted", "declined", "forgotten"] = "waiting"
    question: Text = ""
    board: int | None = None
    thread: int | None = None
    linked: bool = False
    reported: bool = False
    report: int | None = None
    """Its newest report, which is redrawn as things change."""
    people: tuple[Person, ...] = ()
    """Those who were mentioned when it was handed over."""
    parent: int | None = None
    """The item that this list serves, if it is another item's tasks."""

    @property
    def label(self) -> str:
        return f"L{self.id}" + (f" · {shorten(self.title, 60)}" if self.title else "")


class Item(Stored):
    table = "items"
    json_columns = ("recalled", "checks", "deeds", "measures", "best", "assignee", "ticked")

    list: int
    nest: int
    number: int
    title: Text
    notes: Text
    state: State = "queued"
    block: Block | None = None
    reason: Text = ""

    kind: Kind | None = None
    """What kind of item it is. None until triage has seen it."""
    priority: int = 1
    topic: Text = ""
    tool: str = ""
    """The tool that this item needs. Without it, the item ends drafted."""
    advice: Text = ""
    """Triage's note."""
    checks: tuple[Check, ...] = ()
    """What its result has to pass."""
    checks_due: bool = False
    """Whether they are still to be drawn from the task as it now stands."""
    deeds: tuple[Deed, ...] = ()
    """What has to be on its tool record."""
    thread: int | None = None
    """The thread of its murder. Work cannot start without one."""
    merged_into: int | None = None
    part_of: int | None = None
    """The item of which it is a step."""
    quote: Text = ""
    """The words of the source from which a model picked it out."""
    assignee: Person | None = None
    """The person who was given it. It rests as `yours` until they tick it."""
    due: str = ""
    """Its due date as people are shown it. A reminder holds the time itself."""
    ticked: Tick | None = None

    craft: str = ""
    """The name of the feature's host that chooses its steps. Empty for an ordinary item."""
    role: str = ""
    """A label after its crow's name, where one crow works several items as if it were several."""

    owner: str = ""
    helper: str = ""
    """The crow that holds the claim during a hand-off."""
    reviewer: str = ""
    skimmed: bool = False
    """Whether its reviewer read only the opening."""
    turns: int = 0
    began_at: float | None = None
    """When its turns began, which is the time that its prompts give, so that they stay the same."""
    failed_reviews: int = 0
    drafts: int = 0
    """How many of its drafts have failed a check."""
    woken: bool = False
    """A person has set it going again since the last report."""

    result: Text = ""
    left_for_person: Text = ""
    remark: Text = ""
    measures: tuple[Measure, ...] = ()
    best: Measured | None = None
    """The best of the drafts that have failed a check."""
    recalled: tuple[int, ...] = ()
    """The memories in its last prompt."""
    unreviewed: bool = False
    file: str = ""
    post: int | None = None
    """The post that the board and the report link to."""

    @property
    def holder(self) -> str:
        return self.helper or self.owner

    @property
    def needs_figures(self) -> bool:
        """Whether its result has to agree with what was computed."""
        return any(check.kind == "figures" for check in self.checks)

    @property
    def is_with_reviewer(self) -> bool:
        """Whether its tool calls are now the reviewer's."""
        return self.unreviewed and not self.craft

    @property
    def label(self) -> str:
        return f"#{self.number} {shorten(self.title)}"

    @property
    def address(self) -> str:
        """The name that finds it anywhere in its nest."""
        return f"L{self.list}#{self.number}"


def items_of(db: Db, todo: int) -> list[Item]:
    return db.all(Item, "where list = ? order by number", todo)


def tally(items: list[Item]) -> str:
    counts = Counter(item.state for item in items)
    return ", ".join(f"{counts[state]} {state}" for state in reversed(ICONS) if counts[state])


def is_active(db: Db, todo: int) -> bool:
    return bool(db.rows(f"select 1 from items where list = ? and state in {ACTIVE} limit 1", todo))


def enter(tx: Tx, item: Item, state: State, *, block: Block | None = None, reason: str = "", **fields: object) -> None:
    """Move an item to a state, with any other fields, and record the change for the rules that follow it."""
    tx.update(item, state=state, block=block, reason=reason, **fields)
    tx.record(ItemChanged(item=item.id, list=item.list, state=state, crow=item.holder))


def redraw_active_boards(tx: Tx, nest: int) -> None:
    active = f"select list from items where nest = ? and state in {ACTIVE}"
    for board in tx.column(f"select board from lists where id in ({active}) order by id", nest):
        tx.redraw(board)
