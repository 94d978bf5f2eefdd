"""How an approval looks."""

from crows.agent.approvals.approval import Approval, Proposal, who_may_answer
from crows.agent.tools.actions import PERMISSION, Action
from crows.domain.items.item import Item
from crows.domain.items.posts import heading, retry_button
from crows.engine.tx import Db
from crows.events.views import MAX_STATUS, Button, Card
from crows.wording import shorten

_WORKSHOP = {
    "propose_plan": "to build this plan",
    PERMISSION: "for permission",
    **dict.fromkeys(("run_command", "check", "agent"), "to run this"),
}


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
    return Card(
        title=f"{code} · {title}",
        text=text,
        details=details,
        status=shorten(_status(db, approval), MAX_STATUS),
        open=pending,
        at=approval.deadline if pending else approval.closed_at,
        buttons=buttons,
    )


def is_newest(db: Db, approval: Approval) -> bool:
    sql = "select max(id) from approvals where item is ? and proposal is ?"
    return bool(approval.id == db.value(sql, approval.item, approval.proposal))


def _of_action(db: Db, approval: Approval) -> tuple[str, str, str, Button | None]:
    action, item = db.get(Action, approval.action), db.get(Item, approval.item)
    checked = f"{item.reviewer} has checked it." if action.effect == "outward" and not item.craft else ""
    # A reply to the item drops its action, and the crow's next one must not look like a first try.
    before = db.first(Action, "where item = ? and tool = ? and output != 0 order by id desc", item.id, action.tool)
    warn = approval.verdict == "pending" and before is not None and before.state in ("cleared", "dropped")
    tried = f"\n**It was tried before.** {before.output}" if before and warn else ""
    why = f"{shorten(action.why, 300)} {checked}".strip()
    text = f"{heading(item)}\n{why}".strip() + tried
    again = retry_button(item, "Ask again") if item.block == "approval" else None
    who, what = f"{action.crow} {item.role}".strip(), _WORKSHOP.get(action.tool) if item.craft else None
    return f"{who} asks {what or f'to use {action.tool}'}", text, action.shown, again


def _of_proposal(db: Db, approval: Approval) -> tuple[str, str, str, Button | None]:
    proposal = db.get(Proposal, approval.proposal)
    text = f"{approval.requester.name} asked for this." + " It takes an owner's yes." * proposal.for_owner
    again = None if proposal.lapsed else Button(label="Ask again", action=f"retry {approval.code}")
    return f"{proposal.crow} asks to {proposal.title}", text, proposal.details, again


def _status(db: Db, approval: Approval) -> str:
    code, minutes = approval.code, db.settings.approvals.minutes
    match approval.verdict:
        case "pending":
            return (
                f'Use the buttons, react ✅ or ❌, or say "approve {code}" or "reject {code} your reason". '
                f"No answer in {minutes:g} minutes is a no. Who can answer: {who_may_answer(db, approval)}."
            )
        case "approved":
            return f"Approved by {approval.by}."
        case "rejected":
            return f"Rejected by {approval.by}" + (
                f": {approval.reason}" if approval.reason else ". The draft is kept."
            )
        case "expired":
            return "Nobody answered, so this expired. Nothing was done, and the draft is kept."
        case "voided" | "undelivered":
            return f"Withdrawn: {approval.reason}. Nothing was done."
