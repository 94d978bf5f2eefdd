"""Mend a miss by code, where that leaves the meaning as it was."""

import re
from collections.abc import Sequence
from functools import partial
from itertools import accumulate

from crows.agent.checks import counting
from crows.agent.checks.counting import BLANK_LINE, HEADING, MARKER, RULE, VERBATIM, plain, put_in, says_something
from crows.agent.checks.measuring import FENCED, Grounds, bounds, has_title, is_json, is_wrapped, measure
from crows.agent.checks.particulars import blank_out, find_unsourced
from crows.agent.checks.sums import find_lengths, has_clock_times
from crows.agent.checks.times import find_durations
from crows.agent.checks.wording import around, marks_of
from crows.events.checks import Check

_ORDER = ("facts", "minutes", "format", "bullets", "parts", "title", "lacks", "starts", "ends", "case", "wrapped")
_IN_PLACE_OF = {
    ",": (
        (r"(?<=\d)(?<!\b0),(?=\d{3}\b)", ""),
        (r"(?<=\d),(?= (?!(?:19|20)\d\d\b)\d)", ";"),
        (r",(?=[\s\"”*]|\Z)", ""),
    ),
    ";": ((r"(?<=\w);(?=\s)", ","),),
    "!": ((r"(?<=[?.])!++", ""), (r"(?<!!)(?<!\b\d)(?<!\b\d\d)!++(?![\w\[=])", ".")),  # "5!" may be a factorial
    "—": ((r"(?<=\d)—(?=\d)", "-"), (r"(?<=\S) ?— ?(?=[^\s\d])", " - ")),
}
_LONGEST_TITLE, _LONGEST_REMARK = 80, 200


def mend(checks: Sequence[Check], text: str, grounds: Grounds, *, boldly: bool = False) -> str:
    """The text with its misses mended. `boldly` also blanks what was made up, and fits a plan's lengths."""

    def outcomes(draft: str) -> dict[Check, bool]:
        return {check: found.passed for check in checks if (found := measure(check, draft, grounds))}

    mendable = [check for kind in _ORDER[0 if boldly else 2 :] for check in checks if check.kind == kind]
    passed = outcomes(text) if mendable else {}
    for check in (check for check in mendable if not passed.get(check, True)):
        kept = [one for one in mendable if passed.get(one) and one.kind in ("case", "wrapped")]
        if draft := _mend_within(kept, check, text.replace("\r\n", "\n").strip(), grounds):
            now = outcomes(draft)
            if now.get(check) and all(now.get(one) for one in passed if passed[one]):
                return mend(checks, draft, grounds, boldly=boldly)
    return text


def _mend_within(kept: list[Check], check: Check, text: str, grounds: Grounds) -> str | None:
    """Mend inside the marks that wrap a text, and in its case. None where that would touch code or an address."""
    opening, closing = next((marks_of(one.text) for one in kept if one.kind == "wrapped"), ("", ""))
    draft = _mend(check, text.removeprefix(opening).removesuffix(closing).strip(), grounds)
    for case in (one for one in kept if one.kind == "case"):
        draft = draft and _mend(case, draft, grounds)
    if not draft or (check.kind != "facts" and not {*VERBATIM.findall(text)} <= {*VERBATIM.findall(draft)}):
        return None
    return f"{opening}{draft}{closing}"


def _mend(check: Check, text: str, grounds: Grounds) -> str | None:
    given = check.text
    match check.kind:
        case "facts":
            return blank_out(text, find_unsourced(text, grounds.sources, grounds.today))
        case "minutes":
            return _fit_lengths(text, round(min(check.number, bounds(check)[1])), grounds)
        case "format" if given == "json":
            return _json_alone(text)
        case "bullets" if not counting.bullets(text):
            return MARKER.sub(lambda marker: marker[0] if marker[2] else f"{marker[1]}* ", text)
        case "parts":
            return _divide(text, given, round(check.number))
        case "title" if given and has_title(text, ""):
            first, _, rest = text.partition("\n")
            is_blank = counting.BRACKETS.fullmatch(first)
            return None if is_blank else f"{around(given, first.strip('#*_<>[]: '))}\n{rest}"
        case "lacks" if given in _IN_PLACE_OF:
            for pattern, other in _IN_PLACE_OF[given]:
                text = re.sub(f"({VERBATIM.pattern})|{pattern}", partial(_keep_or_put, other), text)
            return text
        case "starts" if says_something(given):
            return _open_with(text, given)
        case "ends" if says_something(given):
            return _close_with(text, given)
        case "case":
            change, pieces = str.lower if given == "lower" else str.upper, re.split(f"({VERBATIM.pattern})", text)
            return "".join(piece if place % 2 else change(piece) for place, piece in enumerate(pieces))
        case "wrapped":
            return _wrap(text, given)
    return None


def _keep_or_put(other: str, found: re.Match[str]) -> str:
    return found[1] or other


def _json_alone(text: str) -> str | None:
    """The one JSON value in a text, without a short remark before or after it."""
    start = min((at for at in map(text.find, "{[") if at >= 0), default=0)
    bare = text[start : max(map(text.rfind, "}]")) + 1]
    found = [block[0] for block in FENCED.finditer(text) if is_json(block[1])] or [bare] * is_json(bare)
    return found[0] if len(found) == 1 and len(text) - len(found[0]) <= _LONGEST_REMARK else None


def _without_line(text: str, said: str) -> str:
    """The text without these words where they stand alone, so that they are moved and not said twice."""
    blocks = BLANK_LINE.split(text)
    kept = [one for one in blocks if counting.loosely(one).strip('*_"') != counting.loosely(said)]
    return "\n\n".join(kept) if len(kept) == len(blocks) - 1 else text


def _open_with(text: str, opening: str) -> str | None:
    found = re.search(counting.pattern_of(opening, whole=True), plain(text), re.IGNORECASE)
    if found and found.start() <= _LONGEST_TITLE and re.fullmatch(r"[^\n.!?\d]*:\s+", text[: found.start()]):
        return text[found.start() :]  # "Here it is:"
    can_stand_alone = len(opening.split()) > (5 if opening[-1].isalnum() else 1)
    return f"{opening}\n\n{_without_line(text, opening)}" if can_stand_alone else None


def _close_with(text: str, ending: str) -> str | None:
    said = counting.pattern_of(ending.rstrip(".!?"), whole=True)
    if found := re.search(rf"([*_]{{0,3}}){said}[.!?]{{0,3}}\1[.!?]?\Z", plain(text), re.IGNORECASE):
        return text[: found.start()] + ending
    can_stand_alone = not ending[-1].isalnum() or (len(ending.split()) > 2 and not ending[0].islower())
    return f"{_without_line(text, ending)}\n\n{ending}" if can_stand_alone else None


def _wrap(text: str, marks: str) -> str:
    opening, closing = marks_of(marks)
    if is_wrapped(plain(text), marks):
        return around(marks, text[len(opening) : -len(closing)])
    if opening == closing and text.count(opening) % 2:  # it has one of the two already
        return around(marks, text.removeprefix(opening) if text.startswith(opening) else text.removesuffix(closing))
    return around(marks, text)


def _divide(text: str, divider: str, wanted: int) -> str | None:
    """Set the dividers anew, where the text falls into so many parts by its own dividers or by its paragraphs."""
    bare = re.sub(rf"^ *+{re.escape(divider)} *$", "", RULE.sub("", text), flags=re.MULTILINE)
    for parts in (counting.parts(text, divider), RULE.split(text), _paragraphs_with_headings(bare)):
        if len(said := [part.strip() for part in parts if says_something(part)]) == wanted:
            return f"\n\n{divider}\n\n".join(said)
    return None


def _paragraphs_with_headings(text: str) -> list[str]:
    parts: list[list[str]] = [[]]
    for block in filter(str.strip, BLANK_LINE.split(text)):
        parts[-1].append(block)
        if says_something(block) and not HEADING.fullmatch(block.strip()):
            parts.append([])
    return ["\n\n".join(blocks) for blocks in parts]


def _fit_lengths(text: str, whole: int, grounds: Grounds) -> str | None:
    """Scale the parts' lengths to the whole. Those that the person gave stay, and so does a plan with clock times."""
    lengths = find_lengths(text, whole)
    given = {one.minutes for one in find_durations(grounds.sources)}
    free = [one for one in lengths if one.minutes and one.minutes not in given]
    left = whole - sum(one.minutes for one in lengths if one.minutes in given)
    step = 5 if left % 5 == 0 and left >= 5 * len(free) else 1
    if has_clock_times(text) or not free or left < len(free):
        return None
    changes, steps, before, total = [], left // step, 0, sum(one.minutes for one in free)
    for place, (one, so_far) in enumerate(zip(free, accumulate(one.minutes for one in free), strict=True), 1):
        ends = min(max(round(steps * so_far / total), before + 1), steps - len(free) + place)
        minutes, before = (ends - before) * step, ends
        in_minutes = re.fullmatch(rf"{one.minutes}(\D*)", text[one.start : one.end])
        changes.append((one.start, one.end, f"{minutes}{in_minutes[1] if in_minutes else ' min'}"))
    return put_in(text, changes)
