"""From text to a reading: which tasks are open, which are done, and which lines are no task."""

import re
from collections.abc import Iterator
from itertools import islice

from crows.errors import CrowsError
from crows.lists.reading import bounds, wording
from crows.lists.reading.cells import find_table, has_table, read_table
from crows.lists.reading.doubt import is_plain, is_prose, most_ask
from crows.lists.reading.entries import Entry, Reading, Unsure, combine, part_of
from crows.lists.reading.exports import read_documents
from crows.lists.reading.flattened import unflatten
from crows.lists.reading.json_text import parse_json, starts_tasks
from crows.lists.reading.layout import is_plainly_header
from crows.lists.reading.lines import Kind, Line, scan
from crows.lists.reading.markers import split_marker
from crows.lists.reading.markup import clean
from crows.lists.reading.outline import Task, arrange
from crows.lists.reading.sheets import find_sheets, read_sheets
from crows.settings import Limits

_MESSAGE_CHARS = 40_000
_GAP = re.compile(r"\n\n++(?=\S)|(?<=:)\n(?=[\[{])")
_GAPS_TRIED = 20


def read_list(text: str, limits: Limits) -> Reading:
    bounds.check_bytes(len(text), limits)
    data = text.encode(errors="replace")  # half a surrogate pair could not be stored
    bounds.check_bytes(len(data), limits)
    reading = _read(clean(data.decode()), limits)
    try:
        _check(reading, limits)
    except CrowsError as error:
        raise (error if reading.sure else Unsure(str(error))) from None
    return reading


def _check(reading: Reading, limits: Limits) -> None:
    if not reading.items and reading.skipped:
        count = "its one item is" if reading.skipped == 1 else f"all {reading.skipped:,} items are"
        raise CrowsError(f"Nothing to do on this list: {count} already done.")
    if not reading.items:
        raise CrowsError("The list is empty: it has no tasks. Write one task per line.")
    bounds.check_items(list(reading.items), limits)


def _read(text: str, limits: Limits) -> Reading:
    """Read sheets, an export or lines. Typed words and their files arrive as one text, with a blank line between."""
    if (start := find_sheets(text)) is not None:
        return combine([_read(text[:start], limits), read_sheets(text[start:], limits)])
    if (reading := _from_export(text, limits)) is not None:
        return reading
    for gap in islice(_GAP.finditer(text[:_MESSAGE_CHARS]), _GAPS_TRIED):
        words, rest = text[: gap.start()], text[gap.end() :]
        introduced = "```" in words or (words.endswith(":") and _has_marks(words))
        if not introduced and _is_export(rest) and (reading := _from_export(rest, limits)):
            typed = _from_lines(words, limits) if _has_marks(words) else _as_background(words)
            return combine([typed, reading])
    return _from_lines(text, limits)


def _as_background(words: str) -> Reading:
    return Reading((), context=(words.strip(),), sure="\n" not in words.strip())


def _from_export(text: str, limits: Limits) -> Reading | None:
    if (documents := parse_json(text, limits)) is not None:
        return read_documents(documents, limits)
    table = find_table(text, limits)
    return read_table(table, limits) if table else None


def _is_export(text: str) -> bool:
    """Whether text below other words is plainly a table or JSON of tasks, and not a note to the line above it."""
    if split_marker(text.rstrip().rpartition("\n")[2][:200]).style and not text.rstrip().endswith('"'):
        return False  # the list goes on below it
    top = text[:2000].partition("\n")[0]
    return starts_tasks(text) or any(is_plainly_header(top.split(mark)) for mark in "\t,;" if f"{mark} " not in top)


def _has_marks(text: str) -> bool:
    return any(split_marker(row.strip()).style or wording.sounds_like_task(row) for row in text.split("\n"))


def _from_lines(text: str, limits: Limits) -> Reading:
    bounds.check_values(2 * text.count("|"), limits)  # a Markdown table is read as lines and again as cells
    outline = arrange(scan(_split(text, limits)), limits)

    background = _background(outline.tasks)
    context = [line.raw.strip() for line in outline.others]
    items: list[Entry] = []
    skipped = 0
    tasks: list[Task] = []
    record: list[Task] = []
    for task in outline.tasks:
        done = task.section.done if task.line.done is None else task.line.done
        recorded = not done and task.line.done is None and task.section.heading in background
        (record if recorded else tasks).append(task)
        if done:
            skipped += 1
            items += _open_parts(task)[0]
        elif recorded:
            parts, rest = _open_parts(task)
            items += parts
            context += [line.raw.strip() for line in (task.line, *rest)]
        else:
            items.append(_entry(task.line, [line for _, line in task.body]))
    sure = is_plain(outline, tasks, record) and not is_prose(text)
    return Reading(tuple(items), skipped, outline.title, tuple(context), sure)


def is_marked_list(text: str) -> bool:
    """Whether a chat message is plainly a list: two or more lines with a bullet, a number or a checkbox.

    Bullets under a request or a question are its details, unless they have boxes or ask for something themselves.
    """
    try:
        lines = scan(clean(text[:_MESSAGE_CHARS]).split("\n"))
    except CrowsError:  # a table that reading will refuse, with the reason
        return True
    marked = [line for line in lines if line.style]
    if len(marked) < 2:
        return False
    above = [line.text for line in lines if line.kind is Kind.TEXT and line.row < marked[0].row]
    asked = any(row.endswith("?") or wording.asks_one_thing(row) for row in above)
    return not asked or any(line.done is not None for line in marked) or most_ask(marked)


def looks_like_a_list(text: str, limits: Limits) -> bool:
    """Whether a message to the flock is a list rather than a question: it is marked as one, or is a pasted export."""
    return is_marked_list(text) or _is_pasted(clean(text[:_MESSAGE_CHARS]))


def _is_pasted(text: str) -> bool:
    return starts_tasks(text) or has_table(text)


def _split(text: str, limits: Limits) -> list[str]:
    most = bounds.most_lines(limits)
    rows = text.split("\n", 3 * most + 3)  # cleaning left at most two blank rows to a filled one
    filled = list(islice(filter(str.strip, rows), most + 1))
    if len(filled) == 1 or (len(filled) == 2 and _is_heading(filled[0].strip())):
        rows = filled = [*filled[:-1], *unflatten(filled[-1], most)]
    bounds.check_lines(len(filled), limits)
    return rows


def _is_heading(row: str) -> bool:
    return row.startswith("# ") or wording.is_list_name(row)


def _background(tasks: list[Task]) -> set[str]:
    """The headings whose plain bullets are a record (who came, what was said) and not things to do."""
    found = {task.section.heading for task in tasks if wording.names_background(task.section.heading)}
    # A list that is only headed "Notes" is still a list.
    elsewhere = any(
        task.line.done is False or (task.section.heading not in found and not task.section.done) for task in tasks
    )
    return found if elsewhere else set()


def _open_parts(task: Task) -> tuple[list[Entry], list[Line]]:
    """The unticked boxes under a task that is left out, which are still work, and the lines that remain."""
    parts: list[tuple[Line, list[Line]]] = []
    rest: list[Line] = []
    inside = None
    for depth, line in task.body:
        if inside is not None and depth > inside:
            parts[-1][1].append(line)
        elif line.done is False:
            inside = depth
            parts.append((line, []))
        else:
            inside = None
            rest.append(line)
    parent = part_of(task.line.text)
    entries = (_entry(line, body) for line, body in parts)
    return [Entry(entry.title, f"{parent}\n{entry.notes}".rstrip()) for entry in entries], rest


def _entry(line: Line, body: list[Line]) -> Entry:
    rows = list(_rows(body))
    margin = min((row[: len(row) - len(row.lstrip())] for row in rows if row), key=len, default="")
    return Entry(line.text, "\n".join(row.removeprefix(margin) for row in rows).strip("\n"))


def _rows(body: list[Line]) -> Iterator[str]:
    for line in body:
        if line.gap and line.kind is not Kind.ITEM:
            yield ""
        yield from line.raw.split("\n")
