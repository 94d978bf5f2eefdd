"""Read what an OpenAI-compatible endpoint sends back, in all the ways that they differ."""

import json
import re
from dataclasses import dataclass
from typing import Any

from pydantic import BaseModel, Field, NonNegativeInt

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


@dataclass(frozen=True)
class Completion:
    text: str
    calls: tuple[tuple[str, str], ...]
    """Each native tool call's name and JSON arguments."""
    cut_off: bool
    model: str
    input_tokens: int
    output_tokens: int
    cached_tokens: int
    first_token: tuple[tuple[str, float], ...] = ()
    """What the first token that is not blank might have been, with log probabilities, where they were asked for."""

    @property
    def answer(self) -> str:
        return "\n".join([f"{name}({arguments})" for name, arguments in self.calls]) or self.text


class _Function(BaseModel):
    name: str
    arguments: str | dict[str, Any] | None = None


class _Call(BaseModel):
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


def read_completion(body: object, model: str, request: str) -> Completion:
    """Raises `ValidationError` for anything but a completion. Reasoning, in its own field or in tags, ends here."""
    response = _Response.model_validate(body)
    choice, usage = response.choices[0], response.usage or _Usage()
    content = choice.message.content or ""
    text = content if isinstance(content, str) else "".join(part.text for part in content if part.type == "text")
    functions = [call.function for call in choice.message.tool_calls or ()]
    calls = tuple(
        (f.name, f.arguments if f.arguments and isinstance(f.arguments, str) else json.dumps(f.arguments or {}))
        for f in functions
    )
    written = len(text) + sum(len(arguments) for _, arguments in calls)
    first = next((token for token in (choice.logprobs or _Logprobs()).content or () if token.token.strip()), None)
    likely = (first.top_logprobs or ()) if first else ()
    return Completion(
        first_token=tuple((one.token, one.logprob) for one in likely if one.logprob is not None),
        text=strip_reasoning(text, request),
        calls=calls,
        cut_off=choice.finish_reason == "length",
        model=model,
        # An endpoint that reports no usage must still count towards the cap.
        input_tokens=usage.prompt_tokens or len(request) // 4,
        output_tokens=usage.completion_tokens or written // 4,
        cached_tokens=(usage.prompt_tokens_details or _Details()).cached_tokens or 0,
    )


def read_error(body: object) -> tuple[str, str] | None:
    """The code and message of an error body, which some endpoints send with status 200."""
    if isinstance(body, list) and body:
        body = body[0]
    if not isinstance(body, dict) or body.get("choices"):
        return None
    error = body.get("error") or body.get("detail") or body.get("message")
    if isinstance(error, dict):
        return str(error.get("code") or error.get("type") or ""), str(error.get("message") or "")
    return ("", str(error)) if error else None
