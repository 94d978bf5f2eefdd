"""The host of a tool call: the item or thread that it is made for. The tool loop knows nothing else of either."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from crows.agent.approvals.approval import Approval
from crows.agent.context import JobContext
from crows.agent.tools.actions import Action, UseOfTool
from crows.agent.tools.tool import Toolbox
from crows.domain.items.item import Item
from crows.engine.rows import Brief, Job, Thread
from crows.engine.tx import Db, Tx
from crows.events.loop import ToolFacts
from crows.events.moves import UseTool
from crows.events.people import Person
from crows.events.views import Button
from crows.wording import shorten


@dataclass(frozen=True)
class Run:
    """The call runs at once."""


@dataclass(frozen=True)
class Review:
    """A crow checks the call, and then a person is asked."""


@dataclass(frozen=True)
class AskFirst:
    """A person is asked."""

    why: str = ""


@dataclass(frozen=True)
class Refuse:
    """The call is not made, and the crow is told why."""

    reason: str


Gate = Run | Review | AskFirst | Refuse


class Host(ABC):
    """The item or thread that tool calls are made for. It holds only its row, and is made afresh whenever needed."""

    row: Item | Thread
    brief: type[UseOfTool] = UseOfTool
    """The kind of job that runs its calls."""

    @abstractmethod
    def tools(self, db: Db, crow: str) -> Mapping[str, ToolFacts]:
        """What this crow may call here, now."""

    @abstractmethod
    def gate(self, tx: Tx, call: UseTool) -> Gate:
        """What has to happen before this call may run."""

    @abstractmethod
    def requester(self, db: Db) -> Person:
        """The person whom its cards ask."""

    @abstractmethod
    def proceed(self, tx: Tx) -> None:
        """Take the next step. With a call that is open and needs no review, that is `tool_loop.advance`."""

    @abstractmethod
    def resume(self, tx: Tx, action: Action) -> None:
        """Go on after a call has run or failed."""

    @abstractmethod
    def refused(self, tx: Tx, reason: str) -> None:
        """Go on after the gate has refused a call."""

    @abstractmethod
    def declined(self, tx: Tx, action: Action, approval: Approval) -> None:
        """Go on after a card closed and its call will not run: there was no yes, or the tool has been taken away."""

    def review(self, tx: Tx, action: Action) -> None:
        self.proceed(tx)

    def approved(self, tx: Tx, action: Action, approval: Approval) -> None:
        self.proceed(tx)

    def asked(self, tx: Tx, approval: Approval) -> None:  # noqa: B027
        """React to a card going up for one of its calls."""

    def keep_pictures(self, tx: Tx, pictures: Sequence[str]) -> None:  # noqa: B027
        """Keep the pictures that a call gave, as `data:` addresses, for the crow's next turn."""

    def runs_once(self, action: Action) -> bool:
        """Whether a call must not run again after a crash."""
        return action.state == "approved"

    def has_standing_grant(self, db: Db, action: Action) -> bool:
        return False

    def queue(self, tx: Tx, brief: Brief, *, once: bool = False) -> None:
        tx.queue(brief, self.row.nest, list=self.row.list, thread=self.row.id, rank=0, once=once)

    def toolbox(self, ctx: JobContext) -> Toolbox:
        return ctx.toolbox

    def describe(self, db: Db, action: Action, approval: Approval) -> tuple[str, str, Button | None]:
        """A card's title and text, and any button that has it asked again."""
        return f"{action.crow} asks to use {action.tool}", shorten(action.why, 300), None


def host_of(db: Db, row: Item | Thread) -> Host:
    """The host of an item or thread. An item whose feature is off gets the ordinary one, which hands it back."""
    hosts = db.features.hosts
    host: Host = (hosts.get(row.craft, hosts[""]) if isinstance(row, Item) else hosts["thread"])(row)
    return host


def row_of(db: Db, owned: Action | Job) -> Item | Thread:
    return db.get(Item, owned.item) if owned.item else db.get(Thread, owned.thread)
