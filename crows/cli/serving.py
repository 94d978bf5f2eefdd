"""`crows run`: serve every chat platform that is set up."""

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
    run_app(_serve, log_to_screen=True)
    return 0  # a signal is how a service is meant to end


async def _serve(app: App) -> int:
    adapters = _build_adapters(app)
    await start(app)
    async with AsyncExitStack() as stack:
        for adapter in adapters.values():
            stack.push_async_callback(adapter.close)
            await adapter.connect()
        log.info("Serving %s.", " and ".join(adapters))
        if not app.settings.owners:
            log.warning("%s names no owners, so nobody can grant a tool or extend the cap.", app.file.path)
        async with app.working(adapters) as tasks:
            await first_to_end(tasks, *(adapter.serve() for adapter in adapters.values()))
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
        raise CrowsError(" ".join(["There is nothing to serve.", *missing]))
    return adapters
