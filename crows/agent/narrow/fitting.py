"""Fit what was attached or fetched into the little that a small model can read."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from crows.agent.context import JobContext
from crows.agent.narrow.looking import Fetched, fetched
from crows.agent.narrow.request import TOOLS, Request
from crows.agent.ranking import GAP, passages, rank
from crows.agent.turn import model_for
from crows.models.classifier import YesNo
from crows.wording import excerpt, join, shorten

_FOR_PASSAGES, _FOR_SKILL, _LEAST = 1400, 1500, 300
_NEEDS_ALL = YesNo(
    "Does the task need all of a long document, and not just one fact or section?",
    examples=(
        ("When is the rent due?", "no"),
        ("Summarise it", "yes"),
        ("Explain the refund rules", "no"),
        ("Proofread the report", "yes"),
    ),
)
_LABELS = {"read_chat": "the channel", "open_work": "the earlier work"}


@dataclass(frozen=True)
class Source:
    name: str
    text: str
    fault: str = ""
    """Why all or some of it could not be read."""
    whole: bool = True
    newest_last: bool = False
    """Its end counts for more than its opening, as in a chat."""


@dataclass(frozen=True)
class Fitted:
    values: dict[str, Any]
    """For the template."""
    caution: str = ""
    """For the person, where the job needed more than was read."""
    remark: str = ""
    """For the person, where it did not."""


def sources_of(request: Request) -> list[Source]:
    unseen = "This model cannot see pictures."
    files = [Source(one.name, one.text, one.fault or unseen * bool(one.pictures)) for one in request.files]
    files += [Source("the thread", request.thread, newest_last=True)] * bool(request.thread)
    return files + [_source(one) for one in fetched(request.record) if one.tool != "open_skill"]


def _source(one: Fetched) -> Source:
    return Source(_LABELS.get(one.tool, one.name), one.text, one.fault, one.whole, one.tool == "read_chat")


async def fit(ctx: JobContext, request: Request) -> Fitted:
    """Fit the sources into the prompt: the matching passages for a question, and their openings for other work."""
    sources, room = sources_of(request), model_for(ctx, request.turn.crow).profile.sizes.files
    skills = [one.text.partition("\n\n")[2] for one in fetched(request.record) if one.tool == "open_skill"]
    steps = [step for step in request.turn.values["steps"] if step.kind != "tool" or step.who not in TOOLS]
    values: dict[str, Any] = {"steps": steps, "sources": sources, "guide": excerpt("".join(skills), _FOR_SKILL)}
    values |= {"figures": "", "as_table": False}
    if sum(len(one.text) for one in sources) <= room:
        return Fitted(values)
    needs_all = await ctx.choose(_NEEDS_ALL, shorten(request.words, 400), "yes") == "yes"
    matched = [] if needs_all else await asyncio.to_thread(rank, request.words, [one.text for one in sources])
    if matched:
        shown = await asyncio.to_thread(_passages, sources, matched, request.words)
    else:
        shown = [_opening(one, share) for one, share in zip(sources, _shares(sources, room), strict=True)]
    cut = [one for one, part in zip(sources, shown, strict=True) if part.text != one.text or not one.whole]
    names, values["sources"] = join([shorten(one.name) for one in cut]), [one for one in shown if one.text or one.fault]
    if matched and all(one.whole for one in sources):
        return Fitted(values, remark=f"From the passages of {names} that match the question.")
    return Fitted(values, caution=f"Check it: a small model read only part of {names}.")


def _shares(sources: Sequence[Source], room: int) -> list[int]:
    """An equal share for each. What a short one does not need goes to the others."""
    shares = [0] * len(sources)
    for taken, at in enumerate(sorted(range(len(sources)), key=lambda at: len(sources[at].text))):
        shares[at] = min(len(sources[at].text), room // (len(sources) - taken))
        room -= shares[at]
    return shares


def _opening(source: Source, chars: int) -> Source:
    text = source.text
    if len(text) <= chars:
        return source
    if source.newest_last:
        return replace(source, text=f"{GAP}\n{text[len(text) - chars :].partition(chr(10))[2] or text[-chars:]}")
    return replace(source, text=f"{text[:chars].rpartition(' ')[0] or text[:chars]}\n{GAP}")


def _passages(sources: Sequence[Source], matched: Sequence[int], words: str) -> list[Source]:
    best = matched[: _FOR_PASSAGES // _LEAST]
    shares = dict(zip(best, _shares([sources[at] for at in best], _FOR_PASSAGES), strict=True))
    return [
        replace(one, text=passages(one.text, words, shares[at]) if at in shares else "")
        for at, one in enumerate(sources)
    ]
