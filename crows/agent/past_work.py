"""A nest's earlier work: its lists, their items, and what crows wrote in conversation."""

import re
from dataclasses import dataclass
from typing import Literal, NamedTuple

from crows.agent.tools.actions import Action
from crows.agent.tools.attachments import of_list
from crows.domain.items.item import Item, TodoList, items_of, tally
from crows.domain.items.trail import trail
from crows.domain.nests.threads import Line
from crows.engine.tx import Db
from crows.wording import shorten

MOST_ENTRIES = 5000
MOST_CHARS = 10_000_000

Kind = Literal["item", "list", "line"]

_REF = re.compile(r"\W*(?:L(?P<list>\d{1,9})(?:\s*#\s*(?P<item>\d{1,9}))?|C(?P<line>\d{1,9}))\W*", re.IGNORECASE)
_LISTS = "lists.nest = ?1 and lists.state = 'accepted'"
_LINES = """threads.nest = ?1 and lines.kind in ('talk', 'delivery')
    and not exists (select 1 from lists where id = threads.list and state = 'forgotten')
    and not exists (select 1 from texts where id = lines.text and body = '(forgotten)')"""
_ITEM_AT = "coalesce((select at from posts where id = items.post), lists.at)"
_LINE_AT = "coalesce(nullif(lines.at, 0), threads.active_at)"  # the first release kept no time for a line
_NEWEST = f"""
    select 'item', items.id as id, {_ITEM_AT} as at, lists.id, null from lists join items on items.list = lists.id
        where {_LISTS}
    union all select 'list', id, at, id, null from lists where {_LISTS} and (title or context)
    union all select 'line', lines.id, {_LINE_AT}, null, thread from threads join lines on lines.thread = threads.id
        where {_LINES}
    order by at desc, id desc limit {MOST_ENTRIES + 1}"""

_REQUEST = """coalesce(
    (select id from lines as asked where id = lines.answers and person != ''),
    (select max(id) from lines as asked where thread = lines.thread and id < lines.id and person != ''))"""
# A talk ends in its crow's next words.
_CALLS_BEHIND = """talk in (select id from talks where thread = lines.thread and crow = lines.speaker and lines.id = (
    select min(id) from lines as said where thread = talks.thread and speaker = talks.crow and id > talks.line
    and kind in ('talk', 'delivery')))"""


def _text(column: str) -> str:
    return f"(select body from texts where id = {column})"


def _made(calls: str) -> str:
    path = _text("json_extract(file.value, '$.path')")
    return f"(select group_concat({path}, ' ') from actions, json_each(actions.files) as file where {calls})"


_ATTACHED = f"(select group_concat({_text('path')}, ' ') from attachments where list = lists.id)"
# The title, and then the other words that an entry is found by. Typed rows would cost ten times as much.
_WORDS: dict[Kind, str] = {
    "item": f"""select {_text("items.title")}, {_text("notes")}, {_text("result")}, {_text("lists.title")},
        {_made("item = items.id")}, {_ATTACHED} from items join lists on lists.id = items.list where items.id = ?""",
    "list": f"select {_text('title')}, {_text('context')}, {_ATTACHED} from lists where id = ?",
    "line": f"""select {_text(f"(select text from lines as request where id = {_REQUEST})")}, {_text("lines.text")},
        {_made(_CALLS_BEHIND)} from lines where id = ?""",
}


class Entry(NamedTuple):
    """One piece of work, as much of it as a search needs."""

    kind: Kind
    id: int
    list: int | None
    thread: int | None
    words: str


@dataclass(frozen=True)
class Work:
    ref: str
    title: str
    crow: str
    asker: str
    state: str
    at: float
    files: list[str]
    attached: list[str]
    task: str
    said: list[str]
    """What people said about it."""
    result: str


def newest_entries(db: Db, nest: int) -> tuple[list[Entry], bool]:
    """As many as one search reads, newest first, and whether those are all."""
    entries, chars = list[Entry](), 0
    for kind, number, _, todo, thread in db.rows(_NEWEST, nest):
        if len(entries) == MOST_ENTRIES or chars > MOST_CHARS:
            return entries, False
        [(title, *rest)] = db.rows(_WORDS[kind], number)
        words = "\n".join(filter(None, [title, title, *rest]))  # twice, since a title says most
        entries.append(Entry(kind, number, todo, thread, words))
        chars += len(words)
    return entries, True


def find_ref(db: Db, nest: int, ref: str) -> tuple[Kind, int] | None:
    """What `L3#2`, `L3` or `C41` stands for, if this nest has it."""
    kind: Kind
    if (found := _REF.fullmatch(ref)) is None:
        return None
    if found["line"]:
        kind, sql = "line", f"lines.id from lines join threads on threads.id = thread where {_LINES} and lines.id = ?2"
    elif found["item"]:
        todo = f"select id from lists where {_LISTS} and id = ?2"
        kind, sql = "item", f"id from items where list = ({todo}) and number = ?3"
    else:
        kind, sql = "list", f"id from lists where {_LISTS} and id = ?2"
    number = db.value(f"select {sql}", nest, *(int(part) for part in found.groups() if part))
    return (kind, number) if number else None


def read_work(db: Db, kind: Kind, number: int) -> Work:
    return {"item": _read_item, "list": _read_list, "line": _read_line}[kind](db, number)


def _read_item(db: Db, number: int) -> Work:
    item = db.get(Item, number)
    todo = db.get(TodoList, item.list)
    return Work(
        ref=item.address,
        title=item.title,
        crow=item.owner,
        asker=todo.requester.name,
        state=_state(db, item),
        at=db.value(f"select {_ITEM_AT} from items join lists on lists.id = items.list where items.id = ?", number),
        files=_files(db, "item = ?", number),
        attached=[file.path for file in of_list(db, todo.id)],
        task="\n".join(filter(None, [item.title, item.notes, todo.context and f"With its list: {todo.context}"])),
        said=[f"{step.who}: {step.text}" for step in trail(db, item) if step.kind in ("person", "question")],
        result=item.result,
    )


def _state(db: Db, item: Item) -> str:
    if item.state == "merged" and item.merged_into:
        return f"merged into {db.get(Item, item.merged_into).address}"
    return f"{item.state} ({shorten(item.reason, 120)})" if item.reason else item.state


def _read_list(db: Db, number: int) -> Work:
    todo, items = db.get(TodoList, number), items_of(db, number)
    rows = ([item.address, shorten(item.title, 200), item.owner, _state(db, item)] for item in items)
    return Work(
        ref=f"L{number}",
        title=todo.title or "A list",
        crow="",
        asker=todo.requester.name,
        state=tally(items),
        at=todo.at,
        files=_files(db, "item in (select id from items where list = ?)", number),
        attached=[file.path for file in of_list(db, number)],
        task=todo.context,
        said=[],
        result="\n".join(" · ".join(filter(None, row)) for row in rows),
    )


def _read_line(db: Db, number: int) -> Work:
    line = db.get(Line, number)
    sql = f"select {_REQUEST}, {_LINE_AT} from lines join threads on threads.id = lines.thread where lines.id = ?"
    [(asked, at)] = db.rows(sql, number)
    request = db.first(Line, "where id = ?", asked)
    reply = db.first(Line, "where thread = ? and id > ? and person != '' order by id", line.thread, number)
    attached = db.column("select path from attachments where thread = ? and line < ? order by id", line.thread, number)
    return Work(
        ref=f"C{number}",
        title=request.text if request else line.text,
        crow=line.speaker,
        asker=request.speaker if request else "",
        state="said in conversation",
        at=at,
        files=_files(
            db, f"id in (select actions.id from lines, actions where lines.id = ? and {_CALLS_BEHIND})", number
        ),
        attached=[db.recall(path) for path in attached],
        task=request.text if request else "",
        said=[f"{reply.speaker}: {reply.text}"] if reply else [],
        result=line.text,
    )


def _files(db: Db, calls: str, number: int) -> list[str]:
    actions = db.all(Action, f"where {calls} and state = 'ran' and files != '[]' order by id", number)
    return list(dict.fromkeys(file.path for action in actions for file in action.files))
