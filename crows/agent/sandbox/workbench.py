"""The functions that `run_python` passes in. They reach one nest's files, and hold back what is written."""

import asyncio
import inspect
import posixpath
import tempfile
from collections.abc import AsyncIterator, Callable, Iterator, Sequence
from contextlib import asynccontextmanager
from datetime import UTC, date, datetime, time, timedelta
from decimal import Decimal
from functools import cache
from importlib.resources import files as package_files
from pathlib import Path, PurePosixPath
from typing import Any

from crows.agent.nest_files import NestFiles
from crows.agent.sandbox.headers import find_header, name_columns
from crows.agent.sandbox.lacking import MODULES
from crows.agent.sandbox.run import Outcome, Surroundings, run_code
from crows.agent.tools.tool import ToolError
from crows.agent.tools.writing import read_bytes
from crows.documents.document import Cell, Table, Unreadable
from crows.documents.kinds import suffix_of, text_in
from crows.documents.making import make
from crows.documents.making.made import CannotMake, Made, Value
from crows.documents.reading import read_content, read_table
from crows.events.files import StoredFile
from crows.settings import Settings
from crows.wording import count, shorten

_BATCH_CELLS = 10_000
_CELL_BYTES = 60
_PRELUDE = "/_prelude/__init__.py"
_IMPORTS = """from _prelude import (
    _connect, _flush, help, list_files, read_text, read_rows, read_table, sheet_names, write_xlsx, write_csv,
    write_docx, write_text, write_ics, draw_chart, hand_back, open_file as open, print_to as print,
    read_text as read_file, write_text as write_file,
)
_connect(lambda *call: _host(*call))"""
_VALUES = (str, int, float, Decimal, date, time, timedelta, type(None))


@cache
def source(name: str) -> str:
    return package_files(__package__).joinpath(name).read_text(encoding="utf-8")


def manual() -> str:
    return source("manual.txt").replace("{modules}", MODULES).rstrip()


class WrongCall(TypeError):
    def __init__(self, fault: str) -> None:
        super().__init__(f"{fault} See help().")


class Workbench:
    """The files of one run: what the code may read, and what it has made. Nothing is written before `save`."""

    def __init__(self, files: NestFiles, settings: Settings, now: datetime) -> None:
        self.made: dict[str, Made] = {}
        self.charts: set[str] = set()
        self.handed: dict[str, StoredFile] = {}
        self.columns: dict[str, str] = {}
        """For each table that was read, a line that names its columns."""
        self.notes: dict[str, None] = {}
        """What was left out of those tables, which the code cannot tell."""
        self._files, self._settings, self._now = files, settings, now
        self._last_table: tuple[tuple[str, str], Table] | None = None
        self._batches: Iterator[list[list[Cell]]] = iter(())
        self._sheets: dict[str, list[list[Value]]] = {}
        self._sheet_bytes = 0

    async def run(self, code: str) -> Outcome:
        system = {name: self._answering(function) for name, function in self._system_calls().items()}
        around = Surroundings(_IMPORTS, "_flush()", system, self._now)
        calls = {name: self._answering(function) for name, function in self._calls().items()}
        return await run_code(code, self._settings.python, {}, {"_host": lambda name, *a: calls[name](*a)}, around)

    async def save(self) -> list[StoredFile]:
        return [await self._files.save(path, made.data) for path, made in self.made.items()]

    def _calls(self) -> dict[str, Callable[..., object]]:
        """What the prelude may ask for."""
        reading = (self.list_files, self.exists, self.read_text, self.sheet_names, self.open_rows, self.open_table)
        tables = (self.next_batch, self.start_table, self.add_rows, self.finish_table)
        writing = (self.write_text, self.write_docx, self.write_ics, self.draw_chart, self.hand_back)
        return {one.__name__: one for one in (*reading, *tables, *writing)} | {"help": manual}

    def _system_calls(self) -> dict[str, Callable[..., object]]:
        """What `pathlib`, `os` and `import` ask for."""
        return {
            "Path.exists": lambda path: self.exists(path) or self._is_folder(path),
            "Path.is_file": self.exists,
            "Path.is_dir": self._is_folder,
            "Path.iterdir": lambda path: [path / one for one in sorted({p.split("/")[0] for p in self._under(path)})],
            "Path.scan": self._scan,
            "Path.mkdir": lambda path, **options: None,
            "Path.read_text": self._read_module_or_text,
            "Path.read_bytes": self._read_bytes,
            "Path.write_text": self.write_text,
            "open": self._open_bytes,
        }

    def _answering(self, function: Callable[..., object]) -> Callable[..., object]:
        """Turn our own errors into ones that the code can catch."""

        async def answer(*arguments: object, **named: object) -> object:
            try:
                result = function(*arguments, **named)
                return await result if inspect.isawaitable(result) else result
            except ToolError as error:
                raise OSError(str(error)) from None
            except OSError as error:
                raise (OSError(error.strerror) if error.filename else error) from None  # never a path of the server
            except Unreadable as error:
                raise ValueError(f"{_path(arguments[0])} could not be read. {error}") from None
            except CannotMake as error:
                raise ValueError(f"{_path(arguments[0])} could not be made. {error} See help().") from None

        return answer

    def list_files(self) -> list[str]:
        return sorted({*self._files.paths(), *self.made})

    def _under(self, folder: object) -> list[str]:
        prefix = f"{_path(folder)}/".removeprefix("./")
        return [path.removeprefix(prefix) for path in self.list_files() if path.startswith(prefix)]

    def _is_folder(self, path: object) -> bool:
        return _path(path) == "." or bool(self._under(path))

    def _scan(self, folder: object, max_depth: int | None, **hints: object) -> list[object]:
        from pydantic_monty import ScanEntry

        files = set(self._under(folder))
        folders = {str(parent) for path in files for parent in PurePosixPath(path).parents[:-1]}
        paths = (path for path in sorted(files | folders) if max_depth is None or path.count("/") < max_depth)
        return [ScanEntry(path, path not in files, path in files, False) for path in ("", *paths)]

    def exists(self, given: object) -> bool:
        path = _path(given)
        return path in self.made or self._files.attached(path) is not None or path in self._files.paths()

    def _existing(self, given: object) -> str:
        if not self.exists(path := _path(given)):
            raise FileNotFoundError(self._files.describe_missing(path, self.made))
        return path

    @asynccontextmanager
    async def _on_disk(self, path: str) -> AsyncIterator[Path]:
        if path not in self.made:
            yield self._files.locate(path)
            return
        with tempfile.TemporaryDirectory() as folder:
            await asyncio.to_thread((file := Path(folder, "made")).write_bytes, self.made[path].data)
            yield file

    def _read_bytes(self, given: object) -> bytes:
        path = self._existing(given)
        return self.made[path].data if path in self.made else read_bytes(self._files, path)

    def _open_bytes(self, path: object, mode: str) -> object:
        from pydantic_monty import MontyFileHandle

        if mode != "rb":
            raise WrongCall("Use the built-in open(path).")
        return MontyFileHandle(f"/{self._existing(path)}", mode)

    async def _read_module_or_text(self, path: object) -> str:
        return source("prelude.monty") if str(path) == _PRELUDE else await self.read_text(path)

    async def read_text(self, given: object) -> str:
        """A text file as it is, however long, and a document's text."""
        path, limits = self._existing(given), self._settings.limits
        data = self._read_bytes(path)
        if (text := await asyncio.to_thread(text_in, data) if data else "") is not None:
            return text
        document = await (read_content(data, path, limits) if path in self.made else self._files.read(path))
        if len(document.text) >= limits.file_bytes:
            self.notes[f"Only the start of {path} was read (limits.file_bytes). read_table gives every row."] = None
        if document.kind == "picture":
            raise Unreadable("It is a picture, which has no text. read_file shows it.")
        if document.scans:
            self.notes[f"{path} has {count(len(document.scans), 'scanned page')}, with no text to read."] = None
        return document.text

    async def _table(self, path: str, sheet: object) -> Table:
        if isinstance(sheet, int):
            names = (await self._table(path, None)).sheets or ("",)
            if not 0 <= sheet < len(names):
                raise WrongCall(f"{path} has {count(len(names), 'sheet')}, and the first is 0.")
            sheet = names[sheet] if sheet else ""
        key = (path, _word(sheet, "sheet"))
        if self._last_table is None or self._last_table[0] != key:
            async with self._on_disk(path) as file:
                self._last_table = key, await read_table(file, path, self._settings.limits, key[1])
        return self._last_table[1]

    async def sheet_names(self, path: object) -> list[str]:
        return list((await self._table(self._existing(path), None)).sheets)

    async def open_rows(self, path: object, sheet: object) -> int:
        rows = (await self._table(self._existing(path), sheet)).rows
        return self._serve(rows, max(map(len, rows), default=0))

    async def open_table(self, given: object, sheet: object, header: object) -> tuple[list[str], int]:
        table = await self._table(path := self._existing(given), sheet)
        if not table.rows:
            return [], 0
        at = find_header(table.rows) if header is None else header
        if not isinstance(at, int) or not 0 <= at < len(table.rows):
            raise WrongCall(f"header must be a row's index, from 0 to {len(table.rows) - 1}.")
        rows = [row for row in table.rows[at + 1 :] if row.count(None) + row.count("") < len(row)]
        names = name_columns(table.rows[at], max(map(len, rows), default=0))
        self.columns[path] = shorten(f"{path} has the columns {names}, and its rows start {rows[:1]}", 1000)
        if at and header is None:
            self.notes[shorten(f"In {path}, read_table took the row at index {at} as the header: {names}", 300)] = None
        if len(table.sheets) > 1 and sheet is None:
            self.notes[shorten(f"{path} has the sheets {list(table.sheets)}, of which one was read.", 300)] = None
        return names, self._serve(rows, len(names))

    def _serve(self, rows: list[list[Cell]], width: int) -> int:
        """Have `next_batch` give these rows, all of one width. Returns the number of batches."""
        step = max(1, _BATCH_CELLS // max(width, 1))
        starts = range(0, len(rows), step)
        self._batches = ([[*row, *[None] * (width - len(row))] for row in rows[at : at + step]] for at in starts)
        return len(starts)

    def next_batch(self) -> list[list[Cell]]:
        return next(self._batches, [])

    def start_table(self, path: object) -> None:
        _path(path)
        self._sheets, self._sheet_bytes = {}, 0

    def add_rows(self, sheet: str, rows: Sequence[object]) -> None:
        added = [_values(row if isinstance(row, list | tuple | dict) else [row], "A row") for row in rows]
        texts = sum(len(value) for row in added for value in row if isinstance(value, str))
        self._sheet_bytes += texts + _CELL_BYTES * sum(len(row) + 1 for row in added)
        if self._sheet_bytes > (most := self._settings.python.memory_bytes):
            raise ValueError(f"The table needs over {most:,} bytes of memory (python.memory_bytes).")
        self._sheets.setdefault(sheet, []).extend(added)

    async def finish_table(self, given: object, ending: str) -> str:
        path, sheets, self._sheets = self._target(given, ending, ".csv", ".xlsx"), self._sheets, {}
        return self._hold(path, await make.from_rows(path, sheets))

    async def write_text(self, given: object, text: object) -> str:
        if not isinstance(text, str):
            raise WrongCall(f"The text must be a str, not {type(text).__name__}.")
        self._check_size(len(text), path := self._target(given))
        return self._hold(path, await make.from_text(path, text, self._now.astimezone(UTC), self._read_bytes))

    async def write_docx(self, path: object, markdown: object) -> str:
        return await self.write_text(self._target(path, ".docx"), markdown)

    async def write_ics(self, given: object, events: object, zone: object) -> str:
        path = self._target(given, ".ics")
        if isinstance(events, str):
            return await self.write_text(path, events)
        if not isinstance(events, list | tuple) or not all(isinstance(event, dict) for event in events):
            raise WrongCall("events must be a list of dicts.")
        plain: list[dict[str, object]] = [
            dict(zip((_word(key, "A key") for key in event), _values(list(event.values()), "An event"), strict=True))
            for event in events
        ]
        plain = [
            event if {"zone", "timezone", "tz"} & set(event) else event | {"zone": _word(zone, "zone")}
            for event in plain
        ]
        own = str(self._now.tzinfo)  # UTC stands for a zone that is not known
        return self._hold(path, await make.calendar(plain, "" if own == "UTC" else own, self._now.astimezone(UTC)))

    async def draw_chart(self, given: object, kind: object, x: object, y: object, *options: object) -> str:
        path, (*titles, stacked) = self._target(given, ".png"), options
        series = {
            _word(name, "A series' name"): _values(one, "y")
            for name, one in (y if isinstance(y, dict) else {"": y}).items()
        }
        words = [_word(title, "A title") for title in titles]
        self._hold(path, await make.chart(_word(kind, "kind").lower(), _values(x, "x"), series, words, bool(stacked)))
        self.charts.add(path)
        return path

    async def hand_back(self, given: object) -> str:
        if (path := self._existing(given)) not in self.made:
            self._check_count(path)
            self.handed[path] = await self._files.keep(path)
        return path

    def _target(self, given: object, *endings: str) -> str:
        """A path that can be written, with one of the endings."""
        path = _path(given)
        if endings and suffix_of(path) not in endings:
            if suffix_of(path)[1:].isalpha():
                raise WrongCall(f"{path} must end in {endings[0]}.")
            path += endings[0]
        if self._is_folder(path):
            raise IsADirectoryError(f"{path} is a folder.")
        if (attached := self._files.attached(path)) and attached.path == path:
            raise PermissionError(f"{path} is what a person attached. Save yours under another name.")
        self._check_count(path)
        return path

    def _check_count(self, path: str) -> None:
        if len({*self.made, *self.handed, path}) > (most := self._settings.python.files):
            raise ValueError(f"One run may hand over {count(most, 'file')} (python.files).")

    def _check_size(self, size: int, path: str) -> None:
        others = sum(len(made.data) for other, made in self.made.items() if other != path)
        if size + others > (most := self._settings.limits.document_bytes):
            raise ValueError(f"With {path}, this run's files are over {most:,} bytes (limits.document_bytes).")

    def _hold(self, path: str, made: Made) -> str:
        self._check_size(len(made.data), path)
        self.handed.pop(path, None)
        self.made[path], self._last_table = made, None
        return path


def _path(given: Any) -> str:
    """A path among the nest's files, whose folder is the sandbox's root."""
    given = getattr(given, "path", given)  # an open file
    if not isinstance(given, str | PurePosixPath):
        raise WrongCall(f"The first argument must be a path, not {type(given).__name__}.")
    return posixpath.normpath(str(given).lstrip("/"))


def _values(given: Any, what: str) -> list[Value]:
    """Plain values. A list of them in one cell is joined."""
    if not isinstance(given, list | tuple):
        raise WrongCall(f"{what} must be a list, not {type(given).__name__}.")
    return [value if isinstance(value, _VALUES) else _joined(value, what) for value in given]


def _word(given: object, what: str) -> str:
    [value] = _values([given], what)
    return "" if value is None else str(value)


def _joined(value: object, what: str) -> str:
    if isinstance(value, list | tuple | set) and all(isinstance(one, _VALUES) for one in value):
        return ", ".join(map(str, value))
    raise WrongCall(f"{what} may hold text, numbers, dates and None, not {type(value).__name__}.")
