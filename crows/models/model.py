"""What crows asks of a model. A provider is one class that does this, and one `Provider` that names its host."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from typing import Protocol

from crows.models.forms import Schema
from crows.models.messages import Message
from crows.models.profile import Profile

MOST_ANSWER_CHARS, MOST_ANSWER_CALLS = 500_000, 200


@dataclass(frozen=True)
class ToolSpec:
    name: str
    description: str
    schema: Schema


@dataclass(frozen=True)
class Options:
    temperature: float
    max_tokens: int
    answer: ToolSpec | None = None
    """The JSON that the answer's text is to be. The messages ask for it too, so a provider may ignore this."""
    logprobs: bool = False
    standing: int = 0
    """How many of the first messages are the same whatever is asked, and hold none of people's words."""


@dataclass(frozen=True)
class Response:
    message: Message
    model: str
    input_tokens: int
    """The whole prompt, with what was read from a cache or written to one."""
    output_tokens: int
    """With the reasoning."""
    cached_tokens: int = 0
    cache_write_tokens: int = 0
    dollars: float | None = None
    """The provider's own figure, where it gives one."""
    served_by: str = ""
    """The model that the answer names. On Azure only this has a price, since `model` is a deployment's name."""
    cuts_prompts: bool = False
    """The server is of a kind that cuts a long prompt and says nothing."""
    cut_off: bool = False
    runaway: bool = False
    """It was cut off here, since it ran on beyond any limit that a request sets."""
    unseen: bool = False
    """The request had pictures, and went without them."""
    first_token: tuple[tuple[str, float], ...] = ()
    """What the first token that is not blank might have been, with log probabilities, where they were asked for."""


class Model(Protocol):
    profile: Profile

    async def request(self, messages: Sequence[Message], tools: Sequence[ToolSpec], options: Options) -> Response:
        """Make one attempt, or raise a `ModelError`. Time-outs, retries, pace and the window are the caller's."""


@dataclass(frozen=True)
class Provider:
    """The model for each `base_url` on this host. Any other host is taken to be OpenAI-compatible."""

    host: str
    connect: Callable[[Profile], Model]


@dataclass(frozen=True)
class Call:
    """One attempt that is about to be made, with the estimates that count if it brings no figures back."""

    profile: Profile
    prompt: str
    make: Callable[[], Awaitable[Response]]
    input_tokens: int
    max_tokens: int = 0
    likely_tokens: int = 0
    shortened: str = ""
    """What had to be left out of the prompt, in words."""


Meter = Callable[[Call], Awaitable[Response]]
"""Makes a call, or refuses to, and counts what it cost."""


async def unmetered(call: Call) -> Response:
    return await call.make()
