"""The base class of every tool, what a call gives, and the two ways in which it fails."""

import re
from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from pydantic import BaseModel

from crows.events.checks import Does
from crows.events.files import StoredFile
from crows.events.loop import Effect, ToolFacts
from crows.events.people import Attachment
from crows.models.forms import Schema, field

if TYPE_CHECKING:
    from crows.agent.context import JobContext

A = TypeVar("A", bound=BaseModel)


class ToolError(Exception):
    """A call failed and certainly did not happen. The message says why."""


@dataclass(frozen=True)
class Output:
    text: str
    shortfall: str = ""
    """What the call left for the person to do, although it ran."""
    opened: tuple[str, ...] = ()
    """Web addresses that it really read."""
    found: tuple[str, ...] = ()
    """Web addresses that a search, a page or a person gave, and that may be opened unasked."""
    pictures: tuple[str, ...] = ()
    """Each a `data:` address with a PNG, JPEG, GIF or WebP in base64."""
    files: tuple[StoredFile, ...] = ()
    """What it made for the person, who gets the last of each path with the result."""
    offers: tuple[str, ...] = ()
    """The names of tools that the crow is offered from now on."""
    attached: tuple[Attachment, ...] = ()
    """Other people's files that it fetched, which join the list's or the thread's own."""


class OutcomeUnknown(Exception):
    """A call failed but may have happened, so it must not simply be tried again."""


class Tool(ABC, Generic[A]):
    name: str
    description: str
    effect: Effect
    deed: Does = ""
    """What it does, if it is outward. Where it does not say, the reviewer of each call does."""
    wording = ""
    """The argument that holds words for people, on which an item's checks are run."""
    group = ""
    needs_grant = False
    """Whether an owner must grant it to a nest, since it works with the owner's credentials."""
    arguments: type[A]
    asked_by: re.Pattern[str] | None = None
    """The titles of tasks that call for it, which a small model cannot tell."""

    @property
    def facts(self) -> ToolFacts:
        return ToolFacts(effect=self.effect, group=self.group, needs_grant=self.needs_grant, deed=self.deed)

    def read(self, given: dict[str, object]) -> A:
        """Validate a model's arguments. Raises `ValueError` with what the model should mend."""
        # A strict schema makes a model fill every field, so it gives "" for one that it means to leave out.
        optional = {name for name, info in self.arguments.model_fields.items() if not info.is_required()}
        return self.arguments.model_validate({name: one for name, one in given.items() if one or name not in optional})

    def check(self, ctx: "JobContext", arguments: A) -> None:
        """Raise `ToolError` with what the model should mend, if the arguments refer to what cannot be used."""

    async def settle(self, ctx: "JobContext", arguments: A) -> A | None:
        """The arguments with the files that they name fixed as they are now, so that a yes covers exactly those.

        None if they name no file. Raises `ToolError`.
        """
        return None

    def address(self, arguments: A) -> str:
        """The web address that it would open, if the model chooses one."""
        return ""

    @property
    def fields(self) -> dict[str, Schema]:
        """Its arguments as a model sees them."""
        return {name: field("string", info.description or "") for name, info in self.arguments.model_fields.items()}

    @abstractmethod
    def show(self, arguments: A) -> str:
        """Write out every argument, whole, for a card, a reviewer and the record."""

    @abstractmethod
    async def run(self, ctx: "JobContext", arguments: A) -> Output: ...


class Guarded(Tool[A]):
    """A tool that its own rules carry out, not one job, since it takes several steps under a cap that nests share."""

    effect = "outward"
    needs_grant = True
    for_owner = False
    crow = ""

    @property
    def facts(self) -> ToolFacts:
        return super().facts.model_copy(update={"guarded": True, "for_owner": self.for_owner, "crow": self.crow})

    async def run(self, ctx: "JobContext", arguments: A) -> Output:
        raise ToolError(f"{self.name} is carried out only by its own rules.")


Toolbox = Mapping[str, Tool[Any]]
