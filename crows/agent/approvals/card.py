"""How an approval looks."""

from crows.agent.approvals.approval import Approval, Proposal, find_plan, who_may_answer
from crows.agent.approvals.doubts import RESTORED, is_doubted, may_be_done
from crows.agent.approvals.wishes import describe_wish
from crows.agent.host import host_of, row_of
from crows.agent.tools.actions import Action
from crows.domain.items.item import Item
from crows.engine.tx import Db
from crows.events.views import MAX_STATUS, Button, Card
from crows.wording import shorten

_DOUBT = f"**This may have been done already,** before {RESTORED}. Check before you approve."


def draw_card(db: Db, number: int) -> Card:
    approval = db.get(Approval, number)
    code, pending = approval.code, approval.verdict == "pending"
    title, text, details, again = (_of_proposal if approval.proposal else _of_action)(db, approval)
    buttons: tuple[Button, ...] = ()
    if pending:
        approve = Button(label="Approve", action=f"approve {code}", style="primary")
        buttons = approve, Button(label="Reject", action=f"reject {code}", style="danger")
    elif again and approval.verdict != "approved" and is_newest(db, approval):
        buttons = (again,)
    card = Card(
        title=f"{code} · {title}",  # the code also tells two like cards apart, where a platform finds one by its title
        text=text,
        details=details,
        status=shorten(_status(db, approval), MAX_STATUS),
        open=pending,
        at=approval.deadline if pending else approval.closed_at,
        buttons=buttons,
    )
    found = find_plan(db, db.get(Proposal, approval.proposal)) if approval.proposal else None
    card = found[0].redraw(db, card, found[1]) if found and found[0].redraw else card
    if pending and (may_be_done(db, approval.action) or is_doubted(db, "proposal", approval.proposal)):
        return card.model_copy(update={"text": f"{card.text}\n{_DOUBT}".strip()})
    return card


def is_newest(db: Db, approval: Approval) -> bool:
    sql = "select max(id) from approvals where item is ? and proposal is ?"
    return bool(approval.id == db.value(sql, approval.item, approval.proposal))


def _of_action(db: Db, approval: Approval) -> tuple[str, str, str, Button | None]:
    action = db.get(Action, approval.action)
    row = row_of(db, action)
    text, again = host_of(db, row).describe(db, action, approval)
    who = f"{action.crow} {row.role if isinstance(row, Item) else ''}".strip()
    return f"{who} wants to {describe_wish(db, action)}", text, action.shown, again


def _of_proposal(db: Db, approval: Approval) -> tuple[str, str, str, Button | None]:
    proposal = db.get(Proposal, approval.proposal)
    text = f"{approval.requester.name} asked for this."
    again = None if proposal.lapsed else Button(label="Ask again", action=f"retry {approval.code}")
    return f"{proposal.crow} wants to {proposal.title}", text, proposal.details, again


def _status(db: Db, approval: Approval) -> str:
    match approval.verdict:
        case "pending":
            return f'For {who_may_answer(db, approval)} · Silence is a no · Or say "approve {approval.code}"'
        case "approved":
            return f"Approved by {approval.by}."
        case "rejected":
            return f"Rejected by {approval.by}" + (
                f": {approval.reason}" if approval.reason else ". The draft is kept."
            )
        case "expired":
            return "Nobody answered, so this expired. Nothing was done, and the draft is kept."
        case "voided" if approval.is_from_before_restore:
            return f"Withdrawn: {RESTORED}, and does not know whether this was done."
        case "voided" | "undelivered":
            return f"Withdrawn: {approval.reason}. Nothing was done."
