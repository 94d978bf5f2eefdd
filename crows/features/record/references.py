"""Which texts and stored files the rows refer to. Each is stored once, so one that a kept row holds has to stay."""

import hashlib
import json
import re
from collections.abc import Iterable

from crows.agent.approvals.approval import Proposal
from crows.agent.tools.actions import UNDECIDED, Action, WaitingCall
from crows.agent.tools.attachments import Attached
from crows.domain.items.trail import Step
from crows.engine.db import Stored
from crows.engine.feature import NEVER
from crows.engine.rows import Brief, Job
from crows.engine.store import DIGEST
from crows.engine.tx import OPEN, Db

FORGOTTEN = "(select id from lists where state = 'forgotten')"
IN_ARRAY = "in (select value from json_each(?))"
"""Its parameter is `as_array(numbers)`."""

_DOWNLOAD = re.compile(r"downloads/[\w.-]+")
_KEPT = f"in (select {NEVER} union select id from lists where state != 'forgotten')"
_TALKS_UNDER_WAY = f"""talk in (
    select talk from actions where {UNDECIDED} union select json_extract(brief, '$.talk') from jobs where {OPEN})"""


def as_array(numbers: Iterable[int]) -> str:
    return json.dumps(sorted(numbers))


class TextCollector(Db):
    """Reads rows only to learn which texts they refer to."""

    def __init__(self, db: Db) -> None:
        super().__init__(db.connection, db.features)
        self.numbers: set[int] = set()

    def recall(self, number: int) -> str:
        self.numbers.add(number)
        return ""

    def add_jobs(self, jobs: Iterable[Job]) -> set[int]:
        for job in jobs:
            self.brief(job, Brief.kinds[job.kind])
        return self.numbers


def texts_of(db: Db, row: type[Stored], condition: str, *parameters: object) -> set[int]:
    collector = TextCollector(db)
    collector.all(row, f"where {condition}", *parameters)
    return collector.numbers - {0}


def held_by(db: Db, lists: str, rows: Iterable[type[Stored]] = ()) -> set[int]:
    """The texts of the rows whose list meets this condition."""
    erasable = db.features.erasable
    return set[int]().union(*(texts_of(db, row, f"{erasable[row]} {lists}") for row in rows or erasable))


def first_stored_in(db: Db, steps: Iterable[int]) -> set[int]:
    return set(db.column(f"select id from texts where seq {IN_ARRAY}", as_array(steps)))


def steps_that_stored(db: Db, texts: Iterable[int]) -> set[int]:
    return set(db.column(f"select seq from texts where id {IN_ARRAY}", as_array(texts)))


def kept_texts(db: Db) -> set[int]:
    """What stays whatever is forgotten: the other lists, what is never erased, and what work under way needs."""
    collector = TextCollector(db)
    for proposal in db.all(Proposal, f"where {db.features.erasable[Proposal]} = {NEVER}"):
        for kind, brief in proposal.plan.items():
            collector.load(Brief.kinds[kind], brief)
    for row in (Step, Action, WaitingCall):
        collector.all(row, f"where {_TALKS_UNDER_WAY} and {db.features.erasable[row]} is null")
    return collector.add_jobs(db.open_jobs("1")) | held_by(db, _KEPT)


def files_in_use(db: Db) -> set[str]:
    """The digests in every row that is not forgotten, and in its texts: a mail's arguments pin its attachments."""
    found = _digests(db, f"select brief from jobs where {OPEN}")
    for row, todo in db.features.erasable.items():
        found |= _digests(db, f"select * from {row.table} where coalesce({todo}, 0) not in {FORGOTTEN}")
    found |= _attached_as_text(db, f"coalesce({db.features.erasable[Attached]}, 0) not in {FORGOTTEN}")
    texts = as_array(kept_texts(db) | held_by(db, "is null"))
    return found | _digests(db, f"""select body from texts where id {IN_ARRAY} and instr(body, '"digest"')""", texts)


def files_on_record(db: Db) -> set[str]:
    named = """select data from events where instr(data, '"digest"')"""
    pinned = """select body from texts where instr(body, '"digest"')"""
    return _digests(db, f"{named} union all {pinned}") | _attached_as_text(db, "1")


def _attached_as_text(db: Db, condition: str) -> set[str]:
    """The digests of attachments that came as text alone. Each is stored once a tool needs it as a file."""
    texts = db.column(f"select text from attachments where digest = '' and {condition}")
    return {hashlib.sha256(db.recall(text).encode()).hexdigest() for text in texts}


def downloads_of(db: Db, calls: str) -> set[str]:
    """The paths under which these calls saved tables. A download is not handed over, so only its output names it."""
    outputs = f"select output from actions where tool = 'read_page' and {calls}"
    named = db.column(f"select body from texts where id in ({outputs}) and instr(body, 'downloads/')")
    return {path for output in named for path in _DOWNLOAD.findall(output)}


def _digests(db: Db, sql: str, *parameters: object) -> set[str]:
    values = (value for row in db.connection.execute(sql, parameters) for value in row)
    return {digest for value in values if isinstance(value, str) for digest in DIGEST.findall(value)}
