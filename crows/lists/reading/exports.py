"""Recognises exports and documents, which would turn into nonsense if they were read as lines."""

import csv
import re
from itertools import islice, pairwise

from crows.errors import CrowsError
from crows.lists.reading.columns import is_column_name, is_title_name
from crows.lists.reading.markers import split_marker

_DOCUMENTS = {
    b"PK\x03\x04": "a spreadsheet, a Word file or a zip archive",
    b"PK\x05\x06": "a zip archive",
    b"\xd0\xcf\x11\xe0": "an Excel or Word file",
    b"%PDF-": "a PDF",
    b"{\\rtf": "a rich-text file",
}
_JSON = re.compile(r'[\[\s]*+\{\s*+(?:"[^"\n]*+"\s*+:|\}[\]\s]*+\Z)|\s*+\[[\[\s]*+"[^"\n]*+"\s*+[,\]]')
_SAMPLE = 20_000
_ROWS = 20


def refuse_document(data: bytes) -> None:
    for start, kind in _DOCUMENTS.items():
        if data.startswith(start):
            raise _refusal(kind)


def refuse_export(text: str) -> None:
    if _JSON.match(text) and text.rstrip().endswith(("}", "]")):
        raise _refusal("JSON")
    lines = [line for line in text[:_SAMPLE].split("\n") if line.strip()]
    # An export has nothing but title rows above its header: one further down is quoted inside a list.
    above = next((at for at, line in enumerate(lines) if _starts_list(line)), len(lines))
    for separator in ",;":
        rows = [row for row in islice(csv.reader(lines, delimiter=separator), _ROWS) if any(row)]
        if _has_header(rows, above) or (above == len(lines) and _is_grid(rows)):
            raise _refusal("a CSV export")


def _starts_list(line: str) -> bool:
    marker = split_marker(line.strip())
    return bool(marker.style and marker.text) or "```" in line


def _has_header(rows: list[list[str]], above: int) -> bool:
    for row, below in pairwise(rows[: above + 1]):
        if len(row) > 1 and len(below) > 1 and any(map(is_title_name, row)):
            names = sum(map(is_column_name, row))
            spaced = any(cell.startswith(" ") for cell in row)
            if names > 1 or (len(row) == len(below) and not spaced):
                return True
    return False


def _is_grid(rows: list[list[str]]) -> bool:
    """Even rows of three or more cells. People put a space after a comma; programs do not."""
    widths = {len(row) for row in rows}
    if len(rows) < 2 or len(widths) > 1 or min(widths) < 3:
        return False
    return all(sum(map(bool, row)) > 1 for row in rows) and all(cell and cell[0] != " " for cell in rows[0][1:3])


def _refusal(kind: str) -> CrowsError:
    return CrowsError(f"This looks like {kind}, which crows cannot read yet. Paste the tasks as lines or as cells.")
