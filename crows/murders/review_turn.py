"""The job in which a crow judges another's work. It sees the task, the work and the tool record, and no reasoning."""

from collections.abc import Sequence
from typing import Any

from crows.agent.context import JobContext, Unusable
from crows.agent.handing_back import files_made
from crows.agent.history import read_pictures
from crows.agent.moves import LEFT_FOR_PERSON, optional, required
from crows.agent.roost.memory import memories_numbered
from crows.agent.tools.actions import Action, tool_record, waiting_calls
from crows.agent.turn import Turn, model_for, run_turn
from crows.domain.flock import roster
from crows.domain.items.item import Item, TodoList
from crows.domain.items.trail import trail
from crows.events.work import Reviewed
from crows.models.forms import Form, Schema, field, one_of
from crows.models.messages import Part
from crows.murders import small
from crows.murders.briefs import ReviewTurn
from crows.murders.sources import earlier_work, show_list_files

_VERDICT = {
    "verdict": one_of(["ready", "needs_changes", "needs_decision"]),
    "feedback": field("string", 'what to change, or the question for the person; "" if ready'),
    "options": field("array", "for a decision between two: both, the better first", items=field("string")),
}
_LAST_PICTURES = 6
_LEFT_AFTER_ACTION = field("string", 'what the task asks for that is still undone once this has gone out, or ""')


async def review(ctx: JobContext, brief: ReviewTurn) -> Reviewed:
    db, item = ctx.db, ctx.db.get(Item, ctx.job.item)
    steps, model = trail(db, item, asides=True), model_for(ctx, roster.named(db, brief.crow, "reviewer"), "reviewer")
    showing = await show_list_files(ctx, model, item)
    # It sees what the author saw, and no more: a picture that the author's model could not see is left out.
    blind = model_for(ctx, roster.named(db, item.owner)).profile.pictures is False or any(
        one.file.unseen for one in showing.files
    )
    values: dict[str, object] = {
        "files": showing.files,
        "made": files_made(tool_record(db, item)),
        "item": item,
        "todo": db.get(TodoList, item.list),
        "action": db.first(Action, "where id = ?", brief.action),
        "memories": memories_numbered(db, item.nest, item.recalled),
        "record": [step for step in steps if step.kind in ("tool", "summary")],
        "following": [waiting.move for waiting in waiting_calls(db, item)],
        "needed": earlier_work(db, item),
        "steps": [step for step in steps if step.kind in ("person", "question", "feedback")],
    }
    left = _LEFT_AFTER_ACTION if brief.action else LEFT_FOR_PERSON
    pictures = () if blind or model.profile.small else (*showing.pictures, *read_pictures(steps)[-_LAST_PICTURES:])
    return await ask_for_verdict(ctx, brief.crow, "murders/review.j2", values, {"left_for_person": left}, pictures)


async def ask_for_verdict(
    ctx: JobContext,
    reviewer: str,
    template: str,
    values: dict[str, object],
    more: dict[str, Schema],
    pictures: Sequence[Part] = (),
) -> Reviewed:
    """Ask a reviewer for its verdict. That is the only move on offer, so a reviewer cannot edit."""
    crow = roster.named(ctx.db, reviewer, "reviewer")

    def read(given: dict[str, Any]) -> Reviewed:
        verdict = "_".join(required(given, "verdict").lower().split())
        feedback = "" if verdict == "ready" else required(given, "feedback")
        said = {"verdict": verdict, "feedback": feedback, "left_for_person": optional(given, "left_for_person")}
        return Reviewed(job=ctx.job.id, crow=crow.name, options=given.get("options", ()), **said)

    form = Form("verdict", "Give your verdict.", _VERDICT | more, read)
    try:
        turn = Turn(crow, template, values, [form], "reviewer", pictures=pictures, small=small.review)
        verdict = (await run_turn(ctx, turn)).move
        return verdict.model_copy(update={"shortened": ctx.shortened})
    except Unusable as error:
        if error.cause != "barred":
            raise
    feedback = "It touches on something that the owner has banned. Leave that out."  # which its reviewer cannot name
    return Reviewed(job=ctx.job.id, crow=reviewer, verdict="needs_changes", feedback=feedback)
