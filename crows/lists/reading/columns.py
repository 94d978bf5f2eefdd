"""Finds the column that holds a table's tasks, and reads its rows as records."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import compress, count

from crows.errors import CrowsError
from crows.lists.reading import values
from crows.lists.reading.bounds import quote
from crows.lists.reading.entries import Unsure
from crows.lists.reading.names import Name, Role, can_be_title, read_name, squash
from crows.lists.reading.records import Field, Record, check_codes, is_tracker, read_record
from crows.lists.reading.wording import means_done, sounds_like_task

_SAMPLE = 50
_LEGEND = re.compile(r"(?<![\w.:+-])(-?\d) ?[ =:] ?([^\W\d]++(?:['’]t do)?)")
_ROW_KINDS = frozenset(("task", "section", "note", "comment", "meta"))
_UNNAMED = read_name("")


def read_rows(header: list[str], rows: list[list[str]], above: Sequence[str] = ()) -> list[Record]:
    """Read rows as records. One with no task has no title. `above` may explain the codes in a status column."""
    names = [read_name(cell) for cell in header]
    names += [_UNNAMED] * (max(map(len, rows), default=0) - len(names))
    if _is_board(header, rows[:_SAMPLE]):
        cards = [(stage, cell) for at, stage in enumerate(header) for cell in _column(rows, at)]
        return [replace(read_record(cell, [(read_name("Status"), stage)]), sure=True) for stage, cell in cards]
    title_at = _find_title(names, rows[:_SAMPLE])
    if not any(header):
        names = [_name_by_values(_column(rows[:_SAMPLE], at)) for at in range(len(names))]
    legend = {code: word for code, word in _LEGEND.findall(" ".join(above)[:2000]) if code != "0"}
    spelled = {at: _spellings(name, rows, at, legend) for at, name in enumerate(names)}
    kind_at = _find_row_kinds(names, rows)
    level_at = _find(names, Role.LEVEL)
    only_codes = _find(names, Role.DONE) is None
    sure = kind_at is not None or _is_tracker(names, title_at, rows[:_SAMPLE])

    records: list[Record] = []
    ancestors: list[tuple[int, Record]] = []
    last: Record | None = None
    section = ""
    for row in rows:
        title, kind = _cell(row, title_at), squash(_cell(row, kind_at))
        fields = [(names[at], spelled[at].get(row[at], row[at])) for at in compress(count(), row) if at != title_at]
        if kind == "section" or (len(names) > 1 and not fields and means_done(title)):
            section, ancestors = title, []
        elif kind in ("note", "comment") and last:
            last.notes.append(f"Comment: {title}")
        elif kind != "meta":
            last = _read_row(title, [*fields, (read_name("Section"), section)])
            last.sure = sure
            if only_codes:
                check_codes(last, fields)
            level = int(cell) if values.is_code(cell := values.plain_number(_cell(row, level_at))) else 1
            while ancestors and ancestors[-1][0] >= level:
                ancestors.pop()
            (ancestors[-1][1].subtasks if ancestors else records).append(last)
            if last.title:
                ancestors.append((level, last))
    return records


def _is_tracker(names: list[Name], title_at: int, rows: list[list[str]]) -> bool:
    if not names:
        return True
    others = [at for at in range(len(names)) if at != title_at]
    if names[title_at].role is Role.BLANK:
        asks = 2 * sum(map(sounds_like_task, _column(rows, title_at))) > len(rows)
        return any(names[at].role is Role.STATE for at in others) or asks
    fields = [(names[at], cell) for at in others for cell in _column(rows, at)]
    return is_tracker(names[title_at], [names[at] for at in others], fields)


def _is_board(header: list[str], rows: list[list[str]]) -> bool:
    """Whether each column is a stage, and each cell a task. Ticks under "To do, Done" make it an ordinary table."""
    stages = [values.is_stage(name) for name in header if name]
    cells = [cell for at in range(len(header)) for cell in _column(rows, at)]
    marks = any(
        values.is_state(cell) or values.is_date(cell) or len(cell) < 4 or cell.lower() == "false" for cell in cells
    )
    return len(stages) > 1 and all(stages) and not marks


def _read_row(title: str, fields: list[Field]) -> Record:
    if not title and (spare := next((field for field in fields if can_be_title(field[0])), None)):
        return read_record(spare[1], [field for field in fields if field is not spare])
    return read_record(title, fields)


def _find_title(names: list[Name], rows: list[list[str]]) -> int:
    def worded(at: int) -> bool:
        return any(not values.is_id(cell) for cell in _column(rows, at))

    def asks(at: int) -> int:
        return sum(map(sounds_like_task, _column(rows, at)))

    named = sorted((at for at, name in enumerate(names) if can_be_title(name)), key=lambda at: names[at].rank)
    if filled := list(filter(worded, named)):
        # Beside a person's name, a "Title" is their job, and the tasks are in the column that asks for something.
        asking = (at for at in filled if names[at].role is not Role.TEXT and asks(at) == len(_column(rows, at)))
        best = filled[0] if asks(filled[0]) else next(asking, filled[0])
        people = names[best].role is Role.NAME and all(" " not in cell for cell in _column(rows, best))
        if people and len(rows) > 1:
            others = (at for at, name in enumerate(names) if name.role in (Role.TEXT, Role.UNKNOWN))
            return next((at for at in others if asks(at) == len(rows)), best)
        return best
    unnamed = [at for at, name in enumerate(names) if name.role in (Role.UNKNOWN, Role.BLANK) and worded(at)]
    if named and not unnamed:
        return named[0]
    return max(unnamed or range(len(names)), key=lambda at: _letters(_column(rows, at)), default=0)


def check_title_column(header: list[str], rows: list[list[str]]) -> None:
    """Refuse a header that names no task column, unless only one column can be meant."""
    names = [read_name(cell) for cell in header]
    if any(map(can_be_title, names)):
        at = _find_title(names, rows[:_SAMPLE])
        # A description stands in for a title only where most rows have one.
        if names[at].role is not Role.TEXT or 2 * len(_column(rows, at)) > len(rows):
            return
        raise _no_title_column(header)
    columns = [_column(rows[:_SAMPLE], at) for at, name in enumerate(names) if name.role is Role.UNKNOWN]
    wordy = [cells for cells in columns if _letters(cells)]
    asking = [cells for cells in wordy if 2 * sum(map(sounds_like_task, cells)) > len(cells)]
    if len(wordy) != 1 and asking != [max(wordy, key=_letters, default=None)]:
        raise _no_title_column(header)


def _no_title_column(header: list[str]) -> CrowsError:
    return Unsure(
        f"It is not clear which column holds the tasks: the header is {quote(', '.join(header))}. "
        'Put "Task" at the top of that column.'
    )


def _letters(cells: list[str]) -> int:
    return sum(sum(map(str.isalpha, cell[:200])) for cell in cells if not values.is_state(cell))


def _name_by_values(cells: list[str]) -> Name:
    if cells and all(map(values.is_state, cells)):
        return replace(_UNNAMED, role=Role.STATE)
    return _UNNAMED


def _spellings(name: Name, rows: list[list[str]], at: int, legend: dict[str, str]) -> dict[str, str]:
    if name.role is Role.STATE:
        return {f"{code}.0": legend.get(str(code), str(code)) for code in range(-1, 10)} | legend
    # A spreadsheet keeps 100% as 1.
    if name.role is Role.PERCENT and all(cell == "1" or cell[0] == "0" for cell in _column(rows[:_SAMPLE], at)):
        return {"1": "100%"}
    return {}


def _find_row_kinds(names: list[Name], rows: list[list[str]]) -> int | None:
    """A column that says which rows are tasks, and which are headings or comments."""
    at = _find(names, Role.KIND)
    kinds = [] if at is None else list(map(squash, _column(rows, at)))
    return at if "task" in kinds and 4 * sum(kind in _ROW_KINDS for kind in kinds) >= 3 * len(kinds) else None


def _find(names: list[Name], role: Role) -> int | None:
    return next((at for at, name in enumerate(names) if name.role is role), None)


def _column(rows: list[list[str]], at: int) -> list[str]:
    return [row[at] for row in rows if at < len(row) and row[at]]


def _cell(row: list[str], at: int | None) -> str:
    return row[at] if at is not None and at < len(row) else ""
