"""Run a harness on a case: the real rules and the real turns, on a scratch database with no platform and no tools."""

import json
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass, fields
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from crows.agent.checks.drawing import NUMBERED
from crows.agent.context import Unusable
from crows.agent.nest_files import NestFiles
from crows.agent.roost.recall import Roost
from crows.agent.tools.actions import UseOfTool, open_action
from crows.agent.tools.attachments import Attached
from crows.agent.tools.tool import ToolError
from crows.domain.flock import roster
from crows.domain.flock.harness import Harness
from crows.domain.items.item import Item, TodoList
from crows.domain.items.trail import add_step, trail
from crows.domain.nests.nest import TERMINAL
from crows.engine.db import scratch_database
from crows.engine.rows import Job
from crows.engine.step import step
from crows.engine.tx import Tx
from crows.events.checks import Measure
from crows.events.event import Input
from crows.events.files import StoredFile
from crows.events.moves import Deliver, Sorting
from crows.events.people import Handed, Person, Place
from crows.events.work import ResultSaved, ToolRan, Triaged
from crows.features.tuning.budget import Budget, BudgetedContext
from crows.features.tuning.cases import Case
from crows.features.tuning.events import Dimension
from crows.murders.briefs import DrawChecks, SaveResult, WorkTurn
from crows.murders.checking import check_calls, check_result
from crows.murders.drawing import draw_checks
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
    measures: tuple[Measure, ...] = ()


@dataclass(frozen=True, kw_only=True)
class _ScratchContext(BudgetedContext):
    """A rollout's context. Its files are in a home of their own, since its nest's number is a real nest's too."""

    home: Path

    @property
    def files(self) -> NestFiles:
        return NestFiles(self.db, self.home, self.job.nest)


def _context(budget: Budget, case: Case, tx: Tx, job: Job, home: Path) -> _ScratchContext:
    shared = budget.context_for(case.lists, tx, job, Roost(tx, tx, None))
    own: dict[str, Any] = {one.name: getattr(shared, one.name) for one in fields(shared)} | {"adapters": {}}
    return _ScratchContext(**own, home=home)


@contextmanager
def _scratch(budget: Budget, crow: Harness, case: Case) -> Iterator[tuple[Tx, Path]]:
    """A database and a home in which the case is the one item, and waits for triage."""
    real, now = budget.ctx.db, budget.ctx.clock.now()
    tx = Tx(scratch_database().conn, real.features)
    with closing(tx.connection), TemporaryDirectory(prefix="crows-rollout-") as home:
        flock = [(crow if one.name == crow.name else one).model_dump(mode="json") for one in roster.everyone(real)]
        step(tx, real.setup.started.model_copy(update={"harnesses": tuple(flock)}), now)
        step(tx, Handed(key="case", place=_PLACE, person=_PERSON, text="A case", confirmed=True), now)
        tx.update(tx.get(Item, 1), title=case.task, notes=case.notes)
        tx.update(tx.get(TodoList, 1), context=case.context)
        for file in case.files:
            tx.add(Attached(list=1, thread=None, line=0, path=file.name, text=file.text))
        yield tx, Path(home)


async def with_checks(budget: Budget, crow: Harness, case: Case) -> Case:
    """Draw the counts and lengths from an owner's corrections. A case from history has its item's checks already."""
    if case.list or not case.corrections:
        return case
    with _scratch(budget, crow, case) as (tx, home):
        for words in case.corrections:
            add_step(tx, tx.get(Item, 1), "person", _PERSON.name, words)
        job = tx.open_jobs("1 order by id")[0].model_copy(update={"item": 1})
        drawn = (await draw_checks(_context(budget, case, tx, job, home), DrawChecks())).checks
    found = case.model_copy(update={"drawn": drawn}).from_corrections
    return case.model_copy(update={"drawn": tuple(check for check in found if check.kind in NUMBERED)})


async def roll_out(budget: Budget, crow: Harness, case: Case) -> Attempt:
    """Run a case up to its review, for which the score stands in. Memory, which holds the answers, is empty."""
    tokens = 0
    with _scratch(budget, crow, case) as (tx, home):
        while (item := tx.get(Item, 1)).state in ("queued", "working") and (jobs := tx.open_jobs("1 order by id")):
            ctx = _context(budget, case, tx, jobs[0], home)
            if jobs[0].kind != WorkTurn.stored_as:
                step(tx, await _from_the_record(ctx, crow, case), ctx.clock.now())
                continue
            try:
                step(tx, await take_turn(ctx, tx.brief(jobs[0], WorkTurn)), ctx.clock.now())
            except Unusable as error:
                return Attempt("", _trace(tx, item), tokens + sum(ctx.used), ("decoding", str(error)))
            tokens += sum(ctx.used)
        action = open_action(tx, item)
        if item.state == "reviewing":
            ctx = _context(budget, case, tx, tx.open_jobs("1 order by id")[0], home)
            held = item.model_copy(update={"checks": case.scored})
            if action:
                return Attempt(action.shown, _trace(tx, item), tokens, None, await check_calls(ctx, held, [action], ()))
            _, measures = await check_result(ctx, held, Deliver(result=item.result), (), mends=False)
            return Attempt(item.result, _trace(tx, item), tokens, None, measures)
        why = f"It asked to use {action.tool}." if action else f"It ended {item.state}: {item.reason}"
        return Attempt("", _trace(tx, item), tokens, ("tools" if action else _AT_FAULT.get(item.block, "context"), why))


async def _from_the_record(ctx: _ScratchContext, crow: Harness, case: Case) -> Input:
    """The outcome of a job that is not the crow's turn, made up from what the case recorded."""
    job = ctx.job
    if job.kind == SaveResult.stored_as:
        return ResultSaved(job=job.id, path="")
    if job.kind != UseOfTool.stored_as:
        sorting = {"number": 1, "kind": case.kind, "owner": crow.name, "tool": case.tool, "checks": case.shown}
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


async def _stand_in(ctx: _ScratchContext, paths: list[str]) -> list[StoredFile]:
    """Empty files in place of those that a call made, so that a later call can name them."""
    files = []
    for path in paths:
        with suppress(ToolError):
            files.append(await ctx.files.save(path, b""))
    return files


def _trace(tx: Tx, item: Item) -> str:
    return "\n".join(f"{one.kind} {one.who}: {''.join(one.parts(500))}" for one in trail(tx, item))
