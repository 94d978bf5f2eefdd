"""From text to a reading: which tasks are open, which are done, and which lines are no task."""

from collections.abc import Iterator
from itertools import islice

from crows.errors import CrowsError
from crows.lists.reading import bounds, wording
from crows.lists.reading.cells import Cells, read_cells
from crows.lists.reading.entries import Entry, Reading
from crows.lists.reading.exports import refuse_export
from crows.lists.reading.flattened import unflatten
from crows.lists.reading.lines import Kind, Line, scan
from crows.lists.reading.markup import clean
from crows.lists.reading.outline import Task, arrange
from crows.settings import Limits

_MESSAGE_CHARS = 40_000


def read_list(text: str, limits: Limits) -> Reading:
    bounds.check_bytes(len(text), limits)
    data = text.encode(errors="replace")  # half a surrogate pair could not be stored
    bounds.check_bytes(len(data), limits)
    text = clean(data.decode())
    if cells := read_cells(text, bounds.most_lines(limits)):
        reading = _from_cells(cells, limits)
    else:
        refuse_export(text)
        reading = _from_lines(text, limits)
    if not reading.items and reading.skipped:
        count = "its one item is" if reading.skipped == 1 else f"all {reading.skipped:,} items are"
        raise CrowsError(f"Nothing to do on this list: {count} already done.")
    if not reading.items:
        raise CrowsError("The list is empty: it has no tasks. Write one task per line.")
    bounds.check_items(list(reading.items), limits)
    return reading


def _from_cells(cells: Cells, limits: Limits) -> Reading:
    bounds.check_lines(len(cells.rows) + len(cells.above) + 1, limits)
    items = []
    for row in cells.rows:
        title, *more = row.title.split("\n")
        if title and not row.done:
            items.append(Entry(title, "\n".join([*more, *row.notes])))
    return Reading(tuple(items), sum(bool(row.done) for row in cells.rows), context=cells.above)


def _from_lines(text: str, limits: Limits) -> Reading:
    outline = arrange(scan(_split(text, limits)), limits)

    background = _background(outline.tasks)
    context = [line.raw.strip() for line in outline.others]
    items: list[Entry] = []
    skipped = 0
    for task in outline.tasks:
        done = task.section.done if task.line.done is None else task.line.done
        if done:
            skipped += 1
            items += _open_parts(task)[0]
        elif task.line.done is None and task.section.heading in background:
            parts, rest = _open_parts(task)
            items += parts
            context += [line.raw.strip() for line in (task.line, *rest)]
        else:
            items.append(_entry(task.line, [line for _, line in task.body]))
    return Reading(tuple(items), skipped, outline.title, tuple(context))


def is_marked_list(text: str) -> bool:
    """Whether a chat message is plainly a list: two or more lines with a bullet, a number or a checkbox."""
    rows = clean(text[:_MESSAGE_CHARS]).split("\n")
    return sum(line.style is not None for line in scan(rows)) > 1


def looks_like_a_list(text: str, limits: Limits) -> bool:
    """Whether a message to the flock is a list rather than a question: it is marked as one, or is pasted cells."""
    return is_marked_list(text) or read_cells(clean(text[:_MESSAGE_CHARS]), bounds.most_lines(limits)) is not None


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
    headings = list(dict.fromkeys(task.section.heading for task in tasks))
    found = set(filter(wording.names_background, headings))
    actions = next((at for at, heading in enumerate(headings) if wording.names_actions(heading)), None)
    if found and actions is not None:  # minutes: the topics come first, and the actions sum them up
        found |= {heading for heading in headings[:actions] if heading and not wording.mentions_list(heading)}
    # A list that is only headed "Notes" is still a list.
    elsewhere = any(
        task.line.done is False or (task.section.heading not in found and not task.section.done) for task in tasks
    )
    return found if elsewhere else set()


def _open_parts(task: Task) -> tuple[list[Entry], list[Line]]:
    """An unticked box is work even under a parent that is left out. Gives those, and the lines that remain."""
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
    parent = f"Part of: {task.line.text[:200]}{'…' * (len(task.line.text) > 200)}"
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
