"""Write messages for an OpenAI-compatible endpoint, and read what it sends back, in all the ways that they differ."""

import base64
import json
import re
import secrets
from typing import Any

from pydantic import BaseModel, Field, JsonValue, NonNegativeInt

from crows.models.messages import File, Message, Opaque, Text, ToolCall, ToolResult
from crows.models.model import MOST_ANSWER_CHARS, Response

_WANTED_BACK = ("reasoning_content", "reasoning_details", "extra_content")
"""DeepSeek's, OpenRouter's and Gemini's. Other fields stay behind, since some endpoints refuse their own."""
_OF_CALLS = "of_calls"
_TICKS_IN_A_DOLLAR = 10**10
_TAGS = "think|thinking|reasoning"
_OPENED = re.compile(rf"\A\s*(?:<({_TAGS})>.*?(?:</\1>|\Z)(?:\s*(?=<(?:{_TAGS})>))?)+", re.DOTALL | re.IGNORECASE)
# Some chat templates open the tag themselves, so that only its end is in the answer. An end tag that stands in JSON or
# in code, or that follows a space or a quote and ends no paragraph, is being written about.
_UNOPENED = re.compile(
    rf"\A(?![\s`]*(?:json\s*)?[{{\[])(?:(?>```.*?```)|(?!<(?:{_TAGS})>|```).)*?"
    rf"""(?:(?<![ \t`"'])</(?:{_TAGS})>|</(?:{_TAGS})>(?=\n\n))""",
    re.DOTALL,
)
_END_TAG = re.compile(rf"</(?:{_TAGS})>")
_PADDING = re.compile(r"\A(?:[ \t\r\n]*\n)?(?: (?=\S))?")


def strip_reasoning(text: str, request: str) -> str:
    """A message's text without the reasoning before it. A tag that the request holds too is the subject, and stays."""
    answer = _OPENED.sub("", text)
    # This pattern takes 75 bytes for each character that it passes.
    if answer == text and _END_TAG.search(text, 0, MOST_ANSWER_CHARS) and not _END_TAG.search(request):
        answer = _UNOPENED.sub("", text[:MOST_ANSWER_CHARS]) + text[MOST_ANSWER_CHARS:]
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
                own |= {name: value for name, value in part.fields.items() if name in _WANTED_BACK}
                of_calls = part.fields.get(_OF_CALLS)
                for call in own.get("tool_calls", ()):
                    call |= of_calls.get(call["id"], {}) if isinstance(of_calls, dict) else {}
    return [*results, own] if own["content"] or not results else results


class _Function(BaseModel):
    name: str
    arguments: str | dict[str, Any] | None = None


class _Call(BaseModel):
    id: str | int | None = None
    function: _Function
    extra_content: JsonValue = None


class _Part(BaseModel):
    type: str = "text"
    text: str = ""


class _Message(BaseModel):
    content: str | list[_Part] | None = None
    tool_calls: list[_Call] | None = None
    reasoning_content: JsonValue = None
    reasoning_details: JsonValue = None
    extra_content: JsonValue = None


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
    cache_write_tokens: NonNegativeInt | None = None
    reasoning_tokens: NonNegativeInt | None = None


class _Usage(BaseModel):
    prompt_tokens: NonNegativeInt | None = None
    completion_tokens: NonNegativeInt | None = None
    total_tokens: NonNegativeInt | None = None
    prompt_tokens_details: _Details | None = None
    completion_tokens_details: _Details | None = None
    prompt_cache_hit_tokens: NonNegativeInt | None = None
    cost: JsonValue = None
    cost_details: JsonValue = None
    is_byok: bool | None = None
    cost_in_usd_ticks: NonNegativeInt | None = None

    @property
    def output_tokens(self) -> int:
        """Gemini and xAI bill reasoning and leave it out of `completion_tokens`, so only the total tells."""
        written, reasoned = self.completion_tokens or 0, (self.completion_tokens_details or _Details()).reasoning_tokens
        beyond_prompt = (self.total_tokens or 0) - self.prompt_tokens if self.prompt_tokens else 0
        return max(written + reasoned if reasoned and reasoned > written else written, beyond_prompt)

    @property
    def dollars(self) -> float | None:
        if self.cost_in_usd_ticks is not None:
            return self.cost_in_usd_ticks / _TICKS_IN_A_DOLLAR
        # With the owner's own key for the provider behind it, OpenRouter's cost is only its fee.
        behind = self.cost_details if self.is_byok and isinstance(self.cost_details, dict) else {}
        costs = [self.cost, behind.get("upstream_inference_cost") or 0]
        known = [cost for cost in costs if isinstance(cost, int | float) and 0 <= cost < 10**6]
        return sum(known) if len(known) == len(costs) else None


class _Response(BaseModel):
    choices: list[_Choice] = Field(min_length=1)
    usage: _Usage | None = None
    model: JsonValue = None
    system_fingerprint: JsonValue = None


def _read_calls(message: _Message) -> list[ToolCall]:
    calls: dict[str, ToolCall] = {}
    for call in message.tool_calls or ():
        given, key = call.function.arguments, str(call.id or "")
        key = key if key and key not in calls else secrets.token_hex(5)[:9]  # Mistral takes nine letters or digits
        calls[key] = ToolCall(
            key, call.function.name, given if given and isinstance(given, str) else json.dumps(given or {})
        )
    return list(calls.values())


def _read_opaque(message: _Message, calls: list[ToolCall]) -> list[Opaque]:
    fields: dict[str, object] = message.model_dump(include=set(_WANTED_BACK), exclude_none=True)
    pairs = zip(calls, message.tool_calls or (), strict=True)
    if signed := {call.id: {"extra_content": given.extra_content} for call, given in pairs if given.extra_content}:
        fields[_OF_CALLS] = signed
    return [Opaque(fields)] if fields else []


class BrokenOff(Exception):
    """The provider behind a gateway failed in the middle of an answer."""


def read_completion(body: object, model: str, request: str) -> Response:
    """Raises `ValidationError` for anything but a completion. Reasoning never reaches the text."""
    response = _Response.model_validate(body)
    choice, usage = response.choices[0], response.usage or _Usage()
    if choice.finish_reason in ("error", "aborted", "insufficient_system_resource"):
        raise BrokenOff
    if choice.finish_reason == "content_filter":  # what is left of it is not the whole
        choice.message = _Message()
    content = choice.message.content or ""
    text = content if isinstance(content, str) else "".join(part.text for part in content if part.type == "text")
    calls, details = _read_calls(choice.message), usage.prompt_tokens_details or _Details()
    written = len(text) + sum(len(call.arguments) for call in calls)
    first = next((token for token in (choice.logprobs or _Logprobs()).content or () if token.token.strip()), None)
    likely = (first.top_logprobs or ()) if first else ()
    return Response(
        first_token=tuple((one.token, one.logprob) for one in likely if one.logprob is not None),
        message=Message(
            "assistant", (Text(strip_reasoning(text, request)), *calls, *_read_opaque(choice.message, calls))
        ),
        cut_off=choice.finish_reason in ("length", "model_length"),
        model=model,
        cuts_prompts=response.system_fingerprint == "fp_ollama",
        served_by=str(response.model or ""),
        # An endpoint that reports no usage must still count towards the cap.
        input_tokens=usage.prompt_tokens or len(request) // 4,
        output_tokens=usage.output_tokens or written // 4,
        cached_tokens=details.cached_tokens or usage.prompt_cache_hit_tokens or 0,
        cache_write_tokens=details.cache_write_tokens or 0,
        dollars=usage.dollars,
    )
