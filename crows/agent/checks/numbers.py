"""Find the numbers in a text, however its language groups their digits."""

import re
from bisect import bisect_left
from collections.abc import Iterable
from dataclasses import dataclass
from decimal import Decimal

_SCALES = {
    r"%|per ?cent|prozent|pour cent|por ciento|cents?": "0.01",
    r"k|thousand|tausend|tsd|mille|mil|千": "1e3",
    r"万": "1e4",
    r"lakhs?": "1e5",
    r"m|mn|mio|mill?i[oó]n[a-z]{0,2}|mill[oó]n(?:es)?": "1e6",
    r"億|亿": "1e8",
    r"b|bn|billions?|mrd|milliard[a-z]{0,2}": "1e9",
}
SCALE = re.compile(rf"\s?(?:{'|'.join(f'({names})' for names in _SCALES)})(?![a-zà-ÿ])", re.IGNORECASE)
_NUMBER = re.compile(
    r"(?<!\d)(?<![^\W_]_)"
    r"(?:\d{1,3}(?:(?:,\d\d){1,6}(?=,))?([,.'’ \u00a0\u202f])\d{3}(?:\1\d{3})*(?!\d|(?<= \d{3})-)(?:[.,]\d++)?"
    r"|\d++(?:[.,]\d++)?(?:e[-+]\d\d(?!\d))?)"
)
_CSV_LINE = re.compile(r"[^\d\s],\S|\d,[^\d\s]")
_LONGEST = 40


@dataclass(frozen=True)
class Number:
    text: str
    start: int
    readings: tuple[Decimal, ...]
    """The likeliest first. "1.250" is one and a quarter in London, and over a thousand in Berlin."""
    scale: Decimal = Decimal(1)
    """What follows it may multiply it, as in "15%", "5k" or "2 million"."""

    @property
    def value(self) -> Decimal:
        return self.readings[0]

    @property
    def meanings(self) -> set[Decimal]:
        return {*self.readings, *(one * self.scale for one in self.readings)}

    @property
    def end(self) -> int:
        return self.start + len(self.text)

    def is_rounding_of(self, exact: Decimal) -> bool:
        """Whether it gives that value, to as many places as it has."""
        return any(
            2 * abs(one - abs(exact) / scale) <= Decimal(1).scaleb(int(one.as_tuple().exponent))
            for one in self.readings
            for scale in {Decimal(1), self.scale}
        )


def find_numbers(text: str) -> list[Number]:
    """The numbers, without their signs: a dash before a number is as often a range or a bullet."""
    found = (one for one in _NUMBER.finditer(text) if len(one[0]) <= _LONGEST)
    return [Number(one[0], one.start(), _read(one[0], one[1]), _scale_at(text, one.end())) for one in found]


def _scale_at(text: str, at: int) -> Decimal:
    found = SCALE.match(text, at)
    return Decimal([*_SCALES.values()][found.lastindex - 1] if found and found.lastindex else 1)


def _read(text: str, separator: str | None) -> tuple[Decimal, ...]:
    if separator is None:
        return (Decimal(text.replace(",", ".")),)
    grouped = Decimal(text.replace(separator, "").replace(",", "."))
    if separator not in ".," or len(re.findall(r"\D", text)) > 1:
        return (grouped,)
    fraction = Decimal(text.replace(",", "."))
    return (fraction,) if text[0] == "0" else (fraction, grouped) if separator == "." else (grouped, fraction)


def values_in(text: str) -> set[Decimal]:
    """All that its numbers may mean. In a row of data, a comma or a space parts one from the next."""
    cells = [line.replace(",", ";") for line in text.splitlines() if _CSV_LINE.search(line)]
    numbers = find_numbers("\n".join([text, *cells]))
    numbers += find_numbers(";".join(one.text.replace(" ", ";") for one in numbers if " " in one.text))
    return {value for one in numbers for value in one.meanings}


class Values:
    """Values that a number in a text may be a rounding of."""

    def __init__(self, values: Iterable[Decimal]) -> None:
        self._sorted = sorted(values)

    def hold(self, number: Number) -> bool:
        places = (bisect_left(self._sorted, meaning) for meaning in number.meanings)
        return any(number.is_rounding_of(near) for at in places for near in self._sorted[max(0, at - 1) : at + 1])


def show(value: Decimal | float) -> str:
    """Write a value with its thousands grouped, and no needless places."""
    return f"{value:,.6f}".rstrip("0").rstrip(".")
