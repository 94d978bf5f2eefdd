"""Events of lists, items, approvals and nests."""

from typing import Literal

from crows.events.checks import Check, Deed, Does, Measure
from crows.events.event import Fact
from crows.events.files import StoredFile
from crows.events.loop import Outcome
from crows.events.moves import Link, Move, Sorting, UseTool
from crows.events.people import Attachment, Place
from crows.events.text import Text
from crows.migrations.modules import forward_moved_names


class Triaged(Outcome, type="triaged"):
    """Triage answered for some of a list's items."""

    sortings: tuple[Sorting, ...]
    links: tuple[Link, ...]


class Linked(Outcome, type="linked"):
    """The pass over a list's titles found these dependencies and duplicates."""

    links: tuple[Link, ...]


class ChecksDrawn(Outcome, type="checks_drawn"):
    """What an item's task demands was read from it, before its next draft."""

    checks: tuple[Check, ...]
    deeds: tuple[Deed, ...] | None = None
    """None leaves them as they were."""


class Moved(Outcome, type="moved"):
    """A crow took a turn on an item."""

    move: Move
    recalled: tuple[int, ...] = ()
    then: tuple[UseTool, ...] = ()
    """The further calls of the same answer."""
    answer: Text = ""
    """The model's message as JSON, where later turns send it back."""
    shortened: Text = ""
    """What did not fit in its prompt."""
    unseen: tuple[int, ...] = ()
    """The attachments whose pictures the model could not see."""
    measures: tuple[Measure, ...] = ()
    """How its result, or the words that it would send, did on the item's checks."""


class SummedUp(Outcome, type="summed_up"):
    """An item's steps no longer fitted the window, and those up to `last` were summed up."""

    text: Text
    last: int


class Reviewed(Outcome, type="reviewed"):
    """A reviewer judged a result, or an outward action before its card."""

    crow: str
    verdict: Literal["ready", "needs_changes", "needs_decision"]
    feedback: Text = ""
    left_for_person: Text = ""
    options: tuple[Text, ...] = ()
    """For a decision between two: the recommended one first."""
    shortened: Text = ""
    """What did not fit in its prompt."""
    deeds: tuple[Deed, ...] = ()
    """Those that it finds the task to ask for."""
    does: Does = ""
    """What the outward action does."""
    judged: tuple[Measure, ...] = ()
    """Its word on each point that code cannot check."""
    unfair: tuple[Text, ...] = ()
    """The failed checks that demand what the task does not."""
    skimmed: bool = False
    """It read only the opening."""


class Probed(Outcome, type="probed"):
    """A reviewer called tools, to compute or look for itself before its verdict."""

    crow: str
    calls: tuple[UseTool, ...]


class ToolRan(Outcome, type="tool_ran"):
    """A tool ran, or refused."""

    ok: bool
    output: Text
    shortfall: Text = ""
    opened: tuple[Text, ...] = ()
    found: tuple[Text, ...] = ()
    pictures: tuple[Text, ...] = ()
    files: tuple[StoredFile, ...] = ()
    offers: tuple[str, ...] = ()
    attached: tuple[Attachment, ...] = ()


class ResultSaved(Outcome, type="result_saved"):
    """A long result was written to a file. With no path, it could not be."""

    path: str
    file: StoredFile | None = None


class ChannelMade(Outcome, type="channel_made"):
    """A channel was made for a new nest."""

    place: Place


class DirectOpened(Outcome, type="direct_opened"):
    """The platform opened an owner's DM with the app."""

    place: Place


class PersonTold(Outcome, type="person_told"):
    """A person was told in private that the app cannot post in their channel."""


class NestFormed(Fact, type="nest_formed"):
    """A channel became a nest."""

    nest: int


class NestStopped(Fact, type="nest_stopped"):
    """Somebody said stop, or the nest can no longer be reached."""

    nest: int
    by: str


class NestResumed(Fact, type="nest_resumed"):
    """A stop was lifted."""

    nest: int
    by: str


class NestChanged(Fact, type="nest_changed"):
    """A nest's members, banter, approvers, tools or cap were changed."""

    nest: int
    by: str


class CapLifted(Fact, type="cap_lifted"):
    """An owner extended or raised a cap, or a new day began."""


class ListAccepted(Fact, type="list_accepted"):
    """A list is stored and may be worked."""

    list: int


class ListSorted(Fact, type="list_sorted"):
    """Every item of a list has an owner and a murder."""

    list: int


class ListReported(Fact, type="list_reported"):
    """Every item rests, and the closing report is on its way."""

    list: int


class ItemChanged(Fact, type="item_changed"):
    """An item entered a state, or changed hands."""

    item: int
    list: int
    state: str
    crow: str


class ApprovalAsked(Fact, type="approval_asked"):
    """A card was queued for one exact action, or for a change to the flock."""

    approval: int
    action: int | None


class ApprovalClosed(Fact, type="approval_closed"):
    """A card was approved or rejected, expired, was voided, or could not be delivered."""

    approval: int
    verdict: str
    by: str


class GuardCalled(Fact, type="guard_called"):
    """A guarded tool's call was proposed or approved, and its guard takes it from here."""

    action: int


forward_moved_names(__name__)
