"""`web_search`, through the owner's SearXNG or Brave."""

import html
import re
from functools import partial

import httpx
from pydantic import BaseModel, Field, ValidationError

from crows.agent.context import JobContext
from crows.agent.tools.brave import BravePace
from crows.agent.tools.tool import Output, Tool, ToolError
from crows.clock import Clock
from crows.settings import Web

_RESULTS = 6


class Query(BaseModel):
    query: str = Field(min_length=1, max_length=400, description="a few words")


class _Hit(BaseModel):
    url: str
    title: str | None = None
    content: str | None = None  # SearXNG's snippet
    description: str | None = None  # Brave's


class _Hits(BaseModel):
    results: list[_Hit] = []


class _Answer(_Hits):
    web: _Hits | None = None


class WebSearch(Tool[Query]):
    name = "web_search"
    description = "Search the web for current facts. Open a result before you cite it."
    effect = "read"
    group = "web"
    needs_grant = True
    arguments = Query

    def __init__(self, settings: Web, clock: Clock | None = None) -> None:
        self._settings = settings
        self._pace = None if settings.searxng else BravePace(clock or Clock())

    def show(self, arguments: Query) -> str:
        return f"Search the web for: {arguments.query}"

    async def run(self, ctx: JobContext, arguments: Query) -> Output:
        return await self.search(arguments.query)

    async def search(self, query: str) -> Output:
        answer = await self._ask(query)
        hits = [hit for hit in (answer.web or answer).results if re.fullmatch(r"https?://\S+", hit.url)][:_RESULTS]
        lines = [f"{_plain(hit.title)}\n{hit.url}\n{_plain(hit.content or hit.description)}" for hit in hits]
        return Output("\n\n".join(lines) or "Nothing was found.", found=tuple(hit.url for hit in hits))

    async def _ask(self, query: str) -> _Answer:
        web = self._settings
        if web.searxng or not web.brave_key:
            url, more, headers = f"{web.searxng}/search", {"format": "json"}, {}
            advice = "Check web.searxng, and that json is among the formats in its settings."
        else:
            url, more = f"{web.brave_url}/web/search", {"count": str(_RESULTS)}
            headers = {"X-Subscription-Token": web.brave_key.get_secret_value(), "Accept": "application/json"}
            advice = "Check BRAVE_API_KEY and its plan."
        try:
            async with httpx.AsyncClient(timeout=web.timeout_seconds) as http:
                request = partial(http.get, url, params={"q": query, **more}, headers=headers)
                response = await (self._pace.send(request) if self._pace else request())
            if not response.is_success:
                raise ToolError(f"The search service answered HTTP {response.status_code}. {advice}")
            return _Answer.model_validate_json(response.content)
        except (httpx.HTTPError, ValidationError) as error:
            raise ToolError(f"The search service gave no results ({type(error).__name__}). {advice}") from None


def _plain(text: str | None) -> str:
    return " ".join(html.unescape(re.sub(r"</?\w+>", "", text or "")).split())[:300]
