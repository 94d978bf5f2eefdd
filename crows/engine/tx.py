"""What a rule is handed: the database inside one step, and the ways to say what follows."""

import json
import sqlite3
from collections import deque
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, TypeVar, cast

from crows.engine.db import Reader, Stored, Writer
from crows.engine.feature import Registry
from crows.engine.rows import WITHDRAWN, Brief, Job, PostRow
from crows.events.event import Event, Fact
from crows.events.loop import Started
from crows.settings import Settings

B = TypeVar("B", bound=Brief)

OPEN = "state in ('queued', 'begun')"  # spelled as in the partial index, or SQLite will not use it
_NEXT_TURN = "select coalesce(max(turn), 0) + 1 from posts"


@dataclass
class Setup:
    """The last `Started`, parsed. Rules learn settings from here alone, so that the log explains every step."""

    seq: int
    started: Started
    settings: Settings
    parsed: dict[str, Any] = field(default_factory=dict)
    """Where a feature keeps its own reading of `started`."""


class Db(Reader):
    """The committed state, read-only."""

    def __init__(self, connection: sqlite3.Connection, features: Registry) -> None:
        super().__init__(connection)
        self.features = features
        self._setup: Setup | None = None

    @property
    def setup(self) -> Setup:
        seq = self._setup_seq()
        if self._setup is None or self._setup.seq != seq:
            started = self.load(Started, json.loads(self.value("select data from events where seq = ?", seq)))
            self._setup = Setup(seq, started, Settings.model_validate(started.settings))
        return self._setup

    def _setup_seq(self) -> int:
        return cast(int, self.value("select seq from setup"))

    @property
    def settings(self) -> Settings:
        return self.setup.settings

    def brief(self, job: Job | int, kind: type[B]) -> B:
        return self.load(kind, (self.get(Job, job) if isinstance(job, int) else job).brief)

    def open_jobs(self, clause: str, *parameters: object) -> list[Job]:
        return self.all(Job, f"where {OPEN} and {clause}", *parameters)


class Owned(Db):
    """A connection of the process that runs the loop, which is the only one that can change the setup."""

    _known_setup = 0

    def _setup_seq(self) -> int:
        self._known_setup = self._known_setup or super()._setup_seq()
        return self._known_setup

    def look_again(self) -> None:
        """Say that the setup may have changed."""
        self._known_setup = 0


class Tx(Owned, Writer):
    def __init__(self, connection: sqlite3.Connection, features: Registry) -> None:
        super().__init__(connection, features)
        self.now = 0.0
        self.must_scrub = False
        """Whether a rule has deleted words that may not stay in the write-ahead log."""
        self.touched: set[tuple[int, int]] = set()
        """The nests and lists that this step concerns, by which the log is searched and erased. 0 is no list."""
        self.replies: list[str] = []
        self.unruled: deque[Event] = deque()

    def begin(self, event: Event, now: float) -> None:
        self.look_again()  # it changes only as a `Started` is admitted, which is before any rule runs
        self.now, self.replies, self.unruled = now, [], deque([event])
        self.touched, self.seq = set(), self.value("select coalesce(max(seq), 0) + 1 from events")
        self._log(event, cause=None)
        for table in ("job", "post"):
            if number := getattr(event, table, None):
                todo = "coalesce(list, (select list from threads where id = thread), 0)"
                self.touched.update(self.rows(f"select nest, {todo} from {table}s where id = ?", number))

    def touch_lists(self, lists: Iterable[int]) -> None:
        for todo in lists:
            self.touched.update(self.rows("select nest, id from lists where id = ?", todo))

    def touch(self, row: Stored) -> None:
        if nest := getattr(row, "nest", None):
            self.touched.add((nest, getattr(row, "list", None) or 0))
        elif thread := getattr(row, "thread", None):
            self.touched.update(self.rows("select nest, coalesce(list, 0) from threads where id = ?", thread))

    def end(self) -> None:
        self.connection.executemany("insert into touches values (?, ?, ?)", [(*one, self.seq) for one in self.touched])

    def record(self, fact: Fact) -> None:
        """Log a fact. Its rules run later in this step, after those of every earlier event."""
        self._log(fact, cause=self.seq)
        self.unruled.append(fact)

    def _log(self, event: Event, cause: int | None) -> None:
        sql = "insert into events (at, type, cause, data) values (?, ?, ?, ?)"
        self.execute(sql, self.now, event.type_name(), cause, json.dumps(self.dump(event)))

    def reply(self, text: str) -> None:
        """Answer the person behind this input, privately."""
        self.replies.append(text)

    def post(self, post: PostRow) -> PostRow:
        post.at, post.turn = self.now, self.next_turn()
        return self.add(post)

    def redraw(self, post: int | None) -> None:
        """Have a post shown again as it now stands. Redraws of one that is still waiting are merged."""
        self.execute("update posts set version = version + 1 where id = ?", post)
        sql = f"update posts set state = 'waiting', turn = ({_NEXT_TURN}) where id = ? and state = 'delivered'"
        self.execute(sql, post)

    def withdraw(self, post: int | None) -> None:
        """Do not send a post after all, unless it is already out. It may be, with no record of that yet."""
        state = "iif(state = 'waiting' and live is not null, state, 'dropped')"
        sql = f"update posts set state = {state}, held = 0, rank = ? where id = ? and message is null"
        self.execute(sql, WITHDRAWN, post)

    def next_turn(self) -> int:
        return int(self.value(_NEXT_TURN))

    def queue(
        self,
        brief: Brief,
        nest: int,
        *,
        list: int | None = None,
        item: int | None = None,
        thread: int | None = None,
        rank: int,
        once: bool = False,
    ) -> None:
        """Queue a job. The lowest rank runs first."""
        kind, data = brief.stored_as, self.dump(brief)
        where = {"nest": nest, "list": list, "item": item, "thread": thread}
        self.add(
            Job.model_validate(where | {"kind": kind, "brief": data, "lane": brief.lane, "rank": rank, "once": once})
        )

    def drop_jobs(self, clause: str, *parameters: object) -> None:
        """Cancel jobs, running ones too. One that has begun to act outward runs on, and its outcome counts."""
        sql = f"update jobs set state = 'dropped' where {OPEN} and state = 'queued' and {clause}"
        self.execute(sql, *parameters)

    def set_deadline(self, kind: str, subject: int, at: float) -> None:
        assert kind in self.features.deadlines, f"no feature declares the deadline {kind}"
        self.execute("insert or replace into deadlines values (?, ?, ?)", kind, subject, at)

    def clear_deadline(self, kind: str, subject: int) -> None:
        self.execute("delete from deadlines where kind = ? and subject = ?", kind, subject)
