"""A nest's files under one set of paths: its folder, which no path can leave, and what people attached."""

import asyncio
import re
import uuid
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from rapidfuzz import fuzz

from crows.agent.tools.attachments import Attached, paths_in_nest, safe_name
from crows.agent.tools.tool import ToolError
from crows.documents.document import Document, Unreadable
from crows.documents.reading import read_document
from crows.engine.store import FileStore
from crows.engine.tx import Db
from crows.events.files import StoredFile
from crows.wording import shorten


class NestFiles:
    """Reads and writes them. Every method raises `ToolError` with the cause, and never with a path of the server."""

    def __init__(self, db: Db, home: Path, nest: int) -> None:
        self.store = FileStore(home)
        self._db = db
        self._nest = nest
        self._folder = (home / "nests" / str(nest)).resolve()

    def paths(self) -> list[str]:
        with self._inside(".") as folder:
            own = (file.relative_to(folder).as_posix() for file in folder.rglob("[!.]*") if file.is_file())
            return sorted({*own, *paths_in_nest(self._db, self._nest)})

    def attached(self, path: str) -> Attached | None:
        """The attachment at this path. Unless the folder has such a file, its name alone finds the newest."""
        known, name = paths_in_nest(self._db, self._nest), "" if "/" in path else safe_name(path)
        with self._inside(path) as file:
            named = [] if file.is_file() else [row for one, row in known.items() if one.partition("-")[2] == name]
        number = known.get(path) or max(named, default=None)
        return self._db.get(Attached, number) if number else None

    def locate(self, path: str) -> Path:
        """Where a file's bytes are. The name there says nothing of its kind."""
        row = self.attached(path)
        if row and row.fault and not row.digest:
            raise ToolError(f"{path} could not be read. {row.fault}")
        with self._inside(path) as file:
            found = self.store.path(row.digest or self.store.put(row.text.encode())) if row else file
            if not found.is_file():
                raise ToolError(self.describe_missing(path))
            return found

    def describe_missing(self, path: str, more: Iterable[str] = ()) -> str:
        """Name the files that are most like it, since the crow may not have been offered `list_files`."""
        there = sorted({*self.paths(), *more}, key=lambda one: (-fuzz.partial_ratio(path, one), one))
        return f"There is no file {path}. This nest's files: {shorten(', '.join(there), 500) or 'none'}"

    def measure(self, path: str) -> int:
        file = self.locate(path)
        with self._inside(path):
            self._check_size(path, size := file.stat().st_size)
        return size

    async def read(self, path: str) -> Document:
        try:
            if row := self.attached(path):
                if row.fault:
                    raise Unreadable(row.fault)
                if not row.pictures:
                    return Document(row.kind, row.about, row.text)
            return await read_document(self.locate(path), row.name if row else path, self._db.settings.limits)
        except Unreadable as error:
            raise ToolError(f"{path} could not be read. {error}") from None

    async def keep(self, path: str) -> StoredFile:
        """A file as it is now, which no later write changes. An attachment gets its own name back."""
        file, row, size = self.locate(path), self.attached(path), self.measure(path)
        if row:
            name = re.split(r"[/\\]", row.name)[-1].strip(". ") or row.path.partition("-")[2]
            return StoredFile(path=name, digest=file.name, size=size, borrowed=True)
        with self._inside(path):
            data = await asyncio.to_thread(file.read_bytes)
            digest = await asyncio.to_thread(self.store.put, data)
        return StoredFile(path=path, digest=digest, size=len(data), borrowed=True)

    async def save(self, path: str, data: bytes) -> StoredFile:
        """Write a file in the folder, and keep it as it is now: another item may write to the same path."""
        self._check_size(path, len(data))
        if path in paths_in_nest(self._db, self._nest):
            raise ToolError(f"{path} is what a person attached. Save yours under another name.")
        return await asyncio.to_thread(self._write, path, data)

    def _write(self, path: str, data: bytes) -> StoredFile:
        with self._inside(path) as file:
            if file.is_dir() or file == self._folder:
                raise ToolError(f"{path} is a folder.")
            file.parent.mkdir(parents=True, exist_ok=True)
            partial = file.with_name(f".{uuid.uuid4().hex}.partial")
            partial.write_bytes(data)
            partial.replace(file)
            inside = file.relative_to(self._folder).as_posix()
            return StoredFile(path=inside, digest=self.store.put(data), size=len(data))

    def _check_size(self, path: str, size: int) -> None:
        if size > (most := self._db.settings.limits.document_bytes):
            raise ToolError(f"{path} is over {most:,} bytes (limits.document_bytes).")

    @contextmanager
    def _inside(self, path: str) -> Iterator[Path]:
        try:
            target = (self._folder / path).resolve()  # follows links, so one that points outside is refused too
            if not target.is_relative_to(self._folder):
                raise ToolError(f"{path} is outside this nest's files.")
            yield target
        except (OSError, ValueError, RuntimeError) as error:
            raise ToolError(f"{path}: {getattr(error, 'strerror', None) or 'not a usable path'}.") from None
