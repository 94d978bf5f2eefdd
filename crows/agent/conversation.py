"""A thread as a crow sees it: what was said, what it read back, and what tools gave for earlier answers."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from itertools import groupby, pairwise
from zoneinfo import ZoneInfo

from crows.agent.tools import attachments
from crows.agent.tools.attachments import Attached
from crows.domain.items.trail import trail
from crows.domain.nests.talks import Talk
from crows.domain.nests.threads import Line, ReadBack
from crows.engine.rows import Thread
from crows.engine.tx import Db

_PLACES = 10_000
"""The places from one line to the next. Tools' results take the first half, and what was read back the second."""
_PAUSE_SECONDS = 6 * 3600
_KEPT_FROM_BEFORE = 8
_LOOKED_AT = 2000
_NO_END = 2**48


@dataclass(frozen=True)
class Entry:
    place: int
    speaker: str
    text: str
    line: int | None = None
    """None for what was read, from the platform or by a tool."""
    message: str | None = None
    at: float = 0

    def __str__(self) -> str:
        return f"{self.speaker}: {self.text}"


@dataclass(frozen=True)
class Conversation:
    thread: Thread
    first_line: int
    summary: str
    start: int
    """The place from which prompts hold it word for word."""
    entries: list[Entry]
    has_earlier: bool
    files: list[Attached]

    @property
    def has_read(self) -> bool:
        """Whether it holds words that nobody typed to the flock."""
        return bool(self.files or self.summary or any(entry.line is None for entry in self.entries))


def conversation_in(db: Db, number: int, last_line: int | None = None) -> Conversation:
    thread = db.get(Thread, number)
    first = _first_line(db, thread, last_line or _NO_END)
    opening = max(0, first * _PLACES - _PLACES // 2)
    summary, start = (thread.summary, thread.summed_to + 1) if thread.summed_to >= opening else ("", opening)
    files = [*(attachments.of_list(db, thread.list) if thread.list else ()), *attachments.of_thread(db, number, first)]
    once = {(file.digest or file.id): file for file in sorted(files, key=lambda file: -file.id)}
    entries = entries_of(db, number, start, (last_line or _NO_END) * _PLACES + 1)
    return Conversation(thread, first, summary, start, entries, bool(first or summary), [*once.values()][::-1])


def with_days(entries: Sequence[Entry], zone: ZoneInfo, now: float) -> list[Entry]:
    """Date what was said before today, as the person's chat does: its "tomorrow" is not ours."""
    today = datetime.fromtimestamp(now, zone).date()
    timed = ((entry, datetime.fromtimestamp(entry.at or now, zone)) for entry in entries)
    return [
        replace(entry, speaker=f"[{at:%a %d %b %Y}] {entry.speaker}") if at.date() < today else entry
        for entry, at in timed
    ]


def _first_line(db: Db, thread: Thread, last_line: int) -> int:
    """A DM's main line never ends, so there a long pause starts a new conversation, with a few lines of the last."""
    if thread.message or thread.root:
        return 0
    sql = "select id, at from lines where thread = ? and id <= ? order by id desc limit ?"
    newest = db.rows(sql, thread.id, last_line, _LOOKED_AT)
    pauses = (n for n, (later, earlier) in enumerate(pairwise(newest)) if later[1] - earlier[1] > _PAUSE_SECONDS)
    back = next(pauses, _LOOKED_AT) + _KEPT_FROM_BEFORE
    return int(newest[back][0]) if back + 1 < len(newest) else 0


def entries_of(db: Db, thread: int, start: int, end: int) -> list[Entry]:
    span = thread, start // _PLACES, end // _PLACES + 1
    lines = db.all(Line, "where thread = ? and id between ? and ? order by id", *span)
    entries = [Entry(line.id * _PLACES, line.speaker, line.text, line.id, line.message, line.at) for line in lines]
    read = db.all(ReadBack, "where thread = ? and line between ? and ? order by line, at, id", *span)
    for line, before in groupby(read, lambda one: one.line):
        first = line * _PLACES - _PLACES // 2
        entries += [Entry(n, one.speaker, one.text, None, one.message, one.at) for n, one in enumerate(before, first)]
    talks = db.all(Talk, "where thread = ? and line between ? and ? order by line, id", *span)
    for line, after in groupby(talks, lambda talk: talk.line):
        used = [(talk, step) for talk in after for step in trail(db, talk) if step.kind in ("tool", "summary")]
        entries += [
            Entry(n, f"({talk.crow} used {step.who or 'tools'})", step.text)
            for n, (talk, step) in enumerate(used, line * _PLACES + 1)
        ]
    return sorted((entry for entry in entries if start <= entry.place < end), key=lambda entry: entry.place)
