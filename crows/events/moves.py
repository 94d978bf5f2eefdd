"""What a crow can do with a turn, and what triage decides."""

from typing import Annotated, Literal

from pydantic import Field

from crows.events.event import Value
from crows.events.text import Text

Kind = Literal["do", "prepare", "ask", "yours"]
Priority = Literal["urgent", "normal", "low"]


class Say(Value):
    move: Literal["say"] = "say"
    text: Text


class Deliver(Value):
    move: Literal["deliver"] = "deliver"
    result: Text
    left_for_person: Text = ""
    remark: Text = ""


class UseTool(Value):
    move: Literal["use_tool"] = "use_tool"
    tool: str
    arguments: Text
    """A JSON object."""
    shown: Text
    """The same, as a person reads them."""
    why: Text = ""
    more_to_do: bool = False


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


Move = Annotated[Say | Deliver | UseTool | HandOff | Ask | GiveBack, Field(discriminator="move")]


class Sorting(Value):
    """Triage's word on one item."""

    number: int
    kind: Kind
    owner: str
    priority: Priority = "normal"
    topic: Text = ""
    tool: str = ""
    """The outward tool without which the item is only drafted."""
    note: Text = ""
    """The question to ask, what is left for the person, or why the flock cannot help."""


class Link(Value):
    number: int
    needs: tuple[int, ...] = ()
    same_as: int = 0
