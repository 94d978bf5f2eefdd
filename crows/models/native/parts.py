"""Write messages and tools in pydantic-ai's terms, and read its answers.

What a provider wants back is kept in `Opaque` parts, under the key "native". Each holds a `Mark`: a piece of signed
reasoning, or the ids and signature of the text or call that follows it.
"""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import groupby
from typing import Any, Literal

from pydantic import BaseModel, ValidationError
from pydantic_ai import messages as ai
from pydantic_ai.tools import ToolDefinition
from referencing import Registry, Resource
from referencing.exceptions import Unresolvable

from crows.models.forms import Schema
from crows.models.messages import File, Message, Opaque, Part, Text, ToolCall, ToolResult
from crows.models.model import ToolSpec

_KEY = "native"
_WANTED_BACK = ("thought_signature", "phase", "raw_content")
_CALL_ID = re.compile(r"[A-Za-z0-9_-]{1,64}")
_COMBINATORS = ("allOf", "anyOf", "oneOf")


class Mark(BaseModel):
    provider: str
    of: Literal["reasoning", "text", "call"]
    call: str | None = None
    id: str | None = None
    signature: str | None = None
    reasoning: str = ""
    details: dict[str, Any] | None = None


def write_tool(tool: ToolSpec) -> ToolDefinition:
    """Providers take only a plain object at a schema's root, so any other rule there moves to the description."""
    schema: Schema = {"properties": {}, **_follow(tool.schema, tool.schema), "type": "object"}
    rules = {word: schema.pop(word) for word in (*_COMBINATORS, "not", "enum", "const") if word in schema}
    for variant in (variant for word in _COMBINATORS for variant in rules.get(word, ()) if isinstance(variant, dict)):
        schema["properties"] = _follow(variant, tool.schema).get("properties", {}) | schema["properties"]
    description = tool.description + (f"\nThe arguments must also fit: {json.dumps(rules)}" if rules else "")
    return ToolDefinition(name=tool.name, description=description, parameters_json_schema=schema, strict=False)


def _follow(schema: Schema, root: Schema) -> Schema:
    """The schema with what its own `$ref` points to in place of it, as far as that is inside the root."""
    target: object = None
    if isinstance(reference := schema.get("$ref"), str):
        with suppress(Unresolvable):
            target = Registry[Schema]().resolver_with_root(Resource.opaque(root)).lookup(reference).contents
    merged = (target if isinstance(target, dict) else {}) | schema
    return {word: value for word, value in merged.items() if word != "$ref"}


def write_messages(messages: Sequence[Message], provider: str | None) -> list[ai.ModelMessage]:
    """The history, with the marks of this provider only."""
    written: list[ai.ModelMessage] = []
    calls: dict[str, ai.ToolCallPart] = {}  # the latest under each id that crows knows
    for own, run in groupby(messages, lambda message: message.role == "assistant"):
        if not own:
            parts = [part for message in run for part in _write_prompt(message, calls)]
            parts.sort(key=lambda part: not isinstance(part, ai.ToolReturnPart))
            written += [ai.ModelRequest(parts)] if parts else []
            continue
        for message in run:
            answer = ai.ModelResponse(list(_write_answer(message, provider)), provider_name=provider)
            for place, call in enumerate(answer.tool_calls):
                known_as = call.tool_call_id
                if known_as in calls or not _CALL_ID.fullmatch(known_as):  # as another provider may have made it
                    call.tool_call_id = f"earlier_{len(written)}_{place}"
                calls[known_as] = call
            written += [answer] if answer.parts else []
    return written


def _write_prompt(message: Message, calls: Mapping[str, ai.ToolCallPart]) -> Iterator[ai.ModelRequestPart]:
    if message.role == "system":
        yield from [ai.SystemPromptPart(message.text)] if message.text.strip() else []
        return
    content: list[ai.UserContent] = []
    for part in message.parts:
        match part:
            case ToolResult() if call := calls.get(part.id):
                yield ai.ToolReturnPart(call.tool_name, part.text, call.tool_call_id)
            case Text() | ToolResult() if part.text.strip():
                content.append(part.text)
            case File():
                content.append(ai.BinaryContent(part.data, media_type=part.media_type))
    if content:
        yield ai.UserPromptPart(content)


def _write_answer(message: Message, provider: str | None) -> Iterator[ai.ModelResponsePart]:
    marks = [_find_mark(part, provider) for part in message.parts]
    of_calls = {mark.call: mark for mark in marks if mark and mark.of == "call"}
    reasoning: list[ai.ThinkingPart] = []  # held back, since OpenAI refuses reasoning that leads to nothing
    for part, mark, before in zip(message.parts, marks, [None, *marks], strict=False):
        of_text = before if before and before.of == "text" else None
        said: ai.ModelResponsePart
        if isinstance(part, ToolCall):
            said = ai.ToolCallPart(part.name, part.arguments, part.id, **_restore(of_calls.get(part.id)))
        elif isinstance(part, Text) and (part.text.strip() or (of_text and of_text.details)):
            said = ai.TextPart(part.text, **_restore(of_text))
        else:
            if mark and mark.of == "reasoning":
                reasoning.append(ai.ThinkingPart(mark.reasoning, signature=mark.signature, **_restore(mark)))
            continue
        yield from (*reasoning, said)
        reasoning = []


def _find_mark(part: Part, provider: str | None) -> Mark | None:
    if not isinstance(part, Opaque):
        return None
    try:
        mark = Mark.model_validate(part.fields.get(_KEY))
    except ValidationError:
        return None
    return mark if mark.provider == provider else None


def _restore(mark: Mark | None) -> dict[str, Any]:
    return {"id": mark.id, "provider_name": mark.provider, "provider_details": mark.details} if mark else {}


def has_marks(messages: Sequence[Message], provider: str) -> bool:
    return any(_find_mark(part, provider) for message in messages for part in message.parts)


def read_answer(answer: ai.ModelResponse, provider: str) -> Message:
    """A blocked answer is empty, so that the start of one is never taken for the whole."""
    parts = () if answer.finish_reason == "content_filter" else answer.parts
    return Message("assistant", tuple(read for part in parts for read in _read_part(part, provider)))


def _read_part(part: ai.ModelResponsePart, provider: str) -> Iterator[Part]:
    details = {name: value for name, value in (part.provider_details or {}).items() if name in _WANTED_BACK} or None

    def mark(**fields: Any) -> Opaque:
        return Opaque({_KEY: Mark(provider=provider, details=details, **fields).model_dump(exclude_defaults=True)})

    match part:
        case ai.ThinkingPart() if part.signature or details:
            yield mark(of="reasoning", id=part.id, signature=part.signature, reasoning=part.content)
        case ai.TextPart():
            if part.id or details:
                yield mark(of="text", id=part.id)
            yield Text(part.content)
        case ai.ToolCallPart():
            if part.id or details:
                yield mark(of="call", id=part.id, call=part.tool_call_id)
            arguments = part.args if isinstance(part.args, str) else json.dumps(part.args or {}, ensure_ascii=False)
            yield ToolCall(part.tool_call_id, part.tool_name, arguments or "{}")
