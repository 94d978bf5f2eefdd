"""All that an adapter needs from the core, and all that the core needs from an adapter.

An adapter is a class registered under the `crows.adapters` entry points. The core builds it with a `Core`, calls
`connect`, keeps `serve` running, and calls `close` at the end. Order, pacing, splitting and retries are the core's.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Protocol, TypeVar

from crows.errors import CrowsError
from crows.events.people import Commanded, Gesture, Handed, Person, Place, Pressed, Reacted, Said
from crows.events.views import Board, Button, Card, Note, Row, View
from crows.settings import Section

__all__ = [
    "Adapter",
    "Board",
    "Button",
    "Card",
    "Commanded",
    "Core",
    "CrowsError",
    "Gesture",
    "Handed",
    "NotConfigured",
    "Note",
    "Person",
    "Persona",
    "Place",
    "Post",
    "Pressed",
    "Reacted",
    "Receipt",
    "Row",
    "Said",
    "Section",
    "Terminal",
    "TryLater",
    "Undeliverable",
    "View",
]

S = TypeVar("S", bound=Section)


@dataclass(frozen=True)
class Persona:
    name: str
    colour: str
    """As `#rrggbb`."""
    shape: str
    emoji: str
    """The short name of a built-in emoji, without colons, for places that cannot show the drawn avatar."""


@dataclass(frozen=True)
class Post:
    """One message on the platform."""

    key: str
    """The same at every attempt, and unique. ASCII, at most 25 characters."""
    channel: str
    thread: str | None
    """The id of the message to reply under. The thread may not exist yet."""
    speaker: Persona
    view: View
    queued_at: float
    """No earlier attempt is older than this."""
    ping: Person | None = None
    """The only person who may be notified, and only by `send`."""
    topic: str = ""
    """A name for the thread, where a platform has to create and name one."""


@dataclass(frozen=True)
class Receipt:
    message: str
    link: str = ""


class NotConfigured(CrowsError):
    """The owner has not set this platform up. The message says what to set."""


class Undeliverable(Exception):
    """The platform will never take this post. The message says why, and holds no secret."""


class TryLater(Exception):
    """A passing fault. The post may have arrived all the same, so the core calls `find` before it sends again."""

    def __init__(self, reason: str, after: float | None = None) -> None:
        super().__init__(reason)
        self.after = after


class Core(Protocol):
    def settings(self, section: type[S], environment: Mapping[str, str]) -> S:
        """Read the platform's table of `crows.toml`. `environment` maps variables to the fields they override."""

    async def submit(self, gesture: Gesture) -> str | None:
        """Return once the gesture is stored, with any Markdown reply that only that person should see."""

    def flock(self) -> Sequence[Persona]: ...

    def avatar(self, crow: Persona) -> bytes:
        """A square PNG."""

    def is_delivered(self, channel: str, message: str) -> bool:
        """Whether a message is already on record as the delivery of some post."""

    def recall(self, key: str) -> str | None:
        """Read the adapter's private store, which is outside the log and may hold secrets."""

    def remember(self, key: str, value: str | None) -> None:
        """Write the adapter's private store. None deletes."""


class Adapter(Protocol):
    pace: float
    """Seconds between two writes to one channel."""

    def __init__(self, core: Core) -> None:
        """Raise `NotConfigured` where the platform is not set up, and `CrowsError` where it is set up wrongly."""

    async def connect(self) -> None:
        """Return when posts can be sent. Raise `CrowsError` where the platform refuses or cannot be reached."""

    async def serve(self) -> None:
        """Run until cancelled. Returning ends the process, and so does a `CrowsError`."""

    async def close(self) -> None: ...

    def fits(self, post: Post) -> bool:
        """Whether the post, rendered and escaped, is one message. The core splits or shortens it until it is."""

    async def send(self, post: Post) -> Receipt:
        """Make one attempt. Like `edit` and `find`, it may raise `TryLater` or `Undeliverable`."""

    async def edit(self, message: str, post: Post) -> None: ...

    async def find(self, post: Post) -> Receipt | None:
        """Look for the message that an earlier `send` of this post may have left."""


class Terminal(Adapter, Protocol):
    """The adapter behind `crows give`, `resume` and `chat`, which the command line also drives directly."""

    place: Place
    person: Person
    interactive: bool
    """Somebody can type at a prompt."""

    def __init__(self, core: Core, *, chat: bool = False) -> None:
        """Outside a chat, it writes to standard error, and a card is undeliverable unless it is interactive."""

    async def enter(self, line: str) -> None:
        """Act on a line as if it had been typed."""
