"""`list_files` and `read_file`: the nest's folder, and what people attached."""

import asyncio

from pydantic import BaseModel, Field

from crows.agent.context import JobContext
from crows.agent.ranking import passages
from crows.agent.tools.paging import PageNumber, page_of, page_size
from crows.agent.tools.tool import Output, Tool, ToolError
from crows.documents.document import Unreadable
from crows.documents.reading import draw_pages

_MOST_LISTED = 200
_SCANS_A_PAGE = 5


class Nothing(BaseModel):
    pass


class Page(BaseModel):
    path: str = Field(min_length=1)
    page: PageNumber = 1


class ListFiles(Tool[Nothing]):
    name = "list_files"
    description = "List this nest's files."
    effect = "read"
    arguments = Nothing

    def show(self, arguments: Nothing) -> str:
        return "List this nest's files"

    async def run(self, ctx: JobContext, arguments: Nothing) -> Output:
        names = ctx.files.paths()
        more = [f"(and {len(names) - _MOST_LISTED} more)"] if len(names) > _MOST_LISTED else []
        return Output("\n".join(names[:_MOST_LISTED] + more) or "There are no files yet.")


class Reading(Page):
    find: str = Field(default="", description='"", or words to look for in a long file')


class ReadFile(Tool[Reading]):
    name = "read_file"
    description = "Read one of this nest's files: text, a document or a picture."
    effect = "read"
    arguments = Reading

    def show(self, arguments: Reading) -> str:
        return f"Read {arguments.path}" + (f" for: {arguments.find}" if arguments.find else f", page {arguments.page}")

    async def run(self, ctx: JobContext, arguments: Reading) -> Output:
        document, size = await ctx.files.read(arguments.path), await page_size(ctx)
        if arguments.find and document.text:
            return Output(await asyncio.to_thread(passages, document.text, arguments.find, size))
        if not (document.pictures or document.scans):
            return Output(page_of(document.text, arguments.page, size) or "It is empty.")
        # Its scanned pages follow its text, a few to a page.
        of_text = -(-len(document.text) // size) if document.scans else 0
        pages = of_text + max(1, -(-len(document.scans) // _SCANS_A_PAGE))
        if arguments.page <= of_text:
            text = document.text[(arguments.page - 1) * size :][:size]
            return Output(f"{text}\n(page {arguments.page} of {pages}; its scans start at page {of_text + 1})")
        if ctx.models["worker"].profile.pictures is False:
            raise ToolError(f"This model cannot see pictures, so {arguments.path} cannot be read. Tell the person.")
        number = f"(page {arguments.page} of {pages})"
        if arguments.page > pages:
            return Output(number)
        scans = document.scans[(arguments.page - of_text - 1) * _SCANS_A_PAGE :][:_SCANS_A_PAGE]
        try:
            pictures = await draw_pages(ctx.files.locate(arguments.path), scans) if scans else document.pictures
        except Unreadable as error:
            raise ToolError(f"{arguments.path} could not be read. {error}") from None
        shown = f"The scans of its pages {', '.join(map(str, scans))}" if scans else "The picture"
        urls = tuple(one.data_url for one in pictures)
        return Output(f"{shown} follow{'s' * (not scans)}.\n{number}", pictures=urls)
