"""The websocket on which Slack delivers what people do."""

import asyncio
import json
import time
from collections.abc import Callable
from typing import Any

from slack_bolt.async_app import AsyncApp, AsyncBoltRequest
from slack_sdk.socket_mode.aiohttp import SocketModeClient
from slack_sdk.web.async_client import AsyncWebClient

from adapters.slack.api import Api, Json, proxy_for
from adapters.slack.logs import log, sdk_log
from adapters.slack.tokens import ask_for_socket
from crows.port import CrowsError, TryLater

HANDSHAKE_SECONDS = 10
RETRY_SECONDS = 15
_PING_SECONDS = 10


class Connection(SocketModeClient):
    """The SDK's client, which pings and reconnects, but which by itself would retry a hopeless case for ever."""

    def __init__(self, app_api: Api, app: AsyncApp, on_hello: Callable[[], None]) -> None:
        super().__init__(
            app_token="", logger=sdk_log, web_client=AsyncWebClient(logger=sdk_log), ping_interval=_PING_SECONDS
        )
        self._api = app_api
        self._app = app
        self._on_hello = on_hello
        self._greeted = asyncio.Event()
        self._greeted_on: object = None
        self._faults: asyncio.Queue[CrowsError] = asyncio.Queue()
        self._handling: set[asyncio.Task[Any]] = set()

    async def open(self) -> None:
        self.wss_uri = await self._ask_for_url()
        try:
            async with asyncio.timeout(HANDSHAKE_SECONDS):
                await super().connect()  # type: ignore[no-untyped-call]
                await self._greeted.wait()
        except TimeoutError:
            raise CrowsError(
                "Slack took the tokens, but its websocket did not open. Check that the firewall or proxy allows one."
            ) from None

    @property
    def is_up(self) -> bool:
        """Whether Slack has said hello on this socket, and has lately answered a ping."""
        socket, pong = self.current_session, self.last_ping_pong_time
        silent = self.stale or (pong is not None and time.time() - pong > 2.5 * _PING_SECONDS)
        return socket is not None and socket is self._greeted_on and not socket.closed and not silent

    async def wait_for_fault(self) -> CrowsError:
        return await self._faults.get()

    async def close(self) -> None:
        await super().close()  # type: ignore[no-untyped-call]
        for task in self._handling:
            task.cancel()  # not acknowledged, so Slack delivers it again
        await asyncio.gather(*self._handling, return_exceptions=True)

    async def connect(self) -> None:
        while not self.closed:
            try:
                async with asyncio.timeout(HANDSHAKE_SECONDS):
                    await super().connect()  # type: ignore[no-untyped-call]
                    return
            except TimeoutError:  # the SDK keeps trying one URL, whose ticket soon expires
                self.wss_uri = await self.issue_new_wss_url()

    async def issue_new_wss_url(self) -> str:
        while True:
            try:
                return await self._ask_for_url()
            except TryLater as error:
                log.warning("%s. Reconnecting shortly.", error)
                await asyncio.sleep(error.after or RETRY_SECONDS)
            except CrowsError as error:
                self._faults.put_nowait(error)
                raise

    async def run_message_listeners(self, message: Json, raw_message: str) -> None:
        task = asyncio.current_task()
        assert task is not None
        self._handling.add(task)
        task.add_done_callback(self._handling.discard)
        if message.get("type") == "hello":
            self._greet(message)
        elif message.get("reason") == "link_disabled":
            self._greeted_on = None
            self._faults.put_nowait(CrowsError("Socket Mode was turned off in the Slack app's settings. Turn it on."))
        elif "envelope_id" in message:
            await self._dispatch(message)
        else:
            await super().run_message_listeners(message, raw_message)

    async def _ask_for_url(self) -> str:
        url = await ask_for_socket(self._api)
        self.proxy = proxy_for(url)
        return url

    def _greet(self, hello: Json) -> None:
        if (count := hello.get("num_connections", 1)) > 1:
            log.warning(
                "This Slack app has %d connections, and each message reaches only one of them. If another crows"
                " is running on the same app, stop it, or give it an app of its own.",
                count,
            )
        self._on_hello()
        self._greeted_on = self.current_session
        self._greeted.set()

    async def _dispatch(self, envelope: Json) -> None:
        try:
            response = await self._app.async_dispatch(AsyncBoltRequest(mode="socket_mode", body=envelope["payload"]))
            if response.status == 200:
                answer = {"payload": json.loads(response.body)} if response.body.startswith("{") else {}
                await self.send_socket_mode_response({"envelope_id": envelope["envelope_id"]} | answer)
        except ConnectionError:
            log.warning("The connection to Slack dropped before an acknowledgement. A repeat will count once.")
