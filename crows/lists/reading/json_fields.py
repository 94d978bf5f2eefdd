"""Reads one JSON object as a task."""

import html
import re

from crows.lists.reading import values
from crows.lists.reading.bounds import check_columns
from crows.lists.reading.json_text import Json
from crows.lists.reading.markup import tidy
from crows.lists.reading.names import Name, Role, can_be_title, read_name
from crows.lists.reading.records import Field, Record, check_codes, is_tracker, read_record

Pairs = list[tuple[Name, Json]]

_WRAPPERS = frozenset(("fields", "properties", "attributes", "node", "data"))
_PAGES = frozenset(("nodes", "edges", "comments", "results", "items"))
# Where a value is an object, the first of these that it has is what a person would see.
_FACES = (
    *("plaintext", "displayname", "fullname", "name", "login", "username", "title", "text", "body", "content"),
    *("description", "datetime", "date", "start", "value", "section", "node", *sorted(_PAGES)),
)
_FEW_FIELDS = 8
_TAG = re.compile(r"<[^<>]*+>")


def flatten(value: dict[str, Json]) -> Pairs:
    pairs: Pairs = []
    check_columns(len(value))
    for key, inner in value.items():
        name = read_name(key)
        if isinstance(inner, dict) and (name.key in _WRAPPERS or (name.role is Role.TEXT and "title" in inner)):
            pairs += flatten(inner)
        elif isinstance(inner, dict) and inner.get("type") == "title":  # a typed property, under any name
            pairs.append((read_name("task"), inner))
        else:
            pairs.append((name, inner))
    return pairs


def find_title(pairs: Pairs) -> tuple[Name, str] | None:
    """The field that holds the title, and its text, which is empty for a task that was left blank."""
    names = sorted((pair for pair in pairs if can_be_title(pair[0]) and not holds_many(pair)), key=lambda p: p[0].rank)
    shown = [(name, show(value)) for name, value in names[:4]]
    return next((pair for pair in shown if pair[1] and not values.is_id(pair[1])), shown[0] if shown else None)


def holds_many(pair: tuple[Name, Json]) -> bool:
    """Whether a field is a collection. One such as "task" or "issues" is a title where it holds words."""
    name, value = pair
    if isinstance(value, dict):
        return name.role is not Role.TEXT and "type" not in value
    return isinstance(value, list) and not any(isinstance(part, dict) and "plain_text" in part for part in value[:1])


def read_task(pairs: Pairs) -> Record:
    title = find_title(pairs)
    fields: list[Field] = []
    parts: list[Record] = []
    for name, value in pairs:
        if title and name is title[0]:
            continue
        if name.role in (Role.SUBTASKS, Role.CHECKLIST) or (name.role is Role.TITLE and holds_many((name, value))):
            parts += read_parts(value, step=name.role is not Role.SUBTASKS)
        elif value is False and name.role is Role.DONE:
            fields.append((name, "false"))
        elif value and name.role is not Role.NOISE:
            fields += _fields(name, value, chatty=len(pairs) > _FEW_FIELDS)
    record = read_record(title[1] if title else "", fields)
    record.subtasks = parts
    record.sure = bool(title and is_tracker(title[0], [name for name, _ in pairs if name is not title[0]], fields))
    if all(name.role is not Role.DONE for name, _ in pairs):
        check_codes(record, fields)
    return record


def read_parts(value: Json, step: bool) -> list[Record]:
    parts: list[Record] = []
    for member in members(value):
        if isinstance(member, dict):
            pairs = flatten(member)
            part = read_task([pair for pair in pairs if not step or _matters_in_step(pair)])
            if step and any(name.role is Role.CHECKLIST for name, _ in pairs):  # a named checklist, not a line of one
                parts += part.subtasks
                continue
        else:
            part = read_record(text if isinstance(member, str) and not values.is_id(text := show(member)) else "", [])
        part.step = step
        parts.append(part)
    return parts


def _matters_in_step(pair: tuple[Name, Json]) -> bool:
    name, value = pair
    return name.role is not Role.UNKNOWN and not (name.role is Role.STATE and values.is_code(show(value)))


def members(value: Json) -> list[Json]:
    """What a collection holds, be it a list, a page of results or an object keyed by id."""
    if isinstance(value, dict):
        page = next((inner for key, inner in value.items() if key.lower() in _PAGES), None)
        return page if isinstance(page, list) else [inner for inner in value.values() if isinstance(inner, dict)]
    return value if isinstance(value, list) else []


def _fields(name: Name, value: Json, chatty: bool) -> list[Field]:
    if name.role is Role.COMMENT and isinstance(value, list | dict):
        return [(read_name("Comment"), show(comment)) for comment in members(value) or [value]]
    if name.role is Role.PARENT and isinstance(value, dict):
        related = [other for other in members(value.get("relation")) if isinstance(other, dict)]
        pairs = flatten(related[0] if related else value)
        return [(name, show(inner)) for key, inner in pairs if key.role in (Role.ID, Role.TITLE, Role.NAME)]
    text = show(value)
    # An API's many unknown fields are its own business, unless a person wrote or chose what is in them.
    typed = isinstance(value, dict) and "type" in value and "id" in value
    if name.role is Role.UNKNOWN and chatty and not typed and (not isinstance(value, str) or text.count(" ") < 2):
        return []
    if name.role is Role.STATE and isinstance(value, dict):  # a team's own word, with the standard one beside it
        kinds = (show(inner) for key, inner in flatten(value) if key.role in (Role.KIND, Role.STATE))
        return [(name, next((kind for kind in kinds if values.says_done(Role.STATE, kind)), text))]
    return [(name, text)] if text else []


def show(value: Json) -> str:
    text = _show(value)
    return (text if text.isprintable() else tidy(text.encode(errors="replace").decode())).strip()


def _show(value: Json) -> str:
    if isinstance(value, str):
        return value
    if isinstance(value, list):
        return _joint(value).join(filter(None, map(_show, value)))
    if not isinstance(value, dict):
        return "true" if value else ""
    kind = value.get("type")
    if isinstance(kind, str) and kind != "type" and kind in value and "plain_text" not in value:
        return _show(value[kind])
    faces = {read_name(key).key: inner for key, inner in value.items()}
    text = next(filter(None, (_show(faces[face]) for face in _FACES if face in faces)), "")
    return html.unescape(_TAG.sub(" ", text)) if faces.get("contenttype") == "html" else text


def _joint(parts: list[Json]) -> str:
    """What joins these parts: nothing between runs of rich text, a new line between blocks, and otherwise a comma."""
    first = parts[0] if parts and isinstance(parts[0], dict) else {}
    if "plain_text" in first or first.get("type") == "text":
        return ""
    return "\n" if "content" in first else ", "
