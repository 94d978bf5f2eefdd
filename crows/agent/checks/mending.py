"""Mend a miss by code, where that leaves the meaning as it was."""

import re
from collections.abc import Callable, Sequence

from crows.agent.checks import counting
from crows.agent.checks.counting import HEADING, MARKER, plain
from crows.agent.checks.measuring import FENCED, VERBATIM, Grounds, bounds, is_json, measure
from crows.agent.checks.particulars import blank_out, find_unsourced
from crows.agent.checks.sums import find_lengths, has_clock_times
from crows.agent.checks.wording import around, marks_of
from crows.events.checks import Check

_ORDER = ("facts", "minutes", "format", "bullets", "parts", "title", "lacks", "starts", "ends", "case", "wrapped")
_IN_PLACE_OF = {",": "", ";": ",", "!": ".", "—": " -"}
_LONGEST_TITLE = 80


def mend(checks: Sequence[Check], text: str, grounds: Grounds, *, boldly: bool = False) -> str:
    """`boldly` also blanks what was made up and fits a plan's lengths, for an author that would do no better."""

    def failing(draft: str) -> set[Check]:
        return {check for check in checks if (found := measure(check, draft, grounds)) and not found.passed}

    failed = failing(text)
    for check in (check for kind in _ORDER[0 if boldly else 2 :] for check in checks if check.kind == kind):
        if check in failed and (mended := _mend(check, text.strip(), grounds)) and (left := failing(mended)) < failed:
            text, failed = mended, left
    return text


def _mend(check: Check, text: str, grounds: Grounds) -> str | None:
    given = check.text
    match check.kind:
        case "facts":
            return blank_out(text, find_unsourced(text, grounds.sources, grounds.today))
        case "minutes":
            return _fit_lengths(text, round(min(check.number, bounds(check)[1])), grounds)
        case "format" if given == "json":
            return next((block[0] for block in FENCED.finditer(text) if is_json(block[1])), None)
        case "bullets":
            return MARKER.sub(lambda marker: marker[0] if marker[2] else f"{marker[1]}* ", text)
        case "parts":
            return _divide(text, given, round(check.number))
        case "title" if given:
            first, _, rest = text.partition("\n")
            heading = HEADING.fullmatch(first) or re.fullmatch(r"[<\[]+ *([^<>\[\]]+?) *[>\]]+", first)
            return heading and f"{around(given, (heading[1] or heading[2]).strip('*'))}\n{rest}"
        case "lacks" if given in _IN_PLACE_OF:
            grouped = re.sub(r"(?<=\d),(?=\d{3}\b)", "", text) if given == "," else text
            return _in_prose(grouped, lambda prose: re.sub(rf" ?{given}+(?!\d)", _IN_PLACE_OF[given], prose))
        case "starts" if len(given.split()) > 2:  # a word or two would have to be part of a sentence
            at = plain(text).lower().find(plain(given).lower())
            return text[at:] if 0 <= at <= _LONGEST_TITLE else f"{given}\n\n{text}"
        case "ends" if not given[-1].isalnum() or len(given.split()) > 2:
            bare = rf"[*_\"]*{re.escape(plain(given).rstrip('.!?'))}\W*\Z"
            found = re.search(bare, plain(text), re.IGNORECASE)
            return text[: found.start()] + given if found else f"{text}\n\n{given}"
        case "case":
            return _in_prose(text, str.lower if given == "lower" else str.upper)
        case "wrapped":
            opening, closing = marks_of(given)
            inner = text.removeprefix("“").removesuffix("”") if given == '"' else text
            return opening * (not inner.startswith(opening)) + inner + closing * (not inner.endswith(closing))
    return None


def _in_prose(text: str, change: Callable[[str], str]) -> str:
    pieces = re.split(f"({VERBATIM.pattern})", text, flags=re.DOTALL)
    return "".join(piece if place % 2 else change(piece) for place, piece in enumerate(pieces))


def _divide(text: str, divider: str, wanted: int) -> str | None:
    """Set the dividers anew, where the text falls into so many parts by its own dividers or by its paragraphs."""
    by_rules = re.split(r"\n[ \t]*(?:[-*_=][ \t]*){3,}(?=\n|\Z)", f"\n{text}")
    for parts in (counting.parts(text, divider), by_rules, _paragraphs_with_headings(text.replace(divider, "\n\n"))):
        if len(said := [part.strip() for part in parts if any(map(str.isalnum, part))]) == wanted:
            return f"\n\n{divider}\n\n".join(said)
    return None


def _paragraphs_with_headings(text: str) -> list[str]:
    blocks = [""]
    for block in re.split(r"\n[ \t]*\n", text):
        blocks[-1] += f"\n\n{block}"
        blocks += [""] * bool(counting.paragraphs(block))
    return blocks


def _fit_lengths(text: str, whole: int, grounds: Grounds) -> str | None:
    """Scale the parts' lengths to the whole. Those that the person gave stay, and so does a plan with clock times."""
    lengths = find_lengths(text, whole)
    given = {one.minutes for line in grounds.sources.splitlines() for one in find_lengths(f"{line}\n{line}", whole)}
    free = [one for one in lengths if one.minutes and one.minutes not in given]
    left = whole - sum(one.minutes for one in lengths if one not in free)
    step = 5 if left % 5 == 0 and left >= 5 * len(free) else 1
    if has_clock_times(text) or not free or left < len(free):
        return None
    share, fitted = left / sum(one.minutes for one in free), [step] * len(free)
    for _ in range(left // step - len(free)):
        fitted[max(range(len(free)), key=lambda place: free[place].minutes * share - fitted[place])] += step
    for one, minutes in reversed(list(zip(free, fitted, strict=True))):
        said = text[one.start : one.end]
        in_minutes = re.match(rf"{one.minutes}\b(?![.,]\d)", said)
        text = (
            text[: one.start]
            + (f"{minutes}{said[in_minutes.end() :]}" if in_minutes else f"{minutes} min")
            + text[one.end :]
        )
    return text
