"""The job in which a crow takes a turn on an item."""

import logging

from crows.agent import moves
from crows.agent.context import JobContext
from crows.agent.tools import attachments
from crows.agent.tools.files import Content
from crows.agent.tools.tool import ToolError
from crows.agent.tools.toolbox import usable
from crows.agent.turn import Turn, run_turn
from crows.domain.flock import roster, trials
from crows.domain.items.item import Item, TodoList
from crows.domain.items.needs import needed_by
from crows.domain.items.trail import trail
from crows.domain.nests import members
from crows.events.work import Moved, ResultSaved
from crows.murders import small
from crows.murders.briefs import SaveResult, WorkTurn

log = logging.getLogger(__name__)


async def take_turn(ctx: JobContext, brief: WorkTurn) -> Moved:
    db, item = ctx.db, ctx.db.get(Item, ctx.job.item)
    crow, steps = trials.for_item(db, roster.named(db, brief.crow), item.id), trail(db, item)
    recent = steps[-crow.context.thread_messages :]
    memories = await ctx.roost.recall(item.nest, f"{item.title}\n{item.notes}", crow.context)
    values = {
        "memories": memories,
        "item": item,
        "todo": db.get(TodoList, item.list),
        "needed": needed_by(db, item),
        "files": attachments.of_list(db, item.list),
        # What the person said always holds, however long ago they said it.
        "steps": [step for step in steps if step.kind == "person" or step in recent],
        "request": next((step.text for step in reversed(steps) if step.kind == "request"), ""),
    }
    tools = [ctx.toolbox[name] for name in usable(db, item.nest, crow)]
    forms = [moves.DELIVER, *(moves.use_tool(tool) for tool in tools if not (item.helper and tool.effect == "outward"))]
    others = [other for other in members.workers(db, item.nest) if other.name != crow.name]
    if others and not item.helper and crow.is_at_least("fledgling"):
        forms.append(moves.hand_off(others))
    turn = Turn(crow, "murders/work.j2", values, [*forms, moves.ASK, moves.GIVE_BACK], small=small.work)
    return Moved(job=ctx.job.id, move=(await run_turn(ctx, turn)).move, recalled=[memory.id for memory in memories])


async def save_result(ctx: JobContext, brief: SaveResult) -> ResultSaved:
    """Write a long result to a file. One that cannot be saved is still posted whole, so its item does not fail."""
    item = ctx.db.get(Item, ctx.job.item)
    path = f"results/L{item.list}-{item.number}{item.helper and f'-{item.helper.lower()}'}.md"
    try:
        await ctx.toolbox["write_file"].run(item.nest, Content(path=path, text=brief.text))
    except ToolError as error:
        log.warning("A long result was not saved. %s", error)
        path = ""
    return ResultSaved(job=ctx.job.id, path=path)
