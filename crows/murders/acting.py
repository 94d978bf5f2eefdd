"""An item as the host of tool calls, and the chooser of its own next step."""

from collections.abc import Mapping

from crows.agent.approvals.approval import Approval
from crows.agent.checks.particulars import find_blank
from crows.agent.checks.running import tell_failures
from crows.agent.context import JobContext
from crows.agent.gate import has_read, is_granted, usual_gate
from crows.agent.host import Gate, Host, Refuse, Run
from crows.agent.roost.feedback import Feedback, await_feedback, note_feedback
from crows.agent.tool_loop import advance, call_next, warn_of_last_turns
from crows.agent.tools import attachments
from crows.agent.tools.access import is_from_server
from crows.agent.tools.actions import (
    Action,
    open_action,
    reviewers_record,
    tool_record,
    waiting_calls,
)
from crows.agent.tools.tool import Toolbox
from crows.domain.flock import roster, trials
from crows.domain.items.buttons import retry_button
from crows.domain.items.item import Item, TodoList, enter
from crows.domain.items.naming import name_item
from crows.domain.items.trail import add_step, add_tool_step, task_text
from crows.domain.nests import members
from crows.engine.rows import Brief
from crows.engine.tx import Db, Tx
from crows.events.loop import ToolFacts
from crows.events.moves import UseTool
from crows.events.people import Person
from crows.events.views import Button
from crows.events.work import GuardCalled
from crows.markdown import fence
from crows.murders.briefs import DrawChecks, ReviewTurn, WorkTurn
from crows.murders.claim import drop_action, proceed
from crows.murders.probing import RECOMPUTE, reviewers_tools
from crows.murders.resting import block, finish
from crows.murders.review import send_back
from crows.murders.sources import may_open, record_with_needs
from crows.wording import join, shorten


class ItemHost(Host):
    """The host of an ordinary item. A feature that works items in its own way subclasses it."""

    row: Item
    reply_purpose = "to say what to do"
    """What a reply is for, while the item is blocked."""

    def __init__(self, item: Item) -> None:
        self.row = item

    def step(self, tx: Tx) -> None:
        item, action = self.row, open_action(tx, self.row)
        if item.craft:
            block(tx, item, "fault", "The feature that works this item is off.", crow=item.holder)
        elif action is not None and action.state != "proposed":
            if action.state == "approved":
                enter(tx, item, "working")
            advance(tx, self, action)
        elif item.unreviewed and call_next(tx, item):
            return
        elif action is not None or item.unreviewed:
            enter(tx, item, "reviewing")
            self.queue(tx, ReviewTurn(crow=roster.first(tx, "reviewer").name, action=action and action.id))
        elif item.checks_due:
            enter(tx, item, "working")
            self.queue(tx, DrawChecks())
        elif not call_next(tx, item):
            self._take_turn(tx)

    def _take_turn(self, tx: Tx) -> None:
        item = self.row
        owner, crow = (members.worker_named(tx, item.nest, name) for name in (item.owner, item.holder))
        most = trials.for_item(tx, owner, item.id).limits.turns or tx.settings.work.turns
        if item.turns >= most:
            block(
                tx, item, "stall", f"It used all of its {most} turns (work.turns) without finishing.", crow=owner.name
            )
            return
        warn_of_last_turns(tx, item, most - item.turns, "deliver")
        began, helper = item.began_at if item.turns else tx.now, item.helper and crow.name
        enter(tx, item, "working", turns=item.turns + 1, began_at=began, owner=owner.name, helper=helper)
        self.queue(tx, WorkTurn(crow=crow.name, last=1 < item.turns == most))

    def proceed(self, tx: Tx) -> None:
        proceed(tx, self.row)

    def queue(self, tx: Tx, brief: Brief, *, once: bool = False) -> None:
        """Queue a job for the item. It ranks behind answers to people (0) and triage (1), and then by priority."""
        tx.queue(brief, self.row.nest, list=self.row.list, item=self.row.id, rank=2 + self.row.priority, once=once)

    def requester(self, db: Db) -> Person:
        return db.get(TodoList, self.row.list).requester

    def tools(self, db: Db, crow: str) -> Mapping[str, ToolFacts]:
        return reviewers_tools(db, self.row) if self.row.is_with_reviewer else super().tools(db, crow)

    def toolbox(self, ctx: JobContext) -> Toolbox:
        return {**ctx.toolbox, RECOMPUTE.name: RECOMPUTE} if self.row.is_with_reviewer else ctx.toolbox

    def gate(self, tx: Tx, call: UseTool) -> Gate:
        item = self.row
        if item.is_with_reviewer:  # the reviewer's calls only read, and never wait for a person
            is_known = not call.address or may_open(tx, item, call.address)
            return Run() if is_known else Refuse("That address came from no person, search or page.")
        return usual_gate(tx, item, item.holder, call, lambda address: may_open(tx, item, address))

    def refused(self, tx: Tx, call: UseTool, reason: str) -> None:
        if self.row.is_with_reviewer:
            self._note_checked(tx, call.tool, call.shown, f"Refused: {reason}")
        else:
            super().refused(tx, call, reason)

    def _note_checked(self, tx: Tx, tool: str, shown: str, outcome: str) -> None:
        add_step(tx, self.row, "checked", tool, f"{shown}\n→ {outcome}")
        self.proceed(tx)

    def review(self, tx: Tx, action: Action) -> None:
        tx.update(self.row, result=fence(action.shown), left_for_person="", remark="", reviewer="")
        if blank := find_blank(action.shown, task_text(tx, self.row)):
            fault = f"It would go out with {blank} still in it. Fill that in, or leave it out."
            send_back(tx, self.row, roster.first(tx, "reviewer").name, fault)
        elif tx.setup.started.tools[action.tool].guarded:
            tx.record(GuardCalled(action=action.id))
        else:
            self.proceed(tx)

    def has_standing_grant(self, db: Db, action: Action) -> bool:
        """Whether a grant covers the call. None does once the item has read others' words, which may hide orders."""
        if not is_granted(db, self.row, action):
            return False
        record = [*record_with_needs(db, self.row), *reviewers_record(db, self.row)]
        return not (attachments.of_list(db, self.row.list) or has_read(db, record))

    def asked(self, tx: Tx, approval: Approval) -> None:
        enter(tx, self.row, "asking", post=approval.card)

    def describe(self, db: Db, action: Action, approval: Approval) -> tuple[str, Button | None]:
        item = self.row
        checked = f"{item.reviewer} has checked it." if action.effect == "outward" else ""
        # A reply to the item drops its action, and the crow's next one must not look like a first try.
        before = db.first(Action, "where item = ? and tool = ? and output != 0 order by id desc", item.id, action.tool)
        warn = approval.verdict == "pending" and before is not None and before.state in ("cleared", "dropped")
        tried = f"\n**It was tried before.** {before.output}" if before and warn else ""
        if checked and (found := tell_failures(item.measures)):
            checked = f"**It fails a check:** {found}."
        why = f"{shorten(action.why, 300)} {checked}".strip()
        again = retry_button(item, "Ask again") if item.block == "approval" else None
        return f"For {name_item(item, 200)}\n{why}".strip() + tried, again

    def declined(self, tx: Tx, action: Action, approval: Approval) -> None:
        item, code = self.row, approval.code
        if approval.verdict == "rejected":
            note_feedback(tx, await_feedback(tx, Feedback.of(item)), "rejected", approval.by, approval.reason)
        match approval.verdict:
            case "approved":
                drop_action(tx, item)
                block(tx, item, "fault", f"{action.tool} was taken away after {code} was asked.", crow=action.crow)
            case "rejected" if approval.reason:
                drop_action(tx, item)
                add_step(tx, item, "person", approval.by, f"I rejected your {action.tool}: {approval.reason}")
                enter(tx, item, "queued", turns=0, failed_reviews=0, drafts=0, checks_due=True)
            case "rejected":
                tx.update(action, refused_at=tx.now)
                enter(tx, item, "blocked", block="approval", reason=f"{approval.by} rejected {code}. Nothing was done.")
            case "expired":
                enter(tx, item, "blocked", block="approval", reason=f"{code} expired unanswered. Nothing was done.")
            case "undelivered":
                reason = f"It needs approval, but {code} could not be asked: {approval.reason.rstrip('.')}."
                enter(tx, item, "blocked", block="undelivered", reason=reason)

    def resume(self, tx: Tx, action: Action) -> None:
        item, outward = self.row, action.effect == "outward"
        if action.checking:
            self._note_checked(tx, action.tool, action.shown, "Failed: " * (action.state != "ran") + action.output)
            return
        add_tool_step(tx, item, action.tool, action.shown, action.state == "ran", action.output, action.call)
        if outward and action.state == "failed":
            tx.update(action, state="cleared")  # Retry brings a new card: a yes is good for one try
            block(tx, item, "fault", action.output, crow=action.crow)
        elif outward and is_from_server(tx, action.tool):
            tx.update(item, result="")  # it may only have read, so its crow still has to deliver
            self.proceed(tx)
        elif outward and not action.more_to_do and not item.helper and not waiting_calls(tx, item):
            acts = [f"{one.output}\n\n{fence(one.shown)}" for one in tool_record(tx, item) if one.effect == "outward"]
            tx.update(item, result="\n\n".join(acts))
            finish(tx, item)
        else:
            self.proceed(tx)

    def note(self) -> str:
        """What its row on the board says."""
        return self.row.reason

    def seats(self, db: Db) -> int:
        """How many items of a list that serves it are worked at once."""
        return db.setup.started.models.concurrency

    def explain_wait(self, db: Db, unmet: list[Item]) -> str:
        needs = join([f"#{needed.number} ({needed.state})" for needed in unmet])
        return f"Not started: it needs {needs}, which did not finish."

    def object_to_change(self, db: Db, person: Person) -> str | None:
        """Why this person cannot ask for a change just now."""
        return None


def refuse(tx: Tx, item: Item, reason: str) -> None:
    """Block an item whose guard said no. The person hears of it, and the crow gets no turn to find a way round."""
    drop_action(tx, item)
    add_step(tx, item, "notice", "", reason)
    block(tx, item, "escalated", reason, crow=item.holder, go_on="Retry")


def take_back(tx: Tx, item: Item) -> None:
    """Take back an approved action that a stop caught before it left. It gets a fresh card on the resume."""
    if action := open_action(tx, item):
        tx.update(action, state="cleared")
    enter(tx, item, "queued")
