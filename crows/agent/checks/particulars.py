"""Find the dates, times, prices and addresses in a text that none of its sources gave."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, timedelta
from decimal import Decimal

from crows.agent.checks.counting import BRACKETS, MARKER, plain, put_in
from crows.agent.checks.dates import find_dates, find_weekdays, weekdays_in, without_dates
from crows.agent.checks.numbers import SCALE, Number, Values, find_numbers, values_in
from crows.agent.checks.times import HALF_DAY, find_clocks, find_durations, find_possible_clocks, without_clocks

_SIGN = r"[$£€¥￥₹₽₩₺₪]|(?<![A-Za-z])(?:USD|EUR|GBP|CHF|JPY|CAD|AUD|SEK|NOK|DKK|PLN|INR|kr|zł)(?![A-Za-z])"
_SIGN_BEFORE = re.compile(rf"(?:{_SIGN})\s?\Z")
_SIGN_AFTER = re.compile(rf"(?:,[-–])?[^\S\n]?(?:(?:{_SIGN})(?!\d)|(?i:euro|dollar|pound)s?\b|円|元)")
_ON_THE_NET = re.compile(
    r"(?<![\w.+-])[\w.+-]{1,64}+@[\w-]++(?:\.[\w-]++)+|(?:https?://|\bwww\.)[^\s<>()\[\]\"']*[\w/]", re.ASCII
)
_NAME = r"[A-ZÀ-Þ][\w'-]{1,30}+"
_STREETS = [
    re.compile(pattern)
    for pattern in (
        rf"\b(?P<house>\d{{1,5}})[A-Za-z]? (?:{_NAME} ){{0,2}}(?P<name>{_NAME}) "
        r"(?:Street|St|Avenue|Ave|Road|Rd|Lane|Drive|Boulevard|Blvd)\b",
        r"\b(?P<name>[A-ZÄÖÜ][\w-]{2,30}?)(?:[ -]?[Ss]tra(?:ße|sse)|str\.|weg|platz|gasse|allee) (?P<house>\d{1,4})\b",
        rf"\b(?P<house>\d{{1,4}}),? (?i:rue|avenue|boulevard) (?:de la |de l'|d[eu]s? )?(?P<name>{_NAME})(?: {_NAME})?",
        rf"\b(?i:calle|avenida|plaza) (?:de la |del? )?(?P<name>{_NAME})(?: {_NAME})?,? (?P<house>\d{{1,4}})\b",
    )
]
_PHONE = re.compile(
    r"(?<![\w.,/$£€+(-])(?:(?:\+|\(?0|\((?=\d{3}\)))\d(?:[ ()./-]{0,2}\d){6,13}"
    r"|(?:1[ -])?(?:\d{3}[ .-])?\d{3}-(?!\d\d00)\d{4}|\d{3}[ .]?\d{3}[ .]?\d{4})(?!\w|[.,:/]\d)"
)
_HOURS_IN_WORDS = "twelve one two three four five six seven eight nine ten eleven".split()  # noqa: SIM905
_TIME_IN_WORDS = re.compile(
    rf"\b(?:(half)(?: past)?|at|from|to|until|till|by) ({'|'.join(_HOURS_IN_WORDS)})\b"
    r"|\b(?:noon|midday|midnight|mittags?|midi|mediodía)\b|正午"
)
_AT = re.compile(r"(?:\b(?:[^\W\d]{1,2}|las|alle|from|until|till|bis|von)|[-–@]) ?\Z")
_COUNTED = re.compile(r"[ -]?[^\W\d]{4}")
_TOMORROW = re.compile(r"tomorrow|\bmorgen|demain|mañana|domani|明日")
_LATELY, _MOST_PAIRED = 120, 20


@dataclass(frozen=True)
class Particular:
    kind: str
    """What its blank is called."""
    text: str
    start: int

    @property
    def end(self) -> int:
        return self.start + len(self.text)


Span = tuple[str, int, int]
"""A particular's kind, start and end."""


def price_span(text: str, number: Number) -> tuple[int, int] | None:
    """Where a number stands together with its currency. None where it has none, and so is no price."""
    end = scale.end() if number.scale > 1 and (scale := SCALE.match(text, number.end)) else number.end
    if before := _SIGN_BEFORE.search(text, max(0, number.start - 4), number.start):
        return before.start(), end
    return (number.start, after.end()) if (after := _SIGN_AFTER.match(text, end)) else None


def find_unsourced(text: str, sources: str, today: date) -> list[Particular]:
    """The particulars that no source gave, in order. What stands in [brackets] is a blank or a suggestion already."""
    said, given = plain(BRACKETS.sub(lambda blank: "\n" * len(blank[0]), text)), plain(sources)
    spans = [*_days(said, given, today), *_times(said, given), *_prices(said, given), *_addresses(said, given)]
    found: list[Particular] = []
    for kind, start, end in sorted(spans, key=lambda span: (span[1], -span[2])):
        if found and start < found[-1].end:
            last = found.pop()
            kind, start, end = last.kind, last.start, max(end, last.end)
        found.append(Particular(kind, text[start:end], start))
    return found


def _days(text: str, sources: str, today: date) -> Iterator[Span]:
    """The dates and weekdays with no source. A given date vouches for its weekday, and a weekday for its next dates."""
    dates, named = find_dates(text), list(find_weekdays(text))
    if not (dates or named):
        return
    weekdays = weekdays_in(sources)
    given = {day for one in find_dates(sources, loosely=True) for meant in one.days for day in meant}
    years = {int(year) for year in re.findall(r"(?<!\d)(?:19|20)\d\d(?!\d)", sources)}
    ordinals = {int(day) for day in re.findall(r"\b(\d\d?)(?:st|nd|rd|th)\b", sources)}
    months = {month for month, _ in given} or {today.month + (day < today.day) for day in ordinals}
    given |= {((month - 1) % 12 + 1, day) for month in months for day in ordinals}
    if _TOMORROW.search(sources.lower()):
        weekdays.add((today.weekday() + 1) % 7)
    undated = weekdays - _weekdays_of(given, years, today)
    soon = (today + timedelta(days) for days in range(1, 15))
    given |= {(day.month, day.day) for day in soon if day.weekday() in undated}

    stated = {day for one in find_dates(sources) for meant in one.days for day in meant}
    for one in dates:
        meant = [days & (given | {(today.month, today.day)}) for days in one.days]
        if not all(meant):
            yield "date", one.start, one.end
        elif one.year and int(one.year) not in years | {today.year, today.year + 1}:
            at = text.index(one.year, one.start)
            yield ("year", at, one.end) if at + 4 == one.end and text[at - 1] == " " else ("date", one.start, one.end)
        else:
            stated.update(*meant)
    weekdays |= _weekdays_of(stated, years, today)
    yield from (("day", *one.span()) for one, weekday in named if weekday not in weekdays)


def _weekdays_of(days: set[tuple[int, int]], years: set[int], today: date) -> set[int]:
    """On which weekdays these dates fall next, fell lately, or fall in these years."""
    found = set()
    for month, day in days:
        for year in {*years, today.year - 1, today.year, today.year + 1}:
            with suppress(ValueError):
                if year in years or -_LATELY <= (date(year, month, day) - today).days < 365:
                    found.add(date(year, month, day).weekday())
    return found


def _times(text: str, sources: str) -> Iterator[Span]:
    if not (clocks := find_clocks(text)):
        return
    given, undated = set[int](), MARKER.sub("", without_dates(sources))
    for one in find_possible_clocks(undated):  # "at 7" is a source for seven o'clock, and "7 guests" is none
        before = undated[max(0, one.start - 6) : one.start]
        is_bare = not before[-1:].isalpha() and (_AT.search(before) or not _COUNTED.match(undated, one.end))
        if one.is_sure or is_bare:
            given |= one.meanings
    for half, hour in _TIME_IN_WORDS.findall(sources.lower()):
        minute = 60 * (_HOURS_IN_WORDS.index(hour) if hour else 0) + 30 * bool(half)
        given |= {minute, minute + HALF_DAY}
    lengths = {one.minutes for one in find_durations(sources)}
    if len(lengths) <= _MOST_PAIRED:  # it ends so long after it starts
        given |= {(start + length) % (2 * HALF_DAY) for start in given for length in lengths}
    yield from (("time", one.start, one.end) for one in clocks if not one.meanings & given)


def _prices(text: str, sources: str) -> Iterator[Span]:
    if prices := [(one, span) for one in find_numbers(text) if (span := price_span(text, one))]:
        given = Values(values_in(without_clocks(without_dates(sources))) | _prices_in(sources))
        yield from (("price", *span) for price, span in prices if not given.hold(price))


def _prices_in(text: str) -> set[Decimal]:
    return {value for one in find_numbers(text) if price_span(text, one) for value in one.meanings}


def _addresses(text: str, sources: str) -> Iterator[Span]:
    if found := list(_ON_THE_NET.finditer(text)):
        pieces = re.findall(r"[\w.+@-]++", sources, re.ASCII) + re.findall(r"[^\s<>()\[\]\"']++", sources)
        given = set(map(_bare_address, pieces + _ON_THE_NET.findall(sources)))
        yield from (("address", *one.span()) for one in found if _bare_address(one[0]) not in given)
    if found := [one for street in _STREETS for one in street.finditer(text)]:
        given = {word[:4] for word in re.findall(r"\d++|[^\W\d]++", sources.lower())}
        given |= {word[:3] for word in given if word.isalpha()}
        for one in found:
            if not {one["house"][:4], re.split(r"\W", one["name"].lower())[0][:4]} <= given:
                yield "address", *one.span()
    if found := list(_PHONE.finditer(without_clocks(without_dates(text)))):
        runs = re.findall(r"\d{7,}", re.sub(r"[ ().,/-]", "", sources))
        given = {run[at : at + 7] for run in runs for at in range(len(run) - 6)}
        yield from (("phone number", *one.span()) for one in found if re.sub(r"\D", "", one[0])[-7:] not in given)


def _bare_address(address: str) -> str:
    return re.sub(r"^(?:https?://)?(?:www\.)?", "", address.lower()).rstrip("/.,;:!?*")


def blank_out(text: str, particulars: list[Particular]) -> str:
    return put_in(text, [(one.start, one.end, f"[{one.kind}]") for one in particulars])


_TO_FILL_IN = re.compile(
    r"\[[^\]\n]{0,30}\b(?:name|date|time|day|year|price|address|number|amount|place|location|company|details?|insert|your)"
    r"\b[^\]\n]{0,30}\](?!\()",
    re.IGNORECASE,
)


def find_blank(text: str, task: str) -> str | None:
    """A blank that would go out unfilled. It knows the usual English ones, and the reviewer sees to the rest."""
    return next((blank for blank in _TO_FILL_IN.findall(text) if blank not in task), None)
