"""Picking on a small model.

Asked for a document's tasks, such a model makes some up and miscopies the rest. So code cuts the text into sentences,
each of which is its own quote, and the model is asked one thing of one sentence at a time.
"""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from crows.agent.context import JobContext, Unusable
from crows.agent.moves import optional, required
from crows.agent.turn import Example, Turn, TurnResult, run_turn
from crows.lists.picking.events import Meaning, Pick
from crows.lists.picking.quotes import bare
from crows.models.classifier import Choice, YesNo
from crows.models.forms import Form, field
from crows.wording import shorten

PART = 1500


class Picks(NamedTuple):
    picks: Sequence[Pick]
    settled: Sequence[int] = ()


_MEANS = Choice(
    "A person hands this to an assistant. What is it?",
    {"request": "it asks for one piece of work on the text or file", "list": "it hands over things to do, or notes"},
    examples=(
        ("Add up the costs in this\nAttached: costs.csv", "request"),
        ("here are today's\nAttached: today.txt", "list"),
        ("Make this friendlier: Dear tenant, the rent is late. Please pay it by Monday.", "request"),
        ("Garden club, 4 May. Present: Al, Di. Al will order seeds. Di to ring the council.", "list"),
        ("Übersetze das bitte\nAttached: brief.docx", "request"),
        ("do the action items\nAttached: call.docx", "list"),
    ),
)
_HOLDS = Choice(
    "This is one line of some notes or a mail. Say what it holds.",
    {
        "task": "something that somebody will do, has agreed or is asked to do, or that needs doing",
        "past": "what has been done, said or has happened",
        "other": "a fact, an opinion, a heading or a greeting",
    },
    examples=(
        ("Under: Budget\nLine: Omar will send the figures to the bank by Friday.", "task"),
        ("Under: Budget\nLine: Spending was higher than last year.", "other"),
        ("Line: Present: Ana, Omar, Li", "other"),
        ("Line: Could you also order more paper?", "task"),
        ("Under: Roof\nLine: Li has already paid the builder.", "past"),
        ("Under: Next steps\nLine: Ana: Book the van.", "task"),
        ("Under: Website\nLine: Omar: I find the new colours too dark.", "other"),
        ("Line: Li volunteered to paint the fence.", "task"),
        ("Line: The report was discussed at length.", "past"),
        ("Line: Thanks, and see you next week.", "other"),
    ),
)
_RULED_OUT = YesNo(
    "Does what the person said rule this task out?",
    examples=(
        ("They said: here are the notes\nTask: Book the van", "no"),
        ("They said: only the ones about money\nTask: Book the van", "yes"),
        ("They said: just Ana's\nTask: Ana will order paper", "no"),
        ("They said: please work through these\nTask: Li to ring the bank", "no"),
    ),
)
_EXAMPLES: tuple[Example, ...] = (
    (
        "Omar will send the figures to the bank by Friday.",
        {"task": "Send the figures to the bank", "owner": "Omar", "due": "by Friday"},
    ),
    ("Could you also order more paper?", {"task": "Order more paper", "owner": "", "due": ""}),
    ("| Book the van | Ana | 3 June |", {"task": "Book the van", "owner": "Ana", "due": "3 June"}),
)
_WRAPPED = re.compile(r"(?<=[^\s.!?:|]) *\n *(?=[a-zà-ÿ]+\b(?![.)]))")
_SENTENCE_END = re.compile(r"(?<=[^\W\d]{3}[.!?]) +|(?<=[。！？])")
_HEADING = re.compile(r"#+ .*|.{1,60}:")
_TICKED = re.compile(r"\W*(\[[xX]\]|[☑✅✔]|~~)")


async def understand(ctx: JobContext, turn: Turn[Meaning]) -> TurnResult[Meaning]:
    names = [f"Attached: {shorten(file.name)}" for file in turn.values["files"][:5]]
    state = "\n".join([shorten(turn.values["words"], 500), *names])
    return TurnResult("task" if await ctx.choose(_MEANS, state) == "request" else "list")


def _sentences(text: str) -> Iterator[tuple[str, str]]:
    """A text's sentences, each with the heading that it stands under."""
    heading = ""
    for line in map(str.strip, _WRAPPED.sub(" ", text).split("\n")):
        if _HEADING.fullmatch(line):
            heading = line.strip("#*: ")
        elif not _TICKED.match(line):
            pieces = [line] if line.startswith("|") or "\t" in line else _SENTENCE_END.split(line)
            yield from ((heading, piece) for piece in pieces if any(map(str.isalpha, piece)))


async def pick(ctx: JobContext, turn: Turn[Picks]) -> TurnResult[Picks]:
    words, picks = shorten(turn.values["words"], 300), []
    headings = [line for line in turn.values["before"].split("\n") if _HEADING.fullmatch(line.strip())]
    for heading, sentence in _sentences("\n".join([*headings[-1:], turn.values["part"]])):
        under = f"Under: {shorten(heading)}\n" if heading else ""
        if await ctx.choose(_HOLDS, f"{under}Line: {sentence}") != "task":
            continue
        if not words or await ctx.choose(_RULED_OUT, f"They said: {words}\nTask: {sentence}") == "no":
            picks.append(await _word_task(ctx, turn, sentence))
    return TurnResult(Picks(picks))


async def _word_task(ctx: JobContext, turn: Turn[Any], sentence: str) -> Pick:
    def read(given: dict[str, Any]) -> Pick:
        said = {name: text for name in ("owner", "due") if bare(text := optional(given, name)) in bare(sentence)}
        return Pick(title=required(given, "task"), quote=sentence, **said)

    form = Form("task", "", {name: field("string") for name in ("task", "owner", "due")}, read)
    with suppress(Unusable):
        asking: Turn[Pick] = turn.but({"sentence": sentence}, moves=[form], examples=_EXAMPLES)
        return (await run_turn(ctx, asking)).move
    return Pick(title=sentence, quote=sentence)
