"""One task of a table or an export: its title, whether it is done, and which of its fields are worth a note."""

import re
from dataclasses import dataclass, field

from crows.lists.reading import values
from crows.lists.reading.bounds import quote
from crows.lists.reading.entries import Unsure
from crows.lists.reading.markers import split_marker
from crows.lists.reading.names import Name, Role, can_be_title, names_tasks

Field = tuple[Name, str]

_STATES = frozenset((Role.STATE, Role.DONE, Role.PERCENT, Role.SECTION, Role.BLANK))
_UNSAID = frozenset((Role.NOISE, Role.LEVEL))
_PLAIN_KINDS = frozenset(("task", "text", "checklist", "item", "issue", "todo"))
_FLAGS = ("done", "complete", "completed")
_PROGRESS = (Role.STATE, Role.DONE, Role.PERCENT)
_ANY_RECORD = re.compile("archived|deleted|removed|trash|^(?:dat(?:e|um)|fecha|дата|when|owner|who)$")
_FIGURE = re.compile(r"\W{0,2}\d[\d., ]*+\W?")
_MONEY = re.compile(r"-?(?:[$£€¥] ?\d[\d., ]*+|\d[\d., ]{0,20}(?:[$£€¥]|[.,]\d\d))")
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
    sure: bool = False
    """Its columns or fields are those of a task."""
    odd_state: bool = False
    """It has a status that is known neither as open nor as done."""


def read_record(title: str, fields: list[Field]) -> Record:
    first, *more = title.split("\n", 1)
    marker = split_marker(first.strip())
    record = Record(marker.text, more, marker.done)
    # An app may keep the time at which a task was completed after it is opened again.
    reopened = any(name.key in _FLAGS and value.lower() == "false" for name, value in fields)
    for name, value in fields:
        role = name.role
        if role in _UNSAID or (
            reopened and role is Role.DONE and name.key.startswith(_FLAGS) and values.is_date(value)
        ):
            continue
        record.odd_state |= role is Role.STATE and not values.is_empty(value) and not values.is_stage(value)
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


def is_tracker(title: Name, others: list[Name], fields: list[Field]) -> bool:
    """Whether these columns are those of tasks, and not of expenses, people or books. `fields` samples their cells."""
    unknown = [value for name, value in fields if name.role is Role.UNKNOWN]
    if any(values.says_done(Role.SECTION, value) for value in unknown):
        return False
    figures = any(map(_FIGURE.fullmatch, unknown))
    tracked = any(name.role in _PROGRESS and not _ANY_RECORD.search(name.key) for name in others)
    if names_tasks(title):
        return tracked or not figures
    if title.role is Role.TITLE and all(name.role in (Role.ID, Role.BLANK) for name in others):
        return True
    planned = any(name.role is Role.PLAN and not _ANY_RECORD.search(name.key) for name in others)
    return can_be_title(title) and (tracked or planned) and not any(map(_MONEY.fullmatch, unknown))


def are_sure(records: list[Record]) -> bool:
    """Whether all are surely tasks. An unknown status may mean done, unless other rows show the word for that."""
    titled = [record for record in records if record.title]
    known = any(record.done for record in titled) or not any(record.odd_state for record in titled)
    return known and all(record.sure for record in titled)


def check_codes(record: Record, fields: list[Field]) -> None:
    """Refuse a status such as 2, which is "done" in one program and "doing" in the next."""
    for name, value in fields:
        if name.role is Role.STATE and value != "0" and values.is_code(value) and not record.done:
            raise Unsure(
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
