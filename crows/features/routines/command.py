"""`every`: make, list and cancel routines."""

from datetime import datetime
from zoneinfo import ZoneInfo

from crows.chat.command import Call, CommandError
from crows.domain.nests.nest import TERMINAL, may_approve
from crows.domain.nests.zones import keep_zone, zone_of
from crows.errors import CrowsError
from crows.features.routines.routine import Routine, end, plan_next
from crows.features.routines.schedule import EXAMPLE, Schedule
from crows.lists.estimate import estimate_list
from crows.lists.reading import read_list
from crows.wording import count, shorten


def run_every(call: Call) -> str | None:
    if call.rest.lower().startswith("cancel"):
        return cancel(call, call.rest.split()[1])
    if call.rest.lower() not in ("", "list"):
        _make(call)
        return None
    routines = call.tx.all(Routine, "where nest = ? order by id", call.nest.id)
    if not routines:
        return f"No routines here. Make one with {EXAMPLE}."
    lines = [f"- {_describe(call, routine)}" for routine in routines]
    return "\n".join([*lines, "", f"`cancel R{routines[0].id}` ends one."])


def _make(call: Call) -> None:
    tx = call.tx
    try:
        schedule, zone, text = Schedule.read(call.rest)
        estimate = estimate_list(tx, call.nest.id, read_list(text, tx.settings.limits))
    except CrowsError as error:
        raise CommandError(str(error)) from None
    size = estimate.items
    if size > tx.settings.work.confirm_above:
        call.check_owner(f"make a routine of over {tx.settings.work.confirm_above} items (work.confirm_above)")
    elif estimate.is_large(tx):
        call.check_owner(f"make a routine this dear: {str(estimate).rstrip('.')} each time")
    routine = Routine(nest=call.nest.id, requester=call.person, schedule=schedule, zone=_zone(call, zone), text=text)
    for known in tx.all(Routine, "where nest = ? and text = ? and zone = ?", call.nest.id, tx.keep(text), routine.zone):
        if known.schedule == schedule:
            raise CommandError(f"That is already a routine. {_describe(call, known)}")
    plan_next(tx, tx.add(routine))
    here = " It runs while `crows chat` is open, or when that is next opened." if call.nest.platform == TERMINAL else ""
    call.announce(
        f"A new routine of {count(size, 'item')}. {_describe(call, routine)} `cancel R{routine.id}` ends it.{here}"
    )


def _zone(call: Call, named: str) -> str:
    """A person's time zone. Discord does not tell, so one that they have named is kept for their next routine."""
    keep_zone(call.tx, call.nest.platform, call.person, named)
    if zone := named or zone_of(call.tx, call.nest.platform, call.person):
        return zone
    raise CommandError(
        "I cannot see your time zone. Name it this once, after the time: `every weekday 9:00 Europe/London …`."
    )


def cancel(call: Call, code: str) -> str:
    routine = call.tx.first(Routine, "where nest = ? and id = ?", call.nest.id, int(code.lstrip("Rr")))
    if routine is None:
        raise CommandError(f"There is no routine {code.upper()} here.")
    if not may_approve(call.tx, call.nest, routine.requester, call.person):
        raise CommandError(f"R{routine.id} is for {routine.requester.name}, an approver or an owner to cancel.")
    end(call.tx, routine)
    return f"R{routine.id} is cancelled."


def _describe(call: Call, routine: Routine) -> str:
    due = call.tx.value("select at from deadlines where kind = 'routine' and subject = ?", routine.id)
    day = datetime.fromtimestamp(due, ZoneInfo(routine.zone))
    when = f"{routine.schedule} ({routine.zone}), next on {day:%a} {day.day} {day:%b}"
    return f'**R{routine.id}**, for {routine.requester.name}, {when}: "{shorten(routine.text)}"'
