"""The crows in force, as the rules see them."""

import json

from crows.domain.flock.harness import CrowRole, Harness
from crows.engine.tx import Db, Tx
from crows.events.loop import Started
from crows.events.room import FlockSaved


def everyone(db: Db) -> list[Harness]:
    """Every crow, paused and retired ones too: as at the start, or as the last change since then left them."""
    setup, seq = db.setup, db.value("select seq from reshuffle")
    if (key := f"flock {seq}") not in setup.parsed:
        changed = db.value("select json_extract(data, '$.harnesses') from events where seq = ?", seq)
        harnesses = json.loads(changed) if changed else setup.started.harnesses
        setup.parsed[key] = [Harness.model_validate(fields) for fields in harnesses]
    crows: list[Harness] = setup.parsed[key]
    return crows


def flock(db: Db) -> list[Harness]:
    return [crow for crow in everyone(db) if crow.status == "active"]


def take_from_start(tx: Tx, event: Started) -> None:
    tx.execute("delete from reshuffle")


def take_from_change(tx: Tx, event: FlockSaved) -> None:
    tx.execute("insert or replace into reshuffle values (1, ?)", tx.seq)


def with_role(db: Db, role: CrowRole) -> list[Harness]:
    return [crow for crow in flock(db) if crow.role == role]


def first(db: Db, role: CrowRole) -> Harness:
    return with_role(db, role)[0]


def find(db: Db, name: str) -> Harness | None:
    return next((crow for crow in everyone(db) if crow.name.casefold() == name.casefold()), None)


def named(db: Db, name: str, fallback: CrowRole = "worker") -> Harness:
    """The crow of this name, or else one of the fallback role: its file may be gone, and its work must still go on."""
    return find(db, name) or first(db, fallback)
