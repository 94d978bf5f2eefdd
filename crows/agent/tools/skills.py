"""`open_skill`: a skill's instructions, or one of its files."""

import asyncio
import posixpath
from collections.abc import Sequence
from pathlib import Path

from pydantic import BaseModel, Field

from crows.agent.context import JobContext
from crows.agent.moves import optional
from crows.agent.skills import Skill, is_main_file
from crows.agent.tools.paging import PageNumber, page_of, page_size
from crows.agent.tools.tool import Output, Tool, ToolError
from crows.documents.document import Unreadable
from crows.documents.reading import read_document
from crows.wording import shorten

_MOST_LISTED = 60
_LIMITS = (
    "A skill grants no tool. Its scripts and commands cannot be run here as they are: "
    "do what they do with the tools that you have, and say what you could not."
)


class SkillPage(BaseModel):
    name: str = Field(min_length=1)
    file: str = Field(default="", description='one of its files, or "" for its instructions')
    page: PageNumber = 1


class OpenSkill(Tool[SkillPage]):
    name = "open_skill"
    description = "Read a skill that fits the task, before you start on it."
    effect = "read"
    arguments = SkillPage

    def __init__(self, skills: Sequence[Skill]) -> None:
        self.skills = skills

    def read(self, given: dict[str, object]) -> SkillPage:
        return super().read({**given, "file": optional(given, "file")})

    def show(self, arguments: SkillPage) -> str:
        file = f"{arguments.file} of " if arguments.file else ""
        return f"Open {file}the skill {arguments.name}, page {arguments.page}"

    async def run(self, ctx: JobContext, arguments: SkillPage) -> Output:
        skill, size = self._named(arguments.name), await page_size(ctx)
        files = await asyncio.to_thread(skill.files)
        path = posixpath.normpath(arguments.file.replace("\\", "/"))
        if path == "." or is_main_file(path):
            parts = [f"The skill {skill.name}. {_LIMITS}", skill.instructions, _listing(list(files))]
            return Output(page_of("\n\n".join(filter(None, parts)), arguments.page, size))
        if (file := _find_file(files, path)) is None:
            near = [one for one in files if one.startswith(f"{path}/")] or list(files)
            raise ToolError(f"The skill {skill.name} has no file {shorten(arguments.file)}. {_listing(near)}".strip())
        try:
            document = await read_document(file, path, ctx.settings.limits)
        except Unreadable as error:
            raise ToolError(f"{path} could not be read. {error}") from None
        pictures = tuple(one.data_url for one in document.pictures if arguments.page == 1)
        return Output(page_of(document.text or f"{path}: {document.about}", arguments.page, size), pictures=pictures)

    def _named(self, name: str) -> Skill:
        known = {skill.folder.name.casefold(): skill for skill in self.skills}
        known |= {skill.name.casefold(): skill for skill in self.skills}
        if skill := known.get(name.strip().casefold()):
            return skill
        names = shorten(", ".join(skill.name for skill in self.skills), 2000)
        raise ToolError(f"There is no skill {shorten(name)}. There are: {names}.")


def _find_file(files: dict[str, Path], path: str) -> Path | None:
    """The file at this path, in any letter case: skills that were written on a Mac do not keep to one."""
    return files.get(path) or next((file for one, file in files.items() if one.casefold() == path.casefold()), None)


def _listing(paths: list[str]) -> str:
    more = [f"(and {len(paths) - _MOST_LISTED} more)"] if len(paths) > _MOST_LISTED else []
    return "\n".join(["Its files, which open_skill reads:", *paths[:_MOST_LISTED], *more]) if paths else ""
