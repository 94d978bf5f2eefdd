"""Add up what a plan lists: the minutes of an agenda, and the amounts of a budget."""

import re
from collections import defaultdict
from dataclasses import dataclass
from decimal import Decimal
from itertools import pairwise

from crows.agent.checks.counting import MARKER
from crows.agent.checks.numbers import Number, find_numbers
from crows.agent.checks.particulars import CLOCK, find_prices, minute_of

_DAY = 24 * 60
_MINUTES = r"(?:min[^\W\d]*|мин[^\W\d]*|分[钟鐘間]?|분|m\b|['′](?!\w))"
_HOURS = r"(?:hours?\b|hrs?\b|h\b|heures?\b|horas?\b|stunden?\b|std\b|uur\b|час[^\W\d]*|小时|時間|시간)"
_DASH = r"\s?(?:[-–—~]|[^\W\d]{1,5})\s?"
_LENGTH = re.compile(
    rf"(?<![\d:.,])(?:(\d{{1,2}}(?:[.,]\d\d?)?)[ -]?{_HOURS}(?:\W{{0,2}}(?:\w{{1,3}} )?(\d\d?) ?{_MINUTES})?"
    rf"|(\d{{1,4}})[ -]?{_MINUTES})",
    re.IGNORECASE,
)
_OFFSETS = re.compile(rf"(?<![\d:.,])(\d{{1,4}}) ?[-–—] ?(\d{{1,4}}) ?{_MINUTES}", re.IGNORECASE)


@dataclass(frozen=True)
class Length:
    """A part's length, and where the text gives it."""

    minutes: int
    start: int
    end: int


def _depth(line: str) -> tuple[int, int]:
    """Parts of one plan are set out alike: as headings, as rows, as entries of a list, or as plain lines."""
    if heading := re.match(r"#+", line):
        return 0, len(heading[0])
    if marker := MARKER.match(line):
        return 2, 2 * len(marker[1]) + bool(marker[2])
    return (1, 0) if line.lstrip().startswith(("|", "**")) else (3, 0)


def find_lengths(text: str, whole: float) -> list[Length]:
    """The lengths of a plan's outermost parts, without a title or a last line that gives the `whole`."""
    levels, at = defaultdict[tuple[int, int], list[Length]](list), 0
    for line in text.splitlines(keepends=True):
        found = list(_LENGTH.finditer(line))
        for one in ([one for one in found if line[: one.start()].endswith("(")] or found)[:1]:
            minutes = round(float((one[1] or "0").replace(",", ".")) * 60) + int(one[2] or one[3] or 0)
            if minutes != whole:
                levels[_depth(line)].append(Length(minutes, at + one.start(), at + one.end()))
        at += len(line)
    lengths = next((levels[depth] for depth in sorted(levels) if len(levels[depth]) > 1), [])
    has_total = len(lengths) > 3 and lengths[-1].minutes == sum(length.minutes for length in lengths[:-1])
    return lengths[:-1] if has_total else lengths


def add_minutes(text: str, whole: float) -> tuple[list[int], int]:
    """How long a plan runs, by its clock times and by its lengths, and its number of parts."""
    offsets = [(int(one[1]), int(one[2])) for line in text.splitlines() if (one := _OFFSETS.search(line))]
    if len(offsets) > 1 and offsets[0][0] <= 1:
        return [max(end for _, end in offsets)], len(offsets)
    lengths, slots = find_lengths(text, whole), _find_slots(text)
    totals = [sum(length.minutes for length in lengths)] if lengths else []
    if len(slots) < 2:
        return totals, len(lengths)
    ends = [slot[-1] for slot in slots]
    gaps = [(later - earlier) % (_DAY // 2) for earlier, later in pairwise([slots[0][0], *ends])]
    span = sum(gaps)
    if len(slots[-1]) == 1 and len(lengths) >= len(slots):
        span += lengths[-1].minutes
    elif len(slots[-1]) == 1 and 0 < whole - span <= max(gaps):
        span = round(whole)  # its last part has a start and no end, and fits
    return [span, *(totals if len(lengths) >= len(slots) else ())], len(slots)


def _find_slots(text: str) -> list[list[int]]:
    """Each part's start, and its end if it has one. A line that spans the others only says when the whole is."""
    levels = defaultdict[tuple[int, int], list[list[int]]](list)
    for line in text.splitlines():
        if found := list(CLOCK.finditer(line))[:2]:
            is_range = len(found) == 2 and re.fullmatch(rf"{_DASH}| ?\| ?", line[found[0].end() : found[1].start()])
            levels[_depth(line)].append([minute_of(one) for one in (found if is_range else found[:1])])
    slots = max((levels[depth] for depth in sorted(levels)), key=len, default=[])
    return slots[1:] if len(slots) > 2 and slots[0][0] == slots[1][0] else slots


def has_clock_times(text: str) -> bool:
    return len(_find_slots(text)) > 1


def add_amounts(text: str, whole: float) -> list[Decimal]:
    """The last amount in each entry or row, without those that are a total or a subtotal."""
    entries = [line for line in text.splitlines() if _depth(line)[0] in (1, 2)] or text.splitlines()
    priced = [find_prices(line) for line in entries]
    found: list[list[Number]] = priced if any(priced) else [find_numbers(MARKER.sub("", line)) for line in entries]
    if not any(priced) and any("%" in line for line in entries):
        found = [[one for one in find_numbers(line) if line[one.end :].lstrip()[:1] == "%"] for line in entries]
    amounts = [numbers[-1].value for numbers in found if numbers and numbers[-1].value != Decimal(str(whole))]
    kept: list[Decimal] = []
    since = 0
    for amount in amounts:
        is_subtotal = len(kept) - since > 1 and amount == sum(kept[since:])
        if (is_subtotal or (len(kept) > 1 and amount == sum(kept))) and sum(amounts) != Decimal(str(whole)):
            since = len(kept)
        else:
            kept.append(amount)
    return kept
