"""Two platforms in one process."""

import asyncio
from contextlib import AsyncExitStack

import pytest

from crows.app import App
from crows.cli.serving import serve_platforms
from crows.errors import CrowsError
from tests.nest import MovedClock
from tests.stages.discord import DiscordStage
from tests.stages.slack import SlackStage
from tests.standins.core import toml
from tests.standins.model import ModelServer


@pytest.fixture
async def both(tmp_path):
    slack, discord, model = SlackStage(), DiscordStage(), await ModelServer().start()
    async with AsyncExitStack() as stack:
        stack.push_async_callback(model.close)
        for stage in (slack, discord):
            await stage.open()
            stack.push_async_callback(stage.close)

        def open_app(**environ):
            (tmp_path / "crows.toml").write_text(toml({"slack": slack.settings, "discord": discord.settings}))
            app = App(tmp_path, {"OPENAI_BASE_URL": model.url, **environ}, MovedClock())
            stack.push_async_callback(app.close)
            return app

        yield slack, discord, open_app


def has_reported(stage, title):
    return any("Report on" in seen.text and title in seen.text for seen in stage.transcript())


async def test_each_platform_gets_its_own_work_back(both):
    slack, discord, open_app = both
    app = open_app()
    await app.start(None)
    adapters = {stage.platform: await stage.attach(app.core(stage.platform)) for stage in (slack, discord)}

    async with app.working(adapters):
        await slack.give("ada", "write the invite")
        await discord.give("ada", "plan the week")
        await app.loop.until(lambda: not app.busy)
    for stage in (slack, discord):
        await stage.detach()

    assert has_reported(slack, "invite") and has_reported(discord, "week")
    assert not has_reported(slack, "week") and not has_reported(discord, "invite")


async def test_a_refused_token_gives_up_that_platform_alone(both, caplog):
    slack, _, open_app = both
    app = open_app(DISCORD_TOKEN="revoked")
    serving = asyncio.create_task(serve_platforms(app))
    await asyncio.wait_for(slack.slack.sockets.greeted.wait(), 30)

    await slack.give("ada", "write the invite")
    await asyncio.wait_for(app.loop.until(lambda: has_reported(slack, "invite") and "is parked" in caplog.text), 30)

    assert "Discord refused the bot token" in caplog.text
    slack.slack.sockets.disconnect("link_disabled")
    with pytest.raises(CrowsError, match="Socket Mode was turned off"):
        await asyncio.wait_for(serving, 30)
