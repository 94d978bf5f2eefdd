"""Which crows live in a nest."""

import json

from crows.domain.flock import roster
from crows.domain.flock.harness import Harness
from crows.engine.tx import Db


def is_fixture(db: Db, crow: Harness) -> bool:
    """Whether a crow is in every nest. The first assistant, triager and reviewer are, since every list needs them."""
    return crow.role != "worker" and roster.first(db, crow.role).name == crow.name


def members(db: Db, nest: int) -> list[Harness]:
    """The crows in a nest. A nest names who is absent, so that a crow added to the flock is in every nest."""
    absent = json.loads(db.value("select absent from nests where id = ?", nest))
    return [crow for crow in roster.flock(db) if crow.name not in absent or is_fixture(db, crow)]


def is_member(db: Db, nest: int, name: str) -> bool:
    return any(crow.name == name for crow in members(db, nest))


def workers(db: Db, nest: int) -> list[Harness]:
    # A nest's last worker may have had its file removed.
    return [crow for crow in members(db, nest) if crow.role == "worker"] or [roster.first(db, "worker")]


def worker_named(db: Db, nest: int, name: str) -> Harness:
    """The worker of this name in a nest, or a stand-in for it if it has left."""
    present = workers(db, nest)
    return next(
        (crow for crow in present if crow.name == name), min(present, key=lambda crow: not crow.is_at_least("flier"))
    )
