"""The connection: opening it, watching it, and saying in one line why it ended."""

import asyncio
import logging

import discord
from pydantic import SecretStr

from adapters.discord.faults import FAULTS, NEW_TOKEN, describe
from adapters.discord.resends import once
from crows.port import CrowsError

log = logging.getLogger(__name__)

CONNECT_SECONDS = 30
ALLOWANCE_SECONDS = 3
TOKEN_REFUSED = 4004


def _is_worth_logging(record: logging.LogRecord) -> bool:
    if record.levelno <= logging.DEBUG:
        return False  # these lines hold webhook addresses and whole payloads, tokens included
    if str(record.msg).startswith("Attempting a reconnect"):
        record.exc_info = None
    return "voice will NOT be supported" not in str(record.msg)


for _name in ("discord.client", "discord.gateway", "discord.http", "discord.webhook.async_"):
    logging.getLogger(_name).addFilter(_is_worth_logging)


def explain(error: BaseException) -> CrowsError:
    if isinstance(error, discord.PrivilegedIntentsRequired):
        return CrowsError(
            "Discord will not let the bot read messages. Turn on Message Content Intent on the Bot page of your "
            "application at https://discord.com/developers/applications, then start again."
        )
    closed_with = error.code if isinstance(error, discord.ConnectionClosed) else None
    if isinstance(error, discord.LoginFailure) or closed_with == TOKEN_REFUSED:
        return CrowsError(f"Discord refused the bot token. {NEW_TOKEN}")
    cause = f"close code {closed_with}" if closed_with else describe(error)
    return CrowsError(f"Cannot reach Discord ({cause}). Check the network, then start again.")


async def sign_in(client: discord.Client, token: str) -> None:
    try:
        await client.login(token)
    except (LookupError, TypeError, ValueError, AttributeError):  # discord.py trusts whatever came with a 200
        raise CrowsError(
            "The answer to signing in was not Discord's usual one. Check that no proxy or login page stands in for "
            "discord.com, and that the token is a bot's, then try again."
        ) from None


async def _spare_sessions(client: discord.Client) -> None:
    """Discord resets the token of a bot that uses up its sessions for the day, as a supervisor's crash loop would.

    Once half are gone, the rest are spread over the time that is left.
    """
    try:
        with once():
            async with asyncio.timeout(ALLOWANCE_SECONDS):
                *_, allowance = await client.http.get_bot_gateway()
        total, left, renewal = allowance["total"], allowance["remaining"], allowance["reset_after"] / 1000
    except (*FAULTS, discord.GatewayNotFound, LookupError, TypeError, ValueError):
        return
    if left < total / 2:
        wait = renewal / max(left, 1)
        log.warning(
            "Discord: %d of the day's %d connections are left, and it resets the token of a bot that uses them all."
            " Connecting in %.0f s. If crows keeps restarting, the lines before its last start say why.",
            left,
            total,
            wait,
        )
        await asyncio.sleep(wait)


class Gateway:
    def __init__(self, client: discord.Client, token: SecretStr) -> None:
        self._client = client
        self._token = token
        self._listening: asyncio.Task[None] | None = None

    @property
    def given_up(self) -> bool:
        return self._listening is not None and self._listening.done()

    async def open(self) -> None:
        try:
            async with asyncio.timeout(CONNECT_SECONDS):
                await sign_in(self._client, self._token.get_secret_value())
            await _spare_sessions(self._client)
            async with asyncio.timeout(CONNECT_SECONDS):
                self._listening = asyncio.create_task(self._listen())
                await self._wait_until_ready(self._listening)
        except (*FAULTS, discord.DiscordException) as error:
            await self.close()
            raise explain(error) from None
        except CrowsError:
            await self.close()
            raise

    async def watch(self) -> None:
        assert self._listening is not None, "connect comes before serve"
        await asyncio.shield(self._listening)  # posts still go out between the end of `serve` and `close`

    async def close(self) -> None:
        if self._listening is not None:
            self._listening.cancel()
            await asyncio.gather(self._listening, return_exceptions=True)
        await self._client.close()

    async def _wait_until_ready(self, listening: asyncio.Task[None]) -> None:
        ready = asyncio.create_task(self._client.wait_until_ready())
        try:
            await asyncio.wait((ready, listening), return_when=asyncio.FIRST_COMPLETED)
        finally:
            ready.cancel()
        if listening.done():
            listening.result()

    async def _listen(self) -> None:
        """discord.py reconnects by itself, so this ends only with a fault that it cannot mend."""
        try:
            await self._client.connect()
        except (*FAULTS, discord.DiscordException) as error:
            raise explain(error) from None
        except AttributeError as error:
            # When the very first socket fails, discord.py 2.7 trips over the session that it means to resume.
            if self._client.ws is not None:
                raise
            raise explain(error.__context__ or error) from None
        raise CrowsError("Discord closed the connection. Start again.")
