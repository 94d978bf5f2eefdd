"""The crows in force, as the rules see them."""

from crows.engine.tx import Db
from crows.flock.harness import Harness, Part


def flock(db: Db) -> list[Harness]:
    setup = db.setup
    if "flock" not in setup.parsed:
        setup.parsed["flock"] = [Harness.model_validate(fields) for fields in setup.started.harnesses]
    crows: list[Harness] = setup.parsed["flock"]
    return crows


def with_role(db: Db, role: Part) -> list[Harness]:
    return [crow for crow in flock(db) if crow.role == role]


def first(db: Db, role: Part) -> Harness:
    return with_role(db, role)[0]


def find(db: Db, name: str) -> Harness | None:
    return next((crow for crow in flock(db) if crow.name.casefold() == name.casefold()), None)


def named(db: Db, name: str, fallback: Part = "worker") -> Harness:
    """A crow's file may have been removed since its name was stored, and its work must still go on."""
    return find(db, name) or first(db, fallback)
