"""What a tool is."""

from abc import ABC, abstractmethod
from typing import ClassVar, Generic, Literal, TypeVar

from pydantic import BaseModel

from crows.models.forms import Schema, field

Effect = Literal["read", "files", "outward"]
"""It only reads; it changes the nest's own files; or it acts on the world, and so needs a person's yes."""

A = TypeVar("A", bound=BaseModel)


class ToolError(Exception):
    """It did not happen, and the message says why."""


class PartlyDone(Exception):
    """The message says what happened, and `shortfall` what is left to the person."""

    def __init__(self, message: str, shortfall: str) -> None:
        super().__init__(message)
        self.shortfall = shortfall


class OutcomeUnknown(Exception):
    """It may have happened, so it must not simply be tried again."""


class Tool(ABC, Generic[A]):
    name: ClassVar[str]
    description: ClassVar[str]
    effect: ClassVar[Effect]
    arguments: type[A]

    @property
    def fields(self) -> dict[str, Schema]:
        """Its arguments as a model sees them."""
        return {name: field("string", info.description or "") for name, info in self.arguments.model_fields.items()}

    @abstractmethod
    def show(self, arguments: A) -> str:
        """Every argument, whole, for a card, a reviewer and the record."""

    @abstractmethod
    async def run(self, nest: int, arguments: A) -> str: ...
