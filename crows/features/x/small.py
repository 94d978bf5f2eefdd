"""How a small model drafts for X. It turns "five days" into "about six", and cannot judge that, so code does."""

import re

from crows.agent.context import JobContext
from crows.agent.turn import Turn, TurnResult, run_turn
from crows.agent.vetting import barring

_SPELLED = ("two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve")
_NUMBERS = {word: str(number) for number, word in enumerate(_SPELLED, 2)}


def _figures(text: str) -> set[str]:
    words = re.findall(r"\d+|[^\W\d]+", text.lower())
    return {_NUMBERS.get(word, word) for word in words if word.isdecimal() or word in _NUMBERS}


async def consider(ctx: JobContext, turn: Turn[str]) -> TurnResult[str]:
    told = _figures(f"{turn.values['known']} {turn.values['words']}")
    made_up = barring(lambda text: "it gives a figure that it was not told" if _figures(text) - told else "")
    return await run_turn(ctx, turn.but(checks=[made_up, *turn.checks]))
