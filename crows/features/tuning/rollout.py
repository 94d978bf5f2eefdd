"""Run a harness on a case: the real rules and the real turns, on a scratch database with no platform and no tools."""

import json
from contextlib import closing, suppress
from dataclasses import dataclass, fields
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from crows.agent.context import Unusable
from crows.agent.nest_files import NestFiles
from crows.agent.roost.recall import Roost
from crows.agent.tools.actions import UseOfTool, open_action
from crows.agent.tools.attachments import Attached
from crows.agent.tools.tool import ToolError
from crows.domain.flock import roster
from crows.domain.flock.harness import Harness
from crows.domain.items.item import Item, TodoList
from crows.domain.items.trail import trail
from crows.domain.nests.nest import TERMINAL
from crows.engine.db import scratch_database
from crows.engine.rows import Job
from crows.engine.step import step
from crows.engine.tx import Tx
from crows.events.event import Input
from crows.events.files import StoredFile
from crows.events.moves import Sorting
from crows.events.people import Handed, Person, Place
from crows.events.work import ResultSaved, ToolRan, Triaged
from crows.features.tuning.budget import Budget, BudgetedContext
from crows.features.tuning.cases import Case
from crows.features.tuning.events import Dimension
from crows.murders.briefs import SaveResult, WorkTurn
from crows.murders.work_turn import take_turn

_PLACE, _PERSON = Place(platform=TERMINAL, channel="tuning", direct=True), Person(id="tuning", name="the person")
_AT_FAULT: dict[str | None, Dimension] = {"question": "context", "stall": "orchestration", "review": "output"}


@dataclass(frozen=True)
class Attempt:
    result: str
    trace: str
    tokens: int
    fault: tuple[Dimension, str] | None = None
    """Why there is no result."""


@dataclass(frozen=True, kw_only=True)
class _Apart(BudgetedContext):
    """The scratch nest's number is a real nest's too, so its files are in a home of their own."""

    home: Path

    @property
    def files(self) -> NestFiles:
        return NestFiles(self.db, self.home, self.job.nest)


def _context(budget: Budget, case: Case, tx: Tx, job: Job, home: Path) -> _Apart:
    shared = budget.context_for(case.lists, tx, job, Roost(tx, tx, None))
    own: dict[str, Any] = {one.name: getattr(shared, one.name) for one in fields(shared)} | {"adapters": {}}
    return _Apart(**own, home=home)


async def roll_out(budget: Budget, crow: Harness, case: Case) -> Attempt:
    """Run a case to its first draft. The score stands in for review, and memory, which holds the answers, is empty."""
    tx, tokens = Tx(scratch_database().conn, budget.ctx.db.features), 0

    def feed(event: Input) -> None:
        step(tx, event, budget.ctx.clock.now())

    with closing(tx.connection), TemporaryDirectory(prefix="crows-rollout-") as home:
        real = budget.ctx.db
        flock = [(crow if one.name == crow.name else one).model_dump(mode="json") for one in roster.everyone(real)]
        feed(real.setup.started.model_copy(update={"harnesses": tuple(flock)}))
        feed(Handed(key="case", place=_PLACE, person=_PERSON, text="A case", confirmed=True))
        tx.update(tx.get(Item, 1), title=case.task, notes=case.notes)
        tx.update(tx.get(TodoList, 1), context=case.context)
        for file in case.files:
            tx.add(Attached(list=1, thread=None, line=0, path=file.name, text=file.text))
        while (item := tx.get(Item, 1)).state in ("queued", "working") and (jobs := tx.open_jobs("1 order by id")):
            ctx = _context(budget, case, tx, jobs[0], Path(home))
            if jobs[0].kind != WorkTurn.stored_as:
                feed(await _from_the_record(ctx, crow, case))
                continue
            try:
                feed(await take_turn(ctx, tx.brief(jobs[0], WorkTurn)))
            except Unusable as error:
                return Attempt("", _trace(tx, item), tokens + sum(ctx.used), ("decoding", str(error)))
            tokens += sum(ctx.used)
        action = open_action(tx, item)
        if item.state == "reviewing":
            return Attempt(action.shown if action else item.result, _trace(tx, item), tokens)
        why = f"It asked to use {action.tool}." if action else f"It ended {item.state}: {item.reason}"
        return Attempt("", _trace(tx, item), tokens, ("tools" if action else _AT_FAULT.get(item.block, "context"), why))


async def _from_the_record(ctx: _Apart, crow: Harness, case: Case) -> Input:
    job = ctx.job
    if job.kind == SaveResult.stored_as:
        return ResultSaved(job=job.id, path="")
    if job.kind != UseOfTool.stored_as:
        sorting = {"number": 1, "kind": case.kind, "owner": crow.name, "tool": case.tool}
        return Triaged(job=job.id, sortings=[Sorting.model_validate(sorting)], links=())
    use = ctx.db.brief(job, UseOfTool)
    same_tool = [action for action in case.record if action.tool == use.tool]
    if use.tool == "write_file":
        return ToolRan(
            job=job.id, ok=True, output="Saved.", files=await _stand_in(ctx, [json.loads(use.arguments)["path"]])
        )
    for done in [action for action in same_tool if action.arguments == use.arguments] or same_tool:
        files = await _stand_in(ctx, [file.path for file in done.files])
        details = done.model_dump(include={"output", "opened", "found", "offers"})
        return ToolRan(job=job.id, ok=done.state == "ran", files=files, **details)
    for file in (file for file in case.files if file.name == json.loads(use.arguments).get("path")):
        return ToolRan(job=job.id, ok=True, output=file.text)
    return ToolRan(job=job.id, ok=False, output="That is not available just now.")


async def _stand_in(ctx: _Apart, paths: list[str]) -> list[StoredFile]:
    """Empty files in place of those that a call made, so that a later call can name them."""
    files = []
    for path in paths:
        with suppress(ToolError):
            files.append(await ctx.files.save(path, b""))
    return files


def _trace(tx: Tx, item: Item) -> str:
    return "\n".join(f"{one.kind} {one.who}: {''.join(one.parts(500))}" for one in trail(tx, item))
