"""A check in words, for its author, the reviewer and the person."""

import unicodedata

from crows.agent.checks.counting import COUNTS
from crows.agent.checks.numbers import show
from crows.events.checks import Check
from crows.wording import shorten


def name_text(text: str) -> str:
    """Quote a check's text. A lone mark is easily overlooked, so it goes by its name."""
    if len(text) == 1 and not text.isalnum():
        return f"{unicodedata.name(text, 'mark').lower()} ({text})"
    return f'the letter "{text}"' if len(text) == 1 and text.isalpha() else f'"{shorten(text)}"'


def name_language(code: str) -> str:
    from babel import Locale

    return str(Locale("en").languages.get(code, code))


def amount(check: Check, number: float) -> str:
    """A count with its unit, such as "3 sentences"."""
    if check.kind in ("minutes", "total"):
        return f"{show(number)} minutes" if check.kind == "minutes" else f"{show(number)} in all"
    plural = "" if number == 1 else "s"
    if check.kind == "uses":
        return f"{show(number)} use{plural} of {name_text(check.text)}"
    return f"{show(number)} {COUNTS[check.kind][1] if check.kind in COUNTS else 'part'}{plural}"


def describe(check: Check) -> str:
    text = check.text
    if check.kind in (*COUNTS, "uses", "parts"):
        return f"{check.compare} {amount(check, check.number)}" + f", divided by {text}" * (check.kind == "parts")
    if check.kind == "language":
        return f"in {name_language(text)}"
    return {
        "minutes": f"parts whose times add up to {check.compare} {show(check.number)} minutes",
        "total": f"amounts that add up to {check.compare} {show(check.number)}",
        "has": f"with {name_text(text)}",
        "lacks": f"without {name_text(text)}",
        "starts": f'starting "{shorten(text)}"',
        "ends": f'ending "{shorten(text)}"',
        "wrapped": f"all within {around(text, '…')}",
        "title": f"a title as {around(text, 'Title')}" if text else "a title",
        "case": f"all in {text} case",
        "format": "JSON alone" if text == "json" else f"a {text}",
        "file": f"a .{text} file",
        "figures": "figures that were computed",
        "facts": "no date, time, price or address that was not given",
        "python": shorten(check.quote),
        "judge": shorten(text, 200),
    }[check.kind]


def marks_of(text: str) -> tuple[str, str]:
    """The opening and the closing mark, from one mark or from both together."""
    half = len(text) // 2
    return (text, text) if len(set(text)) == 1 or not half else (text[:half], text[half:])


def around(marks: str, inner: str) -> str:
    opening, closing = marks_of(marks)
    return f"{opening}{inner}{closing}"
