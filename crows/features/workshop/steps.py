"""Which step a build or a task takes next. It follows from the rows alone, so either picks up after any pause."""

from crows.agent import tool_loop
from crows.agent.approvals.approval import void_pending
from crows.agent.host import host_of
from crows.agent.tools.actions import Action, open_action
from crows.domain.items.item import Item, enter
from crows.domain.items.trail import add_step
from crows.domain.nests.nest import Nest
from crows.engine.rows import Job
from crows.engine.tx import Tx
from crows.events.loop import Started
from crows.events.moves import Ask, Deliver, GiveBack, HandOff, UseTool
from crows.features.workshop import building, joining, planning
from crows.features.workshop.build import PERMISSION, Build, build_of, queue
from crows.features.workshop.events import CraftDue, Crafted, PermissionAsked
from crows.murders.claim import drop_action
from crows.murders.resting import block, give_back
from crows.murders.work import hand_back, hand_off

_LEFT_OUT = (
    "Of the answer that you gave here, only the calls below were carried out. Make any other move again, by itself."
)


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
    if block_if_untied(tx, item, build):
        return
    if action is not None and action.tool == PERMISSION:  # its agent is gone
        drop_action(tx, item)
        advance(tx, event)
    elif action is not None and action.tool == "agent" and action.state != "cleared":
        tx.update(action, state="ran")
        queue(tx, item, building.AgentTurn())
    elif action is not None:
        tool_loop.advance(tx, host_of(tx, item), action)
    elif tool_loop.call_next(tx, item):
        return
    elif item.craft == "task":
        building.advance(tx, item, build)
    elif build.phase in ("surveying", "planning"):
        planning.advance(tx, item, build)
    else:
        joining.advance(tx, item, build)


def block_if_untied(tx: Tx, item: Item, build: Build) -> bool:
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
            if event.left_out:
                add_step(tx, item, "notice", "", _LEFT_OUT)
            tool_loop.call_tool(tx, item, item.holder, move, event.then)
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


def ask_for_agent(tx: Tx, event: PermissionAsked) -> None:
    """Put a coding agent's request to a person. The agent's job stays open, and watches for the card's verdict."""
    for job in tx.open_jobs("id = ?", event.job):
        item = tx.get(Item, job.item)
        fields = {"arguments": "", "shown": event.details, "why": "", "more_to_do": True, "state": "cleared"}
        action = Action.model_validate(
            {"item": item.id, "crow": item.owner, "tool": PERMISSION, "effect": "files"} | fields
        )
        tool_loop.advance(tx, host_of(tx, item), tx.add(action))


def forget_agents(tx: Tx, event: Started) -> None:
    """Void coding agents' cards at a restart. An agent dies with the process, and begins again from its worktree."""
    asking = "select item from approvals where verdict = 'pending' and (select tool from actions where id = action) = ?"
    for item in tx.all(Item, f"where id in ({asking}) order by id", PERMISSION):
        void_pending(tx, item, "crows was restarted")
        drop_action(tx, item)
        enter(tx, item, "working")
