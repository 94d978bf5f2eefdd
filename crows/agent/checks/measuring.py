"""Run the checks that need nothing but text."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

from crows.agent.checks import counting
from crows.agent.checks.counting import COUNTS, HEADING, VERBATIM, loosely, says_something, uses
from crows.agent.checks.figures import find_uncomputed, gives_any
from crows.agent.checks.numbers import show
from crows.agent.checks.particulars import find_unsourced
from crows.agent.checks.sums import add_amounts, add_minutes
from crows.agent.checks.wording import amount, describe, marks_of, name_language, name_text
from crows.events.checks import Check, Measure
from crows.wording import count, join, shorten

ABOUT = 0.2
"""How far off "about" may be."""
FENCED = re.compile(r"```[\w-]*[ \t]*\n(.*?)\n?```", re.DOTALL)
_ENOUGH_TO_TELL = 32
_NEAR = 0.12
"""How close to the likeliest language's score a neighbour's is, as Norwegian's is to Danish."""
_MOST_NAMED = 6

Finding = tuple[bool, str, float]
"""Whether a check passed, the evidence or the fault in words, and how far off it is, from 0 to 1."""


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
    """Run one check on a text. Gives None where the check needs the sandbox or a reader, or cannot tell."""
    if (finding := _find(check, text.replace("\r\n", "\n"), grounds)) is None:
        return None
    passed, found, miss = finding
    what = describe(check)
    return Measure(what=what, passed=passed, found=found or what, miss=0 if passed else round(min(miss, 1), 3))


def bounds(check: Check) -> tuple[float, float]:
    """The least and the most that pass a check."""
    number, step = check.number, 0.001 if check.kind == "total" else 1
    slack = max(number * ABOUT, step)
    return {
        "exactly": (number, number),
        "at least": (number, float("inf")),
        "over": (number + step, float("inf")),
        "at most": (0, number),
        "under": (0, number - step),
        "about": (max(number - slack, min(number, step)), number + slack),
    }[check.compare]


def _weigh(check: Check, number: float, evidence: str, fault: str) -> Finding:
    least, most = bounds(check)
    wanted = show(check.number) if check.compare == "exactly" else f"{check.compare} {show(check.number)}"
    if least <= number <= most:
        return True, evidence, 0
    return False, f"{fault}, not {wanted}", abs(number - check.number) / max(number, check.number, 1)


def _either(passed: object, fault: str, evidence: str = "") -> Finding:
    return (True, evidence, 0) if passed else (False, fault, 1)


def _counts(check: Check, text: str) -> list[int]:
    """Each way in which a reader might count, the plainest first."""
    if check.kind in ("uses", "parts"):
        return [len((uses if check.kind == "uses" else counting.parts)(text, check.text))]
    counted = COUNTS[check.kind][0]
    counts = [len(counted(text))]
    if check.kind in ("sentences", "paragraphs"):
        counts.append(len(counted(counting.body(text))))
    elif check.kind == "items":
        others = [len(other(text)) for other in (counting.entries, counting.rows, counting.headings)]
        counts = [counts[0] or max(others), *(n for n in others if n == check.number and check.compare == "exactly")]
    return counts


def _find(check: Check, text: str, grounds: Grounds) -> Finding | None:
    given, whole = check.text, text.strip()
    if check.kind == "parts" and not all(counting.parts(text, given)):
        return _either(False, f"it has a {given} with nothing on one side")
    if check.kind in (*COUNTS, "uses", "parts"):
        findings = [_weigh(check, n, amount(check, n), f"it has {amount(check, n)}") for n in _counts(check, text)]
        return next((finding for finding in findings if finding[0]), findings[0])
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
            return _either(is_wrapped(whole, given), f"it is not {describe(check)}")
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
            return (False, fault, len(named) / _MOST_NAMED) if named else (True, "no made-up dates or prices", 0)
    return None


def opens_with(text: str, opening: str) -> bool:
    pattern = counting.pattern_of(loosely(opening), whole=True)
    return any(re.match(pattern, loosely(one)) for one in (text, re.sub(r"[*_]", "", text).lstrip('"“#> ')))


def closes_with(text: str, ending: str) -> bool:
    """Whether the text ends so. A full stop may follow words that were given without one."""
    inner = text.removesuffix('"')
    endings = (text, inner, inner.rstrip(".!。") if ending[-1:].isalnum() else inner)
    return any(loosely(one).endswith(loosely(ending)) for one in endings)


def is_wrapped(text: str, marks: str) -> bool:
    opening, closing = marks_of(marks)
    return text.startswith(opening) and text.removeprefix(opening).endswith(closing)


def has_title(text: str, marks: str) -> bool:
    if marks:
        opening, closing = marks_of(marks)
        return any(says_something(line.partition(opening)[2].rpartition(closing)[0]) for line in text.splitlines())
    first, _, rest = text.partition("\n")
    is_set_apart = rest.startswith(("\n", "==", "--")) and counting.is_label(first) and not first.endswith((",", ":"))
    return bool(HEADING.fullmatch(first)) or (is_set_apart and not counting.MARKER.match(first))


def is_json(text: str) -> bool:
    try:
        return isinstance(json.loads(text, parse_constant=int), dict | list)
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
        return _either(counting.TABLE_RULE.search(text), "it has no Markdown table")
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
    if len("".join(filter(str.isalpha, prose)).encode()) < _ENOUGH_TO_TELL:
        return None
    scores = dict(py3langid.rank(prose))
    likeliest = next(iter(scores))
    if code != likeliest and (code not in scores or scores[code] > scores[likeliest] * (1 + _NEAR)):
        return None
    return _either(likeliest == code, f"it reads as {name_language(likeliest)}, not {name_language(code)}")


def _find_figures(text: str, grounds: Grounds) -> Finding:
    if grounds.computed is None:
        return _either(False, "its figures were not worked out with run_python")
    if wrong := [one.text for one in find_uncomputed(text, grounds.computed, grounds.sources)]:
        named = join(list(dict.fromkeys(wrong))[:_MOST_NAMED])
        return False, f"it gives {named}, which run_python did not print", len(wrong) / (len(wrong) + 2)
    return _either(
        gives_any(text, grounds.computed), "it gives none of the figures that were computed", "figures computed"
    )
