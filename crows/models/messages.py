"""What is said to and by a model, in terms that fit every provider."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from itertools import groupby
from typing import Any, Literal


@dataclass(frozen=True)
class Text:
    text: str


@dataclass(frozen=True)
class Material(Text):
    """Text that may be cut short where the prompt would not fit, such as a file or an earlier result."""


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
_STORED: dict[type[Part], str] = {Text: "text", ToolCall: "call", Opaque: "opaque"}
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


def has_pictures(messages: Sequence[Message]) -> bool:
    return any(isinstance(part, File) for message in messages for part in message.parts)


def has_calls(messages: Sequence[Message]) -> bool:
    return any(message.calls for message in messages)


def without_pictures(messages: Sequence[Message]) -> list[Message]:
    instead = Text("\n[A picture, which this model cannot see. Say so if it matters.]\n")
    return [
        replace(one, parts=tuple(instead if isinstance(part, File) else part for part in one.parts)) for one in messages
    ]


def joined(messages: Sequence[Message]) -> list[Message]:
    """The same messages, with each run of text as one plain part."""

    def join(message: Message) -> Iterable[Part]:
        for is_text, run in groupby(message.parts, lambda part: isinstance(part, Text)):
            parts = tuple(run)
            yield from [Text(Message(message.role, parts).text)] if is_text else parts

    return [Message(message.role, tuple(join(message))) for message in messages]


def calls_in_words(messages: Sequence[Message]) -> Sequence[Message]:
    """Tell a history of calls in one user message, for a model that cannot take it as calls and results."""
    first = next((place for place, message in enumerate(messages) if message.calls), None)
    if first is None:
        return messages
    names = {call.id: call.name for message in messages for call in message.calls}
    parts = list(messages[first - 1].parts)
    for message in joined(messages[first:]):
        for part in message.parts:
            match part:
                case ToolCall():
                    parts += [Text(f"\n\nYou called {part.name}: "), Material(part.arguments)]
                case ToolResult():
                    parts += [Text(f"\n\n{names.get(part.id, 'It')} gave: "), Material(part.text)]
                case Text(text) if text and message.role == "assistant":
                    parts += [Text("\n\nYou wrote: "), Material(text)]
                case Text(text) if text:
                    parts += [Text("\n\n"), Material(text)]
                case File():
                    parts.append(part)
    return [*messages[: first - 1], Message("user", tuple(parts))]


def dump_message(message: Message) -> list[dict[str, Any]]:
    """An answer's parts as JSON, to be stored."""
    return [{"kind": _STORED[type(part)], **asdict(part)} for part in message.parts]


def load_message(parts: Iterable[Mapping[str, Any]]) -> Message:
    kinds = {name: kind for kind, name in _STORED.items()}
    loaded = (kinds[part["kind"]](**{name: part[name] for name in part if name != "kind"}) for part in parts)
    return Message("assistant", tuple(loaded))
