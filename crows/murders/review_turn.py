"""The job in which a crow judges another's work. It sees the task, the work and the tool record, and no reasoning."""

from typing import Any

from crows.agent.context import Example, JobContext, Unusable
from crows.agent.moves import LEFT_FOR_PERSON, optional, required
from crows.agent.roost.memory import memories_numbered
from crows.agent.tools.actions import Action, tool_record
from crows.domain.flock import roster
from crows.domain.flock.harness import Harness
from crows.domain.items.item import Item, TodoList
from crows.domain.items.needs import needed_by
from crows.domain.items.trail import trail
from crows.events.work import Reviewed
from crows.models.forms import Form, Schema, field, one_of
from crows.murders.briefs import ReviewTurn

_LEFT_AFTER_ACTION = field("string", 'what the task asks for that is still undone once this has gone out, or ""')

# Asked for a verdict, a small model finds something to add to everything. Asked which fault it sees, it does not.
_FAULTS = {
    "off_topic": "It is about something other than the task.",
    "not_done": "It talks about the task instead of doing it.",
    "too_few": "It has fewer parts than the task asks for.",
}
_EXAMPLES: list[Example] = [
    (f"Task: {task}\nWork:\n{work}", {"finding": finding, "fix": fix})
    for task, work, finding, fix in (
        ("Write a toast for Mia's promotion", "To Mia, who earned every bit of this. Cheers!", "good", ""),
        ("Give three tips for sleep", "Keep the room dark.", "too_few", "It has one tip. Add two more."),
        ("Draft a notice about the lift repair", "The lift is closed on [date]. Please use the stairs.", "good", ""),
        ("Plan a study week", "Sure, I can make a plan for you.", "not_done", "Write the plan itself."),
        ("Describe our new lamp", "Preheat the oven and mix the flour.", "off_topic", "That is a recipe."),
        ("List what to take on a hike", "- Boots\n- Map\n- Water", "good", ""),
    )
]


async def review(ctx: JobContext, brief: ReviewTurn) -> Reviewed:
    db, item = ctx.db, ctx.db.get(Item, ctx.job.item)
    values: dict[str, object] = {
        "item": item,
        "todo": db.get(TodoList, item.list),
        "action": db.first(Action, "where id = ?", brief.action),
        "memories": memories_numbered(db, item.nest, item.recalled),
        "record": tool_record(db, item),
        "needed": needed_by(db, item),
        "steps": [step for step in trail(db, item) if step.kind in ("person", "question", "feedback")],
    }
    left = _LEFT_AFTER_ACTION if brief.action else LEFT_FOR_PERSON
    return await ask_for_verdict(ctx, brief.crow, "murders/review.j2", values, {"left_for_person": left})


async def ask_for_verdict(
    ctx: JobContext, reviewer: str, template: str, values: dict[str, object], more: dict[str, Schema]
) -> Reviewed:
    """A verdict is the only move on offer, so a reviewer cannot edit."""
    try:
        return await _ask(ctx, roster.named(ctx.db, reviewer, "reviewer"), template, values, more)
    except Unusable as error:
        if error.cause != "barred":
            raise
    feedback = "It touches on something that the owner has banned. Leave that out."  # which its reviewer cannot name
    return Reviewed(job=ctx.job.id, crow=reviewer, verdict="needs_changes", feedback=feedback)


async def _ask(
    ctx: JobContext, crow: Harness, template: str, values: dict[str, object], more: dict[str, Schema]
) -> Reviewed:
    def read_verdict(given: dict[str, Any]) -> Reviewed:
        verdict = "_".join(required(given, "verdict").lower().split())
        feedback = "" if verdict == "ready" else required(given, "feedback")
        said = {"verdict": verdict, "feedback": feedback, "left_for_person": optional(given, "left_for_person")}
        return Reviewed.model_validate(
            {"job": ctx.job.id, "crow": crow.name, "options": given.get("options", ()), **said}
        )

    def read_finding(given: dict[str, Any]) -> Reviewed:
        finding = required(given, "finding")
        if finding != "good" and finding not in _FAULTS:
            raise ValueError(f"finding must be good, {', '.join(_FAULTS)}")
        feedback = f"{_FAULTS.get(finding)} {optional(given, 'fix')}".strip()
        return read_verdict({"verdict": "ready" if finding == "good" else "needs_changes", "feedback": feedback})

    if ctx.is_small("reviewer"):
        form = Form("finding", "", {"finding": one_of(["good", *_FAULTS]), "fix": field("string")}, read_finding)
        return await ctx.ask("reviewer", crow, template, values, [form], examples=_EXAMPLES)
    fields = {
        "verdict": one_of(["ready", "needs_changes", "needs_decision"]),
        "feedback": field("string", 'what to change, or the question for the person; "" if ready'),
        "options": field("array", "for a decision between two: both, the better first", items=field("string")),
        **more,
    }
    form = Form("verdict", "Give your verdict.", fields, read_verdict)
    return await ctx.ask("reviewer", crow, template, values, [form])
