"""One model, with every setting filled in."""

from dataclasses import dataclass, field
from typing import Any, Literal

from crows.settings import Endpoint


@dataclass(frozen=True)
class Sizes:
    """How many characters of each kind of text a prompt shows."""

    background: int = 1000
    tool_step: int = 7500
    line: int = 1000
    post: int = 1200
    speech: int = 1500
    sample: int = 3000
    draft: int = 6000
    file: int | None = None
    """None leaves it to `limits.item_chars`."""
    lines: int | None = None
    """How many of a thread's messages. None leaves it to the crow's file."""


_SMALL = Sizes(
    background=300, tool_step=2500, line=300, post=400, speech=500, sample=500, draft=1000, file=2000, lines=4
)


@dataclass(frozen=True)
class Profile:
    base_url: str | None = None
    """None is the embedded model."""
    api_key: str = field(default="", repr=False)
    name: str = ""
    moves: Literal["tools", "json"] = "tools"
    small: bool = False
    """A small model gets smaller sizes, the `*.small.j2` templates, and each turn's `small` strategy."""
    sizes: Sizes = Sizes()
    triage_batch: int = 20
    max_tokens: int = 8000
    timeout_seconds: float = 180
    retries: int = 4
    input_price: float | None = None
    output_price: float | None = None


_EMBEDDED: dict[str, Any] = {
    "moves": "json",  # it never fills `tool_calls`
    "small": True,
    "max_tokens": 700,
    "timeout_seconds": 900,
    "retries": 1,
    "input_price": 0,
    "output_price": 0,
}


def build_profile(endpoint: Endpoint) -> Profile:
    fields = endpoint.model_dump(exclude_none=True)
    fields["api_key"] = endpoint.api_key.get_secret_value() if endpoint.api_key else ""
    if endpoint.base_url is None:
        fields = _EMBEDDED | fields | {"name": "SmolLM3-3B", "api_key": ""}
    if fields.get("small"):
        fields |= {"triage_batch": 1, "sizes": _SMALL}
    return Profile(**fields)
