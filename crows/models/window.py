"""What is known of a model's window, and how a request is made to fit it."""

import json
import string
from collections.abc import Sequence
from dataclasses import dataclass, replace

from crows.models.errors import DoesNotFit, TooLong
from crows.models.messages import File, Material, Message, Part, Text, ToolCall, ToolResult, calls_in_words, joined
from crows.models.model import Response, ToolSpec
from crows.wording import excerpt

_PLAIN = (string.ascii_letters + " ").encode()
_ASCII = bytes(range(128))
_FOR_PICTURE, _FOR_MESSAGE = 1500, 5
_LEAST_SHOWN, _LEAST_SHOWN_OF_RESULT = 30, 500
_LONGEST_ANSWER = 128_000
_MARGIN = 1.08
_NEAR = 8


def estimate_tokens(text: str) -> int:
    """Words are cheap, figures and punctuation dear, and other scripts cost by their bytes."""
    data = text.encode(errors="replace")
    signs, foreign = len(data.translate(None, _PLAIN)), len(data.translate(None, _ASCII))
    return round((len(data) - signs) / 4.3 + (signs - foreign) / 1.8 + foreign / 4)


def estimate_request(messages: Sequence[Message], tools: Sequence[ToolSpec]) -> int:
    offered = json.dumps([(tool.name, tool.description, tool.schema) for tool in tools], ensure_ascii=False)
    said = sum(estimate_tokens(str(message)) + _FOR_MESSAGE for message in messages)
    return said + _for_pictures(messages) + estimate_tokens(offered)


def _for_pictures(messages: Sequence[Message]) -> int:
    """Room enough for most providers. Some count a small picture as under a hundred."""
    return _FOR_PICTURE * sum(isinstance(part, File) for message in messages for part in message.parts)


@dataclass(frozen=True)
class Fitted:
    messages: Sequence[Message]
    tokens: int
    """Our own estimate of the prompt."""
    max_tokens: int
    left_out: int = 0
    """How many characters had to go."""


@dataclass
class Window:
    size: int | None
    """How many tokens a prompt and its answer may have together."""
    of_plan: bool = False
    """The size is an account's allowance for a minute, against which an answer's whole limit counts."""
    is_guess: bool = False
    """The size is only one that worked, after a refusal that named none."""
    density: float = 1
    """The endpoint's count of a prompt, over our estimate."""
    most_answer: int = _LONGEST_ANSWER
    least_answer: int = 0
    """The limit that its reasoning has been seen to need."""
    longest_seen: int = 0
    longest_read: int = 0
    """The highest count that the endpoint has given a prompt. Its window is no smaller."""

    def fit(self, messages: Sequence[Message], tools: Sequence[ToolSpec], max_tokens: int, least: int = 0) -> Fitted:
        """Shorten the longest material until the request fits. The task and the instructions are never cut."""
        least = max(least, self.least_answer)
        wanted = min(max(max_tokens, least), self.most_answer)
        tokens, left_out = estimate_request(messages, tools), 0
        if self.size is None:
            return Fitted(joined(messages), tokens, wanted)
        kept, scale = min(wanted, self.size // 4), max(self.density, 0.85) * _MARGIN
        room, whole = (self.size - kept) / scale, messages
        if tokens > room:
            if estimate_request(_shorten(messages, _LEAST_SHOWN_OF_RESULT), tools) > room:
                whole = calls_in_words(messages)  # in which the calls can be shortened too
            messages = _shorten_to(whole, tools, room, self)
            tokens, left_out = estimate_request(messages, tools), max(0, _length(whole) - _length(messages))
        wanted = max(kept, least) if self.of_plan else wanted
        limit = min(wanted, self.most_answer, self.size - int(tokens * scale))
        return Fitted(joined(messages), tokens, limit, left_out)

    def shrunk(self, error: TooLong, sent: Fitted) -> "Window":
        """What a refusal of this request says of the window."""
        if error.window is not None and error.window < (self.size or error.window + 1):
            return replace(self, size=error.window, of_plan=error.of_plan, is_guess=False)
        if error.window is not None and error.window == self.size:
            return replace(self, density=max(self.density, 0.85) * 1.3)
        asked = sent.tokens * self.density + sent.max_tokens
        return replace(self, size=int(min(asked, self.size or asked) * 0.7), is_guess=True)

    def may_have_cut(self, sent: Fitted, response: Response) -> bool:
        """Whether the prompt's count is too low or stops at a likely size of window, or its server is known to cut."""
        counted = response.input_tokens
        if sent.tokens < 1500 or not counted:
            return False
        may_be_full = counted + _NEAR >= self.longest_read
        if (may_be_full and self._is_at_edge(counted)) or (response.cuts_prompts and self.size is None):
            return True
        is_round = may_be_full and (counted % 500 == 0 or counted % 256 == 0)
        words = sent.tokens - _for_pictures(sent.messages)
        return counted < words * min(self.density, 1) * (1.1 if is_round else 0.75)

    def _is_at_edge(self, counted: int) -> bool:
        return any(abs(size - counted) <= _NEAR for size in (self.size or 1024, *(2**power for power in range(10, 19))))

    def shrunk_by_cut(self, sent: Fitted, response: Response) -> "Window":
        """What a prompt that the server cut says of the window. Ollama drops whole messages, and keeps far less."""
        is_full = self._is_at_edge(response.input_tokens) or response.input_tokens > max(sent.tokens / 3, 2000)
        error = TooLong("", "", window=response.input_tokens if is_full else None)
        return replace(self.shrunk(error, replace(sent, max_tokens=0)), is_guess=False)

    def note(self, sent: Fitted, response: Response) -> None:
        self.longest_seen = max(self.longest_seen, response.output_tokens)
        self.longest_read = max(self.longest_read, response.input_tokens)
        if sent.tokens >= 1500 or sent.left_out:  # one odd prompt, such as base64, must not set the rule for all
            least = min(self.density, 1) if _for_pictures(sent.messages) else 0.4
            self.density = min(max(response.input_tokens / sent.tokens, least), 1.2)

    def __str__(self) -> str:
        of = "the account's limit of {:,} tokens a minute" if self.of_plan else "the model's window of {:,} tokens"
        return of.format(self.size or 0)


def _length(messages: Sequence[Message]) -> int:
    return sum(len(str(message)) for message in messages)


def _shorten_to(messages: Sequence[Message], tools: Sequence[ToolSpec], room: float, window: Window) -> list[Message]:
    low, high = _LEAST_SHOWN, max(_LEAST_SHOWN, int(room) * 5)
    if (needed := estimate_request(_shorten(messages, low), tools)) > room:
        raise DoesNotFit(
            f"This does not fit {window}: with all its material cut short, it still takes about {needed:,}, and the "
            "answer needs room too. Give the model a larger window (model.window), or the crow fewer tools."
        )
    while low < high:
        middle = (low + high + 1) // 2
        low, high = (middle, high) if estimate_request(_shorten(messages, middle), tools) <= room else (low, middle - 1)
    return _shorten(messages, low)


def _shorten(messages: Sequence[Message], length: int) -> list[Message]:
    def short(part: Part) -> Part:
        if not isinstance(part, Material | ToolResult) or len(part.text) <= length + 1:
            return part
        return replace(part, text=excerpt(part.text, length) if length > 200 else part.text[:length] + "…")

    return [replace(message, parts=tuple(map(short, message.parts))) for message in messages]


def used_up_by_reasoning(response: Response, limit: int) -> bool:
    """Whether an answer was cut off with most of its limit spent on what cannot be seen."""
    shown = [part.text if isinstance(part, Text) else part.arguments for part in _visible(response.message)]
    seen = estimate_tokens("".join(shown))
    return response.cut_off and (not seen or response.output_tokens - seen * 2 > limit / 4)


def _visible(message: Message) -> list[Text | ToolCall]:
    return [part for part in message.parts if isinstance(part, Text | ToolCall)]
