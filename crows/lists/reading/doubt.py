"""Whether lines are plainly a list, or a document in which the reader could only guess at the tasks."""

import re

from crows.lists.reading import wording
from crows.lists.reading.lines import Kind, Line
from crows.lists.reading.outline import Outline, Task

_PARAGRAPH = 300
_FEW_LINES = 25
_FEW_WORDS = 3
_MARKUP = re.compile(r"</\w++>|/>|<[!?]\w|^[\]{}]|[{}]$|^\S++ ?= ?\S|\w\(.*\)[:;]$|^\W?[\d/.-]++,?[ T]\d\d?:\d\d")
_NEXT_SENTENCE = re.compile(r"[^\W\d]{3}[.!?] ++\w|[。！？]\w")
_LABELLED = re.compile(r"[^:：]{1,30}(?::\W{0,2} |：)")
_TODO_TXT = re.compile(r"^\([A-Z]\) |(?<!\S)(?:[+@]|due:)\w")
_DATED = re.compile(r"(?:19|20)\d\d|\d[/.]\d")


def is_plain(outline: Outline, tasks: list[Task], record: list[Task]) -> bool:
    """`record` holds the bullets that were left out as a record of who came or what was said."""
    if any(task.line.guessed or _has_loose_text(task) for task in tasks):
        return False
    if any(task.body or not _is_short(task.line) for task in record):
        return False
    bare = [task for task in tasks if not task.line.style and task.line.done is None]
    if bare:
        return not any(task.line.style for task in tasks) and _are_jotted(outline, bare)
    unboxed = [task for task in tasks if not _has_state(task)]
    prose = _prose(outline, tasks[0].line if tasks else None)
    if not unboxed:
        return sum(len(line.text) for line in prose) <= _PARAGRAPH and not any(map(_is_markup, prose))
    return not record and not prose and _are_tasks(outline, tasks, unboxed)


def _has_state(task: Task) -> bool:
    return task.line.done is not None or task.line.tracked


def _has_loose_text(task: Task) -> bool:
    """Text that may be a task of its own, or boxes that may have finished the one above them."""
    boxes = [line.done for _, line in task.body if line.done is not None]
    return any(line.guessed for _, line in task.body) or (task.line.done is None and bool(boxes) and all(boxes))


def _prose(outline: Outline, first: Line | None) -> list[Line]:
    """What was left out, beyond headings, courtesies and one line of introduction."""
    lines = [line for line in outline.others if line.guessed]
    if lines and first and lines[0].row < first.row and len(lines[0].text) <= _PARAGRAPH // 2:
        return lines[1:]
    return lines


def _are_jotted(outline: Outline, tasks: list[Task]) -> bool:
    """Whether lines with no marks are one task each, and not sentences, speech or code."""
    lines = [task.line for task in tasks]
    if any(line.kind is not Kind.HEADING or line.guessed for line in outline.others):
        return False
    if len(outline.tasks) == 1 and not outline.headings:
        return len(lines[0].text) <= 2 * _PARAGRAPH and not lines[0].text.startswith("<")
    if any(map(_is_markup, lines)) or any(wording.names_record(line.text) for line in outline.headings):
        return False
    if _most([bool(_TODO_TXT.search(line.text)) for line in lines]):
        return True
    others = [line for line in lines if not wording.sounds_like_task(line.text)]
    if any(map(_is_wordy, others)) or sum(bool(_LABELLED.match(line.text)) for line in others) > 1:
        return False
    if len(lines) > _FEW_LINES or len(outline.headings) > 1 or any(task.body for task in tasks):
        return 2 * len(others) <= len(lines) or (len(lines) <= _FEW_LINES and all(map(_is_short, others)))
    return all(any(map(str.isalpha, line.text)) for line in lines)


def _are_tasks(outline: Outline, tasks: list[Task], unboxed: list[Task]) -> bool:
    """Notes are written in bullets too. Under headings, something must show that these are things to do."""
    headings = [line.text for line in outline.headings]
    if not headings:
        return True
    if any(map(wording.names_record, headings)):
        return False
    boxed = {task.section for task in tasks if _has_state(task)}
    lines = [task.line for task in unboxed if task.section not in boxed and not task.section.done]
    if wording.mentions_list(headings[0]) or all(map(_is_short, lines)):
        return True
    if len(headings) == 1 and not _DATED.search(headings[0]):
        return not _most([_is_wordy(line) and not wording.sounds_like_task(line.text) for line in lines])
    return _most([wording.sounds_like_task(line.text) for line in lines])


def _is_short(line: Line) -> bool:
    return len(line.text) < 30 and len(line.text.split()) <= _FEW_WORDS and not _LABELLED.match(line.text)


def _is_wordy(line: Line) -> bool:
    ends = wording.is_sentence(line.text) or line.text.endswith((",", "，"))
    return ends or len(line.text) > _PARAGRAPH // 2 or bool(_NEXT_SENTENCE.search(line.text))


def _is_markup(line: Line) -> bool:
    return bool(_MARKUP.search(line.text[:_PARAGRAPH]))


def _most(answers: list[bool]) -> bool:
    return 2 * sum(answers) > len(answers)
