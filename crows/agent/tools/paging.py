"""Long text, a page at a time."""

import re
from typing import Annotated

from pydantic import Field

from crows.agent.context import JobContext
from crows.agent.prompt_size import room_in_chars

PAGE, LONGEST_PAGE, _SMALL_PAGE = 6000, 24_000, 2300
PageNumber = Annotated[int, Field(ge=1, description='"1", unless you are reading on')]


async def page_size(ctx: JobContext) -> int:
    """The characters of one page. Several fit the worker's window together."""
    model = ctx.models["worker"]
    return _SMALL_PAGE if model.profile.small else min(LONGEST_PAGE, await room_in_chars(model) // 4)


def page_of(text: str, page: int, size: int = PAGE) -> str:
    pages, part = -(-len(text) // size), text[(page - 1) * size :][:size]
    return f"{part}\n(page {page} of {pages})" if pages > 1 or page > 1 else part


def without_page_number(page: str) -> str:
    return re.sub(r"\n\(page \d+ of \d+\)\Z", "", page)
