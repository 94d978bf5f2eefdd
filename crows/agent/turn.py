"""Speaking unasked: several drafts, each checked, and the best survivor or nothing."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

from crows.agent.claims import find_false_claim
from crows.agent.context import JobContext, Unusable
from crows.agent.moves import is_pass, required
from crows.agent.vetting import vet
from crows.domain.flock.harness import Harness
from crows.events.room import Draft
from crows.models.forms import Form, field

_VARIED = 0.8  # at a low temperature every draft would be the same


async def draft_candidates(
    ctx: JobContext,
    crow: Harness,
    template: str,
    values: dict[str, object],
    message: str,
    *,
    bar: Callable[[str], str] = lambda text: "",
    bans: str = "",
    answers: bool = False,
    in_voice: bool = True,
    tidy: Callable[[str], str] = str,
) -> list[Draft]:
    """`bar` names what further hard rule a draft breaks, and `bans` are further words for the judge."""

    def read(given: dict[str, Any]) -> str:
        text = tidy(required(given, "text"))
        return "" if is_pass(text) else text

    forms = [Form("say", "Speak.", {"text": field("string")}, read), Form("pass", "Say nothing.", {}, lambda _: "")]
    varied = crow.model_copy(update={"sampling": crow.sampling.model_copy(update={"temperature": _VARIED})})
    texts: list[str] = []
    for _ in range(ctx.db.settings.checks.candidates):
        with suppress(Unusable):  # it broke a hard rule, or was no answer at all
            texts.append(await ctx.ask("worker", varied, template, values, forms, prose="text", in_voice=in_voice))
        if texts == [""]:
            break  # its first thought was that it has nothing to add
    drafts = []
    for text in dict.fromkeys(filter(None, texts)):
        if fault := "it claims an action that never happened" if find_false_claim(text, "", ()) else bar(text):
            drafts.append(Draft(text=text, fault=fault, score=0))
        else:
            drafts.append(await vet(ctx, crow, message, text, unasked=True, answers=answers, bans=bans))
    return drafts


def best(drafts: tuple[Draft, ...]) -> Draft | None:
    return max((draft for draft in drafts if not draft.fault), key=lambda draft: draft.score, default=None)
