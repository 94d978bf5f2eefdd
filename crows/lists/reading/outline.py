"""Arranges lines into tasks, each with what stands under it and the heading that it stands under."""

from dataclasses import dataclass, field

from crows.lists.reading import wording
from crows.lists.reading.bounds import check_depth
from crows.lists.reading.lines import LOWEST, MARGIN, Kind, Line
from crows.lists.reading.markers import Style
from crows.lists.reading.unmarked import Place, judge_text, leads_material, promote_headings
from crows.settings import Limits

_BULLETS = (Style.BULLET, Style.SUB_BULLET)
_SIGNATURE = 40


@dataclass(frozen=True, slots=True)
class Section:
    heading: str = ""
    level: int = -1
    done: bool = False


@dataclass(slots=True)
class Task:
    line: Line
    section: Section
    body: list[tuple[int, Line]] = field(default_factory=list)
    """Each line under it, with its depth below it."""


@dataclass
class Outline:
    tasks: list[Task] = field(default_factory=list)
    others: list[Line] = field(default_factory=list)
    headings: list[Line] = field(default_factory=list)
    title: str = ""


def arrange(lines: list[Line], limits: Limits) -> Outline:
    promote_headings(lines)
    builder = _Builder(lines, limits)
    for at, line in enumerate(lines):
        builder.add(line, lines[at - 1] if at else None, lines[at + 1] if at + 1 < len(lines) else None)
    outline = builder.outline
    if title := _find_title(lines):
        outline.title = title.text.rstrip(":： ")
        outline.others = [line for line in outline.others if line is not title]
    return outline


def _find_title(lines: list[Line]) -> Line | None:
    """The first heading, unless it is an introduction or only one section among its equals."""
    first = next((line for line in lines if line.kind in (Kind.HEADING, Kind.ITEM)), None)
    if first is None or first.kind is Kind.ITEM or len(first.text) > 200:
        return None
    is_intro = (
        len(first.text) > 60 or wording.points_at_list(first.text) or wording.is_greeting(first.text.split(",")[0])
    )
    if first.level == LOWEST and is_intro:
        return None
    below = [line for line in lines if line.kind in (Kind.HEADING, Kind.ITEM)][1:]
    if below and below[0].kind is Kind.HEADING and first.level == LOWEST:
        return first
    return None if any(line.kind is Kind.HEADING and line.level <= first.level for line in below) else first


class _Builder:
    def __init__(self, lines: list[Line], limits: Limits) -> None:
        self.limits = limits
        self.outline = Outline()
        self.sections = [Section()]
        self.open: list[Line] = []
        """The items that a further line could stand under, outermost first."""
        self.signed_off = False
        self.explained = False
        self.lead: Line | None = None
        """A task that ends in a colon, and takes the lines below it though they are not indented."""
        self.marked = _is_marked(lines)
        self.numbers_lead = _numbers_lead(lines)

    def add(self, line: Line, above: Line | None, below: Line | None) -> None:
        if line.kind is Kind.HEADING and self._is_inside_item(line):
            line.kind = Kind.NOTE if line.level == LOWEST or line.indent else Kind.ITEM
            line.indent = line.indent if line.kind is Kind.NOTE else MARGIN + 2 * line.level
        elif line.kind is Kind.TEXT:
            line.kind = self._judge(line, above, below)

        if line.kind is Kind.ITEM:
            self._add_item(line)
        elif line.kind is Kind.HEADING:
            self._add_heading(line)
        elif line.kind is Kind.RULE:
            self.open.clear()
            self._leave_loose_section()
        elif self.open and (line.kind is Kind.NOTE or line.indent >= max(self.open[0].indent, 0) + 2):
            self.outline.tasks[-1].body.append((len(self.open), line))
        else:
            self.outline.others.append(line)

    def _is_inside_item(self, heading: Line) -> bool:
        if not self.open:
            return False
        top = self.open[0]
        return heading.level > top.level if top.indent < 0 else heading.indent >= top.indent + 2

    def _judge(self, line: Line, above: Line | None, below: Line | None) -> Kind:
        if self.open and line.indent > self.open[0].indent + (not self.open[0].style):
            return Kind.NOTE
        if self.signed_off and not wording.sounds_like_task(line.text):
            line.guessed = len(line.text) > _SIGNATURE or wording.is_sentence(line.text)
            return Kind.ASIDE
        if self.open and self.open[0] is self.lead and not self.marked and not line.gap:
            return Kind.ITEM if wording.sounds_like_task(line.text) else Kind.NOTE
        labelled = self.sections[-1].level == LOWEST and not wording.is_label(self.sections[-1].heading)
        kind = judge_text(line, Place(above, below, self.marked, bool(self.open), labelled, self.explained))
        if kind is Kind.ITEM and below and leads_material(line, below):
            self.lead = line
        if kind is Kind.ASIDE and self.outline.tasks and wording.is_sign_off(line.text):
            self.signed_off = True
        # Between "1." and "2.", an unmarked line belongs to the first.
        if kind is Kind.ITEM and self.open and below and _follows(self.open[0], below):
            kind, line.guessed = Kind.NOTE, True
        self.explained |= kind is Kind.NOTE and line.gap
        if kind is Kind.ITEM and self.open and self.open[0].style:
            self._leave_loose_section()
        return kind

    def _add_item(self, line: Line) -> None:
        self.signed_off = self.signed_off and not line.style
        while self.open and not self._is_under(line):
            self.open.pop()
        if self.open:
            self.outline.tasks[-1].body.append((len(self.open), line))
        else:
            if line.indent < 0:
                self._close_sections(line.level)
            self.outline.tasks.append(Task(line, self.sections[-1]))
        self.open.append(line)
        check_depth(len(self.open), line.text, self.limits)

    def _is_under(self, line: Line) -> bool:
        parent = self.open[-1]
        # One stray space is a slip, or the padding of " 9." above "10.".
        if abs(line.indent - parent.indent) > 1:
            return line.indent > parent.indent
        # Pasting loses indents, and leaves only the change of marker.
        if not line.style or not parent.style:
            return parent is self.lead and line.style is not None and line.done is None
        if any(above.style is line.style and abs(above.indent - line.indent) < 2 for above in self.open):
            return False
        if line.style is Style.BULLET:
            return parent.style is Style.NUMBER and (self.numbers_lead or wording.is_label(parent.text))
        return line.style is Style.SUB_BULLET or parent.style not in _BULLETS

    def _add_heading(self, line: Line) -> None:
        self.open.clear()
        self._close_sections(line.level)
        inherited = self.sections[-1].done and not wording.mentions_list(line.text)
        self.sections.append(Section(line.text, line.level, inherited or wording.means_done(line.text)))
        self.outline.others.append(line)
        self.outline.headings.append(line)

    def _close_sections(self, level: int) -> None:
        while self.sections[-1].level >= level:
            self.sections.pop()

    def _leave_loose_section(self) -> None:
        """A label such as "Done:" reaches only as far as its own list."""
        self._close_sections(LOWEST)


def _is_marked(lines: list[Line]) -> bool:
    """Whether the bullets are the tasks, and not just the sub-points of bare lines."""
    if not any(line.style for line in lines):
        return False
    margin = min(max(line.indent, 0) for line in lines if line.kind in (Kind.TEXT, Kind.ITEM)) + 1
    if any(line.style and line.indent <= margin for line in lines):
        return True
    bare = [at for at, line in enumerate(lines) if line.kind is Kind.TEXT and line.indent <= margin]
    return len(bare) < 2 or all(
        at + 1 < len(lines) and lines[at + 1].style and " " not in lines[at].text for at in bare
    )


def _follows(first: Line, second: Line) -> bool:
    if first.style is not Style.NUMBER or second.style is not Style.NUMBER:
        return False
    one, two = first.label.rstrip(".)、"), second.label.rstrip(".)、")
    return one.isdecimal() and two.isdecimal() and int(two) == int(one) + 1


def _numbers_lead(lines: list[Line]) -> bool:
    """Whether the numbering carries on past unindented bullets, which makes those sub-points."""
    number, interrupted = None, False
    for line in lines:
        if line.style is Style.NUMBER:
            if number and interrupted and _follows(number, line):
                return True
            number, interrupted = line, False
        elif number and line.style is Style.BULLET and line.indent == number.indent:
            interrupted = True
    return False
