"""An xlsx, xls or ods file: its sheets as tab-separated text, or one sheet's rows."""

import csv
import io
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime, time
from itertools import accumulate, chain
from types import SimpleNamespace

from python_calamine import CalamineError, CalamineWorkbook, PasswordError, SheetTypeEnum, SheetVisibleEnum

from crows.documents.bounds import Bounds
from crows.documents.columns import typed
from crows.documents.document import ENCRYPTED, Cell, Document, Table, Unreadable
from crows.documents.layout import count_rows, sheet_heading, spell_cell
from crows.documents.worker import STEP_SECONDS, allow
from crows.wording import count

SHOWN_CHARACTERS = 200_000
_MOST_SHEETS = 500
_SPARSE = "It is damaged, or a sheet has cells so far apart that it cannot be held in memory."

Row = Sequence[object]


class _Workbook:
    def __init__(self, data: bytes, bounds: Bounds) -> None:
        self._bounds = bounds
        self._cells = 0
        self._seconds = STEP_SECONDS + 5e-6 * len(data)
        allow(self._seconds, if_it_crashes=_SPARSE)
        try:
            self._book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        except CalamineError as error:
            raise _refusal(error) from None
        sheets = [one for one in self._book.sheets_metadata if one.typ == SheetTypeEnum.WorkSheet]
        if len(sheets) > _MOST_SHEETS:
            raise Unreadable(f"It has more than {_MOST_SHEETS} sheets.")
        self.names = [one.name for one in sheets]
        self.visible = [one.name for one in sheets if one.visible == SheetVisibleEnum.Visible]

    def rows(self, name: str) -> Iterator[Row]:
        try:
            sheet = self._book.get_sheet_by_name(name, load_merged_cells=False)
        except CalamineError as error:
            raise _refusal(error) from None
        self._cells += sheet.height * sheet.width
        self._bounds.check_cells(self._cells)
        if sheet.height * sheet.width > 10_000:  # many small sheets share one allowance
            allow(self._seconds + 1e-5 * sheet.height * sheet.width, if_it_crashes=_SPARSE)
        return (row for row in sheet.to_python() if row.count("") < len(row))


def _refusal(error: CalamineError) -> Unreadable:
    if isinstance(error, PasswordError):
        return Unreadable(ENCRYPTED)
    if "limit exceeded" in str(error):
        return Unreadable("A sheet has cells so far apart that it cannot be held in memory.")
    return Unreadable("It is a damaged spreadsheet, or has far too many cells.")  # for ods, calamine does not say which


def read_workbook(data: bytes, bounds: Bounds) -> Document:
    book = _Workbook(data, bounds)
    room = min(SHOWN_CHARACTERS, bounds.characters * 9 // 10)
    sheets: list[_Sheet] = []
    left = bounds.characters
    for name in book.visible:
        if (sheet := _write(name, book.rows(name), max(left, room))).rows:
            sheets.append(sheet)
            left -= sheet.size
    if not sheets:
        raise Unreadable("The spreadsheet is empty where it is visible. Unhide the sheet that is meant.")
    shown: dict[str, str] = {}
    for sheet in sorted(sheets, key=lambda sheet: sheet.size):  # small ones come whole, and the rest share the room
        shown[sheet.name] = sheet.text(room // (len(sheets) - len(shown)))
        room -= len(shown[sheet.name])
    text = "\n".join(shown[sheet.name] for sheet in sheets)
    whole = "\n".join(sheet.text(sheet.size) for sheet in sheets)[: bounds.characters + 1]
    rows = sum(sheet.rows for sheet in sheets)
    about = f"{len(sheets)} sheets, {count(rows, 'row')}" if len(sheets) > 1 else count_rows(rows)
    if hidden := len(book.names) - len(book.visible):
        about += f", and {count(hidden, 'hidden sheet')}"
    return Document("table", f"spreadsheet, {about}", text, verbatim="" if whole == text else whole)


@dataclass(frozen=True)
class _Sheet:
    name: str
    lines: list[str]
    size: int
    rows: int

    def text(self, room: int) -> str:
        kept = self.lines[: bisect_right(list(accumulate(map(len, self.lines))), room)]
        if len(kept) < self.rows:
            kept.append(f"[Only the first {len(kept):,} of its {self.rows:,} rows are shown. Code reads all.]\n")
        return f"{sheet_heading(self.name)}\n{''.join(kept)}"


def _write(name: str, rows: Iterator[Row], room: int) -> _Sheet:
    """Write its rows as lines until they pass the room, and count the rest."""
    lines: list[str] = []
    size = 0
    writer = csv.writer(SimpleNamespace(write=lines.append), delimiter="\t", lineterminator="\n")
    for row in rows:
        writer.writerow(map(spell_cell, row))
        if (size := size + len(lines[-1])) > room:
            break
    return _Sheet(name, lines, size, len(lines) + sum(1 for _ in rows))


def read_sheet(data: bytes, name: str, bounds: Bounds) -> Table:
    book = _Workbook(data, bounds)
    wanted = [one for one in book.names if one.strip().casefold() == name.strip().casefold()] if name else book.visible
    if name and not wanted:
        raise Unreadable(f"It has no sheet {name[:100]!r}. Its sheets are {', '.join(map(repr, book.names[:50]))}.")
    for rows in map(book.rows, wanted):
        if first := next(rows, None):
            return Table(tuple(book.names), typed([list(map(_cell, row)) for row in chain([first], rows)]))
    return Table(tuple(book.names), [])


def _cell(value: object) -> Cell:
    """A cell as code gets it. Unlike in the text for a prompt, a moment always has its seconds."""
    if isinstance(value, str | int):
        return value
    if isinstance(value, float):
        return int(value) if value.is_integer() and abs(value) < 1e15 else value
    if isinstance(value, datetime):
        return value.date().isoformat() if value.time() == time() else value.isoformat(" ", "seconds")
    return spell_cell(value)
