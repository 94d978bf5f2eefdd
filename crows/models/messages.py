"""What is said to and by a model, in terms that fit every provider."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Text:
    text: str


@dataclass(frozen=True)
class File:
    media_type: str
    data: bytes


@dataclass(frozen=True)
class ToolCall:
    id: str
    name: str
    arguments: str
    """JSON, as the model wrote it."""


@dataclass(frozen=True)
class ToolResult:
    id: str
    text: str


@dataclass(frozen=True)
class Opaque:
    """What a provider wants sent back untouched with its own message, such as signed thinking."""

    fields: Mapping[str, object]


Part = Text | File | ToolCall | ToolResult | Opaque
Speaker = Literal["system", "user", "assistant"]


@dataclass(frozen=True)
class Message:
    role: Speaker
    parts: tuple[Part, ...]

    @property
    def text(self) -> str:
        return "".join(part.text for part in self.parts if isinstance(part, Text))

    @property
    def calls(self) -> list[ToolCall]:
        return [part for part in self.parts if isinstance(part, ToolCall)]

    def __str__(self) -> str:
        """As the log holds it."""
        results = [part.text for part in self.parts if isinstance(part, ToolResult)]
        return "\n".join(
            filter(None, [*results, self.text, *(f"{call.name}({call.arguments})" for call in self.calls)])
        )


def says(role: Speaker, text: str) -> Message:
    return Message(role, (Text(text),))


def exchanges(pairs: Iterable[tuple[str, str]]) -> list[Message]:
    return [message for asked, said in pairs for message in (says("user", asked), says("assistant", said))]


def as_prompt(messages: Sequence[Message]) -> str:
    """A request as the log holds it. `forget` knows a prompt by the `[system]` that it starts with."""
    return "\n\n".join(f"[{message.role}]\n{message}" for message in messages)
