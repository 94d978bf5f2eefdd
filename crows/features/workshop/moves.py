"""The moves that only planners and builders have."""

from typing import Any

from crows.agent.moves import required
from crows.events.moves import Ask, Move, UseTool
from crows.features.workshop.build import how_to_replan
from crows.features.workshop.context import BuildContext
from crows.features.workshop.plan import Plan
from crows.models.forms import Form, field, one_of, record

REASONS = {
    "evidence": "The code disagrees with the task",
    "bounds": "The work would pass its bounds",
    "interface": "A public interface, a migration or a deployment would change",
    "choice": "It turns on a product choice",
    "permission": "Permissions block it",
}


def escalation(ctx: BuildContext, reason: str, question: str) -> Ask:
    replan = f"\n{how_to_replan(ctx.db, ctx.item)}" if ctx.item.craft == "task" else ""
    return Ask(question=f"**{REASONS.get(reason, 'It needs your word')}.** {question}{replan}")


def escalate(ctx: BuildContext) -> Form[Move]:
    fields = {"reason": one_of(REASONS, "; ".join(REASONS.values())), "question": field("string", "with the evidence")}
    return Form(
        "escalate",
        "Stop and ask the person, in place of guessing.",
        fields,
        lambda given: escalation(ctx, str(given.get("reason")), required(given, "question")),
    )


def read_plan(ctx: BuildContext, given: dict[str, Any]) -> UseTool:
    plan = Plan.model_validate(given).in_order(ctx.settings.workshop.tasks)
    shown = plan.show(ctx.build.repo, ctx.repo, ctx.build.base)
    return UseTool(tool="propose_plan", arguments=plan.model_dump_json(), shown=shown)


def propose_plan(ctx: BuildContext) -> Form[Move]:
    task = {
        "objective": field("string"),
        "paths": field("array", "the only files or folders that it may change", items=field("string")),
        "needs": field("array", "numbers, from 1, of earlier tasks that it builds on", items=field("integer")),
        "accept": field("string", "what must be true afterwards"),
        "check": field("string", "a shell command that fails unless it is done"),
    }
    fields = {"summary": field("string"), "tasks": field("array", items=record(task))}
    return Form("propose_plan", "Put the plan to the person.", fields, lambda given: read_plan(ctx, given))
