"""Read CSV or TSV text as a table for code: find its separator, and turn its columns into numbers and dates."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice, pairwise

from crows.documents import long_cells
from crows.documents.bounds import Bounds
from crows.documents.columns import is_number, typed
from crows.documents.document import Cell, Table, Unreadable
from crows.documents.layout import count_rows

_DECLARED = re.compile(r'"?sep=([^\r\n])"?[,;\t]*(?:\r\n?|\n)', re.IGNORECASE)
_RULE = re.compile(r"[ :]*-[- :]+")
_SEPARATORS = "\t;,|"
_SAMPLE = 100_000
_NONE = "\x1f"
"""The separator of a file that has one column."""


def describe(text: str) -> str:
    text, separator, _ = _find_separator(text)
    try:
        return f"{'TSV' if separator == chr(9) else 'CSV'}, {count_rows(sum(1 for _ in _rows(text, separator)))}"
    except long_cells.Error:
        return "CSV"


def read_delimited(text: str, named_so: bool, bounds: Bounds) -> Table | None:
    """Read the text as a table. Gives None if neither its file's name (`named_so`) nor its shape says it is one."""
    if text.startswith("```") and text.rstrip().endswith("\n```"):  # as it was pasted in a chat
        text = text.rstrip()[text.index("\n") + 1 : -3]
    text, separator, regular = _find_separator(text)
    if not (named_so or regular):
        return None
    bounds.check_cells(text.count(separator) + max(text.count("\n"), text.count("\r")))
    try:
        rows = list(_rows(text, separator, strict=True))
    except long_cells.Error as error:
        if separator != "\t" and "end of data" in str(error):
            raise Unreadable("A quotation mark in it is never closed, so it may be cut short.") from None
        rows = list(_rows(text, separator, quoted=separator != "\t"))  # pasted cells keep their quotes as typed
    if separator == "|" and any(_RULE.fullmatch("".join(row)) for row in rows[1:2]):  # a Markdown table
        edged = not any(row[0] for row in rows)
        rows = [row[1:] if edged else row for row in (rows[0], *rows[2:])]
    if separator == ",":
        _check_split_numbers(rows)
    width = max(map(len, rows), default=0)
    bounds.check_cells(width * len(rows))
    padded: list[list[Cell]] = [[*row, *[""] * (width - len(row))] for row in rows]
    return Table((), typed(padded, "." if separator == "," else ""))


def _rows(text: str, separator: str, *, strict: bool = False, quoted: bool = True) -> Iterator[list[str]]:
    rows = long_cells.reader(
        io.StringIO(text, newline=""),
        delimiter=separator,
        skipinitialspace=True,
        strict=strict,
        quoting=csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE,
    )
    return (row for row in rows if any(map(str.strip, row)))


def _find_separator(text: str) -> tuple[str, str, bool]:
    """The text without a `sep=` line, the separator that gives most rows one width, and whether nearly all have it."""
    if (declared := _DECLARED.match(text)) and declared[1] not in '" ':
        return text[declared.end() :], declared[1], True
    best, most, total = _NONE, 0, 0
    for separator in _SEPARATORS:
        rows = list(islice(_rows(text[:_SAMPLE], separator), 100))
        split = [row for row in rows if len(row) > 1]
        if not split:
            continue
        if separator == "," and len(rows[0]) == 1 and all(is_number(",".join(row)) for row in split):
            continue  # one column of numbers such as 12,5
        if (alike := max(Counter(map(len, split)).values())) > most and 3 * len(split) >= len(rows):
            best, most, total = separator, alike, len(rows)
    return text, best, most > 1 and most >= total * (0.5 if best == "\t" else 0.9)


def _check_split_numbers(rows: list[list[str]]) -> None:
    """Refuse an unquoted 1,200 or 12,5. It makes two cells, and moves the rest of its row under the wrong headings."""
    if not rows:
        return
    usual = Counter(map(len, rows)).most_common(1)[0][0]
    header = next(at for at, row in enumerate(rows) if len(row) >= usual)
    for row in rows[header:]:
        if len(row) > len(rows[header]) and any(row[len(rows[header]) :]):
            for number in filter(is_number, map(",".join, pairwise(row))):
                raise Unreadable(
                    f"The row that starts {','.join(row)[:40]!r} has more cells than the header. "
                    f"If {number} is one number, put it in quotation marks."
                )
