"""Put a backup in the place of a home, while no crows runs there."""

import os
import shutil
import sqlite3
from contextlib import closing, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from crows.engine.archive import Manifest, unpack
from crows.engine.backup import ASIDE, DATABASE, WORKING, free_name, is_of_the_place, is_passed_over, stamp, sync_folder
from crows.engine.damage import find_damage
from crows.engine.db import is_from_newer_crows
from crows.engine.loop import Taken, take_lock
from crows.engine.marks import RESTORING
from crows.errors import CrowsError


def restore(home: Path, archive: Path, now: float) -> tuple[Manifest, Path | None]:
    """Make a home what an archive holds. Returns its manifest, and the folder to which what was there has moved."""
    try:
        archive.open("rb").close()
    except OSError as error:
        raise CrowsError(f"Cannot read {archive}: {error.strerror}.") from None
    try:
        lock = take_lock(home / DATABASE)
    except Taken:
        raise CrowsError(f"crows is running in {home}. Stop it, and then restore. Nothing was changed.") from None
    try:
        # Inside the home, which may be a volume of its own: from there a rename is enough.
        with TemporaryDirectory(prefix=WORKING, dir=home) as folder:
            manifest = unpack(archive, fresh := Path(folder))
            _check_unpacked(archive, fresh, manifest)
            _hand_over(fresh, home)
            return manifest, _swap(home, fresh, archive, now)
    except OSError as error:
        where = f"{error.filename}: " if error.filename and WORKING not in str(error.filename) else ""
        raise CrowsError(f"Cannot restore into {home}: {where}{error.strerror}. Nothing was lost.") from None
    finally:
        lock.release()


def _check_unpacked(archive: Path, fresh: Path, manifest: Manifest) -> None:
    if any(is_passed_over(path.name) and path.name != DATABASE for path in fresh.iterdir()):
        raise CrowsError(f"{archive} is no archive that `crows backup` made.")
    if not (database := fresh / DATABASE).exists():
        return
    if fault := find_damage(database, thorough=True):
        raise CrowsError(f"The database in {archive} is damaged ({fault}). Try an earlier backup.")
    with closing(sqlite3.connect(database)) as connection:
        if is_from_newer_crows(connection):
            raise CrowsError(f"{archive} was made by a newer crows. Upgrade crows to restore it.")


def _hand_over(fresh: Path, home: Path) -> None:
    """Restored by root, the files still have to be those of the user whose home it is."""
    if os.name == "posix" and os.geteuid() == 0 and (owner := home.stat()).st_uid:
        for path in (*fresh.rglob("*"), *home.glob("crows.lock")):
            shutil.chown(path, owner.st_uid, owner.st_gid)


def _swap(home: Path, fresh: Path, archive: Path, now: float) -> Path | None:
    """No process opens the home between the first move and the last, even if this one is killed there."""
    aside = free_name(home, f"{ASIDE}{stamp(now)}")
    old = [path for path in sorted(home.iterdir()) if not (is_of_the_place(path.name) or _is_same(path, archive))]
    moves = [(path, aside / path.name) for path in old] + [(path, home / path.name) for path in fresh.iterdir()]
    was_cut_short, done = (home / RESTORING).exists(), list[tuple[Path, Path]]()
    (home / RESTORING).touch()
    sync_folder(home)
    try:
        aside.mkdir(mode=0o700)
        for source, target in moves:
            source.rename(target)
            done.append((source, target))
    except BaseException:
        for source, target in reversed(done):
            target.rename(source)
        if not was_cut_short:
            (home / RESTORING).unlink()
        raise
    finally:
        with suppress(OSError):  # unless it holds something
            aside.rmdir()
    sync_folder(home)
    (home / RESTORING).unlink()
    return aside if old else None


def _is_same(one: Path, other: Path) -> bool:
    return one.resolve() == other.resolve()
