"""Write what the readers find as text: cells, sheet headings, raised figures, and pieces of Markdown."""

import re
from collections.abc import Iterable
from datetime import datetime, time, timedelta

from crows.wording import count

_FIGURES = re.compile(r"[-−+0-9,\s]+")
_RAISED = str.maketrans("0123456789+-−", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻")


def count_rows(rows: int) -> str:
    """Say how many rows a table has. The first is nearly always a header, and a crow must not count it as a record."""
    return f"{count(rows - 1, 'row')} after the first" if rows > 1 else count(rows, "row")


def sheet_heading(name: str) -> str:
    return f"=== Sheet: {' '.join(name.split())[:100]} ==="


def spell_cell(cell: object) -> str:
    if isinstance(cell, bool):
        return "TRUE" if cell else "FALSE"
    if isinstance(cell, float):
        return f"{cell:.15g}"  # as many digits as a spreadsheet keeps
    if isinstance(cell, datetime):
        return str(cell.date()) if cell.time() == time() else cell.isoformat(" ", "seconds").removesuffix(":00")
    if isinstance(cell, timedelta):
        minutes, seconds = divmod(round(abs(cell.total_seconds())), 60)
        return f"{'-' * (cell.days < 0)}{minutes // 60:02}:{minutes % 60:02}:{seconds:02}"
    return str(cell)


def superscript(text: str) -> str:
    """Raise its figures, so that 10² and £40¹ are not read as 102 and £401. The "th" of a date stays as it is."""
    return text.translate(_RAISED) if _FIGURES.fullmatch(text) else text


def struck_through(text: str) -> str:
    words = text.strip()
    return text.replace(words, f"~~{words}~~", 1) if words else text


def markdown_link(text: str, address: str) -> str:
    return f"[{text}]({address})" if address and text.strip() not in ("", address) else text


def markdown_table(rows: Iterable[Iterable[str]]) -> str:
    cells = [[_one_line(cell) for cell in row] for row in rows]
    lines = [f"| {' | '.join(row)} |" for row in cells]
    return "\n".join([lines[0], "|" + " --- |" * len(cells[0]), *lines[1:]]) if any(map(any, cells)) else ""


def _one_line(cell: str) -> str:
    return "<br>".join(filter(None, map(str.strip, cell.splitlines()))).replace("|", "\\|")
