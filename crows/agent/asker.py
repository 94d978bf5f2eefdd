"""The person whom a job is for, and what day it is for them."""

from datetime import datetime
from typing import TYPE_CHECKING
from zoneinfo import ZoneInfo

from crows.domain.items.item import TodoList
from crows.domain.nests.talks import Talk
from crows.domain.nests.threads import Line
from crows.domain.nests.zones import zone_of
from crows.engine.tx import Db
from crows.events.people import Person

if TYPE_CHECKING:
    from crows.agent.context import JobContext


def person_behind(db: Db, line: int | None) -> Person | None:
    said = db.first(Line, "where id = ? and person != ''", line)
    return Person(id=said.person, name=said.speaker) if said else None


def _zone(ctx: "JobContext", person: Person | None) -> str:
    db, job = ctx.db, ctx.job
    if person is None and job.brief.get("talk"):
        person = db.get(Talk, job.brief["talk"]).requester
    elif person is None and job.thread:
        person = person_behind(db, db.value("select max(id) from lines where thread = ? and person != ''", job.thread))
    if person is None and job.list:
        person = db.get(TodoList, job.list).requester
    return zone_of(db, db.value("select platform from nests where id = ?", job.nest), person) if person else ""


def zone_of_job(ctx: "JobContext") -> ZoneInfo:
    """The time zone of the person whom a job is for, or UTC where that is not known."""
    return ZoneInfo(_zone(ctx, None) or "UTC")


def local_now(ctx: "JobContext") -> datetime:
    return datetime.fromtimestamp(ctx.clock.now(), zone_of_job(ctx))


def describe_now(ctx: "JobContext", at: float, person: Person | None = None) -> str:
    zone = _zone(ctx, person)
    now = datetime.fromtimestamp(at, ZoneInfo(zone or "UTC"))
    return f"{now:%A %d %B %Y, %H:%M} {f'in {zone}' if zone else 'UTC (their own time zone is not known)'}"
