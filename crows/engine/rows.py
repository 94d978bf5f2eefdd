"""The rows that the loop itself reads: threads, posts and jobs."""

from typing import Any, ClassVar, Literal

from crows.engine.db import Stored
from crows.events.event import Value
from crows.events.files import StoredFile
from crows.events.people import Person
from crows.events.text import Text
from crows.events.views import Note

Lane = Literal["model", "tool", "shop"]


class Thread(Stored):
    """A thread. It hangs from a person's message, or from a post of ours, whose message is known once delivered."""

    table = "threads"

    nest: int
    message: str | None = None
    root: int | None = None
    list: int | None = None
    topic: Text = ""
    spent: int = 0
    """Exchanges among crows since a person last spoke here."""
    extra: int = 0
    told_empty: bool = False
    active_at: float = 0
    summary: Text = ""
    """What was said up to the place `summed_to`, once the whole no longer fitted a prompt."""
    summed_to: int = 0


BANTER_RANK = 2
"""Its place in the outbox: behind the posts of any work."""
WITHDRAWN = 3
"""The rank of a live post that is no longer wanted. It is never sent, but looked for, and edited if it is out."""


class PostRow(Stored):
    """A fixed note, or a live view that is drawn from its subject's rows each time it is sent or edited."""

    table = "posts"
    json_columns = ("note", "ping", "file")

    nest: int
    speaker: str
    thread: int | None = None
    list: int | None = None
    item: int | None = None
    note: Note | None = None
    file: StoredFile | None = None
    """The file that it uploads. Its note then says only what to post instead, if the upload is refused."""
    live: str | None = None
    subject: int | None = None
    ping: Person | None = None
    rank: int = 1
    """Its place in the queue. 0 jumps it: cards, and answers to people. 2 waits for all else: banter."""
    at: float = 0
    turn: int = 0
    state: Literal["waiting", "delivered", "failed", "dropped"] = "waiting"
    version: int = 1
    held: bool = False
    message: str | None = None
    """The last of its messages, which is the one that is edited."""
    link: str = ""


class Brief(Value):
    """All that a queued job holds. Each kind states its stored name: `class WorkTurn(Brief, kind="WorkTurn")`."""

    stored_as: ClassVar[str]
    lane: ClassVar[Lane] = "model"
    long: ClassVar[bool] = False
    """Whether it may run for hours without that being a stall."""
    outward: ClassVar[bool] = False
    """Whether it may act on the world though it is not run only once. It then waits for a missed stop, as those do."""
    while_parked: ClassVar[bool] = False
    """Whether it runs in a nest that no post can reach."""
    kinds: ClassVar[dict[str, type["Brief"]]] = {}

    def __init_subclass__(cls, kind: str = "") -> None:
        super().__init_subclass__()
        if kind:  # a base for several kinds has none
            assert Brief.kinds.setdefault(kind, cls) is cls, f"two kinds of job are stored as {kind}"
            cls.stored_as = kind


def of_kind(*briefs: type[Brief]) -> str:
    """The SQL condition for jobs of these kinds."""
    return f"kind in ({', '.join(repr(brief.stored_as) for brief in briefs)})"


class Job(Stored):
    table = "jobs"
    json_columns = ("brief",)

    nest: int
    list: int | None
    item: int | None
    thread: int | None
    kind: str
    brief: dict[str, Any]
    lane: Lane
    rank: int
    once: bool
    """Whether it is marked as begun before it runs, and never run again."""
    state: Literal["queued", "begun", "finished", "dropped"] = "queued"
