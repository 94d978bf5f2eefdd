"""An item's claim: take its next step, or take the claim away."""

from crows.agent.approvals.approval import void_pending
from crows.agent.tools.actions import drop_waiting_calls, open_action
from crows.domain.items.item import Item, enter
from crows.domain.nests.nest import is_stopped
from crows.engine.rows import of_kind
from crows.engine.tx import Tx
from crows.murders.briefs import SaveResult
from crows.murders.hosts import host_for


def proceed(tx: Tx, item: Item) -> None:
    """Take an item's next step. It follows from the rows alone, so it picks up where it left off after any pause."""
    if is_stopped(tx, item.nest):
        enter(tx, item, "queued")
    else:
        host_for(tx, item).step(tx)


def release(tx: Tx, item: Item, why: str) -> bool:
    """Take an item's claim away, so that later deliveries are dropped. False if an act or result is past recall."""
    action = open_action(tx, item)
    is_ending = tx.open_jobs(f"item = ? and (state = 'begun' or {of_kind(SaveResult)})", item.id)
    if is_ending or (action is not None and action.state == "underway"):
        return False
    tx.drop_jobs("item = ?", item.id)
    void_pending(tx, item, why)
    if action is not None and action.state == "approved":
        tx.update(action, state="cleared")
    elif action is not None and action.state == "running":
        drop_action(tx, item)
    return True


def drop_action(tx: Tx, item: Item) -> None:
    """Drop an item's open call, and those that waited behind it."""
    drop_waiting_calls(tx, item)
    if action := open_action(tx, item):
        tx.update(action, state="dropped")
