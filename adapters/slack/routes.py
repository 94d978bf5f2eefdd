"""The Bolt app, which sorts what arrives on the socket."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager

from slack_bolt.async_app import AsyncAck, AsyncApp, AsyncBoltContext
from slack_bolt.authorization import AuthorizeResult
from slack_sdk.web.async_client import AsyncWebClient

from adapters.slack.api import Identity, Json
from adapters.slack.inbound import Inbound
from adapters.slack.logs import log, sdk_log

_ANY = re.compile("")


@contextmanager
def _without_slack_variables() -> Iterator[None]:
    """Bolt turns into an OAuth app on seeing another program's SLACK_CLIENT_ID, and has no switch against it."""
    hidden = {name: os.environ.pop(name) for name in list(os.environ) if name.startswith("SLACK_")}
    try:
        yield
    finally:
        os.environ.update(hidden)


def build_app(me: Identity, inbound: Inbound) -> AsyncApp:
    async def authorize(team_id: str | None) -> AuthorizeResult:
        return AuthorizeResult(enterprise_id=None, team_id=team_id, bot_user_id=me.user, bot_id=me.bot)

    with _without_slack_variables():
        app = AsyncApp(
            name="crows",
            logger=sdk_log,
            client=AsyncWebClient(logger=sdk_log),  # with no token: every call goes through `Api`
            authorize=authorize,
            process_before_response=True,  # or an event is acknowledged before it is stored
            attaching_conversation_kwargs_enabled=False,
        )

    @app.command(_ANY)  # the name is the manifest's, and a workspace with two flocks has to change one
    async def on_command(ack: AsyncAck, body: Json, context: AsyncBoltContext) -> None:
        if context.team_id in me.workspaces:
            await inbound.take_command(body)
        else:
            inbound.turn_away(body["response_url"])
        await ack()

    @app.action(_ANY)
    async def on_press(ack: AsyncAck, body: Json, context: AsyncBoltContext) -> None:
        if context.team_id in me.workspaces:
            await inbound.take_press(body)
        else:
            inbound.turn_away(body["response_url"])
        await ack()

    @app.event(_ANY)  # an event with no listener is never acknowledged
    async def on_event(event: Json, context: AsyncBoltContext) -> None:
        if context.team_id not in me.workspaces:
            return
        if event["type"] in ("message", "app_mention"):
            await inbound.take_message(event)
        elif event["type"] == "reaction_added":
            await inbound.take_reaction(event)

    @app.error
    async def on_error(error: Exception) -> None:
        log.error("Something from Slack could not be stored, so it was not acknowledged.", exc_info=error)

    return app
