"""Which step a build or a task takes next. It follows from the rows alone, so either picks up after any pause."""

from crows.agent.approvals.approval import Approval, ask_approval, void_pending
from crows.agent.tools.actions import PERMISSION, Action, open_action
from crows.domain.items.item import Item, enter
from crows.domain.items.trail import add_step, add_tool_step
from crows.domain.nests.nest import Nest
from crows.engine.rows import Job
from crows.engine.tx import Tx
from crows.events.loop import Started
from crows.events.moves import Ask, Deliver, GiveBack, HandOff, UseTool
from crows.events.work import ToolRan
from crows.features.workshop import building, joining, planning
from crows.features.workshop.build import RUNS, Build, UseInShop, build_of, queue, use
from crows.features.workshop.events import CraftAnswered, CraftDue, Crafted, PermissionAsked
from crows.murders.claim import drop_action, proceed, release
from crows.murders.resting import block, give_back
from crows.murders.work import hand_back, hand_off


def advance(tx: Tx, event: CraftDue) -> None:
    item = tx.get(Item, event.item)
    if item.state != "working" or tx.open_jobs("item = ?", item.id):
        return  # a later rule of this step has taken it elsewhere
    tied = tx.get(Nest, item.nest).repo
    if item.craft == "build" and not tx.first(Build, "where item = ?", item.id):
        tx.add(Build(item=item.id, repo=tied))
    build, action = build_of(tx, item), open_action(tx, item)
    if not build.base:  # nothing of any repository has been read yet
        tx.update(build, repo=tied)
    if _block_if_untied(tx, item, build):
        return
    if action is not None and action.tool == PERMISSION:  # its agent is gone
        drop_action(tx, item)
        advance(tx, event)
    elif action is not None and action.state == "cleared":
        enter(tx, item, "asking", post=ask_approval(tx, item, action).card)
    elif action is not None and action.tool == "agent":
        tx.update(action, state="ran")
        queue(tx, item, building.AgentTurn())
    elif action is not None:
        once = action.state == "approved" and action.tool in RUNS
        queue(tx, item, UseInShop(tool=action.tool, arguments=action.arguments), once=once)
    elif item.craft == "task":
        building.advance(tx, item, build)
    elif build.phase in ("surveying", "planning"):
        planning.advance(tx, item, build)
    else:
        joining.advance(tx, item, build)


def _block_if_untied(tx: Tx, item: Item, build: Build) -> bool:
    untied = build.repo != tx.get(Nest, item.nest).repo or build.repo not in tx.settings.workshop.repos
    if untied:
        which = f"the repository {build.repo}" if build.repo else "a repository"
        block(
            tx,
            item,
            "fault",
            f"This nest is no longer tied to {which}. An owner says `nest repo NAME`.",
            crow=item.holder,
        )
    return untied


def apply_move(tx: Tx, event: Crafted) -> None:
    item = tx.get(Item, tx.get(Job, event.job).item)
    match move := event.move:
        case UseTool():
            if move.tool == "propose_plan":
                add_step(tx, item, "plan", item.owner, move.shown)
            use(tx, item, move)
        case HandOff():
            hand_off(tx, item, move)
        case Deliver() | GiveBack() if item.helper:
            hand_back(tx, item, move.result if isinstance(move, Deliver) else move.reason)
        case Deliver():
            building.take_delivery(tx, item, move)
        case Ask():
            block(tx, item, "question", move.question, crow=item.holder)
        case GiveBack():
            give_back(tx, item, move.reason)


def note_outcome(tx: Tx, event: ToolRan) -> None:
    item = tx.first(Item, "where id = ? and craft != ''", tx.get(Job, event.job).item)
    if item is None or (action := open_action(tx, item)) is None:
        return
    tx.update(action, state="ran" if event.ok else "failed", output=event.output)
    if action.tool == "check":
        (building if item.craft == "task" else joining).take_check(tx, item, action)
    else:
        add_tool_step(tx, item, action.tool, action.shown, event.ok, event.output)
        proceed(tx, item)


def ask_for_agent(tx: Tx, event: PermissionAsked) -> None:
    """The agent's job stays open, and watches for the card's verdict."""
    for job in tx.open_jobs("id = ?", event.job):
        item = tx.get(Item, job.item)
        fields = {"arguments": "", "shown": event.details, "why": "", "more_to_do": True, "state": "cleared"}
        action = Action.model_validate(
            {"item": item.id, "crow": item.owner, "tool": PERMISSION, "effect": "files"} | fields
        )
        enter(tx, item, "asking", post=ask_approval(tx, item, tx.add(action)).card)


def follow_card(tx: Tx, event: CraftAnswered) -> None:
    approval = tx.get(Approval, event.approval)
    item, action = tx.get(Item, approval.item), tx.get(Action, approval.action)
    if action.tool == "propose_plan":
        tx.update(action, state="ran")
        if not _block_if_untied(tx, item, build_of(tx, item)):
            planning.start_building(tx, item, action)
    elif action.tool != PERMISSION:
        tx.update(action, state="approved")
        proceed(tx, item)
    elif approval.verdict in ("approved", "rejected"):
        tx.update(action, state="ran" if approval.verdict == "approved" else "dropped")
        if approval.reason:
            add_step(tx, item, "person", approval.by, approval.reason)
        enter(tx, item, "working")
    elif approval.verdict != "voided":
        release(tx, item, "nobody answered")
        reason = f"The agent needs a permission, and {approval.code} got no answer. Its work so far is kept."
        block(tx, item, "escalated", reason, crow=item.owner)


def forget_agents(tx: Tx, event: Started) -> None:
    """An agent dies with the process, and begins again from its worktree."""
    asking = "select item from approvals where verdict = 'pending' and (select tool from actions where id = action) = ?"
    for item in tx.all(Item, f"where id in ({asking}) order by id", PERMISSION):
        void_pending(tx, item, "crows was restarted")
        drop_action(tx, item)
        enter(tx, item, "working")
