"""The tools of planners and builders. A planner reads the base commit, and a builder stays in its worktree."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from pydantic import BaseModel, Field

from crows.agent.context import JobContext
from crows.agent.tools.files import Page
from crows.agent.tools.paging import PAGE, page_of
from crows.agent.tools.tool import A, Output, Tool, ToolError
from crows.agent.tools.writing import Content
from crows.engine.runner import JobError
from crows.features.workshop.context import BuildContext
from crows.features.workshop.plan import owns
from crows.features.workshop.process import run
from crows.wording import excerpt

_MOST_OUTPUT = 6000
_LARGEST_FILE = 2_000_000


class Folder(BaseModel):
    folder: str = Field(default="", description='"" for all')


class Search(BaseModel):
    text: str = Field(min_length=1, description="exact words")


class Edit(BaseModel):
    path: str = Field(min_length=1)
    old: str = Field(min_length=1, description="text that is in the file exactly once")
    new: str


class File(BaseModel):
    path: str = Field(min_length=1)


class Command(BaseModel):
    command: str = Field(min_length=1)


class _CodeTool(Tool[A]):
    effect = "files"

    def __init__(self, ctx: BuildContext) -> None:
        self._ctx = ctx

    def show(self, arguments: A) -> str:
        return "\n".join(f"{name}: {value}" for name, value in arguments)

    async def _git(self, planning: list[str], building: list[str]) -> str:
        """Run one of two git commands: a planner's on the base commit, or a builder's in its worktree."""
        ctx = self._ctx
        git, arguments = (ctx.worktree, building) if ctx.item.craft == "task" else (ctx.copy.git, planning)
        if ctx.item.craft == "task":
            await git.remove_inner_repositories()
        try:
            ran = await git.attempt(*arguments)
        except ValueError:
            raise ToolError("That is no usable name.") from None
        if ran.code and ran.err:
            raise ToolError(ran.err.strip()[:300])
        return ran.out

    @contextmanager
    def _file(self, path: str, *, to_change: bool) -> Iterator[Path]:
        root = self._ctx.worktree.folder
        try:
            file = (root / path).resolve()  # follows links, so one that points outside is refused too
            if not file.is_relative_to(root) or ".git" in map(str.lower, file.relative_to(root).parts):
                raise ToolError(f"{path} is outside the worktree.")
            paths = self._ctx.task.paths
            if to_change and not owns(paths, file.relative_to(root).as_posix()):
                raise ToolError(
                    f"{path} is outside this task's paths ({', '.join(paths)}). If it must change, escalate."
                )
            if file.exists() and not (file.is_file() and file.stat().st_size <= _LARGEST_FILE):
                raise ToolError(f"{path} is no ordinary file of at most {_LARGEST_FILE:,} bytes.")
            yield file
        except (OSError, ValueError, RuntimeError) as error:
            raise ToolError(f"{path}: {getattr(error, 'strerror', None) or 'not a usable text file'}.") from None


def _cut(text: str, advice: str) -> str:
    return text if len(text) <= PAGE else f"{excerpt(text, PAGE)}\n{advice}"


class ListCode(_CodeTool[Folder]):
    name, description, arguments = "list_code", "List the repository's files.", Folder

    async def run(self, ctx: JobContext, arguments: Folder) -> Output:
        where = ["--", arguments.folder.strip("/") or "."]
        planning = ["ls-tree", "-r", "--name-only", self._ctx.build.base, *where]
        listed = await self._git(planning, ["ls-files", "-co", "--exclude-standard", *where])
        return Output(_cut(listed, "List one folder at a time.") or "None.")


class ReadCode(_CodeTool[Page]):
    name, description, arguments = "read_code", "Read a file of the repository.", Page

    async def run(self, ctx: JobContext, arguments: Page) -> Output:
        return Output(page_of(await self.whole(arguments.path), arguments.page))

    async def whole(self, path: str) -> str:
        if self._ctx.item.craft != "task":
            return await self._git(["cat-file", "blob", f"{self._ctx.build.base}:{path.removeprefix('./')}"], [])
        with self._file(path, to_change=False) as file:
            return file.read_bytes().decode()


class SearchCode(_CodeTool[Search]):
    name, description, arguments = "search_code", "Find lines in the repository.", Search

    async def run(self, ctx: JobContext, arguments: Search) -> Output:
        grep, base = ["grep", "-n", "-I", "-i", "-F", "-e", arguments.text], self._ctx.build.base
        found = await self._git([*grep, base], [*grep, "--untracked"])
        lines = [line.removeprefix(f"{base}:")[:200] for line in found.splitlines()]
        return Output(_cut("\n".join(lines), "Search for more exact words.") or "Nothing was found.")


class WriteCode(_CodeTool[Content]):
    name, description, arguments = "write_code", "Write a whole file.", Content

    async def run(self, ctx: JobContext, arguments: Content) -> Output:
        with self._file(arguments.path, to_change=True) as file:
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_bytes(f"{arguments.text.removesuffix(chr(10))}\n".encode())
        return Output("Written.")


class EditCode(_CodeTool[Edit]):
    name, description, arguments = "edit_code", "Replace one passage of a file.", Edit

    async def run(self, ctx: JobContext, arguments: Edit) -> Output:
        with self._file(arguments.path, to_change=True) as file:
            text = file.read_bytes().decode()
            old, new = (
                part.replace("\n", "\r\n") if "\r\n" in text and "\r" not in part else part
                for part in (arguments.old, arguments.new)
            )
            if (times := text.count(old)) != 1:
                raise ToolError(f"That text is in {arguments.path} {times} times, and must be there once.")
            file.write_bytes(text.replace(old, new).encode())
        return Output("Replaced.")


class DeleteCode(_CodeTool[File]):
    name, description, arguments = "delete_code", "Delete a file.", File

    async def run(self, ctx: JobContext, arguments: File) -> Output:
        with self._file(arguments.path, to_change=True) as file:
            file.unlink()
        return Output("Deleted.")


class RunCommand(_CodeTool[Command]):
    name, description, arguments = "run_command", "Run a shell command in the worktree. There is no network.", Command

    def show(self, arguments: Command) -> str:
        return arguments.command

    async def run(self, ctx: JobContext, arguments: Command) -> Output:
        sandbox, seconds = self._ctx.sandbox, self._ctx.settings.workshop.command_seconds
        command = sandbox.wrap(["/bin/sh", "-c", f"exec 2>&1\n{arguments.command}"])
        try:
            ran = await run(command, sandbox.worktree, sandbox.environment, seconds, _MOST_OUTPUT)
        except TimeoutError:
            raise ToolError(f"It was stopped after {seconds:g} s (workshop.command_seconds).") from None
        except (OSError, ValueError) as error:
            raise JobError("fault", f"The command could not be started: {error}.") from None
        if ran.code:
            raise ToolError(f"{ran.out}{ran.err}\nExit status {ran.code}.".strip())
        return Output(ran.out or "It printed nothing.")


class Check(RunCommand):
    """The repository's check. It runs on the commit alone, and what it leaves behind is no part of the work."""

    name = "check"

    async def run(self, ctx: JobContext, arguments: Command) -> Output:
        await self._restore()
        try:
            return await super().run(ctx, arguments)
        finally:
            await self._restore()

    async def _restore(self) -> None:
        tree = self._ctx.worktree
        await tree.remove_inner_repositories()
        await tree("reset", "--quiet", "--hard")
        await tree("clean", "--quiet", "-ffdx")


READING = (ListCode, ReadCode, SearchCode)
BUILDING = (*READING, WriteCode, EditCode, DeleteCode, RunCommand)
