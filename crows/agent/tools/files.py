"""The nest's own files: a folder that no path can leave."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from pydantic import BaseModel, Field

from crows.agent.tools.tool import A, Output, Tool, ToolError

_PAGE = 6000
_MOST_LISTED = 200


def page_of(text: str, page: int) -> str:
    pages, part = -(-len(text) // _PAGE), text[(page - 1) * _PAGE :][:_PAGE]
    return f"{part}\n(page {page} of {pages})" if pages > 1 or page > 1 else part


class Nothing(BaseModel):
    pass


class Page(BaseModel):
    path: str = Field(min_length=1)
    page: int = Field(default=1, ge=1, description='"1", unless you are reading on')


class Content(BaseModel):
    path: str = Field(min_length=1, description="such as notes/plan.md")
    text: str


class _FileTool(Tool[A]):
    def __init__(self, nests: Path, most_bytes: int) -> None:
        self._nests = nests
        self._most_bytes = most_bytes

    @contextmanager
    def _inside(self, nest: int, path: str) -> Iterator[Path]:
        folder = (self._nests / str(nest)).resolve()
        try:
            target = (folder / path).resolve()  # follows links, so one that points outside is refused too
            if not target.is_relative_to(folder):
                raise ToolError(f"{path} is outside this nest's files.")
            yield target
        except (OSError, ValueError, RuntimeError) as error:
            raise ToolError(f"{path}: {getattr(error, 'strerror', None) or 'not a usable text file'}.") from None


class ListFiles(_FileTool[Nothing]):
    name = "list_files"
    description = "List this nest's files."
    effect = "read"
    arguments = Nothing

    def show(self, arguments: Nothing) -> str:
        return "List this nest's files"

    async def run(self, nest: int, arguments: Nothing) -> Output:
        with self._inside(nest, ".") as folder:
            names = sorted(file.relative_to(folder).as_posix() for file in folder.rglob("*") if file.is_file())
        more = [f"(and {len(names) - _MOST_LISTED} more)"] if len(names) > _MOST_LISTED else []
        return Output("\n".join(names[:_MOST_LISTED] + more) or "There are no files yet.")


class ReadFile(_FileTool[Page]):
    name = "read_file"
    description = "Read one of this nest's files."
    effect = "read"
    arguments = Page

    def show(self, arguments: Page) -> str:
        return f"Read {arguments.path}, page {arguments.page}"

    async def run(self, nest: int, arguments: Page) -> Output:
        with self._inside(nest, arguments.path) as file:
            if file.stat().st_size > self._most_bytes:
                raise ToolError(f"{arguments.path} is over {self._most_bytes:,} bytes (limits.file_bytes).")
            text = file.read_text(encoding="utf-8-sig")
        return Output(page_of(text, arguments.page))


class WriteFile(_FileTool[Content]):
    name = "write_file"
    description = "Save a text file in this nest, replacing any of that name. Only when the task asks for a file."
    effect = "files"
    arguments = Content

    def show(self, arguments: Content) -> str:
        return f"File: {arguments.path}\n\n{arguments.text}"

    async def run(self, nest: int, arguments: Content) -> Output:
        data = arguments.text.encode()
        if len(data) > self._most_bytes:
            raise ToolError(f"That is over {self._most_bytes:,} bytes (limits.file_bytes).")
        with self._inside(nest, arguments.path) as file:
            if file.is_dir() or file.parent == self._nests.resolve():
                raise ToolError(f"{arguments.path} is a folder.")
            file.parent.mkdir(parents=True, exist_ok=True)
            partial = file.with_name(f".{file.name}.partial")
            partial.write_bytes(data)
            partial.replace(file)
        return Output(f"Saved {arguments.path}.")
