"""`read_page`: a web page with its links, or a linked document, table or picture."""

import asyncio
import hashlib
import re
from pathlib import PurePosixPath
from typing import TYPE_CHECKING

from pydantic import BaseModel, Field

from crows.agent.context import JobContext
from crows.agent.tools.links import find_addresses
from crows.agent.tools.paging import PageNumber, page_of, page_size
from crows.agent.tools.tool import Output, Tool, ToolError
from crows.documents.document import WEB_PAGE, Document, Unreadable
from crows.documents.reading import read_content
from crows.settings import Web

if TYPE_CHECKING:
    from crows.agent.tools.fetch import Fetched, Resolve

_MOST_FOUND = 500
_LONGEST_ADDRESS = 2000


class Address(BaseModel):
    url: str = Field(pattern=r"^\S+$", max_length=_LONGEST_ADDRESS)
    page: PageNumber = 1


class ReadPage(Tool[Address]):
    name = "read_page"
    description = "Read a web page, document, table or picture at an address from the person, a search or a page."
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

        address, limits, seconds = self.address(arguments), ctx.settings.limits, self._settings.timeout_seconds
        try:
            async with asyncio.timeout(seconds):
                got = await fetch(address, self._settings, self.resolve or resolve_by_dns, limits.document_bytes)
            document = await read_content(got.body, got.name, limits, got.url)
        except TimeoutError:
            raise ToolError(f"The page took over {seconds:g} s (web.timeout_seconds).") from None
        except Unreadable as error:
            raise ToolError(f"It could not be read. {error}") from None
        shown = page_of(document.text, arguments.page, await page_size(ctx))
        lines = [await _introduce(ctx, got, document), shown]
        if got.cut:
            lines.append(f"(Only its first {len(got.body):,} bytes were read: web.page_bytes.)")
        return Output(
            "\n".join(filter(None, lines)),
            opened=(got.url, address),
            found=_addresses(document, shown),
            pictures=tuple(one.data_url for one in document.pictures if arguments.page == 1),
        )


async def _introduce(ctx: JobContext, got: "Fetched", document: Document) -> str:
    if document.kind == "table":
        name = PurePosixPath(re.sub(r"[^\w.-]+", "-", got.name).strip(".-") or "table")
        # Many exports share a name, and one must not replace another.
        mark = (await asyncio.to_thread(hashlib.sha256, got.body)).hexdigest()[:6]
        saved = await ctx.files.save(f"downloads/{name.stem[:50]}-{mark}{name.suffix[:8]}", got.body)
        return f"({document.about}. Saved as {saved.path}, where code can read every row.)"
    if document.kind == "text" or document.about == WEB_PAGE:
        return ""
    drawn = ", ".join(str(one.page) for one in document.pictures if one.page)
    return f"({document.about}" + (f". The pictures are of page {drawn}.)" if drawn else ")")


def _addresses(document: Document, shown: str) -> tuple[str, ...]:
    """The page's addresses, up to a limit. Those that the crow can see come first."""
    links = document.links[: 20 * _MOST_FOUND]
    found = dict.fromkeys([*(link for link in links if link in shown), *find_addresses(shown), *links])
    return tuple(link for link in found if len(link) <= _LONGEST_ADDRESS)[:_MOST_FOUND]
