"""What every command that runs the loop shares: the log, the model, signals and an orderly end."""

import asyncio
import gc
import logging
import os
import signal
import sys
import threading
from collections.abc import Awaitable, Callable, Coroutine, Iterable
from contextlib import suppress
from typing import Any

from rich.console import Console

from crows.app import App
from crows.cli.logs import start_log
from crows.clock import Clock
from crows.models.embedded.weights import fetch_weights
from crows.models.roles import uses_embedded
from crows.settings_file import find_home

INTERRUPTED = 130
_GRACE_SECONDS = 20

console = Console(stderr=True, highlight=False, markup=False, emoji=False, soft_wrap=True)


def run_app(main: Callable[[App], Awaitable[int]], *, log_to_screen: bool = False) -> int:
    async def run() -> int:
        app = App(find_home(), os.environ, Clock())
        try:
            start_log(app.home.path, app.home.file.secrets, log_to_screen)
            _end_at_damage(app)
            app.grace_seconds = _GRACE_SECONDS
            task = asyncio.current_task()
            assert task is not None
            with suppress(NotImplementedError):  # Windows
                asyncio.get_running_loop().add_signal_handler(signal.SIGTERM, task.cancel)
            return await main(app)
        finally:
            await app.close()

    try:
        return asyncio.run(run())
    except (KeyboardInterrupt, asyncio.CancelledError):
        return INTERRUPTED


def _end_at_damage(app: App) -> None:
    """Rules, jobs, posts and adapters each log an error and go on. After damage none can, and one line says why."""
    running = asyncio.get_running_loop()

    def is_worth_logging(record: logging.LogRecord) -> bool:
        is_ours = record.thread == threading.main_thread().ident and running.is_running()
        return not (record.exc_info and is_ours and app.loop.end_if_damaged(record.exc_info[1]))

    for handler in logging.getLogger().handlers:
        handler.addFilter(is_worth_logging)


async def start(app: App) -> None:
    weights = None
    if uses_embedded(app.settings):
        console.print(
            "Using the embedded model (SmolLM3-3B), which is small and slow. "
            "Set OPENAI_BASE_URL, OPENAI_API_KEY and CROWS_MODEL for a better one.",
            style="dim",
        )
        # The download blocks, so asyncio's own handler would not see Ctrl-C until it was over.
        handler = signal.signal(signal.SIGINT, signal.default_int_handler)
        try:
            weights = fetch_weights(app.settings.embedded, console)
        finally:
            signal.signal(signal.SIGINT, handler)
    await app.start(weights)
    gc.freeze()  # what has been loaded stays, and looking through it would hold up the loop
    gc.set_threshold(5000)
    # Each SQL statement lets go of the interpreter. At the default, a busy thread then keeps it for 5 ms.
    sys.setswitchinterval(0.0002)
    for warning in app.warnings:
        console.print(warning, style="yellow")


async def first_to_end(watched: Iterable[asyncio.Task[None]], *own: Coroutine[Any, Any, None]) -> None:
    """Run until any of these ends, and raise what it raised."""
    tasks = [asyncio.create_task(coroutine) for coroutine in own]
    try:
        ended, _ = await asyncio.wait([*watched, *tasks], return_when=asyncio.FIRST_COMPLETED)
    finally:
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)
    for task in ended:
        task.result()
