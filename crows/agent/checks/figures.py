"""Whether the figures in a text are those that were computed."""

import re
from bisect import bisect_left
from decimal import Decimal
from itertools import combinations_with_replacement

from crows.agent.checks.counting import BRACKETS, MARKER
from crows.agent.checks.numbers import Number, find_numbers
from crows.agent.checks.particulars import CLOCK

_SMALL = 12
"""Up to here a whole number is as likely a count of months, steps or people as a result."""
_SCALES = tuple(map(Decimal, ("1", "0.01", "1000", "1000000", "1000000000")))  # 12%, 12k, 12 million
_MOST_STEPS = 60
_CODE = re.compile(r"```.*?```|\]\([^)\s]*\)|https?://\S+", re.DOTALL)


class _Values:
    def __init__(self, values: set[Decimal]) -> None:
        self._sorted = sorted(values)

    @classmethod
    def of(cls, text: str) -> "_Values":
        return cls({reading for one in find_numbers(text) for reading in one.readings})

    def hold(self, number: Number) -> bool:
        """Whether one of them rounds to this number, at any usual scale."""
        for scale in _SCALES:
            for reading in number.readings:
                place = bisect_left(self._sorted, reading * scale)
                if any(number.is_rounding_of(near / scale) for near in self._sorted[max(0, place - 1) : place + 1]):
                    return True
        return False


def stated_figures(text: str) -> list[Number]:
    return find_numbers(CLOCK.sub("", BRACKETS.sub("", MARKER.sub("", _CODE.sub("", text)))))


def find_uncomputed(text: str, computed: str, sources: str) -> list[Number]:
    """The figures that were neither given nor computed, nor follow in one step from those stated beside them."""
    known, figures = _Values.of(f"{computed}\n{sources}"), stated_figures(text)
    sound = {one.value for one in figures if _is_small(one) or known.hold(one)}
    doubtful = [one for one in figures if one.value not in sound]
    if len(sound) > _MOST_STEPS:
        return doubtful
    wrong = []
    for figure in doubtful:
        if len(sound) <= _MOST_STEPS and any(map(figure.is_rounding_of, _one_step_from(sound))):
            sound.add(figure.value)
        else:
            wrong.append(figure)
    return wrong


def gives_any(text: str, computed: str) -> bool:
    """Whether a text gives a figure that was computed. True too where what was computed is no number."""
    results = _Values.of(computed)
    return not find_numbers(computed) or any(map(results.hold, find_numbers(text)))


def _is_small(number: Number) -> bool:
    return number.text.isdigit() and (number.value <= _SMALL or number.value == 100)


def _one_step_from(values: set[Decimal]) -> set[Decimal]:
    steps = set()
    for low, high in combinations_with_replacement(sorted(filter(None, values)), 2):
        steps |= {high + low, high - low, high * low, high / low, high * low / 100, 100 * low / high}
    return steps
