"""`read_page`: the main text of a web page."""

import asyncio
from typing import TYPE_CHECKING

from pydantic import BaseModel, Field

from crows.agent.context import JobContext
from crows.agent.tools.paging import page_of
from crows.agent.tools.tool import Output, Tool, ToolError
from crows.settings import Web

if TYPE_CHECKING:
    from crows.agent.tools.fetch import Resolve

_HTML = ("text/html", "application/xhtml+xml")


class Address(BaseModel):
    url: str = Field(pattern=r"^\S+$", max_length=2000)
    page: int = Field(default=1, ge=1, description='"1", unless you are reading on')


class ReadPage(Tool[Address]):
    name = "read_page"
    description = "Read a web page whose address the person or a search gave."
    effect = "read"
    group = "web"
    arguments = Address

    def __init__(self, settings: Web) -> None:
        self._settings = settings
        self.resolve: Resolve | None = None

    def address(self, arguments: Address) -> str:
        return arguments.url if "://" in arguments.url else f"https://{arguments.url}"

    def show(self, arguments: Address) -> str:
        return f"Open {self.address(arguments)}" + (f", page {arguments.page}" if arguments.page > 1 else "")

    async def run(self, ctx: JobContext, arguments: Address) -> Output:
        from crows.agent.tools.fetch import fetch, resolve_by_dns

        most, seconds = self._settings.page_bytes, self._settings.timeout_seconds
        try:
            async with asyncio.timeout(seconds):
                got = await fetch(self.address(arguments), self._settings, self.resolve or resolve_by_dns)
                text = await asyncio.to_thread(_extract, got.kind, got.charset, got.body[:most])
        except TimeoutError:
            raise ToolError(f"The page took over {seconds:g} s (web.timeout_seconds).") from None
        cut = f"\n(Only its first {most:,} bytes were read: web.page_bytes.)" if len(got.body) > most else ""
        return Output(f"{page_of(text, arguments.page)}{cut}", opened=(got.url, self.address(arguments)))


def _extract(kind: str, charset: str | None, body: bytes) -> str:
    import trafilatura
    from trafilatura.utils import decode_file

    if not (kind in _HTML or kind.startswith("text/") or kind.endswith(("json", "xml"))):
        raise ToolError(f"That is no page of text, but {kind}.")
    try:
        # Given bytes that are themselves an archive, trafilatura would unpack them past our bound.
        source = body.decode(charset or "utf-8", "replace" if charset else "strict")
    except (UnicodeError, LookupError):
        source = decode_file(b" " + body)
    text = trafilatura.extract(source, include_comments=False) if kind in _HTML else source
    if not text or not text.strip():
        raise ToolError("The page has no text that can be read without a browser.")
    return text.strip()
