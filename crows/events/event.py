"""What every event has in common."""

import re
from typing import ClassVar

from pydantic import BaseModel, ConfigDict


class Value(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)


class Event(Value):
    """Something that happened. One that is logged states its stored name: `class Said(Gesture, type="said")`."""

    stored_as: ClassVar[str] = "event"

    def __init_subclass__(cls, type: str = "") -> None:
        super().__init_subclass__()
        cls.stored_as = type or re.sub(r"(?<!^)(?=[A-Z])", "_", cls.__name__).lower()

    @classmethod
    def type_name(cls) -> str:
        return cls.stored_as


class Input(Event):
    """An event from outside the rules. Each one starts a step."""


class Fact(Event):
    """An event that a rule recorded."""


def event_types(root: type[Event] = Event) -> dict[str, type[Event]]:
    """Every event that has been defined, by its type in the log."""
    found = {root.type_name(): root}
    for kind in root.__subclasses__():
        found |= event_types(kind)
    return found
