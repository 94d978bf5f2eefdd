"""Events of builds in a repository."""

from crows.events.event import Fact, Input
from crows.events.loop import Outcome
from crows.events.moves import Move
from crows.events.text import Text


class CraftDue(Fact):
    """An item of the workshop is ready for its next step."""

    item: int


class CraftAnswered(Fact):
    """A card that the workshop itself follows up was closed."""

    approval: int


class Surveyed(Outcome):
    """A build has its own copy of the repository."""

    base: str
    tip: str


class Crafted(Outcome):
    """A planner, a researcher or a builder took a turn."""

    move: Move


class PermissionAsked(Input):
    """A coding agent asks before it does something, and waits."""

    job: int
    details: Text


class Prepared(Outcome):
    """A task has its worktree, with the work that it depends on."""

    start: str
    conflicts: tuple[Text, ...] = ()


class Committed(Outcome):
    """A builder's changes were committed, or refused and taken back."""

    commit: str = ""
    refusal: Text = ""
    files: tuple[Text, ...] = ()
    unwarned: tuple[Text, ...] = ()
    """Migrations and deployment files among them that the plan's card did not warn of."""
    diff: Text = ""


class Joined(Outcome):
    """Finished tasks were joined, unless the base had moved or they conflict."""

    tip: str
    commit: str = ""
    conflicts: tuple[Text, ...] = ()


class Published(Outcome):
    """The joined and checked work is a branch in the person's repository."""

    stat: Text
    can_merge: bool
    can_push: bool
    unpushed: int


class Shipped(Outcome):
    """A commit was merged or pushed."""


class Cleared(Outcome):
    """The worktrees of a build that ended are gone."""
