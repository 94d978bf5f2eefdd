"""The one writer: it takes inputs, commits their steps, and tells whoever waits that something changed."""

import asyncio
import logging
import sqlite3
from collections.abc import Callable
from contextlib import closing, suppress
from datetime import timedelta
from pathlib import Path

from filelock import BaseFileLock, FileLock, Timeout

from crows.clock import Clock
from crows.engine.checkpoint import checkpoint_if_upgraded
from crows.engine.damage import Damaged, check_database, damage_behind
from crows.engine.db import STATEMENTS, open_database
from crows.engine.feature import Registry
from crows.engine.marks import Marks, check_not_restoring
from crows.engine.rush import Rush
from crows.engine.step import step
from crows.engine.tx import Db, Owned, Tx
from crows.errors import CrowsError
from crows.events.event import Input
from crows.events.loop import DeadlinePassed, JobBegun
from crows.events.operation import ClockSetBack
from crows.events.people import Gesture

_Waiting = tuple[Input, float, asyncio.Future[str | None]]

_TRIES_AT_COMPACTING = 300
_LINGER_SECONDS = 0.05
_LAST_EVENT = "select max(seq) from events"
_CLOCK_SLACK_SECONDS = 60
"""How far the clock may be set back before that counts."""

log = logging.getLogger(__name__)


def open_reader(path: Path, features: Registry | None = None) -> Db:
    address = f"{path.resolve().as_uri()}?mode=ro"
    connection = sqlite3.connect(address, uri=True, isolation_level=None, cached_statements=STATEMENTS)
    return Db(connection, features or Registry())


def _cannot_write(path: Path, error: Exception) -> CrowsError:
    if damage := damage_behind(error):
        return Damaged(path, str(damage))
    no_room = getattr(error, "sqlite_errorname", "").startswith(("SQLITE_FULL", "SQLITE_IOERR"))
    advice = " The disk may be full: free some space, and start crows again." if no_room else ""
    return CrowsError(f"Cannot write to {path}: {error}. What it holds is safe.{advice}")


class Taken(CrowsError):
    """Another process runs the loop."""


def take_lock(path: Path) -> BaseFileLock:
    """Become the one process that may write to this database."""
    lock = FileLock(path.with_suffix(".lock"))
    try:
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        lock.acquire(timeout=0)
    except Timeout:
        raise Taken(
            f"Another crows process is using {path}. Stop it first, or give this one its own CROWS_HOME."
        ) from None
    except OSError as error:
        raise CrowsError(f"Cannot write in {path.parent}: {error.strerror}. Check CROWS_HOME.") from None
    return lock


class Loop:
    def __init__(self, path: Path, features: Registry, clock: Clock) -> None:
        self._lock = take_lock(path)
        try:
            check_not_restoring(path.parent)
            check_database(path)
            self._database = open_database(path)
            self.tx = Tx(self._database.conn, features)
            self.marks = Marks(path.parent, self.tx)
            checkpoint_if_upgraded(self.tx)
            self._latest: float = self.tx.value("select at from events order by seq desc limit 1") or 0
        except BaseException as error:
            self._lock.release()
            raise _cannot_write(path, error) if isinstance(error, sqlite3.Error | OSError) else error from None
        self.clock = clock
        self.db = Owned(open_reader(path).connection, features)
        self.home = path.parent
        self.broken: CrowsError | None = None
        self._path = path
        self._waiting: list[_Waiting] = []
        self._lingering: list[_Waiting] = []
        self._timer: asyncio.TimerHandle | None = None
        self.rush = Rush()
        self._changed = asyncio.Event()

    def submit(self, event: Input) -> asyncio.Future[str | None]:
        """Queue an input. The future gives any private reply after the commit. Cancelling it undoes nothing."""
        now = self._read_clock()
        if isinstance(event, Gesture):
            self.rush.note_gesture(now)
        elif self._lingering or self.rush.strains_disk(now):
            return self._linger(event, now)
        return self._queue(event, now)

    def _linger(self, event: Input, now: float) -> asyncio.Future[str | None]:
        """While people wait to be acknowledged, let other inputs share a wait for the disk, which blocks the loop."""
        running = asyncio.get_running_loop()
        if not self._lingering:
            self._timer = running.call_later(_LINGER_SECONDS, self._commit_all)
        done: asyncio.Future[str | None] = running.create_future()
        self._lingering.append((event, now, done))
        return done

    def _take_lingering(self) -> list[_Waiting]:
        if self._timer is not None:
            self._timer.cancel()
        taken, self._lingering = self._lingering, []
        return taken

    def _commit_all(self) -> None:
        self._waiting = [*self._take_lingering(), *self._waiting]
        self._commit()

    def _read_clock(self) -> float:
        """The time. If it has gone back, the rules hear of that before any input that bears it."""
        now = self.clock.now()
        if (seconds := self._latest - now) > _CLOCK_SLACK_SECONDS and not self.broken:
            log.warning("The clock has gone back by %s.", timedelta(seconds=round(seconds)))
            # A clock that had leapt ahead left the log empty for most of the time that it now gives back.
            bounds = "select min(at), min(at) filter (where at > ?) from events"
            [(first, following)] = self.db.rows(bounds, now + _CLOCK_SLACK_SECONDS)
            was_ahead = first is not None and first <= now and (following is None or following > now + seconds / 2)
            self._queue(ClockSetBack(seconds=seconds, was_ahead=was_ahead), now).cancel()  # nobody waits for it
        self._latest = now
        return now

    def _queue(self, event: Input, now: float) -> asyncio.Future[str | None]:
        running = asyncio.get_running_loop()
        if not self._waiting:
            running.call_soon(self._commit)
        done: asyncio.Future[str | None] = running.create_future()
        self._waiting.append((event, now, done))
        return done

    def _commit(self) -> None:
        """Commit the waiting inputs with one fsync. Nothing here awaits, so no other task sees half a step."""
        batch, self._waiting = self._waiting, []
        if not batch:
            return
        try:
            if self.broken:
                raise self.broken
            if isinstance(batch[0][0], Gesture):
                self.rush.note_round((now := self.clock.now()) - batch[0][1], now)
            self.tx.execute("begin immediate")
            before = self.tx.value(_LAST_EVENT)
            replies = [step(self.tx, event, now) for event, now, _ in batch]
            if self.tx.value(_LAST_EVENT) == before:  # chatter leaves nothing, but a commit would wait for the disk
                self.tx.execute("rollback")
            else:
                batch += (sharing := self._take_lingering())
                replies += [step(self.tx, event, now) for event, now, _ in sharing]
                began = self.clock.now()
                self.tx.execute("commit")
                self.rush.note_sync(self.clock.now() - began)
            self.db.look_again()
            if any(isinstance(event, JobBegun) for event, *_ in batch):
                self.marks.note()
        except Exception as error:
            self.broken = self.broken or _cannot_write(self._path, error)
            for *_, done in batch:
                if not done.done():
                    done.set_exception(self.broken)
            self.tx.connection.rollback()
        else:
            for (*_, done), reply in zip(batch, replies, strict=True):
                if not done.done():
                    done.set_result(reply)
        self.wake()

    def end_if_damaged(self, error: BaseException | None) -> bool:
        """End all work if this error, which something would outlive, comes of a damaged database."""
        if damage := damage_behind(error):
            self.broken = self.broken or Damaged(self._path, str(damage))
            self.wake()
        return damage is not None or isinstance(error, Damaged)

    @property
    def busy(self) -> bool:
        return bool(self._waiting or self._lingering)

    def wake(self) -> None:
        self._changed.set()
        self._changed = asyncio.Event()

    async def changed(self) -> None:
        if not self.broken:
            await self._changed.wait()
        if self.broken:
            raise self.broken

    async def until(self, condition: Callable[[], object]) -> None:
        while not condition():
            await self.changed()

    async def sweep(self) -> None:
        """Submit the deadlines that are due. Those of a feature that is off wait for it."""
        known, now = self.db.features.deadlines, self._read_clock()
        due = self.db.rows("select kind, subject from deadlines where at <= ? order by at", now)
        passed = [self.submit(DeadlinePassed(kind=kind, subject=subject)) for kind, subject in due if kind in known]
        await asyncio.gather(*passed, return_exceptions=True)  # a broken database is reported through `changed`
        if not self.broken:
            self.marks.note()
        if self.tx.must_scrub:
            self.tx.must_scrub = False
            await self.empty_wal()

    async def compact(self) -> None:
        """Leave no trace of erased text in the file or in its write-ahead log."""
        try:
            self.tx.execute("vacuum")
        except sqlite3.Error as error:
            raise _cannot_write(self._path, error) from None
        if not await self.empty_wal():
            raise CrowsError(f"Another program is reading {self._path}. Close it, and forget the list again.")

    async def empty_wal(self) -> bool:
        """Empty the write-ahead log, where deleted rows linger. False if a reader outlasts a brief wait."""
        try:
            with closing(sqlite3.connect(self._path, timeout=0)) as connection:
                for _ in range(_TRIES_AT_COMPACTING):
                    if not connection.execute("pragma wal_checkpoint(truncate)").fetchall()[0][0]:
                        return True
                    await asyncio.sleep(0.1)
        except sqlite3.Error as error:
            raise _cannot_write(self._path, error) from None
        return False

    def close(self) -> None:
        self._commit_all()
        with suppress(sqlite3.Error):  # whatever broke it has been told
            self.marks.note()
        self.broken = self.broken or CrowsError("crows is shutting down.")
        self.db.connection.close()
        self._database.close()
        self._lock.release()
