"""One task of a table or an export: its title, whether it is done, and which of its fields are worth a note."""

import re
from dataclasses import dataclass, field

from crows.errors import CrowsError
from crows.lists.reading import values
from crows.lists.reading.bounds import quote
from crows.lists.reading.markers import split_marker
from crows.lists.reading.names import Name, Role

Field = tuple[Name, str]

_STATES = frozenset((Role.STATE, Role.DONE, Role.PERCENT, Role.SECTION, Role.BLANK))
_UNSAID = frozenset((Role.NOISE, Role.LEVEL))
_PLAIN_KINDS = frozenset(("task", "text", "checklist", "item", "issue", "todo"))
_MIDNIGHT = re.compile(r"(?<=^\d{4}-\d\d-\d\d)T00:00:00(?:\.0++)?(?:Z|\+00:?00)?$")
_LINKED = re.compile(r" \(https?://[^\s()]++\)$")


@dataclass(slots=True, eq=False)
class Record:
    title: str
    notes: list[str] = field(default_factory=list)
    done: bool | None = None
    ids: list[str] = field(default_factory=list)
    parents: list[str] = field(default_factory=list)
    """How it names its parent: by an id, or by the title."""
    kind: str = ""
    subtasks: list["Record"] = field(default_factory=list)
    step: bool = False
    """A line of a checklist, which has no life apart from its task."""


def read_record(title: str, fields: list[Field]) -> Record:
    first, *more = title.split("\n", 1)
    marker = split_marker(first.strip())
    record = Record(marker.text, more, marker.done)
    for name, value in fields:
        role = name.role
        if role in _UNSAID:
            continue
        if role is Role.ID:
            record.ids.append(value)
        elif values.is_empty(value) or (value == title and role is not Role.PARENT):
            continue
        elif role is Role.PARENT:
            record.parents.append(_LINKED.sub("", value))
        elif role in _STATES and values.says_done(role, value):
            record.done = True
        elif _is_worth_a_note(role, value):
            value = _MIDNIGHT.sub("", value) if role is Role.PLAN else value
            record.notes.append(f"{name.label}: {value}" if name.label else value)
        if role is Role.KIND:
            record.kind = value.lower()
    return record


def check_codes(record: Record, fields: list[Field]) -> None:
    """Call where nothing else says what is done: a status of 2 is "done" in one program and "doing" in the next."""
    for name, value in fields:
        if name.role is Role.STATE and value != "0" and values.is_code(value) and not record.done:
            raise CrowsError(
                f"{quote(record.title)} has the {quote(name.label)} {value}, and nothing says whether that means done. "
                'Write "open" or "done" in its place.'
            )


def _is_worth_a_note(role: Role, value: str) -> bool:
    if role is Role.UNKNOWN or role is Role.BLANK:
        return not values.is_machine_made(value)
    if role is Role.STATE or role is Role.PERCENT:
        return not values.says_open(value) and not (role is Role.STATE and values.is_code(value))
    if role is Role.DONE:
        return " " in value
    if role is Role.KIND:
        return value.lower() not in _PLAIN_KINDS and "#" not in value
    if role in (Role.COMMENT, Role.SUBTASKS, Role.CHECKLIST):
        return not value.isdigit()  # a count of them
    return not values.is_machine_made(value) or (role is Role.PLAN and values.is_date(value))
