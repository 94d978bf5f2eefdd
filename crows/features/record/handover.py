"""The part of a conversation that goes with the list that it led to."""

from dataclasses import dataclass

from crows.agent.tools.actions import Action
from crows.agent.tools.attachments import Attached
from crows.chat.talk.turn import TalkTurn
from crows.domain.items.item import TodoList
from crows.domain.items.trail import Step
from crows.domain.nests.threads import ReadBack
from crows.engine.db import Stored
from crows.engine.rows import Job, of_kind
from crows.engine.tx import Db


@dataclass(frozen=True)
class Handover:
    """Where in a conversation a list was handed over. With no thread it came from none, and `rows` matches nothing."""

    list: int
    thread: int = 0
    line: int = 0
    talk: int = 0

    @property
    def rows(self) -> dict[type[Stored], str]:
        """The files that the list was given, what was read of the thread, and the tool calls that led up to it."""
        given = f"(text, digest) in (select text, digest from attachments where list = {self.list})"
        conditions: dict[type[Stored], str] = {
            Attached: f"thread = {self.thread} and list is null and (line = {self.line} or {given})",
            ReadBack: f"thread = {self.thread} and line <= {self.line}",
        }
        return conditions | dict.fromkeys((Step, Action), f"talk is {self.talk}")


def find_handover(db: Db, todo: TodoList) -> Handover:
    first = "select min(seq) from touches where nest = ? and list = ?"
    ended = f"id = (select json_extract(data, '$.job') from events where seq = ({first}))"
    loose = "thread in (select id from threads where list is null)"
    job = db.first(Job, f"where {ended} and {of_kind(TalkTurn)} and {loose}", todo.nest, todo.id)
    if job is None:
        return Handover(todo.id)
    turn = db.brief(job, TalkTurn)
    return Handover(todo.id, turn.thread, turn.line or 0, turn.talk or 0)
