"""A nest, and who may do what in it."""

from crows.engine.tx import Db, Tx
from crows.events.people import Gesture, Person, Place
from crows.events.work import NestFormed
from crows.store.db import Stored

TERMINAL = "terminal"
EVERY_TOOL = "*"


class Nest(Stored):
    table = "nests"
    json_columns = ("approvers", "tools")

    platform: str
    channel: str
    name: str
    direct: bool
    stopped: bool = False
    approvers: tuple[Person, ...] = ()
    tools: tuple[str, ...] = ()
    """The outward tools that an owner granted here."""
    told_of_cap: str = ""


def find_nest(db: Db, place: Place) -> Nest | None:
    return db.first(Nest, "where platform = ? and channel = ?", place.platform, place.channel)


def ensure_nest(tx: Tx, gesture: Gesture) -> Nest:
    place = gesture.place
    if nest := find_nest(tx, place):
        return nest
    owners_own = place.direct and is_owner(tx, place.platform, gesture.person)
    tools = (EVERY_TOOL,) if owners_own else ()
    nest = tx.add(
        Nest(platform=place.platform, channel=place.channel, name=place.name, direct=place.direct, tools=tools)
    )
    tx.record(NestFormed(nest=nest.id))
    return nest


def is_owner(db: Db, platform: str, person: Person) -> bool:
    """Whoever has the shell has the settings file too, so the terminal's person is always an owner."""
    return platform == TERMINAL or f"{platform}:{person.id}" in db.settings.owners


def may_approve(db: Db, nest: Nest, requester: Person, person: Person) -> bool:
    named = (requester.id, *(approver.id for approver in nest.approvers))
    return is_owner(db, nest.platform, person) or (person.id in named and not person.guest)


def all_stopped(db: Db) -> bool:
    return bool(db.value("select count(*) from halts"))


def is_stopped(db: Db, nest: int) -> bool:
    return all_stopped(db) or bool(db.value("select stopped from nests where id = ?", nest))
