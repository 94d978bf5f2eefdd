"""The one writer: it takes inputs, commits their steps, and tells whoever waits that something changed."""

import asyncio
import sqlite3
from collections.abc import Callable
from contextlib import closing
from pathlib import Path

from filelock import FileLock, Timeout

from crows.clock import Clock
from crows.engine.checkpoint import checkpoint_if_upgraded
from crows.engine.db import STATEMENTS, open_database
from crows.engine.feature import Registry
from crows.engine.step import step
from crows.engine.tx import Db, Tx
from crows.errors import CrowsError
from crows.events.event import Input
from crows.events.loop import DeadlinePassed

_TRIES_AT_COMPACTING = 300


def open_reader(path: Path, features: Registry | None = None) -> Db:
    address = f"{path.resolve().as_uri()}?mode=ro"
    connection = sqlite3.connect(address, uri=True, isolation_level=None, cached_statements=STATEMENTS)
    return Db(connection, features or Registry())


def _cannot_write(path: Path, error: Exception) -> CrowsError:
    no_room = getattr(error, "sqlite_errorname", "").startswith(("SQLITE_FULL", "SQLITE_IOERR"))
    advice = " The disk may be full: free some space, and start crows again." if no_room else ""
    return CrowsError(f"Cannot write to {path}: {error}. What it holds is safe.{advice}")


class Taken(CrowsError):
    """Another process runs the loop."""


class Loop:
    def __init__(self, path: Path, features: Registry, clock: Clock) -> None:
        self._lock = FileLock(path.with_suffix(".lock"))
        try:
            path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            self._lock.acquire(timeout=0)
        except Timeout:
            raise Taken(
                f"Another crows process is using {path}. Stop it first, or give this one its own CROWS_HOME."
            ) from None
        except OSError as error:
            raise CrowsError(f"Cannot write in {path.parent}: {error.strerror}. Check CROWS_HOME.") from None
        try:
            self._database = open_database(path)
            self.tx = Tx(self._database.conn, features)
            checkpoint_if_upgraded(self.tx)
        except BaseException as error:
            self._lock.release()
            raise _cannot_write(path, error) if isinstance(error, sqlite3.Error) else error from None
        self.clock = clock
        self.db = open_reader(path, features)
        self.home = path.parent
        self.broken: CrowsError | None = None
        self._path = path
        self._waiting: list[tuple[Input, float, asyncio.Future[str | None]]] = []
        self._changed = asyncio.Event()

    def submit(self, event: Input) -> asyncio.Future[str | None]:
        """Queue an input. The future gives any private reply after the commit. Cancelling it undoes nothing."""
        running = asyncio.get_running_loop()
        if not self._waiting:
            running.call_soon(self._commit)
        done: asyncio.Future[str | None] = running.create_future()
        self._waiting.append((event, self.clock.now(), done))
        return done

    def _commit(self) -> None:
        """Commit the waiting inputs with one fsync. Nothing here awaits, so no other task sees half a step."""
        batch, self._waiting = self._waiting, []
        if not batch:
            return
        try:
            if self.broken:
                raise self.broken
            self.tx.execute("begin immediate")
            replies = [step(self.tx, event, now) for event, now, _ in batch]
            self.tx.execute("commit")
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

    @property
    def busy(self) -> bool:
        return bool(self._waiting)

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
        known = self.db.features.deadlines
        due = self.db.rows("select kind, subject from deadlines where at <= ? order by at", self.clock.now())
        passed = [self.submit(DeadlinePassed(kind=kind, subject=subject)) for kind, subject in due if kind in known]
        await asyncio.gather(*passed, return_exceptions=True)  # a broken database is reported through `changed`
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
        self._commit()
        self.broken = self.broken or CrowsError("crows is shutting down.")
        self.db.connection.close()
        self._database.close()
        self._lock.release()
