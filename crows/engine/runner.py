"""Run queued jobs, so many at a time, and feed each outcome back as an input."""

import asyncio
import json
import logging
import math
import time
from collections import Counter
from collections.abc import Awaitable, Callable, Collection, Mapping
from contextlib import suppress
from itertools import count
from typing import NamedTuple

from crows.engine.loop import Loop
from crows.engine.outbox import SENDABLE
from crows.engine.rows import Brief, Job, Lane, of_kind
from crows.engine.scope import Scope
from crows.engine.tx import OPEN
from crows.errors import CrowsError
from crows.events.loop import Cause, Delay, JobBegun, JobDelayed, JobFailed, JobHeld, Outcome

_BRIEF_WAIT = 300
_QUIET_HOLD = 60

log = logging.getLogger(__name__)


class JobError(Exception):
    def __init__(self, cause: Cause, reason: str) -> None:
        super().__init__(reason)
        self.cause = cause


class Delayed(JobError):
    """The job is to run again later. For one that cannot wait, this is an outage."""

    def __init__(self, why: Delay, reason: str, seconds: float, lasted: float) -> None:
        super().__init__("outage", reason)
        self.why, self.seconds, self.lasted = why, seconds, lasted


class _Running(NamedTuple):
    job: Job
    task: asyncio.Task[None]
    since: float


class _Head(NamedTuple):
    """A nest's most urgent job."""

    job: int
    nest: int
    rank: int


class Runner:
    def __init__(
        self,
        loop: Loop,
        scope: Scope,
        slots: Mapping[Lane, int],
        perform: Callable[[Job], Awaitable[Outcome]],
        is_waiting: Callable[[object], bool] = lambda task: False,
        behind: Callable[[], Collection[int]] = tuple,
    ) -> None:
        """A job whose task `is_waiting`, for its turn at a slow endpoint, gives its slot to one of another kind.

        Nothing outward starts in the nests that are `behind`, where a stop may have been said and not yet heard.
        """
        self._is_waiting = is_waiting
        self._behind = behind
        self._held: dict[int, float] = {}
        """Since when each outward job has waited for its nest to catch up."""
        self._outward = f"(once or {of_kind(*(kind for kind in Brief.kinds.values() if kind.outward))})"
        self._while_parked = of_kind(*(kind for kind in Brief.kinds.values() if kind.while_parked))
        self._loop = loop
        self._scope = scope
        self._slots = slots
        self._lanes = json.dumps(list(slots))
        self._perform = perform
        self._running: dict[int, _Running] = {}
        self._served: dict[int, int] = {}
        """For each nest, when it last got a slot."""
        self._turns = count(1)
        self._draining = self._gave_way = False

    @property
    def busy(self) -> bool:
        return bool(self._running) or any(self._next(lane) for lane in self._lanes_with_jobs())

    async def check_held(self) -> None:
        """Look again at held jobs, since the end of a catch-up or a rush makes no step. Tell of a long wait, once."""
        waiting = self._loop.db.rows(f"select id, nest from jobs where {OPEN} and state = 'queued' and {self._outward}")
        now, behind = self._loop.clock.now(), self._behind() if waiting else ()
        self._held = {job: self._held.get(job, now) for job, nest in waiting if nest in behind}
        if waiting or self._gave_way:
            self._gave_way = False
            self._loop.wake()
        for job in [job for job, since in self._held.items() if now - since >= _QUIET_HOLD]:
            self._held[job] = math.inf
            await self._loop.submit(JobHeld(job=job))

    @property
    def longest_running(self) -> float:
        short = [running for running in self._running.values() if not Brief.kinds.get(running.job.kind, Brief).long]
        return max((time.monotonic() - running.since for running in short), default=0)

    async def drain(self, seconds: float) -> None:
        """Start nothing more, and let what is acting outward finish, so that its outcome is known."""
        self._draining = True
        if acting := [running.task for running in self._running.values() if running.job.once]:
            await asyncio.wait(acting, timeout=seconds)

    async def run(self) -> None:
        try:
            while True:
                self._cancel_dropped()
                for lane in self._lanes_with_jobs():
                    self._fill(lane)
                await self._loop.changed()
        finally:
            tasks = [running.task for running in self._running.values()]
            for task in tasks:
                task.cancel()
            await asyncio.gather(*tasks, return_exceptions=True)

    def _cancel_dropped(self) -> None:
        if not self._running:
            return
        dropped = "select jobs.id from json_each(?) cross join jobs on jobs.id = value where state = 'dropped'"
        for job in self._loop.db.column(dropped, self._numbers()):
            if not self._running[job].task.cancelling():
                self._running[job].task.cancel()

    def _numbers(self) -> str:
        return str(list(self._running))  # which is JSON

    def _lanes_with_jobs(self) -> list[Lane]:
        """The lanes that hold an open job which is not running. After most steps there is none."""
        sql = f"""
            select lanes.value from json_each(?) as lanes where exists (
                select 1 from jobs indexed by jobs_open
                where {OPEN} and lane = lanes.value and jobs.id not in (select value from json_each(?))
            )"""
        return self._loop.db.column(sql, self._lanes, self._numbers())

    def _fill(self, lane: Lane) -> None:
        here = [running for running in self._running.values() if running.job.lane == lane]
        # An answer can be late, and an acknowledgement cannot.
        slots = self._loop.rush.allows(self._slots[lane], self._loop.clock.now())
        self._gave_way |= slots < self._slots[lane]
        free = slots - sum(not self._is_waiting(running.task) for running in here)
        for _ in range(0 if self._draining else free):
            if (number := self._next(lane)) is None:
                return
            job = self._loop.db.get(Job, number)
            task = asyncio.create_task(self._work(job), name=f"job {job.id}")
            task.add_done_callback(lambda _, job=job: self._release(job))  # type: ignore[misc]
            self._running[job.id], self._served[job.nest] = _Running(job, task, time.monotonic()), next(self._turns)

    def _next(self, lane: Lane) -> int | None:
        """The next job to run. Nests take turns, most urgent first. Answers to people lead, but not in every slot."""
        heads = self._heads_for_model() if lane == "model" else self._heads_for_tools(lane)
        here = [running.job for running in self._running.values() if running.job.lane == lane]
        holding, answering = Counter(job.nest for job in here), Counter(job.nest for job in here if job.rank == 0)

        def place(head: _Head) -> tuple[bool, int, int]:
            leads = head.rank == 0 and answering[head.nest] * 2 < self._slots[lane]
            return not leads, holding[head.nest], self._served.get(head.nest, 0)

        return min(heads, key=place).job if heads else None

    def _heads_for_model(self) -> list[_Head]:
        """Nothing is paid for in a parked nest, or while the post that tries a channel is still on its way."""
        trying = f"untried and exists (select 1 from posts where nest = nests.id and {SENDABLE})"
        may_start = f"nest not in (select id from nests where parked or ({trying}))"
        return self._heads("model", may_start, *self._scope.parameters)

    def _heads_for_tools(self, lane: Lane) -> list[_Head]:
        """Only some kinds run in a parked nest, and nothing outward begins in one that is behind."""
        may_start = f"""({self._while_parked} or not (select parked from nests where id = nest))
            and not (state = 'queued' and {self._outward} and nest in (select value from json_each(?)))"""
        return self._heads(lane, may_start, json.dumps(list(self._behind())))

    def _heads(self, lane: Lane, may_start: str, *parameters: object) -> list[_Head]:
        """The head of each served nest's queue, among the jobs that meet a condition with these parameters."""
        sql = f"""
            select id, nest, rank, min(rank * 1e12 + id) from jobs indexed by jobs_open
            where {OPEN} and lane = ? and id not in (select value from json_each(?))
            and kind not in (select value from json_each(?))
            and (nest, kind) not in (select nest, kind from waits where held)
            and {Scope.list_clause("jobs")} and {may_start}
            group by nest having {Scope.nest_clause("jobs", even_parked=True)}"""
        waiting = json.dumps([running.job.kind for running in self._running.values() if self._is_waiting(running.task)])
        platforms, first_list = self._scope.parameters
        rows = self._loop.db.rows(sql, lane, self._numbers(), waiting, first_list, *parameters, platforms)
        return [_Head(job, nest, rank) for job, nest, rank, _ in rows]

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

    def _can_wait(self, job: Job, delay: Delayed) -> bool:
        if job.once or Brief.kinds.get(job.kind, Brief).long:  # it would start again from nothing
            return False
        return self._scope.is_patient or (delay.why == "limit" and delay.lasted + delay.seconds <= _BRIEF_WAIT)

    async def _outcome(self, job: Job) -> Outcome | JobDelayed:
        try:
            return await self._perform(job)
        except JobError as error:
            if isinstance(error, Delayed) and self._can_wait(job, error):
                log.info("Job %s (%s) waits: %s", job.id, job.kind, error, extra=_log_fields(job))
                return JobDelayed(
                    job=job.id, why=error.why, reason=str(error), seconds=error.seconds, lasted=error.lasted
                )
            why = error if error.cause in ("outage", "cap") else error.cause  # any other reason may quote a list
            log.info("Job %s (%s) failed: %s", job.id, job.kind, why, extra=_log_fields(job))
            return JobFailed(job=job.id, cause=error.cause, reason=str(error))
        except Exception as error:
            if error is self._loop.broken:
                raise
            log.exception("Job %s (%s) raised.", job.id, job.kind, extra=_log_fields(job))
            reason = f"Something went wrong inside crows ({type(error).__name__})."
            return JobFailed(job=job.id, cause="unknown" if job.once else "fault", reason=reason)


def _log_fields(job: Job) -> dict[str, object]:
    return {"job": job.id, "nest": job.nest, "list": job.list}
