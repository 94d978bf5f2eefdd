"""Events of builds in a repository."""

from crows.events.event import Fact, Input
from crows.events.loop import Outcome
from crows.events.moves import Move, UseTool
from crows.events.text import Text


class CraftDue(Fact, type="craft_due"):
    """An item of the workshop is ready for its next step."""

    item: int


class CraftAnswered(Fact, type="craft_answered"):
    """A build's card was closed. Only older logs hold it."""

    approval: int


class Surveyed(Outcome, type="surveyed"):
    """A build has its own copy of the repository."""

    base: str
    tip: str


class Crafted(Outcome, type="crafted"):
    """A planner, a researcher or a builder took a turn."""

    move: Move
    then: tuple[UseTool, ...] = ()
    """The further tool calls of the same answer."""
    left_out: bool = False
    """Whether the answer held more, which is not carried out."""


class PermissionAsked(Input, type="permission_asked"):
    """A coding agent asks before it does something, and waits."""

    job: int
    details: Text


class Prepared(Outcome, type="prepared"):
    """A task has its worktree, with the work that it depends on."""

    start: str
    conflicts: tuple[Text, ...] = ()


class Committed(Outcome, type="committed"):
    """A builder's changes were committed, or refused and taken back."""

    commit: str = ""
    refusal: Text = ""
    files: tuple[Text, ...] = ()
    unwarned: tuple[Text, ...] = ()
    """Migrations and deployment files among them that the plan's card did not warn of."""
    diff: Text = ""


class Joined(Outcome, type="joined"):
    """Finished tasks were joined, unless the base had moved or they conflict."""

    tip: str
    commit: str = ""
    conflicts: tuple[Text, ...] = ()


class Published(Outcome, type="published"):
    """The joined and checked work is a branch in the person's repository."""

    stat: Text
    can_merge: bool
    can_push: bool
    unpushed: int


class Shipped(Outcome, type="shipped"):
    """A commit was merged or pushed."""


class Cleared(Outcome, type="cleared"):
    """The worktrees of a build that ended are gone."""
