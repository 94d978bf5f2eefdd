import asyncio
import logging
import os
import traceback

import pytest

from adapters.slack import SlackAdapter, connection
from crows.port import CrowsError, NotConfigured, TryLater
from tests.adapters.slack.posts import post
from tests.standins.core import RecordingCore
from tests.standins.slack.workspace import APP_TOKEN, BOT_TOKEN


async def refusal(stage, core):
    with pytest.raises(CrowsError) as caught:
        await stage.attach(core)
    shown = "".join(traceback.format_exception(caught.value))
    assert not isinstance(caught.value, NotConfigured)
    assert "\n" not in str(caught.value)
    assert "stand-in-" not in shown
    return str(caught.value)


def test_with_no_token_slack_is_not_configured(tmp_path):
    with pytest.raises(NotConfigured, match="SLACK_BOT_TOKEN and SLACK_APP_TOKEN"):
        SlackAdapter(RecordingCore(tmp_path, "slack", {}))


@pytest.mark.parametrize(
    ("changes", "expected"),
    [
        ({"bot_token": ""}, "no bot token"),
        ({"app_token": ""}, "no app token"),
        ({"bot_token": APP_TOKEN, "app_token": BOT_TOKEN}, "starts with xoxb-"),
        ({"bot_token": BOT_TOKEN + "\nmore"}, "must be one word"),
        ({"bot_token": BOT_TOKEN + "-old"}, "refused the bot token (invalid_auth)"),
        ({"app_token": APP_TOKEN + "-old"}, "refused the app token (invalid_auth)"),
        ({"api_url": "not an address"}, "slack.api_url must be an https address"),
        ({"avatar_url": "https://example.com/{crow}.png"}, "holds {name}"),
        ({"workspaces": ["acme"]}, "workspace id"),
        ({"workspaces": ["T0OTHER"]}, "belongs to the Slack workspace T0NEST"),
    ],
)
async def test_a_wrong_setting_gets_one_line_that_holds_no_token(stage, core_with, changes, expected):
    assert expected in await refusal(stage, core_with(**changes))


async def test_an_unreachable_slack_gets_one_line(stage, core_with):
    stage.slack.fail("auth.test", hang_up=True)
    assert "Check the network" in await refusal(stage, core_with())


@pytest.mark.parametrize("method", ["auth.test", "apps.connections.open"])
@pytest.mark.parametrize("error", ["accesslimited", "app_access_restricted"])
async def test_an_admins_rule_is_not_blamed_on_the_token(stage, core_with, method, error):
    stage.slack.fail(method, error)
    line = await refusal(stage, core_with())
    assert error in line and "admin" in line and "crows setup" not in line


async def test_a_token_that_is_no_bots_gets_one_line(stage, core_with):
    answer = stage.slack.methods.auth_test({})
    del answer["bot_id"]
    stage.slack.methods.auth_test = lambda args: answer
    assert "not as a bot's" in await refusal(stage, core_with())


async def test_a_blocked_websocket_gets_one_line_and_does_not_hang(stage, core_with, monkeypatch, caplog):
    monkeypatch.setattr(connection, "HANDSHAKE_SECONDS", 0.2)
    stage.slack.sockets.refusing = True
    assert "websocket did not open" in await refusal(stage, core_with())
    assert "Traceback" not in caplog.text
    assert "one-use" not in caplog.text


async def test_the_environment_can_hold_the_tokens(stage, tmp_path):
    environ = {"SLACK_BOT_TOKEN": BOT_TOKEN, "SLACK_APP_TOKEN": APP_TOKEN, "SLACK_API_URL": stage.slack.api_url}
    adapter = await stage.attach(RecordingCore(tmp_path, "slack", {}, environ))
    assert adapter.pace == 1


async def test_another_programs_variables_change_nothing(stage, core_with, monkeypatch, caplog):
    for name in ("SLACK_CLIENT_ID", "SLACK_CLIENT_SECRET", "SLACK_BOT_TOKEN"):
        monkeypatch.setenv(name, "theirs")
    monkeypatch.setenv("HTTPS_PROXY", stage.slack.api_url)  # the stand-in is no proxy, so using it would fail
    await stage.attach(core := core_with())
    await stage.say("ada", "hello")
    assert len(core.gestures) == 1
    assert os.environ["SLACK_CLIENT_ID"] == "theirs"
    assert caplog.text == ""


async def test_a_second_process_on_the_same_app_is_warned(core, caplog):
    second = SlackAdapter(core)
    await second.connect()
    await second.close()
    assert "has 2 connections" in caplog.text


async def test_a_restart_is_not_taken_for_a_second_process(stage, core, caplog):
    await stage.detach()
    await stage.attach(core)
    assert caplog.text == ""


async def test_it_still_listens_after_slack_recycles_the_socket(stage, core):
    stage.slack.sockets.disconnect("refresh_requested")
    await asyncio.wait_for(stage.slack.sockets.greeted.wait(), 10)
    await stage.say("ada", "still there?")
    assert len(core.gestures) == 1


async def test_it_still_listens_after_slack_closes_the_socket(stage, core):
    await stage.slack.sockets.drop()
    await asyncio.wait_for(stage.slack.sockets.greeted.wait(), 10)
    await stage.say("ada", "still there?")
    assert len(core.gestures) == 1


async def test_serving_ends_when_socket_mode_is_turned_off(stage, adapter):
    stage.slack.sockets.disconnect("link_disabled")
    with pytest.raises(CrowsError, match="Socket Mode was turned off"):
        await asyncio.wait_for(adapter.serve(), 10)


async def test_serving_ends_when_the_app_token_is_revoked(stage, adapter):
    stage.slack.fail("apps.connections.open", "token_revoked")
    stage.slack.sockets.disconnect("refresh_requested")
    with pytest.raises(CrowsError, match="token_revoked"):
        await asyncio.wait_for(adapter.serve(), 10)


async def test_no_secret_reaches_even_a_debug_log(stage, core_with, caplog):
    caplog.set_level(logging.DEBUG)
    adapter = await stage.attach(core := core_with())
    core.reply = "Noted."
    await stage.command("ada", "status")
    stage.slack.fail("chat.postMessage", hang_up=True)
    with pytest.raises(TryLater):
        await adapter.send(post("hello"))
    assert [secret for secret in (BOT_TOKEN, APP_TOKEN, "one-use", "/respond/") if secret in caplog.text] == []
