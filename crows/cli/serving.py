"""`crows run`: serve every chat platform that is set up. One that fails holds up no other."""

import asyncio
import logging
from contextlib import AsyncExitStack

from crows.app import App
from crows.cli.process import first_to_end, run_app, start
from crows.errors import CrowsError
from crows.nests.nest import TERMINAL
from crows.platforms import installed_adapters
from crows.port import Adapter, NotConfigured

log = logging.getLogger(__name__)


def run() -> int:
    run_app(serve_platforms, log_to_screen=True)
    return 0  # a signal is how a service is meant to end


async def serve_platforms(app: App) -> int:
    adapters = _build_adapters(app)
    await start(app)
    if not app.settings.owners:
        log.warning("%s names no owners, so nobody can grant a tool or extend the cap.", app.home.file.path)
    left = set(adapters)

    async def serve(name: str, adapter: Adapter) -> None:
        try:
            await adapter.connect()
            log.info("Serving %s.", name)
            app.serve_only({*app.scope.platforms, name})
            await adapter.serve()
        except CrowsError as error:
            left.discard(name)
            if not left:
                raise
            log.error("Work on %s is parked until crows restarts: %s", name, error)
            app.serve_only(set(app.scope.platforms) - {name})
            await asyncio.Event().wait()

    async with AsyncExitStack() as stack:
        for adapter in adapters.values():
            stack.push_async_callback(adapter.close)
        tasks = await stack.enter_async_context(app.working(adapters))
        app.serve_only(())  # until each has connected
        await first_to_end(tasks, *(serve(name, adapter) for name, adapter in adapters.items()))
    return 0


def _build_adapters(app: App) -> dict[str, Adapter]:
    adapters, missing = {}, []
    for name, load in installed_adapters().items():
        if name != TERMINAL:
            try:
                adapters[name] = load()(app.core(name))
            except NotConfigured as error:
                missing.append(str(error))
    if not adapters:
        raise CrowsError(" ".join(["There is nothing to serve: run `crows setup`.", *missing]))
    return adapters
