"""What every event has in common."""

import re

from pydantic import BaseModel, ConfigDict


class Value(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)


class Event(Value):
    """Something that happened. Its class name, in snake case, is its type in the log."""

    @classmethod
    def type_name(cls) -> str:
        return re.sub(r"(?<!^)(?=[A-Z])", "_", cls.__name__).lower()


class Input(Event):
    """An event from outside the rules. Each one starts a step."""


class Fact(Event):
    """An event that a rule recorded."""
