"""Feed the recorded inputs through the rules again, with no model and no network, and compare what follows."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from itertools import groupby, zip_longest
from typing import Any

from crows.engine.checkpoint import restore
from crows.engine.db import scratch_database
from crows.engine.feature import Registry
from crows.engine.step import set_aside, step
from crows.engine.tx import Db, Tx
from crows.errors import CrowsError
from crows.events.event import Event, Input, event_types
from crows.events.loop import InputSetAside

_PAGE = 500


@dataclass(frozen=True)
class Logged:
    seq: int
    at: float
    input: int | None
    """For a fact, the input that led to it."""
    event: Event

    def as_json(self) -> dict[str, Any]:
        head = {"seq": self.seq, "at": self.at, "type": self.event.type_name(), "input": self.input}
        return head | self.event.model_dump(mode="json")


@dataclass(frozen=True)
class Replayed:
    since: int
    events: int
    difference: tuple[Logged | None, Logged | None] | None = None
    """What was recorded, and what came instead."""


_types = cache(event_types)  # by the time that a log is read, the features have imported every kind


def read_log(db: Db, condition: str = "1", *parameters: object, after: int = 0) -> Iterator[Logged]:
    """Read the log a page at a time, so that a reader who pauses holds nothing up."""
    types, seq = _types(), after
    sql = f"select seq, at, cause, type, data from events where ({condition}) and seq > ? order by seq limit {_PAGE}"
    while page := db.rows(sql, *parameters, seq):
        for seq, at, cause, kind, data in page:
            if kind not in types:
                raise CrowsError(
                    f"Event {seq} of the log is a {kind!r}, which no feature here declares, or is damaged."
                )
            try:
                event = db.load(types[kind], json.loads(data))
            except (KeyError, ValueError):
                raise CrowsError(f"Event {seq} of the log is damaged. Restore the database from a backup.") from None
            yield Logged(seq, at, cause, event)
        if len(page) < _PAGE:
            return


def replay(source: Db, features: Registry) -> Replayed:
    scratch = Tx(scratch_database().conn, features)
    source.connection.execute("begin")  # one view of a database that may be in use
    try:
        scratch.execute("begin")
        since, events = restore(source, scratch), 0
        for _, group in groupby(read_log(source, after=since), key=lambda one: one.input or one.seq):
            recorded = list(group)
            _feed(scratch, recorded[0])
            for pair in zip_longest(recorded, read_log(scratch, after=since + events)):
                if pair[0] != pair[1]:
                    return Replayed(since, events, pair)
                events += 1
        return Replayed(since, events)
    finally:
        source.connection.rollback()
        scratch.connection.close()


def _feed(scratch: Tx, logged: Logged) -> None:
    event = logged.event
    if isinstance(event, InputSetAside):
        original = _types()[event.input_type].model_validate_json(event.payload)
        assert isinstance(original, Input)
        set_aside(scratch, original, event, logged.at)
    elif isinstance(event, Input):
        step(scratch, event, logged.at)
