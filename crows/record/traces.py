"""Which stored texts are a list's. A text is stored once, so one that another list holds too has to stay."""

import json
from collections.abc import Iterable

from crows.approvals.approval import Approval, Proposal
from crows.approvals.choice import Choice
from crows.debates.debate import Debate, Turn
from crows.engine.rows import Brief, Job, PostRow, Thread
from crows.engine.tx import Db
from crows.items.item import Item, TodoList, items_of
from crows.items.trail import Step
from crows.nests.nest import Nest
from crows.nests.threads import Line
from crows.roost.landings import Distil, Landing
from crows.roost.memory import Memory
from crows.routines.routine import Routine
from crows.store.db import Stored
from crows.talk.debts import Debt
from crows.tools.actions import Action
from crows.tools.attachments import Attached
from crows.watching.listening import Overheard
from crows.workshop.build import Build, Task

_BY_ITEM = "(select list from items where items.id = item)"
_BY_THREAD = "(select list from threads where threads.id = thread)"
LIST_OF: dict[type[Stored], str] = {
    TodoList: "id",
    **dict.fromkeys((Item, Thread, Attached, Landing), "list"),
    **dict.fromkeys((Step, Action, Approval, Build, Task), _BY_ITEM),
    **dict.fromkeys((Line, Debt, Choice, Debate, Proposal), _BY_THREAD),
    Turn: f"(select {_BY_THREAD} from debates where debates.id = debate)",
    PostRow: f"coalesce(list, {_BY_THREAD})",
    Memory: "coalesce(list, 0)",
    **dict.fromkeys((Routine, Nest, Overheard), "0"),
}
"""For every kind of row that holds text, the list that it belongs to. Null is conversation, and 0 is never erased."""

_TELLING = 12  # a shorter phrase may turn up anywhere
_OPENING = 40  # a board or a status shows no more than a title's start


class _Noting(Db):
    """Reads rows only to learn which texts they refer to."""

    def __init__(self, db: Db) -> None:
        super().__init__(db.connection)
        self.numbers: set[int] = set()

    def recall(self, number: int) -> str:
        self.numbers.add(number)
        return ""

    def note_jobs(self, jobs: Iterable[Job]) -> set[int]:
        for job in jobs:
            self.brief(job, Brief.kinds[job.kind])
        return self.numbers


def _held_by(db: Db, condition: str) -> set[int]:
    noting = _Noting(db)
    for row, todo in LIST_OF.items():
        noting.all(row, f"where {todo} {condition}")
    return noting.numbers


def find_traces(db: Db, todo: TodoList) -> set[int]:
    steps = set(db.column("select seq from touches where nest = ? and list = ?", todo.nest, todo.id))
    steps |= _steps_in_conversation(db, todo, steps)
    born = db.column("select id from texts where seq in (select value from json_each(?))", json.dumps(list(steps)))
    traces = {*born, *_held_by(db, f"= {todo.id}"), *_quoting(db, todo, min(steps, default=0))}
    others = _held_by(db, "not in (select id from lists where state = 'forgotten')")
    return traces - others - _Noting(db).note_jobs(db.open_jobs("list is not null"))


def _steps_in_conversation(db: Db, todo: TodoList, steps: set[int]) -> set[int]:
    """Of jobs that belong to no list: a talk in which it was handed over, and distilling its lessons."""
    seqs = json.dumps(list(steps))
    ended = "select json_extract(data, '$.job') from events where seq in (select value from json_each(?1))"
    lessons = "json_extract(brief, '$.landing') in (select id from landings where list = ?2)"
    own = db.all(Job, f"where nest = ?3 and list is null and (id in ({ended}) or {lessons})", seqs, todo.id, todo.nest)
    asked = json.dumps(list(_Noting(db).note_jobs(own)))
    jobs = "json_extract(data, '$.job') in (select value from json_each(?))"
    return {
        *db.column("select seq from texts where id in (select value from json_each(?))", asked),
        *db.column(f"select seq from events where {jobs}", json.dumps([job.id for job in own])),
    }


def _quoting(db: Db, todo: TodoList, since: int) -> set[int]:
    """Talk and notices in its nest that repeat its words, and any prompt that recalled one of its lessons."""
    phrases = {text[:_OPENING] for item in items_of(db, todo.id) for text in (item.title, item.notes, item.result)}
    phrases = {phrase for phrase in phrases | {todo.title[:_OPENING]} if len(phrase) >= _TELLING}
    loose = "seq in (select seq from touches where nest = ?1 and list = 0 and seq >= ?2)"
    talk = db.connection.execute(f"select id, body from texts where {loose}", (todo.nest, since))
    found = {number for number, body in talk if any(phrase in body for phrase in phrases)}
    distilled = "where kind = 'Distil' and json_extract(brief, '$.landing') in (select id from landings where list = ?)"
    lessons = [f'"{db.brief(job, Distil).words}"' for job in db.all(Job, distilled, todo.id)]
    for lesson in {*lessons, *(memory.text for memory in db.all(Memory, "where list = ?", todo.id))}:
        found.update(db.column("select id from texts where seq >= ? and instr(body, ?)", since, lesson))
    return found
