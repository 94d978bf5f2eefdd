"""The one place where the parts are wired together."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping, Sequence
from contextlib import asynccontextmanager
from datetime import UTC
from pathlib import Path
from typing import Any, TypeVar

from apscheduler.schedulers.asyncio import AsyncIOScheduler

from crows.approvals.card import draw_card
from crows.clock import Clock
from crows.engine.loop import Loop
from crows.engine.outbox import Outbox, Painter
from crows.engine.rows import Brief, Job
from crows.engine.runner import Runner
from crows.engine.scope import Scope
from crows.events.loop import Outcome, Started
from crows.flock import roster
from crows.flock.avatar import draw_avatar
from crows.flock.harness import load_flock
from crows.lists.board import draw_board
from crows.lists.triage import LinkPass, TriageBatch
from crows.lists.triage_turn import find_links, sort_batch
from crows.models.roles import Models
from crows.murders.briefs import ReviewTurn, WorkTurn
from crows.murders.review_turn import review
from crows.murders.work_turn import take_turn
from crows.platforms import installed_adapters
from crows.port import Adapter, Gesture, Persona, Section
from crows.rules import RULES
from crows.settings import SettingsFile
from crows.talk.mentions import AnswerTurn, write_answer
from crows.tools.actions import UseOfTool, run_tool
from crows.tools.toolbox import TOOL_NAMES, build_toolbox
from crows.turns.desk import Desk

S = TypeVar("S", bound=Section)

_HANDLERS: Mapping[type[Brief], Callable[[Desk, Any], Awaitable[Outcome]]] = {
    TriageBatch: sort_batch,
    LinkPass: find_links,
    WorkTurn: take_turn,
    ReviewTurn: review,
    AnswerTurn: write_answer,
    UseOfTool: lambda desk, brief: run_tool(desk.toolbox, desk.job, brief),
}
_BRIEFS = {brief.__name__: brief for brief in _HANDLERS}
_PAINTERS: Mapping[str, Painter] = {"board": draw_board, "card": draw_card}
_TOOL_SLOTS = 4
_SWEEP_SECONDS = 1


class App:
    """One installation, holding its database's lock from construction until `close`."""

    def __init__(self, home: Path, environ: Mapping[str, str], clock: Clock) -> None:
        self.home = home
        self.file = SettingsFile(home, environ, installed_adapters())
        self.settings = self.file.core
        self.flock = load_flock(home / "flock", TOOL_NAMES, self.settings.limits.crows)
        self.toolbox = build_toolbox(self.settings, home)
        self.loop = Loop(home / "crows.db", RULES, clock)
        self.db = self.loop.db
        self.scope = Scope()
        self._models: Models | None = None
        self._parts: tuple[Runner, Outbox] | None = None

    def core(self, platform: str) -> "PlatformCore":
        return PlatformCore(self, platform)

    async def start(self, weights: Path | None) -> None:
        """Put the settings on record. After this, gestures can be submitted."""
        self._models = Models(self.settings, self.loop.clock, weights, self.home / "embedded.log")
        started = Started(
            settings=self.settings.model_dump(mode="json"),  # secrets dump as asterisks
            harnesses=tuple(crow.model_dump(mode="json") for crow in self.flock),
            tools={name: tool.effect for name, tool in self.toolbox.items()},
            models=self._models.facts,
        )
        await self.loop.submit(started)
        await self.loop.sweep()

    @asynccontextmanager
    async def working(self, adapters: Mapping[str, Adapter]) -> AsyncIterator[list[asyncio.Task[None]]]:
        """Run jobs, posts and deadlines for these connected adapters. The tasks end only by raising."""
        assert self._models is not None
        self.scope.platforms = tuple(adapters)
        slots = self._models.facts.concurrency
        runner = Runner(self.loop, self.scope, {"model": slots, "tool": _TOOL_SLOTS}, self._perform)
        outbox = Outbox(
            self.loop, self.scope, adapters, _PAINTERS, lambda db, name: roster.named(db, name, "assistant").persona
        )
        self._parts = runner, outbox
        scheduler = AsyncIOScheduler(timezone=UTC)
        # With any grace time at all, APScheduler skips a sweep that a busy moment made late.
        scheduler.add_job(self.loop.sweep, "interval", seconds=_SWEEP_SECONDS, misfire_grace_time=None, coalesce=True)
        scheduler.start()
        tasks = [asyncio.create_task(runner.run()), asyncio.create_task(outbox.run())]
        try:
            yield tasks
        finally:
            scheduler.shutdown(wait=False)
            for task in tasks:
                task.cancel()
            await asyncio.gather(*tasks, return_exceptions=True)

    @property
    def busy(self) -> bool:
        """False when nothing more will happen until a person acts or a deadline passes."""
        return self.loop.busy or any(part.busy for part in self._parts or ())

    async def _perform(self, job: Job) -> Outcome:
        assert self._models is not None
        desk = Desk(self.db, job, self._models, self.toolbox, self.loop.clock, self.loop.submit)
        return await _HANDLERS[_BRIEFS[job.kind]](desk, self.db.brief(job, _BRIEFS[job.kind]))

    async def close(self) -> None:
        self.loop.close()
        if self._models is not None:
            await self._models.close()


class PlatformCore:
    """The core as one adapter sees it."""

    def __init__(self, app: App, platform: str) -> None:
        self._app = app
        self._platform = platform

    def settings(self, section: type[S], environment: Mapping[str, str]) -> S:
        return self._app.file.platform(self._platform, section, environment)

    async def submit(self, gesture: Gesture) -> str | None:
        return await self._app.loop.submit(gesture)

    def flock(self) -> Sequence[Persona]:
        return [crow.persona for crow in self._app.flock]

    def avatar(self, crow: Persona) -> bytes:
        return draw_avatar(crow.shape, crow.colour)

    def is_delivered(self, channel: str, message: str) -> bool:
        nest = "select id from nests where platform = ? and channel = ?"
        sql = f"select 1 from messages where nest = ({nest}) and message = ?"
        return bool(self._app.db.rows(sql, self._platform, channel, message))

    def recall(self, key: str) -> str | None:
        value: str | None = self._app.db.value(
            "select value from private where platform = ? and key = ?", self._platform, key
        )
        return value

    def remember(self, key: str, value: str | None) -> None:
        writer = self._app.loop.tx  # steps never await, so no transaction is open while an adapter runs
        if value is None:
            writer.execute("delete from private where platform = ? and key = ?", self._platform, key)
        else:
            writer.execute("insert or replace into private values (?, ?, ?)", self._platform, key, value)
