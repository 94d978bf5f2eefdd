"""All that an adapter needs from the core, and all that the core needs from an adapter.

An adapter is a class registered under the `crows.adapters` entry points. The core builds it with a `Core`, calls
`connect`, keeps `serve` running, and calls `close` at the end. Order, pacing, splitting and retries are the core's.
"""

import asyncio
import pkgutil
from collections.abc import Awaitable, Callable, Collection, Mapping, Sequence
from contextlib import AbstractAsyncContextManager
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, Protocol, TypeVar

from crows.errors import CrowsError
from crows.events.event import Value
from crows.events.people import (
    Attachment,
    Commanded,
    Gesture,
    Handed,
    Invited,
    Person,
    Place,
    Pressed,
    Reacted,
    Retracted,
    Said,
)
from crows.events.views import Board, Button, Card, Note, Part, Reply, Row, View
from crows.markdown import split_markdown
from crows.settings import Section

__all__ = [
    "Account",
    "Activity",
    "Adapter",
    "Attachment",
    "Board",
    "Button",
    "Card",
    "CatchesUp",
    "Commanded",
    "Core",
    "CrowsError",
    "Earlier",
    "Enrolment",
    "Entry",
    "Feed",
    "Finding",
    "Gesture",
    "Gone",
    "Handed",
    "Installation",
    "Invited",
    "Menu",
    "Metrics",
    "NotConfigured",
    "Note",
    "OpenCard",
    "OpensDirect",
    "Overview",
    "Page",
    "Part",
    "Person",
    "Persona",
    "Place",
    "Platform",
    "Post",
    "Pressed",
    "PublicPost",
    "Reacted",
    "ReadsBack",
    "Receipt",
    "Reply",
    "Retracted",
    "Row",
    "Said",
    "Section",
    "SendsFiles",
    "SharedFile",
    "TellsPrivately",
    "Terminal",
    "Throttled",
    "TryLater",
    "Undeliverable",
    "Unreachable",
    "Upload",
    "View",
    "Watch",
    "Wizard",
    "is_command",
    "is_stop",
    "menu_of",
    "most_file_bytes",
    "remember_cursor",
    "run_reader",
    "split_markdown",
    "take_file",
]

S = TypeVar("S", bound=Section)
T = TypeVar("T")


@dataclass(frozen=True)
class Persona:
    name: str
    colour: str
    """As `#rrggbb`."""
    shape: str
    emoji: str
    """The short name of a built-in emoji, without colons, for places that cannot show the drawn avatar."""
    job: str = ""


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
class Upload:
    """A file that a crow hands back."""

    name: str
    """A file's name, with no folder in it. A model may have chosen it."""
    data: bytes


@dataclass(frozen=True)
class SharedFile:
    """A file on a message that was read back. It is downloaded only if the core asks."""

    name: str
    fetch: Callable[[], Awaitable[Attachment]]
    """Downloads it and gives it to `take_file`. Where that fails, the attachment has a `fault`."""


@dataclass(frozen=True)
class Earlier:
    """A message that was read back from a nest's channel."""

    message: str
    speaker: str
    """The name of the person, app or crow."""
    at: float
    text: str
    """All that a person sees of it: its words, with any blocks, embeds, pasted cells and forwarded messages."""
    own: bool = False
    """The flock posted it."""
    files: tuple[SharedFile, ...] = ()
    replies: int = 0
    """How many messages are in the thread that hangs from it."""


@dataclass(frozen=True)
class Receipt:
    message: str
    link: str = ""


@dataclass(frozen=True)
class Activity:
    """A crow is at work."""

    crow: Persona
    channel: str
    thread: str | None
    message: str | None
    """The message that it is answering. None for work on an item, which the board shows too."""


@dataclass(frozen=True)
class OpenCard:
    message: str
    thread: str | None
    deadline: float


@dataclass(frozen=True)
class Watch:
    """A nest, and where in it something may have been missed."""

    channel: str
    name: str
    direct: bool
    since: float
    """When it became a nest. Nothing older is ever read."""
    threads: tuple[str, ...]
    """Those with something unfinished or recent, newest first."""
    cards: tuple[OpenCard, ...]


@dataclass(frozen=True)
class Entry:
    text: str
    """Plain text."""
    link: str
    buttons: tuple[Button, ...] = ()
    channel: str = ""
    """The nest in which a press of those buttons counts."""


@dataclass(frozen=True)
class Overview:
    """What concerns one person, over all of a platform's nests."""

    needs: tuple[Entry, ...]
    running: tuple[Entry, ...]


@dataclass(frozen=True)
class Finding:
    """One line of `crows doctor`."""

    text: str
    fix: str = ""
    """Empty where all is well."""
    optional: bool = False
    """crows works without it, only less well."""


@dataclass(frozen=True)
class Enrolment:
    """What a platform's set-up found out, for the core to store."""

    settings: Mapping[str, str | list[str]]
    """Keys of the platform's table."""
    owner: str
    """A user id."""


@dataclass(frozen=True)
class Menu:
    """A command, as a platform's own menu offers it."""

    description: str
    option: str = ""
    """The name of its one argument, which `Core.suggest` completes. Empty if it takes none."""
    hint: str = ""
    switch: bool = False
    """The argument is a yes or no, and a yes adds the argument's name to the command."""


Feed = Literal["mentions", "timeline"]


class Metrics(Value):
    likes: int
    reposts: int
    replies: int
    views: int


@dataclass(frozen=True)
class PublicPost:
    """A stranger's post."""

    id: str
    origin: str
    """The id of its first version, since each edit has a new one."""
    author: str
    handle: str
    text: str


@dataclass(frozen=True)
class Page:
    posts: tuple[PublicPost, ...]
    cursor: str
    more: bool
    """Posts older than these are still unread."""
    rest_until: float = 0
    """Set where this read was the last that the rate limit allows for now."""


class NotConfigured(CrowsError):
    """The owner has not set this platform up. The message says what to set."""


class Undeliverable(Exception):
    """The platform will never take this post. The message says why, and holds no secret."""


class Unreachable(Undeliverable):
    """No post can reach this channel: it is archived or deleted, the app may not post there, or the token was revoked.

    The nest's work is parked until somebody acts there again, or crows restarts.
    """


class Gone(Undeliverable):
    """From `send` or `find`: the thread was deleted. From `edit`: the message was, or can never be edited again."""


class TryLater(Exception):
    """A passing fault. The post may have arrived all the same, so the core calls `find` before it sends again."""

    def __init__(self, reason: str, after: float | None = None) -> None:
        super().__init__(reason)
        self.after = after


class Throttled(Exception):
    """An account's request was certainly not carried out, and can be made again."""

    def __init__(self, reason: str, until: float = 0) -> None:
        super().__init__(reason)
        self.until = until


class Installation(Protocol):
    """What can be read without running the loop."""

    home: Path

    def settings(self, section: type[S], environment: Mapping[str, str]) -> S:
        """Read the platform's table of `crows.toml`. `environment` maps variables to the fields they override."""

    def flock(self) -> Sequence[Persona]: ...

    def avatar(self, crow: Persona) -> bytes:
        """A square PNG."""

    def watched(self) -> Sequence[Watch]:
        """The platform's nests."""

    def is_delivered(self, channel: str, message: str) -> bool:
        """Whether a message is already on record as the delivery of some post."""

    def recall(self, key: str) -> str | None:
        """Read the adapter's private store, which is outside the log and may hold secrets."""


class Wizard(Installation, Protocol):
    def say(self, text: str) -> None: ...

    def ask(self, question: str, *, secret: bool = False, default: str = "") -> str:
        """Never empty, unless the default is taken. It blocks, so no connection should need serving meanwhile."""


class Core(Installation, Protocol):
    file_bytes: int
    """The largest file that can be a list. Download no more than one byte past it."""

    async def submit(self, gesture: Gesture) -> str | None:
        """Return once the gesture is stored, with any Markdown reply that only that person should see.

        That may be a `Reply`, which has buttons.
        """

    def is_for_flock(self, said: Said) -> bool:
        """Whether a message calls on the flock, or is in its thread. No other's files are to be downloaded."""

    def decode(self, data: bytes) -> str:
        """A file's text. Raises `CrowsError`, with a line for the person, where it is not text or is too large."""

    def overview(self, person: Person) -> Overview: ...

    def suggest(self, channel: str, command: str, typed: str) -> Sequence[tuple[str, str]]:
        """At most 25 ways to finish a command's argument, each a label and a value of at most 100 characters."""

    def remember(self, key: str, value: str | None) -> None:
        """Write the adapter's private store. None deletes."""


def menu_of(core: Core) -> Mapping[str, Menu]:
    """The commands that a platform's menu offers, by word. A program's own `Core` gets the built-in ones."""
    menu: Mapping[str, Menu] = getattr(core, "menu", None) or pkgutil.resolve_name("crows.app:built_in_menu")()
    return menu


def is_command(core: Core, text: str) -> bool:
    """Whether what follows `/crows` is a command, and no list. With a program's own `Core`, its first word decides."""
    if parses := getattr(core, "is_command", None):
        return bool(parses(text))
    return text.strip().lower().partition(" ")[0] in menu_of(core)


def is_stop(core: Core, text: str) -> bool:
    """Whether a message says stop, and so should not wait for its turn. With a program's own `Core`, a word decides."""
    if parses := getattr(core, "is_stop", None):
        return bool(parses(text))
    return "stop" in text.lower().split()[:2]


def remember_cursor(core: Core, key: str, value: str) -> None:
    """As `Core.remember`, but with no wait for the disk. After a power cut, the value may be an earlier one."""
    getattr(core, "remember_cursor", core.remember)(key, value)


def most_file_bytes(core: Core) -> int:
    """The largest file that can be attached. Download no more than one byte past it."""
    return int(getattr(core, "document_bytes", core.file_bytes))


async def run_reader(core: Core, reader: Callable[..., T], *arguments: object) -> T:
    """Run an importable function that reads a platform's own format, in a child process with a document's limits.

    It raises `CrowsError`, with a line for the person. With a program's own `Core`, it runs in a thread.
    """
    result: T = await getattr(core, "run_reader", asyncio.to_thread)(reader, *arguments)
    return result


async def take_file(core: Core, name: str, data: bytes) -> Attachment:
    """Have the core keep and read a file. One that cannot be read comes back with its `fault`, and is still passed on.

    A program's own `Core` need only `decode`.
    """
    if take := getattr(core, "take_file", None):
        taken: Attachment = await take(name, data)
        return taken
    try:
        return Attachment(name=name, text=core.decode(data))
    except CrowsError as error:
        return Attachment(name=name, text="", fault=str(error))


class Adapter(Protocol):
    pace: float
    """Seconds between two writes to one channel."""

    def __init__(self, core: Core) -> None:
        """Raise `NotConfigured` where the platform is not set up, and `CrowsError` where it is set up wrongly."""

    async def connect(self) -> None:
        """Return when posts can be sent. Raise `CrowsError` where the platform refuses or cannot be reached."""

    async def serve(self) -> None:
        """Run until cancelled. A `CrowsError` gives this platform up, and any other goes on."""

    async def close(self) -> None: ...

    def fits(self, post: Post) -> bool:
        """Whether the post, rendered and escaped, is one message. The core splits or shortens it until it is."""

    async def send(self, post: Post) -> Receipt:
        """Make one attempt. Like `edit` and `find`, it may raise `TryLater` or `Undeliverable`."""

    async def edit(self, message: str, post: Post) -> None: ...

    async def find(self, post: Post) -> Receipt | None:
        """Look for the message that an earlier `send` of this post may have left."""

    def working(self, activity: Activity) -> AbstractAsyncContextManager[None]:
        """Show a sign for as long as the context lasts. It neither waits for the platform nor raises."""


class Platform(Adapter, Protocol):
    """An adapter for a chat service, which has to be set up and can make channels."""

    @classmethod
    async def set_up(cls, wizard: Wizard) -> Enrolment:
        """Lead a person from nothing to checked tokens. A refused answer is asked for again."""

    @classmethod
    async def examine(cls, installation: Installation) -> Sequence[Finding]:
        """Check everything, beside a running process too, and post nothing. Raises only `NotConfigured`."""

    async def create_channel(self, name: str, beside: Place, member: Person) -> Place:
        """Make a channel with the app and this person in it. `Undeliverable` says why not, and what to do."""

    async def upload(self, place: Place, name: str, data: bytes) -> None:
        """Make one attempt to post a file. It may raise `TryLater` or `Undeliverable`."""


class OpensDirect(Protocol):
    """Optional: an adapter that can write first. Without it, only an owner who has used their DM is warned there."""

    async def open_direct(self, user: str) -> Place:
        """Find or open the app's DM with this user id, and post nothing. It may raise `TryLater` or `Undeliverable`."""


class TellsPrivately(Protocol):
    """Optional: an adapter that can reach one person from a channel that takes no post."""

    async def tell(self, place: Place, person: Person, text: str) -> None:
        """Show Markdown to this person alone, who acted in `place`. It may raise `TryLater` or `Undeliverable`."""


class CatchesUp(Protocol):
    """Optional: an adapter that can miss messages. Without it, an outward action never waits for a missed `stop`."""

    def behind(self) -> Collection[str]:
        """The channels that may hold a message which has not been submitted yet. Nothing outward starts in them.

        It is asked often, and answers from memory. A channel that can never be read back is left out.
        """


class ReadsBack(Protocol):
    """Optional: an adapter that can read what was said before. Without it, a crow knows only what was said to crows.

    Each method reads only `place.channel`, gives the oldest first, and may raise `TryLater` or `Undeliverable`.
    """

    async def read_thread(self, place: Place, most: int) -> Sequence[Earlier]:
        """The message that `place.thread` hangs from, or a forum post's title and opening, and its newest replies."""

    async def read_quoted(self, place: Place, message: str) -> Sequence[Earlier]:
        """The message that a person replied to, after any few that it replies to in its turn."""

    async def read_channel(self, place: Place, since: float, most: int) -> Sequence[Earlier]:
        """The newest messages outside threads, none older than `since`."""


class SendsFiles(Protocol):
    """Optional: an adapter that posts a file under a crow's name. Without it, `upload` is used where there is one.

    The post gives the key, the thread and the speaker, and its view is not shown. Both raise as `send` does.
    """

    async def send_file(self, post: Post, file: Upload) -> Receipt:
        """Make one attempt. The receipt's link is where a person finds the file."""

    async def find_file(self, post: Post, file: Upload) -> Receipt | None:
        """Look for what an earlier `send_file` of this post may have left."""


class Terminal(Adapter, Protocol):
    """The adapter behind `crows give`, `resume` and `chat`, which the command line also drives directly."""

    place: Place
    person: Person
    interactive: bool
    """Somebody can type at a prompt."""

    def __init__(self, core: Core, *, chat: bool = False) -> None:
        """Outside a chat, it writes to standard error, and a card is undeliverable unless it is interactive.

        Where a person gives `--out`, that folder is passed too, as `out`.
        """

    async def enter(self, line: str) -> None:
        """Act on a line as if it had been typed."""


class Account(Protocol):
    """An account in public, registered under the `crows.accounts` entry points. It holds no nest.

    Each request is one attempt, and may raise `Throttled`, `Undeliverable`, or `TryLater` where its fate is unknown.
    """

    handle: str

    def __init__(self, installation: Installation) -> None:
        """Raise `NotConfigured` where it is not set up, and `CrowsError` where it is set up wrongly."""

    @classmethod
    async def set_up(cls, wizard: Wizard) -> Mapping[str, str]:
        """Give the keys of its table."""

    async def examine(self) -> Finding: ...

    def excess(self, text: str) -> int:
        """By how many characters it is too long, as the service counts them."""

    def link(self, post: str) -> str: ...

    async def read(self, feed: Feed, cursor: str, since: float, most: int) -> Page:
        """The next page, of 5 to `most` posts where there are so many. With no cursor, nothing older than `since`."""

    async def post(self, text: str, reply_to: str = "") -> str:
        """Give the new post's id."""

    async def find(self, text: str, since: float) -> str | None:
        """Look among the account's own latest posts for one that an earlier `post` may have left."""

    async def measure(self, post: str) -> Metrics | None:
        """None where it was deleted."""
