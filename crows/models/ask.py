"""Get one typed answer from a model: as a native tool call or as JSON, with one try at repair."""

import json
import re
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal, TypeVar

from pydantic import ValidationError

from crows.models.compatible import Chat, Dialect, ModelError, Refused
from crows.models.forms import Form, Schema, one_of, record, sketch
from crows.models.wire import Completion, strip_leaked_reasoning

T = TypeVar("T")

_TAG = "move_name"  # plain "name" is a field of some forms
Turn = tuple[Literal["user", "assistant"], str]


@dataclass(frozen=True)
class Question:
    system: str
    turns: tuple[Turn, ...]
    temperature: float
    max_tokens: int
    model: str | None = None
    by_example: bool = False
    """The turns already show the answer's shape."""
    prose: str | None = None
    """The field of the first form that an answer in plain text fills."""
    prose_only: bool = False
    """Ask for plain text. Inside a JSON string, a small model loses its line breaks and code fences."""


class Malformed(ModelError):
    pass


Complete = Callable[[dict[str, Any], str | None], Awaitable[Completion]]


async def ask(chat: Chat, complete: Complete, question: Question, forms: Sequence[Form[T]]) -> T:
    """`complete` is `chat.complete`, metered."""
    completion = await _put(chat, complete, question, forms)
    try:
        return _read(completion, question, forms)
    except ValueError as error:
        repair: tuple[Turn, ...] = (
            ("assistant", completion.answer[:600] or "(nothing)"),
            ("user", f"That cannot be used: {_fault(error)}. Answer again, in the form asked for."),
        )
    completion = await _put(chat, complete, replace(question, turns=question.turns + repair), forms)
    try:
        return _read(completion, question, forms)
    except ValueError as error:
        raise Malformed(f"The model twice gave an answer that cannot be used: {_fault(error)}.") from error


async def _put(chat: Chat, complete: Complete, question: Question, forms: Sequence[Form[T]]) -> Completion:
    dialect = chat.dialect
    while True:
        body = _encode(dialect, question, forms)
        try:
            completion = await complete(body, question.model)
        except Refused as refusal:
            plainer = dialect.without(refusal.objection, body)
            if plainer == dialect:
                raise
            dialect = plainer
        else:
            chat.dialect = dialect
            return completion


def _encode(dialect: Dialect, question: Question, forms: Sequence[Form[T]]) -> dict[str, Any]:
    body: dict[str, Any] = {dialect.limit_field: question.max_tokens} if dialect.limit_field else {}
    if dialect.temperature:
        body["temperature"] = question.temperature
    system = question.system
    if question.prose_only:
        pass
    elif dialect.tools and not question.by_example:
        functions = [{"name": f.name, "description": f.description, "parameters": f.schema} for f in forms]
        body["tools"] = [{"type": "function", "function": function} for function in functions]
        body["tool_choice"] = dialect.tool_choice
        system += "\n\nAnswer by calling exactly one function."
    else:
        if dialect.response_format == "json_schema":
            name = forms[0].name if len(forms) == 1 else "move"
            schema = {"name": name, "strict": True, "schema": _schema(forms)}
            body["response_format"] = {"type": "json_schema", "json_schema": schema}
        elif dialect.response_format:
            body["response_format"] = {"type": dialect.response_format}
        system += "\n\nAnswer in JSON" + ("." if question.by_example else _describe(forms))
    turns = [{"role": role, "content": content} for role, content in question.turns]
    return body | {"messages": [{"role": "system", "content": system}, *turns]}


def _variant(form: Form[T]) -> Schema:
    return record({_TAG: one_of([form.name]), **form.fields})


def _schema(forms: Sequence[Form[T]]) -> Schema:
    # A strict schema must have an object at its root, so a choice goes one level down.
    return forms[0].schema if len(forms) == 1 else record({"move": {"anyOf": [_variant(form) for form in forms]}})


def _describe(forms: Sequence[Form[T]]) -> str:
    if len(forms) == 1:
        return f": {sketch(forms[0].schema)}\n{forms[0].description}".rstrip()
    return ", with one of:" + "".join(f'\n{f.description} {{"move": {sketch(_variant(f))}}}' for f in forms)


def _read(completion: Completion, question: Question, forms: Sequence[Form[T]]) -> T:
    if completion.cut_off:
        raise ValueError("it ran past the length limit (max_tokens), so it has to be much shorter")
    if not completion.answer:
        raise ValueError("it was empty")
    if completion.calls:
        name, arguments = completion.calls[0]
        fields = _find_object(arguments)
    elif question.prose and (question.prose_only or not re.match(r"[\s`]*(json\s*)?\{", completion.text)):
        name, fields = forms[0].name, {question.prose: completion.text}
    else:
        fields = _find_object(completion.text)
        fields = fields["move"] if isinstance(fields.get("move"), dict) else fields
        # Some models write a tool call out as text, with its name and arguments.
        name = str(fields.get(_TAG) or (fields.get("name") if len(forms) > 1 else forms[0].name))
        fields = fields["arguments"] if isinstance(fields.get("arguments"), dict) else fields
    form = next((form for form in forms if form.name == name.strip()), None)
    if form is None:
        raise ValueError(f"it must be one of {', '.join(form.name for form in forms)}")
    given = {key: value for key, value in fields.items() if key in form.fields and value is not None}
    for key, value in given.items():
        if isinstance(value, str) and "enum" in form.fields[key]:
            given[key] = value.strip()
        elif isinstance(value, str) and not form.verbatim:
            given[key] = strip_leaked_reasoning(value, str(question.turns))
    return form.read(given)


def _find_object(text: str) -> dict[str, Any]:
    """The JSON object in an answer, which may stand in a code fence or after a sentence."""
    try:
        found: dict[str, Any] = json.JSONDecoder(strict=False).raw_decode(text, text.index("{"))[0]
    except (ValueError, RecursionError):
        raise ValueError("it was not a JSON object") from None
    return found


def _fault(error: ValueError) -> str:
    if not isinstance(error, ValidationError):
        return str(error)
    first = error.errors()[0]
    return f"{'.'.join(map(str, first['loc']))}: {first['msg'].removeprefix('Value error, ')}"
