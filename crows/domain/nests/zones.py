"""People's time zones."""

from functools import cache
from zoneinfo import available_timezones

from crows.engine.tx import Db, Tx
from crows.events.people import Person


@cache
def _zones() -> dict[str, str]:
    # Names such as EST have no summer time, which is never what a person means by them.
    return {name.lower(): name for name in available_timezones() if "/" in name or name in ("UTC", "GMT")}


def find_zone(name: str) -> str:
    return _zones().get(name.lower(), "") if name else ""


def zone_of(db: Db, platform: str, person: Person) -> str:
    """A person's time zone: what the platform tells, or else the last that was known. Empty if there is none."""
    known = "select zone from zones where platform = ? and person = ?"
    return find_zone(person.zone) or db.value(known, platform, person.id) or ""


def keep_zone(tx: Tx, platform: str, person: Person, zone: str) -> None:
    if zone:
        tx.execute("insert or replace into zones values (?, ?, ?)", platform, person.id, zone)
