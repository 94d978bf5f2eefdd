"""Finds a table's columns by what their names mean, and reads its rows as tasks."""

import re
from dataclasses import dataclass
from itertools import zip_longest

from crows.lists.reading.markers import split_marker
from crows.lists.reading.wording import means_done

# Best first: where a table has both, "Task" is the title and "Name" is a person.
_TITLES = (
    *("task", "task name", "action", "action item", "todo", "to do", "title", "summary", "item", "what"),
    *("subject", "issue", "next step", "deliverable", "activity", "content", "description", "name"),
)
_STATES = ("status", "state", "progress")
_TICKS = ("done", "completed", "complete", "finished", "✓", "✔", "✅")
_STATE_COLUMNS = frozenset((*_STATES, *_TICKS, ""))  # a column of ticks often has no name
_ROW_NUMBERS = ("#", "no", "nr")
_OTHERS = ("id", "type", "owner", "assignee", "who", "due", "due date", "when", "date", "priority", "note", "tag")
_KNOWN = frozenset((*_TITLES, *_STATES, *_TICKS, *_ROW_NUMBERS, *_OTHERS))
_YES = re.compile(r"y|yes|true|x|1|\d{4}-\d\d-\d\d.*", re.IGNORECASE)


@dataclass(frozen=True)
class Row:
    title: str
    notes: tuple[str, ...]
    done: bool | None


def is_title_name(cell: str) -> bool:
    return _name(cell) in _TITLES


def is_column_name(cell: str) -> bool:
    return _name(cell) in _KNOWN


def read_rows(header: list[str], rows: list[list[str]]) -> list[Row]:
    names = [_name(cell) for cell in header]
    title_at = next((names.index(name) for name in _TITLES if name in names), None)
    if title_at is None:
        title_at = _wordiest(rows)
    return [_read_row(header, names, row, title_at) for row in rows if any(row)]


def _read_row(header: list[str], names: list[str], row: list[str], title_at: int) -> Row:
    marker = split_marker(row[title_at] if title_at < len(row) else "")
    done, notes = marker.done, []
    for at, (cell, label, name) in enumerate(zip_longest(row, header[: len(row)], names[: len(row)], fillvalue="")):
        if at == title_at or not cell or name in _ROW_NUMBERS:
            continue
        notes.append(f"{label}: {cell}" if label else cell)
        if name in _STATE_COLUMNS and _says_done(name, cell):
            done = True
    title = marker.text or (notes.pop(0) if notes else "")
    return Row(title, tuple(notes), done)


def _says_done(name: str, cell: str) -> bool:
    if name in (*_TICKS, "") and _YES.fullmatch(cell):
        return bool(name) or cell in "xX"
    return means_done(cell) or bool(split_marker(cell).done)


def _wordiest(rows: list[list[str]]) -> int:
    sizes: dict[int, int] = {}
    for row in rows:
        for at, cell in enumerate(row):
            sizes[at] = sizes.get(at, 0) + sum(map(str.isalpha, cell[:200]))
    return max(sizes, key=sizes.__getitem__, default=0)


def _name(cell: str) -> str:
    name = cell[:40].strip(' *_"?.:\ufe0f').casefold().replace("-", " ").replace("_", " ")
    return name if name in _KNOWN else name.removesuffix("s")
