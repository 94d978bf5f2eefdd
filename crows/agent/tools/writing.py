"""`write_file`: a file for the person, of the kind that its name says."""

from datetime import UTC, datetime
from functools import partial

from pydantic import BaseModel, Field

from crows.agent.context import JobContext
from crows.agent.nest_files import NestFiles
from crows.agent.tools.tool import Output, Tool, ToolError
from crows.documents.making.made import CannotMake
from crows.documents.making.make import from_text


class Content(BaseModel):
    path: str = Field(min_length=1, description="such as notes/plan.md")
    text: str


class WriteFile(Tool[Content]):
    name = "write_file"
    description = (
        "Make a file, which the person receives: .docx from Markdown, .xlsx or .csv from CSV, .ics, or text. "
        "Only when the task asks for a file."
    )
    effect = "files"
    arguments = Content

    def show(self, arguments: Content) -> str:
        return f"File: {arguments.path}\n\n{arguments.text}"

    async def run(self, ctx: JobContext, arguments: Content) -> Output:
        path, now = arguments.path, datetime.fromtimestamp(ctx.clock.now(), UTC)
        try:
            made = await from_text(path, arguments.text, now, partial(read_bytes, ctx.files))
        except CannotMake as error:
            raise ToolError(f"{path} could not be made. {error}") from None
        return Output(f"Saved {path} ({made.about}).", files=(await ctx.files.save(path, made.data),))


def read_bytes(files: NestFiles, path: str) -> bytes:
    files.measure(path)  # which refuses one that is too large
    try:
        return files.locate(path).read_bytes()
    except OSError as error:
        raise ToolError(f"{path}: {error.strerror}.") from None
