"""Mend a draft, and run every check on it, off the loop."""

import asyncio
from collections.abc import Sequence

from crows.agent.checks.measuring import Grounds, measure
from crows.agent.checks.mending import mend
from crows.agent.checks.wording import describe
from crows.agent.sandbox.run import run_code
from crows.events.checks import Check, Measure
from crows.settings import Python
from crows.wording import shorten


async def mended(checks: Sequence[Check], text: str, grounds: Grounds, *, boldly: bool = False) -> str:
    return await asyncio.to_thread(mend, checks, text, grounds, boldly=boldly) if checks else text


async def run_checks(checks: Sequence[Check], text: str, grounds: Grounds, limits: Python) -> tuple[Measure, ...]:
    """Measure a draft. A check that is broken, that cannot tell, or that only a reader can judge gives no measure."""
    if not checks:
        return ()
    measures = await asyncio.to_thread(lambda: [measure(check, text, grounds) for check in checks])
    measures += [await _run_python(check, text, limits) for check in checks if check.kind == "python"]
    return tuple(filter(None, measures))


async def _run_python(check: Check, text: str, limits: Python) -> Measure | None:
    outcome, what = await run_code(check.text, limits, {"text": text}), describe(check)
    if outcome.error or not isinstance(outcome.value, str | bool):
        return None
    if outcome.value in ("", True):
        return Measure(what=what, passed=True, found=shorten(what, 40))
    fault = shorten(outcome.value, 300) if isinstance(outcome.value, str) else f'it does not meet "{what}"'
    return Measure(what=what, passed=False, found=fault, miss=1)


def failures(measures: Sequence[Measure]) -> list[Measure]:
    return [one for one in measures if not one.passed]


def badness(measures: Sequence[Measure]) -> tuple[int, float]:
    """The lower, the better the draft."""
    return len(failures(measures)), sum(one.miss for one in measures)


def tell_failures(measures: Sequence[Measure]) -> str:
    return "; ".join(one.found.rstrip(".") for one in failures(measures))
