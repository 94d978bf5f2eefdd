"""How a small model plans and builds. It cannot break work down, but it can name one file and write that afresh."""

import re
from contextlib import suppress
from dataclasses import replace
from typing import Any

from crows.agent.moves import required, use_tool
from crows.agent.tools.tool import ToolError
from crows.agent.turn import Turn, TurnResult, run_turn
from crows.events.moves import Ask, Deliver, Move
from crows.features.workshop.context import BuildContext
from crows.features.workshop.moves import escalation, read_plan
from crows.features.workshop.tools import ReadCode, WriteCode
from crows.models.forms import Form, one_of
from crows.redaction import redact

_FILES, _FILE_CHARS = 40, 2000


async def plan(ctx: BuildContext, turn: Turn[Move]) -> TurnResult[Move]:
    title, check, files = ctx.item.title[:1000], ctx.repo.check, turn.values["files"]
    if not (check and files):
        question = f"A small model needs some code, and `check` in workshop.repos.{ctx.build.repo}, to plan with."
        return TurnResult(Ask(question=question))
    words = set(re.findall(r"[a-z]{3,}", f"{ctx.item.title} {ctx.item.notes}".lower()))
    files = sorted(files, key=lambda file: -len(words & set(re.findall(r"[a-z]+", file.lower()))))[:_FILES]

    def read(given: dict[str, Any]) -> Move:
        task = {"objective": title, "paths": [required(given, "file")], "accept": "The check passes.", "check": check}
        return read_plan(ctx, {"summary": title, "tasks": [task]})

    form = Form("pick_file", "Name the one file to change.", {"file": one_of(files)}, read)
    return await run_turn(ctx, turn.but({"files": files}, moves=[form]))


async def build(ctx: BuildContext, turn: Turn[Move]) -> TurnResult[Move]:
    """Have a small model rewrite the task's one file in plain text. The check says whether that was right."""
    path, text, steps = ctx.task.paths[0], "", turn.values["steps"]
    writing: Form[Move] = use_tool(ctx, WriteCode(ctx))
    if steps and steps[-1].kind == "tool":
        return TurnResult(Deliver(result=f"Rewrote {path}."))
    with suppress(ToolError):
        text = await ReadCode(ctx).whole(path)
    if len(text) > _FILE_CHARS or redact(text, ctx.secrets) != text:
        limit = f"A small model can rewrite only a file of up to {_FILE_CHARS:,} characters, with no key in it."
        return TurnResult(escalation(ctx, "bounds", limit))

    def read(given: dict[str, Any]) -> Move:
        fenced = re.search(r"```[^\n]{0,200}\n(.*?)```", required(given, "text"), re.DOTALL)
        return writing.read({"path": path, "text": fenced[1] if fenced else given["text"]})

    values = {"text": text, "steps": [step for step in steps if step.kind != "tool"]}
    return await run_turn(ctx, turn.but(values, moves=[replace(writing, read=read)], prose="text"))
