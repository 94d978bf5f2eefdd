"""A trail of steps as one crow's conversation with its model: its own answers, and what came of each."""

import base64
import json
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from crows.agent.prompts import render_parts
from crows.agent.turn import TurnResult
from crows.domain.flock.harness import Harness
from crows.domain.items.trail import ASIDES, Step
from crows.events.moves import UseTool
from crows.models.messages import File, Material, Message, Part, ToolResult, dump_message, load_message
from crows.models.profile import Profile

_RECEIVED = "Received. If the work has to change, deliver the whole new version."
_NOT_DONE = "Not carried out, as a call beside it did not go through or had to come first. It can be made again."
MOST_CALLS = 32
_WITHOUT_TOOL = {"deliver": _RECEIVED, "hand_off": "Passed on.", "ask": "Asked.", "give_back": "Given back."}
"""What a move that is no tool's gives. Whatever follows from it is told afterwards."""


@dataclass(frozen=True)
class History:
    before: list[Step]
    """What happened before the crow's first answer, which its prompt tells."""
    messages: list[Message]
    """All since then. A later turn's start with these, unchanged."""

    @property
    def holds_draft(self) -> bool:
        """Whether the item's draft is among the messages, or is of no other origin."""
        answers = [message for message in self.messages if message.role == "assistant"]
        delivered = any(call.name == "deliver" for answer in answers for call in answer.calls)
        return bool(answers) and (not self.before or delivered or not all(answer.calls for answer in answers))


def _signer(profile: Profile) -> str:
    """The model whose own messages can be sent back. Empty for one that is told its history in words."""
    return f"{profile.base_url} {profile.name}" if profile.moves == "tools" and not profile.small else ""


def store_answer(result: TurnResult[Any], profile: Profile) -> str:
    if not (result.answer and (model := _signer(profile))):
        return ""
    return json.dumps({"model": model, "parts": dump_message(result.answer.message)}, ensure_ascii=False)


def tool_calls_in(result: TurnResult[Any]) -> list[UseTool]:
    """An answer's tool calls, in order. Any other move in it is dropped, since it was made without their results."""
    made = result.answer.moves if result.answer else [result.move]
    ids = [call.id for call in result.answer.message.calls] if result.answer else []
    named = zip(made, ids or [""] * len(made), strict=False)
    uses = [move.model_copy(update={"call": call}) for move, call in named if isinstance(move, UseTool)]
    if uses and len(uses) < max(len(made), len(ids)):
        uses[-1] = uses[-1].model_copy(update={"more_to_do": True})
    return uses


def read_history(steps: Sequence[Step], crow: Harness, profile: Profile) -> History:
    """Rebuild the messages. An answer that another model gave cannot be sent back, so it is told in words."""

    def tell(since: list[Step]) -> list[Part]:
        return render_parts("agent/since.j2", "user", {"steps": since, "crow": crow, "sizes": profile.sizes})

    model = _signer(profile)
    rounds: list[tuple[Message | None, list[Step]]] = [(None, [])]
    for step in steps:
        if step.kind == "answer" and step.who == crow.name and (stored := json.loads(step.text))["model"] == model:
            rounds.append((load_message(stored["parts"]), []))
        else:
            rounds[-1][1].append(step)
    messages = [Message("user", pictures)] if (pictures := read_pictures(rounds[0][1])) else []
    for answer, since in rounds[1:]:
        assert answer is not None
        outcomes = {step.call: step.outcome if step.kind == "tool" else step.text for step in since if step.call}
        results = _answer_calls(answer, outcomes)
        answered = {result.id for result in results}
        rest = [step for step in since if step.kind not in ASIDES and step.call not in answered]
        said = [*results, *(tell(rest) if rest else ()), *read_pictures(since)]
        messages += [answer, Message("user", tuple(said or [Material(_RECEIVED)]))]
    before = [step for step in rounds[0][1] if step.kind not in ASIDES]
    recent = before[-(crow.context.thread_messages or (8 if profile.small else len(before))) :]
    # What the person said always holds, however long ago they said it.
    return History([step for step in before if step.kind in ("person", "summary") or step in recent], messages)


def _answer_calls(answer: Message, outcomes: dict[str, str]) -> list[ToolResult]:
    """A result for every call. A move that is no tool's is taken only if it comes first, and with no tool beside it."""
    if answer.calls and all(call.name in _WITHOUT_TOOL for call in answer.calls):
        outcomes = {answer.calls[0].id: _WITHOUT_TOOL[answer.calls[0].name]}
    return [ToolResult(call.id, outcomes.get(call.id, _NOT_DONE)) for call in answer.calls]


def read_pictures(steps: Sequence[Step]) -> tuple[File, ...]:
    found = (step.text.removeprefix("data:").partition(";base64,") for step in steps if step.kind == "picture")
    return tuple(File(media_type, base64.b64decode(data)) for media_type, _, data in found if data)
