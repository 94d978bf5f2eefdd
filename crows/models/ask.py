"""Get one typed answer from a model: as a native tool call or as JSON, with one try at repair."""

import json
import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any, Generic, TypeVar

from pydantic import ValidationError

from crows.models.client import Client
from crows.models.errors import ModelError, ToolsRefused
from crows.models.forms import Form, Schema, one_of, record, sketch
from crows.models.messages import Message, as_prompt, says
from crows.models.model import Meter, Options, Response, ToolSpec
from crows.models.wire import strip_leaked_reasoning

T = TypeVar("T")

_TAG = "move_name"  # plain "name" is a field of some forms
_ONE_CALL = "\n\nAnswer by calling exactly one function."
_CALLS = "\n\nAnswer by calling a function. Several tools called at once run in order; any other move goes alone."


@dataclass(frozen=True)
class Question:
    system: str
    messages: Sequence[Message]
    options: Options
    by_example: bool = False
    """The messages already show the answer's shape."""
    prose: str | None = None
    """The field of the first form that an answer in plain text fills."""
    prose_only: bool = False
    """Ask for plain text. Inside a JSON string, a small model loses its line breaks and code fences."""
    most_calls: int = 1
    """How many calls of one answer are read."""


@dataclass(frozen=True)
class Answer(Generic[T]):
    moves: Sequence[T]
    """One for each call that was read, in their order, or one for an answer in text."""
    message: Message
    unseen: bool = False
    """The question had pictures, and the model was not shown them."""


class Malformed(ModelError):
    """The answer fitted no form, even after a repair."""


async def ask(model: Client, meter: Meter, question: Question, forms: Sequence[Form[T]]) -> T:
    """The first move of an answer. `ask_in_full` gives all of them, with the model's message."""
    return (await ask_in_full(model, meter, question, forms)).moves[0]


async def ask_in_full(model: Client, meter: Meter, question: Question, forms: Sequence[Form[T]]) -> Answer[T]:
    response = await _put(model, meter, question, forms)
    try:
        return _read(response, question, forms)
    except ValueError as error:
        objection = f"That cannot be used: {_fault(error)}. Answer again, in the form asked for."
    said = str(Message("assistant", tuple(response.message.calls))) or response.message.text
    repair = says("assistant", said[:600] or "(nothing)"), says("user", objection)
    # Where no call can be forced, as on Ollama, a schema still can.
    as_json = not (response.message.calls or response.cut_off) and bool(response.message.text)
    response = await _put(model, meter, replace(question, messages=[*question.messages, *repair]), forms, as_json)
    try:
        return _read(response, question, forms)
    except ValueError as error:
        raise Malformed(f"The model twice gave an answer that cannot be used: {_fault(error)}.") from error


async def _put(
    model: Client, meter: Meter, question: Question, forms: Sequence[Form[T]], as_json: bool = False
) -> Response:
    async def send(how: str, tools: Sequence[ToolSpec] = (), answer: ToolSpec | None = None) -> Response:
        messages = [says("system", question.system + how), *question.messages]
        return await model.request(messages, tools, replace(question.options, answer=answer), meter)

    if question.prose_only:
        return await send("")
    forms = [form for form in forms if form.listed]
    refused = False
    if model.profile.moves == "tools" and not (question.by_example or as_json):
        try:
            tools = [ToolSpec(form.name, form.description, form.schema) for form in forms]
            return await send(_ONE_CALL if question.most_calls == 1 else _CALLS, tools)
        except ToolsRefused as refusal:
            refused = not refusal.billed
    answer = ToolSpec(forms[0].name if len(forms) == 1 else "move", "", _schema(forms))
    how = "\n\nAnswer in JSON" + ("." if question.by_example else _describe(forms))
    try:
        response = await send(how, answer=answer)
    except ToolsRefused:  # the endpoint could not read the answer, though we may
        response = await send(how)
    if refused:
        model.note_tools_refused()
    return response


def _variant(form: Form[T]) -> Schema:
    return record({_TAG: one_of([form.name]), **form.fields})


def _schema(forms: Sequence[Form[T]]) -> Schema:
    # A strict schema must have an object at its root, so a choice goes one level down.
    return forms[0].schema if len(forms) == 1 else record({"move": {"anyOf": [_variant(form) for form in forms]}})


def _describe(forms: Sequence[Form[T]]) -> str:
    if len(forms) == 1:
        return f": {sketch(forms[0].schema)}\n{forms[0].description}".rstrip()
    return ", with one of:" + "".join(f'\n{f.description} {{"move": {sketch(_variant(f))}}}' for f in forms)


def _read(response: Response, question: Question, forms: Sequence[Form[T]]) -> Answer[T]:
    text, calls = response.message.text, response.message.calls
    if response.cut_off:
        raise ValueError("it ran past the length limit (max_tokens), so it has to be much shorter")
    if not (text or calls):
        raise ValueError("it was empty")
    if calls:
        made = [(call.name, _find_objects(call.arguments)[0]) for call in calls[: question.most_calls]]
    elif question.prose and (question.prose_only or not _holds_a_move(text, forms)):
        made = [(forms[0].name, {question.prose: text})]
    else:
        first, *more = _find_objects(text)
        further = [move for move in map(_read_json, more) if move[0] in (form.name for form in forms)]
        made = [_read_json(first, forms[0].name if sum(form.listed for form in forms) == 1 else ""), *further][
            : question.most_calls
        ]
    return Answer([_fill(name, fields, question, forms) for name, fields in made], response.message, response.unseen)


def _holds_a_move(text: str, forms: Sequence[Form[T]]) -> bool:
    """Whether text is meant as a move: it opens with JSON, or holds a call that was written out."""
    with suppress(ValueError):
        if _read_json(_find_objects(text)[0])[0] in (form.name for form in forms):
            return True
    return bool(re.match(r"[\s`]*(json\s*)?\{|\s*(<\|?|\[)(tool|function)[_=]", text, re.IGNORECASE))


def _read_json(fields: dict[str, Any], only_form: str = "") -> tuple[str, dict[str, Any]]:
    fields = fields["move"] if isinstance(fields.get("move"), dict) else fields
    # Some models write a tool call out as text, with its name and arguments.
    name = str(fields.get(_TAG) or only_form or fields.get("name"))
    return name, fields["arguments"] if isinstance(fields.get("arguments"), dict) else fields


def _fill(name: str, fields: dict[str, Any], question: Question, forms: Sequence[Form[T]]) -> T:
    form = next((form for form in forms if form.name == name.strip()), None)
    if form is None:
        raise ValueError(f"it must be one of {', '.join(form.name for form in forms if form.listed)}")
    given = {key: value for key, value in fields.items() if key in form.fields and value is not None}
    for key, value in given.items():
        if isinstance(value, str) and "enum" in form.fields[key]:
            given[key] = value.strip()
        elif isinstance(value, str) and not form.verbatim:
            given[key] = strip_leaked_reasoning(value, as_prompt(question.messages))
    return form.read(given)


def _find_objects(text: str) -> list[dict[str, Any]]:
    """The JSON objects in an answer, which may stand in code fences or after a sentence. There is at least one."""
    found, end, decoder = [], 0, json.JSONDecoder(strict=False)
    with suppress(ValueError, RecursionError):
        while True:
            one, end = decoder.raw_decode(text, text.index("{", end))
            found.append(one)
    if not found:
        raise ValueError("it was not a JSON object")
    return found


def _fault(error: ValueError) -> str:
    if not isinstance(error, ValidationError):
        return str(error)
    first = error.errors()[0]
    return f"{'.'.join(map(str, first['loc']))}: {first['msg'].removeprefix('Value error, ')}"
