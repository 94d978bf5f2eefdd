"""Whether the database is sound: for `crows doctor`, and to explain an error that nothing else does."""

import os
from collections.abc import Iterator
from pathlib import Path

from crows.engine.damage import Damaged, check_database
from crows.engine.marks import lacks_noted_event, outside_note
from crows.engine.tx import Db
from crows.errors import CrowsError
from crows.port import Finding
from crows.settings_file import find_home


def examine_database(database: Path) -> Iterator[Finding]:
    """Raises what keeps the database from being read."""
    check_database(database, thorough=True)
    if database.exists():
        yield Finding(f"The database is sound ({max(0.1, database.stat().st_size / 1e6):,.1f} MB).")
    folder = outside_note(database.parent).parent
    nearest = next(one for one in (folder, *folder.parents) if os.path.exists(one))
    if not (nearest.is_dir() and os.access(nearest, os.W_OK)):
        text = f"crows cannot write in {folder}, so it may not notice a home that was put back by copying."
        yield Finding(text, "Set XDG_STATE_HOME to a folder outside the home.", optional=True)


def examine_position(database: Path, db: Db) -> Iterator[Finding]:
    if lacks_noted_event(database.parent, db):
        text = (
            f"{database} lacks the newest events of this home: it was restored or deleted, or lost part of "
            f"{database.name}-wal. At the next start, earlier approvals and standing grants are void."
        )
        yield Finding(text, "If you have a later backup, put it back with `crows restore FILE`.", optional=True)


def as_finding(error: CrowsError) -> Finding:
    if isinstance(error, Damaged):
        return Finding(error.finding, error.advice)
    return Finding(str(error), "Mend that, or move the file away to start afresh.")


def find_damage() -> Damaged | None:
    """Damage that the check at opening passes, or that came after it, shows as any kind of error."""
    try:
        check_database(find_home() / "crows.db", thorough=True)
    except CrowsError as error:
        return error if isinstance(error, Damaged) else None
    return None
