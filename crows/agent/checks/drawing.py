"""Read the checks that a model drew from a task, and drop those that are broken or that the task did not ask for."""

import re
from collections.abc import Iterable
from contextlib import suppress
from decimal import Decimal
from itertools import combinations
from typing import Any, get_args

from rapidfuzz import fuzz

from crows.agent.checks.counting import COUNTS, plain
from crows.agent.checks.measuring import bounds
from crows.agent.checks.numbers import find_numbers
from crows.events.checks import Check, CheckKind, Compare
from crows.models.forms import field, one_of, record

KINDS = get_args(CheckKind)
NUMBERED = (*COUNTS, "parts", "uses", "minutes", "total")
_QUOTING = ("has", "lacks", "starts", "ends", "uses")
_CHOICES = {
    "case": ("lower", "upper"),
    "format": ("json", "table", "list"),
    "file": ("docx", "xlsx", "csv", "md", "txt", "ics", "png"),
}
_MOST = 12
_SAME_WORDS = 85

CHECKS = field(
    "array",
    items=record(
        {
            "quote": field("string", "the words that demand it, verbatim"),
            "kind": one_of(KINDS),
            "compare": one_of(get_args(Compare)),
            "number": field("number", "or 0"),
            "text": field("string", 'or ""'),
        }
    ),
)


def read_checks(rows: object, demands: str) -> tuple[Check, ...]:
    """`demands` is all that people wrote: the task, its list's own words and the standing facts."""
    checks = []
    for row in rows[: 2 * _MOST] if isinstance(rows, list) else ():
        with suppress(ValueError, AttributeError):
            checks.append(_tidy(Check.model_validate({key: row[key] for key in Check.model_fields if row.get(key)})))
    sound = {one.model_copy(update={"quote": ""}): one for one in reversed(checks) if _is_sound(one, demands)}
    return _without_conflicts([*sound.values()][::-1])[:_MOST]


def _tidy(check: Check) -> Check:
    changes: dict[str, Any] = {"text": check.text.strip()}
    if check.kind in (*_CHOICES, "language"):
        changes["text"] = changes["text"].lower().lstrip(".")
    elif check.kind in ("title", "wrapped"):
        changes["text"] = re.sub(r"[\w\s…]|\.\.\.", "", plain(check.text)).replace('""', '"')
    elif check.kind in (*COUNTS, "minutes", "total", "figures", "facts"):
        changes["text"] = ""
    return check.model_copy(update=changes | ({} if check.kind in NUMBERED else {"compare": "exactly", "number": 0}))


def _loosely(text: str) -> str:
    return " ".join(plain(text).casefold().split())


def _is_sound(check: Check, demands: str) -> bool:
    if check.kind in ("figures", "facts"):
        return True
    quote, demands = _loosely(check.quote), _loosely(demands)
    if not quote or (quote not in demands and fuzz.partial_ratio(quote[:200], demands) < _SAME_WORDS):
        return False
    if check.kind in NUMBERED and not _has_its_number(check):
        return False
    if check.kind in _CHOICES:
        return check.text in _CHOICES[check.kind]
    if check.kind == "language":
        return bool(re.fullmatch("[a-z]{2}", check.text))
    if check.kind in _QUOTING and any(map(str.isalnum, check.text)):
        return _loosely(check.text).rstrip(".!?") in demands
    return bool(check.text) or check.kind not in (*_QUOTING, "parts", "wrapped", "python", "judge")


def _has_its_number(check: Check) -> bool:
    """Where the words give figures, it is one of them. A number in words, in any language, is taken on trust."""
    if not 0 <= check.number < 10**15 or (not check.number and check.kind in ("words", "parts", "minutes", "total")):
        return False
    stated = {reading for one in find_numbers(check.quote) for reading in one.readings}
    scales = {"minutes": (1, 60), "total": (1, 1000, 1_000_000)}.get(check.kind, (1,))
    meant = {one * scale for one in stated for scale in scales}
    meant |= {60 * hours + minutes for hours in stated for minutes in stated if check.kind == "minutes"}
    is_spelled = check.number <= 12 and check.number not in meant and check.kind == "parts"  # "two, split by 6 stars"
    return not stated or is_spelled or Decimal(str(check.number)) in meant


def _without_conflicts(checks: Iterable[Check]) -> tuple[Check, ...]:
    """Of two that no draft could pass together, one is wrong, and nothing says which."""
    doubtful = {one for pair in combinations(checks, 2) if _conflict(*pair) for one in pair}
    return tuple(one for one in checks if one not in doubtful)


def _conflict(one: Check, other: Check) -> bool:
    same_text = one.text.casefold() == other.text.casefold()
    if one.kind != other.kind:
        return same_text and {one.kind, other.kind} == {"has", "lacks"}
    if one.kind in NUMBERED:
        return same_text and max(bounds(one)[0], bounds(other)[0]) > min(bounds(one)[1], bounds(other)[1])
    return one.kind in ("case", "language", "starts", "ends")
