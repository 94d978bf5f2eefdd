"""`read_earlier`: the parts of a long item or conversation that prompts no longer hold word for word."""

import asyncio

from pydantic import BaseModel, Field

from crows.agent.context import JobContext
from crows.agent.conversation import conversation_in, entries_of
from crows.agent.host import row_of
from crows.agent.ranking import passages
from crows.agent.tools.paging import PageNumber, page_of, page_size
from crows.agent.tools.tool import Output, Tool
from crows.domain.items.trail import summed_steps
from crows.domain.nests.talks import Talk


class Wanted(BaseModel):
    find: str = Field(default="", description='words to look for, or "" for all of it')
    page: PageNumber = 1


class ReadEarlier(Tool[Wanted]):
    name = "read_earlier"
    description = "Read the earlier part of this work or conversation, which is no longer in view."
    effect = "read"
    arguments = Wanted

    def show(self, arguments: Wanted) -> str:
        return "Read the earlier part" + (f" for: {arguments.find}" if arguments.find else f", page {arguments.page}")

    async def run(self, ctx: JobContext, arguments: Wanted) -> Output:
        row, size = row_of(ctx.db, ctx.job), await page_size(ctx)
        parts = [f"{step.who}: {step.text}" for step in summed_steps(ctx.db, row)]
        if isinstance(row, Talk):
            parts[:0] = map(str, entries_of(ctx.db, row.thread, 0, conversation_in(ctx.db, row.thread, row.line).start))
        text = "\n\n".join(parts) or "All of it is still in view."
        if arguments.find:
            return Output(await asyncio.to_thread(passages, text, arguments.find, size))
        return Output(page_of(text, arguments.page, size))
