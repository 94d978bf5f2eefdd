"""Stop and resume, for one nest or for all of them."""

import json
from collections.abc import Collection, Mapping

from crows.domain.nests.nest import Nest, is_stopped
from crows.domain.nests.speech import announce
from crows.domain.spend.warnings import find_direct_owner, is_news
from crows.engine.rows import Job
from crows.engine.tx import Db, Tx
from crows.events.loop import JobHeld
from crows.events.views import Button
from crows.events.work import NestResumed, NestStopped


def set_stopped(tx: Tx, nest: Nest, stopped: bool, by: str) -> None:
    was = is_stopped(tx, nest.id)
    tx.update(nest, stopped=stopped)
    _follow(tx, nest.id, was, by)


def set_parked(tx: Tx, nest: Nest, reason: str) -> None:
    """Park a nest, or with no reason unpark it. It is like a stop, but nothing is sent, and it lifts by itself."""
    was = is_stopped(tx, nest.id)
    tx.update(nest, parked=reason)
    _follow(tx, nest.id, was, "a lost channel")


def set_all_stopped(tx: Tx, stopped: bool, by: str) -> None:
    """Stop or resume every nest. Lifting this stop leaves a nest's own in force."""
    before = {nest: is_stopped(tx, nest) for nest in tx.column("select id from nests order by id")}
    tx.execute("delete from halts")
    if stopped:
        tx.execute("insert into halts values (1)")
    for nest, was in before.items():
        _follow(tx, nest, was, by)


def find_behind(db: Db, channels: Mapping[str, Collection[str]]) -> list[int]:
    """The nests that a stop would halt if it was missed in these channels. In an owner's DM it may be `stop all`."""
    clause = "where platform = ? and channel in (select value from json_each(?))"
    nests = [
        nest for name, some in channels.items() if some for nest in db.all(Nest, clause, name, json.dumps([*some]))
    ]
    if any(find_direct_owner(db, nest) for nest in nests):
        return db.column("select id from nests")
    return [nest.id for nest in nests]


def tell_of_hold(tx: Tx, event: JobHeld) -> None:
    job = tx.get(Job, event.job)
    if job.state == "queued" and is_news(tx, f"N{job.nest} held {tx.now // 3600}"):
        text = (
            "What was approved here has not gone out yet. I was cut off, and cannot yet read what I missed, "
            "which might be a stop. It goes as soon as I can."
        )
        announce(tx, job.nest, text, [Button(label="Stop", action="stop")])


def _follow(tx: Tx, nest: int, was: bool, by: str) -> None:
    stopped = is_stopped(tx, nest)
    if stopped == was:
        return
    # Boards and cards already out are still edited, so that they do not lie. Anything new waits.
    unsent = "nest = ? and state = 'waiting' and message is null"
    tx.execute(f"update posts set held = ? where {unsent} and live is not 'board'", stopped, nest)
    if stopped:
        tx.execute(f"update posts set state = 'dropped' where {unsent} and rank = 2", nest)  # banter does not keep
        tx.drop_jobs("nest = ? and (lane = 'model' or (item is not null and rank > 0))", nest)  # 0 saves a result
    tx.record(NestStopped(nest=nest, by=by) if stopped else NestResumed(nest=nest, by=by))
