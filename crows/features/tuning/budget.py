"""A run's hard budget. The most that a call could cost is set aside before it is made."""

import asyncio
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field, fields, replace
from typing import Any

from crows.agent.context import JobContext
from crows.agent.roost.recall import Roost
from crows.domain.flock.harness import Harness
from crows.engine.rows import Job
from crows.engine.tx import Db
from crows.models.model import Response
from crows.models.profile import Profile

_FOR_SCHEMAS = 2000


class Spent(Exception):
    """The run's budget has no room for another call."""


class Budget:
    def __init__(self, ctx: JobContext, tokens: int) -> None:
        self.ctx = ctx
        self.limit = tokens
        self.spent = 0
        self._reserved = 0
        self._settled = asyncio.Condition()

    async def meter(
        self, asker: "BudgetedContext", profile: Profile, prompt: str, call: Callable[[], Awaitable[Response]]
    ) -> Response:
        most = len(prompt.encode()) // 2 + _FOR_SCHEMAS + max(profile.max_tokens, asker.longest_answer)
        async with self._settled:  # a call in flight will most likely cost less than was set aside for it
            await self._settled.wait_for(lambda: not self._reserved or self.spent + self._reserved + most <= self.limit)
            if self.spent + most > self.limit:
                raise Spent
            self._reserved += most
        try:
            ctx = replace(
                self.ctx, report=lambda called: self.ctx.report(called.model_copy(update={"lists": asker.lists}))
            )
            done = await ctx.meter(profile, prompt, call)
            self.spent += done.input_tokens + done.output_tokens
            return done
        finally:
            self._reserved -= most
            async with self._settled:
                self._settled.notify_all()

    def context_for(
        self,
        crow: Harness,
        lists: tuple[int, ...],
        db: Db | None = None,
        job: Job | None = None,
        roost: Roost | None = None,
    ) -> "BudgetedContext":
        own: dict[str, Any] = {one.name: getattr(self.ctx, one.name) for one in fields(JobContext)}
        own |= {name: value for name, value in (("db", db), ("job", job), ("roost", roost)) if value is not None}
        return BudgetedContext(**own, budget=self, lists=lists, longest_answer=crow.sampling.max_tokens or 0)


@dataclass(frozen=True, kw_only=True)
class BudgetedContext(JobContext):
    """A context whose calls are the run's, whichever database it reads: in the real log, under the real cap."""

    budget: Budget
    lists: tuple[int, ...]
    longest_answer: int
    used: list[int] = field(default_factory=list)

    async def meter(self, profile: Profile, prompt: str, call: Callable[[], Awaitable[Response]]) -> Response:
        done = await self.budget.meter(self, profile, prompt, call)
        self.used.append(done.input_tokens + done.output_tokens)
        return done
