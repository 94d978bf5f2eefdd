"""The job that tunes: gepa searches on a thread, and each rollout and reflection comes back to the event loop."""

import asyncio
from collections.abc import Coroutine, Mapping, Sequence
from concurrent.futures import Future
from types import SimpleNamespace
from typing import Any, TypeVar

import yaml
from gepa.api import optimize
from gepa.core.adapter import EvaluationBatch

from crows.agent.context import JobContext, Unusable
from crows.domain.flock.trials import changed
from crows.engine.runner import JobError
from crows.features.tuning.bank import Run, Standing, as_yaml, front, standings
from crows.features.tuning.budget import Budget, Spent
from crows.features.tuning.cases import Case, find_cases, split
from crows.features.tuning.events import CaseScored, Rollout, Tuned, VariantMade
from crows.features.tuning.privacy import Leak, Privacy
from crows.features.tuning.reflection import reflect
from crows.features.tuning.rollout import roll_out, with_checks
from crows.features.tuning.scoring import score

T = TypeVar("T")
_MINIBATCH = 3
_MARGIN = 1.5
_UNJUDGED = 3


class Search:
    def __init__(self, ctx: JobContext, run: Run) -> None:
        self._loop, self._run, self._job = ctx.loop, run, ctx.job.id
        self._settings = ctx.db.settings.tuning
        cases = find_cases(ctx.db, run.crow)
        if len(cases) < self._settings.least_cases:
            raise JobError("fault", f"{run.crow} no longer has {self._settings.least_cases} cases.")
        self.cases, self._held_out = split(cases, self._settings.held_out)
        self._budget = Budget(ctx, run.budget)
        self._privacy = Privacy(cases, run.live)
        self._slots = asyncio.Semaphore(max(1, ctx.models.facts.concurrency // 2))  # the rest are for people's work
        self._variants: list[str] = []
        self._seen: dict[tuple[int, str], Rollout] = {}
        self._checked: dict[str, Case] = {}
        self.rounds = self._leaks = 0

    async def tune(self) -> Tuned:
        await self._add_variant("", "")
        note = ""
        try:
            start = Standing.of(await self.evaluate("", self.cases))
            if start.reward == 1:
                return Tuned(job=self._job, best=None, note="It is already right on every case of the search.")
            # Enough is kept back to try the live harness and the best one on the held-out cases.
            self._budget.limit -= int(self._budget.spent / len(self.cases) * 2 * len(self._held_out) * _MARGIN)
            await _GepaAdapter(self).drive(self._settings.rounds)
        except Spent:
            note = "The budget ended the search early."
        if self._leaks:
            note += f" {self._leaks} of {self.rounds} proposals were thrown out for repeating a case's own words."
        best = next(iter(front(found := standings(self._loop.db, self._run))), 0)
        if not best or found[best].reward <= found[0].reward:
            return Tuned(job=self._job, best=None, note=note.strip())
        self._budget.limit = self._run.budget
        try:
            for changes in ("", self._variants[best]):
                await self.evaluate(changes, self._held_out, held_out=True)
        except Spent:
            return Tuned(job=self._job, best=None, note="The budget ran out before the held-out cases had been tried.")
        return Tuned(job=self._job, best=best, note=note.strip())

    async def _add_variant(self, changes: str, pattern: str) -> None:
        if changes not in self._variants:
            self._variants.append(changes)
            number = len(self._variants) - 1
            await self._loop.submit(
                VariantMade(job=self._job, number=number, round=self.rounds, changes=changes, pattern=pattern)
            )

    async def evaluate(self, changes: str, cases: Sequence[Case], *, held_out: bool = False) -> list[Rollout]:
        number, crow = self._variants.index(changes), changed(self._run.live, yaml.safe_load(changes) or {})

        async def try_on(case: Case) -> None:
            async with self._slots:
                if case.key not in self._checked:
                    self._checked[case.key] = await with_checks(self._budget, self._run.live, case)
                case = self._checked[case.key]
                attempt = await roll_out(self._budget, crow, case)
                self._seen[number, case.key] = await score(self._budget, case, attempt, held_out=held_out)
            await self._loop.submit(CaseScored(job=self._job, variant=number, rollout=self._seen[number, case.key]))

        new = {case.key: case for case in cases if (number, case.key) not in self._seen}
        for error in filter(None, await asyncio.gather(*map(try_on, new.values()), return_exceptions=True)):
            raise error  # only now, so that what the others cost is not wasted
        if (unjudged := sum(not one.judged for one in self._seen.values())) >= max(_UNJUDGED, len(self._seen) / 4):
            raise JobError("fault", f"The judge gave no usable verdict on {unjudged} of {len(self._seen)} rollouts.")
        return [self._seen[number, case.key] for case in cases]

    async def propose(self, parent: str, rollouts: list[Rollout]) -> str:
        self.rounds += 1
        live = self._run.live
        try:
            fields, pattern = await reflect(
                self._budget, self._privacy, live, changed(live, yaml.safe_load(parent) or {}), rollouts
            )
        except JobError as error:
            if isinstance(error, Unusable) and isinstance(error.__cause__, Leak):
                self._leaks += 1
                return parent
            raise JobError(error.cause, f"The model that proposes changes failed. {error}") from None
        await self._add_variant(as_yaml(fields), pattern)
        return as_yaml(fields)


class _GepaAdapter:
    """gepa's adapter. gepa only logs what a proposal raises, so a failure is kept here and raised afterwards."""

    def __init__(self, search: Search) -> None:
        self._search = search
        self._running = asyncio.get_running_loop()
        self._failure: BaseException | None = None
        self._call: Future[Any] | None = None

    async def drive(self, rounds: int) -> None:
        def is_over(state: Any) -> bool:
            perfect = max(state.program_full_scores_val_set) == 1
            return bool(self._failure or perfect or self._search.rounds >= rounds or state.i > 20 * rounds)

        options: dict[str, Any] = {"adapter": self, "stop_callbacks": is_over, "logger": SimpleNamespace(log=str)}
        try:
            await asyncio.to_thread(
                lambda: optimize({"changes": ""}, self._search.cases, reflection_minibatch_size=_MINIBATCH, **options)
            )
        except asyncio.CancelledError as error:
            self._failure = error
            if self._call is not None:
                self._call.cancel()
        except Exception as error:
            self._failure = self._failure or error
        if self._failure is not None:
            raise self._failure

    def _wait_for(self, coroutine: Coroutine[Any, Any, T]) -> T:
        try:
            self._call = call = asyncio.run_coroutine_threadsafe(coroutine, self._running)
            if self._failure is not None:
                call.cancel()
            return call.result()
        except Exception as error:
            self._failure = self._failure or error
            raise

    def evaluate(self, batch: list[Case], candidate: dict[str, str], capture_traces: bool = False) -> Any:
        rollouts = self._wait_for(self._search.evaluate(candidate["changes"], batch))
        return EvaluationBatch(rollouts, [one.reward for one in rollouts], rollouts if capture_traces else None)

    def make_reflective_dataset(self, candidate: object, eval_batch: Any, components_to_update: object) -> Any:
        return {"changes": [{"rollout": rollout} for rollout in eval_batch.trajectories]}

    def propose_new_texts(
        self, candidate: dict[str, str], reflective_dataset: Mapping[str, Any], components_to_update: object
    ) -> dict[str, str]:
        rollouts = [entry["rollout"] for entry in reflective_dataset["changes"]]
        return {"changes": self._wait_for(self._search.propose(candidate["changes"], rollouts))}
