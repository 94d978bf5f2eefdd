"""One model, with every setting filled in."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal
from urllib.parse import urlsplit

from crows.settings import Api, Endpoint


@dataclass(frozen=True)
class Sizes:
    """How many characters of each kind of text a prompt shows."""

    background: int = 10_000
    results: int = 100_000
    """Of all the earlier results that an item needs, together."""
    tool_step: int | None = None
    line: int | None = None
    post: int = 1200
    speech: int = 1500
    sample: int = 3000
    draft: int = 6000
    files: int = 200_000
    """Of all the attached files, together. The rest is read by a tool."""
    lines: int | None = None
    """How many of a thread's messages or an item's steps. None leaves it to the crow's file."""


_SMALL = Sizes(
    background=300,
    results=3000,
    tool_step=2500,
    line=300,
    post=400,
    speech=500,
    sample=500,
    draft=1000,
    files=3000,
    lines=4,
)


@dataclass(frozen=True)
class Profile:
    base_url: str | None = None
    """None is the embedded model."""
    api_key: str = field(default="", repr=False)
    name: str = ""
    named_by_crow: bool = False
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
    api: Api = "compatible"
    window: int | None = None
    """How many tokens a prompt and its answer may have together. None while that is not known."""
    pictures: bool | None = None
    """Whether it sees pictures. None while that is not known."""
    reasoning_effort: str | None = None
    extra_body: Mapping[str, Any] = field(default_factory=dict, hash=False)
    headers: Mapping[str, str] = field(default_factory=dict, hash=False, repr=False)

    @property
    def where(self) -> str:
        """Its endpoint, as the subject of a sentence for a person."""
        return f"The model endpoint {self.base_url}" if self.base_url else "The embedded model"

    def url(self, path: str) -> str:
        address, mark, query = (self.base_url or "").partition("?")
        return f"{address}{path}{mark}{query}"


_EMBEDDED: dict[str, Any] = {
    "moves": "json",  # it never fills `tool_calls`
    "small": True,
    "pictures": False,
    "max_tokens": 700,
    "timeout_seconds": 900,
    "retries": 1,
    "input_price": 0,
    "output_price": 0,
}


def _find_api(address: str) -> Api:
    """The API that an address stands for: a provider's own host, or the path under which gateways pass it on."""
    host, path = urlsplit(address).hostname, urlsplit(address).path
    if host == "api.anthropic.com" or path.endswith(("/anthropic", "/anthropic/v1")):
        return "anthropic"
    if path.endswith("/v1beta") or (host == "generativelanguage.googleapis.com" and not path.endswith("/openai")):
        return "google"
    return "responses" if host == "api.openai.com" else "compatible"


def build_profile(endpoint: Endpoint) -> Profile:
    fields = endpoint.model_dump(exclude_none=True)
    fields["api_key"] = endpoint.api_key.get_secret_value() if endpoint.api_key else ""
    fields["headers"] = {name: value.get_secret_value() for name, value in (endpoint.headers or {}).items()}
    fields.setdefault("api", _find_api(endpoint.base_url or ""))
    if endpoint.base_url is None:
        fields = _EMBEDDED | fields | {"name": "SmolLM3-3B", "api_key": ""}
    if fields.get("small"):
        fields |= {"triage_batch": 1, "sizes": _SMALL}
    return Profile(**fields)
