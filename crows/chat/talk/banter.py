"""Banter: now and then a crow reacts to another's finished work."""

from crows.chat.talk.turn import TalkTurn, give_turn
from crows.domain.items.item import ACTIVE, FINISHED, Item, TodoList, is_active
from crows.domain.nests.members import members
from crows.domain.nests.nest import Nest
from crows.domain.nests.threads import Line
from crows.engine.rows import BANTER_RANK, Job, of_kind
from crows.engine.tx import Db, Tx
from crows.events.work import ItemChanged

_BACKLOG = 5


def remark_on_result(tx: Tx, event: ItemChanged) -> None:
    if event.state in ACTIVE:
        return
    is_over = not is_active(tx, event.list)
    if is_over:
        _fall_silent(tx, event.list)
    item = tx.get(Item, event.item)
    if event.state not in FINISHED or item.ticked:
        return
    nest = tx.get(Nest, item.nest)
    tx.update(nest, finished=nest.finished + 1)
    every = 1 if nest.banter == "lively" else tx.settings.room.items_a_remark
    due = (nest.finished - 2) % every == 0  # from the second, so that a short list gets its remark
    if nest.banter == "off" or item.thread is None or not due or is_over or tx.get(TodoList, item.list).reported:
        return
    # Only a flier speaks unprompted. The reviewer has had its say.
    crows = [c for c in members(tx, nest.id) if c.is_at_least("flier") and c.name not in (item.owner, item.reviewer)]
    result = tx.first(Line, "where thread = ? and speaker = ? order by id desc", item.thread, item.owner)
    if crows and result is not None:
        crow = crows[-1 - nest.finished // every % len(crows)]
        give_turn(tx, TalkTurn(crow=crow.name, thread=item.thread, cue="banter", line=result.id))


def _fall_silent(tx: Tx, todo: int) -> None:
    """Drop the remarks that would trail a list's report, before they are paid for if that is still possible."""
    tx.drop_jobs(f"list = ? and {of_kind(TalkTurn)} and json_extract(brief, '$.cue') = 'banter'", todo)
    for post in tx.column("select id from posts where state = 'waiting' and list = ? and rank = ?", todo, BANTER_RANK):
        tx.withdraw(post)


def is_unwelcome(db: Db, job: Job, *, finds_fault: bool) -> bool:
    """Whether to drop a remark that has been written. Finding faults is for the review, which saw all of the task."""
    backlog = db.value("select count(*) from posts where nest = ? and state = 'waiting'", job.nest)
    return finds_fault or backlog > _BACKLOG or bool(db.value("select reported from lists where id = ?", job.list))
