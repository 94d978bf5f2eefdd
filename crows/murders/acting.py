"""A use of a tool, from a crow's proposal through the person's answer to its outcome."""

from crows.agent.approvals.approval import Approval
from crows.agent.claims import find_blank
from crows.agent.roost.feedback import Landing, await_landing, hear_verdict
from crows.agent.tools.actions import PERMISSION, Action, UseOfTool, open_action, tool_record
from crows.agent.tools.links import may_open
from crows.agent.tools.toolbox import is_from_server, usable
from crows.domain.flock import roster
from crows.domain.items.item import Item, enter
from crows.domain.items.trail import add_step, add_tool_step, task_text
from crows.engine.rows import Job
from crows.engine.tx import Tx
from crows.events.moves import UseTool
from crows.events.work import ApprovalClosed, GuardCalled, ToolRan
from crows.features.workshop.events import CraftAnswered
from crows.markdown import fence
from crows.murders.briefs import rank
from crows.murders.claim import drop_action, proceed
from crows.murders.resting import block, finish
from crows.murders.review import send_back


def propose(tx: Tx, item: Item, move: UseTool) -> None:
    crow = roster.named(tx, item.holder)
    if refusal := _find_refusal(tx, item, move):
        add_step(tx, item, "notice", "", refusal)
        proceed(tx, item)
        return
    effect = tx.setup.started.tools[move.tool].effect
    fields = move.model_dump(exclude={"move"})
    action = tx.add(Action(item=item.id, crow=crow.name, effect=effect, state="proposed", **fields))
    if effect == "outward":
        tx.update(item, result=fence(action.shown), left_for_person="", remark="", reviewer="")
        if blank := find_blank(action.shown, task_text(tx, item)):
            fault = f"It would go out with {blank} still in it. Fill that in, or leave it out."
            send_back(tx, item, roster.first(tx, "reviewer").name, fault)
        elif tx.setup.started.tools[move.tool].guarded:
            tx.record(GuardCalled(action=action.id))
        else:
            proceed(tx, item)
    elif move.address and not may_open(tx, item, move.address):
        tx.update(action, state="cleared", why="This address came from neither a person nor a search.")
        proceed(tx, item)
    elif not crow.is_at_least("fledgling"):
        tx.update(action, state="cleared")
        proceed(tx, item)
    else:
        tx.update(action, state="running")
        _run(tx, item, action)


def _find_refusal(tx: Tx, item: Item, move: UseTool) -> str | None:
    if move.tool not in usable(tx, item.nest, roster.named(tx, item.holder)):
        return f"You cannot use {move.tool} here."
    same = [done for done in tool_record(tx, item) if (done.tool, done.arguments) == (move.tool, move.arguments)]
    if same and same[0].effect == "outward":
        return f"That very {move.tool} has already been carried out. Do not repeat it."
    since = tx.now - tx.settings.approvals.cool_off_minutes * 60
    refused = "where tool = ? and arguments = ? and refused_at > ? and (select nest from items where id = item) = ?"
    if tx.first(Action, refused, move.tool, tx.keep(move.arguments), since, item.nest):
        return f"A person has just rejected that very {move.tool}. Do not propose it again; deliver a draft instead."
    return None


def _run(tx: Tx, item: Item, action: Action) -> None:
    brief = UseOfTool(tool=action.tool, arguments=action.arguments)
    tx.queue(brief, item.nest, list=item.list, item=item.id, rank=rank(item), once=action.state == "approved")


def follow_verdict(tx: Tx, event: ApprovalClosed) -> None:
    approval = tx.get(Approval, event.approval)
    if approval.action is None:
        return
    item, action, code = tx.get(Item, approval.item), tx.get(Action, approval.action), approval.code
    if item.craft and (approval.verdict == "approved" or action.tool == PERMISSION):
        tx.record(CraftAnswered(approval=approval.id))
        return
    if approval.verdict == "rejected":
        hear_verdict(tx, await_landing(tx, Landing.of(item)), "rejected", approval.by, approval.reason)
    match approval.verdict:
        case "approved" if action.tool not in usable(tx, item.nest, roster.named(tx, action.crow)):
            tx.update(action, state="dropped")
            block(tx, item, "fault", f"{action.tool} was taken away after {code} was asked.", crow=action.crow)
        case "approved" if tx.setup.started.tools[action.tool].guarded:
            tx.update(action, state="underway")
            enter(tx, item, "working")
            tx.record(GuardCalled(action=action.id))
        case "approved":
            tx.update(action, state="approved")
            enter(tx, item, "working")
            _run(tx, item, action)
        case "rejected" if approval.reason:
            tx.update(action, state="dropped")
            add_step(tx, item, "person", approval.by, f"I rejected your {action.tool}: {approval.reason}")
            enter(tx, item, "queued", turns=0, failed_reviews=0)
        case "rejected":
            tx.update(action, refused_at=tx.now)
            enter(tx, item, "blocked", block="approval", reason=f"{approval.by} rejected {code}. Nothing was done.")
        case "expired":
            enter(tx, item, "blocked", block="approval", reason=f"{code} expired unanswered. Nothing was done.")
        case "undelivered":
            reason = f"It needs approval, but {code} could not be asked: {approval.reason.rstrip('.')}."
            enter(tx, item, "blocked", block="undelivered", reason=reason)


def note_outcome(tx: Tx, event: ToolRan) -> None:
    job = tx.get(Job, event.job)
    if job.item is None:
        return  # the copy of an attachment, which the database holds anyway
    item = tx.get(Item, job.item)
    if not item.craft:
        conclude(tx, item, event.ok, event.output, **event.model_dump(include={"shortfall", "opened", "found"}))


def refuse(tx: Tx, item: Item, reason: str) -> None:
    """A guard says no. The person hears of it, and the crow gets no turn in which to find a way round."""
    drop_action(tx, item)
    add_step(tx, item, "notice", "", reason)
    block(tx, item, "escalated", reason, crow=item.holder, go_on="Retry")


def take_back(tx: Tx, item: Item) -> None:
    """A stop came before an approved action had left. Like any other, it gets a fresh card on the resume."""
    if action := open_action(tx, item):
        tx.update(action, state="cleared")
    enter(tx, item, "queued")


def conclude(tx: Tx, item: Item, ok: bool, output: str, **details: object) -> None:
    action = open_action(tx, item)
    assert action is not None
    add_tool_step(tx, item, action.tool, action.shown, ok, output)
    if action.effect == "outward" and not ok:
        tx.update(action, state="cleared", output=output)  # Retry brings a new card: a yes is good for one try
        block(tx, item, "fault", output, crow=action.crow)
        return
    tx.update(action, state="ran" if ok else "failed", output=output, **details)
    if action.effect == "outward" and is_from_server(tx, action.tool):
        tx.update(item, result="")  # it may only have read, so its crow still has to deliver
        proceed(tx, item)
    elif action.effect == "outward" and not action.more_to_do and not item.helper:
        acts = [f"{done.output}\n\n{fence(done.shown)}" for done in tool_record(tx, item) if done.effect == "outward"]
        tx.update(item, result="\n\n".join(acts))
        finish(tx, item)
    else:
        proceed(tx, item)
