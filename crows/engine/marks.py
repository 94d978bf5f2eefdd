"""Notice that a database is an earlier copy of itself, however it was put back.

Three signs tell, and an ordinary restart gives none:

- `crows backup` flags the copy that it makes.
- How far the log has come is noted beside the database, and again outside the home. A copy lacks that event.
  So does a database that has taken another's place in its home, where the other's cards are still there to be pressed.
- The database knows the inode and change time of an empty file beside it. Copying that file changes both. One alone
  proves nothing, since `chown` changes the time, and some shared folders number their files anew at each mount.

A sign becomes a row of `private`, which stays until the step of `Restored` deletes it.
"""

import hashlib
import json
import os
import secrets
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from crows.engine.db import Reader, Writer
from crows.errors import CrowsError
from crows.events.operation import Restored

ANCHOR, POSITION, RESTORING = "crows.mark", "crows.position", "crows.restoring"
FLAG_AS_COPY = "insert or ignore into private values ('', 'copied', ?)"
"""It takes the time of the copy."""

_NOTE_BYTES = 100
_LEAST_SKIP, _MOST_SKIP = 1000, 9000


class _Position(NamedTuple):
    began: float
    """The time of the log's first event, which tells one log from another."""
    seq: int
    at: float
    """The time of that event, which tells it from one of the same number after an earlier restore."""
    card: int


def outside_note(home: Path) -> Path:
    """It has Linux's place everywhere, since on macOS and Windows the folder for state is the default home."""
    name = hashlib.blake2b(os.fsencode(home.resolve()), digest_size=8).hexdigest()
    state = os.environ.get("XDG_STATE_HOME") or os.path.expanduser("~/.local/state")
    return Path(state, "crows", f"{name}.position")


def has_held_events(database: Path) -> bool:
    return _read(database.with_name(POSITION)) is not None


def lacks_noted_event(home: Path, db: Reader) -> bool:
    """Whether the log once came further than it does. SQLite drops a damaged write-ahead log without a word."""
    return (note := _read(home / POSITION)) is not None and not _holds(db, note)


def check_not_restoring(home: Path) -> None:
    if (home / RESTORING).exists():
        raise CrowsError(f"A restore into {home} has not finished. If it was cut short, run `crows restore` again.")


def forget_copy(tx: Writer) -> None:
    tx.execute("delete from private where platform = '' and key = 'copied'")


def _recall(db: Reader, key: str) -> str | None:
    value: str | None = db.value("select value from private where platform = '' and key = ?", key)
    return value


def _holds(db: Reader, note: _Position) -> bool:
    return bool(db.rows("select 1 from events where seq = ? and at = ?", note.seq, note.at))


def _read(file: Path) -> _Position | None:
    try:
        began, seq, at, card = json.loads(file.read_bytes())
        return _Position(float(began), int(seq), float(at), int(card))
    except (OSError, ValueError, TypeError, OverflowError):
        return None


class Marks:
    """The marks of one home. Whoever makes this holds the home's lock."""

    def __init__(self, home: Path, tx: Writer) -> None:
        self._tx = tx
        self._files = home / POSITION, outside_note(home)
        self._noted: _Position | None = None
        (beside, outside), here = map(_read, self._files), self._position()
        self._card = max((note.card for note in (beside, outside) if note), default=0)
        known, anchor = _recall(tx, "anchor"), home / ANCHOR
        is_copied = known is not None and not (anchor.exists() and {*known.split()} & {*_identify(anchor).split()})
        # The outside note may be that of another home, which stood at this path.
        notes = beside, outside if outside and here and outside.began == here.began else None
        if here and (is_copied or any(note and not _holds(self._tx, note) for note in notes)):
            tx.execute(FLAG_AS_COPY, here.at)
        elif not here and beside and beside.card:
            tx.execute(FLAG_AS_COPY, beside.at)
        if not anchor.exists():
            anchor.touch(mode=0o600)
            _sync(anchor)  # or a power cut could leave the row without the file
        if known != _identify(anchor):
            tx.execute("insert or replace into private values ('', 'anchor', ?)", _identify(anchor))
        self.note()

    def restored(self) -> Restored | None:
        """The input that is due, if this database is a copy."""
        if (as_of := _recall(self._tx, "copied")) is None:
            return None
        # With no note, the lost cards' numbers are unknown. By chance, two restores of one copy also keep apart.
        skip = _LEAST_SKIP + secrets.randbelow(_MOST_SKIP - _LEAST_SKIP)
        return Restored(
            as_of=float(as_of), first_card=max(self._card, here.card if (here := self._position()) else 0) + skip
        )

    def _position(self) -> _Position | None:
        sql = """select (select at from events order by seq limit 1), seq, at,
            (select coalesce(max(id), 0) from approvals) from events order by seq desc limit 1"""
        return next((_Position(*row) for row in self._tx.rows(sql)), None)

    def note(self) -> None:
        """Note how far the log has come. Call it only after a commit, so that no note is ever ahead of the disk."""
        if (here := self._position()) is None or here == self._noted or _recall(self._tx, "copied"):
            return
        self._noted, self._card = here, max(self._card, here.card)
        note = json.dumps(here._replace(card=self._card)).ljust(_NOTE_BYTES).encode()
        for file in self._files:
            with suppress(OSError):  # a service may have no folder but its home, which `crows doctor` tells
                file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
                # In place and at one length, so that a full disk or a kill cannot leave half of it.
                with open(os.open(file, os.O_WRONLY | os.O_CREAT, 0o600), "wb") as opened:
                    opened.write(note)


def _identify(file: Path) -> str:
    stat = file.stat()
    return f"inode:{stat.st_ino} changed:{stat.st_ctime_ns}"


def _sync(file: Path) -> None:
    with file.open("ab") as opened:
        os.fsync(opened.fileno())
