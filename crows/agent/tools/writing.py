"""`write_file`: a file for the person, or a note among the nest's files."""

from pydantic import BaseModel, Field

from crows.agent.context import JobContext
from crows.agent.tools.tool import Output, Tool


class Content(BaseModel):
    path: str = Field(min_length=1, description="such as notes/plan.md")
    text: str


class WriteFile(Tool[Content]):
    name = "write_file"
    description = "Save a text file in this nest, replacing any of that name. Only when the task asks for a file."
    effect = "files"
    arguments = Content

    def show(self, arguments: Content) -> str:
        return f"File: {arguments.path}\n\n{arguments.text}"

    async def run(self, ctx: JobContext, arguments: Content) -> Output:
        return Output(
            f"Saved {arguments.path}.", files=(await ctx.files.save(arguments.path, arguments.text.encode()),)
        )
