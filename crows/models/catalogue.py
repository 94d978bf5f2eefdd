"""What an endpoint publishes about its models. Each kind of server is known by its answers, not by its host."""

import asyncio
import math
import re
import time
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any
from urllib.parse import quote

import httpx

from crows.models.errors import ModelError, unreachable
from crows.models.profile import Profile
from crows.models.refusals import explain, read_error

Row = dict[str, Any]

_LEAST_WINDOW = 1024  # Groq gives its speech models and its filters windows of a few hundred tokens
_MOST_PAGES = 50


@dataclass(frozen=True)
class Listing:
    """One model. None stands for what is not published."""

    name: str
    window: int | None = None
    pictures: bool | None = None
    input_price: float | None = None
    """In dollars a million tokens."""
    output_price: float | None = None
    slots: int | None = None
    """How many calls are served at once."""
    widen: str = field(default="", compare=False)
    """How to get a larger window, where the server's owner chooses it."""


async def list_models(profile: Profile, http: httpx.AsyncClient) -> list[Listing]:
    """The endpoint's chat models, with the newest first where they are dated."""
    source = _Source(profile, http)
    rows = await source.list_rows()
    owners = {str(row.get("owned_by")) for row in rows}
    # These three say what a model is for only in lists of their own.
    if "xai" in owners:
        rows = _rows(await source.try_for(profile.url("/language-models")), "models") or rows
    elif "organization_owner" in owners:
        rows = _add(rows, await _list_lm_studio(source))
    elif "library" in owners:
        rows = _add(rows, _rows(await source.try_for(f"{source.root}/api/tags"), "models"))
    rows.sort(key=lambda row: (_count(row.get("created")) or 0, str(row.get("created_at"))), reverse=True)
    listings = {_name(row): _read(row) for row in rows if _chats(row)}

    def keep_writers() -> list[Listing]:
        return [listing for name, listing in listings.items() if name and _look_up(profile, name)[1]]

    return await asyncio.to_thread(keep_writers)


async def describe(profile: Profile, http: httpx.AsyncClient, name: str, *, seconds: float = 5) -> Listing:
    """What can be learned about one model. Ollama and LM Studio give the window only while the model is loaded."""
    source, listing = _Source(profile, http), Listing(name)
    with suppress(ModelError, TimeoutError):
        async with asyncio.timeout(seconds):
            row = await source.find_row(name)
            listing = _read(row)
            if row.get("owned_by") == "xai":
                listing = _read(row | await source.try_for(profile.url(f"/language-models/{quote(_name(row))}")))
            elif listing.window is None and profile.api == "compatible" and source.root != profile.base_url:
                for read_server in (_read_ollama, _read_llama_cpp, _read_lm_studio):
                    if served := await read_server(source, name or _name(row)):
                        listing = served
                        break
    window = listing.window or (await asyncio.to_thread(_look_up, profile, name))[0]
    return replace(listing, name=name or listing.name, window=window)


class _Source:
    def __init__(self, profile: Profile, http: httpx.AsyncClient) -> None:
        self._profile, self._http = profile, http
        address = profile.base_url or ""
        self.root = address.removesuffix("/v1")
        """Where a local server has its own routes."""
        key = profile.api_key
        headers, self._path = {"authorization": key and f"Bearer {key}"}, "/models"
        if profile.api == "anthropic":
            headers = {"x-api-key": key, "anthropic-version": "2023-06-01"}
            self._path = "/models" if address.endswith("/v1") else "/v1/models"
        elif profile.api == "google":
            headers = {"x-goog-api-key": key}
            self._path = "/models" if re.search(r"/v1\w*$", address) else "/v1beta/models"
        self._headers = httpx.Headers({name: value for name, value in headers.items() if value})
        self._headers.update(profile.headers)

    async def fetch(self, url: str, query: Row | None = None, sent: Row | None = None) -> object:
        try:
            answer = await self._http.request(
                "POST" if sent else "GET",
                httpx.URL(url).copy_merge_params(query) if query else url,
                json=sent,
                headers=self._headers,
                timeout=httpx.Timeout(20, connect=10),
                follow_redirects=False,
            )
        except (httpx.HTTPError, httpx.InvalidURL, UnicodeError) as error:
            raise unreachable(self._profile, error) from None
        body = None
        with suppress(ValueError, RecursionError):
            body = answer.json()
        if answer.is_success and not (isinstance(body, dict) and "error" in body and read_error(body)):
            return body
        raise explain(
            self._profile, answer.status_code, answer.headers, body, model="", now=time.time(), has_answered=False
        )

    async def try_for(self, url: str, query: Row | None = None, sent: Row | None = None) -> Row:
        """The answer of a route that this server may not have."""
        with suppress(ModelError):
            if isinstance(body := await self.fetch(url, query, sent), dict):
                return body
        return {}

    async def list_rows(self) -> list[Row]:
        sizes: dict[str, Row] = {"anthropic": {"limit": 1000}, "google": {"pageSize": 1000}}
        query, rows = sizes.get(self._profile.api, {}), []
        for _ in range(_MOST_PAGES):
            page = await self.fetch(self._profile.url(self._path), query)
            page = {"data": page} if isinstance(page, list) else page  # Together's is a bare list
            if not (isinstance(page, dict) and page.keys() & {"data", "models"}):
                raise ModelError(f"{self._profile.where} did not answer with a list of models.")
            rows += _rows(page, "data") or _rows(page, "models")
            if page.get("nextPageToken"):
                cursor = {"pageToken": str(page["nextPageToken"])}
            elif page.get("has_more") and page.get("last_id"):
                cursor = {"after_id" if self._profile.api == "anthropic" else "after": str(page["last_id"])}
            else:
                break
            if query | cursor == query:  # a server that ignores the cursor would give this page for ever
                break
            query = query | cursor
        return rows

    async def find_row(self, name: str) -> Row:
        if self._profile.api in ("anthropic", "google"):  # these take an alias, which their lists leave out
            return await self.try_for(self._profile.url(f"{self._path}/{quote(name.removeprefix('models/'))}"))
        rows = await self.list_rows()
        # OpenRouter takes a suffix such as `:nitro` on any name, and lists few of them.
        for wanted in (name, name.rpartition(":")[0]):
            for row in rows:
                if wanted and (wanted == _name(row) or _has(row.get("aliases"), wanted)):
                    return row
        return rows[0] if len(rows) == 1 and not name else {}


async def _read_ollama(source: _Source, name: str) -> Listing | None:
    running = await source.try_for(f"{source.root}/api/ps")
    if "models" not in running:
        return None
    shown = await source.try_for(f"{source.root}/api/show", sent={"model": name})
    names = (name.lower(), f"{name.lower()}:latest")
    served = [row.get("context_length") for row in _rows(running, "models") if _name(row).lower() in names]
    served += map(int, re.findall(r"^num_ctx\s+(\d{1,9})\b", str(shown.get("parameters")), re.MULTILINE))
    # The trained length only caps what is served, except in Ollama's cloud, which serves all of it.
    if any(served) or shown.get("remote_host"):
        served.append(_at(shown, "model_info", f"{_at(shown, 'model_info', 'general.architecture')}.context_length"))
    return Listing(
        name,
        window=min(filter(None, map(_count, served)), default=None),
        pictures=_has(shown.get("capabilities"), "vision"),
        widen="Raise the context length in Ollama's settings, or start it with OLLAMA_CONTEXT_LENGTH=32768.",
    )


async def _read_llama_cpp(source: _Source, name: str) -> Listing | None:
    # A router has to be told which model, and would load it to answer.
    props = await source.try_for(f"{source.root}/props", {"model": name, "autoload": "false"})
    if "default_generation_settings" not in props:
        return None
    return Listing(
        name,
        window=_count(_at(props, "default_generation_settings", "n_ctx")),
        pictures=_flag(_at(props, "modalities", "vision")),
        slots=_count(props.get("total_slots")),
        widen="Start llama-server with a larger --ctx-size, or with fewer slots (--parallel) to share it.",
    )


async def _read_lm_studio(source: _Source, name: str) -> Listing | None:
    row = next((row for row in await _list_lm_studio(source) if row["id"] == name), None)
    if row is None:
        return None
    widen = "In LM Studio, load the model with a larger context length."
    return replace(_read(row), slots=_count(row.get("parallel")), widen=widen)


async def _list_lm_studio(source: _Source) -> list[Row]:
    """Its rows without `max_context_length`, which is what a model was trained for and not what is served."""
    rows = [
        {"id": instance.get("id"), "type": model.get("type"), "capabilities": model.get("capabilities")}
        | {key: _at(instance, "config", key) for key in ("context_length", "parallel")}
        for model in _rows(await source.try_for(f"{source.root}/api/v1/models"), "models")
        for instance in _rows(model, "loaded_instances") or [{"id": model.get("key")}]
    ]
    return rows or [  # before LM Studio 0.4
        {"id": model.get("id"), "type": model.get("type"), "context_length": model.get("loaded_context_length")}
        | {"capabilities": {"vision": model.get("type") == "vlm"}}
        for model in _rows(await source.try_for(f"{source.root}/api/v0/models"), "data")
    ]


def _read(row: Row) -> Listing:
    windows = (
        "max_input_tokens",  # Anthropic
        "inputTokenLimit",  # Google
        "max_model_len",  # vLLM
        "context_length",  # OpenRouter, xAI, Together
        "context_window",  # Groq
        "max_context_length",  # Mistral
    )
    sights = (
        _flag(_at(row, "capabilities", "image_input", "supported")),  # Anthropic
        _flag(_at(row, "capabilities", "vision")),  # Mistral, LM Studio
        _has(row.get("capabilities"), "vision"),  # Ollama
        _has(_at(row, "architecture", "input_modalities") or row.get("input_modalities"), "image"),  # OpenRouter, xAI
    )
    return Listing(
        _name(row),
        window=next(filter(None, (_count(row.get(key)) for key in windows)), None),
        pictures=next((sight for sight in sights if sight is not None), None),
        input_price=_read_price(row, "prompt"),
        output_price=_read_price(row, "completion"),
        widen="Start vLLM with a larger --max-model-len." if "max_model_len" in row else "",
    )


def _read_price(row: Row, side: str) -> float | None:
    """OpenRouter gives dollars a token, or -1 where that varies. xAI gives cents for 100 million."""
    for figure, scale in ((_at(row, "pricing", side), 1e6), (_at(row, f"{side}_text_token_price"), 1e-4)):
        with suppress(ValueError, OverflowError):
            if type(figure) in (str, int, float) and 0 <= (dollars := float(figure) * scale) < math.inf:
                return round(dollars, 6)
    return None


def _chats(row: Row) -> bool:
    """False where a row says that its model is for something else, or is gone."""
    signs = (
        row.get("active"),  # Groq
        row.get("lifecycle") != "retired",  # Anthropic
        _at(row, "capabilities", "completion_chat"),  # Mistral
        _has(row.get("capabilities"), "completion") or _has(row.get("capabilities"), "embedding") is not True,  # Ollama
        _has(row.get("supportedGenerationMethods"), "generateContent"),  # Google
        _has(_at(row, "architecture", "output_modalities") or row.get("output_modalities"), "text"),
        row.get("type") not in ("embedding", "embeddings", "image", "audio", "moderation", "rerank"),
        (_read(row).window or _LEAST_WINDOW) >= _LEAST_WINDOW,
    )
    return not any(sign is False for sign in signs)


def _look_up(profile: Profile, name: str) -> tuple[int | None, bool]:
    """A model's window in the table of prices, and whether it may write text, which OpenAI's own list does not say."""
    if not (profile.base_url or "").startswith("https://"):
        return None, True

    from genai_prices import Usage, calc_price

    try:
        found = calc_price(Usage(output_tokens=1000), name.removeprefix("models/"), provider_api_url=profile.base_url)
    except (LookupError, ValueError):
        return None, True
    free = not any(vars(found.model_price).values())
    return found.model.context_window, free or found.output_price > 0


def _add(rows: list[Row], more: list[Row]) -> list[Row]:
    named = {_name(row): row for row in more}
    return [row | named.get(_name(row), {}) for row in rows]


def _name(row: Row) -> str:
    name = row.get("id") or str(row.get("name") or "").removeprefix("models/")
    return name if isinstance(name, str) and name.isprintable() else ""


def _rows(page: Row, key: str) -> list[Row]:
    return [row for row in page[key] if isinstance(row, dict)] if isinstance(page.get(key), list) else []


def _at(value: Any, *keys: str) -> Any:
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def _has(values: object, value: str) -> bool | None:
    return value in values if isinstance(values, list) else None


def _flag(value: object) -> bool | None:
    return value if isinstance(value, bool) else None


def _count(value: object) -> int | None:
    return value if type(value) is int and value > 0 else None
