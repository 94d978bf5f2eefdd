"""A nest, and who may do what in it."""

from typing import Literal

from crows.domain.nests.zones import find_zone, keep_zone
from crows.engine.db import Stored
from crows.engine.tx import Db, Tx
from crows.events.people import Person, Place
from crows.events.text import Text
from crows.events.work import NestFormed

RESUME_FIRST = 'The flock is stopped here. Say "resume" first.'
TERMINAL = "terminal"
EVERY_TOOL = "*"


class Nest(Stored):
    table = "nests"
    json_columns = ("absent", "approvers", "tools", "standing")

    platform: str
    channel: str
    name: str
    direct: bool
    at: float
    stopped: bool = False
    stopped_at: float = 0
    """When the newest stop since the last resume was said."""
    parked: Text = ""
    """Why no post can reach it."""
    untried: bool = False
    """Whether its model calls wait for its next post to arrive, since the channel may take none."""
    absent: tuple[str, ...] = ()
    banter: Literal["off", "light", "lively"] = "light"
    approvers: tuple[Person, ...] = ()
    tools: tuple[str, ...] = ()
    """The outward tools that an owner granted here."""
    standing: tuple[str, ...] = ()
    """Standing grants: each names a crow and a tool, which it may use here without a card while it is a veteran."""
    told_of_cap: str = ""
    warned_of_cap: str = ""
    finished: int = 0
    """How many items have been finished here, which paces the banter."""
    watching: bool = False
    spoke_up_at: float = 0
    repo: str = ""
    """The repository that an owner has tied it to."""
    cap_tokens: int | None = None
    cap_dollars: float | None = None
    reads: bool = True
    """Whether crows may read back its channel and threads."""


def find_nest(db: Db, place: Place) -> Nest | None:
    return db.first(Nest, "where platform = ? and channel = ?", place.platform, place.channel)


def ensure_nest(tx: Tx, place: Place, person: Person) -> Nest:
    if nest := find_nest(tx, place):
        note_presence(tx, nest, person)
        return nest
    owners_own = place.direct and is_owner(tx, place.platform, person)
    tools = (EVERY_TOOL,) if owners_own else ()
    nest = tx.add(
        Nest(
            platform=place.platform,
            channel=place.channel,
            name=place.name,
            direct=place.direct,
            tools=tools,
            at=tx.now,
            banter=tx.settings.room.banter,
        )
    )
    note_presence(tx, nest, person)
    tx.record(NestFormed(nest=nest.id))
    return nest


def note_presence(tx: Tx, nest: Nest, person: Person) -> None:
    name = "" if person.guest else person.name  # a guest cannot be given an item
    tx.execute("insert or replace into presence values (?, ?, ?, ?)", nest.id, person.id, tx.now, name)
    keep_zone(tx, nest.platform, person, find_zone(person.zone))


def was_present(db: Db, nest: Nest, person: Person, since: float) -> bool:
    """Whether a person has used the flock in a nest since then, which is our evidence that they are in it."""
    return bool(db.rows("select 1 from presence where nest = ? and person = ? and at > ?", nest.id, person.id, since))


def is_owner(db: Db, platform: str, person: Person) -> bool:
    """Whether a person is an owner. The terminal's always is: whoever has the shell has the settings file too."""
    return platform == TERMINAL or f"{platform}:{person.id}" in db.settings.owners


def may_approve(db: Db, nest: Nest, requester: Person, person: Person) -> bool:
    named = (requester.id, *(approver.id for approver in nest.approvers))
    return is_owner(db, nest.platform, person) or (person.id in named and not person.guest)


def all_stopped(db: Db) -> bool:
    return bool(db.value("select count(*) from halts"))


def is_stopped(db: Db, nest: int) -> bool:
    return all_stopped(db) or bool(db.value("select stopped or parked from nests where id = ?", nest))
