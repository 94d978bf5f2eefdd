"""Decides what a line without a bullet is, from its neighbours: a task, a heading, a note or an aside."""

import re
from dataclasses import dataclass

from crows.lists.reading import wording
from crows.lists.reading.lines import LOWEST, MARGIN, Kind, Line

_LINK = re.compile(r"https?://\S++")
_UNFINISHED = (" and", " or", " the", " a", " of", " to", " for", " with", " that")
_WRAP_WIDTH = 60


@dataclass(frozen=True, slots=True)
class Place:
    above: Line | None
    below: Line | None
    marked: bool
    """The text also holds a bulleted list."""
    in_item: bool
    """There is a task above that could take a note."""
    labelled: bool
    """The heading above is a bare line too."""
    explained: bool
    """Earlier items had a paragraph under them."""


def judge_text(line: Line, place: Place) -> Kind:
    text, above, below = line.text, place.above, place.below
    if above is None and below is None:
        return Kind.ASIDE if wording.is_label(text) and wording.is_list_name(text) else Kind.ITEM
    if place.in_item and above and _continues(above, line):
        line.guessed = not place.marked and not _LINK.fullmatch(text)
        return Kind.NOTE
    if wording.is_greeting(text) or (above and wording.is_sign_off(text)):
        return Kind.ASIDE
    kind = _judge_words(line, place)
    line.guessed = kind in (Kind.NOTE, Kind.ASIDE) or (kind is Kind.HEADING and len(text) > 2 * _WRAP_WIDTH)
    return kind


def _judge_words(line: Line, place: Place) -> Kind:
    text, above, below = line.text, place.above, place.below
    if wording.is_label(text) and below:
        return Kind.ITEM if below.kind is Kind.NOTE or leads_material(line, below) else Kind.HEADING
    if below and (wording.is_list_name(text) or wording.means_done(text)):
        return Kind.HEADING
    shouted = 3 < len(text) < 30 and text.isupper() and text.isalpha()
    if shouted and below and not below.text.isupper() and (line.gap or not above):
        return Kind.HEADING
    return _beside_bullets(line, place) if place.marked else Kind.ITEM


def leads_material(line: Line, below: Line) -> bool:
    """Whether a line that ends in a colon is one task, with the lines below as its details."""
    if not wording.is_label(line.text) or below.done is not None or wording.sounds_like_task(below.text):
        return False
    return wording.asks_one_thing(line.text)


def _beside_bullets(line: Line, place: Place) -> Kind:
    text, above, below = line.text, place.above, place.below
    words = len(text[:200].split())
    leads = below is not None and below.style is not None
    # "Book club" heads a list; "book flights" and "Book the van" are on it.
    if wording.sounds_like_task(text) and not (leads and words < 3 and text[0].isupper()):
        return Kind.ITEM
    if wording.is_sentence(text) or wording.points_at_list(text) or text.startswith(">"):
        return Kind.NOTE if place.in_item and (leads or place.explained or not line.gap) else Kind.ASIDE
    if above is None and (leads or text[0].isupper()):
        return Kind.HEADING
    if not leads:
        return Kind.ITEM
    if above and not line.gap and above.kind is Kind.ITEM:
        # In the middle of a list, a line is a task that lacks its bullet, unless such lines are this list's headings.
        return Kind.HEADING if above.style and text[0].isupper() and (words == 1 or place.labelled) else Kind.ITEM
    return Kind.HEADING


def _continues(above: Line, line: Line) -> bool:
    """A wrapped line, or a link for the task above."""
    if line.gap:
        return False
    if _LINK.fullmatch(line.text):
        return not _LINK.fullmatch(above.text)
    if not line.text[0].islower() or wording.is_sentence(above.text):
        return False
    if above.text.endswith(_UNFINISHED) and len(above.text) > _WRAP_WIDTH // 2:
        return True
    # In a list typed without capitals, a small letter says nothing.
    capitalised = above.kind is Kind.NOTE or above.text[:1].isupper()
    return capitalised and len(above.text) >= _WRAP_WIDTH and not wording.sounds_like_task(line.text)


def promote_headings(lines: list[Line]) -> None:
    """A heading is a task where it has no list under it and reads like one, or stands among headings that are."""
    headings = [at for at, line in enumerate(lines) if line.kind is Kind.HEADING or line.indent < 0]
    for at, end in zip(headings, [*headings[1:], len(lines)], strict=False):
        line, body = lines[at], lines[at + 1 : end]
        if line.kind is not Kind.HEADING or any(below.style for below in body):
            continue
        if end < len(lines) and lines[end].level > line.level and line.level < LOWEST:
            continue
        text = line.text.lstrip("0123456789.) ")
        starred = line.level < LOWEST and line.raw.startswith("*")  # in org, any headline can be a task
        if wording.is_list_name(text) or wording.means_done(text) or wording.names_background(text):
            continue
        if starred or (wording.sounds_like_task(text) and not _lists_tasks(at, body)):
            line.kind, line.indent, line.text = Kind.ITEM, MARGIN + 2 * line.level, line.text if starred else text
            line.guessed = True


def _lists_tasks(at: int, body: list[Line]) -> bool:
    lines = [line for line in body if line.kind is Kind.TEXT and not wording.is_sentence(line.text)]
    return len(lines) > 1 or (at == 0 and any(wording.sounds_like_task(line.text) for line in lines))
