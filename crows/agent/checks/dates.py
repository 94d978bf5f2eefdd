"""Find the dates and weekdays in a text, in the languages of Europe and in figures."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache

from crows.agent.checks.counting import put_in

_LANGUAGES = ("en", "de", "fr", "es", "it", "pt", "nl", "sv", "da", "nb", "pl", "cs", "ru", "uk", "el", "fi")
_ORDINAL = r"(?:st|nd|rd|th|er|º)?"
_YEAR = r"(?:,? (?:de )?(?P<year>(?:19|20)\d\d)\b)?"
_MONTH = r"(?P<name>[^\W\d_]{3,12}+)"
_NAMED = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        rf"(?<![\w:$£€])(?<!\d[.,])(?:(?P<other>\d\d?){_ORDINAL}\.?(?:[-–/]| (?:[-–&]|to|and|bis|und|au|et|al|y) ))?"
        rf"(?P<day>\d\d?){_ORDINAL}(?:\. ?|[ -]|)(?:of |de )?{_MONTH}{_YEAR}",
        rf"\b{_MONTH}\.? (?:the )?(?P<day>\d\d?){_ORDINAL}"
        rf"(?:[-–](?P<other>\d\d?){_ORDINAL})?\b(?![:.,]\d| ?[ap]\.?m\b){_YEAR}",
    )
]
_IN_FIGURES = [
    re.compile(rf"(?<!\d)(?<!\d[./-]){pattern}(?![./]?\d)")
    for pattern in (
        r"(?P<year>\d{4})[-/.](?P<month>\d\d?)[-/.](?P<day>\d\d?)",
        r"(?P<day>\d\d?)(?P<mark>[./-])(?P<month>\d\d?)(?P=mark)(?:(?P<year>\d{4})|\d\d)",
    )
] + [re.compile(r"(?<!\d)(?:(?P<year>\d{4})[年년] ?)?(?P<month>\d\d?)[月월] ?(?P<day>\d\d?)[日일]")]
_WITHOUT_YEAR = re.compile(r"(?<![\d$£€])(?P<day>\d\d?)(?P<mark>[./])(?P<month>\d\d?)(?!\d)")
_ALSO_VERBS = ("may", "march")
_IN_JAPANESE = "月火水木金土日"
_WORD = re.compile(rf"[{_IN_JAPANESE}]曜日?|[a-zà-ӿ]++(?:-feira)?", re.IGNORECASE)


@dataclass(frozen=True)
class Date:
    start: int
    end: int
    days: tuple[frozenset[tuple[int, int]], ...]
    """For each day that it names, two in a range, the months and days that may be meant."""
    year: str | None


@dataclass(frozen=True)
class _Calendar:
    months: dict[str, set[int]]
    short_months: dict[str, set[int]]
    """Every start of a name. Many are other words, so they are looked for only in what a person wrote."""
    days: dict[str, int]


@cache
def _calendar() -> _Calendar:
    """The names of months and weekdays, from Unicode's tables."""
    from babel import Locale, localedata

    months, short, days = defaultdict[str, set[int]](set), defaultdict[str, set[int]](set), dict[str, int]()
    for language in (*_LANGUAGES, "ja"):
        localedata.clear_caches()  # or it would keep 20 MB of tables for these few names
        locale = Locale(language)
        days |= {name.lower(): n for n, name in locale.days["format"]["wide"].items()}
        if language == "ja":  # its months are numbers
            continue
        for number, name in locale.months["format"]["wide"].items():
            for length in range(3, len(name) + 1):
                short[name[:length].lower()].add(number)
                if length == len(name) or (language == "en" and (length == 3 or name[:length] == "Sept")):
                    months[name[:length].lower()].add(number)
    return _Calendar(dict(months), dict(short), days | {f"{day}曜": n for n, day in enumerate(_IN_JAPANESE)})


def find_dates(text: str, *, loosely: bool = False) -> list[Date]:
    """The dates, in order. `loosely` also takes what only may be one, such as "12/3" and "3 okt"."""
    dates: list[Date] = []
    for one in sorted(_candidates(text, loosely), key=lambda one: (one.start, -one.end)):
        if all(one.days) and (loosely or not dates or one.start >= dates[-1].end):
            dates.append(one)
    return dates


def _candidates(text: str, loosely: bool) -> Iterator[Date]:
    for one in (one for pattern in _NAMED for one in pattern.finditer(text)):
        names = _calendar().short_months if loosely else _calendar().months  # slow to load, so not before a match
        if (months := names.get(one["name"].lower())) and (loosely or one["name"] not in _ALSO_VERBS):
            days = [int(day) for day in (one["day"], one["other"]) if day]
            yield Date(*one.span(), tuple(_real({(month, day) for month in months}) for day in days), one["year"])
    for one in (one for pattern in (*_IN_FIGURES, *[_WITHOUT_YEAR] * loosely) for one in pattern.finditer(text)):
        meant, parts = (int(one["month"]), int(one["day"])), one.groupdict()
        either_way = parts.get("mark") in ("/", "-")
        yield Date(*one.span(), (_real({meant, meant[::-1] if either_way else meant}),), parts.get("year"))


def _real(days: set[tuple[int, int]]) -> frozenset[tuple[int, int]]:
    return frozenset((month, day) for month, day in days if 1 <= month <= 12 and 1 <= day <= 31)


def without_dates(text: str) -> str:
    """The text with each date masked by semicolons, so that all else keeps its place."""
    return put_in(text, [(one.start, one.end, ";" * (one.end - one.start)) for one in find_dates(text)])


def find_weekdays(text: str) -> list[tuple[re.Match[str], int]]:
    """Each weekday that is named in full, with its number, from 0 for Monday."""
    days = _calendar().days
    return [(one, days[one[0].lower()]) for one in _WORD.finditer(text) if one[0].lower() in days]


def weekdays_in(text: str) -> set[int]:
    """The weekdays that a person may mean, also by "Fridays", "Freitagabend", "Thurs" or "（金）"."""
    days, words = _calendar().days, {word.lower() for word in _WORD.findall(text)}
    found = {days[word[:length]] for word in words for length in range(2, 14) if word[:length] in days}
    found |= {n for name, n in [*days.items()][:7] for length in range(3, 6) if name[:length] in words}
    return found | {_IN_JAPANESE.index(day) for day in re.findall(rf"[(（]([{_IN_JAPANESE}])[)）]", text)}
