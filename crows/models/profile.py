"""One model, with every setting filled in."""

from dataclasses import dataclass, field
from typing import Any, Literal

from crows.settings import Endpoint


@dataclass(frozen=True)
class Profile:
    base_url: str | None = None
    """None is the embedded model."""
    api_key: str = field(default="", repr=False)
    name: str = ""
    moves: Literal["tools", "json"] = "tools"
    small: bool = False
    """A small model gets shorter prompts, fewer moves to choose from, and one item at a time in triage."""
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
        fields["triage_batch"] = 1
    return Profile(**fields)
