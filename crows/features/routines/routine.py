"""A routine and its firing. It is a row and a deadline, so after any downtime it is due once."""

from crows.agent.approvals.doubts import doubt
from crows.domain.items.item import ACTIVE
from crows.domain.nests.nest import is_stopped
from crows.domain.nests.speech import announce
from crows.domain.spend.parking import try_if_parked
from crows.engine.db import Stored
from crows.engine.tx import Tx
from crows.errors import CrowsError
from crows.events.event import Fact
from crows.events.operation import ClockSetBack, Restored
from crows.events.people import Person
from crows.events.text import Text
from crows.features.routines.schedule import Schedule
from crows.lists.intake import start_list
from crows.lists.reading import read_list


class Routine(Stored):
    table = "routines"
    json_columns = ("requester", "schedule")

    nest: int
    requester: Person
    schedule: Schedule
    zone: str
    text: Text
    last_list: int | None = None


class RoutineFired(Fact, type="routine_fired"):
    """A routine came due. It starts no list while its last is unfinished, or its nest is stopped."""

    routine: int
    list: int | None


def plan_next(tx: Tx, routine: Routine) -> None:
    tx.set_deadline("routine", routine.id, routine.schedule.next_after(tx.now, routine.zone))


def plan_again(tx: Tx, event: ClockSetBack) -> None:
    """After a leap, a routine goes on from today. A run that it has just had is not repeated after a small step."""
    for routine in tx.all(Routine, "order by id"):
        shifted = tx.value("select at from deadlines where kind = 'routine' and subject = ?", routine.id)
        planned = routine.schedule.next_after(shifted + event.seconds - 1, routine.zone)
        upcoming = routine.schedule.next_after(tx.now, routine.zone)
        is_near = planned <= routine.schedule.next_after(upcoming, routine.zone)
        tx.set_deadline("routine", routine.id, planned if is_near else upcoming)


def fire_in_doubt(tx: Tx, event: Restored) -> None:
    """A run that came due after the backup was made may have taken place."""
    due = "select subject from deadlines where kind = 'routine' and at <= ? order by at, subject"
    for subject in tx.column(due, tx.now):
        fire(tx, subject)
        if todo := tx.get(Routine, subject).last_list:
            doubt(tx, "list", todo)


def end(tx: Tx, routine: Routine) -> None:
    tx.clear_deadline("routine", routine.id)
    tx.execute("delete from routines where id = ?", routine.id)


def _has_just_run(tx: Tx, routine: Routine) -> bool:
    """Whether it is due only by a clock that was wrongly set back for a while. No rewind moves a post's time."""
    last = tx.value("select posts.at from lists join posts on posts.id = board where lists.id = ?", routine.last_list)
    return last is not None and last <= tx.now < routine.schedule.next_after(last, routine.zone)


def fire(tx: Tx, subject: int) -> None:
    routine = tx.get(Routine, subject)
    plan_next(tx, routine)
    try_if_parked(tx, routine.nest)
    unfinished = f"select 1 from items where list = ? and (state in {ACTIVE} or block = 'cap')"
    is_held = is_stopped(tx, routine.nest) or tx.rows(unfinished, routine.last_list)  # or runs would pile up
    if is_held or _has_just_run(tx, routine):
        tx.record(RoutineFired(routine=routine.id, list=None))
        return
    try:
        reading = read_list(routine.text, tx.settings.limits)
    except CrowsError as error:  # the limits were lowered since
        announce(tx, routine.nest, f"Routine R{routine.id} did not run. {error}")
        return
    todo = start_list(tx, routine.nest, routine.requester, reading, confirmed=True)
    tx.update(todo, title=f"Routine R{routine.id}" + (f": {todo.title}" if todo.title else ""))
    tx.update(routine, last_list=todo.id)
    tx.record(RoutineFired(routine=routine.id, list=todo.id))
