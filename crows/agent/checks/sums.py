"""Add up what a plan lists: the minutes of an agenda, and the amounts of a budget."""

import re
from collections import Counter
from dataclasses import dataclass
from decimal import Decimal
from functools import partial
from itertools import islice, pairwise

from crows.agent.checks.counting import MARKER, plain
from crows.agent.checks.dates import find_dates, without_dates
from crows.agent.checks.numbers import Number, find_numbers
from crows.agent.checks.outline import Line, Part, find_parts, read_lines
from crows.agent.checks.particulars import price_span
from crows.agent.checks.times import HALF_DAY, MINUTES, Length, find_clocks, find_durations, is_range, without_clocks

_OFFSETS = re.compile(r"(?<![\d:.,])(\d{1,4})['′]? ?[-–—~〜] ?(\d{1,4})(?![\d:]\d)")
_IN_MINUTES = re.compile(rf"(?<![a-z]){MINUTES}", re.IGNORECASE)
_BRACKETED = re.compile(r"[(（][^()（）]*+[)）]")
_PERCENT = Decimal("0.01")
_MOST_COLUMNS, _LONGEST_UNIT, _LONGEST_GAP = 8, 7, 30


@dataclass(frozen=True)
class _Slot:
    line: Line
    start: int
    minutes: int | None
    """None where it has a start and no end."""
    is_apart: bool


def find_lengths(text: str, whole: float) -> list[Length]:
    """The lengths of a plan's outermost parts."""
    parts = find_parts(read_lines(plain(text)), _read_length, Decimal(str(whole)))
    return [Length(int(one.value), one.line.start + one.start, one.line.start + one.end) for one in parts]


def _read_length(line: Line) -> Part | None:
    for name, cell in line.cells():
        if _IN_MINUTES.search(name) and (bare := re.fullmatch(r"[ *]*+(\d{1,4})[ *]*", cell[0])):
            return Part(Decimal(bare[1]), line, cell.start() + bare.start(1), cell.start() + bare.end(1))
    found = [one for one in find_durations(line.text)[:_MOST_COLUMNS] if one.minutes < 2 * HALF_DAY]
    # In "5-minute pitches (30 min)" it is the second.
    alone = [one for one in found if not line.text[one.end :].lstrip(".* ")[:1].isalpha()]
    best = next(iter([one for one in alone if line.sets_apart(one.start, one.end)] or alone or found), None)
    return Part(Decimal(best.minutes), line, best.start, best.end) if best else None


def add_minutes(text: str, whole: float) -> tuple[list[int], int]:
    """How long a plan runs, by its clock times and by its lengths, and its number of parts."""
    lines = read_lines(plain(text))
    if ends := _find_offsets(lines):
        return ends[-1:], len(ends)
    lengths, slots = find_lengths(text, whole), _find_slots(lines)
    if len(slots) < 2:
        if len(lengths) < 2:  # all on one line
            lengths = [one for one in find_durations(plain(text)) if one.minutes != whole]
        return ([sum(one.minutes for one in lengths)], len(lengths)) if len(lengths) > 1 else ([], 0)
    if sum(slot.start for slot in slots) == whole and not any(slot.minutes for slot in slots):
        return [round(whole)], len(slots)  # "0:15" is a length here
    slots, span = _run(slots)
    if slots[-1].minutes is None:
        gaps = [_gap(*pair) for pair in pairwise(slots)]
        if lengths and lengths[-1].start >= slots[-1].line.start:
            span += lengths[-1].minutes
        elif 0 < whole - span <= max(gaps, default=0):
            span = round(whole)  # its last part has a start and no end, and fits
    elif not slots[0].start and span == whole * 60:
        span = round(whole)  # a short talk is timed in minutes and seconds
    outermost = min(slot.line.depth for slot in slots)
    parts = sum(slot.line.depth == outermost for slot in slots)
    return [span, sum(one.minutes for one in lengths)] if len(lengths) >= len(slots) else [span], parts


def _find_offsets(lines: list[Line]) -> list[int]:
    """Where each part ends, in a plan that counts its minutes from the start: "0-10", "10-35"."""
    ends: list[int] = []
    for line in lines:
        if found := _OFFSETS.search(without_clocks(line.text)):
            start, end = int(found[1]), int(found[2])
            is_first = start == 0 or (start == 1 and _IN_MINUTES.search(line.text + line.head))
            if is_first and not ends[1:]:  # one before it gave the whole
                ends = [end]
            elif ends and ends[-1] <= start < end:
                ends.append(end)
    return ends if len(ends) > 1 else []


def _find_slots(lines: list[Line]) -> list[_Slot]:
    """The parts that have a clock time. The line that times the whole is none, nor a note that mentions a time."""
    slots = []
    for line in lines:
        if found := find_clocks(line.text):
            first, has_end = found[0], len(found) > 1 and is_range(line.text, *found[:2])
            minutes = (found[1].minute - first.minute) % HALF_DAY if has_end else None
            slots.append(_Slot(line, first.minute, minutes, has_end or line.sets_apart(first.start, first.end)))
    apart = [one for one in slots if one.is_apart]
    slots = apart if len(apart) > 1 else slots
    depths = Counter(one.line.depth for one in slots)
    if len(slots) > 2 and not _gap(*slots[:2]):
        is_a_part = depths[slots[0].line.depth] > 1 and slots[0].line.depth < slots[1].line.depth
        slots = slots if is_a_part else slots[1:]
    # A line that is set out like no other belongs only if it follows on, as a break or the end does.
    following = {one for before, one in pairwise(slots) if _gap(before, one) - (before.minutes or 0) <= _LONGEST_GAP}
    return [one for one in slots if depths[one.line.depth] > 1 or one in following]


def _gap(earlier: _Slot, later: _Slot) -> int:
    return (later.start - earlier.start) % HALF_DAY


def _run(slots: list[_Slot]) -> tuple[list[_Slot], int]:
    """The slots up to where the clock turns back, and the minutes from the first to the latest time in them."""
    start, span = 0, slots[0].minutes or 0
    for place, (earlier, later) in enumerate(pairwise(slots), 1):
        gap = _gap(earlier, later)
        if gap > max(HALF_DAY // 2, earlier.minutes or 0):
            return slots[:place], span
        start += gap
        span = max(span, start + (later.minutes or 0))
    return slots, span


def has_clock_times(text: str) -> bool:
    """Whether its parts are pinned to a clock, or to minutes from its start."""
    lines = read_lines(plain(text))
    return len(_find_slots(lines)) > 1 or bool(_find_offsets(lines))


def add_amounts(text: str, whole: float) -> list[Decimal]:
    """The amounts of a budget's outermost parts, from its table if it has one."""
    lines, wanted = read_lines(plain(text)), Decimal(str(whole))
    columns = [_read_column([line for line in lines if line.head], place, wanted) for place in range(_MOST_COLUMNS)]
    if columns := [one for one in columns if len(one[-1]) > 1]:
        return max(columns)[-1]
    kinds = ("price", "share") if whole == 100 else ("price",)
    lists = [[one.value for one in find_parts(lines, partial(_read_amount, kind, wanted), wanted)] for kind in kinds]
    if lists := [amounts for amounts in lists if len(amounts) > 1]:
        return min(lists, key=lambda amounts: abs(sum(amounts) - wanted))
    return [one.value for one in find_parts(lines, partial(_read_amount, "number", wanted), wanted)]


def _read_column(rows: list[Line], place: int, whole: Decimal) -> tuple[bool, bool, Decimal, list[Decimal]]:
    """A column's amounts, behind the keys that rank it as the budget: it fits, has a total, and is no unit price."""
    found = {}
    for row in rows:
        for _, cell in list(islice(row.cells(), place, place + 1)):
            numbers = find_numbers(said := _BRACKETED.sub("", cell[0]))
            is_amount = len(numbers) == 1 and sum(map(str.isalpha, said)) <= _LONGEST_UNIT and not find_dates(said)
            if is_amount and (numbers[0].scale != _PERCENT or whole == 100):
                found[row] = Part(_value_of(numbers[0], said, whole), row, cell.start(), cell.end())
    amounts = [one.value for one in find_parts(rows, found.get, whole)]
    total = sum(amounts, Decimal())
    has_total = len(amounts) < len(found)
    return total == whole, has_total, -abs(total - whole) if has_total else total, amounts


def _read_amount(kind: str, whole: Decimal, line: Line) -> Part | None:
    """A line's amount: the largest that is not in brackets, as in "Food: 40 × $15 = $600 (with $50 for tea)"."""
    marker, said = MARKER.match(line.text), without_clocks(without_dates(line.text))
    for text in (_BRACKETED.sub(lambda aside: " " * len(aside[0]), said), said):
        numbers = [one for one in find_numbers(text) if one.start >= (marker.end() if marker else 0)]
        numbers = [one for one in numbers if (one.scale == _PERCENT) == (kind == "share")]
        prices = {one.end for one in numbers if kind != "price" or price_span(text, one)}
        if numbers := [one for one in numbers if one.end in prices or one.start - 1 in prices]:  # "$700-800"
            best = max(numbers, key=lambda one: _value_of(one, text, whole))
            return Part(_value_of(best, text, whole), line, *(price_span(text, best) or (best.start, best.end)))
    return None


def _value_of(number: Number, text: str, whole: Decimal) -> Decimal:
    """A number as money, so "1.250" is over a thousand. "5k" is 5 where the whole is counted in thousands."""
    value = max(number.readings)
    is_negative = re.search(r"(?:[\s|*][-−]|−)[$£€]?\Z", text[max(0, number.start - 3) : number.start])
    scale = number.scale if number.scale > 1 and value * number.scale <= whole * 10 else 1
    return (-value if is_negative else value) * scale
