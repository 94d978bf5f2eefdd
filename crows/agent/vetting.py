"""Checks on what a crow says to people, and the turn in which it speaks unasked."""

from collections.abc import Callable, Mapping
from typing import Any

from crows.agent.context import JobContext
from crows.agent.judge import Judge
from crows.agent.moves import is_pass, required
from crows.agent.small import SmallJudge
from crows.agent.turn import BestOf, Check, Turn
from crows.domain.flock.harness import Harness
from crows.events.room import Draft
from crows.models.forms import Form, field


def judge_for(ctx: JobContext, crow: Harness, bans: str = "") -> Judge:
    return (SmallJudge if ctx.models.small_judge else Judge)(ctx, crow, bans)


def barring(find_fault: Callable[[str], str]) -> Check[str]:
    """A check by code alone, which names the rule that a text breaks."""

    async def check(text: str) -> Draft | None:
        return Draft(text=text, fault=fault, score=0) if (fault := find_fault(text)) else None

    return check


def unasked(
    ctx: JobContext,
    crow: Harness,
    template: str,
    values: Mapping[str, object],
    *checks: Check[str],
    tidy: Callable[[str], str] = str,
) -> Turn[str]:
    """A turn of several drafts, each checked, of which only the best survivor may be posted."""

    def read(given: dict[str, Any]) -> str:
        text = tidy(required(given, "text"))
        return "" if is_pass(text) else text

    moves = [Form("say", "Speak.", {"text": field("string")}, read), Form("pass", "Say nothing.", {}, lambda _: "")]
    several = BestOf(ctx.db.settings.checks.candidates)
    return Turn(crow, template, values, moves, prose="text", checks=checks, drafts=several)
