"""The jobs in which a crow plans, researches, builds or reviews."""

from dataclasses import replace

from crows.agent import moves
from crows.agent.history import tool_calls_in
from crows.agent.tools.actions import Action
from crows.agent.turn import Turn, model_for, run_turn
from crows.domain.flock import roster
from crows.domain.items.item import TodoList
from crows.domain.items.trail import Step, trail
from crows.domain.nests.members import workers
from crows.events.moves import Move
from crows.events.work import Reviewed
from crows.features.workshop import small
from crows.features.workshop.building import BuildTurn, ReviewTask
from crows.features.workshop.context import BuildContext
from crows.features.workshop.events import Crafted
from crows.features.workshop.moves import escalate, propose_plan
from crows.features.workshop.planning import PlanTurn
from crows.features.workshop.tools import BUILDING, READING
from crows.models.forms import Form, field
from crows.murders.review_turn import ask_for_verdict

_TOOL_STEPS = 12


def steps_to_show(ctx: BuildContext) -> list[Step]:
    steps = trail(ctx.db, ctx.item)
    old = [step for step in steps if step.kind == "tool"][:-_TOOL_STEPS] + [s for s in steps if s.kind == "plan"][:-1]
    return [step for step in steps if step not in old]


async def plan(ctx: BuildContext, brief: PlanTurn) -> Crafted:
    item, crow, steps = ctx.item, roster.named(ctx.db, brief.crow), steps_to_show(ctx)
    forms: list[Form[Move]] = [moves.use_tool(ctx, tool(ctx)) for tool in READING]
    if item.helper:
        forms.append(Form("deliver", "Report what you found.", {"result": field("string")}, moves.read_delivery))
    else:
        about = "Have a researcher read up on one question."
        research = replace(moves.hand_off(workers(ctx.db, item.nest)), description=about)
        forms += [propose_plan(ctx), research, escalate(ctx), moves.GIVE_BACK]
    values = {
        "item": item,
        "todo": ctx.db.get(TodoList, item.list),
        "memories": await ctx.roost.recall(item.nest, item.title, crow.context),
        "repo": ctx.repo,
        "files": await ctx.copy.git.names("ls-tree", "-r", "--name-only", ctx.build.base),
        "steps": steps,
        "request": next((step.text for step in reversed(steps) if step.kind == "request"), ""),
    }
    return await _take_turn(ctx, Turn(crow, "features/workshop/plan.j2", values, forms, small=small.plan))


async def _take_turn(ctx: BuildContext, turn: Turn[Move]) -> Crafted:
    """Every tool call of the answer runs. Any other move beside them falls, since it was made without their results."""
    result = await run_turn(ctx, turn.but(most_calls=1 if model_for(ctx, turn.crow).profile.small else _TOOL_STEPS))
    calls = [call for call in tool_calls_in(result) if call.tool != "propose_plan"]
    made = max(len(result.answer.moves), len(result.answer.message.calls)) if result.answer else 1
    return Crafted(
        job=ctx.job.id, move=calls[0] if calls else result.move, then=calls[1:], left_out=0 < len(calls) < made
    )


async def describe_task(ctx: BuildContext) -> dict[str, object]:
    db, item = ctx.db, ctx.item
    memories = await ctx.roost.recall(item.nest, item.title, roster.named(db, item.owner).context)
    return {"item": item, "todo": db.get(TodoList, item.list), "task": ctx.task, "memories": memories}


async def build(ctx: BuildContext, brief: BuildTurn) -> Crafted:
    crow, values = roster.named(ctx.db, brief.crow), await describe_task(ctx) | {"steps": steps_to_show(ctx)}
    deliver = Form("deliver", "Hand the change in.", {"result": field("string", "what and why")}, moves.read_delivery)
    forms = [*(moves.use_tool(ctx, tool(ctx)) for tool in BUILDING), deliver, escalate(ctx)]
    return await _take_turn(ctx, Turn(crow, "features/workshop/build.j2", values, forms, small=small.build))


async def review(ctx: BuildContext, brief: ReviewTask) -> Reviewed:
    db = ctx.db
    values = await describe_task(ctx) | {
        "check": db.first(Action, "where item = ? and tool = 'check' order by id desc", ctx.item.id),
        "steps": [step for step in trail(db, ctx.item) if step.kind in ("person", "feedback")],
    }
    return await ask_for_verdict(ctx, brief.crow, "features/workshop/review.j2", values, {})
