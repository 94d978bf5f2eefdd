"""Finds the tasks in a JSON export, among its boards, lists, labels and people."""

from crows.lists.reading import bounds, values
from crows.lists.reading.cells import Table, read_table
from crows.lists.reading.entries import Reading, Unsure
from crows.lists.reading.json_fields import Pairs, find_title, flatten, holds_many, members, read_parts, read_task, show
from crows.lists.reading.json_text import Json
from crows.lists.reading.layout import is_plainly_header
from crows.lists.reading.names import Name, Role, names_tasks
from crows.lists.reading.records import Record, read_record
from crows.lists.reading.subtasks import fold
from crows.lists.reading.wording import is_list_name
from crows.settings import Limits

_COLLECTIONS = frozenset(("cards", "listcontent", "entries", "records", "reminders"))
_GROUPS = frozenset(("lists", "tasklists", "projects", "sections", "columns", "boards", "buckets", "folders", "groups"))
_GROUP_LINKS = frozenset(("idlist", "listid", "sectionid", "columnid", "bucketid", "projectid"))
_TASK_LINKS = frozenset(("idcard", "cardid", "taskid", "itemid", "issueid", "card"))
_ASIDES = frozenset(("users", "people", "collaborators", "attachments", "filters", "settings", "links", "errors"))
_OF_TASKS = (Role.STATE, Role.PLAN, Role.PERCENT, Role.SUBTASKS)


def read_documents(documents: list[Json], limits: Limits) -> Reading:
    whole = documents[0] if len(documents) == 1 else documents
    if isinstance(whole, list) and whole and isinstance(whole[0], list):
        bounds.check_records(len(whole), limits)
        rows = [[show(cell) for cell in row] for row in whole if isinstance(row, list)]
        if is_plainly_header(rows[0]):
            bounds.check_columns(max(map(len, rows)))
            return read_table(Table((), rows[0], rows[1:]), limits)
    if isinstance(whole, dict) and whole and all(isinstance(value, bool) for value in whole.values()):
        bounds.check_records(len(whole), limits)
        return fold([Record(" ".join(show(key).split()), done=value is True) for key, value in whole.items()], limits)
    finder = _Finder(limits)
    records = finder.find(whole, listed=isinstance(whole, list))
    if isinstance(whole, list) and all(isinstance(member, str) for member in whole):
        _mark_sure(records)
    if not records and not finder.saw_collection:
        if isinstance(whole, dict) and (title := find_title(flatten(whole))) and title[0].role is Role.TITLE:
            return fold([read_task(flatten(whole))], limits)
        raise Unsure(
            'No tasks were found in this JSON. Give it a list of strings, or of objects that each have a "title".'
        )
    return fold(records, limits)


class _Finder:
    def __init__(self, limits: Limits) -> None:
        self.limits = limits
        self.seen = 0
        self.saw_collection = False

    def find(self, value: Json, listed: bool) -> list[Record]:
        """The tasks in a value. `listed` says that it stands where tasks are expected."""
        if isinstance(value, dict):
            return self._in_object(flatten(value), listed)
        if not isinstance(value, list):
            return []
        self._count(len(value))
        records: list[Record] = []
        among_lists = any(isinstance(member, dict) and _is_holder(flatten(member)) for member in value[:50])
        for member in value:
            if isinstance(member, str):
                records += [read_record(show(member), [])] if listed and not values.is_id(member) else []
            else:
                records += self.find(member, listed=not among_lists and (listed or isinstance(member, dict)))
        # An export leaves out empty fields, so one record shows what its fellows are.
        return _mark_sure(records) if not among_lists and any(record.sure for record in records) else records

    def _count(self, more: int) -> None:
        self.seen += more
        bounds.check_records(self.seen, self.limits)

    def _in_object(self, pairs: Pairs, listed: bool) -> list[Record]:
        if not _is_holder(pairs) and (title := find_title(pairs)):
            if lines := _lines_of_note(pairs, title):
                self._count(len(lines))
                return _done_if_closed(pairs, _mark_sure([read_record(line, []) for line in lines]))
            if listed or any(name.role in (*_OF_TASKS, Role.DONE) or name.key == "task" for name, _ in pairs):
                return [read_task(pairs)]
        return _done_if_closed(pairs, self._in_holder(pairs))

    def _in_holder(self, pairs: Pairs) -> list[Record]:
        nested: Pairs = [(name, value) for name, value in pairs if isinstance(value, list | dict)]
        self._count(len(nested))
        collections = [pair for pair in nested if _is_collection(pair)]
        if len(collections) > 1:  # alone, "actions" are things to do; beside tasks, they are their history
            collections = [pair for pair in collections if pair[0].key != "actions"]
        keys = {name.key for name, _ in collections}
        self.saw_collection |= any(not value for _, value in collections)
        # In a program's export, what stands beside the tasks describes them. In a person's, it is more tasks.
        exported = any(_id_of(member) for _, value in collections for member in members(value)[:1])
        records: list[Record] = []
        for name, value in nested:
            done = values.says_done(Role.SECTION, name.label) or name.role is Role.DONE
            if name.key in keys or done:
                keyed = isinstance(value, dict) and all(isinstance(inner, dict) for inner in value.values())
                found = self.find(members(value) if keyed else value, listed=True)
            elif name.key in _GROUPS:
                groups = (flatten(group) for group in members(value) if isinstance(group, dict))
                found = [record for group in groups for record in _done_if_closed(group, self._in_holder(group))]
            elif not exported and name.role in (Role.UNKNOWN, Role.BLANK, Role.ID) and name.key not in _ASIDES:
                found = self.find(
                    value, listed=isinstance(value, list) and (len(nested) == len(pairs) or is_list_name(name.label))
                )
            else:
                continue
            if done or names_tasks(name) or values.is_stage(name.label):
                _mark_sure(found)
            records += _mark_done(found) if done else found
        if exported:
            _link(records, collections, [pair for pair in nested if pair[0].key not in keys])
        return records


def _done_if_closed(holder: Pairs, records: list[Record]) -> list[Record]:
    return _mark_done(records) if records and _is_closed(holder) else records


def _mark_sure(records: list[Record]) -> list[Record]:
    for record in records:
        record.sure = True
    return records


def _mark_done(records: list[Record]) -> list[Record]:
    for record in records:
        record.done = True
    return records


def _is_collection(pair: tuple[Name, Json]) -> bool:
    if not isinstance(pair[1], (list, dict)):
        return False
    return (pair[0].role is Role.TITLE or pair[0].key in _COLLECTIONS) and holds_many(pair)


def _is_holder(pairs: Pairs) -> bool:
    """Whether an object is a board, a list or a note. A task with "items" also has a status or a date of its own."""
    collections = [
        name.key for name, value in pairs if _is_collection((name, value)) or (name.key in _GROUPS and _nests(value))
    ]
    if collections and not any(isinstance(value, list) for _, value in pairs) and find_title(pairs):
        return any(key.endswith("s") for key in collections)  # one "issue" beside a title is a link from a task
    if collections in (["items"], ["actions"]) or (
        collections and any(name.role is Role.STATE for name, _ in pairs) and "tasks" not in collections
    ):
        return not any(name.role in _OF_TASKS for name, _ in pairs)
    return bool(collections)


def _nests(groups: Json) -> bool:
    return any(isinstance(group, dict) and any(map(_is_collection, flatten(group))) for group in members(groups)[:50])


def _lines_of_note(pairs: Pairs, title: tuple[Name, str]) -> list[str]:
    """The lines of a note that is called "To do", or has no title, and so is a list. Of any other, none."""
    if not any(name.key == "textcontent" for name, _ in pairs) or not (
        title[0].role is Role.TEXT or is_list_name(title[1])
    ):
        return []
    text = next(show(value) for name, value in pairs if name.key == "textcontent")
    return list(filter(str.strip, text.split("\n")))


def _is_closed(group: Pairs) -> bool:
    return any(
        values.says_done(Role.DONE if name.role is Role.DONE else Role.SECTION, show(value))
        for name, value in group
        if name.role in (Role.DONE, Role.TITLE, Role.NAME) and isinstance(value, str | bool)
    )


def _id_of(value: Json) -> str:
    if not isinstance(value, dict):
        return ""
    return next((inner for name, inner in flatten(value) if name.role is Role.ID and isinstance(inner, str)), "")


def _link(records: list[Record], collections: Pairs, others: Pairs) -> None:
    """Follows ids: from a task to the list that it is in, and from a checklist or a comment to its task."""
    tasks = {id_: record for record in records for id_ in record.ids}
    groups: dict[str, tuple[str, bool]] = {}
    for name, value in others:
        for member in members(value):
            if not isinstance(member, dict):
                continue
            pairs = flatten(member)
            if name.key in _GROUPS:
                groups[_id_of(member)] = ((find_title(pairs) or (name, ""))[1][:100], _is_closed(pairs))
            elif task := next(filter(None, map(tasks.get, _links(pairs, _TASK_LINKS))), None):
                for key, inner in pairs:
                    if key.role is Role.CHECKLIST:
                        task.subtasks += read_parts(inner, step=True)
                    elif key.role is Role.TEXT and isinstance(inner, str) and inner:
                        task.notes.append(f"Comment: {show(inner)}")
    for _, value in collections if groups else ():
        for member in members(value):
            if isinstance(member, dict) and (task := tasks.get(_id_of(member))):
                for title, closed in filter(None, map(groups.get, _links(flatten(member), _GROUP_LINKS))):
                    task.done = task.done or closed
                    task.notes.append(f"List: {title}")


def _links(pairs: Pairs, keys: frozenset[str]) -> list[str]:
    return [value if isinstance(value, str) else _id_of(value) for name, value in pairs if name.key in keys and value]
