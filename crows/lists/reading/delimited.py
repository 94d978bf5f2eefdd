"""Splits a list's text into rows of cells at a given separator, within the limits on a list."""

import csv
import io
import re
from itertools import islice

from crows.errors import CrowsError
from crows.lists.reading import bounds
from crows.settings import Limits

_SAMPLE = 100_000  # under the size at which csv refuses a cell
_SAMPLE_ROWS = 40
_PADDED = re.compile(r'" ++(?:[\t\n]|\Z)')


def sample_rows(text: str, separator: str) -> list[list[str]]:
    """The first rows, with their spaces: people put one after a comma, and programs do not."""
    sample = text[:_SAMPLE]
    if separator == "\t" and sample.count('"') % 2:
        sample = sample.replace('"', "'")
    rows = csv.reader(io.StringIO(sample), delimiter=separator)
    filled = (row for row in rows if any(map(str.strip, row)))
    return [row[: bounds.COLUMNS] for row in islice(filled, _SAMPLE_ROWS)]


def split_rows(text: str, separator: str, limits: Limits) -> list[list[str]]:
    """Every row that is not blank."""
    bounds.check_grid(text.count(separator) + text.count("\n"), limits)
    try:
        return _split(text, separator, limits, strict=True)
    except _BadQuote as bad:
        if separator == "\t" and not _PADDED.search(text):  # pasted cells keep their quotes as typed
            return _split(text, separator, limits, quoted=False)
        if separator == "\t" or not bad.unclosed:
            return _split(text, separator, limits)
        raise CrowsError(
            f"A quotation mark in the row that starts {bounds.quote(bad.row)} is never closed, so the table may be "
            "cut short. Close it, or export the file again."
        ) from None


class _BadQuote(Exception):
    def __init__(self, row: str, unclosed: bool) -> None:
        self.row, self.unclosed = row, unclosed


def _split(text: str, separator: str, limits: Limits, strict: bool = False, quoted: bool = True) -> list[list[str]]:
    reader = csv.reader(
        io.StringIO(text),
        delimiter=separator,
        strict=strict,
        skipinitialspace=True,
        quoting=csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE,
    )
    rows: list[list[str]] = []
    filled = line = 0
    most_rows, most_values = bounds.most_lines(limits), bounds.most_values(limits)
    try:
        for raw in filter(any, reader):
            bounds.check_columns(len(raw))
            row = list(map(str.strip, raw))
            filled += len(row) - row.count("")
            line = reader.line_num
            if any(row):
                rows.append(row)
            if len(rows) > most_rows or filled > most_values:
                break
    except csv.Error as error:
        start = text.split("\n", line)[-1].lstrip()
        if "field limit" in str(error):
            raise CrowsError(
                f"A cell in the row that starts {bounds.quote(start)} has more than {csv.field_size_limit():,} "
                "characters. Shorten it, or close its quotation mark."
            ) from None
        raise _BadQuote(start, "end of data" in str(error)) from None
    bounds.check_records(len(rows), limits)
    bounds.check_values(filled, limits)
    return rows
