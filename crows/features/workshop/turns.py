"""The jobs in which a crow plans, researches, builds or reviews."""

import re
from contextlib import suppress
from dataclasses import replace
from typing import Any

from crows.agent import moves
from crows.agent.moves import required
from crows.agent.tools.actions import Action
from crows.agent.tools.tool import ToolError
from crows.domain.flock import roster
from crows.domain.items.item import Item, TodoList
from crows.domain.items.trail import Step, trail
from crows.domain.nests.members import workers
from crows.events.moves import Ask, Deliver, Move, UseTool
from crows.events.work import Reviewed
from crows.features.workshop.building import BuildTurn, ReviewTask
from crows.features.workshop.context import BuildContext
from crows.features.workshop.events import Crafted
from crows.features.workshop.plan import Plan
from crows.features.workshop.planning import PlanTurn
from crows.features.workshop.tools import BUILDING, READING, ReadCode, WriteCode
from crows.models.forms import Form, field, one_of, record
from crows.murders.review_turn import ask_for_verdict
from crows.redaction import redact

_TOOL_STEPS = 12
_FILES_SHOWN = 150
_SMALL_FILES, _SMALL_CHARS = 40, 2000
REASONS = {
    "evidence": "The code disagrees with the task",
    "bounds": "The work would pass its bounds",
    "interface": "A public interface, a migration or a deployment would change",
    "choice": "It turns on a product choice",
    "permission": "Permissions block it",
}


def steps_to_show(ctx: BuildContext) -> list[Step]:
    steps = trail(ctx.db, ctx.item)
    old = [step for step in steps if step.kind == "tool"][:-_TOOL_STEPS] + [s for s in steps if s.kind == "plan"][:-1]
    return [step for step in steps if step not in old]


def escalation(ctx: BuildContext, reason: str, question: str) -> Ask:
    parent = ctx.db.get(Item, ctx.build.item)
    replan = f'\nFor a new plan, reply "{parent.address}" and what to change.' if ctx.item.craft == "task" else ""
    return Ask(question=f"**{REASONS.get(reason, 'It needs your word')}.** {question}{replan}")


def _escalate(ctx: BuildContext) -> Form[Move]:
    fields = {"reason": one_of(REASONS, "; ".join(REASONS.values())), "question": field("string", "with the evidence")}
    return Form(
        "escalate",
        "Stop and ask the person, in place of guessing.",
        fields,
        lambda given: escalation(ctx, str(given.get("reason")), required(given, "question")),
    )


def _as_move(ctx: BuildContext, given: dict[str, Any]) -> UseTool:
    plan = Plan.model_validate(given).in_order(ctx.settings.workshop.tasks)
    shown = plan.show(ctx.build.repo, ctx.repo, ctx.build.base)
    return UseTool(tool="propose_plan", arguments=plan.model_dump_json(), shown=shown)


def _plan_form(ctx: BuildContext) -> Form[Move]:
    task = {
        "objective": field("string"),
        "paths": field("array", "the only files or folders that it may change", items=field("string")),
        "needs": field("array", "numbers, from 1, of earlier tasks that it builds on", items=field("integer")),
        "accept": field("string", "what must be true afterwards"),
        "check": field("string", "a shell command that fails unless it is done"),
    }
    fields = {"summary": field("string"), "tasks": field("array", items=record(task))}
    return Form("propose_plan", "Put the plan to the person.", fields, lambda given: _as_move(ctx, given))


def _small_plan_form(ctx: BuildContext, files: list[str]) -> Form[Move]:
    """A small model cannot break work down, but it can say which file is at fault."""
    title, check = ctx.item.title[:1000], ctx.repo.check

    def read(given: dict[str, Any]) -> Move:
        task = {"objective": title, "paths": [required(given, "file")], "accept": "The check passes.", "check": check}
        return _as_move(ctx, {"summary": title, "tasks": [task]})

    return Form("pick_file", "Name the one file to change.", {"file": one_of(files)}, read)


async def plan(ctx: BuildContext, brief: PlanTurn) -> Crafted:
    item = ctx.item
    crow, small = roster.named(ctx.db, brief.crow), ctx.is_small("worker")
    files = await ctx.copy.git.names("ls-tree", "-r", "--name-only", ctx.build.base)
    forms = [moves.use_tool(tool(ctx), small=False) for tool in READING]
    if small and not (ctx.repo.check and files):
        question = f"A small model needs some code, and `check` in workshop.repos.{ctx.build.repo}, to plan with."
        return Crafted(job=ctx.job.id, move=Ask(question=question))
    if small:
        words = set(re.findall(r"[a-z]{3,}", f"{item.title} {item.notes}".lower()))
        files = sorted(files, key=lambda file: -len(words & set(re.findall(r"[a-z]+", file.lower()))))[:_SMALL_FILES]
        forms = [_small_plan_form(ctx, files)]
    elif item.helper:
        forms.append(Form("deliver", "Report what you found.", {"result": field("string")}, _read_delivery))
    else:
        research = replace(
            moves.hand_off(workers(ctx.db, item.nest)), description="Have a researcher read up on one question."
        )
        forms += [_plan_form(ctx), research, _escalate(ctx), moves.GIVE_BACK]
    steps = steps_to_show(ctx)
    values: dict[str, object] = {
        "item": item,
        "todo": ctx.db.get(TodoList, item.list),
        "memories": await ctx.roost.recall(item.nest, item.title, crow.context),
        "repo": ctx.repo,
        "files": files[:_FILES_SHOWN],
        "more_files": max(0, len(files) - _FILES_SHOWN),
        "steps": steps,
        "request": next((step.text for step in reversed(steps) if step.kind == "request"), ""),
    }
    return Crafted(job=ctx.job.id, move=await ctx.ask("worker", crow, "features/workshop/plan.j2", values, forms))


def _read_delivery(given: dict[str, Any]) -> Move:
    return Deliver(result=required(given, "result"))


async def describe_task(ctx: BuildContext) -> dict[str, object]:
    db, item = ctx.db, ctx.item
    memories = await ctx.roost.recall(item.nest, item.title, roster.named(db, item.owner).context)
    return {"item": item, "todo": db.get(TodoList, item.list), "task": ctx.task, "memories": memories}


async def build(ctx: BuildContext, brief: BuildTurn) -> Crafted:
    steps = steps_to_show(ctx)
    values = await describe_task(ctx) | {"steps": steps, "text": None}
    forms = [moves.use_tool(tool(ctx), small=False) for tool in BUILDING]
    forms += [
        Form("deliver", "Hand the change in.", {"result": field("string", "what and why")}, _read_delivery),
        _escalate(ctx),
    ]
    if not ctx.is_small("worker"):
        return Crafted(
            job=ctx.job.id,
            move=await ctx.ask("worker", roster.named(ctx.db, brief.crow), "features/workshop/build.j2", values, forms),
        )
    return Crafted(job=ctx.job.id, move=await _rewrite(ctx, brief, values, steps))


async def _rewrite(ctx: BuildContext, brief: BuildTurn, values: dict[str, object], steps: list[Step]) -> Move:
    """A small model writes its one file afresh, in plain text, and the check says whether that was right."""
    path, text = ctx.task.paths[0], ""
    if steps and steps[-1].kind == "tool":
        return Deliver(result=f"Rewrote {path}.")
    with suppress(ToolError):
        text = await ReadCode(ctx).whole(path)
    if len(text) > _SMALL_CHARS or redact(text, ctx.secrets) != text:
        return escalation(
            ctx,
            "bounds",
            f"A small model can rewrite only a file of up to {_SMALL_CHARS:,} characters, with no key in it.",
        )
    writing = moves.use_tool(WriteCode(ctx), small=True)

    def read(given: dict[str, Any]) -> Move:
        fenced = re.search(r"```[^\n]*\n(.*?)```", required(given, "text"), re.DOTALL)
        return writing.read({"path": path, "text": fenced[1] if fenced else given["text"]})

    values |= {"text": text, "steps": [step for step in steps if step.kind != "tool"]}
    crow = roster.named(ctx.db, brief.crow)
    return await ctx.ask(
        "worker", crow, "features/workshop/build.j2", values, [replace(writing, read=read)], prose="text"
    )


async def review(ctx: BuildContext, brief: ReviewTask) -> Reviewed:
    db = ctx.db
    values = await describe_task(ctx) | {
        "check": db.first(Action, "where item = ? and tool = 'check' order by id desc", ctx.item.id),
        "steps": [step for step in trail(db, ctx.item) if step.kind in ("person", "feedback")],
    }
    return await ask_for_verdict(ctx, brief.crow, "features/workshop/review.j2", values, {})
