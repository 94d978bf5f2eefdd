"""Tell the parts of a plan from its title, its totals, its notes and the parts of its parts."""

import re
from collections import Counter
from collections.abc import Callable, Container, Iterator
from dataclasses import dataclass, replace
from decimal import Decimal

from crows.agent.checks.counting import HEADING, MARKER, TABLE_RULE

_BOLD, _PLAIN, _LISTED, _DEEPEST = 7, 8, 9, 10**9
_IN_A_SENTENCE = re.compile(r"[^\W\d] [~$£€]?\Z")
_CELL = re.compile(r"[^|]+|(?<=\|)(?=\|)")
_TOTAL = re.compile(r"total|sum|gesamt|計|итого", re.IGNORECASE)


@dataclass(frozen=True)
class Line:
    text: str
    start: int
    depth: int
    """Headings by their level, then bold lines, plain lines, and the entries of lists and tables."""
    head: str = ""
    """The first row of the table that it is in."""

    def sets_apart(self, start: int, end: int) -> bool:
        """Whether what stands there is the line's own figure, and not one that a sentence mentions."""
        before = self.text[:start]
        is_bracketed = before.rfind("(") > before.rfind(")")
        return is_bracketed or not _IN_A_SENTENCE.search(before[-4:]) or not self.text[end:].strip(" *|€")

    def cells(self) -> Iterator[tuple[str, re.Match[str]]]:
        """The cells of a table's row, each after its column's name."""
        return zip(_CELL.findall(self.head), _CELL.finditer(self.text), strict=False)


@dataclass(frozen=True)
class Part:
    value: Decimal
    line: Line
    start: int
    end: int
    """Where its line gives the value."""
    floor: int = 0
    """The least depth since the part before."""


def read_lines(text: str) -> list[Line]:
    lines, at, head, before = [], 0, "", ""
    for line in text.split("\n"):
        head = before if TABLE_RULE.match(line) else head if "|" in line else ""
        if line.strip():
            lines.append(Line(line, at, _LISTED if head else _depth(line), head[:1000]))
        at, before = at + len(line) + 1, line
    return lines


def _depth(line: str) -> int:
    if heading := re.match(r"#{1,6}", line):
        return len(heading[0])
    indent = len(line.expandtabs(4)) - len(line.expandtabs(4).lstrip())
    if marker := MARKER.match(line):
        return _LISTED + 2 * indent + bool(marker[2])
    return _LISTED + 2 * indent if indent > 1 else _BOLD if line.startswith("**") else _PLAIN


def find_parts(lines: list[Line], read: Callable[[Line], Part | None], whole: Decimal) -> list[Part]:
    """The outermost parts, each once. `read` finds a line's value, and `whole` is what they should come to."""
    found, floor = [], 0
    for line in lines:
        if part := read(line):
            found.append(replace(part, floor=min(floor, line.depth)))
            floor = _DEEPEST
        elif (HEADING.fullmatch(line.text) and not line.text.rstrip("* ").endswith(":")) or line.depth < _BOLD:
            floor = min(floor, line.depth)
    found = _without_notes(_without_the_whole(found, whole))
    parts = _outermost(found)
    has_one_value = len(parts) <= 2 and len({one.value for one in parts}) == 1
    if has_one_value and len(found) > 2 and found[1] not in parts and _sum(parts) != whole:  # a title, and its total
        parts = _outermost([one for one in found if one not in parts])
    if _sum(parts) != whole:
        parts = _without_extras(_without_totals(parts), whole)
    # A break is often set out unlike any other part.
    depths, short, kept = Counter(one.line.depth for one in found), whole - _sum(parts), set(parts)
    odd = [one for one in found if depths[one.line.depth] == 1 and one.value == short and one not in kept]
    return sorted(parts + [one for one in odd if one.line.depth < _LISTED][:1], key=lambda one: one.line.start)


def _sum(parts: list[Part]) -> Decimal:
    return sum((one.value for one in parts), Decimal())


def _follows(part: Part, before: Part) -> bool:
    """Whether they are set out alike, with no heading between them."""
    return part.floor == part.line.depth == before.line.depth


def _only(found: list[Part], wanted: Container[Part]) -> list[Part]:
    """The wanted parts. A heading before one that is left out still stands before the next."""
    kept, floor = [], _DEEPEST
    for one in found:
        floor = min(floor, one.floor)
        if one in wanted:
            kept.append(replace(one, floor=floor))
            floor = _DEEPEST
    return kept


def _without_the_whole(found: list[Part], whole: Decimal) -> list[Part]:
    """Drop the lines that only repeat the whole, and anything after a total that gives it."""
    kept = set[Part]()
    for place, one in enumerate(found):
        is_amid = 0 < place < len(found) - 1 and _follows(one, found[place - 1]) and _follows(found[place + 1], one)
        if one.value != whole or (is_amid and not _TOTAL.search(one.line.text)):
            kept.add(one)
        elif len(kept) > 2:
            break
    return _only(found, kept)


def _without_notes(found: list[Part]) -> list[Part]:
    """Drop the sentences that only mention a value, unless they stand in a list of parts."""
    apart = {one for one in found if one.line.sets_apart(one.start, one.end)}
    if len(apart) < 2:
        return found
    lists: list[list[Part]] = []
    for one in found:
        if lists and _follows(one, lists[-1][-1]) and one.line.depth != _PLAIN:
            lists[-1].append(one)
        else:
            lists.append([one])
    return _only(found, {one for parts in lists if not apart.isdisjoint(parts) for one in parts})


def _outermost(found: list[Part]) -> list[Part]:
    parts: list[Part] = []
    for one in found:
        if not parts or one.floor <= parts[-1].line.depth:
            parts.append(one)
    return parts


def _without_extras(parts: list[Part], whole: Decimal) -> list[Part]:
    """Drop a second list where the first makes the whole: it holds options, or what comes afterwards."""
    starts = [place for place in range(1, len(parts)) if not _follows(parts[place], parts[place - 1])]
    return parts[: starts[0]] if len(starts) == 1 and _sum(parts[: starts[0]]) == whole else parts


def _without_totals(parts: list[Part]) -> list[Part]:
    """Drop totals and subtotals. Three parts may well cost 100, 200 and 300, so a total also has to look like one."""
    kept: list[Part] = []
    total = section = Decimal()
    for one in parts:
        looks = [(part.line.depth, part.line.text.count("**")) for part in (one, *kept[-1:])]
        stands_out = len(kept) > 1 and (looks[0] != looks[1] or (one is parts[-1] and len(kept) > 3))
        if one.value in (section, total) and kept and (stands_out or _TOTAL.search(one.line.text)):
            section = Decimal()
        else:
            kept.append(one)
            total, section = total + one.value, section + one.value
    return kept[1:] if len(kept) > 2 and 2 * kept[0].value == total and _TOTAL.search(kept[0].line.text) else kept
