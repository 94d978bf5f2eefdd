"""Turns an xlsx file into tab-separated text, with a heading over each sheet that is visible and not empty."""

import csv
import io
from collections.abc import Iterator

from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from crows.documents.layout import sheet_heading, spell_cell
from crows.errors import CrowsError
from crows.lists.reading import bounds
from crows.lists.reading.archive import damaged, repack
from crows.settings import Limits


def read_workbook(data: bytes, limits: Limits) -> str:
    out = io.StringIO()
    writer = csv.writer(out, delimiter="\t", lineterminator="\n")
    lines = area = 0
    for name, rows in _sheets(repack(data, limits)):
        bounds.check_grid(area := area + sum(map(len, rows)), limits)
        filled = [row for row in rows if row.count("") < len(row)]
        bounds.check_lines(lines := lines + len(filled), limits)
        if filled:
            bounds.check_columns(len(filled[0]))
            out.write(("\n" if out.tell() else "") + sheet_heading(name) + "\n")
            writer.writerows([cell if isinstance(cell, str) else spell_cell(cell) for cell in row] for row in filled)
            bounds.check_bytes(out.tell(), limits)
    if not lines:
        raise CrowsError("The spreadsheet is empty where it is visible. Unhide the sheet with the tasks.")
    return out.getvalue()


def _sheets(archive: io.BytesIO) -> Iterator[tuple[str, list[list[object]]]]:
    try:
        workbook = CalamineWorkbook.from_filelike(archive)
        for at, sheet in enumerate(workbook.sheets_metadata):
            if sheet.visible == SheetVisibleEnum.Visible and sheet.typ == SheetTypeEnum.WorkSheet:
                rows = workbook.get_sheet_by_index(at, load_merged_cells=False).to_python()
                yield sheet.name, [list(row) for row in rows]
    except BaseException as error:
        # A Rust panic is no Exception, and its class cannot be imported.
        if isinstance(error, Exception) or type(error).__name__ == "PanicException":
            raise damaged() from None
        raise
