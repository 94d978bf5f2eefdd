"""Find the numbers in a text, however its language groups their digits."""

import re
from dataclasses import dataclass
from decimal import Decimal

_NUMBER = re.compile(
    r"(?<![\d_])(?:\d{1,3}(?:,\d{2})*(?:([,.'\u00a0\u202f])\d{3})(?:\1\d{3})*(?!\d)(?:[.,]\d+)?|\d+(?:[.,]\d+)?)"
)
_LONGEST = 40


@dataclass(frozen=True)
class Number:
    text: str
    start: int
    readings: tuple[Decimal, ...]
    """The likeliest first. "1.250" is one and a quarter in London, and over a thousand in Berlin."""

    @property
    def value(self) -> Decimal:
        return self.readings[0]

    @property
    def end(self) -> int:
        return self.start + len(self.text)

    def is_rounding_of(self, exact: Decimal) -> bool:
        """Whether it gives that value, to as many places as it has."""
        return any(2 * abs(one - abs(exact)) <= Decimal(1).scaleb(_exponent(one)) for one in self.readings)


def _exponent(value: Decimal) -> int:
    return int(value.as_tuple().exponent)


def find_numbers(text: str) -> list[Number]:
    """Without their signs: a dash before a number is as often a range or a bullet."""
    found = (one for one in _NUMBER.finditer(text) if len(one[0]) <= _LONGEST)
    return [Number(one[0], one.start(), _read(one[0], one[1])) for one in found]


def _read(text: str, separator: str | None) -> tuple[Decimal, ...]:
    if separator is None:
        return (Decimal(text.replace(",", ".")),)
    grouped = Decimal(re.sub(r",(?=.*[.,])", "", text.replace(separator, "")).replace(",", "."))
    if separator not in ".," or len(re.findall(r"\D", text)) > 1:
        return (grouped,)
    fraction = Decimal(text.replace(",", "."))
    return (fraction,) if text[0] == "0" else (fraction, grouped) if separator == "." else (grouped, fraction)


def show(value: Decimal | float) -> str:
    """With its thousands grouped, and no needless places."""
    return f"{value:,.6f}".rstrip("0").rstrip(".")
