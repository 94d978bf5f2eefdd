"""An item's claim: take its next step, or take the claim away."""

from crows.agent.approvals.approval import ask_approval, void_pending
from crows.agent.tools.actions import open_action
from crows.domain.flock import roster, trials
from crows.domain.items.item import Item, enter
from crows.domain.nests import members
from crows.domain.nests.nest import is_stopped
from crows.engine.tx import Tx
from crows.features.workshop.events import CraftDue
from crows.murders.briefs import ReviewTurn, WorkTurn, rank
from crows.murders.resting import block


def proceed(tx: Tx, item: Item) -> None:
    """The next step follows from the rows alone, so an item picks up where it left off after any pause."""
    action = open_action(tx, item)
    if is_stopped(tx, item.nest):
        enter(tx, item, "queued")
    elif item.craft:
        enter(tx, item, "working")
        tx.record(CraftDue(item=item.id))
    elif action is not None and action.state == "cleared":
        enter(tx, item, "asking", post=ask_approval(tx, item, action).card)
    elif action is not None or item.unreviewed:
        reviewer = roster.first(tx, "reviewer").name
        enter(tx, item, "reviewing")
        brief = ReviewTurn(crow=reviewer, action=action.id if action else None)
        tx.queue(brief, item.nest, list=item.list, item=item.id, rank=rank(item))
    else:
        _take_turn(tx, item)


def _take_turn(tx: Tx, item: Item) -> None:
    owner, crow = (members.worker_named(tx, item.nest, name) for name in (item.owner, item.holder))
    most = trials.for_item(tx, owner, item.id).limits.turns or tx.settings.work.turns
    if item.turns >= most:
        block(tx, item, "stall", f"It used all of its {most} turns (work.turns) without finishing.", crow=owner.name)
        return
    enter(tx, item, "working", turns=item.turns + 1, owner=owner.name, helper=item.helper and crow.name)
    tx.queue(WorkTurn(crow=crow.name), item.nest, list=item.list, item=item.id, rank=rank(item))


def release(tx: Tx, item: Item, why: str) -> bool:
    """Whatever its holder delivers afterwards is dropped. False if an approved action is past recall."""
    action = open_action(tx, item)
    if tx.open_jobs("item = ? and state = 'begun'", item.id) or (action is not None and action.state == "underway"):
        return False
    tx.drop_jobs("item = ?", item.id)
    void_pending(tx, item, why)
    if action is not None and action.state in ("approved", "running"):
        tx.update(action, state="cleared" if action.state == "approved" else "dropped")
    return True


def drop_action(tx: Tx, item: Item) -> None:
    if action := open_action(tx, item):
        tx.update(action, state="dropped")
