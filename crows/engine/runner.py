"""Run queued jobs, so many at a time, and feed each outcome back as an input."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Mapping
from contextlib import suppress

from crows.engine.loop import Loop
from crows.engine.rows import Job, Lane
from crows.engine.scope import Scope
from crows.errors import CrowsError
from crows.events.loop import Cause, JobBegun, JobFailed, Outcome

log = logging.getLogger(__name__)


class JobError(Exception):
    def __init__(self, cause: Cause, reason: str) -> None:
        super().__init__(reason)
        self.cause = cause


class Runner:
    def __init__(
        self, loop: Loop, scope: Scope, slots: Mapping[Lane, int], perform: Callable[[Job], Awaitable[Outcome]]
    ) -> None:
        self._loop = loop
        self._scope = scope
        self._slots = slots
        self._perform = perform
        self._running: dict[int, tuple[Lane, asyncio.Task[None]]] = {}

    @property
    def busy(self) -> bool:
        return bool(self._running) or any(self._wanted(lane, 1) for lane in self._slots)

    async def run(self) -> None:
        try:
            while True:
                self._cancel_dropped()
                for lane in self._slots:
                    self._fill(lane)
                await self._loop.changed()
        finally:
            tasks = [task for _, task in self._running.values()]
            for task in tasks:
                task.cancel()
            await asyncio.gather(*tasks, return_exceptions=True)

    def _cancel_dropped(self) -> None:
        for job, (_, task) in self._running.items():
            if not task.cancelling() and self._state(job) == "dropped":
                task.cancel()

    def _fill(self, lane: Lane) -> None:
        free = self._slots[lane] - sum(taken == lane for taken, _ in self._running.values())
        for job in self._wanted(lane, free) if free > 0 else ():
            task = asyncio.create_task(self._work(job), name=f"job {job.id}")
            task.add_done_callback(lambda _, job=job: self._release(job))  # type: ignore[misc]
            self._running[job.id] = lane, task

    def _wanted(self, lane: Lane, most: int) -> list[Job]:
        running = ",".join(map(str, self._running))
        clause = f"lane = ? and id not in ({running}) and {Scope.clause('jobs')} order by rank, id limit ?"
        return self._loop.db.open_jobs(clause, lane, *self._scope.parameters, most)

    def _release(self, job: Job) -> None:
        del self._running[job.id]
        self._loop.wake()

    def _state(self, job: int) -> str:
        return str(self._loop.db.value("select state from jobs where id = ?", job))

    async def _work(self, job: Job) -> None:
        with suppress(CrowsError):  # a broken database ends `run`
            if job.state == "begun":
                reason = "crows was interrupted while this was under way"
                await self._loop.submit(JobFailed(job=job.id, cause="unknown", reason=reason))
                return
            if job.once:
                await self._loop.submit(JobBegun(job=job.id))
                if self._state(job.id) != "begun":
                    return
            await self._loop.submit(await self._outcome(job))

    async def _outcome(self, job: Job) -> Outcome:
        try:
            return await self._perform(job)
        except JobError as error:
            log.info("Job %s (%s) failed: %s", job.id, job.kind, error)
            return JobFailed(job=job.id, cause=error.cause, reason=str(error))
        except Exception as error:
            log.exception("Job %s (%s) raised.", job.id, job.kind)
            reason = f"Something went wrong inside crows ({type(error).__name__})."
            return JobFailed(job=job.id, cause="unknown" if job.once else "fault", reason=reason)
