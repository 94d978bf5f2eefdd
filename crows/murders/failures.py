"""A job that gave up must not leave its items, or the person who asked, waiting."""

from crows.agent.tools.actions import IN_DOUBT, open_action
from crows.domain.flock import roster
from crows.domain.items.item import Item, enter
from crows.domain.items.trail import add_tool_step
from crows.domain.nests.speech import announce
from crows.domain.spend.cap import tell_of_cap
from crows.engine.rows import Job
from crows.engine.step import BROKEN
from crows.engine.tx import Tx
from crows.events.loop import InputSetAside, JobFailed
from crows.events.views import Button
from crows.murders.claim import release
from crows.murders.resting import block


def fail_items(tx: Tx, job: Job, items: list[Item], event: JobFailed) -> None:
    if event.cause == "outage":
        _park_nest(tx, job.nest, event.reason)
        return
    if event.cause == "cap":
        tell_of_cap(tx, job.nest, event.reason)
    for item in items:
        release(tx, item, "the item failed")
        if event.cause == "cap":
            enter(tx, item, "blocked", block="cap", reason=event.reason, turns=max(0, item.turns - 1))
        elif event.cause == "unknown":
            block_as_unknown(tx, item, event.reason)
        elif event.cause == "barred" and item.thread is not None:
            block(tx, item, "review", event.reason, crow=roster.first(tx, "reviewer").name)
        elif len(items) == 1:
            block(tx, item, "fault", event.reason, crow=item.holder or roster.first(tx, "triager").name)
        else:
            enter(tx, item, "failed", block="fault", reason=event.reason)  # the board and the report offer Retry


def block_as_unknown(tx: Tx, item: Item, why: str) -> None:
    if action := open_action(tx, item):
        tx.update(action, state="cleared", output=f"{IN_DOUBT}, so this may already have happened.")
        if action.call:  # or its crow would be told that it was not carried out
            add_tool_step(tx, item, action.tool, action.shown, True, action.output, action.call)
    reason = f"Outcome unknown: {why.rstrip('.')}. Check whether it happened before you retry."
    block(tx, item, "stall", reason, crow=item.holder)


def _park_nest(tx: Tx, nest: int, reason: str) -> None:
    """Fail a nest's active items at an outage, and say it once, since every other call would fail the same way."""
    accepted = "(select state from lists where id = list) = 'accepted'"
    approved = "exists (select 1 from actions where item = items.id and state in ('approved', 'underway'))"
    clause = f"where nest = ? and state in ('queued', 'working', 'reviewing') and {accepted} and not {approved}"
    for item in tx.all(Item, f"{clause} order by id", nest):
        if release(tx, item, "the model is out of reach"):
            enter(tx, item, "failed", block="outage", reason=reason)
    tx.drop_jobs("nest = ? and lane = 'model' and list is not null", nest)
    announce(tx, nest, reason, [Button(label="Retry", action="retry", style="primary")])


def fail_item(tx: Tx, event: JobFailed) -> None:
    job = tx.get(Job, event.job)
    if job.item is not None:
        fail_items(tx, job, [tx.get(Item, job.item)], event)


def fail_item_of_input(tx: Tx, event: InputSetAside) -> None:
    """Fail the item of an input that was set aside: the last resort, where even the rules for a failed job raised."""
    item = tx.first(Item, "where id = (select item from jobs where id = ?)", event.job)
    if item is None or item.state not in ("working", "reviewing") or tx.open_jobs("item = ?", item.id):
        return
    if release(tx, item, "the item failed"):
        block(tx, item, "fault", BROKEN, crow=item.holder)
