"""What every stand-in that speaks HTTP listens with."""

import asyncio

from aiohttp import web


class OnLoopback:
    async def listen(self, app, port=0, shutdown_timeout=0.01):
        self._runner = web.AppRunner(app, access_log=None, shutdown_timeout=shutdown_timeout)
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", port).start()
        self.port = self._runner.addresses[0][1]
        self.host = f"127.0.0.1:{self.port}"

    async def close(self):
        await self._runner.cleanup()


def leap(seconds):
    """Move the event loop's time on. A time-out that is short enough to wait for would trip on a busy machine."""
    if seconds:
        loop = asyncio.get_running_loop()
        earlier = loop.time
        loop.time = lambda: earlier() + seconds
