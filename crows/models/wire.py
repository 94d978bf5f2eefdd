"""Write messages for an OpenAI-compatible endpoint, and read what it sends back, in all the ways that they differ."""

import base64
import json
import re
from typing import Any

from pydantic import BaseModel, Field, NonNegativeInt

from crows.models.messages import File, Message, Opaque, Text, ToolCall, ToolResult
from crows.models.model import Response

_TAGS = "think|thinking|reasoning"
_OPENED = re.compile(rf"\A\s*(?:<({_TAGS})>.*?(?:</\1>|\Z)(?:\s*(?=<(?:{_TAGS})>))?)+", re.DOTALL | re.IGNORECASE)
# Some chat templates open the tag themselves, so that only its end is in the answer. An end tag that stands in JSON or
# in code, or that follows a space or a quote, is being written about.
_UNOPENED = re.compile(
    rf"""\A(?![\s`]*(?:json\s*)?[{{\[])(?:(?!<(?:{_TAGS})>|```).)*?(?<![ \t`"'])</(?:{_TAGS})>""", re.DOTALL
)
_END_TAG = re.compile(rf"</(?:{_TAGS})>")
_PADDING = re.compile(r"\A(?:[ \t\r]*\n)*(?: (?=\S))?")


def strip_reasoning(text: str, request: str) -> str:
    """A message's text without the reasoning before it. A tag that the request holds too is the subject, and stays."""
    answer = _OPENED.sub("", text)
    if answer == text and not _END_TAG.search(request):
        answer = _UNOPENED.sub("", text)
    return _PADDING.sub("", answer).rstrip()


def strip_leaked_reasoning(text: str, request: str) -> str:
    """The text of a result or a reply, without a whole block of reasoning that a model put before it."""
    rest = _OPENED.sub("", text)
    return text if rest == text or not rest.strip() or _END_TAG.search(request) else _PADDING.sub("", rest)


def write_message(message: Message) -> list[dict[str, Any]]:
    """Each tool result is a message of its own, ahead of the rest."""
    own: dict[str, Any] = {"role": message.role, "content": message.text or None}
    results, content = [], [{"type": "text", "text": message.text}] if message.text else list[dict[str, Any]]()
    for part in message.parts:
        match part:
            case ToolResult():
                results.append({"role": "tool", "tool_call_id": part.id, "content": part.text})
            case ToolCall():
                function = {"name": part.name, "arguments": part.arguments}
                own.setdefault("tool_calls", []).append({"id": part.id, "type": "function", "function": function})
            case File():
                url = f"data:{part.media_type};base64,{base64.b64encode(part.data).decode()}"
                own["content"] = content = [*content, {"type": "image_url", "image_url": {"url": url}}]
            case Opaque():
                own |= part.fields
    return [*results, own] if own["content"] or not results else results


class _Function(BaseModel):
    name: str
    arguments: str | dict[str, Any] | None = None


class _Call(BaseModel):
    id: str | int | None = None
    function: _Function


class _Part(BaseModel):
    type: str = "text"
    text: str = ""


class _Message(BaseModel):
    content: str | list[_Part] | None = None
    tool_calls: list[_Call] | None = None


class _Likely(BaseModel):
    token: str
    logprob: float | None = None


class _Token(_Likely):
    top_logprobs: list[_Likely] | None = None


class _Logprobs(BaseModel):
    content: list[_Token] | None = None


class _Choice(BaseModel):
    logprobs: _Logprobs | None = None
    message: _Message
    finish_reason: str | None = None


class _Details(BaseModel):
    cached_tokens: NonNegativeInt | None = None


class _Usage(BaseModel):
    prompt_tokens: NonNegativeInt | None = None
    completion_tokens: NonNegativeInt | None = None
    prompt_tokens_details: _Details | None = None


class _Response(BaseModel):
    choices: list[_Choice] = Field(min_length=1)
    usage: _Usage | None = None


def _read_call(call: _Call, place: int) -> ToolCall:
    given = call.function.arguments
    arguments = given if given and isinstance(given, str) else json.dumps(given or {})
    return ToolCall(str(call.id or f"call_{place}"), call.function.name, arguments)


def read_completion(body: object, model: str, request: str) -> Response:
    """Raises `ValidationError` for anything but a completion. Reasoning, in its own field or in tags, ends here."""
    response = _Response.model_validate(body)
    choice, usage = response.choices[0], response.usage or _Usage()
    content = choice.message.content or ""
    text = content if isinstance(content, str) else "".join(part.text for part in content if part.type == "text")
    calls = [_read_call(call, place) for place, call in enumerate(choice.message.tool_calls or ())]
    written = len(text) + sum(len(call.arguments) for call in calls)
    first = next((token for token in (choice.logprobs or _Logprobs()).content or () if token.token.strip()), None)
    likely = (first.top_logprobs or ()) if first else ()
    return Response(
        first_token=tuple((one.token, one.logprob) for one in likely if one.logprob is not None),
        message=Message("assistant", (Text(strip_reasoning(text, request)), *calls)),
        cut_off=choice.finish_reason == "length",
        model=model,
        # An endpoint that reports no usage must still count towards the cap.
        input_tokens=usage.prompt_tokens or len(request) // 4,
        output_tokens=usage.completion_tokens or written // 4,
        cached_tokens=(usage.prompt_tokens_details or _Details()).cached_tokens or 0,
    )
