"""`crows run`: serve every chat platform that is set up. One that fails holds up no other."""

import asyncio
import logging
from importlib import import_module

from crows.agent.checks.dates import find_dates
from crows.agent.prompts import compile_ahead
from crows.app import App
from crows.cli.process import first_to_end, run_app, start
from crows.domain.nests.nest import TERMINAL
from crows.engine.watchdog import Watchdog
from crows.errors import CrowsError
from crows.platforms import installed_adapters
from crows.port import Adapter, NotConfigured

log = logging.getLogger(__name__)

_RETRY_MINUTES = 5


def run() -> int:
    run_app(serve_platforms, log_to_screen=True)
    log.info("Stopped.")
    return 0  # a signal is how a service is meant to end


async def serve_platforms(app: App) -> int:
    adapters = _build_adapters(app)
    _warm_up()
    await start(app)
    if not app.settings.owners:
        log.warning("%s names no owners, so nobody can grant a tool or extend the cap.", app.home.file.path)
    app.watchdog = Watchdog(app.settings.watchdog.stall_seconds)
    app.watchdog.feed()
    down: set[str] = set()

    async def serve(name: str) -> None:
        while True:
            try:
                await adapters[name].connect()
                log.info("Serving %s.", name)
                down.discard(name)
                app.serve_only({*app.scope.platforms, name})
                await adapters[name].serve()
            except CrowsError as error:
                down.add(name)
                if down == set(adapters):
                    raise  # the supervisor takes it from here
                log.error("Work on %s is parked, and tried again in %d minutes: %s", name, _RETRY_MINUTES, error)
            app.serve_only(set(app.scope.platforms) - {name})
            await adapters[name].close()
            await asyncio.sleep(_RETRY_MINUTES * 60)
            adapters[name] = type(adapters[name])(app.core(name))

    try:
        async with app.working(adapters) as tasks:
            app.serve_only(())  # until each has connected
            await first_to_end(tasks, *map(serve, adapters))
    finally:
        await asyncio.gather(*(adapter.close() for adapter in adapters.values()))
    return 0


def _warm_up() -> None:
    """Load what the first answer needs, before people's messages have to wait for that."""
    find_dates("1 May")  # Unicode's names of months
    compile_ahead("agent", "chat/talk", "lists", "murders")
    import_module("httpcore")


def _build_adapters(app: App) -> dict[str, Adapter]:
    adapters, missing = {}, []
    for name, load in installed_adapters().items():
        if name != TERMINAL:
            try:
                adapters[name] = load()(app.core(name))
            except NotConfigured as error:
                missing.append(f"For {name.title()}: {error}")
    if not adapters:
        raise CrowsError(" ".join(["No chat is set up, so there is nothing to serve.", *missing]))
    return adapters
