"""The text of one page of a PDF, in reading order."""

import re

import pypdfium2 as pdfium

from crows.documents.pdf_tables import with_tables

UNPRINTABLE = re.compile(r"[\x00-\x08\x0b-\x1f\ufffe\uffff]")  # among them, pdfium's mark for a word split in two

_COLUMN = re.compile(r"(?:^.{1,20}\n){10}", re.MULTILINE)
_PAIRED = re.compile("[\U00010000-\U0010ffff]")
_MOST_RUNS = 10_000

Box = tuple[float, float, float, float]
"""Left, bottom, right and top."""


def page_text(page: pdfium.PdfPage) -> str:
    """Prose comes in the order in which it was drawn. A table that was drawn column by column is put in rows."""
    letters = page.get_textpage()
    drawn = letters.get_text_range()
    text = _tidy(drawn)
    if _COLUMN.search(text) and not page.get_rotation() and (runs := letters.count_rects()) <= _MOST_RUNS:
        rows = _rows([letters.get_rect(at) for at in range(runs)])
        if 2 * sum(len(row) >= 4 for row in rows) > len(rows):
            lines = (" | ".join(" ".join(letters.get_text_bounded(*box).split()) for box in row) for row in rows)
            table = UNPRINTABLE.sub("", "\n".join(lines))
            if sorted(filter(str.isalnum, table)) == sorted(filter(str.isalnum, text)):  # no cell overlaps another
                return table
    # pdfium counts in UTF-16, so each half of a pair keeps a place until the lines are laid out.
    halves = _PAIRED.sub(lambda found: _halves(ord(found[0]) - 0x10000), drawn)
    return _tidy(with_tables(letters, halves).encode("utf-16", "surrogatepass").decode("utf-16", "replace"))


def _halves(code: int) -> str:
    return chr(0xD800 + (code >> 10)) + chr(0xDC00 + (code & 0x3FF))


def _tidy(text: str) -> str:
    return "\n".join(line.rstrip() for line in UNPRINTABLE.sub("", text).split("\n")).strip()


def _rows(boxes: list[Box]) -> list[list[Box]]:
    rows: list[list[Box]] = []
    for box in sorted(boxes, key=lambda box: -box[3]):
        if rows and box[3] > rows[-1][0][1]:
            rows[-1].append(box)
        else:
            rows.append([box])
    return list(map(_cells, rows))


def _cells(row: list[Box]) -> list[Box]:
    """Join the runs of text that are no more than a space apart."""
    space = (row[0][3] - row[0][1]) * 0.7
    cells: list[Box] = []
    for left, bottom, right, top in sorted(row):
        if cells and left - cells[-1][2] < space:
            last = cells.pop()
            left, bottom, right, top = last[0], min(last[1], bottom), max(last[2], right), max(last[3], top)
        cells.append((left, bottom, right, top))
    return cells
