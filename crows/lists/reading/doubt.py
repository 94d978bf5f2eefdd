"""Whether lines are plainly a list, or a document in which the reader could only guess at the tasks."""

import re
from collections.abc import Iterable

from crows.lists.reading import wording
from crows.lists.reading.lines import Kind, Line
from crows.lists.reading.markers import TICKS
from crows.lists.reading.outline import Outline, Task

_SENTENCE = 150
_FEW_LINES = 7
_MANY_LINES = 25
_CODE = re.compile(
    r"</\w++>|/>|<[!?]\w|^[\]{}]|[{}]$|^\S++ ?= ?\S|\w\(.*\)[:;]$|^\W?[\d/.-]++,?[ T]\d\d?:\d\d|\t|\D,\S|[;|]\S"
)
_NEXT_SENTENCE = re.compile(r"[^\W\d]{3}[.!?] ++[^\W\d]|[。！？]\w")
_LABELLED = re.compile(r".{1,30}(?::\W{0,2} |：)")
_KEY = re.compile(r"[a-z_]++: ")
_TODO_TXT = re.compile(r"^\([A-Z]\) |(?<!\S)(?:\+|due:)\w")
_DATED = re.compile(r"(?:19|20)\d\d|\d[/.]\d")
_ODD_MARK = re.compile(rf"^\[\S\](?!\()|\[[xX]\]$|~~|<(?:s|del)>|[{TICKS}❌]")


def is_prose(text: str) -> bool:
    """Whether it is one line of several sentences, in which semicolons do not separate tasks."""
    if "\n" in (text := text.strip()):
        return False
    breaks = len(_NEXT_SENTENCE.findall(text))
    return breaks > 0 if ";" in text else breaks > 1 and not wording.sounds_like_task(text)


def is_plain(outline: Outline, tasks: list[Task], record: list[Task]) -> bool:
    """Whether the outline is plainly a list. `record` holds the bullets left out as who came or what was said."""
    prose = [line for line in outline.others if line.guessed]
    if not tasks:
        return not prose
    if _has_unclear_heading(outline) or _has_unclear_x([task.line for task in tasks]):
        return False
    if len(outline.tasks) == 1 and not (outline.others or outline.headings or tasks[0].body or tasks[0].line.guessed):
        return not tasks[0].line.text.startswith("<")
    if any(map(_is_unclear, tasks)) or any(task.body or not _is_short(task.line) for task in record):
        return False
    loose = [task for task in tasks if task.line.done is None and not task.line.tracked]
    if any(not task.line.style for task in loose):
        return not any(task.line.style for task in tasks) and _are_jotted(outline, loose)
    if prose and prose[0].row < tasks[0].line.row and len(prose[0].text) <= _SENTENCE:
        introduction = prose.pop(0).text
        if introduction.endswith("?") and not most_ask(task.line for task in loose):
            return False  # a question, with its options
    if not loose:
        said = " ".join(line.text for line in prose)
        describes = len(prose) == 1 and prose[0].row < tasks[0].line.row  # one paragraph above a checklist
        return (describes or len(said) <= 2 * _SENTENCE) and not wording.hints_at_duty(said)
    return not record and not prose and _are_tasks(outline, loose, mixed=len(loose) < len(tasks))


def _has_unclear_heading(outline: Outline) -> bool:
    """Whether its only heading is a bare word such as "Archive", which would make every line below it done."""
    if len(outline.headings) != 1 or any(task.line.style for task in outline.tasks):
        return False
    [line] = outline.headings
    is_bare = line.raw.strip() == line.text and line.is_loose and not wording.is_label(line.text)
    return is_bare and not line.gap and line.row > outline.tasks[0].line.row and wording.means_done(line.text)


def _has_unclear_x(lines: list[Line]) -> bool:
    """Whether a leading "x " may be a word, as in "x ray", since nothing else shows that this is todo.txt."""
    crossed = [line for line in lines if line.done and line.raw.lstrip().startswith("x ")]
    if any(_DATED.match(line.text) or wording.sounds_like_task(line.text) for line in crossed):
        return False
    return bool(crossed) and not any(_TODO_TXT.search(line.text) for line in lines)


def _is_unclear(task: Task) -> bool:
    line, body = task.line, [line for _, line in task.body]
    if line.guessed or any(below.guessed for below in body):
        return True
    if line.done is not None or task.section.done:
        return False
    boxes = [below.done for below in body if below.done is not None]
    if (boxes and all(boxes)) or any(below.label.startswith("**") for below in body):  # or org, with no keywords
        return True
    if _KEY.match(line.text) and any(_KEY.match(below.text) for below in body):  # YAML
        return True
    texts = (line.text, task.section.heading[:_SENTENCE])
    return any(_ODD_MARK.search(text) or wording.hints_at_done(text) for text in texts)


def _are_jotted(outline: Outline, tasks: list[Task]) -> bool:
    """Whether lines with no marks are one task each, and not sentences, speech or code."""
    lines = [task.line for task in tasks]
    if any(line.kind is not Kind.HEADING or wording.names_record(line.text) for line in outline.others):
        return False
    others = [line for line in lines if not wording.sounds_like_task(line.text)]
    if any(_CODE.search(line.text[:_SENTENCE]) for line in others):
        return False
    if 2 * sum(bool(_TODO_TXT.search(line.text)) for line in lines) > len(lines):
        return True
    if any(map(_is_wordy, others)) or sum(bool(_LABELLED.match(line.text)) for line in others) > 1:
        return False
    sentences = [line for line in others if wording.is_sentence(line.text)]
    if sentences and (len(lines) > _FEW_LINES or any(wording.is_statement(line.text) for line in sentences)):
        return False
    titled = any(not line.is_loose and not wording.mentions_list(line.text) for line in outline.headings)
    if titled or len(lines) > _MANY_LINES:
        return most_ask(lines)
    return most_ask(lines) or all(map(_is_short, others)) or not any(task.body for task in tasks)


def _are_tasks(outline: Outline, tasks: list[Task], mixed: bool) -> bool:
    """Whether bullets are tasks and not notes. Under headings, or beside boxes, something must show it."""
    headings = [line.text for line in outline.headings if not wording.means_done(line.text)]
    lines = [task.line for task in tasks if not task.section.done]
    if any(map(wording.names_record, headings)):
        return False
    if wording.names_list(headings[0]) if headings else not mixed:
        return True
    others = [line for line in lines if not wording.sounds_like_task(line.text)]
    told = [line for line in others if _is_wordy(line) or wording.is_statement(line.text)]
    if any(map(_DATED.search, headings)):
        return not others
    if len(headings) < 2 and not mixed:
        return 2 * len(told) < len(lines) or not told
    if told or any(_LABELLED.match(line.text) for line in others) or any(map(wording.names_actions, headings[1:])):
        return not others
    typed = all(line.is_loose for line in outline.headings) and not any(task.body for task in tasks)
    return typed or most_ask(lines) or all(map(_is_short, others))


def _is_short(line: Line) -> bool:
    return len(line.text) < 30 and len(line.text.split()) < 4 and not _LABELLED.match(line.text)


def _is_wordy(line: Line) -> bool:
    return line.text.endswith((",", "，")) or len(line.text) > _SENTENCE or bool(_NEXT_SENTENCE.search(line.text))


def most_ask(lines: Iterable[Line]) -> bool:
    asks = [wording.sounds_like_task(line.text) for line in lines]
    return 2 * sum(asks) >= len(asks)
