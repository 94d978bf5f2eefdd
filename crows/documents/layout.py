"""How the readers write what they find."""

from collections.abc import Iterable
from datetime import datetime, time


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def rows_of(count: int) -> str:
    """The first row is nearly always a header, and a crow must not count it as a record."""
    return f"{counted(count - 1, 'row')} after the first" if count > 1 else counted(count, "row")


def sheet_heading(name: str) -> str:
    return f"=== Sheet: {' '.join(name.split())[:100]} ==="


def spell_cell(cell: object) -> str:
    if isinstance(cell, bool):
        return "TRUE" if cell else "FALSE"
    if isinstance(cell, float):
        return f"{cell:.15g}"  # as many digits as a spreadsheet keeps
    if isinstance(cell, datetime):
        return str(cell.date()) if cell.time() == time() else cell.isoformat(" ", "seconds").removesuffix(":00")
    return str(cell)


def markdown_link(text: str, address: str) -> str:
    return f"[{text}]({address})" if address and text.strip() not in ("", address) else text


def markdown_table(rows: Iterable[Iterable[str]]) -> str:
    cells = [[_one_line(cell) for cell in row] for row in rows]
    lines = [f"| {' | '.join(row)} |" for row in cells]
    return "\n".join([lines[0], "|" + " --- |" * len(cells[0]), *lines[1:]]) if any(map(any, cells)) else ""


def _one_line(cell: str) -> str:
    return "<br>".join(filter(None, map(str.strip, cell.splitlines()))).replace("|", "\\|")
