"""Reads cells pasted from a spreadsheet: rows of tab-separated values, with or without a header."""

import csv
import io
from dataclasses import dataclass
from itertools import islice

from crows.lists.reading.columns import Row, is_title_name, read_rows
from crows.lists.reading.markers import split_marker

_ROWS_ABOVE = 5


@dataclass(frozen=True)
class Cells:
    above: tuple[str, ...]
    """A title or a word of introduction."""
    rows: list[Row]


def read_cells(text: str, most_rows: int) -> Cells | None:
    top = [line for line in text[:2000].split("\n") if line.strip()][:_ROWS_ABOVE]
    if "\t" not in text and any(_is_header(line.split("    ")) for line in top):
        text = text.replace("    ", "\t")  # some chat clients paste a tab as four spaces
    one_column = bool(top) and is_title_name(top[0]) and '\n"' in text
    if "\t" not in text[:2000] and not one_column:
        return None
    try:
        parsed = csv.reader(io.StringIO(text), delimiter="\t", strict=True)
        rows = [[cell.strip() for cell in row] for row in islice(filter(any, parsed), most_rows + 1)]
    except csv.Error:  # a stray quote, which is then part of its cell
        lines = islice(filter(str.strip, text.split("\n")), most_rows + 1)
        rows = [[cell.strip() for cell in line.split("\t")] for line in lines]

    header = 0 if one_column else next((at for at, row in enumerate(rows[:_ROWS_ABOVE]) if _is_header(row)), None)
    start = next((at for at, row in enumerate(rows[:_ROWS_ABOVE]) if len(row) > 1), None) if header is None else header
    if start is None or any(_is_bulleted(row) for row in rows[:start]):
        return None
    above, body = tuple(" ".join(filter(None, row)) for row in rows[:start]), rows[start:]
    if header is not None:
        return Cells(above, read_rows(body[0], body[1:]))
    # With no header, only an even grid is a table: Word puts a tab after a bullet, and people indent with one.
    if len(body) < 2 or not all(len(row) > 1 and row[0] and not _is_bulleted(row) for row in body):
        return None
    return Cells(above, read_rows([""] * max(map(len, body)), body))


def _is_header(row: list[str]) -> bool:
    return sum(map(bool, row)) > 1 and any(map(is_title_name, row)) and not _is_bulleted(row)


def _is_bulleted(row: list[str]) -> bool:
    return split_marker(f"{row[0]} x").style is not None
