"""Whether the figures in a text are those that were computed."""

import re
from decimal import Decimal
from itertools import combinations_with_replacement

from crows.agent.checks.counting import BRACKETS, MARKER, VERBATIM
from crows.agent.checks.dates import without_dates
from crows.agent.checks.numbers import Number, Values, find_numbers, values_in
from crows.agent.checks.times import without_clocks

_KNOWN_TO_ALL = {*range(13), 24, 52, 60, 100, 365, 1000}
"""These are as likely a count of months, steps or minutes as a result."""
_NO_FIGURE = re.compile(
    r"^(?:#{1,6} )?\**+\d{1,3}[.)]\** |\b[A-Za-z]{1,2}\d[\d.]*+|\b\d++(?:st|nd|rd|th)\b"  # "## 14.", "Q3", "21st"
    r"|(?<![\d.,$£€¥*])(?<![=$£€¥:] )(?:19|20)\d\d(?![\d%*]|[.,]\d| ?[$£€])",  # a year, unless set out as a result
    re.MULTILINE,
)
_MOST_STATED, _MOST_STEPS = 60, 4


def _prose(text: str) -> str:
    """The text without code blocks, addresses and list numbers. What is in `backticks` stays: it may be the figure."""
    return MARKER.sub("", VERBATIM.sub(lambda one: one[0] if re.match("`[^`]", one[0]) else ";", text))


def stated_figures(text: str) -> list[Number]:
    return find_numbers(_NO_FIGURE.sub(";", without_clocks(without_dates(BRACKETS.sub(";", _prose(text))))))


def find_uncomputed(text: str, computed: str, sources: str) -> list[Number]:
    """The figures that were neither given nor computed, nor follow in one step from those stated beside them."""
    figures = stated_figures(text)
    doubtful = {one.text: one for one in figures if one.value not in _KNOWN_TO_ALL}
    given = f"{computed}\n{sources}"
    doubtful = {said: one for said, one in doubtful.items() if not _stands_in(given, said)}
    known = Values(values_in(given) if doubtful else ())  # which takes seconds for a large table
    for _ in range(_MOST_STEPS + 1):
        if not (left := {said: one for said, one in doubtful.items() if not known.hold(one)}):
            return []
        doubtful = left
        sound = {value for one in figures if one.text not in doubtful for value in (one.value, one.value * one.scale)}
        known = Values(_one_step_from(sound) if len(sound) <= _MOST_STATED else ())
    return [one for one in figures if one.text in doubtful]


def _stands_in(text: str, figure: str) -> bool:
    """Whether a text has this very figure, and not as a part of a longer one."""
    return bool(re.search(rf"{re.escape(figure)}(?<![\w.,'’].{{{len(figure)}}})(?![.,'’]?\w)", text))


def gives_any(text: str, computed: str) -> bool:
    """Whether a text gives a figure that was computed. True too where what was computed is no number."""
    results = values_in(computed)
    return not results or any(map(Values(results).hold, find_numbers(MARKER.sub("", text))))


def _one_step_from(values: set[Decimal]) -> set[Decimal]:
    """What follows from two values by + - × or ÷, and from one by rounding, as in "about 12,300"."""
    steps = {one.scaleb(n - one.adjusted()).to_integral().scaleb(one.adjusted() - n) for one in values for n in (1, 2)}
    for low, high in combinations_with_replacement(sorted(filter(None, values)), 2):
        steps |= {high + low, high - low, high * low, high / low, low / high}
    return steps
