"""Run the checks that need nothing but text."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

from crows.agent.checks import counting
from crows.agent.checks.counting import COUNTS, HEADING, plain, uses
from crows.agent.checks.figures import find_uncomputed, gives_any
from crows.agent.checks.numbers import show
from crows.agent.checks.particulars import find_unsourced
from crows.agent.checks.sums import add_amounts, add_minutes
from crows.agent.checks.wording import amount, describe, marks_of, name_language, name_text
from crows.events.checks import Check, Measure
from crows.wording import count, join, shorten

ABOUT = 0.2
"""How far off "about" may be."""
VERBATIM = re.compile(r"```.*?```|`[^`\n]+`|https?://\S+|(?<![\w.+-])[\w.+-]{1,64}@[\w.-]+", re.DOTALL)
"""Code and addresses, whose case and marks are not the writer's to choose."""
FENCED = re.compile(r"```[\w-]*[ \t]*\n(.*?)\n?```", re.DOTALL)
TABLE_RULE = re.compile(r"^(?=.*\|)(?=.*--)[ |:-]+$", re.MULTILINE)
_ENOUGH_TO_TELL = 40
_MOST_NAMED = 6

Finding = tuple[bool, str, float]


@dataclass(frozen=True)
class Grounds:
    """What a draft may rest on."""

    today: date
    sources: str = ""
    """The task, its files, the memories and the tools' results."""
    computed: str | None = None
    """What the sandbox printed. None if it was never run."""
    files: Sequence[str] = ()
    """The names of the files that go with it."""
    has_pictures: bool = False
    """Whether it may also rest on pictures, which code cannot read."""


def measure(check: Check, text: str, grounds: Grounds) -> Measure | None:
    """None where this check cannot be run here, or cannot tell."""
    if (finding := _find(check, text, grounds)) is None:
        return None
    passed, found, miss = finding
    what = describe(check)
    return Measure(what=what, passed=passed, found=found or what, miss=0 if passed else round(min(miss, 1), 3))


def bounds(check: Check) -> tuple[float, float]:
    number, step = check.number, 0.001 if check.kind == "total" else 1
    return {
        "exactly": (number, number),
        "at least": (number, float("inf")),
        "over": (number + step, float("inf")),
        "at most": (0, number),
        "under": (0, number - step),
        "about": (number * (1 - ABOUT), number * (1 + ABOUT)),
    }[check.compare]


def _weigh(check: Check, number: float, evidence: str, fault: str) -> Finding:
    least, most = bounds(check)
    wanted = show(check.number) if check.compare == "exactly" else f"{check.compare} {show(check.number)}"
    if least <= number <= most:
        return True, evidence, 0
    return False, f"{fault}, not {wanted}", abs(number - check.number) / max(number, check.number, 1)


def _either(passed: object, fault: str, evidence: str = "") -> Finding:
    return (True, evidence, 0) if passed else (False, fault, 1)


def count_of(check: Check, text: str) -> int:
    if check.kind == "uses":
        return len(uses(text, check.text))
    return len(counting.parts(text, check.text) if check.kind == "parts" else COUNTS[check.kind][0](text))


def _find(check: Check, text: str, grounds: Grounds) -> Finding | None:
    given, whole = check.text, text.strip()
    if check.kind == "parts" and not all(counting.parts(text, given)):
        return _either(False, f"it has a {given} with nothing on one side")
    if check.kind in (*COUNTS, "uses", "parts"):
        said = amount(check, number := count_of(check, text))
        return _weigh(check, number, said, f"it has {said}")
    match check.kind:
        case "minutes":
            return _find_minutes(check, text)
        case "total":
            amounts = add_amounts(text, check.number)
            added = f"its amounts ({shorten(' + '.join(map(show, amounts)), 120)}) add up to {show(sum(amounts))}"
            finding = _weigh(check, float(sum(amounts)), f"adds up to {show(sum(amounts))}", added)
            return finding if amounts else _either(False, "it lists no amounts to add up")
        case "has":
            return _either(uses(text, given), f"it lacks {name_text(given)}")
        case "lacks":
            found = len(uses(text, given, whole=True))
            return not found, f"it has {count(found, 'use')} of {name_text(given)}" * bool(found), found / (found + 5)
        case "starts":
            return _either(opens_with(whole, given), f'it starts "{shorten(whole, 40)}", not "{shorten(given)}"')
        case "ends":
            return _either(closes_with(whole, given), f'it ends "…{whole[-40:]}", not "{shorten(given)}"')
        case "wrapped":
            opening, closing = marks_of(given)
            return _either(whole.startswith(opening) and whole[1:].endswith(closing), f"it is not {describe(check)}")
        case "title":
            return _either(has_title(whole, given), f"it lacks {describe(check)}")
        case "case":
            prose = VERBATIM.sub("", text)
            return _either(
                prose == (prose.lower() if given == "lower" else prose.upper()), f"it is not all {given} case"
            )
        case "format":
            return _find_format(given, whole)
        case "language":
            return _find_language(given, text)
        case "file":
            names = [name for name in grounds.files if name.lower().endswith(f".{given}")]
            return _either(names, f"no .{given} file was made", "".join(names[-1:]))
        case "figures":
            return _find_figures(text, grounds)
        case "facts" if not grounds.has_pictures:
            named = list(dict.fromkeys(f'"{one.text}"' for one in find_unsourced(text, grounds.sources, grounds.today)))
            fault = f"nobody gave {join(named[:_MOST_NAMED], 'or')}"
            return (False, fault, len(named) / _MOST_NAMED) if named else (True, "dates and prices as given", 0)
    return None


def _loosely(text: str) -> str:
    return " ".join(plain(text).lower().split())


def opens_with(text: str, opening: str) -> bool:
    return any(_loosely(one).startswith(_loosely(opening)) for one in (text, text.lstrip('"*#_ ')))


def closes_with(text: str, ending: str) -> bool:
    """A full stop may follow words that were given without one."""
    inner = text.removesuffix('"')
    return any(
        _loosely(one).endswith(_loosely(ending)) for one in (text, inner, inner.rstrip(".!") * ending[-1].isalnum())
    )


def has_title(text: str, marks: str) -> bool:
    if not marks:
        return bool(HEADING.fullmatch(text.partition("\n")[0]))
    opening, closing = map(re.escape, marks_of(marks))
    return bool(re.search(rf"{opening}[^\n]{{0,200}}\w[^\n]{{0,200}}{closing}", text))


def is_json(text: str) -> bool:
    try:
        return isinstance(json.loads(text), dict | list)
    except (ValueError, RecursionError):
        return False


def _find_format(name: str, text: str) -> Finding:
    if name == "json":
        return _either(
            is_json(fenced[1] if (fenced := FENCED.fullmatch(text)) else text),
            "it is not valid JSON alone",
            "valid JSON",
        )
    if name == "table":
        return _either(TABLE_RULE.search(text), "it has no Markdown table")
    return _either(len(entries := counting.items(text)) > 1, "it is no list", count(len(entries), "list item"))


def _find_minutes(check: Check, text: str) -> Finding:
    totals, parts = add_minutes(text, check.number)
    findings = [
        _weigh(check, total, f"{total} minutes · {count(parts, 'part')}", f"it runs {total} minutes")
        for total in totals
    ]
    return max(findings, key=lambda finding: finding[2], default=_either(False, "its parts have no times to add up"))


def _find_language(code: str, text: str) -> Finding | None:
    import py3langid

    prose = VERBATIM.sub("", text).lower()[:5000]
    ranked = [language for language, _ in py3langid.rank(prose)]
    if code not in ranked or len(prose.encode()) < _ENOUGH_TO_TELL:
        return None
    if ranked[0] != code and code in ranked[:3]:  # a near neighbour, as Norwegian is of Danish
        return None
    return _either(ranked[0] == code, f"it reads as {name_language(ranked[0])}, not {name_language(code)}")


def _find_figures(text: str, grounds: Grounds) -> Finding:
    if grounds.computed is None:
        return _either(False, "its figures were not worked out with run_python")
    if wrong := [one.text for one in find_uncomputed(text, grounds.computed, grounds.sources)]:
        named = join(list(dict.fromkeys(wrong))[:_MOST_NAMED])
        return False, f"it gives {named}, which run_python did not print", len(wrong) / (len(wrong) + 2)
    return _either(
        gives_any(text, grounds.computed), "it gives none of the figures that were computed", "figures computed"
    )
