"""`list_files` and `read_file`: the nest's folder, and what people attached."""

from pydantic import BaseModel, Field

from crows.agent.context import JobContext
from crows.agent.tools.paging import page_of
from crows.agent.tools.tool import Output, Tool

_MOST_LISTED = 200


class Nothing(BaseModel):
    pass


class Page(BaseModel):
    path: str = Field(min_length=1)
    page: int = Field(default=1, ge=1, description='"1", unless you are reading on')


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


class ReadFile(Tool[Page]):
    name = "read_file"
    description = "Read one of this nest's files."
    effect = "read"
    arguments = Page

    def show(self, arguments: Page) -> str:
        return f"Read {arguments.path}, page {arguments.page}"

    async def run(self, ctx: JobContext, arguments: Page) -> Output:
        return Output(page_of((await ctx.files.read(arguments.path)).text, arguments.page))
