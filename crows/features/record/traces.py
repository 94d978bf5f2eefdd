"""Which stored texts are a list's. A text is stored once, so one that another list holds too has to stay."""

import json
from collections.abc import Iterable

from crows.agent.approvals.approval import Proposal
from crows.agent.approvals.choice import Choice
from crows.agent.roost.feedback import Distil
from crows.agent.roost.memory import Memory
from crows.chat.talk.debts import Debt
from crows.domain.items.item import TodoList, items_of
from crows.domain.nests.threads import Line
from crows.engine.db import Stored
from crows.engine.feature import NEVER
from crows.engine.rows import Brief, Job, of_kind
from crows.engine.tx import Db

ERASED = "(forgotten)"

_TELLING, _TELLING_LATER = 12, 6  # a shorter phrase may turn up anywhere
_OPENING = 40  # a board or a status shows no more than a title's start


class _Noting(Db):
    """Reads rows only to learn which texts they refer to."""

    def __init__(self, db: Db) -> None:
        super().__init__(db.connection, db.features)
        self.numbers: set[int] = set()

    def recall(self, number: int) -> str:
        self.numbers.add(number)
        return ""

    def note_jobs(self, jobs: Iterable[Job]) -> set[int]:
        for job in jobs:
            self.brief(job, Brief.kinds[job.kind])
        return self.numbers


def _held_by(db: Db, condition: str, rows: Iterable[type[Stored]] = ()) -> set[int]:
    noting = _Noting(db)
    for row in rows or db.features.erasable:
        noting.all(row, f"where {db.features.erasable[row]} {condition}")
    return noting.numbers


def _first_stored_in(db: Db, steps: set[int]) -> set[int]:
    return set(db.column("select id from texts where seq in (select value from json_each(?))", json.dumps(list(steps))))


def find_traces(db: Db, todo: TodoList) -> set[int]:
    steps = set(db.column("select seq from touches where nest = ? and list = ?", todo.nest, todo.id))
    own = _first_stored_in(db, steps) | _held_by(db, f"= {todo.id}")
    also_said = own & _held_by(db, "is null", (Line, Debt, Choice))
    traces = own - also_said | _first_stored_in(db, _steps_in_conversation(db, todo, steps))
    traces |= _quoting(db, todo, min(steps, default=0), also_said)
    return traces - _held_by(db, "not in (select id from lists where state = 'forgotten')") - _in_use(db)


def _in_use(db: Db) -> set[int]:
    noting = _Noting(db)
    for proposal in db.all(Proposal, f"where {db.features.erasable[Proposal]} = {NEVER}"):
        for kind, brief in proposal.plan.items():
            noting.load(Brief.kinds[kind], brief)
    return noting.note_jobs(db.open_jobs("1"))


def _steps_in_conversation(db: Db, todo: TodoList, steps: set[int]) -> set[int]:
    """The steps of a list's jobs that belong to no list: the talk that handed it over, and distilling its lessons."""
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


def _quoting(db: Db, todo: TodoList, since: int, suspects: set[int]) -> set[int]:
    """Talk and notices in its nest that repeat its words, and any prompt that recalled one of its lessons."""
    items, memories = items_of(db, todo.id), db.all(Memory, "where list = ?", todo.id)
    words = [
        todo.title,
        *(one.text for one in memories),
        *(t for i in items for t in (i.title, i.notes, i.result, i.label)),
    ]
    phrases = {text[:_OPENING] for text in words if len(text) >= _TELLING_LATER and text != ERASED}
    loose = "seq in (select seq from touches where nest = ? and list = 0) or id in (select value from json_each(?))"
    found = {
        number
        for number, seq, body in db.connection.execute(
            f"select id, seq, body from texts where {loose}", (todo.nest, json.dumps(list(suspects)))
        )
        if any(phrase in body and (seq >= since or len(phrase) >= _TELLING) for phrase in phrases)
    }
    own = "json_extract(brief, '$.landing') in (select id from landings where list = ?)"
    lessons = [
        f': "{db.brief(job, Distil).words}"' for job in db.all(Job, f"where {of_kind(Distil)} and {own}", todo.id)
    ]
    prompts = "select id from texts where seq >= ? and body glob '[[]system]*' and instr(body, ?)"
    for lesson in {*lessons, *(memory.text for memory in memories)}:
        found.update(db.column(prompts, since, lesson))
    return found
