"""Threads, and what was said in them."""

from typing import Literal

from crows.domain.nests.nest import Nest
from crows.engine.db import Stored
from crows.engine.rows import PostRow, Thread
from crows.engine.tx import Db, Tx
from crows.events.people import Person, Said
from crows.events.text import Text
from crows.wording import shorten

LineKind = Literal["person", "work", "talk", "banter", "delivery", "correction", "ack", "debate"]


class Line(Stored):
    table = "lines"

    thread: int
    speaker: str
    person: str = ""
    """The speaker's id, or empty for a crow."""
    text: Text
    kind: LineKind = "work"
    judged: bool = True
    answers: int | None = None
    """The line that it responds to."""
    message: str | None = None
    """The platform's id of a person's message."""
    at: float = 0


class ReadBack(Stored):
    """A message that a crow read on being called into a thread. It is no line, so no rule ever acts on it."""

    table = "read_back"

    thread: int
    message: str
    speaker: Text
    text: Text
    line: int
    """The line that it stands before."""
    at: float


def add_line(tx: Tx, line: Line) -> Line:
    tx.execute("update threads set active_at = ? where id = ?", tx.now, line.thread)
    line.at = tx.now
    return tx.add(line)


def hear_person(tx: Tx, thread: int, person: Person, text: str, message: str | None = None) -> Line:
    """Record a person's message. It refills the thread's budget, and may call off what a crow seemed to owe."""
    refill(tx, thread)
    suspected = "select 1 from debts where thread = ?1 and state = 'open' and kind = 'promise' and suspected"
    line = Line(thread=thread, speaker=person.name, person=person.id, text=text, kind="person", message=message or None)
    line.judged = not tx.rows(f"{suspected} union select 1 from lines where thread = ?1 and not judged", thread)
    return add_line(tx, line)


def refill(tx: Tx, thread: int | None) -> None:
    """Refill a thread's exchange budget. What was granted on top, as for a debate, lasts only until it is spent."""
    tx.execute("update threads set extra = max(0, extra - spent), spent = 0, told_empty = 0 where id = ?", thread)


def find_thread(db: Db, nest: Nest, message: str | None) -> Thread | None:
    return db.first(Thread, "where nest = ? and message = ?", nest.id, message)


def find_post(db: Db, nest: Nest, message: str | None) -> PostRow | None:
    return db.first(PostRow, "where id = (select post from messages where nest = ? and message = ?)", nest.id, message)


def thread_for_answer(tx: Tx, nest: Nest, said: Said) -> Thread:
    """The thread that a message is in, or a new one under it. A DM's main line is one thread with no root."""
    message = said.place.thread or (None if nest.direct else said.message or None)
    known = tx.first(
        Thread, "where nest = ? and message is ? and (root is null or message is not null)", nest.id, message
    )
    return known or tx.add(Thread(nest=nest.id, message=message, topic=shorten(said.text)))


def tail(db: Db, thread: int, count: int) -> list[Line]:
    return db.all(Line, "where thread = ? order by id desc limit ?", thread, count)[::-1]
