"""Reads the text of a workbook: splits it at its sheet headings, and reads the sheets that hold tasks."""

import re
from itertools import islice

from crows.lists.reading import bounds
from crows.lists.reading.cells import Table, find_table, read_table
from crows.lists.reading.entries import Reading, combine
from crows.lists.reading.names import Role, is_title_name, read_name
from crows.lists.reading.values import says_done
from crows.lists.reading.wording import mentions_list, sounds_like_task
from crows.settings import Limits

_HEADING = re.compile(r"^=== Sheet: (.{0,100}) === *+$", re.MULTILINE)  # as `documents.layout.sheet_heading` writes it
_OF_TASKS = (Role.STATE, Role.DONE, Role.PLAN, Role.PERCENT)


def find_sheets(text: str) -> int | None:
    found = _HEADING.search(text)
    return found.start() if found else None


def read_sheets(text: str, limits: Limits) -> Reading:
    headings = list(islice(_HEADING.finditer(text), bounds.TABLES + 1))
    bounds.check_tables(len(headings))
    bounds.check_grid(text.count("\t") + text.count("\n"), limits)
    sheets: list[tuple[str, Table]] = []
    rows = filled = 0
    for heading, end in zip(headings, [*(found.start() for found in headings[1:]), len(text)], strict=True):
        if table := find_table(text[heading.end() : end], limits, "\t"):
            sheets.append((heading[1], table))
            bounds.check_records(rows := rows + len(table.rows), limits)
            bounds.check_values(filled := filled + sum(len(row) - row.count("") for row in table.rows), limits)

    bounds.check_columns(len({cell for _, table in sheets for cell in table.header}))
    some = any(_holds_tasks(name, table) for name, table in sheets)
    readings = []
    for name, table in sheets:
        if some and not _holds_tasks(name, table):
            idle = bool(table.header) and all(read_name(cell).role not in _OF_TASKS for cell in table.header)
            left = f"The sheet {bounds.quote(name)}, which has no task column"
            readings.append(Reading((), context=(left,), sure=idle))
            continue
        reading = read_table(table, limits)
        done = len(sheets) > 1 and says_done(Role.SECTION, name)
        readings.append(Reading((), reading.skipped + len(reading.items)) if done else reading)
    return combine(readings)


def _holds_tasks(name: str, table: Table) -> bool:
    """Whether a sheet holds tasks, and not people, instructions or the choices for a drop-down."""
    roles = {read_name(cell).role for cell in table.header}
    if Role.TITLE in roles or (any(map(is_title_name, table.header)) and not roles.isdisjoint(_OF_TASKS)):
        return True
    rows = table.rows[:20]
    return mentions_list(name) or 2 * sum(any(map(sounds_like_task, row[:20])) for row in rows) > len(rows)
