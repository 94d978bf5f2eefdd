"""What every stand-in that speaks HTTP listens with."""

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
