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
MAY_BE_DONE = "Outcome unknown: it may have been carried out, so check before you ask again."
"""Said in place of "Nothing was sent" and the like, after a call that broke off."""
_VERBS: dict[Deed, str] = {
    "send": r"(?:send|e-?mail|mail|message|text|forward|notify|invite|remind)(?! (?:me|us)\b)",
    "call": "call|phone|ring",
    "pay": "pay|buy|purchase|renew",
    "book": "book|reserve|reschedule",
    "publish": "publish|post|tweet|submit|upload",
    "remind": "remind",
    "change": "cancel|deploy|push|commit",
}
_ALSO_MEANT: dict[Deed, tuple[Deed, ...]] = {
    "send": ("publish", "pay"),
    "publish": ("send", "change"),
    "book": ("change",),
    "remind": ("book", "change"),
    "change": ("book", "publish", "remind"),
}
"""What else a deed's name may mean: "send Bo 20" pays, and adding to a calendar books to one and changes to another."""
ASKED_DEEDS = field(
    "array",
    "what the task itself asks to have done in the world, not just written; usually none. change: in another system",
    items=one_of(DEEDS),
)


def read_deeds(given: object) -> tuple[Deed, ...]:
    return tuple(deed for deed in DEEDS if isinstance(given, list) and deed in given)


def opening_deed(task: str) -> tuple[Deed, ...]:
    """The deed that a task's first word asks for. It knows only English, and is the last net after two models."""
    words = re.sub(r"(?i)\A(?:\s*@[\w-]+)*\W*(?:please,? )?|[*_]", "", task)
    return tuple(deed for deed, verbs in _VERBS.items() if re.match(rf"(?i)(?:{verbs})\s", words))[:1]


def in_order(*deeds: Iterable[Deed]) -> tuple[Deed, ...]:
    return read_deeds([deed for some in deeds for deed in some])


def join_readings(known: Sequence[Deed], more: Sequence[Deed]) -> tuple[Deed, ...]:
    """Join the deeds that two readers found in one task. Where they only name one differently, it counts once."""
    return in_order(known, _without_matches(more, known))


def _without_matches(deeds: Sequence[Deed], others: Collection[str]) -> list[Deed]:
    """The deeds that are not among the others, under their own name or one that they may mean. Each matches once."""
    spare, left = {other for other in others if other not in deeds}, []
    for deed in (deed for deed in deeds if deed not in others):
        if meant := [other for other in _ALSO_MEANT.get(deed, ()) if other in spare]:
            spare.remove(meant[0])
        else:
            left.append(deed)
    return left


def is_deed(action: Action) -> bool:
    """Whether a call acts in the world. One that only reads may need a card all the same."""
    return action.effect == "outward" and action.deed != "read"


def find_undone(asked: Sequence[Deed], record: Sequence[Action], chosen: Collection[str]) -> list[Deed]:
    """The deeds that no call did.

    A tool that was `chosen` for the task may do a deed under another name. A call of which nobody said what it does
    stands for any one deed.
    """
    acts = [action for action in record if is_deed(action)]
    undone = _without_matches(asked, {act.deed for act in acts if act.deed in asked or act.tool in chosen})
    return undone[len({act.tool for act in acts if not act.deed}) :]


def measure_deeds(asked: Collection[Deed], undone: Collection[Deed], earlier: Collection[Deed]) -> list[Measure]:
    def measure(deed: Deed) -> Measure:
        did, did_not = _WORDS[deed]
        found = did_not if deed in undone else f"{did} earlier" if deed in earlier else did
        return Measure(what=did, passed=deed not in undone, found=found)

    return list(map(measure, asked))


def tell_undone(undone: Iterable[Deed]) -> str:
    return " ".join(_WORDS[deed][1] for deed in undone)
