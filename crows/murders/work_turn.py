"""The job in which a crow takes a turn on an item."""

import logging

from crows.agent import moves
from crows.agent.context import JobContext
from crows.agent.prompts import render_parts
from crows.agent.tools import attachments
from crows.agent.tools.tool import ToolError
from crows.agent.tools.toolbox import usable
from crows.agent.turn import Turn, TurnResult, run_turn
from crows.domain.flock import roster, trials
from crows.domain.items.item import Item, TodoList
from crows.domain.items.needs import needed_by
from crows.domain.items.trail import Step, trail
from crows.domain.nests import members
from crows.events.moves import Move, UseTool
from crows.events.work import Moved, ResultSaved
from crows.models.messages import Part
from crows.models.profile import Sizes
from crows.murders import small
from crows.murders.briefs import SaveResult, WorkTurn
from crows.murders.history import read_history, store_answer

_TEMPLATE = "murders/work.j2"
_MOST_CALLS = 20

log = logging.getLogger(__name__)


async def take_turn(ctx: JobContext, brief: WorkTurn) -> Moved:
    db, item = ctx.db, ctx.db.get(Item, ctx.job.item)
    crow = trials.for_item(db, roster.named(db, brief.crow), item.id)
    profile = ctx.models["worker"].named(crow.model).profile
    memories = await ctx.roost.recall(item.nest, f"{item.title}\n{item.notes}", crow.context)
    values = {
        "memories": memories,
        "item": item,
        "todo": db.get(TodoList, item.list),
        "needed": needed_by(db, item),
        "files": attachments.of_list(db, item.list),
    }
    tools = [ctx.toolbox[name] for name in usable(db, item.nest, crow)]
    forms = [
        moves.DELIVER,
        *(moves.use_tool(ctx, tool) for tool in tools if not (item.helper and tool.effect == "outward")),
    ]
    others = [other for other in members.workers(db, item.nest) if other.name != crow.name]
    if others and not item.helper and crow.is_at_least("fledgling"):
        forms.append(moves.hand_off(others))
    turn = Turn(crow, _TEMPLATE, values, [*forms, moves.ASK, moves.GIVE_BACK], prose="result", small=small.work)
    model = f"{profile.base_url} {profile.name}" if profile.moves == "tools" and not profile.small else ""
    result = await run_turn(ctx, _with_history(turn, item, trail(db, item, asides=True), model, profile.sizes))
    first, *then = _pick_moves(result)
    answer = store_answer(result.answer.message, model) if result.answer and model else ""
    recalled = [memory.id for memory in memories]
    return Moved(job=ctx.job.id, move=first, then=then, recalled=recalled, answer=answer, shortened=ctx.shortened)


def _with_history(turn: Turn[Move], item: Item, steps: list[Step], model: str, sizes: Sizes) -> Turn[Move]:
    """Add what has happened: in words up to the crow's first answer by this model, and then as calls and results."""

    def tell(since: list[Step]) -> list[Part]:
        return render_parts(_TEMPLATE, "since", {"steps": since, "crow": turn.crow, "sizes": sizes})

    history = read_history(steps, turn.crow.name, model, tell)
    recent = history.before[-turn.crow.context.thread_messages :]
    values = {
        # What the person said always holds, however long ago they said it.
        "steps": [step for step in history.before if step.kind == "person" or step in recent],
        "request": next((step.text for step in reversed(steps) if step.kind == "request"), ""),
        "draft": "" if history.holds_draft else item.result,
    }
    return turn.but(values, history=history.messages, most_calls=_MOST_CALLS)


def _pick_moves(result: TurnResult[Move]) -> list[Move]:
    """Every call of a tool, in order. Any other move stands only alone, since it was made without their results."""
    if result.answer is None:
        return [result.move]
    made, ids = result.answer.moves, [call.id for call in result.answer.message.calls]
    named = zip(made, ids or [""] * len(made), strict=False)
    uses = [move.model_copy(update={"call": call}) for move, call in named if isinstance(move, UseTool)]
    if uses and len(uses) < max(len(made), len(ids)):
        uses[-1] = uses[-1].model_copy(update={"more_to_do": True})
    return [*uses] or [result.move]


async def save_result(ctx: JobContext, brief: SaveResult) -> ResultSaved:
    """Write a long result to a file. One that cannot be saved is still posted whole, so its item does not fail."""
    item = ctx.db.get(Item, ctx.job.item)
    path = f"results/L{item.list}-{item.number}{item.helper and f'-{item.helper.lower()}'}.md"
    try:
        await ctx.files.save(path, brief.text.encode())
    except ToolError as error:
        log.warning("A long result was not saved. %s", error)
        path = ""
    return ResultSaved(job=ctx.job.id, path=path)
