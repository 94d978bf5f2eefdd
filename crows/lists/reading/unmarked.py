"""Decides what a line without a bullet is, from its neighbours: a task, a heading, a note or an aside."""

import re

from crows.lists.reading import wording
from crows.lists.reading.lines import LOWEST, MARGIN, Kind, Line

_LINK = re.compile(r"https?://\S++")
_UNFINISHED = (" and", " or", " the", " a", " of", " to", " for", " with", " that")
_WRAP_WIDTH = 60


def judge_text(line: Line, above: Line | None, below: Line | None, *, marked: bool, in_item: bool) -> Kind:
    """`marked`: the text also holds a bulleted list. `in_item`: there is a task above that could take a note."""
    text = line.text
    if above is None and below is None:
        return Kind.ASIDE if wording.is_label(text) and wording.is_list_name(text) else Kind.ITEM
    if in_item and above and _continues(above, line):
        return Kind.NOTE
    if wording.is_greeting(text) or wording.is_sign_off(text) or wording.is_field(text):
        return Kind.ASIDE
    if wording.is_label(text) and below:
        return Kind.ITEM if below.kind is Kind.NOTE or _LINK.fullmatch(below.text) else Kind.HEADING
    if below and (wording.is_list_name(text) or wording.means_done(text)):
        return Kind.HEADING
    if not marked:
        return Kind.ITEM
    return _beside_bullets(line, above, below, in_item)


def _beside_bullets(line: Line, above: Line | None, below: Line | None, in_item: bool) -> Kind:
    text = line.text
    words = len(text[:200].split())
    leads = below is not None and below.style is not None
    # "Book club" heads a list; "book flights" and "Book the van" are on it.
    if wording.sounds_like_task(text) and not (leads and words < 3 and text[0].isupper()):
        return Kind.ITEM
    if wording.is_sentence(text) or wording.points_at_list(text) or text.startswith(">"):
        return Kind.NOTE if in_item and (leads or not line.gap) else Kind.ASIDE
    if above is None and (leads or text[0].isupper()):
        return Kind.HEADING
    if not leads:
        return Kind.ITEM
    if above and not line.gap and above.kind is Kind.ITEM and (not above.style or text[0].islower()):
        return Kind.ITEM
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


def _lists_tasks(at: int, body: list[Line]) -> bool:
    lines = [line for line in body if line.kind is Kind.TEXT and not wording.is_sentence(line.text)]
    return len(lines) > 1 or (at == 0 and any(wording.sounds_like_task(line.text) for line in lines))
