"""Forget a list: end its work, delete its files, and erase its text wherever the database holds it."""

from pathlib import Path

from crows.agent.approvals.approval import void_where
from crows.agent.roost.memory import Memory
from crows.agent.tools.actions import Action
from crows.agent.tools.attachments import Attached, of_list
from crows.domain.items.item import FINISHED, TodoList, items_of
from crows.domain.items.trail import Step
from crows.domain.nests.threads import ReadBack
from crows.engine.checkpoint import write_checkpoint
from crows.engine.feature import ErasesFiles
from crows.engine.loop import Loop
from crows.engine.rows import PostRow
from crows.engine.tx import Tx
from crows.events.people import Person
from crows.features.record import erasing
from crows.features.record.events import ForgetAsked, ListErased, ListForgotten
from crows.features.record.handover import Handover, find_handover
from crows.features.record.traces import find_traces
from crows.murders.waking import cancel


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
    threads = "thread in (select id from threads where list = ?1)"
    if tx.open_jobs(f"(list = ?1 or {threads}) and state = 'begun'", todo.id) or tx.rows(underway, todo.id):
        tx.reply(f"An approved action of L{todo.id} has no outcome yet. Let crows run for a moment, and try again.")
        return
    tx.update(todo, state="forgotten")
    tx.record(ListForgotten(list=todo.id))
    for item in items_of(tx, todo.id):
        if item.state not in (*FINISHED, "yours"):
            cancel(tx, item, Person(id="", name="an owner"))
    asked = (
        f"proposal in (select id from proposals where {threads}) or action in (select id from actions where {threads})"
    )
    void_where(tx, f"({asked})", todo.id, "its list was forgotten")
    lessons = "json_extract(brief, '$.landing') in (select id from landings where list = ?1)"
    tx.drop_jobs(f"(list = ?1 or {threads} or {lessons})", todo.id)
    erasing.settle_threads(tx, f"thread in (select id from threads where list = {todo.id})")
    tx.execute(f"update posts set state = 'dropped' where (list = ?1 or {threads}) and message is null", todo.id)
    tx.execute(
        "delete from deadlines where kind = 'landing' and subject in (select id from landings where list = ?)", todo.id
    )


def erase(tx: Tx, event: ListErased) -> None:
    """Erase a list's texts and memories. It records no fact, so its checkpoint stands at the end of its step."""
    handover = find_handover(tx, todo := tx.get(TodoList, event.list))
    traces = find_traces(tx, todo, handover)
    for memory in tx.all(Memory, "where list = ?", event.list):
        tx.execute("delete from memory_words where rowid = ?", memory.id)
        tx.execute("delete from memories where id = ?", memory.id)
    tx.execute("insert into memory_words (memory_words) values ('rebuild')")  # a deleted row's words stay in its index
    erasing.erase_texts(tx, traces)
    erasing.erase_uploads(tx, f"{tx.features.erasable[PostRow]} = {todo.id}")
    _drop_handover(tx, handover)
    for row in (Attached, ReadBack):
        tx.execute(f"delete from {row.table} where {tx.features.erasable[row]} = ?", todo.id)
    # An assignee with no id is only a name that somebody typed, and so is part of the list's text.
    typed = "list = ? and json_extract(assignee, '$.id') = ''"
    tx.execute(f"update items set assignee = json_set(assignee, '$.name', ?) where {typed}", erasing.ERASED, todo.id)
    tx.execute("update lists set digest = '' where id = ?", event.list)
    write_checkpoint(tx)


def _drop_handover(tx: Tx, handover: Handover) -> None:
    """Take out of a conversation that goes on what it gave the list, so that no crow looks for a file that is gone."""
    calls = handover.rows[Action]
    made = f"select json_extract(one.value, '$.digest') from actions, json_each(files) as one where {calls}"
    erasing.erase_uploads(tx, f"thread = {handover.thread} and json_extract(file, '$.digest') in ({made})")
    tx.execute(f"update actions set files = '[]' where {calls}")
    if sum(tx.execute(f"delete from {row.table} where {handover.rows[row]}") for row in (Attached, ReadBack, Step)):
        tx.execute("update threads set summary = 0, summed_to = 0 where id = ?", handover.thread)


async def forget(loop: Loop, number: int) -> None:
    """Forget a list. Every part can be done again, so one that was interrupted is finished by asking again."""
    await erasing.end_work(loop, ForgetAsked(list=number))
    db = loop.db
    for tasks in db.column("select id from lists where parent in (select id from items where list = ?)", number):
        await forget(loop, tasks)

    def saved(folder: Path) -> list[Path]:
        """Its long results, and the copies that the first release kept of its attachments."""
        return [*folder.glob(f"results/L{number}-*"), *(folder / file.path for file in of_list(db, number))]

    todo = db.get(TodoList, number)
    calls = f"{db.features.erasable[Action]} = {number} or {find_handover(db, todo).rows[Action]}"
    with erasing.deleting():
        erasing.delete_files(loop, todo.nest, calls, saved)
        for hook in db.features.declared(ErasesFiles, even_off=True):
            await hook.call(loop, number)
    await erasing.erase(loop, ListErased(list=number))
