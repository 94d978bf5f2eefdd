"""Back a home up, also while crows runs in it."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime
from fnmatch import fnmatchcase
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

from crows.engine.archive import Manifest, Packer, Shrank, packing, unpack
from crows.engine.damage import Damaged, check_database, find_damage
from crows.engine.loop import open_reader
from crows.engine.marks import ANCHOR, FLAG_AS_COPY, POSITION, RESTORING, check_not_restoring
from crows.engine.store import DIGEST
from crows.errors import CrowsError
from crows.migrations.library import Database

DATABASE = "crows.db"
ASIDE, WORKING = "before-restore-", ".crows-partial-"
_OF_THE_PLACE = (
    *(ANCHOR, POSITION, RESTORING, "*.lock", "*.log", "*.log.[0-9]", "lost+found"),
    *("crows-backup-*", f"{ASIDE}*", f"{WORKING}*"),
    "Cache",  # on Windows, the downloaded models are in the default home
)
"""What stands in a home and is no part of it. A backup leaves these out, and a restore leaves them where they are."""
_LINKED = ("flock", "skills")
"""Where only people put things, so that a link is theirs to have followed. Elsewhere a crow may have made it."""
_TRIES = 3


@dataclass
class Made:
    manifest: Manifest
    left_out: list[str] = field(default_factory=list)
    """Links, sockets and the like."""


def stamp(now: float) -> str:
    return f"{datetime.fromtimestamp(now, UTC):%Y%m%d-%H%M%S}"


def free_name(folder: Path, stem: str, ending: str = "") -> Path:
    names = (folder / f"{stem}{f'-{number}' * (number > 1)}{ending}" for number in count(1))
    return next(name for name in names if not os.path.lexists(name))


def name_backup(folder: Path, now: float) -> Path:
    return free_name(folder, f"crows-backup-{stamp(now)}", ".tar.gz")


def is_of_the_place(name: str) -> bool:
    return any(fnmatchcase(name, pattern) for pattern in _OF_THE_PLACE)


def back_up(home: Path, target: Path, now: float, *, replace: bool) -> Made:
    """Write the archive under another name, read it back, and only then give it its own."""
    check_not_restoring(home)
    if not any((home / name).exists() for name in (DATABASE, "crows.toml")):
        raise CrowsError(f"There is nothing to back up: {home} has no database and no settings. Check CROWS_HOME.")
    taken = CrowsError(f"{target} is there already. Name another file, or add --force to replace it.")
    _check_place(home.resolve(), target)
    if os.path.lexists(target) and not replace:
        raise taken
    check_database(home / DATABASE)
    try:
        with TemporaryDirectory(prefix=WORKING, dir=target.parent) as folder:
            partial = Path(folder, "backup.tar")
            left_out = _pack_steadily(home, partial, target, now)
            made = Made(unpack(partial, None), left_out)
            if not replace:
                target.touch(mode=0o600, exist_ok=False)  # another backup may have taken the name meanwhile
            partial.replace(target)
    except FileExistsError:
        raise taken from None
    except OSError as error:
        if error.filename and WORKING not in str(error.filename) and Path(error.filename) != target:
            raise CrowsError(f"Cannot read {error.filename}: {error.strerror}. No backup was made.") from None
        raise CrowsError(f"Cannot write {target}: {error.strerror}. No backup was made.") from None
    except sqlite3.Error as error:
        raise CrowsError(f"Cannot copy {home / DATABASE} to {target.parent}: {error}. No backup was made.") from None
    sync_folder(target.parent)
    return made


def _check_place(home: Path, target: Path) -> None:
    """A restore clears every folder of the home, so a backup can stand in it only at the top."""
    place = target.resolve()
    if place.is_relative_to(home) and (place.parent != home or (place.exists() and not place.name.endswith("gz"))):
        raise CrowsError(f"{target} is part of the home, which a restore replaces. Name a place outside it.")
    if target.exists() and not target.is_file():
        raise CrowsError(f"{target} is no plain file. Name a file or a folder.")


def _pack_steadily(home: Path, partial: Path, target: Path, now: float) -> list[str]:
    """The database goes first, since a file is stored before any row refers to it. Only `forget` takes one away."""
    for _ in range(_TRIES):
        with suppress(Shrank):
            stored = [file for file in home.glob("files/*") if DIGEST.fullmatch(file.name)]
            with packing(partial, now) as packer:
                _pack_database(packer, home / DATABASE, partial.with_name(DATABASE), now)
                left_out = list(_pack_folder(packer, home, "", (target.resolve(), home.resolve())))
            if all(file.exists() for file in stored):
                return left_out
    raise CrowsError(f"The files in {home} kept changing, so no backup was made. Try again.")


def _pack_database(packer: Packer, database: Path, copy: Path, now: float) -> None:
    if not (database.exists() and database.stat().st_size):
        return
    copy.unlink(missing_ok=True)
    with closing(open_reader(database).connection) as live, closing(sqlite3.connect(copy)) as snapshot:
        live.backup(snapshot)  # in one step, which sees one moment and holds no writer up
        snapshot.execute("pragma journal_mode = delete")
        if fault := find_damage(copy, thorough=True):
            raise Damaged(database, fault)
        _flag(snapshot, now)
    with copy.open("rb") as file:
        packer.add_file(DATABASE, file)


def _flag(connection: sqlite3.Connection, made_at: float) -> None:
    """Flag a copy in the copy itself, so that it is known for one even if it is unpacked by hand."""
    if Database(connection, execute_plugins=False)["private"].exists():
        with connection:
            connection.execute(FLAG_AS_COPY, [made_at])


def _pack_folder(packer: Packer, folder: Path, prefix: str, passed: tuple[Path, ...]) -> Iterator[str]:
    """Pack all under a folder, and yield what cannot be. `passed` is the backup itself, and the folders above."""
    for path in sorted(folder.iterdir()):
        name = prefix + path.name
        if is_passed_over(name):
            continue
        may_be_link = not prefix or name.partition("/")[0] in _LINKED
        with suppress(FileNotFoundError):  # the running crows has just deleted it
            if path.is_symlink() and not (may_be_link and path.exists()):
                yield name
            elif path.resolve() in passed:
                continue
            elif path.is_dir():
                packer.add_folder(name)
                yield from _pack_folder(packer, path, f"{name}/", (*passed, path.resolve()))
            elif path.is_file():
                with path.open("rb") as file:
                    packer.add_file(name, file)
            elif path.exists():
                yield name


def is_passed_over(name: str) -> bool:
    match name.split("/"):
        case [top]:
            return is_of_the_place(top) or top.startswith(DATABASE)
        case ["mcp", file]:
            return is_of_the_place(file)
        case ["files", file]:
            return not DIGEST.fullmatch(file)  # it is half written
        case [*_, last]:
            return last.startswith(WORKING) or fnmatchcase(last, "crows-backup-*.tar.gz")
    return False


def sync_folder(folder: Path) -> None:
    with suppress(OSError):  # Windows and some network disks cannot
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
