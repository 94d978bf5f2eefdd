"""The job in which a crow takes a turn on an item."""

import logging
from dataclasses import replace

from crows.agent import moves
from crows.agent.checks.wording import describe
from crows.agent.context import JobContext
from crows.agent.history import MOST_CALLS, read_history, store_answer, tool_calls_in
from crows.agent.offering import offer_tools, skills_of
from crows.agent.summing import pieces_of, sum_up_if_full
from crows.agent.tools.access import usable
from crows.agent.tools.actions import Action
from crows.agent.tools.links import find_openable
from crows.agent.tools.tool import ToolError
from crows.agent.turn import Turn, model_for, run_turn
from crows.domain.flock import roster, trials
from crows.domain.flock.harness import Harness
from crows.domain.items.item import Item, TodoList
from crows.domain.items.trail import summary_in, task_text, trail
from crows.domain.nests import members
from crows.events.moves import Deliver, Move
from crows.events.work import Moved, ResultSaved, SummedUp
from crows.models.forms import Form
from crows.murders import small
from crows.murders.briefs import SaveResult, WorkTurn
from crows.murders.checking import check_calls, check_result, checks_on
from crows.murders.sources import earlier_work, show_list_files

log = logging.getLogger(__name__)


async def take_turn(ctx: JobContext, brief: WorkTurn) -> Moved | SummedUp:
    db, item = ctx.db, ctx.db.get(Item, ctx.job.item)
    crow = trials.for_item(db, roster.named(db, brief.crow), item.id)
    model, steps = model_for(ctx, crow), trail(db, item, asides=True)
    memories = await ctx.roost.recall(item.nest, f"{item.title}\n{item.notes}", crow.context)
    showing, history = await show_list_files(ctx, model, item), read_history(steps, crow, model.profile)
    values = {
        "memories": memories,
        "item": item,
        "todo": db.get(TodoList, item.list),
        "checks": (checks := checks_on(ctx, item)),
        "demands": list(map(describe, checks)),
        "needed": (needed := earlier_work(db, item)),
        "files": showing.files,
        "skills": skills_of(ctx, item.title),
        "steps": history.before,
        "request": next((step.text for step in reversed(steps) if step.kind == "request"), ""),
        "draft": "" if history.holds_draft else item.result,
    }
    summary = summary_in(steps)
    wanted = [item.tool, *["read_file"] * bool(showing.files or needed), *["read_earlier"] * bool(summary)]
    turn = Turn(crow, "murders/work.j2", values, _forms(ctx, item, crow, wanted, brief.last), prose="result")
    turn = turn.but(pictures=showing.pictures, history=history.messages, at=item.began_at, most_calls=MOST_CALLS)
    if summed := await sum_up_if_full(ctx, turn, pieces_of(steps), summary, item.title):
        return SummedUp(job=ctx.job.id, text=summed.text, last=summed.last)
    result = await run_turn(ctx, turn.but(small=small.work))
    calls = await moves.settle_calls(ctx, tool_calls_in(result))
    answer, recalled = store_answer(result, model.profile), [memory.id for memory in memories]
    seen = {"recalled": recalled, "shortened": ctx.shortened, "unseen": showing.unseen(result)}
    move, measures = calls[0] if calls else result.move, await check_calls(ctx, item, calls, memories)
    if isinstance(move, Deliver):
        move, measures = await check_result(ctx, item, move, memories)
    return Moved(job=ctx.job.id, move=move, then=calls[1:], answer=answer, measures=measures, **seen)


def _forms(ctx: JobContext, item: Item, crow: Harness, wanted: list[str], is_last: bool) -> list[Form[Move]]:
    db, task = ctx.db, task_text(ctx.db, item)
    held = [name for name in usable(db, item.nest, crow) if not (item.helper and ctx.toolbox[name].effect == "outward")]
    wanted = wanted + ["read_page"] * bool(find_openable(f"{task}\n{db.get(TodoList, item.list).context}"))
    tried = db.all(Action, "where item = ? order by id", item.id)
    forms: list[Form[Move]] = [*offer_tools(ctx, held, task, wanted, tried)]
    others = [other for other in members.workers(db, item.nest) if other.name != crow.name]
    if others and not item.helper and crow.is_at_least("fledgling"):
        forms.append(moves.hand_off(others))
    if is_last:
        forms = [replace(form, listed=False) for form in forms]
    return [moves.DELIVER, *forms, moves.ASK, moves.GIVE_BACK]


async def save_result(ctx: JobContext, brief: SaveResult) -> ResultSaved:
    """Write a long result to a file. One that cannot be saved is still posted whole, so its item does not fail."""
    item = ctx.db.get(Item, ctx.job.item)
    path = f"results/L{item.list}-{item.number}{item.helper and f'-{item.helper.lower()}'}.md"
    try:
        file = await ctx.files.save(path, brief.text.encode())
    except ToolError as error:
        log.warning("A long result was not saved. %s", error)
        return ResultSaved(job=ctx.job.id, path="")
    return ResultSaved(job=ctx.job.id, path=path, file=file)
