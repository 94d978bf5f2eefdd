"""The Bolt app, which sorts what arrives on the socket."""

import os
import re
from collections.abc import Awaitable, Callable, Iterator, Mapping
from contextlib import contextmanager

from slack_bolt.async_app import AsyncAck, AsyncApp, AsyncBoltContext
from slack_bolt.authorization import AuthorizeResult
from slack_sdk.web.async_client import AsyncWebClient

from adapters.slack.api import Identity, Json
from adapters.slack.form import FORM
from adapters.slack.inbound import Inbound
from adapters.slack.logs import log, sdk_log
from adapters.slack.manifest import SHORTCUT
from adapters.slack.presses import Presses
from adapters.slack.question import QUESTION

Listener = Callable[[Json], Awaitable[None]]

_ANY = re.compile("")


@contextmanager
def _without_slack_variables() -> Iterator[None]:
    """Bolt turns into an OAuth app on seeing another program's SLACK_CLIENT_ID, and has no switch against it."""
    hidden = {name: os.environ.pop(name) for name in list(os.environ) if name.startswith("SLACK_")}
    try:
        yield
    finally:
        os.environ.update(hidden)


def build_app(me: Identity, inbound: Inbound, presses: Presses, listeners: Mapping[str, Listener]) -> AsyncApp:
    async def authorize(team_id: str | None) -> AuthorizeResult:
        return AuthorizeResult(enterprise_id=None, team_id=team_id, bot_user_id=me.user, bot_id=me.bot)

    with _without_slack_variables():
        app = AsyncApp(
            name="adapters.slack.bolt",  # Bolt takes over the logger of this name, and sets its level
            logger=sdk_log,
            client=AsyncWebClient(logger=sdk_log),  # with no token: every call goes through `Api`
            authorize=authorize,
            process_before_response=True,  # or an event is acknowledged before it is stored
            ignoring_self_events_enabled=False,  # or the deletion of our own post may go unheard
            attaching_conversation_kwargs_enabled=False,
        )

    def answering(take: Listener) -> Callable[..., Awaitable[None]]:
        async def on_interaction(ack: AsyncAck, body: Json, context: AsyncBoltContext) -> None:
            if context.team_id in me.workspaces:
                await take(body)
            elif "response_url" in body:
                inbound.turn_away(body["response_url"])
            await ack()

        return on_interaction

    # Any command: the name is the manifest's, and a workspace with two flocks has to change one.
    app.command(_ANY)(answering(inbound.take_command))
    app.action(_ANY)(answering(presses.take_press))
    app.message_shortcut(SHORTCUT)(answering(inbound.take_shortcut))

    def submitting(take: Callable[[Json], Awaitable[dict[str, str]]]) -> Callable[..., Awaitable[None]]:
        async def on_form(ack: AsyncAck, body: Json, context: AsyncBoltContext) -> None:
            if context.team_id in me.workspaces and (errors := await take(body)):
                await ack(response_action="errors", errors=errors)
            else:
                await ack()

        return on_form

    app.view(FORM)(submitting(inbound.take_form))
    app.view(QUESTION)(submitting(presses.take_answer))

    @app.event(_ANY)  # an event with no listener is never acknowledged
    async def on_event(event: Json, context: AsyncBoltContext) -> None:
        if context.team_id in me.workspaces and (listener := listeners.get(event["type"])):
            await listener(event)

    @app.error
    async def on_error(error: Exception) -> None:
        log.error("Something from Slack could not be stored, so it was not acknowledged.", exc_info=error)

    return app
