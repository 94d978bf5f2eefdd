"""What a crow can do with a turn, and what triage decides."""

from typing import Annotated, Literal

from pydantic import Field

from crows.events.checks import Check, Deed
from crows.events.event import Value
from crows.events.text import Text

Kind = Literal["do", "prepare", "ask", "yours"]
Priority = Literal["urgent", "normal", "low"]


class Say(Value):
    move: Literal["say"] = "say"
    text: Text
    promise: Text = ""
    """What it commits the crow to deliver later."""
    corrects: bool = False


class Pass(Value):
    move: Literal["pass"] = "pass"


class Deliver(Value):
    move: Literal["deliver"] = "deliver"
    result: Text
    left_for_person: Text = ""
    remark: Text = ""


class UseTool(Value):
    move: Literal["use_tool"] = "use_tool"
    tool: str
    arguments: Text
    """The call's arguments, as a JSON object."""
    shown: Text
    """The arguments as a person reads them."""
    why: Text = ""
    more_to_do: bool = False
    address: Text = ""
    """The web address that it would open."""
    call: str = ""
    """The id that the model gave it."""


class HandOff(Value):
    move: Literal["hand_off"] = "hand_off"
    to: str
    request: Text


class Ask(Value):
    move: Literal["ask"] = "ask"
    question: Text


class GiveBack(Value):
    move: Literal["give_back"] = "give_back"
    reason: Text


Move = Annotated[Deliver | UseTool | HandOff | Ask | GiveBack, Field(discriminator="move")]
"""What a crow can do with a turn on an item."""


class TakeList(Value):
    move: Literal["take_list"] = "take_list"
    text: Text
    """The tasks. Empty where the person's message, or its file, is itself the list."""


class ShowStatus(Value):
    move: Literal["status"] = "status"


class Relay(Value):
    move: Literal["relay"] = "relay"
    to: str
    request: Text
    nest: str = ""
    """Another nest's name, or empty for this one."""


class StartDebate(Value):
    move: Literal["debate"] = "debate"
    request: Text = ""
    """What to debate. Empty where that is the person's whole message."""


class OfferChoice(Value):
    move: Literal["offer_choice"] = "offer_choice"
    question: Text
    recommended: Text
    other: Text
    why: Text = ""
    dissent: Text = ""


class ChangeFlock(Value):
    move: Literal["change_flock"] = "change_flock"
    change: Literal["hatch", "reshape", "pause", "wake", "retire", "promote", "demote", "undo"]
    name: str
    job: Text = ""
    voice: Text = ""
    rule: Text = ""


class FormRoom(Value):
    move: Literal["form_room"] = "form_room"
    task: Text
    crows: tuple[str, ...]
    channel: str = ""
    """The name of a new nest, or empty for a thread in this one."""


class Remember(Value):
    move: Literal["remember"] = "remember"
    fact: Text


class GiveCommands(Value):
    """What a person's words come to, as commands that they could have typed."""

    move: Literal["command"] = "command"
    commands: tuple[Text, ...]


class NoteFeedback(Value):
    """A person's words praise a result, or object to it."""

    move: Literal["feedback"] = "feedback"
    praise: bool
    item: int | None = None
    """Its number. Without one, it is what the message points at."""


Errand = (
    GiveCommands
    | NoteFeedback
    | Remember
    | TakeList
    | ShowStatus
    | Relay
    | StartDebate
    | OfferChoice
    | ChangeFlock
    | FormRoom
)
TalkMove = Annotated[Say | Deliver | GiveBack | Pass | UseTool | Errand, Field(discriminator="move")]
"""What a crow can do with a turn in a conversation."""


class Sorting(Value):
    """Triage's word on one item."""

    number: int
    kind: Kind
    owner: str
    priority: Priority = "normal"
    topic: Text = ""
    tool: str = ""
    """The tool without which the item is only drafted."""
    note: Text = ""
    """The question to ask, what is left for the person, or why the flock cannot help."""
    given_to: Text = ""
    """The colleague to whom the list itself gives it."""
    deeds: tuple[Deed, ...] = ()
    checks: tuple[Check, ...] | None = ()
    """None leaves them to a call of their own."""


class Link(Value):
    number: int
    needs: tuple[int, ...] = ()
    same_as: int = 0
