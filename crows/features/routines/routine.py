"""A routine and its firing. It is a row and a deadline, so after any downtime it is due once."""

from crows.domain.items.item import ACTIVE
from crows.domain.nests.nest import is_stopped
from crows.domain.nests.speech import announce
from crows.engine.db import Stored
from crows.engine.tx import Tx
from crows.errors import CrowsError
from crows.events.event import Fact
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


def end(tx: Tx, routine: Routine) -> None:
    tx.clear_deadline("routine", routine.id)
    tx.execute("delete from routines where id = ?", routine.id)


def fire(tx: Tx, subject: int) -> None:
    routine = tx.get(Routine, subject)
    plan_next(tx, routine)
    unfinished = f"select 1 from items where list = ? and (state in {ACTIVE} or block = 'cap')"
    if is_stopped(tx, routine.nest) or tx.rows(unfinished, routine.last_list):  # or runs would pile up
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
