"""A run's hard budget. The most that a call could cost is set aside before it is made."""

import asyncio
from dataclasses import dataclass, field, fields, replace
from typing import Any

from crows.agent.context import JobContext
from crows.agent.roost.recall import Roost
from crows.engine.rows import Job
from crows.engine.tx import Db
from crows.events.loop import ModelCalled
from crows.models.model import Call, Response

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

    async def meter(self, asker: "BudgetedContext", call: Call) -> Response:
        most = len(call.prompt.encode()) // 2 + _FOR_SCHEMAS + call.max_tokens
        async with self._settled:  # a call in flight will most likely cost less than was set aside for it
            await self._settled.wait_for(lambda: not self._reserved or self.spent + self._reserved + most <= self.limit)
            if self.spent + most > self.limit:
                raise Spent
            self._reserved += most

        def report(called: ModelCalled) -> asyncio.Future[str | None]:
            self.spent += called.input_tokens + called.output_tokens
            return self.ctx.report(called.model_copy(update={"lists": asker.lists}))

        try:
            return await replace(self.ctx, report=report).meter(call)
        finally:
            self._reserved -= most
            async with self._settled:
                self._settled.notify_all()

    def context_for(
        self,
        lists: tuple[int, ...],
        db: Db | None = None,
        job: Job | None = None,
        roost: Roost | None = None,
    ) -> "BudgetedContext":
        own: dict[str, Any] = {one.name: getattr(self.ctx, one.name) for one in fields(JobContext)}
        own |= {name: value for name, value in (("db", db), ("job", job), ("roost", roost)) if value is not None}
        own["_shortened"] = []
        return BudgetedContext(**own, budget=self, lists=lists)


@dataclass(frozen=True, kw_only=True)
class BudgetedContext(JobContext):
    """A context whose calls are the run's, whichever database it reads: in the real log, under the real cap."""

    budget: Budget
    lists: tuple[int, ...]
    used: list[int] = field(default_factory=list)

    async def meter(self, call: Call) -> Response:
        done = await self.budget.meter(self, call)
        self.used.append(done.input_tokens + done.output_tokens)
        return done
