"""Forget a list: end its work, delete its files, and erase its text wherever the database holds it."""

import asyncio
import json
import os
from contextlib import suppress
from pathlib import Path

from crows.agent.approvals.approval import void_where
from crows.agent.roost.memory import Memory
from crows.agent.tools.actions import Action
from crows.agent.tools.attachments import of_list
from crows.domain.items.item import FINISHED, TodoList, items_of
from crows.engine.checkpoint import write_checkpoint
from crows.engine.feature import ErasesFiles
from crows.engine.loop import Loop
from crows.engine.tx import Db, Tx
from crows.errors import CrowsError
from crows.events.people import Person
from crows.features.record.events import ForgetAsked, ListErased, ListForgotten
from crows.features.record.traces import ERASED, find_traces
from crows.murders.waking import cancel

_CALLS_END_SECONDS = 0.1


def end_work(tx: Tx, event: ForgetAsked) -> None:
    todo = tx.first(TodoList, "where id = ?", event.list)
    if todo is None:
        tx.reply(f"There is no list L{event.list}.")
        return
    above = tx.first(TodoList, "where id = (select list from items where id = ?)", todo.parent)
    if above is not None and above.state != "forgotten":
        tx.reply(f"L{todo.id} holds the tasks of a build on L{above.id}. Forgetting L{above.id} takes both.")
        return
    underway = "select 1 from actions where state = 'underway' and item in (select id from items where list = ?)"
    if tx.open_jobs("list = ? and state = 'begun'", todo.id) or tx.rows(underway, todo.id):
        tx.reply(f"An approved action of L{todo.id} has no outcome yet. Let crows run for a moment, and try again.")
        return
    tx.update(todo, state="forgotten")
    tx.record(ListForgotten(list=todo.id))
    for item in items_of(tx, todo.id):
        if item.state not in (*FINISHED, "yours"):
            cancel(tx, item, Person(id="", name="an owner"))
    threads = "thread in (select id from threads where list = ?1)"
    asked = (
        f"proposal in (select id from proposals where {threads}) or action in (select id from actions where {threads})"
    )
    void_where(tx, f"({asked})", todo.id, "its list was forgotten")
    lessons = "json_extract(brief, '$.landing') in (select id from landings where list = ?1)"
    tx.drop_jobs(f"(list = ?1 or {threads} or {lessons})", todo.id)
    tx.execute(f"update posts set state = 'dropped' where (list = ?1 or {threads}) and message is null", todo.id)
    tx.execute(
        f"update debts set state = 'cleared' where {threads} and state in ('open', 'stalled', 'parked')", todo.id
    )
    tx.execute(f"update lines set judged = 1 where {threads} and not judged", todo.id)
    tx.execute(
        "delete from deadlines where kind = 'landing' and subject in (select id from landings where list = ?)", todo.id
    )


def erase(tx: Tx, event: ListErased) -> None:
    """Erase a list's texts and memories. It records no fact, so its checkpoint stands at the end of its step."""
    traces = find_traces(tx, tx.get(TodoList, event.list))
    for memory in tx.all(Memory, "where list = ?", event.list):
        tx.execute("delete from memory_words where rowid = ?", memory.id)
        tx.execute("delete from memories where id = ?", memory.id)
    tx.execute("insert into memory_words (memory_words) values ('rebuild')")  # a deleted row's words stay in its index
    numbers = "id in (select value from json_each(?))"
    tx.execute(
        f"update texts set body = ?, digest = cast(id as blob) where {numbers}", ERASED, json.dumps(sorted(traces))
    )
    tx.execute("update lists set digest = '' where id = ?", event.list)
    write_checkpoint(tx)


def _writes(db: Db, todo: TodoList, lists: str) -> list[dict[str, str]]:
    items = f"select id from items where nest = ? and list in (select id from lists where {lists})"
    actions = db.all(Action, f"where tool = 'write_file' and state = 'ran' and item in ({items})", todo.nest)
    return [json.loads(action.arguments) for action in actions if action.arguments != ERASED]


def _delete_files(db: Db, nests: Path, todo: TodoList) -> None:
    folder = (nests / str(todo.nest)).resolve()
    files = [*folder.glob(f"results/L{todo.id}-*"), *(folder / file.path for file in of_list(db, todo.id))]
    own, others = _writes(db, todo, f"id = {todo.id}"), _writes(db, todo, "state != 'forgotten'")
    for written in own:
        file, shared = folder / written["path"], any(other["path"] == written["path"] for other in others)
        if file.is_file() and not (shared and (written in others or file.read_bytes() != written["text"].encode())):
            files.append(file)
    for file in (file for file in files if file.resolve().is_relative_to(folder)):
        file.unlink(missing_ok=True)
        with suppress(OSError):  # a folder's name can tell too; one that is not empty stays
            os.removedirs(file.parent)


async def forget(loop: Loop, number: int) -> None:
    """Forget a list. Every part can be done again, so one that was interrupted is finished by asking again."""
    if refusal := await loop.submit(ForgetAsked(list=number)):
        raise CrowsError(refusal)
    for tasks in loop.db.column("select id from lists where parent in (select id from items where list = ?)", number):
        await forget(loop, tasks)
    await asyncio.sleep(_CALLS_END_SECONDS)  # a call that has just been answered still logs its prompt
    try:
        _delete_files(loop.db, loop.home / "nests", loop.db.get(TodoList, number))
        for hook in loop.db.features.declared(ErasesFiles, even_off=True):
            await hook.call(loop, number)
    except OSError as error:
        raise CrowsError(f"Cannot delete {error.filename}: {error.strerror}. Mend that, and forget it again.") from None
    if fault := await loop.submit(ListErased(list=number)):
        raise CrowsError(fault)
    await loop.compact()
