"""Reads a table: a CSV file, cells pasted from a spreadsheet, or one sheet of a workbook."""

import re
from dataclasses import dataclass, replace

from crows.errors import CrowsError
from crows.lists.reading import bounds
from crows.lists.reading.columns import check_title_column, read_rows
from crows.lists.reading.delimited import split_rows
from crows.lists.reading.entries import Reading
from crows.lists.reading.layout import Layout, find_layout, is_plainly_header
from crows.lists.reading.names import Role, read_name
from crows.lists.reading.records import Record
from crows.lists.reading.subtasks import fold
from crows.settings import Limits

_IN_HEADERS = (Role.STATE, Role.DONE, Role.PLAN, Role.ID)
_TOTAL = re.compile(r"(?:grand )?totals?:?|sum(?:me)?|gesamt|итого|合计|合計", re.IGNORECASE)
_DECLARATION = re.compile(r'\s*+"?sep=([^\w\n" ])"?[,;\t]*+ *+\n', re.IGNORECASE)


@dataclass(frozen=True)
class Table:
    above: tuple[str, ...]
    """A title or a word of introduction."""
    header: list[str]
    """Empty where there is none."""
    rows: list[list[str]]


def has_table(text: str) -> bool:
    text, layout = _locate(text, "")
    return layout is not None and (layout.separator in text or '\n"' in text)


def find_table(text: str, limits: Limits, separator: str = "") -> Table | None:
    text, layout = _locate(text, separator)
    if layout is None:
        return None
    rows = split_rows(text, layout.separator, limits)
    above = tuple(" ".join(" ".join(row).split()) for row in rows[: layout.start])
    body = rows[layout.start :]
    if not layout.headed or not body:
        return Table(above, [], body)
    if layout.separator != "\t":
        _check_widths(body, layout.separator)
    return Table(above, body[0], body[1:])


def read_table(table: Table, limits: Limits) -> Reading:
    records: list[Record] = []
    parts = _split_at_headers(table)
    bounds.check_tables(len(parts))
    bounds.check_columns(len({cell for header, _ in parts for cell in header}))
    for header, rows in parts:
        if header and rows:
            check_title_column(header, rows)
        records += read_rows(header, rows, table.above)
    if table.header and records and _TOTAL.fullmatch(records[-1].title):
        records[-1] = Record("", [records[-1].title, *records[-1].notes])
    untitled = ("; ".join(record.notes) for record in records if not record.title and record.notes)
    return replace(fold(records, limits), context=(*table.above, *untitled))


def _locate(text: str, separator: str) -> tuple[str, Layout | None]:
    if not separator and (found := _DECLARATION.match(text)):
        text, separator = text[found.end() :], found[1]
    if "\t" not in text and "    " in text[:2000]:  # some chat clients paste a tab as four spaces
        top = [line for line in text[:2000].split("\n") if line.strip()][:5]
        if any(is_plainly_header(line.split("    ")) for line in top):
            text = text.replace("    ", "\t")
    return text, find_layout(text, separator)


def _split_at_headers(table: Table) -> list[tuple[list[str], list[list[str]]]]:
    """Split the rows wherever a new header starts, since two files handed over together arrive as one text."""
    parts: list[tuple[list[str], list[list[str]]]] = [(table.header, [])]
    for row in table.rows:
        if table.header and (row == parts[-1][0] or _starts_table(row)):
            parts.append((row, []))
        else:
            parts[-1][1].append(row)
    return parts


def _starts_table(row: list[str]) -> bool:
    """Whether a row is a new header. It must name a state, a date or an id: "Issue, Comment" could be a task."""
    return is_plainly_header(row[:8]) and any(read_name(cell).role in _IN_HEADERS for cell in row[:8])


def _check_widths(rows: list[list[str]], separator: str) -> None:
    width = len(rows[0])
    for row in rows[1:]:
        if not any(row[width:]):
            continue
        if not is_plainly_header(row):
            raise CrowsError(
                f"The row {bounds.quote(separator.join(row))} has {len(row):,} cells, and the header has {width:,}. "
                f'Put quotation marks around any cell that holds a "{separator}".'
            )
        width = len(row)
