"""What Word shows before a paragraph: a heading's level, a bullet, or a number such as "4.2" or "(c)".

The file holds no such number, only the rule for it, and a contract's clauses refer to each other by them.
"""

import re
from collections.abc import Iterator, Sequence
from typing import TypeAlias

from lxml import etree

Element: TypeAlias = etree._Element

_ROMAN = ((100, "c"), (90, "xc"), (50, "l"), (40, "xl"), (10, "x"), (9, "ix"), (5, "v"), (4, "iv"), (1, "i"))


def value_at(element: Element | None, path: str) -> str:
    """The `val` of the element at this path. One that has none is a switch that is on."""
    found = None if element is None else element.find("{*}" + path.replace("/", "/{*}"))
    return "" if found is None else _own(found, "val") or "1"


def _own(element: Element, name: str) -> str:
    return element.get(str(element.tag).rpartition("}")[0] + "}" + name) or ""


def _by(name: str, parents: Sequence[Element], tag: str) -> dict[str, Element]:
    return {_own(child, name): child for parent in parents for child in parent.iterfind("{*}" + tag)}


class Numbering:
    def __init__(self, styles: Sequence[Element], numbering: Sequence[Element]) -> None:
        self._styles = _by("styleId", styles, "style")
        self._lists = _by("numId", numbering, "num")
        self._schemes = _by("abstractNumId", numbering, "abstractNum")
        self._counts: dict[str, dict[int, int]] = {}
        """For each scheme, the last number at each level. Lists of one scheme count on from each other."""
        self._begun: set[tuple[str, int]] = set()

    def mark(self, paragraph: Element) -> str:
        """Count this paragraph, and return what goes before its text."""
        if paragraph.find("{*}pPr") is None:
            return ""
        chain = [paragraph, *self._styles_from(value_at(paragraph, "pPr/pStyle"))]

        def inherited(path: str) -> str:
            return next(filter(None, (value_at(one, path) for one in chain)), "")

        depth = min(int(inherited("pPr/numPr/ilvl") or 0), 8)
        number = self._count(inherited("pPr/numPr/numId"), depth)
        named = re.fullmatch(r"heading ([1-9])|title", inherited("name").lower())
        level = int(named[1] or 1) if named else int(inherited("pPr/outlineLvl") or 9) + 1
        if 1 <= level <= 9:
            return f"{'#' * min(level, 6)} {number}"
        return "  " * depth + number if number else ""

    def _styles_from(self, name: str) -> Iterator[Element]:
        for _ in range(10):  # styles can be based on each other in a ring
            if (style := self._styles.get(name)) is None:
                return
            yield style
            name = value_at(style, "basedOn")

    def _count(self, name: str, depth: int) -> str:
        if (one := self._lists.get(name)) is None:
            return ""
        scheme = self._scheme_of(one)
        overrides = _by("ilvl", [one], "lvlOverride")
        found = [self._schemes[scheme]] if scheme in self._schemes else []
        levels = _by("ilvl", [*found, *overrides.values()], "lvl")
        counts = self._counts.setdefault(scheme, {})
        for at in range(depth + 1):
            restart = value_at(overrides.get(str(at)), "startOverride") if (name, at) not in self._begun else ""
            self._begun.add((name, at))
            if restart or at not in counts:
                counts[at] = int(restart or value_at(levels.get(str(at)), "start") or 0)
            elif at == depth:
                counts[at] += 1
        for deeper in range(depth + 1, 9):
            counts.pop(deeper, None)
        level = levels.get(str(depth))
        if value_at(level, "numFmt") in ("bullet", ""):
            return "- "
        if value_at(level, "numFmt") == "none":
            return ""

        def spell(found: re.Match[str]) -> str:
            at = int(found[1]) - 1
            form = "decimal" if value_at(level, "isLgl") else value_at(levels.get(str(at)), "numFmt")
            return _spell(counts.get(at, 1), form)

        return re.sub(r"%([1-9])", spell, value_at(level, "lvlText")[:100]) + " "

    def _scheme_of(self, one: Element) -> str:
        scheme = value_at(one, "abstractNumId")
        style = self._styles.get(value_at(self._schemes.get(scheme), "numStyleLink"))
        return value_at(self._lists.get(value_at(style, "pPr/numPr/numId")), "abstractNumId") or scheme


def _spell(number: int, form: str) -> str:
    if not (form.endswith(("Letter", "Roman")) and 0 < number < 400):
        return f"{number:02}" if form == "decimalZero" else str(number)
    if form.endswith("Letter"):
        text = chr(ord("a") + (number - 1) % 26) * ((number + 25) // 26)
    else:
        text = ""
        for worth, letters in _ROMAN:
            times, number = divmod(number, worth)
            text += letters * times
    return text.upper() if form.startswith("upper") else text
