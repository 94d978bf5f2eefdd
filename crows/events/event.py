"""What every event has in common."""

import re
from functools import cache

from pydantic import BaseModel, ConfigDict


class Value(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)


class Event(Value):
    """Something that happened. Its class name, in snake case, is its type in the log."""

    @classmethod
    @cache
    def type_name(cls) -> str:
        return re.sub(r"(?<!^)(?=[A-Z])", "_", cls.__name__).lower()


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
