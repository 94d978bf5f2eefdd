"""Find a table's header, under any title rows, and name its columns."""

from collections import Counter
from collections.abc import Sequence

from crows.documents.document import Cell

_SAMPLE, _MOST_ABOVE = 200, 30


def _filled(row: Sequence[Cell]) -> list[Cell]:
    return [cell for cell in row if cell not in (None, "")]


def find_header(rows: Sequence[Sequence[Cell]]) -> int:
    """The index of the first row that is about as wide as the table, and is not a title above a wider header."""
    sample = [_filled(row) for row in rows[:_SAMPLE]]
    widths = Counter(len(cells) for cells in sample if cells)
    usual = max(widths, key=lambda width: (widths[width] * width, width), default=0)
    for at, cells in enumerate(sample[:_MOST_ABOVE]):
        # A cross table's corner is often empty.
        corner = bool(cells) and rows[at][0] in (None, "") and len(cells) == usual - 1
        if (2 * len(cells) > usual or corner) and (len(cells) >= usual or not _has_header_below(sample, at, usual)):
            return at
    return next((at for at, cells in enumerate(sample) if cells), 0)


def _has_header_below(sample: list[list[Cell]], at: int, usual: int) -> bool:
    """Whether the first full row below is all text, and either follows a gap or stands above numbers."""
    full = next((one for one in range(at + 1, len(sample) - 1) if len(sample[one]) >= usual), None)
    if full is None or not _is_text(sample[full]):
        return False
    return not all(sample[at:full]) or not _is_text(sample[full + 1])


def _is_text(cells: list[Cell]) -> bool:
    return all(isinstance(cell, str) for cell in cells)


def name_columns(header: Sequence[Cell], width: int) -> list[str]:
    """A different name for each column: `Total`, `Total 2`, and `column 3` for one that has none."""
    given = [" ".join(str("" if cell is None else cell).split()) for cell in [*header, *[None] * (width - len(header))]]
    names, reserved, repeats = dict[str, None](), set(given), Counter[str]()
    for place, own in enumerate(given, 1):
        name = stem = own or f"column {place}"
        while name in names or (name != own and name in reserved):
            repeats[stem] += 1
            name = f"{stem} {repeats[stem] + 1}"
        names[name] = None
    return list(names)
