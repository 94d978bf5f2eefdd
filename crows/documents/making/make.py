"""Make a file. Every function raises `CannotMake`, and none imports a heavy library in this process."""

import asyncio
from collections.abc import Callable, Mapping, Sequence
from datetime import datetime
from typing import ParamSpec

from crows.documents.child import in_child
from crows.documents.document import Unreadable
from crows.documents.kinds import suffix_of
from crows.documents.making import child_side, delimited
from crows.documents.making.made import CannotMake, Made, Rows, Value
from crows.wording import count

P = ParamSpec("P")

# Text under one of these names would be a file that nothing opens.
_BINARY = (
    *(".pdf", ".doc", ".docm", ".odt", ".pages", ".epub", ".xls", ".xlsm", ".xlsb", ".ods", ".numbers"),
    *(".ppt", ".pptx", ".odp", ".png", ".jpg", ".jpeg", ".gif", ".webp", ".bmp", ".tif", ".tiff", ".heic", ".ico"),
    *(".zip", ".gz", ".tar", ".7z", ".mp3", ".wav", ".mp4", ".mov", ".parquet", ".sqlite", ".exe"),
)


async def _in_child(function: Callable[P, Made], *arguments: P.args, **named: P.kwargs) -> Made:
    try:
        return await in_child(function, *arguments, **named)
    except Unreadable as error:
        raise CannotMake(str(error)) from None


async def from_text(path: str, text: str, now: datetime, read_picture: Callable[[str], bytes]) -> Made:
    """The kind of file that the path's ending names. Any other than docx, xlsx, csv, tsv and ics is the text itself."""
    match suffix_of(path):
        case ".docx":
            from crows.documents.making.markdown import pictures_in

            pictures = {one: read_picture(one) for one in await asyncio.to_thread(pictures_in, text)}
            return await _in_child(child_side.word, text, pictures)
        case ".xlsx":
            return await _in_child(child_side.workbook_from_text, text)
        case ".csv" | ".tsv" as ending:
            return await asyncio.to_thread(_csv_from_text, text, ending)
        case ".ics":
            return await _in_child(child_side.calendar_from_text, text, now)
        case ending if ending in _BINARY:
            raise CannotMake(
                f"A {ending} file cannot be made from text. What can be made: .docx, .xlsx, .csv, .ics, "
                "any text file such as .md or .html, and in run_python a chart as .png."
            )
    return Made(text.encode(), count(len(text.splitlines()), "line"))


def _csv_from_text(text: str, ending: str) -> Made:
    tables, delimiter = delimited.tables_in(text)
    return delimited.make_csv(_only(tables), "\t" if ending == ".tsv" else delimiter)


def _only(sheets: Mapping[str, Rows]) -> Rows:
    if len(sheets) > 1:
        raise CannotMake("A CSV file holds one table. Make an .xlsx, or a file for each.")
    return next(iter(sheets.values()))


async def from_rows(path: str, sheets: Mapping[str, Rows]) -> Made:
    """A CSV file if the path says so, and otherwise a workbook."""
    if not any(sheets.values()):
        raise CannotMake("It has no rows.")
    if suffix_of(path) == ".csv":
        return await asyncio.to_thread(delimited.make_csv, _only(sheets))
    return await _in_child(child_side.workbook, sheets)


async def calendar(events: Sequence[Mapping[str, object]], zone: str, now: datetime) -> Made:
    return await _in_child(child_side.calendar, events, zone, now)


async def chart(
    kind: str, x: Sequence[Value], series: Mapping[str, Sequence[Value]], titles: Sequence[str], stacked: bool
) -> Made:
    """A chart as a PNG. `titles` holds three: that of the chart, of x and of y."""
    return await _in_child(child_side.chart, kind, x, series, *titles, stacked)
