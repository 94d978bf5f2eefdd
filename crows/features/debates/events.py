"""Events of debates."""

from crows.events.event import Value
from crows.events.loop import Outcome
from crows.events.text import Text


class Side(Value):
    crow: str
    stance: Text


class DebatePlanned(Outcome, type="debate_planned"):
    """The moderator filled in what the request for a debate left out."""

    question: Text
    sides: tuple[Side, ...]


class Debated(Outcome, type="debated"):
    """A crow took its turn in a debate. With no text, it stayed silent."""

    text: Text
    strayed: bool = False
    """Its first try left its stance, and it was nudged."""
