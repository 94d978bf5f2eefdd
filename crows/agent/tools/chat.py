"""`read_chat`: what was said in the nest's own channel."""

from collections.abc import Iterable, Sequence
from datetime import datetime
from typing import cast

from pydantic import BaseModel, Field

from crows.agent.asker import zone_of_job
from crows.agent.context import JobContext
from crows.agent.tools.attachments import safe_name
from crows.agent.tools.links import find_addresses
from crows.agent.tools.paging import PageNumber, page_of, page_size
from crows.agent.tools.tool import Output, Tool, ToolError
from crows.domain.nests.nest import Nest
from crows.events.people import Attachment, Place
from crows.port import Earlier, ReadsBack, TryLater, Undeliverable
from crows.redaction import redact

MOST_MESSAGES = 300
_MOST_FILES = 10


class Span(BaseModel):
    hours: float = Field(default=24, gt=0, le=24 * 366, description='how far back, such as "24"')
    message: str = Field(default="", pattern=r"^[\w.-]*$", description='"", or an id, for its thread and files')
    page: PageNumber = 1


def reader_for(ctx: JobContext) -> ReadsBack | None:
    """The platform's way to read back, if it has one and the nest allows it."""
    nest = ctx.db.get(Nest, ctx.job.nest)
    adapter = ctx.adapters.get(nest.platform)
    return cast(ReadsBack, adapter) if nest.reads and hasattr(adapter, "read_channel") else None


def within_reach(ctx: JobContext, tools: Iterable[str]) -> list[str]:
    """These tools, less `read_chat` where there is no chat to read."""
    return [name for name in tools if name != ReadChat.name or reader_for(ctx)]


async def fetch_files(ctx: JobContext, messages: Sequence[Earlier]) -> list[Attachment]:
    """The newest of other people's files on these messages. Each of the rest has a fault that says so."""
    shared = [file for one in messages if not one.own for file in one.files]
    fault = f"Only the newest {_MOST_FILES} files of a thread are fetched. Attach it again."
    older = [Attachment(name=file.name, text="", fault=fault) for file in shared[:-_MOST_FILES]][-_MOST_FILES:]
    fetched = [await file.fetch() for file in shared[-_MOST_FILES:]]
    return older + [one.model_copy(update={"text": redact(one.text, ctx.secrets), "as_list": ""}) for one in fetched]


class ReadChat(Tool[Span]):
    name = "read_chat"
    description = "Read this channel's recent messages, or one thread of it."
    effect = "read"
    arguments = Span

    def show(self, arguments: Span) -> str:
        span = f"the thread {arguments.message}" if arguments.message else f"the last {arguments.hours:g} hours"
        return f"Read {span} of this channel"

    async def run(self, ctx: JobContext, arguments: Span) -> Output:
        if (reader := reader_for(ctx)) is None:
            raise ToolError("This chat cannot be read back. Ask the person to paste what you need.")
        try:
            messages = await _read(ctx, reader, arguments)
        except (TryLater, Undeliverable) as error:
            raise ToolError(f"The chat could not be read: {error}") from None
        files = await fetch_files(ctx, messages) if arguments.message and arguments.page == 1 else []
        lines = [f"(Only the newest {MOST_MESSAGES} messages.)"] * (len(messages) >= MOST_MESSAGES)
        lines += [_describe(ctx, one) for one in messages] or ["Nothing was said in that time."]
        fetched = f"\nread_file now opens: {', '.join(safe_name(file.name) for file in files)}" if files else ""
        # An address in a crow's own post may be one that a model made up.
        found = tuple(link for one in messages if not one.own for link in find_addresses(one.text))
        text = page_of("\n".join(lines), arguments.page, await page_size(ctx))
        return Output(text + fetched, found=found, attached=tuple(files))


async def _read(ctx: JobContext, reader: ReadsBack, span: Span) -> Sequence[Earlier]:
    nest = ctx.db.get(Nest, ctx.job.nest)
    place = Place(platform=nest.platform, channel=nest.channel, direct=nest.direct)
    if not span.message:
        return await reader.read_channel(place, ctx.clock.now() - span.hours * 3600, MOST_MESSAGES)
    try:
        if thread := await reader.read_thread(place.model_copy(update={"thread": span.message}), MOST_MESSAGES):
            return thread
    except Undeliverable:
        pass  # it may be a message with no thread
    return await reader.read_quoted(place, span.message)


def _describe(ctx: JobContext, one: Earlier) -> str:
    more = [f"{one.replies} replies"] * bool(one.replies) + [f"file {file.name}" for file in one.files]
    tail = f" [{', '.join(more)}; id {one.message}]" if more else ""
    return f"[{datetime.fromtimestamp(one.at, zone_of_job(ctx)):%a %d %b %H:%M}] {one.speaker}: {one.text}{tail}"
