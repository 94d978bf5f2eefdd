"""Read the checks that a model drew from a task, and drop those that are broken or that the task did not ask for."""

import ast
import re
import warnings
from contextlib import suppress
from decimal import Decimal
from itertools import combinations, pairwise
from typing import Any, get_args

from rapidfuzz import fuzz

from crows.agent.checks.counting import COUNTS, loosely, plain, says_something, uses
from crows.agent.checks.measuring import bounds
from crows.agent.checks.numbers import find_numbers, values_in
from crows.agent.checks.times import HALF_DAY, find_possible_clocks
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
_LONGEST_QUOTE = 500
_MOST_SPELLED = 20
"""Above this, people write a count in figures."""
_MAY_BE_NONE = ("bullets", "blanks", "highlights", "capitals", "uses")
_MIRRORED = str.maketrans("<([{«「", ">)]}»」")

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
    """The sound checks among a model's rows. `demands` is the task, its list's own words and the standing facts."""
    checks = []
    for row in rows[: 2 * _MOST] if isinstance(rows, list) else ():
        with suppress(ValueError, AttributeError):
            checks.append(_tidy(Check.model_validate({key: row[key] for key in Check.model_fields if row.get(key)})))
    demands, sound = loosely(demands), dict[Check, Check]()
    for check in checks:
        if _is_whole(check) and _is_asked_for(check, demands):
            sound.setdefault(check.model_copy(update={"quote": ""}), check)
    return _without_conflicts([*sound.values()])[:_MOST]


def _tidy(check: Check) -> Check:
    changes: dict[str, Any] = {"text": check.text.strip()}
    if check.kind in _CHOICES:  # "lowercase", ".XLSX", "Markdown table"
        changes["text"] = next((one for one in _CHOICES[check.kind] if one in check.text.lower()), "")
    elif check.kind == "language":  # "pt-BR"
        changes["text"] = re.split("[-_]", changes["text"].lower())[0]
    elif check.kind in ("title", "wrapped"):
        changes["text"] = _marks_in(plain(changes["text"]))
    elif check.kind in (*COUNTS, "minutes", "total", "figures", "facts"):
        changes["text"] = ""
    elif check.kind in ("has", "lacks") and changes["text"] == "I":  # the word, which code would take for the letter
        changes = {"kind": "judge", "text": check.quote}
    return check.model_copy(update=changes | ({} if check.kind in NUMBERED else {"compare": "exactly", "number": 0}))


def _marks_in(example: str) -> str:
    """The marks around an example such as "<<Title>>", "<<>>" or "<<". A heading's "#" is no such mark."""
    if opening := re.match(r"[<(\[{«「]+", example):
        return opening[0] + opening[0][::-1].translate(_MIRRORED)
    opening = re.match(r"([*_=~`\"'])\1*", example)
    return "" if not opening else opening[1] if opening[0] in ('""', "''") else opening[0]


def _is_whole(check: Check) -> bool:
    """Whether code can run it, and some draft could pass it and another fail."""
    if check.kind in NUMBERED:
        least, most = bounds(check)
        is_possible = 0 <= check.number < 10**15 and (most > 0 or (most == 0 and check.kind in _MAY_BE_NONE))
        is_count = check.number % 1 == 0 or check.kind in ("minutes", "total")
        if not (is_possible and is_count) or (least, most) == (0, float("inf")):
            return False
    match check.kind:
        case "language":
            return bool(re.fullmatch("[a-z]{2}", check.text))
        case "parts":
            return bool(check.text) and not says_something(check.text)
        case "python":
            return _reads_the_text(check.text)
    return bool(check.text) or check.kind not in (*_QUOTING, *_CHOICES, "wrapped", "judge")


def _reads_the_text(code: str) -> bool:
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(code)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return False
    reads = any(isinstance(node, ast.Name) and node.id == "text" for node in ast.walk(tree))
    return reads and isinstance(tree.body[-1], ast.Expr)


def _is_asked_for(check: Check, demands: str) -> bool:
    if check.kind in ("figures", "facts"):
        return True
    quote = loosely(check.quote).strip('"')
    if not quote or (quote not in demands and not _is_nearly_in(quote[:200], demands)):
        return False
    if check.kind in NUMBERED and not _has_its_number(check, demands):
        return False
    is_worded = check.kind in _QUOTING and says_something(check.text)
    return not is_worded or loosely(check.text).rstrip(".!?,") in demands


def _is_nearly_in(quote: str, demands: str) -> bool:
    """Whether a quote matches loosely. A model may tidy its words or leave some out, but not change a number."""
    pieces = [piece.strip() for piece in re.split(r"\.\.\.|…", quote) if piece.strip()]
    has_words = all(fuzz.partial_ratio(piece, demands, score_cutoff=_SAME_WORDS) for piece in pieces)
    return bool(pieces) and has_words and {one.value for one in find_numbers(quote)} <= values_in(demands)


def _has_its_number(check: Check, demands: str) -> bool:
    """Whether its number follows from the figures in its quote. With none there, a small number is trusted."""
    number, stated = Decimal(str(check.number)), values_in(re.sub(r"\b[A-Za-z]\d+", "", check.quote[:_LONGEST_QUOTE]))
    if not stated:
        return number <= _MOST_SPELLED or check.kind in ("minutes", "total") or number in values_in(demands)
    if check.kind == "minutes":
        clocks = find_possible_clocks(check.quote[:_LONGEST_QUOTE])
        spans = {Decimal((end.minute - start.minute) % HALF_DAY) for start, end in pairwise(clocks)}
        in_hours = {60 * hours + minutes for hours in stated for minutes in (Decimal(0), Decimal(30), *stated)}
        return number >= 5 and number in {*stated, *spans, *in_hours}  # "2 hours" is not 2
    if check.kind == "total":  # "40 a head for 12"
        return number in stated or any(number == one * other for one, other in combinations(stated, 2))
    # "Two versions, split by 6 stars", or "five ideas for 2027".
    is_spelled = check.kind == "parts" or (check.kind not in ("words", "characters") and min(stated) > _MOST_SPELLED)
    beside = {"at most": number + 1, "at least": number - 1}.get(check.compare)  # "fewer than 5" is at most 4
    return number in stated or beside in stated or not number or (is_spelled and number <= _MOST_SPELLED)


def _without_conflicts(checks: list[Check]) -> tuple[Check, ...]:
    """Drop both of two checks that no draft could pass together, since nothing says which is wrong."""
    doubtful = {one for pair in combinations(checks, 2) if _conflict(*pair) for one in pair}
    # Words that are dictated whole go before a ban on one of them.
    dictated = "\n".join(one.text for one in checks if one.kind in ("has", "starts", "ends"))
    doubtful |= {one for one in checks if one.kind == "lacks" and uses(dictated, one.text, whole=True)}
    return tuple(one for one in checks if one not in doubtful)


def _conflict(one: Check, other: Check) -> bool:
    same_text = one.text.casefold() == other.text.casefold()
    if one.kind != other.kind:
        return same_text and {one.kind, other.kind} == {"has", "lacks"}
    if one.kind in NUMBERED:
        return same_text and max(bounds(one)[0], bounds(other)[0]) > min(bounds(one)[1], bounds(other)[1])
    if one.kind == "format":
        return "json" in (one.text, other.text)
    return not same_text and one.kind in ("case", "language", "starts", "ends")
