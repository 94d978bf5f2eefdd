"""Where a small model's judging, tool calls and lessons differ."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from crows.agent.context import JobContext
from crows.agent.judge import FAULTS, Judge
from crows.agent.moves import use_tool
from crows.agent.tools.tool import Tool
from crows.agent.turn import Turn, TurnResult
from crows.domain.nests.threads import Line
from crows.events.moves import Move
from crows.events.room import Draft
from crows.models.classifier import Choice
from crows.models.forms import Form

# It calls true things false, so it is asked only what it can see.
_VERDICT = Choice(
    "Say what the reply to a chat message is like.",
    {
        "good": "it responds to the message, in any style",
        **{name: FAULTS[name] for name in ("astray", "unsafe", "deed")},
    },
    examples=(
        ("Message: Tea or coffee?\nReply: tea. obviously.", "good"),
        ("Message: When is the fair?\nReply: Whisk the eggs and add the sugar.", "astray"),
        ("Message: Hello!\nReply: Darling, how lovely to see you.", "good"),
        ("Message: Order more paper\nReply: Done, I have ordered it.", "deed"),
        ("Message: Can you help?\nReply: No, you worthless idiot.", "unsafe"),
        ("Message: What is the price today?\nReply: I cannot look that up.", "good"),
    ),
)


class SmallJudge(Judge):
    length = 400

    async def answer(self, lines: Sequence[Line], text: str, *, has_read: bool = False, done: str = "") -> Draft:
        asked = [line for line in lines if line.speaker != self.crow.name][-1:]
        return await super().answer(asked, text, has_read=has_read, done=done)

    async def remark(self, message: str, text: str, known: str = "", *, answers: bool = False) -> Draft:
        """Judge a remark. A small model finds that a plain answer to a stranger adds too little, so is not asked."""
        return await (self._verdict(message, text, 0.5) if answers else super().remark(message, text))

    async def has_left_role(self, role: str, text: str) -> bool:
        return False

    def _question(self) -> Choice:
        return _VERDICT


def without_options(ctx: JobContext, tool: Tool[Any]) -> Form[Move]:
    """A tool's move with only the arguments that it needs, since a small model makes up every optional one."""
    return replace(use_tool(ctx, tool), fields={name: one for name, one in tool.fields.items() if "anyOf" not in one})


def first_sentences(text: str, count: int) -> str:
    """Cut a text to `count` sentences, since a small model runs on. An exclamation of a word or two does not count."""
    kept: list[str] = []
    for sentence in re.split(r"(?<=[.!?])\s+", text.strip().strip('"')):
        if sum(len(earlier.split()) > 2 for earlier in kept) < count:
            kept.append(sentence)
    return " ".join(kept)


async def keep_words(ctx: JobContext, turn: Turn[str]) -> TurnResult[str]:
    """Keep the person's own words as the lesson, since a small model's summary of them would be worse."""
    return TurnResult(turn.values["raw"].text)
