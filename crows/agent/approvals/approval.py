"""An approval's life: asked, delivered, and closed exactly once."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Generic, Literal

from crows.agent.approvals.doubts import RESTORED, came_before, doubt, is_doubted, is_read_again, message_of_step
from crows.agent.tools.access import is_owners_alone
from crows.agent.tools.actions import Action
from crows.domain.flock import roster
from crows.domain.items.item import Item
from crows.domain.items.trail import Owner
from crows.domain.nests.nest import TERMINAL, Nest, is_owner, may_approve
from crows.engine.db import Stored
from crows.engine.rows import Brief, PostRow
from crows.engine.tx import B, Db, Tx
from crows.events.loop import PostDelivered, PostFailed
from crows.events.operation import ClockSetBack
from crows.events.people import Person
from crows.events.text import Text
from crows.events.views import Card
from crows.events.work import ApprovalAsked, ApprovalClosed, NestResumed, NestStopped
from crows.wording import join

Verdict = Literal["pending", "approved", "rejected", "expired", "voided", "undelivered"]


class Approval(Stored):
    table = "approvals"
    json_columns = ("requester",)

    action: int | None = None
    item: int | None = None
    proposal: int | None = None
    """The proposal that it asks about, in place of an action: something that no item awaits, such as a flock change."""
    requester: Person
    nest: int
    card: int | None = None
    verdict: Verdict = "pending"
    deadline: float | None = None
    """When it expires. Set on delivery, since nobody can be late for a card that they could not see."""
    closed_at: float | None = None
    by: str = ""
    reason: Text = ""

    @property
    def code(self) -> str:
        return f"A{self.id}"

    @property
    def is_from_before_restore(self) -> bool:
        return self.verdict == "voided" and self.reason == RESTORED


class Proposal(Stored):
    table = "proposals"
    json_columns = ("plan",)

    nest: int
    thread: int | None
    crow: str
    title: str
    details: Text
    plan: dict[str, Any]
    """What a yes sets going: one brief, under its stored name."""
    for_owner: bool = True
    lapsed: bool = False
    """Whether it was withdrawn for good, and so can never be asked again."""


@dataclass(frozen=True)
class ProposalKind(Generic[B]):
    """What follows the card for one kind of plan."""

    plan: type[B]
    closed: Callable[[Tx, Approval, Proposal, B], None]
    redraw: Callable[[Db, Card, B], Card] | None = None
    """Adds to the card, as it is sent, any text that no row may hold."""


def as_plan(tx: Tx, plan: Brief) -> dict[str, Any]:
    return {plan.stored_as: tx.dump(plan)}


def find_plan(db: Db, proposal: Proposal) -> tuple[ProposalKind[Any], Brief] | None:
    """A proposal's plan with its kind, unless its feature is off."""
    kinds = [kind for kind in db.features.declared(ProposalKind) if kind.plan.stored_as in proposal.plan]
    return next(((kind, db.load(kind.plan, proposal.plan[kind.plan.stored_as])) for kind in kinds), None)


def is_for_owner(db: Db, approval: Approval) -> bool:
    if approval.proposal is None:
        return is_owners_alone(db, db.value("select tool from actions where id = ?", approval.action))
    return db.get(Proposal, approval.proposal).for_owner


def _who_decides(db: Db, approval: Approval) -> Person | None:
    platform = db.get(Nest, approval.nest).platform
    if not is_for_owner(db, approval) or is_owner(db, platform, approval.requester):
        return approval.requester
    owners = (entry.partition(":") for entry in db.settings.owners)
    return next((Person(id=number, name="an owner") for there, _, number in owners if there == platform), None)


def who_may_answer(db: Db, approval: Approval) -> str:
    if is_for_owner(db, approval):
        return "an owner"
    people = (approval.requester, *db.get(Nest, approval.nest).approvers)
    return join([*dict.fromkeys(person.name for person in people), "an owner"], "or")


def find_by_card(db: Db, post: PostRow | None) -> Approval | None:
    return db.get(Approval, post.subject) if post is not None and post.live == "card" else None


def newest_for(db: Db, proposal: int | None) -> Approval | None:
    return db.first(Approval, "where proposal = ? order by id desc", proposal)


def ask_approval(tx: Tx, row: Owner, action: Action, requester: Person, *, granted: bool) -> Approval:
    """Put up a card for an action of an item or a talk. Under a standing grant it is approved with no card."""
    approval = Approval(action=action.id, item=action.item, nest=row.nest, requester=requester)
    if granted:
        _close(tx, _add(tx, approval), "approved", "a standing grant")
        return approval
    return _put_up(
        tx, approval, PostRow(nest=row.nest, speaker=action.crow, thread=row.thread, list=row.list, item=action.item)
    )


def holds_grant(db: Db, nest: int, crow: str, tool: str) -> bool:
    standing = f"{crow} {tool}" in db.get(Nest, nest).standing
    return standing and not is_owners_alone(db, tool) and roster.named(db, crow).is_at_least("veteran")


def ask_proposal(tx: Tx, proposal: Proposal, requester: Person, *, granted: bool = False) -> Approval:
    """Put up a card for a proposal. Under a standing grant it is shown closed, so the nest still sees what was done."""
    if is_doubted(tx, "thread", proposal.thread) or is_read_again(tx, message_of_step(tx)):
        doubt(tx, "proposal", proposal.id)
    approval = Approval(proposal=proposal.id, nest=proposal.nest, requester=requester)
    _put_up(tx, approval, PostRow(nest=proposal.nest, speaker=proposal.crow, thread=proposal.thread), ping=not granted)
    if granted:
        _close(tx, approval, "approved", "a standing grant")
    return approval


def _add(tx: Tx, approval: Approval) -> Approval:
    """Number a card. After a restore the numbers leap, since the lost time's cards are still there to be pressed."""
    if tx.add(approval).id < (first := tx.value("select coalesce(max(first_card), 0) from restores")):
        tx.execute("update approvals set id = ? where id = ?", first, approval.id)
        approval.id = first
    return approval


def _put_up(tx: Tx, approval: Approval, card: PostRow, *, ping: bool = True) -> Approval:
    card.ping = _who_decides(tx, approval) if ping else None
    card.live, card.subject, card.rank = "card", _add(tx, approval).id, 0
    tx.update(approval, card=tx.post(card).id)
    tx.record(ApprovalAsked(approval=approval.id, action=approval.action))
    return approval


def decide(tx: Tx, approval: Approval, person: Person, yes: bool, reason: str = "") -> None:
    """Apply a person's answer to a card. This is the one gate for buttons, reactions and phrases."""
    nest = tx.get(Nest, approval.nest)
    if not (
        is_owner(tx, nest.platform, person)
        if is_for_owner(tx, approval)
        else may_approve(tx, nest, approval.requester, person)
    ):
        tx.reply(f"Only {who_may_answer(tx, approval)} can answer {approval.code}, so that did not count.")
        return
    if approval.verdict == "pending" and approval.deadline is not None and tx.now >= approval.deadline:
        _close(tx, approval, "expired")  # the sweep has not come round yet
    if approval.verdict == "pending" and yes and came_before(tx, approval.card):
        tx.reply(f"That was said before {approval.code} was posted, so it did not count. Answer the card itself.")
    elif approval.verdict == "pending":
        _close(tx, approval, "approved" if yes else "rejected", person.name, reason)
    elif approval.verdict in ("approved", "rejected"):
        tx.reply(f"{approval.code} was already {approval.verdict} by {approval.by}.")
    elif approval.is_from_before_restore:
        tx.reply(f"{approval.code} is from before {RESTORED}, so no answer to it counts now.")
    else:
        how = "expired" if approval.verdict == "expired" else "was withdrawn"
        tx.reply(f"{approval.code} {how} before your answer, so nothing was done.")


def void_where(tx: Tx, clause: str, parameter: int, why: str) -> None:
    for approval in tx.all(Approval, f"where {clause} and verdict = 'pending'", parameter):
        _close(tx, approval, "voided", reason=why)


def void_pending(tx: Tx, item: Item, why: str) -> None:
    void_where(tx, "item = ?", item.id, why)


def lapse(tx: Tx, proposal: Proposal, why: str) -> None:
    """Withdraw a proposal for good: an open card is voided, and a closed one stops offering to ask again."""
    tx.update(proposal, lapsed=True)
    void_where(tx, "proposal = ?", proposal.id, why)
    if newest := newest_for(tx, proposal.id):
        tx.redraw(newest.card)


def void_proposals(tx: Tx, event: NestStopped) -> None:
    void_where(tx, "nest = ? and proposal is not null", event.nest, f"{event.by} stopped the flock")


def renew_proposals(tx: Tx, event: NestResumed) -> None:
    newest = "select max(id) from approvals where nest = ? and proposal is not null group by proposal"
    for approval in tx.all(Approval, f"where id in ({newest}) and verdict = 'voided' order by id", event.nest):
        if can_ask_again(tx, approval):
            ask_again(tx, approval)


def can_ask_again(db: Db, approval: Approval) -> bool:
    proposal = db.get(Proposal, approval.proposal)
    forgotten = "select 1 from lists where state = 'forgotten' and id = (select list from threads where id = ?)"
    return not proposal.lapsed and not db.rows(forgotten, proposal.thread)


def ask_again(tx: Tx, approval: Approval) -> Approval:
    tx.redraw(approval.card)
    return ask_proposal(tx, tx.get(Proposal, approval.proposal), approval.requester)


def retire_card(tx: Tx, item: Item) -> None:
    """Redraw an item's last card or its choice, whose buttons are spent once the item moves on."""
    if item.block == "approval":
        tx.redraw(tx.value("select card from approvals where item = ? order by id desc limit 1", item.id))
    elif item.block == "question":
        tx.redraw(tx.value("select post from choices where item = ? and post = ?", item.id, item.post))


def start_clock(tx: Tx, event: PostDelivered) -> None:
    approval = find_by_card(tx, tx.get(PostRow, event.post))
    if approval is not None and approval.verdict == "pending" and approval.deadline is None:
        deadline = tx.now + tx.settings.approvals.minutes * 60
        tx.update(approval, deadline=deadline)
        tx.set_deadline("approval", approval.id, deadline)
        tx.redraw(approval.card)


def rewind_cards(tx: Tx, event: ClockSetBack) -> None:
    for approval in tx.all(Approval, "where verdict = 'pending' and deadline is not null order by id"):
        tx.update(approval, deadline=(approval.deadline or 0) - event.seconds)
        tx.redraw(approval.card)


def give_up(tx: Tx, event: PostFailed) -> None:
    approval = find_by_card(tx, tx.get(PostRow, event.post))
    if approval is None or approval.verdict != "pending" or event.lost:  # then it is asked afresh
        return
    # In a chat, a card whose edit failed is still there to be answered. A terminal's is gone with its screen.
    if approval.deadline is None or tx.get(Nest, approval.nest).platform == TERMINAL:
        _close(tx, approval, "undelivered", reason=event.reason)


def expire(tx: Tx, approval: int) -> None:
    """Close a card that nobody answered. Silence is a no."""
    _close(tx, tx.get(Approval, approval), "expired")


def _close(tx: Tx, approval: Approval, verdict: Verdict, by: str = "", reason: str = "") -> None:
    at = approval.deadline if verdict == "expired" else tx.now
    tx.update(approval, verdict=verdict, closed_at=at, by=by, reason=reason)
    tx.clear_deadline("approval", approval.id)
    tx.redraw(approval.card)
    if verdict == "voided":
        tx.withdraw(approval.card)
    tx.record(ApprovalClosed(approval=approval.id, verdict=verdict, by=by))
