"""The job in which a crow judges another's work. It sees the task, the work and the tool record, and no reasoning."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import takewhile
from typing import Any

from crows.agent.checks.figures import stated_figures
from crows.agent.checks.running import failures, tell_failures
from crows.agent.checks.wording import describe
from crows.agent.context import JobContext, Unusable
from crows.agent.deeds import ASKED_DEEDS, DEEDS, read_deeds
from crows.agent.handing_back import files_made
from crows.agent.history import read_pictures, tool_calls_in
from crows.agent.moves import LEFT_FOR_PERSON, optional, required, use_tool
from crows.agent.roost.memory import memories_numbered
from crows.agent.tools.access import is_from_server
from crows.agent.tools.actions import Action, tool_record, waiting_calls
from crows.agent.turn import Turn, model_for, run_turn
from crows.domain.flock import roster
from crows.domain.items.item import Item, TodoList
from crows.domain.items.trail import trail
from crows.events.checks import Check, Measure
from crows.events.moves import UseTool
from crows.events.work import Probed, Reviewed
from crows.models.forms import Form, Schema, field, one_of, record
from crows.models.messages import Part
from crows.murders import small
from crows.murders.briefs import ReviewTurn
from crows.murders.evidence import deeds_asked
from crows.murders.probing import RECOMPUTE, reviewers_tools
from crows.murders.sources import earlier_work, show_list_files

_VERDICT = {
    "verdict": one_of(["ready", "needs_changes", "needs_decision"]),
    "feedback": field("string", 'what to change, or the question for the person; "" if ready'),
    "options": field("array", "for a decision between two: both, the better first", items=field("string")),
}
_LAST_PICTURES = 6
_MOST_PROBES = 6
_DOES = one_of([*DEEDS, "read"], "which deed this call does, by its tool's description. read: it changes nothing")
_POINTS = field(
    "array", items=record({"number": field("integer"), "finding": field("string"), "met": field("boolean")})
)
_LEFT_AFTER_ACTION = field("string", 'what the task asks for that is still undone once this has gone out, or ""')


async def review(ctx: JobContext, brief: ReviewTurn) -> Reviewed | Probed:
    db, item = ctx.db, ctx.db.get(Item, ctx.job.item)
    steps, model = trail(db, item, asides=True), model_for(ctx, roster.named(db, brief.crow, "reviewer"), "reviewer")
    showing, action = await show_list_files(ctx, model, item), db.first(Action, "where id = ?", brief.action)
    # It sees what the author saw, and no more: a picture that the author's model could not see is left out.
    blind = model_for(ctx, roster.named(db, item.owner)).profile.pictures is False or any(
        one.file.unseen for one in showing.files
    )
    is_along_the_way = action is not None and (action.more_to_do or is_from_server(db, action.tool))
    ran, points = tool_record(db, item), [one for one in item.checks if one.kind == "judge" and not is_along_the_way]
    probed = sum(1 for _ in takewhile(lambda step: step.kind in ("checked", "picture"), reversed(steps)))
    tools = [] if action or probed >= _MOST_PROBES else _tool_forms(ctx, item, ran, bool(showing.files))
    tool = ctx.toolbox.get(action.tool) if action and not action.deed else None
    values: dict[str, object] = {
        "files": showing.files,
        "made": files_made(ran),
        "item": item,
        "todo": db.get(TodoList, item.list),
        "action": action,
        "tool": tool,
        "memories": memories_numbered(db, item.nest, item.recalled),
        "record": [step for step in steps if step.kind in ("tool", "summary")],
        "following": [waiting.move for waiting in waiting_calls(db, item)],
        "needed": earlier_work(db, item),
        "steps": [step for step in steps if step.kind in ("person", "question", "feedback")],
        "deeds": deeds_asked(db, item),
        "points": points,
        "checked": [step for step in steps[len(steps) - probed :] if step.kind == "checked"],
        "recompute": any(form.name == RECOMPUTE.name for form in tools) and item.needs_figures,
    }
    more = {"left_for_person": _LEFT_AFTER_ACTION if action else LEFT_FOR_PERSON, "deeds": ASKED_DEEDS}
    more |= {"does": _DOES} if tool else {}
    more |= {"points": _POINTS} if points else {}
    if failed := [one.what for one in failures(item.measures)]:
        more["unfair"] = field("array", "any failed check that the task does not demand", items=one_of(failed))
    pictures = () if blind or model.profile.small else (*showing.pictures, *read_pictures(steps)[-_LAST_PICTURES:])
    return await _take_turn(ctx, brief.crow, "murders/review.j2", values, more, pictures, tools, points)


def _tool_forms(ctx: JobContext, item: Item, ran: Sequence[Action], has_files: bool) -> list[Form[UseTool]]:
    """The reviewer's tools. Listed are those that the author used, and Python where there are figures."""
    listed = {done.tool for done in ran} | ({"read_file"} if has_files or files_made(ran) else set())
    listed |= {RECOMPUTE.name} if item.needs_figures or len(stated_figures(item.result[:5000])) > 2 else set()
    tools = [RECOMPUTE if name == RECOMPUTE.name else ctx.toolbox[name] for name in reviewers_tools(ctx.db, item)]
    return [replace(use_tool(ctx, tool), listed=tool.name in listed) for tool in tools if tool.name != "find_tools"]


async def ask_for_verdict(
    ctx: JobContext,
    reviewer: str,
    template: str,
    values: dict[str, object],
    more: dict[str, Schema],
    pictures: Sequence[Part] = (),
) -> Reviewed:
    """Ask a reviewer for its verdict, with no tools."""
    verdict = await _take_turn(ctx, reviewer, template, values, more, pictures)
    assert isinstance(verdict, Reviewed)
    return verdict


async def _take_turn(
    ctx: JobContext,
    reviewer: str,
    template: str,
    values: dict[str, object],
    more: dict[str, Schema],
    pictures: Sequence[Part] = (),
    tools: Sequence[Form[UseTool]] = (),
    points: Sequence[Check] = (),
) -> Reviewed | Probed:
    """Get a verdict, or tool calls. No move on offer writes anything, so a reviewer cannot edit."""
    crow = roster.named(ctx.db, reviewer, "reviewer")

    def read(given: dict[str, Any]) -> Reviewed:
        verdict, judged = "_".join(required(given, "verdict").lower().split()), _read_points(given, points)
        feedback = "" if verdict == "ready" else required(given, "feedback")
        if verdict == "ready" and failures(judged):
            verdict, feedback = "needs_changes", f"{tell_failures(judged)}."
        said: dict[str, Any] = {name: given[name] for name in ("options", "unfair") if given.get(name)}
        said |= {"verdict": verdict, "feedback": feedback, "left_for_person": optional(given, "left_for_person")}
        said |= {"deeds": read_deeds(given.get("deeds")), "does": optional(given, "does"), "judged": judged}
        return Reviewed(job=ctx.job.id, crow=crow.name, **said)

    first = {name: more[name] for name in more if name == "points"}  # so that the verdict follows from them
    forms: list[Form[Reviewed | UseTool]] = [
        Form("verdict", "Give your verdict.", first | _VERDICT | more, read),
        *tools,
    ]
    most = _MOST_PROBES if any(form.listed for form in tools) else 1
    try:
        turn = Turn(crow, template, values, forms, "reviewer", pictures=pictures, most_calls=most, small=small.review)
        result = await run_turn(ctx, turn)
    except Unusable as error:
        if error.cause != "barred":
            raise
        feedback = "It touches on something that the owner has banned. Leave that out."  # which she cannot name
        return Reviewed(job=ctx.job.id, crow=reviewer, verdict="needs_changes", feedback=feedback)
    if calls := tool_calls_in(result):
        return Probed(job=ctx.job.id, crow=crow.name, calls=calls)
    assert isinstance(result.move, Reviewed)
    return result.move.model_copy(update={"shortened": ctx.shortened})


def _read_points(given: dict[str, Any], points: Sequence[Check]) -> list[Measure]:
    """The reviewer's finding on each point. One that is met leaves no evidence, since only a reader vouches for it."""
    rows = [row for row in given.get("points") or () if isinstance(row, dict) and isinstance(row.get("met"), bool)]
    return [
        Measure(what=describe(point), passed=row["met"], found="" if row["met"] else f"{describe(point)}: {why}")
        for number, point in enumerate(points, 1)
        for row in rows
        if row.get("number") == number and (why := optional(row, "finding") or "not met")
    ]
