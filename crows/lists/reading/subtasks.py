"""Puts records under their parents, and turns those at the top into items."""

from collections.abc import Iterator

from crows.lists.reading import bounds
from crows.lists.reading.entries import Entry, Reading, part_of
from crows.lists.reading.records import Record, are_sure
from crows.lists.reading.values import is_id
from crows.settings import Limits

# What stands under one of these is a task of its own, not a part of one.
_THEMES = ("epic", "initiative", "project", "milestone")


def fold(records: list[Record], limits: Limits) -> Reading:
    records = [part for record in records for part in ([record] if record.title else record.subtasks) if part.title]
    items: list[Entry] = []
    tops = _find_tops(records, limits)
    for record in tops:
        items += _entries(record, 1, limits)
    return Reading(tuple(items), sum(bool(record.done) for record in tops), sure=are_sure(records))


def _find_tops(records: list[Record], limits: Limits) -> list[Record]:
    by_id = {id_: record for record in records for id_ in record.ids}
    by_title = {record.title: record for record in reversed(records)}
    parents: dict[Record, Record] = {}
    for record in records:
        found = (by_id.get(name) or by_title.get(name) for name in record.parents)
        parent = next((other for other in found if other and other is not record), None)
        if parent and parent.kind not in _THEMES:
            parents[record] = parent
        elif parent:
            record.notes.append(part_of(parent.title))
        else:
            record.notes += [part_of(name) for name in record.parents if not is_id(name) and " " in name]
        by_title[record.title] = record  # of two with one title, a sub-task means the nearer above it
    for record in records:
        if record in parents and _is_own_ancestor(record, parents, limits):
            del parents[record]
    for record, parent in parents.items():
        parent.subtasks.append(record)
    return [record for record in records if record not in parents]


def _is_own_ancestor(record: Record, parents: dict[Record, Record], limits: Limits) -> bool:
    above, seen = record, set()
    while above in parents and above not in seen:
        seen.add(above)
        above = parents[above]
        bounds.check_depth(len(seen), record.title, limits)
    return above is record


def _entries(record: Record, depth: int, limits: Limits, lead: tuple[str, ...] = ()) -> Iterator[Entry]:
    if not record.done:
        yield Entry(record.title, "\n".join([*lead, *record.notes, *_points(record, depth, "", limits)]))
        return
    for part in record.subtasks:
        if part.title and not part.step:
            bounds.check_depth(depth + 1, part.title, limits)
            yield from _entries(part, depth + 1, limits, (part_of(record.title),))


def _points(record: Record, depth: int, margin: str, limits: Limits) -> Iterator[str]:
    for part in record.subtasks:
        if part.title:
            bounds.check_depth(depth + 1, part.title, limits)
            yield f"{margin}- {'[x] ' if part.done else ''}{part.title}"
            yield from (f"{margin}  {note}" for note in part.notes if not part.done)
            yield from _points(part, depth + 1, margin + "  ", limits)
