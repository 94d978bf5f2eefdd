"""The one place where the parts are wired together."""

import asyncio
import os
from collections.abc import AsyncIterator, Collection, Mapping, Sequence
from contextlib import AbstractAsyncContextManager, asynccontextmanager, nullcontext, suppress
from pathlib import Path
from typing import TYPE_CHECKING, cast

from crows.agent.context import JobContext
from crows.agent.roost.recall import Roost
from crows.agent.skills import load_skills
from crows.agent.tools.toolbox import Startup, Toolset, build_toolbox
from crows.chat.audit.heartbeat import quiet_threads
from crows.chat.command import menu
from crows.clock import Clock
from crows.core import CORE
from crows.domain.flock import roster
from crows.domain.nests.nest import Nest
from crows.domain.spend.stop import find_behind
from crows.engine.feature import Feature, Registry
from crows.engine.inbox import serve_inbox
from crows.engine.loop import Loop
from crows.engine.outbox import Outbox
from crows.engine.rows import Job, Lane
from crows.engine.runner import JobError, Runner
from crows.engine.scope import Scope
from crows.engine.ticking import every
from crows.engine.watchdog import Watchdog
from crows.errors import CrowsError
from crows.events.loop import Outcome, Started
from crows.events.room import Heartbeat
from crows.features.debates.feature import DEBATES
from crows.features.record.feature import RECORD
from crows.features.reminders.feature import REMINDERS
from crows.features.routines.feature import ROUTINES
from crows.features.staff.feature import STAFF
from crows.features.tuning.feature import TUNING
from crows.features.vault.feature import VAULT
from crows.features.watching.feature import WATCHING
from crows.features.workshop.feature import WORKSHOP
from crows.features.x.feature import X
from crows.installation import Home, PlatformCore
from crows.models.embeddings import Embedder, MiniLm
from crows.models.model import Provider
from crows.models.roles import Models
from crows.port import Activity, Adapter, CatchesUp, Menu, NotConfigured
from crows.settings_file import find_home

if TYPE_CHECKING:
    from crows.agent.tools.mcp.servers import Servers

FEATURES = (DEBATES, ROUTINES, REMINDERS, STAFF, WATCHING, RECORD, WORKSHOP, TUNING, X, VAULT)
"""All that is added to the core. Their rules run in this order."""
OFF: tuple[Feature, ...] = ()
"""Move a feature here to take it out. What it stored stays readable, and `forget` still erases it."""
REGISTRY = RULES = Registry([CORE, *FEATURES], OFF)  # `RULES` is its name in `crows.rules`

_TOOL_SLOTS = 4
_LONG_SLOTS = 16  # for the lane "shop", whose jobs can take minutes
_SWEEP_SECONDS = 1
_RESTORED = "The database was restored or replaced, so earlier approvals and standing grants are void."


def open_home() -> Home:
    """The installation that the environment names."""
    return Home(find_home(), os.environ, REGISTRY)


def built_in_menu() -> Mapping[str, Menu]:
    return menu(REGISTRY)


class App:
    """One installation, holding its database's lock from construction until `close`."""

    def __init__(
        self,
        home: Path,
        environ: Mapping[str, str],
        clock: Clock,
        embedder: Embedder | None = None,
        features: Sequence[Feature] | None = None,
    ) -> None:
        off = [one for one in (*FEATURES, *OFF) if one not in (features or ())]
        self.features = REGISTRY if features is None else Registry([CORE, *features], off)
        self.home = Home(home, environ, self.features)
        self.settings = self.home.settings
        skills, unusable = load_skills(home)
        self.toolbox = build_toolbox(self.settings, clock, skills)
        self.loop = Loop(self.home.database, self.features, clock)
        self.db = self.loop.db
        self.scope = Scope()
        self.roost = Roost(self.db, self.loop.tx, (embedder or MiniLm()) if self.settings.roost.embeddings else None)
        self._adapters: Mapping[str, Adapter] = {}
        self._models: Models | None = None
        self._servers: Servers | None = None
        self.warnings: list[str] = unusable
        self.grace_seconds = 0.0
        """How long an outward action may take to finish when work ends."""
        self.watchdog = Watchdog(0)
        self._parts: tuple[Runner, Outbox] | None = None

    @property
    def models(self) -> Models:
        """They are there once it has started."""
        assert self._models is not None
        return self._models

    def core(self, platform: str) -> PlatformCore:
        return PlatformCore(self.home, platform, self.loop)

    async def start(self, weights: Path | None) -> None:
        """Put the settings on record. After this, gestures can be submitted."""
        providers = self.features.declared(Provider)
        log = self.home.path / "embedded.log"
        self._models = Models(self.settings, self.loop.clock, weights, log, providers, self.loop.wake)
        await self._add_mcp_tools()
        home = self.home
        startup = Startup(home.path, self.settings, home.flock, home.file.secrets, self.core, self.warnings)
        for toolset in self.features.declared(Toolset):
            try:
                self.toolbox |= {tool.name: tool for tool in await toolset.build(startup)}
            except NotConfigured:
                pass
            except CrowsError as error:
                self.warnings.append(f"{toolset.label} is off. {error}")
        started = Started(
            # Secrets dump as asterisks, but a server's arguments and address may hold them too.
            settings=self.settings.model_dump(mode="json", exclude={"mcp"}),
            harnesses=tuple(crow.model_dump(mode="json") for crow in self.home.flock),
            tools={name: tool.facts for name, tool in self.toolbox.items()},
            models=self._models.facts,
            sandbox=startup.sandbox,
        )
        await self.loop.submit(started)
        if restored := self.loop.marks.restored():
            await self.loop.submit(restored)
            self.warnings.append(_RESTORED)
        await self.loop.sweep()

    async def _add_mcp_tools(self) -> None:
        if self.settings.mcp:
            from crows.agent.tools.mcp.servers import Servers

            self._servers = Servers(self.settings.mcp, self.home.path / "mcp", self.home.file.secrets)
            self.toolbox |= {tool.name: tool for tool in await self._servers.list_tools()}
            self.warnings += self._servers.faults.values()

    @asynccontextmanager
    async def working(self, adapters: Mapping[str, Adapter]) -> AsyncIterator[list[asyncio.Task[None]]]:
        """Run jobs, posts and deadlines for these adapters. The tasks end only by raising."""
        assert self._models is not None
        self._adapters, self.scope.platforms = adapters, tuple(adapters)
        slots = self._models.facts.concurrency
        lanes: dict[Lane, int] = {"model": slots, "tool": _TOOL_SLOTS, "shop": _LONG_SLOTS}
        runner = Runner(self.loop, self.scope, lanes, self._perform, self._models.is_waiting, self._find_behind)
        outbox = Outbox(self.loop, self.scope, adapters, lambda db, name: roster.named(db, name, "assistant").persona)
        self._parts = runner, outbox
        paces = (_SWEEP_SECONDS, self.sweep), (self.settings.room.heartbeat_seconds, self.beat)
        ticks = [asyncio.create_task(every(*pace)) for pace in paces]
        tasks = [asyncio.create_task(runner.run()), asyncio.create_task(outbox.run())]
        try:
            yield tasks
        finally:
            for tick in ticks:
                tick.cancel()
            if self.grace_seconds and not self.loop.broken:
                self.watchdog.feed(extra=self.grace_seconds)
                await runner.drain(self.grace_seconds)
            for task in tasks:
                task.cancel()
            await asyncio.gather(*tasks, *ticks, return_exceptions=True)

    def _find_behind(self) -> list[int]:
        chats = {name: cast(CatchesUp, one) for name, one in self._adapters.items() if hasattr(one, "behind")}
        return find_behind(self.db, {name: chat.behind() for name, chat in chats.items()})

    async def sweep(self) -> None:
        await self.loop.sweep()
        if self._parts is not None:
            with suppress(CrowsError):  # a broken database is reported through the loop
                await self._parts[0].check_held()
        if self.db.rows("select 1 from inbox where reply is null"):
            self.watchdog.rest()  # compacting a large database is slow, and no stall
            try:
                await serve_inbox(self.loop)
            finally:
                self.watchdog.feed()
        if self._parts is None or self._parts[0].longest_running < self.settings.watchdog.job_minutes * 60:
            self.watchdog.feed()

    async def beat(self) -> None:
        """An idle flock does not even add to its log."""
        quiet = quiet_threads(self.db, self.loop.clock.now())
        if served := [t.id for t in quiet if self.db.get(Nest, t.nest).platform in self.scope.platforms]:
            await asyncio.gather(self.loop.submit(Heartbeat(threads=served)), return_exceptions=True)

    def serve_only(self, platforms: Collection[str]) -> None:
        """Jobs and posts for the other adapters wait."""
        self.scope.platforms = tuple(platforms)
        self.loop.wake()

    @property
    def busy(self) -> bool:
        """False when nothing more will happen until a person acts or a deadline passes."""
        return self.loop.busy or any(part.busy for part in self._parts or ())

    @property
    def is_waiting(self) -> bool:
        """Whether a job is held until its model can be tried again."""
        return bool(self.db.open_jobs("(nest, kind) in (select nest, kind from waits where held)"))

    async def _perform(self, job: Job) -> Outcome:
        assert self._models is not None
        if (kind := self.features.jobs.get(job.kind)) is None:
            raise JobError("fault", "The feature that this work needs is off.")
        brief, loop, secrets = self.db.brief(job, kind.brief), self.loop, self.home.file.secrets
        parts = self._models, self.toolbox, loop.clock, loop.submit, secrets, self.roost, loop, self.settings
        async with self._sign(job, *sign) if kind.sign and (sign := kind.sign(self.db, job, brief)) else nullcontext():
            return await kind.run(JobContext(self.db, job, *parts, self._adapters), brief)

    def _sign(self, job: Job, crow: str, thread: int | None, message: str | None) -> AbstractAsyncContextManager[None]:
        """Show that a crow is at work. That is worth no step or retry, so it goes round the log and the outbox."""
        sql = "select platform, channel, message from nests, threads where nests.id = ? and threads.id = ?"
        [(platform, channel, root)] = self.db.rows(sql, job.nest, thread)
        return self._adapters[platform].working(Activity(roster.named(self.db, crow).persona, channel, root, message))

    async def close(self) -> None:
        self.watchdog.feed()  # a shutdown that hangs is a stall too
        self.loop.close()
        if self._models is not None:
            await self._models.close()
        if self._servers is not None:
            await self._servers.close()
        self.watchdog.rest()
