"""Deeds are on the record, or did not happen. No wording of a result decides that: only the task and the tools."""

import re
from collections.abc import Collection, Iterable, Sequence
from typing import get_args

from crows.agent.tools.actions import Action
from crows.events.checks import Deed, Measure
from crows.models.forms import field, one_of

DEEDS: tuple[Deed, ...] = get_args(Deed)
_WORDS: dict[Deed, tuple[str, str]] = {
    "send": ("sent", "Nothing was sent."),
    "call": ("called", "Nobody was called."),
    "pay": ("paid", "Nothing was paid or bought."),
    "book": ("booked", "Nothing was booked."),
    "publish": ("published", "Nothing was posted or submitted."),
    "remind": ("reminder set", "No reminder was set."),
    "change": ("carried out", "Nothing was changed outside this chat."),
}
_VERBS: dict[Deed, str] = {
    "send": r"(?:send|e-?mail|mail|message|text|forward|notify|invite|remind)(?! (?:me|us)\b)",
    "call": "call|phone|ring",
    "pay": "pay|buy|purchase|renew",
    "book": "book|reserve|reschedule",
    "publish": "publish|post|tweet|submit|upload",
    "remind": "remind",
    "change": "cancel|deploy|push|commit",
}
ASKED_DEEDS = field(
    "array",
    "what the task itself asks to have done in the world, not just written; usually none. change: in another system",
    items=one_of(DEEDS),
)


def read_deeds(given: object) -> tuple[Deed, ...]:
    return tuple(deed for deed in DEEDS if isinstance(given, list) and deed in given)


def opening_deed(task: str) -> tuple[Deed, ...]:
    """The deed that a task's first word asks for. It knows only English, and is the last net after two models."""
    opens = (
        deed for deed, verbs in _VERBS.items() if re.match(rf"(?i)(?:\s*@[\w-]+)*\W*(?:please )?(?:{verbs})\s", task)
    )
    return tuple(opens)[:1]


def in_order(*deeds: Iterable[Deed]) -> tuple[Deed, ...]:
    return read_deeds([deed for some in deeds for deed in some])


def find_undone(asked: Collection[Deed], record: Sequence[Action], chosen: str = "") -> list[Deed]:
    """The deeds that no call did.

    A call of which nobody said what it does stands for any one deed, and so does the tool `chosen` for the task:
    adding to a calendar may be booking to one reader and changing to another.
    """
    acts = [action for action in record if action.effect == "outward" and action.deed != "read"]
    undone = [deed for deed in asked if not any(action.deed == deed for action in acts)]
    spare = {act.tool for act in acts if not act.deed or (act.tool == chosen and act.deed not in asked)}
    return undone[len(spare) :]


def measure_deeds(asked: Collection[Deed], undone: Collection[Deed]) -> list[Measure]:
    return [
        Measure(what=_WORDS[deed][0], passed=deed not in undone, found=_WORDS[deed][deed in undone]) for deed in asked
    ]


def tell_undone(undone: Iterable[Deed]) -> str:
    return " ".join(_WORDS[deed][1] for deed in undone)
