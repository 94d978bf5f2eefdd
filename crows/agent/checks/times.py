"""Find the times of day, and the lengths of time, in a text."""

import re
from dataclasses import dataclass, replace
from itertools import pairwise

from crows.agent.checks.counting import put_in

HALF_DAY = 12 * 60
MINUTES = r"(?:min(?:s|ut[^\W\d]*+)?\b|мин[^\W\d]*+|分[钟鐘間]?|분|m\b|['′](?!\w))"
_HOURS = r"(?:hours?\b|hrs?\b|h(?![^\W\d])|heures?\b|horas?\b|stunden?\b|std\b|uur\b|час[^\W\d]*+|小时|時間|시간)"
_ALONE = r"(?<![\d$£€])(?<!\d[:.,])"
_CLOCK = re.compile(
    rf"{_ALONE}(?:(?P<period>午前|午後) ?)?(?P<hour>2[0-4]|[01]?\d)"
    r"(?:(?P<mark>[:.：]|h| h |時)(?P<minute>[0-5]\d)(?:分|(?<=:\d\d):\d\d)?)?(?!\d|[.,/]\d|(?<!:\d\d) ?[%€]| ?min)"
    r"(?: ?(?P<half>[ap])(?:\. ?m\.|\.?m\b)|(?P<unit> ?(?:o['’]clock|Uhr\b|h\b|時(?!間)半?)))?",
    re.IGNORECASE,
)
_UNTIL = re.compile(r"\**+ ?(?:[-–—~〜～|]|[^\W\d]{1,5}(?: las)?) ?\**")
_CLOSELY_UNTIL = re.compile(r"[-–~〜]| (?:to|until|bis|à|a) ")
_LENGTH = re.compile(
    rf"{_ALONE}(?:(\d\d?(?:[.,]\d\d?)?)(½?)[ -]?{_HOURS}(半?)"
    rf"(?:[ ,.]{{0,2}}(?:[^\W\d]{{1,3}} )?(\d\d?) ?{MINUTES}|(?<=h) ?([0-5]\d)\b)?|(\d{{1,4}})[ -]?{MINUTES})",
    re.IGNORECASE,
)
_EARLIEST = 7
"""Before this hour, "1h30" is a length and "2.15" a section."""


@dataclass(frozen=True)
class Clock:
    minute: int
    """Counted from midnight."""
    start: int
    end: int
    is_sure: bool
    """Whether it can only be a time. A bare "7" may be one."""
    has_half: bool
    """Whether it says which half of the day it is in."""

    @property
    def meanings(self) -> set[int]:
        return {self.minute} if self.has_half else {self.minute % HALF_DAY, self.minute % HALF_DAY + HALF_DAY}


@dataclass(frozen=True)
class Length:
    minutes: int
    start: int
    end: int


def find_possible_clocks(text: str) -> list[Clock]:
    found = list(_CLOCK.finditer(text))
    clocks = [_read(one, text) for one in found]
    for place, (first, last) in enumerate(pairwise(found)):
        # One end of a range vouches for the other, as in "7-9pm", and "6.00-6.15" for itself.
        have_minutes = first["minute"] and last["minute"]
        is_range = (_UNTIL if have_minutes else _CLOSELY_UNTIL).fullmatch(text, first.end(), last.start())
        if is_range and (clocks[place].is_sure or clocks[place + 1].is_sure or _is_round(first, last)):
            clocks[place : place + 2] = [replace(one, is_sure=True) for one in clocks[place : place + 2]]
    return clocks


def _is_round(*found: re.Match[str]) -> bool:
    return all(one["minute"] and not int(one["minute"]) % 5 for one in found)


def _read(one: re.Match[str], text: str) -> Clock:
    hour, mark, unit = int(one["hour"]), (one["mark"] or "").strip().lower(), (one["unit"] or "").strip().lower()
    half = (one["half"] or {"午前": "a", "午後": "p"}.get(one["period"], "")).lower()
    minute = (hour % 12 + 12 * (half == "p") if half else hour % 24) * 60 + int(one["minute"] or 30 * ("半" in unit))
    opens_line = not f"\n{text[max(0, one.start() - 6) : one.start()]}".rpartition("\n")[2].strip("-*|# ")
    is_likely = "h" in (mark, unit) or (opens_line and _is_round(one))
    is_sure = bool(half or mark in (":", "：", "時") or unit not in ("", "h")) or (is_likely and _EARLIEST <= hour < 24)
    return Clock(minute, one.start(), one.end(), is_sure, bool(half) or hour > 12 or one["hour"][0] == "0")


def find_clocks(text: str) -> list[Clock]:
    return [one for one in find_possible_clocks(text) if one.is_sure]


def is_range(text: str, first: Clock, last: Clock) -> bool:
    return bool(_UNTIL.fullmatch(text, first.end, last.start))


def without_clocks(text: str) -> str:
    """The text with each time of day masked by semicolons, so that all else keeps its place."""
    return put_in(text, [(one.start, one.end, ";" * (one.end - one.start)) for one in find_clocks(text)])


def find_durations(text: str) -> list[Length]:
    lengths = []
    for one in _LENGTH.finditer(without_clocks(text)):
        hours = float((one[1] or "0").replace(",", ".")) + 0.5 * bool(one[2] or one[3])
        lengths.append(Length(round(hours * 60) + int(one[4] or one[5] or one[6] or 0), *one.span()))
    return lengths
