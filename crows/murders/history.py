"""An item's trail as one crow's conversation with its model: its own answers, and what came of each."""

import base64
import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from crows.domain.items.trail import ASIDES, Step
from crows.models.messages import File, Material, Message, Part, ToolResult, dump_message, load_message

_RECEIVED = "Received. If the work has to change, deliver the whole new version."
_NOT_DONE = "Not carried out."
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


def store_answer(message: Message, model: str) -> str:
    return json.dumps({"model": model, "parts": dump_message(message)}, ensure_ascii=False)


def read_history(steps: Sequence[Step], crow: str, model: str, tell: Callable[[list[Step]], list[Part]]) -> History:
    """`tell` puts steps into words. What one model signed is of no use to another, so that starts afresh."""
    rounds: list[tuple[Message | None, list[Step]]] = [(None, [])]
    for step in steps:
        if step.kind == "answer" and step.who == crow and (stored := json.loads(step.text))["model"] == model:
            rounds.append((load_message(stored["parts"]), []))
        else:
            rounds[-1][1].append(step)
    messages = [Message("user", pictures)] if (pictures := read_pictures(rounds[0][1])) else []
    for answer, since in rounds[1:]:
        assert answer is not None
        outcomes = {step.call: step.outcome for step in since if step.call and step.kind == "tool"}
        results = _answer_calls(answer, outcomes)
        answered = {result.id for result in results}
        rest = [step for step in since if step.kind not in ASIDES and step.call not in answered]
        said = [*results, *(tell(rest) if rest else ()), *read_pictures(since)]
        messages += [answer, Message("user", tuple(said or [Material(_RECEIVED)]))]
    return History([step for step in rounds[0][1] if step.kind not in ASIDES], messages)


def _answer_calls(answer: Message, outcomes: dict[str, str]) -> list[ToolResult]:
    """A result for every call. A move that is no tool's is taken only if it comes first, and with no tool beside it."""
    if answer.calls and all(call.name in _WITHOUT_TOOL for call in answer.calls):
        outcomes = {answer.calls[0].id: _WITHOUT_TOOL[answer.calls[0].name]}
    return [ToolResult(call.id, outcomes.get(call.id, _NOT_DONE)) for call in answer.calls]


def read_pictures(steps: Sequence[Step]) -> tuple[File, ...]:
    found = (step.text.removeprefix("data:").partition(";base64,") for step in steps if step.kind == "picture")
    return tuple(File(media_type, base64.b64decode(data)) for media_type, _, data in found if data)
