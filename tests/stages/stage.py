"""A stage is one chat platform as its people see it, with the real adapter and SDK behind it.

Every stage has one channel and these people: ada, bo and cy are members, and gus is a guest where the platform has
guests. A method that acts returns once the adapter has finished with that action.
"""

from abc import ABC, abstractmethod
from dataclasses import dataclass, field


@dataclass
class Seen:
    """One of the flock's messages as it stands now, edits included."""

    id: str
    speaker: str
    avatar: str  # whatever tells this speaker's picture from another's
    text: str  # everything readable in it, with the platform's escapes undone
    thread: str | None = None  # the id of the message that it hangs from
    buttons: list[str] = field(default_factory=list)  # labels that can be pressed
    pinged: list[str] = field(default_factory=list)  # people's names, or "everyone", ever notified by it


@dataclass
class Received:
    """A file that the flock handed back."""

    name: str
    data: bytes = field(repr=False)
    speaker: str
    thread: str | None = None  # the id of the message that it hangs from


class Stage(ABC):
    platform: str

    @abstractmethod
    async def open(self):
        """Bring the platform up. It outlives any one adapter."""

    @abstractmethod
    async def close(self): ...

    @property
    @abstractmethod
    def settings(self):
        """The platform's table of crows.toml, as a flat dict."""

    @abstractmethod
    def id_of(self, person): ...

    @abstractmethod
    async def attach(self, core):
        """Build the real adapter on a core, connect it, and return it."""

    @abstractmethod
    async def detach(self):
        """Drop the adapter, as when the process ends. `attach` may follow."""

    @abstractmethod
    async def command(self, person, text):
        """Use /crows with a command. `@bo` in the text becomes a real mention of bo, here and in `say`."""

    @abstractmethod
    async def give(self, person, text):
        """Use /crows with a list, which may have several lines."""

    @abstractmethod
    async def say(self, person, text, thread=None):
        """Write a message, and return its id. `@crows` in the text becomes a real mention of the app."""

    async def attach_files(self, person, words, files, thread=None):
        """As `say`, with `files`, a dict of names and bytes, attached to the one message."""
        raise NotImplementedError

    @abstractmethod
    async def press(self, person, seen, label):
        """Press a button as it stood in `seen`, even if an edit has since removed it: clients lag."""

    async def press_beside(self, person, seen, words, label, answer=None):
        """Press the button of this label in the part of `seen` that holds `words`. With no words, the first such.

        Where it opens a form, `answer` is typed into it. `@bo` there picks that person.
        """
        raise NotImplementedError

    async def pick(self, person, seen, words):
        """Pick the row that holds these words from a board's menu."""
        raise NotImplementedError

    def private(self, person):
        """The last thing that only this person was shown, as a `Seen` whose buttons can be pressed."""
        raise NotImplementedError

    async def edit(self, person, message, text):
        """Edit one of the person's own messages, by its id."""
        raise NotImplementedError

    async def delete(self, person, message):
        raise NotImplementedError

    @abstractmethod
    async def react(self, person, seen, emoji):
        """React with a Unicode emoji."""

    @abstractmethod
    def transcript(self):
        """The flock's public messages, oldest first, as `Seen`. Uploads are not among them."""

    def received(self):
        """The files that the flock handed back, oldest first, as `Received`."""
        raise NotImplementedError

    @abstractmethod
    def told(self, person):
        """The texts that only this person was shown, oldest first."""


class PlatformStage(Stage):
    """A chat service, with the further ways in and the faults that `tests/stories/test_platforms.py` needs.

    `say` and `react` also work while no adapter is attached, and the event is then never delivered. `attach` returns
    once the adapter has caught up on what it missed.
    """

    @abstractmethod
    async def give_by_form(self, person, text):
        """Open the multi-line form, and submit it."""

    @abstractmethod
    async def give_by_shortcut(self, person, text):
        """Write an ordinary message, and then use the message shortcut or context menu on it."""

    @abstractmethod
    async def give_file(self, person, name, data, words="@crows"):
        """Mention the app in a message with this file attached."""

    async def post_as_app(self, app, text, thread=None):
        """Have another app, of this name, post words that are only in blocks or an embed. Return the message's id."""
        raise NotImplementedError

    @abstractmethod
    def uploads(self):
        """The files that the flock posted, by name."""

    @abstractmethod
    def forbid_uploads(self): ...

    @abstractmethod
    async def give_cells(self, person, rows):
        """Mention the app in a message into which these rows of spreadsheet cells were pasted."""

    @abstractmethod
    async def say_directly(self, person, text):
        """Write in the person's DM with the app."""

    @abstractmethod
    def direct_transcript(self, person):
        """The flock's messages in that DM, as `Seen`."""

    @abstractmethod
    def channel_transcript(self, name):
        """The flock's messages in another channel, or None if there is no channel of that name."""

    @abstractmethod
    async def signs(self):
        """Once the adapter's calls for them are over: whether a sign that a crow is working shows, or just did."""

    @abstractmethod
    def fail_next_post(self, status, accepted=False, retry_after=None):
        """Answer the next new message's HTTP request with this status, perhaps after posting it all the same."""

    @abstractmethod
    async def drop_socket(self, meanwhile):
        """Cut the socket, await `meanwhile()`, whose events are lost, and return when the adapter has caught up."""

    @abstractmethod
    async def close_channel(self):
        """Archive the channel, or where there is no such thing, take the app's access to it away."""

    @abstractmethod
    async def reopen_channel(self): ...

    @abstractmethod
    async def delete_thread(self, seen):
        """Delete a message together with its thread."""

    @abstractmethod
    def secrets(self):
        """Every token that the platform has given the app so far, webhooks' too."""
