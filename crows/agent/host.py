"""The host of a tool call: the item or talk that it is made for. The tool loop knows nothing else of either."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass

from crows.agent.approvals.approval import Approval
from crows.agent.context import JobContext
from crows.agent.tools.access import usable
from crows.agent.tools.actions import Action, UseOfTool, drop_waiting_calls
from crows.agent.tools.tool import Toolbox
from crows.domain.flock import roster
from crows.domain.items.item import Item
from crows.domain.items.trail import Owner, add_step
from crows.domain.nests.talks import Talk
from crows.engine.rows import Brief, Job
from crows.engine.tx import Db, Tx
from crows.events.loop import ToolFacts
from crows.events.moves import UseTool
from crows.events.people import Person
from crows.events.views import Button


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
    """The item or talk that tool calls are made for. It holds only its row, and is made afresh whenever needed."""

    row: Owner
    brief: type[UseOfTool] = UseOfTool
    """The kind of job that runs its calls."""

    def tools(self, db: Db, crow: str) -> Mapping[str, ToolFacts]:
        """What this crow may call here, now."""
        return {name: db.setup.started.tools[name] for name in usable(db, self.row.nest, roster.named(db, crow))}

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
    def queue(self, tx: Tx, brief: Brief, *, once: bool = False) -> None:
        """Queue one of its jobs."""

    def refused(self, tx: Tx, call: UseTool, reason: str) -> None:
        """Go on after the gate has refused a call."""
        drop_waiting_calls(tx, self.row)  # or they could finish the work, with this part of it undone
        add_step(tx, self.row, "notice", "", reason, call.call)
        self.proceed(tx)

    @abstractmethod
    def declined(self, tx: Tx, action: Action, approval: Approval) -> None:
        """Go on after a card closed and its call will not run: there was no yes, or the tool has been taken away."""

    def review(self, tx: Tx, action: Action) -> None:
        self.proceed(tx)

    def approved(self, tx: Tx, action: Action, approval: Approval) -> None:
        self.proceed(tx)

    def asked(self, tx: Tx, approval: Approval) -> None:  # noqa: B027
        """React to a card going up for one of its calls."""

    def runs_once(self, action: Action) -> bool:
        """Whether a call must not run again after a crash."""
        return action.state == "approved"

    def has_standing_grant(self, db: Db, action: Action) -> bool:
        return False

    def toolbox(self, ctx: JobContext) -> Toolbox:
        return ctx.toolbox

    @abstractmethod
    def describe(self, db: Db, action: Action, approval: Approval) -> tuple[str, Button | None]:
        """A card's text, and any button that has it asked again."""


def host_of(db: Db, row: Owner) -> Host:
    """The host of an item or talk. An item whose feature is off gets the ordinary one, which hands it back."""
    hosts = db.features.hosts
    host: Host = (hosts.get(row.craft, hosts[""]) if isinstance(row, Item) else hosts["talk"])(row)
    return host


def row_of(db: Db, owned: Action | Job) -> Owner:
    if owned.item:
        return db.get(Item, owned.item)
    return db.get(Talk, owned.talk if isinstance(owned, Action) else owned.brief["talk"])
