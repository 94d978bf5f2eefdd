"""One step: record an input, run its rules and those of every fact that follows. All of it happens, or none."""

import logging
import sqlite3

from crows.engine.damage import damage_behind
from crows.engine.feature import Rule
from crows.engine.rows import WITHDRAWN, Job, PostRow
from crows.engine.tx import Tx
from crows.events.event import Event, Input
from crows.events.loop import (
    DeadlinePassed,
    InputSetAside,
    JobBegun,
    JobFailed,
    Outcome,
    PostDelivered,
    PostFailed,
    Started,
)
from crows.events.people import Gesture
from crows.events.views import Part, Reply

BROKEN = "Something went wrong inside crows. The details are in crows.log."

log = logging.getLogger(__name__)


def step(tx: Tx, event: Input, now: float) -> str | None:
    """Record an input and run its rules, inside the caller's transaction. Return any private reply."""
    try:
        _attempt(tx, event, now)
    except _Broken as broken:
        log.error("A rule failed on %s; the input is set aside.", event.type_name(), exc_info=broken.__cause__)
        job = event.job if isinstance(event, Outcome) else None
        aside = InputSetAside(
            input_type=event.type_name(), payload=event.model_dump_json(), error=repr(broken.__cause__), job=job
        )
        set_aside(tx, event, aside, now)
        return "Something went wrong inside crows, and that was not done. It is kept in the log."
    if any(isinstance(reply, Reply) for reply in tx.replies):  # so that its buttons are kept
        return Reply(
            [part for one in tx.replies for part in (one.parts if isinstance(one, Reply) else [Part(text=one)])]
        )
    return "\n\n".join(tx.replies) or None


def set_aside(tx: Tx, event: Input, aside: InputSetAside, now: float) -> None:
    tx.now = now
    if not isinstance(event, Started):  # the settings in force must be an event that is in the log
        _admit(tx, event)  # or the same job, post or deadline would bring it back for ever
    _attempt(tx, aside, now)


def tell_job_kind(tx: Tx, event: Outcome) -> None:
    """The rule that hands a job's failure to its kind."""
    kind = tx.features.jobs.get(tx.get(Job, event.job).kind)
    if kind is not None and kind.failed is not None:
        kind.failed(tx, event)


def meet_deadline(tx: Tx, event: DeadlinePassed) -> None:
    tx.features.deadlines[event.kind](tx, event.subject)


class _Broken(Exception):
    pass


def _attempt(tx: Tx, event: Input, now: float) -> None:
    tx.execute("savepoint step")
    try:
        tx.begin(event, now)
        wanted = _admit(tx, event)
        if isinstance(event, InputSetAside):
            tx.unruled.extendleft(_as_failure(tx, event))
        before = tx.connection.total_changes
        while wanted and tx.unruled:
            current = tx.unruled.popleft()
            for rule in tx.features.rules.get(type(current), ()):
                _run_isolated(tx, rule, current) if isinstance(event, InputSetAside) else rule(tx, current)
        if isinstance(event, Gesture) and tx.connection.total_changes == before and not tx.replies:
            tx.execute("rollback to step")  # people talking among themselves are none of our business
        else:
            tx.end()
    except Exception as error:
        if _is_the_disks_fault(error):
            raise
        tx.execute("rollback to step")
        tx.execute("release step")
        raise _Broken from error
    tx.execute("release step")


def _is_the_disks_fault(error: Exception) -> bool:
    cannot_write = isinstance(error, sqlite3.OperationalError) and error.sqlite_errorcode != sqlite3.SQLITE_ERROR
    return cannot_write or damage_behind(error) is not None


def _run_isolated(tx: Tx, rule: Rule, event: Event) -> None:
    """Run a rule while a fault is being reported. If it raises it is undone alone, so the others still tell of it."""
    unruled = tx.unruled.copy()
    tx.execute("savepoint rule")
    try:
        rule(tx, event)
    except Exception as error:
        if _is_the_disks_fault(error):
            raise
        log.exception("Reporting that failed too.")
        tx.execute("rollback to rule")
        tx.unruled = unruled
    tx.execute("release rule")


def _as_failure(tx: Tx, event: InputSetAside) -> list[JobFailed]:
    """Turn an outcome that cannot be taken in into a failure, for whoever waits. An outward job may have acted."""
    if event.job is None:
        return []
    return [JobFailed(job=event.job, cause="unknown" if tx.get(Job, event.job).once else "fault", reason=BROKEN)]


def _admit(tx: Tx, event: Input) -> bool:
    """Do the loop's own book-keeping. False means a repeat or a late arrival, for which no rule runs."""
    match event:
        case Gesture(place=place):
            sql = "insert or ignore into gestures values (?, ?, ?)"
            return tx.execute(sql, place.platform, place.channel, event.key) > 0
        case Outcome():
            sql = "update jobs set state = 'finished' where id = ? and state in ('queued', 'begun')"
            return tx.execute(sql, event.job) > 0
        case JobBegun():
            return tx.execute("update jobs set state = 'begun' where id = ? and state = 'queued'", event.job) > 0
        case DeadlinePassed():
            sql = "delete from deadlines where kind = ? and subject = ? and at <= ?"
            return tx.execute(sql, event.kind, event.subject, tx.now) > 0
        case PostDelivered():
            _note_delivery(tx, event)
        case PostFailed():
            post = tx.get(PostRow, event.post)
            tx.update(post, state="delivered" if post.message else "dropped" if post.rank == WITHDRAWN else "failed")
        case Started():
            tx.execute("insert or replace into setup values (1, ?)", tx.seq)
    return True


def _note_delivery(tx: Tx, event: PostDelivered) -> None:
    post = tx.get(PostRow, event.post)
    state = "waiting" if post.version > event.version else "delivered"
    # A post that changes faster than it can be edited goes to the back each time, so it cannot starve the rest.
    turn = tx.next_turn()
    # A stop may have held it while it was on its way. Now that it is out, its edits must not wait.
    tx.update(post, state=state, turn=turn, message=event.messages[-1], link=event.link, held=False)
    tx.execute("update threads set message = ? where root = ? and message is null", event.messages[0], post.id)
    for message in event.messages:
        tx.execute("insert or ignore into messages values (?, ?, ?)", post.nest, message, post.id)
