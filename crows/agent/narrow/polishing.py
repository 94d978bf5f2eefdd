"""Have code put right what a small model would get wrong again if it were sent back."""

import re
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from crows.agent.checks.counting import BRACKETS, uses
from crows.agent.checks.measuring import Grounds
from crows.agent.checks.running import mended
from crows.agent.context import JobContext, Unusable
from crows.agent.turn import Example, Turn, at_temperature, run_turn
from crows.domain.flock.harness import Harness
from crows.events.checks import Check
from crows.models.forms import Form, field

_EXAMPLES: list[Example] = [
    (
        'Dear Friends, join us at Elm Hall on Friday for "The Tempest". Yours, Ivy',
        {"names": ["Elm Hall", "The Tempest", "Ivy"]},
    ),
    ("Hello [Name], the Garden Club meets on 3 May in the park.", {"names": []}),
]


async def polish(ctx: JobContext, crow: Harness, checks: Sequence[Check], grounds: Grounds, text: str) -> str:
    if any(check.kind == "facts" for check in checks):
        text = await _blank_names(ctx, crow, _fill_in_given(text, grounds.sources), grounds.sources)
    return await mended(checks, text, grounds, boldly=True)


def _fill_in_given(text: str, sources: str) -> str:
    """Take the brackets off figures that were given. Told to leave blanks, a small model brackets those too."""
    given = BRACKETS.sub("", sources)
    return BRACKETS.sub(
        lambda found: inner if _is_figure(inner := found[0][1:-1]) and uses(given, inner) else found[0], text
    )


def _is_figure(text: str) -> bool:
    return any(map(str.isdigit, text)) and not text.isdigit()  # "[2]" cites a source


async def _blank_names(ctx: JobContext, crow: Harness, text: str, sources: str) -> str:
    """Blank the names that no source has. The model only points at them, and code looks each one up."""

    def read(given: dict[str, Any]) -> list[str]:
        return [name.strip() for name in given.get("names", ()) if isinstance(name, str)]

    form = Form("names", "", {"names": field("array", items=field("string"))}, read)
    turn = Turn(at_temperature(crow, 0), "agent/narrow/names.j2", {"text": text}, [form], examples=_EXAMPLES)
    with suppress(Unusable):
        for name in sorted((await run_turn(ctx, turn)).move, key=len, reverse=True):
            is_name = name != name.lower() and not re.search(r"[\d\[\]]", name)
            if is_name and not any(uses(sources, word) for word in re.findall(r"\w{4,}", name) or [name]):
                outside = rf"({BRACKETS.pattern})|(?<!\w){re.escape(name)}(?!\w)"
                text = re.sub(outside, lambda found: found[1] or "[name]", text)
    return text
