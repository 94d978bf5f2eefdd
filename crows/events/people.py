"""What people do, as an adapter reports it."""

from typing import Literal

from crows.events.event import Input, Value
from crows.events.files import StoredPicture
from crows.events.text import Text


class Person(Value):
    id: str
    name: str
    guest: bool = False
    """A guest, an outsider, or someone whom the platform would not identify. A guest can only say stop."""
    zone: str = ""
    """Their time zone, such as Europe/London, where the platform tells."""


class Attachment(Value):
    name: Text
    text: Text
    material: bool = False
    """Whether it is certainly for the crows to read, and not itself the list."""
    fault: Text = ""
    """Why it could not be read, in one line that does not name it. The message that it came with still counts."""
    # `take_file` fills in the rest.
    kind: Literal["text", "document", "table", "picture"] = "text"
    about: str = ""
    digest: str = ""
    """Where the file store holds its bytes."""
    pictures: tuple[StoredPicture, ...] = ()
    as_list: Text = ""
    """What the list reader gets of it, where that is not its text."""


class Place(Value):
    platform: str
    channel: str
    """The channel's id. Inside a thread this is still the parent channel."""
    name: str = ""
    thread: str | None = None
    """The id of the message that the thread hangs from."""
    direct: bool = False
    """One person alone with the app: a DM, or the terminal."""


class Gesture(Input):
    """Anything that a person does in a chat."""

    key: str
    """The gesture's id, unique within the channel. It is equal for every delivery, so that the gesture counts once."""
    place: Place
    person: Person
    barred: str = ""
    """Why the app may not post in this channel, where the platform tells beforehand. No work starts there."""
    at: float = 0
    """When it was made, where it may be submitted out of order. A `resume` never undoes a `stop` that is newer."""


class Said(Gesture, type="said"):
    """A person wrote a message."""

    message: str
    text: Text
    """The message as the person typed it, less the mention of the app. Other mentions read `@name`."""
    to_app: bool = False
    reply_to: str | None = None
    mentions: tuple[Person, ...] = ()
    """People who were mentioned with the platform's own syntax."""
    attached: Text = ""
    """The text of pasted cells and forwarded messages. Cells are tab-separated values."""
    files: tuple[Attachment, ...] = ()


class Commanded(Gesture, type="commanded"):
    """A person used `/crows`, with a command or a list."""

    text: Text
    mentions: tuple[Person, ...] = ()
    picked: bool = False
    """The command was picked from a menu, so even where the rest does not fit it, it is no list."""


class Handed(Gesture, type="handed"):
    """A person handed over text that can only be a list: a file, a form, or `/crows add`."""

    text: Text
    files: tuple[Attachment, ...] = ()
    confirmed: bool = False
    """Skip the size and repeat questions, and the preview of tasks that a model picked."""
    unattended: bool = False
    """Skip only that preview, since nobody is there to see it."""


class Pressed(Gesture, type="pressed"):
    """A person pressed a button."""

    action: str
    text: Text = ""
    """The answer, where the button asks a question."""
    mentions: tuple[Person, ...] = ()
    message: str = ""
    """The message that holds the button, if known. By it, an old card's button answers no new card of that number."""


class Retracted(Gesture, type="retracted"):
    """A message was deleted. A platform may not say whose it was, so `person` can be nobody."""

    message: str


class Reacted(Gesture, type="reacted"):
    """A person put a thumb, a tick or a cross on a message."""

    message: str
    yes: bool


class Invited(Gesture, type="invited"):
    """A person added the app to a channel, or opened an archived one again."""
