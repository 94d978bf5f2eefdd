"""Says what each line is by its marks alone: code, a heading, a table row, a marked item or bare text."""

import re
from dataclasses import dataclass, replace
from enum import Enum, auto

from crows.lists.reading.columns import read_rows
from crows.lists.reading.entries import part_of
from crows.lists.reading.markers import Style, find_habits, split_marker
from crows.lists.reading.names import is_title_name
from crows.lists.reading.records import are_sure
from crows.lists.reading.wording import is_list_name, sounds_like_task

MARGIN = -1_000_000
"""The indent of a heading that is a task, so that everything under it counts as inside it."""
LOWEST = 99
"""The level of a heading that has none of its own."""


class Kind(Enum):
    ITEM = auto()
    TEXT = auto()
    HEADING = auto()
    NOTE = auto()
    ASIDE = auto()
    RULE = auto()


@dataclass(slots=True)
class Line:
    kind: Kind
    raw: str
    text: str = ""
    indent: int = 0
    gap: bool = False
    """A blank line comes before it."""
    style: Style | None = None
    label: str = ""
    done: bool | None = None
    level: int = LOWEST
    row: int = 0
    tracked: bool = False
    """A row of a table of tasks."""
    guessed: bool = False
    """Nothing in its marks or its indent says what it is."""

    @property
    def is_loose(self) -> bool:
        """A heading as people type one in a chat, with no level."""
        return self.level == LOWEST


_DIRECTION = "\u200e\u200f\u061c\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069"
_LEADING = re.compile(rf"[\s{_DIRECTION}]*+")
_FENCE = re.compile(r"`{3,5}|^~{3,5}(?=\w*+$)")
_RULE = re.compile(r"(?:[-=_*~─━—] *+){3,}+")
_HASHES = re.compile(r"(#{1,6})(?:\s++|$|(?<=##)(?=\w))")
_STARS = re.compile(r"(\*{1,999}) ++")
_ORG = re.compile(r"#\+\w++:|\*++ (?:TODO|DONE) |\*++ .* \[\d*+(?:/\d*+|%)\]$")
_ORG_SETTING = re.compile(r"#\+(\w++):\s*+")
_EMPHASISED = re.compile(r"(\*\*?|__?|={2,9}+ ?|-{2,9}+ )([^*_=\s][^*_=]*?)(?:\1| ={2,9}| -{2,9}):?")
_SUB_NUMBER = re.compile(r"(\d{1,3})(?:\.\d{1,2}){1,9}\.?\s++")
_TAG = re.compile(r"</?(?:details|br|hr|div|p) ?/?>|<summary>.*|```\w*+")
_TABLE_RULE = re.compile(r"\|?+(?: *+:?-++:? *+(?:[|+]|$))++")
_CELL_EDGE = re.compile(r"(?<!\\)\|")
_WIDEST_HEADER = 1_000  # its names are repeated in the notes of every row
_YAML_KEY = re.compile(r"[\w-]++:")


def scan(rows: list[str]) -> list[Line]:
    return _Scanner(rows).run()


class _Scanner:
    def __init__(self, rows: list[str]) -> None:
        self.rows = [_measure(row, at) for at, row in enumerate(rows)]
        self.habits = find_habits(row.text for row in self.rows)
        self.org = any(_ORG.match(row.raw) for row in self.rows)
        self.dotted = any(row.text.startswith("・") for row in self.rows)  # then the heavier marks are headings
        self.lines: list[Line] = []
        self.closers: dict[str, int | None] = {}
        self.number = ""
        for above, row in zip(self.rows, self.rows[1:], strict=False):
            row.gap = not above.text

    def run(self) -> list[Line]:
        at = self._front_matter()
        while at < len(self.rows):
            if self.rows[at].text:
                at = self._comment(at) or self._code(at) or self._table(at) or self._single(at)
            else:
                at += 1
        return self.lines

    def _front_matter(self) -> int:
        filled = [at for at, row in enumerate(self.rows) if row.text]
        if len(filled) < 4 or self.rows[filled[0]].text != "---" or not _YAML_KEY.match(self.rows[filled[1]].text):
            return 0
        end = next((at for at in filled[1:-1] if self.rows[at].text == "---"), None)
        if end is None:
            return 0
        self._take(filled[1], end, Kind.ASIDE)
        return end + 1

    def _comment(self, at: int) -> int | None:
        row = self.rows[at]
        if not row.text.startswith("<!--") or (end := self._find("-->", at)) is None:
            return None
        if not self.rows[end].text.endswith("-->"):
            return None
        return self._take(at, end + 1, Kind.ASIDE)

    def _code(self, at: int) -> int | None:
        text = self.rows[at].text
        fences = _FENCE.findall(text)
        closer = fences[-1] if len(fences) % 2 else None
        if self.org and text[:8].lower() == "#+begin_":
            closer = "#+end_"
        # A fence that is never closed would swallow every task below it, so it is no fence.
        if closer is None or (end := self._find(closer, at + 1)) is None:
            return None
        if not text.startswith((closer, "#+")):  # Slack glues the fence to the words before it
            self._single(at)
            at += 1
        return self._take(at, end + 1, Kind.NOTE)

    def _table(self, at: int) -> int | None:
        head = self.rows[at]
        below = next((row.text for row in self.rows[at + 1 : at + 4] if row.text), "")
        if "|" not in head.text or "|" not in below or len(head.text) > _WIDEST_HEADER:
            return None
        header = _cells(head.text)
        if not _TABLE_RULE.fullmatch(below) and not (head.text[0] == "|" and any(map(is_title_name, header))):
            return None
        end = at + 1
        while end < len(self.rows) and self._is_table_row(end):
            end += 1
        above = self.lines[-1] if self.lines else None
        if above and above.kind is Kind.ITEM and (head.indent > above.indent or not any(map(is_title_name, header))):
            return self._take(at, end, Kind.NOTE)
        filled = (row.text for row in self.rows[at + 1 : end] if row.text)
        body = [_cells(row, len(header)) for row in filled if not _TABLE_RULE.fullmatch(row)]
        records = read_rows(header, body)
        sure = are_sure(records)
        for row in records:
            if row.title:
                line = Line(Kind.ITEM, row.title, row.title, style=Style.BULLET, done=row.done, row=at)
                self.lines.append(replace(line, tracked=sure, guessed=not sure))
                if notes := [*row.notes, *map(part_of, row.parents), *(f"- {part.title}" for part in row.subtasks)]:
                    self.lines.append(Line(Kind.NOTE, "\n".join(notes)))
        return end

    def _is_table_row(self, at: int) -> bool:
        if self.rows[at].text:
            return "|" in self.rows[at].text
        # A blank row ends the table only where no row, or a new table's header, follows it.
        below = [row.text for row in self.rows[at + 1 : at + 5] if row.text]
        return bool(below) and below[0].startswith("|") and not any(map(_TABLE_RULE.fullmatch, below[1:2]))

    def _single(self, at: int) -> int:
        line = self.rows[at]
        if _RULE.fullmatch(line.text):
            self._rule(line)
        elif _TAG.fullmatch(line.text):
            line.kind = Kind.ASIDE
        elif self.org and (found := _ORG_SETTING.match(line.text)):
            line.kind = Kind.HEADING if found[1].lower() == "title" else Kind.ASIDE
            line.text, line.level = line.text[found.end() :], 0
        elif found := (self.org and _STARS.match(line.raw)) or _HASHES.match(line.text):
            self._heading(line, line.text[found.end() :].removesuffix(f" {found[1]}"), len(found[1]))
        elif line.text[0] in "■◆●" and self.dotted:
            line.kind, line.text = Kind.HEADING, line.text[1:].strip()
        elif len(line.text) < 200 and (found := _EMPHASISED.fullmatch(line.text)):
            self._mark(line, found[2].strip())
            if line.kind is Kind.TEXT:
                line.kind = Kind.HEADING
        else:
            self._mark(line, line.text)
        if line.text:
            self.lines.append(line)
        return at + 1

    def _rule(self, line: Line) -> None:
        line.kind = Kind.RULE
        if line.gap or not self.lines or " " in line.text:
            return
        above = self.lines[-1]
        alone = above.gap or len(self.lines) == 1 or self.lines[-2].kind not in (Kind.TEXT, Kind.RULE)
        # People also draw lines between tasks.
        underlines = line.text[0] == "=" or not sounds_like_task(above.text)
        if above.kind is Kind.TEXT and underlines and (alone or is_list_name(above.text)):
            above.kind, above.level, line.text = Kind.HEADING, 1 if line.text[0] == "=" else 2, ""

    def _heading(self, line: Line, text: str, level: int) -> None:
        marker = split_marker(text)
        line.kind, line.level, line.text = Kind.HEADING, level, text
        if marker.text and marker.done is not None and text.endswith(marker.text) and (self.org or marker.style):
            line.kind, line.indent, line.text, line.done = Kind.ITEM, MARGIN + 2 * level, marker.text, marker.done

    def _mark(self, line: Line, text: str) -> None:
        if text.startswith(">"):
            quoted = text.lstrip("> ")
            if not split_marker(quoted).style or line.indent:
                line.kind = Kind.NOTE if self.lines and self.lines[-1].style and line.indent else Kind.TEXT
                return
            text = quoted
        # "2.1 book the hall" is a sub-point under item 2; anywhere else it is a quantity.
        if (found := _SUB_NUMBER.match(text)) and found[1] == self.number:
            line.kind, line.style = Kind.ITEM, Style.SUB_NUMBER
            marker = split_marker(text[found.end() :])
        else:
            marker = split_marker(text, self.habits)
            line.style, line.label = marker.style, marker.label
            if marker.style or (marker.done is not None and marker.text):
                line.kind = Kind.ITEM
        if marker.style is Style.NUMBER:
            self.number = marker.label.rstrip(".)")
        line.text, line.done = marker.text.strip(), marker.done

    def _find(self, closer: str, start: int) -> int | None:
        """The next row that holds `closer`. Remembered, or a file of openers would be searched once for each."""
        known = self.closers.get(closer, -1)
        if known is not None and known < start:
            ahead = range(start, len(self.rows))
            self.closers[closer] = next((at for at in ahead if closer in self.rows[at].text.lower()), None)
        return self.closers[closer]

    def _take(self, start: int, end: int, kind: Kind) -> int:
        first = self.rows[start]
        raw = "\n".join(row.raw for row in self.rows[start:end])
        self.lines.append(Line(kind, raw, raw.strip(), first.indent, first.gap, row=start))
        return end


def _measure(row: str, at: int) -> Line:
    leading = _LEADING.match(row)
    start = leading.end() if leading else 0
    space = row[:start]
    for mark in _DIRECTION if start else "":
        space = space.replace(mark, "")
    space = space.replace("\u3000", "  ")
    text = row[start:].rstrip().rstrip(_DIRECTION)
    return Line(Kind.TEXT, space + text if text else "", text, len(space) + 3 * space.count("\t"), row=at)


def _cells(row: str, columns: int = 0) -> list[str]:
    """Split a Markdown row. What it has beyond its table's `columns` stays together, as one more cell."""
    cells = _CELL_EDGE.split(row.removeprefix("|").removesuffix("|"), maxsplit=columns)
    return [cell.strip().replace("\\|", "|") for cell in cells]
