"""The one place where the parts are wired together."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable, Collection, Mapping
from contextlib import AbstractAsyncContextManager, asynccontextmanager, nullcontext
from datetime import UTC
from pathlib import Path
from typing import TYPE_CHECKING, Any

from apscheduler.schedulers.asyncio import AsyncIOScheduler

from crows.agent.approvals.choice import draw_choice
from crows.agent.context import Desk
from crows.agent.roost.distilling import distil
from crows.agent.roost.feedback import Distil
from crows.agent.roost.recall import Roost
from crows.agent.tools.actions import UseOfTool, run_tool
from crows.agent.tools.toolbox import build_toolbox
from crows.chat.audit.heartbeat import quiet_threads
from crows.chat.audit.judging import JudgeThread, judge
from crows.chat.talk.conversing import converse
from crows.chat.talk.turn import TalkTurn
from crows.clock import Clock
from crows.core import RULES
from crows.domain.flock import roster
from crows.domain.items.item import Item
from crows.domain.nests.founding import NewChannel, make_channel
from crows.domain.nests.nest import Nest
from crows.engine.inbox import serve_inbox
from crows.engine.loop import Loop
from crows.engine.outbox import Outbox, Painter
from crows.engine.rows import Brief, Job, Thread
from crows.engine.runner import Runner
from crows.engine.scope import Scope
from crows.engine.watchdog import Watchdog
from crows.errors import CrowsError
from crows.events.loop import Outcome, Started
from crows.events.room import Heartbeat
from crows.features.debates import debate_turn
from crows.features.debates.debate import DebateTurn, PlanDebate
from crows.features.record.export import SendExport, send_export
from crows.features.staff.changes import SaveCrow, save
from crows.features.tuning.runs import Tune, draw_run, tune
from crows.features.vault import jobs as vault_jobs
from crows.features.vault.key import read_key, spellings
from crows.features.vault.setup import check_payees
from crows.features.vault.tool import Pay
from crows.features.watching.listening import ReadAlong
from crows.features.watching.reading_along import read_along
from crows.features.workshop import feature as workshop_jobs
from crows.features.workshop import sandbox
from crows.features.workshop.context import Shop
from crows.features.x import jobs as public_jobs
from crows.features.x.answering import draw_card_with_post
from crows.features.x.strangers import is_time_to_drop
from crows.features.x.tool import PostToX
from crows.installation import Home, PlatformCore
from crows.lists.board import draw_board
from crows.lists.triage import LinkPass, TriageBatch
from crows.lists.triage_turn import find_links, sort_batch
from crows.models.embeddings import Embedder, MiniLm
from crows.models.roles import Models
from crows.murders.briefs import ReviewTurn, SaveResult, WorkTurn
from crows.murders.review_turn import review
from crows.murders.work_turn import save_result, take_turn
from crows.platforms import installed_accounts
from crows.port import Account, Activity, Adapter, NotConfigured

if TYPE_CHECKING:
    from crows.agent.tools.mcp.servers import Servers

_HANDLERS: Mapping[type[Brief], Callable[[Desk, Any], Awaitable[Outcome]]] = {
    TriageBatch: sort_batch,
    LinkPass: find_links,
    WorkTurn: take_turn,
    ReviewTurn: review,
    SaveResult: save_result,
    TalkTurn: converse,
    ReadAlong: read_along,
    Distil: distil,
    JudgeThread: judge,
    PlanDebate: debate_turn.plan,
    DebateTurn: debate_turn.speak,
    UseOfTool: lambda desk, brief: run_tool(desk.toolbox, desk.secrets, desk.job, brief),
}
_PAINTERS: Mapping[str, Painter] = {
    "board": draw_board,
    "card": draw_card_with_post,
    "choice": draw_choice,
    "tuning": draw_run,
}
_TOOL_SLOTS = 4
_SHOP_SLOTS = 16
_SWEEP_SECONDS = 1


class App:
    """One installation, holding its database's lock from construction until `close`."""

    def __init__(self, home: Path, environ: Mapping[str, str], clock: Clock, embedder: Embedder | None = None) -> None:
        self.home = Home(home, environ)
        self.settings = self.home.settings
        self.toolbox = build_toolbox(self.settings, home)
        self.loop = Loop(self.home.database, RULES, clock)
        self.db = self.loop.db
        self.scope = Scope()
        self.roost = Roost(self.db, self.loop.tx, (embedder or MiniLm()) if self.settings.roost.embeddings else None)
        self._adapters: Mapping[str, Adapter] = {}
        self._models: Models | None = None
        self._servers: Servers | None = None
        self._account: Account | None = None
        self.warnings: list[str] = []
        self.grace_seconds = 0.0
        """How long an outward action may take to finish when work ends."""
        self.watchdog = Watchdog(0)
        self._parts: tuple[Runner, Outbox] | None = None

    def core(self, platform: str) -> PlatformCore:
        return PlatformCore(self.home, platform, self.loop)

    async def start(self, weights: Path | None) -> None:
        """Put the settings on record. After this, gestures can be submitted."""
        self._models = Models(self.settings, self.loop.clock, weights, self.home.path / "embedded.log")
        await self._add_mcp_tools()
        for name, add in (("The vault", self._add_vault), ("X", self._add_account)):
            try:
                add()
            except NotConfigured:
                pass
            except CrowsError as error:
                self.warnings.append(f"{name} is off. {error}")
        started = Started(
            # Secrets dump as asterisks, but a server's arguments and address may hold them too.
            settings=self.settings.model_dump(mode="json", exclude={"mcp"}),
            harnesses=tuple(crow.model_dump(mode="json") for crow in self.home.flock),
            tools={name: tool.facts for name, tool in self.toolbox.items()},
            models=self._models.facts,
            sandbox=bool(self.settings.workshop.repos) and await sandbox.is_available(self.home.path),
        )
        if self.settings.workshop.repos and not started.sandbox:
            self.warnings.append("bubblewrap is missing or cannot run, so each command of a build needs a card.")
        await self.loop.submit(started)
        await self.loop.sweep()

    async def _add_mcp_tools(self) -> None:
        if self.settings.mcp:
            from crows.agent.tools.mcp.servers import Servers

            self._servers = Servers(self.settings.mcp, self.home.path / "mcp")
            self.toolbox |= {tool.name: tool for tool in await self._servers.list_tools()}
            self.warnings += self._servers.faults.values()

    def _add_vault(self) -> None:
        self.home.file.secrets |= spellings(vault := self.settings.vault, self.home.path)
        if vault.payees:
            read_key(vault, self.home.path)
            check_payees(vault)
            self.toolbox[Pay.name] = Pay(vault)

    def _add_account(self) -> None:
        for name, load in installed_accounts().items():
            account: Account = load()(self.core(name))
            self.toolbox[PostToX.name] = PostToX(account, self.home.public_crow())
            self._account = account

    @asynccontextmanager
    async def working(self, adapters: Mapping[str, Adapter]) -> AsyncIterator[list[asyncio.Task[None]]]:
        """Run jobs, posts and deadlines for these adapters. The tasks end only by raising."""
        assert self._models is not None
        self._adapters, self.scope.platforms = adapters, tuple(adapters)
        slots = self._models.facts.concurrency
        runner = Runner(
            self.loop, self.scope, {"model": slots, "tool": _TOOL_SLOTS, "shop": _SHOP_SLOTS}, self._perform
        )
        outbox = Outbox(
            self.loop, self.scope, adapters, _PAINTERS, lambda db, name: roster.named(db, name, "assistant").persona
        )
        self._parts = runner, outbox
        scheduler = AsyncIOScheduler(timezone=UTC)
        # With any grace time at all, APScheduler skips a sweep that a busy moment made late.
        scheduler.add_job(self.sweep, "interval", seconds=_SWEEP_SECONDS, misfire_grace_time=None, coalesce=True)
        beats = self.settings.room.heartbeat_seconds
        scheduler.add_job(self.beat, "interval", seconds=beats, misfire_grace_time=None, coalesce=True)
        scheduler.start()
        tasks = [asyncio.create_task(runner.run()), asyncio.create_task(outbox.run())]
        try:
            yield tasks
        finally:
            scheduler.shutdown(wait=False)
            if self.grace_seconds and not self.loop.broken:
                self.watchdog.feed(extra=self.grace_seconds)
                await runner.drain(self.grace_seconds)
            for task in tasks:
                task.cancel()
            await asyncio.gather(*tasks, return_exceptions=True)

    async def sweep(self) -> None:
        dropping_words = is_time_to_drop(self.db, self.loop.clock.now())
        await self.loop.sweep()
        if dropping_words:
            await self.loop.empty_wal()
        if self.db.rows("select 1 from inbox where reply is null"):
            self.watchdog.rest()  # compacting a large database is slow, and no stall
            try:
                await serve_inbox(self.loop, self.home.path)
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

    async def _perform(self, job: Job) -> Outcome:
        assert self._models is not None
        secrets = self.home.file.secrets
        desk = Desk(self.db, job, self._models, self.toolbox, self.loop.clock, self.loop.submit, secrets, self.roost)
        match brief := self.db.brief(job, Brief.kinds[job.kind]):
            case NewChannel():
                return await make_channel(self._adapters, job, brief)
            case SendExport():
                return await send_export(self._adapters, self.db, job, brief)
            case Tune():
                return await tune(desk, self.loop, RULES, brief)
            case SaveCrow():
                return await save(
                    self.home.path / "flock", self.home.tool_names, self.settings.limits.crows, job, brief
                )
        if handler := workshop_jobs.HANDLERS.get(type(brief)):
            return await handler(Shop(desk, self.settings.workshop, self.home.path, self.loop), brief)
        if paying := vault_jobs.HANDLERS.get(type(brief)):
            return await paying(vault_jobs.Till(desk, self.settings.vault, self.home.path), brief)
        if type(brief) in public_jobs.HANDLERS:
            return await public_jobs.perform(desk, self._account, self.loop.tx, brief)
        async with self._sign(job, brief):
            return await _HANDLERS[type(brief)](desk, brief)

    def _sign(self, job: Job, brief: Brief) -> AbstractAsyncContextManager[None]:
        """Signs of work are not worth a step or a retry, so they go round the log and the outbox."""
        if isinstance(brief, TalkTurn) and brief.cue not in ("nudged", "banter"):  # a nudge is private
            thread, message = brief.thread, brief.said.message if brief.said else None
        elif isinstance(brief, WorkTurn | ReviewTurn):
            thread, message = self.db.get(Item, job.item).thread or 0, None
        else:
            return nullcontext()
        nest, crow = self.db.get(Nest, job.nest), roster.named(self.db, brief.crow).persona
        activity = Activity(crow, nest.channel, self.db.get(Thread, thread).message, message)
        return self._adapters[nest.platform].working(activity)

    async def close(self) -> None:
        self.watchdog.feed()  # a shutdown that hangs is a stall too
        self.loop.close()
        if self._models is not None:
            await self._models.close()
        if self._servers is not None:
            await self._servers.close()
        self.watchdog.rest()
