"""How an approval looks."""

from crows.approvals.approval import Approval, who_may_answer
from crows.engine.tx import Db
from crows.events.views import MAX_STATUS, Button, Card
from crows.items.item import Item
from crows.items.posts import heading, retry_button
from crows.nests.threads import shorten
from crows.tools.actions import Action


def draw_card(db: Db, number: int) -> Card:
    approval = db.get(Approval, number)
    action, item, code = db.get(Action, approval.action), db.get(Item, approval.item), approval.code
    pending = approval.verdict == "pending"
    newest = approval.id == db.value("select max(id) from approvals where item = ?", item.id)
    buttons: tuple[Button, ...] = ()
    if pending:
        approve = Button(label="Approve", action=f"approve {code}", style="primary")
        buttons = approve, Button(label="Reject", action=f"reject {code}", style="danger")
    elif newest and approval.verdict != "approved" and item.block == "approval":
        buttons = (retry_button(item, "Ask again"),)
    checked = f"{item.reviewer} has checked it." if action.effect == "outward" else ""
    tried = f"\n**It was tried before.** {action.output}" if pending and action.output else ""
    return Card(
        title=f"{code} · {action.crow} asks to use {action.tool}",
        text=f"{heading(item)}\n{shorten(action.why, 300)} {checked}".strip() + tried,
        details=action.shown,
        status=shorten(_status(db, approval), MAX_STATUS),
        open=pending,
        at=approval.deadline if pending else approval.closed_at,
        buttons=buttons,
    )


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
