"""Every setting, with its default and its checks."""

import re
from decimal import Decimal
from pathlib import Path
from typing import Annotated, Literal, Self
from urllib.parse import urlsplit

from pydantic import (
    AfterValidator,
    BaseModel,
    ConfigDict,
    Field,
    JsonValue,
    NonNegativeFloat,
    NonNegativeInt,
    PositiveFloat,
    PositiveInt,
    SecretStr,
    model_validator,
)

from crows.events.checks import Deed

Role = Literal["worker", "reviewer", "triage"]
Api = Literal["compatible", "responses", "anthropic", "google"]
HeaderName = Annotated[str, Field(pattern=r"^[A-Za-z0-9_-]+$")]


def _check_url(url: str) -> str:
    parts = urlsplit(url)
    if parts.scheme not in ("http", "https") or not parts.hostname or parts.port == 0 or " " in url:
        raise ValueError("must be an address that starts with http:// or https://")
    if parts.username or parts.query:
        raise ValueError("must not hold a user name or a query; a key goes in api_key")
    return url.rstrip("/")


def _check_model_url(url: str) -> str:
    """Azure's addresses end in the version of its API, which is the one query that is allowed."""
    address, version = re.fullmatch(r"(.*?)(\?api-version=[\w.-]+)?", url, re.DOTALL).groups("")  # type: ignore[union-attr]
    return _check_url(address) + version


def _check_key(key: SecretStr) -> SecretStr:
    text = key.get_secret_value().strip()
    if not (text.isascii() and text.isprintable()):
        raise ValueError("holds a character that no key has; copy it again")
    return SecretStr(text)


def _check_owner(owner: str) -> str:
    if not all(owner.partition(":")):
        raise ValueError('must be a platform and a user id, such as "slack:U024BE7LH"')
    return owner


class Section(BaseModel):
    """A table of a settings file. An unknown key is an error, so that a typo cannot pass for a default."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, defer_build=True)


class Endpoint(Section):
    base_url: Annotated[str, AfterValidator(_check_model_url)] | None = None
    api_key: Annotated[SecretStr, AfterValidator(_check_key)] | None = None
    name: str | None = None
    moves: Literal["tools", "json"] | None = None
    small: bool | None = None
    triage_batch: PositiveInt | None = None
    max_tokens: PositiveInt | None = None
    timeout_seconds: PositiveFloat | None = None
    retries: NonNegativeInt | None = None
    input_price: NonNegativeFloat | None = None
    output_price: NonNegativeFloat | None = None
    api: Api | None = None
    window: Annotated[int, Field(ge=1024)] | None = None
    pictures: bool | None = None
    reasoning_effort: Literal["none", "minimal", "low", "medium", "high", "xhigh", "max"] | None = None
    extra_body: dict[str, JsonValue] | None = None
    headers: dict[HeaderName, Annotated[SecretStr, AfterValidator(_check_key)]] | None = None

    def __hash__(self) -> int:
        return hash((self.base_url, self.name))


class Models(Endpoint):
    worker: Endpoint = Endpoint()
    reviewer: Endpoint = Endpoint()
    triage: Endpoint = Endpoint()

    def of(self, role: Role) -> Endpoint:
        own: Endpoint = getattr(self, role)
        if own.base_url not in (None, self.base_url):
            return own  # another host never sees the shared key
        shared = {field: getattr(self, field) for field in Endpoint.model_fields}
        return Endpoint(**shared | own.model_dump(exclude_none=True))


class Embedded(Section):
    file: Path | None = None
    context_tokens: Annotated[int, Field(ge=2048)] = 8192
    threads: PositiveInt | None = None
    slots: Annotated[int, Field(ge=1, le=16)] = 1
    cache_bytes: NonNegativeInt = 1_000_000_000


class Smtp(Section):
    host: str | None = None
    port: Annotated[int, Field(ge=1, le=65535)] | None = None
    sender: Annotated[str, Field(pattern=r"^[^\r\n]+@[^\r\n]+$")] | None = None
    user: str | None = None
    password: SecretStr | None = None
    security: Literal["starttls", "tls", "none"] = "starttls"
    timeout_seconds: PositiveFloat = 30
    attachment_bytes: PositiveInt = 18_000_000

    @model_validator(mode="after")
    def _check_complete(self) -> Self:
        if bool(self.host) != bool(self.sender):
            raise ValueError("needs both host and sender")
        if self.user and not self.password:
            raise ValueError("has a user but no password; set password or CROWS_SMTP_PASSWORD")
        return self


def _check_host(host: str) -> str:
    if "/" in host or not host:
        raise ValueError("must be a host alone, such as wiki.internal or wiki.internal:8080")
    return host


class Web(Section):
    read: bool = True
    allow: tuple[Annotated[str, AfterValidator(_check_host)], ...] = ()
    page_bytes: PositiveInt = 2_000_000
    timeout_seconds: PositiveFloat = 20
    searxng: Annotated[str, AfterValidator(_check_url)] | None = None
    brave_key: Annotated[SecretStr, AfterValidator(_check_key)] | None = None
    brave_url: Annotated[str, AfterValidator(_check_url)] = "https://api.search.brave.com/res/v1"


class McpServer(Section):
    command: str | None = None
    args: tuple[str, ...] = ()
    env: dict[str, SecretStr] = Field(default_factory=dict)
    url: Annotated[str, Field(pattern=r"^https?://\S+$")] | None = None
    headers: dict[str, Annotated[SecretStr, AfterValidator(_check_key)]] = Field(default_factory=dict)
    scopes: tuple[Annotated[str, Field(pattern=r"^[!#-\[\]-~]+$")], ...] = ()
    about: str = ""
    trusted: bool = False
    read_only: tuple[str, ...] = ()
    deeds: dict[str, Deed] = Field(default_factory=dict)
    timeout_seconds: PositiveFloat = 60

    @model_validator(mode="after")
    def _check_complete(self) -> Self:
        if bool(self.command) == bool(self.url):
            raise ValueError("needs either a command or a url")
        return self


def _check_server_name(name: str) -> str:
    if not re.fullmatch(r"[a-z][a-z0-9-]{0,19}", name) or name in (
        "web",
        "read",
        "write",
        "list",
        "send",
        "pay",
        "post",
    ):
        raise ValueError(
            "must be named with up to 20 small letters, digits and hyphens, and not as crows' own tools are"
        )
    return name


def _check_words(words: str) -> str:
    if not words.strip(" *_~`-\t\n"):
        raise ValueError("must hold more than spaces, hyphens and marks of emphasis")
    return words


Words = Annotated[str, AfterValidator(_check_words)]


class Checks(Section):
    banned_phrases: tuple[Words, ...] = ()
    banned_topics: tuple[Words, ...] = ()
    candidates: Annotated[int, Field(ge=1, le=10)] = 3


class Roost(Section):
    embeddings: bool = True
    measure_minutes: NonNegativeFloat = 30


class Watching(Section):
    wait_seconds: NonNegativeFloat = 60
    pause_minutes: NonNegativeFloat = 10


class Repo(Section):
    path: Path
    branch: Annotated[str, Field(pattern=r"^\w[\w./-]*$")] = "main"
    remote: Annotated[str, Field(pattern=r"^(\w[\w.-]*)?$")] = "origin"
    check: str = ""
    readable: tuple[Path, ...] = ()
    sensitive: tuple[str, ...] = (
        *("*migrations/*", "*migrate/*", "*alembic/*", "*Dockerfile*", "*compose.y*ml", "*.tf", "*.service"),
        *(".github/workflows/*", ".gitlab-ci.yml", "deploy/*", "helm/*", "k8s/*"),
    )
    agent: tuple[str, ...] = ()
    agent_env: dict[str, SecretStr] = Field(default_factory=dict)
    agent_auth: str = ""


class Workshop(Section):
    repos: dict[Annotated[str, Field(pattern=r"^[a-z][a-z0-9-]{0,30}$")], Repo] = Field(default_factory=dict)
    tasks: PositiveInt = 8
    builders: PositiveInt = 4
    builder_turns: PositiveInt = 40
    command_seconds: PositiveFloat = 600
    agent_minutes: PositiveFloat = 60
    diff_chars: PositiveInt = 40_000


class Tuning(Section):
    budget_tokens: PositiveInt = 400_000
    rounds: PositiveInt = 6
    least_cases: Annotated[int, Field(ge=4)] = 8
    most_cases: Annotated[int, Field(ge=4)] = 40
    held_out: Annotated[float, Field(ge=0.1, le=0.5)] = 0.3


def _check_address(address: str) -> str:
    if not re.fullmatch(r"[1-9A-HJ-NP-Za-km-z]{32,44}", address):
        raise ValueError("must be a Solana address")
    return address


Sol = Annotated[Decimal, Field(ge=0, le=1_000_000_000, decimal_places=9)]


class Vault(Section):
    payees: dict[Words, Annotated[str, AfterValidator(_check_address)]] = Field(default_factory=dict)
    payment_cap: Sol = Decimal(0)
    daily_cap: Sol = Decimal(0)
    cluster: Literal["devnet", "mainnet"] = "devnet"
    rpc_url: SecretStr | None = None
    """A provider's address often holds its key."""
    key_file: Path = Path("vault.json")

    @model_validator(mode="after")
    def _check_complete(self) -> Self:
        if self.payees and not (self.payment_cap and self.daily_cap):
            raise ValueError("has payees, and so needs payment_cap and daily_cap, in SOL")
        if len({name.casefold() for name in self.payees}) < len(self.payees):
            raise ValueError("has two payees whose names differ only in their case")
        if re.fullmatch(r"\[[\d\s,]+]|[^\W_]{64,}", str(self.key_file)):
            raise ValueError("has a key in key_file, which takes the name of the file that holds it")
        return self


class Public(Section):
    crow: str = "Quill"
    daily_posts: NonNegativeInt = 10
    daily_drafts: NonNegativeInt = 30
    daily_reads: NonNegativeInt = 300
    replies_each: PositiveInt = 3
    read_minutes: Annotated[float, Field(ge=1)] = 15
    timeline_hours: NonNegativeFloat = 6
    measure_hours: PositiveFloat = 24


class Watchdog(Section):
    stall_seconds: Annotated[float, Field(ge=0, le=86_400)] = 120
    job_minutes: PositiveFloat = 120

    @model_validator(mode="after")
    def _check_longer_than_a_sweep(self) -> Self:
        if 0 < self.stall_seconds < 2:
            raise ValueError("needs stall_seconds of at least 2, or 0 to turn it off")
        return self


class Spend(Section):
    daily_tokens: NonNegativeInt = 2_000_000
    daily_dollars: NonNegativeFloat = 5
    nest_tokens: NonNegativeInt | None = None
    nest_dollars: NonNegativeFloat | None = None
    warn_at: Annotated[float, Field(gt=0, le=1)] = 0.8


class Approvals(Section):
    minutes: PositiveFloat = 10
    cool_off_minutes: NonNegativeFloat = 10


class Work(Section):
    confirm_above: PositiveInt = 30
    repeat_hours: NonNegativeFloat = 24
    one_murder_up_to: PositiveInt = 5
    murders: PositiveInt = 4
    turns: PositiveInt = 40
    reviews: PositiveInt = 2
    drafts: PositiveInt = 3
    long_result_chars: PositiveInt = 3000


class Room(Section):
    banter: Literal["off", "light", "lively"] = "light"
    items_a_remark: PositiveInt = 5
    exchanges: PositiveInt = 12
    kept_from_banter: NonNegativeInt = 4
    heartbeat_seconds: PositiveFloat = 30
    quiet_seconds: PositiveFloat = 60
    nudges: PositiveInt = 2
    rounds: PositiveInt = 2
    most_rounds: PositiveInt = 6


class Classifier(Section):
    api_key: Annotated[SecretStr, AfterValidator(_check_key)] | None = None
    base_url: Annotated[str, AfterValidator(_check_url)] | None = None
    name: str | None = None


class Limits(Section):
    items: PositiveInt = 500
    file_bytes: PositiveInt = 5_000_000
    document_bytes: PositiveInt = 25_000_000
    document_pages: PositiveInt = 500
    item_chars: PositiveInt = 20_000
    nesting: PositiveInt = 20
    crows: PositiveInt = 30


class Python(Section):
    seconds: Annotated[float, Field(gt=0, le=86_400)] = 120
    memory_bytes: Annotated[int, Field(ge=10_000_000, le=10**12)] = 500_000_000
    output_chars: Annotated[int, Field(ge=100)] = 10_000
    calls: Annotated[int, Field(ge=20, le=10**8)] = 5000
    files: PositiveInt = 20


class Settings(Section):
    owners: tuple[Annotated[str, AfterValidator(_check_owner)], ...] = ()
    concurrency: PositiveInt = 8
    model: Models = Models()
    embedded: Embedded = Embedded()
    smtp: Smtp = Smtp()
    web: Web = Web()
    mcp: dict[Annotated[str, AfterValidator(_check_server_name)], McpServer] = Field(default_factory=dict)
    python: Python = Python()
    checks: Checks = Checks()
    roost: Roost = Roost()
    watching: Watching = Watching()
    workshop: Workshop = Workshop()
    tuning: Tuning = Tuning()
    vault: Vault = Vault()
    public: Public = Public()
    watchdog: Watchdog = Watchdog()
    spend: Spend = Spend()
    approvals: Approvals = Approvals()
    work: Work = Work()
    room: Room = Room()
    classifier: Classifier = Classifier()
    limits: Limits = Limits()
