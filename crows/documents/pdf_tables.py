"""Tables among a page's lines. A PDF has only positions, and without them a debit cannot be told from a credit."""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

import pypdfium2 as pdfium
from pypdfium2 import raw

_LINE = re.compile(r"[^\r\n]+")
_WORD = re.compile(r"\S+")
_DIGIT = re.compile(r"\d")
_RIGHT_TO_LEFT = re.compile("[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]")
_GAP = 0.6
"""The least space between two cells, as a share of the line's height. A space between words is under half of that."""
_MOST_WRAPPED = 3
_MOST_COLUMNS = 60


@dataclass
class _Span:
    left: float
    right: float
    text: str = ""

    def overlap(self, other: "_Span") -> float:
        return min(self.right, other.right) - max(self.left, other.left)


def with_tables(letters: pdfium.PdfTextPage, text: str) -> str:
    """The page's text, with `|` between the cells of lines that stand in columns. Nothing else in it changes."""
    found = list(_LINE.finditer(text))
    lines = [line[0] for line in found]
    rows = [[] if _RIGHT_TO_LEFT.search(line[0]) else _cells(letters, line) for line in found]
    for block in _blocks(rows):
        columns = _columns([rows[at] for at in block])
        widths = [len(rows[at]) for at in block]
        # Too few columns mean that cells overlap, and too many that they are scattered. Either would mislead.
        if max(3, *widths) <= len(columns) <= min(_MOST_COLUMNS, 2 * sum(widths) / len(widths) + 1):
            for at in block:
                lines[at] = f"| {' | '.join(_place(rows[at], columns))} |"
    return "\n".join(lines)


def _cells(letters: pdfium.PdfTextPage, line: re.Match[str]) -> list[_Span]:
    page, box, index_of = letters.raw, raw.FS_RECTF(), raw.FPDFText_GetCharIndexFromTextIndex
    cells: list[_Span] = []
    turns, height = None, 0.0

    def measure(at: int) -> tuple[float, float, float]:
        """Where a letter starts and ends along its line, and its height."""
        raw.FPDFText_GetLooseCharBox(page, index_of(page, at), box)
        if turns in (0, 2):
            return (*((-box.right, -box.left) if turns else (box.left, box.right)), box.top - box.bottom)
        return (*((-box.top, -box.bottom) if turns == 1 else (box.bottom, box.top)), box.right - box.left)

    for word in _WORD.finditer(line.string, *line.span()):
        if turns is None:
            turns = round(raw.FPDFText_GetCharAngle(page, index_of(page, word.start())) / (math.pi / 2)) % 4
        left, _, height = measure(word.start())
        right = measure(word.end() - 1)[1]
        if cells and -2 * height < left - cells[-1].right < _GAP * height:
            cells[-1] = _Span(min(cells[-1].left, left), max(cells[-1].right, right), f"{cells[-1].text} {word[0]}")
        else:
            if cells and cells[-1].left < left < cells[-1].right:  # a long cell runs on under the next
                cells[-1].right = left
            cells.append(_Span(left, right, word[0]))
    return [] if _is_justified(cells, height) else cells


def _is_justified(cells: list[_Span], height: float) -> bool:
    """Whether these are only words that were spread evenly over their line."""
    gaps = [after.left - before.right for before, after in pairwise(cells)]
    if len(gaps) < 3 or 2 * sum(bool(_DIGIT.search(cell.text)) for cell in cells) >= len(cells):
        return False
    return not any(" " in cell.text for cell in cells) and max(gaps) < min(1.15 * min(gaps), 2 * height)


def _blocks(rows: Sequence[Sequence[_Span]]) -> Iterator[list[int]]:
    """Runs of three or more lines that have several cells. A few lines of one cell may come between."""
    blocks: list[list[int]] = []
    for at, row in enumerate(rows):
        if 1 < len(row) <= _MOST_COLUMNS:
            if not blocks or at - blocks[-1][-1] > _MOST_WRAPPED + 1:
                blocks.append([])
            blocks[-1].append(at)
    return (block for block in blocks if len(block) >= 3)


def _columns(rows: list[list[_Span]]) -> list[_Span]:
    """Find the columns. The fullest rows set them, so that a heading over several does not join them."""
    columns: list[_Span] = []
    for row in [*sorted(rows[1:], key=len, reverse=True), rows[0]]:
        if len(columns) > _MOST_COLUMNS:
            break
        for cell in row:
            under = [column for column in columns if column.overlap(cell) > 0]
            if not under and row is rows[0] and not _DIGIT.search(cell.text):  # a heading beside its figures
                near = max(columns, key=cell.overlap)
                if max(row, key=near.overlap) is cell and -near.overlap(cell) < cell.right - cell.left:
                    continue
            if not under:
                columns.append(_Span(cell.left, cell.right))
            elif len(under) == 1 and sum(under[0].overlap(other) > 0 for other in row) == 1:
                under[0].left, under[0].right = min(under[0].left, cell.left), max(under[0].right, cell.right)
    return sorted(columns, key=lambda column: column.left)


def _place(row: list[_Span], columns: list[_Span]) -> list[str]:
    placed = [""] * len(columns)
    at = -1
    for count, cell in enumerate(row):  # each cell keeps a column of its own, and their order
        free = range(at + 1, len(columns) - len(row) + count + 1)
        at = max(free, key=lambda place: columns[place].overlap(cell))
        placed[at] = cell.text
    return placed
