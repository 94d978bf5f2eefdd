"""Find the dates, times, prices and addresses in a text that none of its sources gave."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import date
from functools import cache

from crows.agent.checks.counting import BRACKETS
from crows.agent.checks.numbers import Number, find_numbers

_LANGUAGES = ("en", "de", "fr", "es", "it", "pt", "nl", "sv", "da", "nb", "pl", "cs", "ru", "uk", "el", "fi")
CLOCK = re.compile(
    r"(?<![\d:.,$£€])(?P<hour>2[0-4]|[01]?\d)"
    r"(?:(?::|h|\.(?=\d\d ?(?:[ap]\.?m\b|Uhr|[-–] ?\d\d?\.\d\d)))(?P<minute>[0-5]\d)(?!\d)"
    r"|(?= ?(?:[ap]\.?m\b|o['’]clock|Uhr\b|時(?!間))))"
    r"(?: ?(?P<half>[ap])(?:\.m\.|\.?m\b)| ?(?:o['’]clock|Uhr\b|時))?",
    re.IGNORECASE,
)
_SIGN = r"[$£€¥₹₽₩₺₪]|\b(?:USD|EUR|GBP|CHF|JPY|CAD|AUD|SEK|NOK|DKK|PLN|INR|kr|zł)\b"
_SIGN_BEFORE, _SIGN_AFTER = (
    re.compile(rf"(?:{_SIGN}) ?\Z"),
    re.compile(rf" ?(?:{_SIGN}|(?i:euro|dollar|pound)s?\b|円|元)"),
)
_ADDRESS = re.compile(r"(?<![\w.+-])[\w.+-]{1,64}@[\w-]+(?:\.[\w-]+)+|(?:https?://|\bwww\.)[^\s<>()\[\]\"']*[\w/]")
_PHONE = re.compile(r"(?<![\w.,/-])\+?\(?\d(?:[ ()-]{0,2}\d){6,14}(?!\w|[.,:/]\d)")
_IN_FIGURES = re.compile(
    r"(?<![\d./-])(?:\d{4}-(\d\d)-(\d\d)|(\d\d?)/(\d\d?)/\d{2,4}|(\d\d?)\.(\d\d?)\.\d{2,4}"
    r"|(\d\d?)[月월] ?(\d\d?)[日일])(?!\d)"
)
_LOOSE_DATE = re.compile(r"(?<!\d)(\d\d?)[./](\d\d?)(?!\d)")


@dataclass(frozen=True)
class Particular:
    kind: str
    """What its blank is called."""
    text: str
    start: int

    @property
    def end(self) -> int:
        return self.start + len(self.text)


def minute_of(clock: re.Match[str]) -> int:
    hour, half = int(clock["hour"]), (clock["half"] or "").lower()
    return (hour % 12 + 12 * (half == "p") if half else hour) * 60 + int(clock["minute"] or 0)


def find_prices(text: str) -> list[Number]:
    return [
        one
        for one in find_numbers(text)
        if _SIGN_BEFORE.search(text, max(0, one.start - 5), one.start) or _SIGN_AFTER.match(text, one.end)
    ]


@dataclass(frozen=True)
class _Calendar:
    months: dict[str, int]
    days: dict[str, int]
    short_days: dict[str, int]
    date: re.Pattern[str]
    day: re.Pattern[str]


@cache
def _calendar() -> _Calendar:
    """The names of months and weekdays, from Unicode's tables. Short ones only in English, as many are other words."""
    from babel import Locale

    locales = [Locale(language) for language in reversed(_LANGUAGES)]
    months = {name.lower(): n for one in locales for n, name in one.months["format"]["wide"].items()}
    months |= {name.lower(): n for n, name in locales[-1].months["format"]["abbreviated"].items()} | {"sept": 9}
    days = {name.lower(): n for one in locales for n, name in one.days["format"]["wide"].items()}
    short = {name.lower(): n for n, name in locales[-1].days["format"]["abbreviated"].items()}
    month, ordinal = "|".join(sorted(months, key=len, reverse=True)), r"(?:st|nd|rd|th|er|\.|º)?"
    first = rf"(?<![\d:])(\d\d?){ordinal} (?:of |de )?({month})\b"
    second = rf"\b({month})\.? (\d\d?)(?:st|nd|rd|th)?\b(?![:.]\d)"
    dated = re.compile(rf"(?:{first}|{second})(?P<year>,? (?:de )?(?P<digits>\d{{4}})\b)?", re.IGNORECASE)
    return _Calendar(months, days, short, dated, re.compile(rf"\b(?:{'|'.join(days)})\b", re.IGNORECASE))


def _dates(text: str) -> Iterator[tuple[re.Match[str], set[tuple[int, int]]]]:
    """Each date, with the months and days that it may mean."""
    for one in _calendar().date.finditer(text):
        if month := _calendar().months.get((one[2] or one[3]).lower()):
            yield one, {(month, int(one[1] or one[4]))}
    for one in _IN_FIGURES.finditer(text):
        first, second = map(int, filter(None, one.groups()))
        yield one, {(first, second), (second, first)}


def without_dates_and_times(text: str) -> str:
    return CLOCK.sub(";", _IN_FIGURES.sub(";", _calendar().date.sub(";", text)))


def _weekdays(days: set[tuple[int, int]], years: set[int], today: date) -> set[int]:
    """On which weekdays these dates next fall, or fall in these years."""
    found = set()
    for month, day in days:
        for year in {*years, today.year + ((month, day) < (today.month, today.day))}:
            with suppress(ValueError):
                found.add(date(year, month, day).weekday())
    return found


def find_unsourced(text: str, sources: str, today: date) -> list[Particular]:
    """In their order in the text. What stands in [brackets] is a blank or a suggestion already."""
    text = BRACKETS.sub(lambda blank: " " * len(blank[0]), text)
    found = sorted(_unsourced(text, sources, today), key=lambda one: (one.start, -one.end))
    return [one for place, one in enumerate(found) if not place or one.start >= found[place - 1].end]


def _unsourced(text: str, sources: str, today: date) -> Iterator[Particular]:
    numbers = {reading for one in find_numbers(sources) for reading in one.readings}
    calendar, lowered = _calendar(), sources.lower()

    days = {day for _, meant in _dates(sources) for day in meant}
    days |= {pair for a, b in _LOOSE_DATE.findall(sources) for pair in ((int(a), int(b)), (int(b), int(a)))}
    days |= {
        (month, int(day)) for month, _ in [*days] for day in re.findall(r"\b(\d\d?)(?:st|nd|rd|th| ?[-–])", sources)
    }
    years = {int(one) for one in numbers if 1900 < one < 2200}
    stated = set[tuple[int, int]]()
    for one, meant in _dates(text):
        if not meant & {*days, (today.month, today.day)}:
            yield Particular("date", one[0], one.start())
        elif (year := one.groupdict().get("digits")) and int(year) not in (*years, today.year, today.year + 1):
            yield Particular("year", year, one.start("digits"))
        stated |= meant & {*days, (today.month, today.day)}

    weekdays = _weekdays(stated, years, today) | {calendar.days.get(one, -1) for one in calendar.day.findall(lowered)}
    weekdays |= {n for name, n in calendar.short_days.items() if re.search(rf"\b{name}", lowered)}
    for one in calendar.day.finditer(text):
        if calendar.days.get(one[0].lower()) not in weekdays:
            yield Particular("day", one[0], one.start())

    times = {minute_of(one) % 720 for one in CLOCK.finditer(sources)}
    undated = calendar.date.sub("", CLOCK.sub("", sources))  # "12 March" is no source for twelve o'clock
    times |= {int(n.value) % 12 * 60 + round(n.value % 1 * 100) for n in find_numbers(undated) if n.value < 25}
    yield from (Particular("time", c[0], c.start()) for c in CLOCK.finditer(text) if minute_of(c) % 720 not in times)

    for price in find_prices(text):
        if not numbers & set(price.readings) and not any(map(price.is_rounding_of, numbers)):
            before = _SIGN_BEFORE.search(text, max(0, price.start - 5), price.start)
            after = _SIGN_AFTER.match(text, price.end)
            start, end = before.start() if before else price.start, after.end() if after else price.end
            yield Particular("price", text[start:end], start)

    for one in _ADDRESS.finditer(text):
        if re.sub(r"^https?://|www\.|/$", "", one[0].lower()) not in lowered:
            yield Particular("address", one[0], one.start())
    digits = re.sub(r"[ ()-]", "", sources)
    for one in _PHONE.finditer(text):
        if re.sub(r"\D", "", one[0])[-7:] not in digits and not re.fullmatch(r"\d{4}( ?- ?\d{2,4}){1,2}", one[0]):
            yield Particular("phone number", one[0], one.start())


def blank_out(text: str, particulars: list[Particular]) -> str:
    for one in reversed(particulars):
        text = f"{text[: one.start]}[{one.kind}]{text[one.end :]}"
    return text


_TO_FILL_IN = re.compile(
    r"\[[^\]\n]{0,30}\b(?:name|date|time|day|year|price|address|number|amount|place|location|company|details?|insert|your)"
    r"\b[^\]\n]{0,30}\](?!\()",
    re.IGNORECASE,
)


def find_blank(text: str, task: str) -> str | None:
    """A blank that would go out unfilled. It knows the usual English ones, and the reviewer sees to the rest."""
    return next((blank for blank in _TO_FILL_IN.findall(text) if blank not in task), None)
