import asyncio
import logging
from dataclasses import replace

import pytest

from adapters.discord import signs
from crows.port import Activity, Gone, Note, TryLater, Undeliverable, Unreachable
from tests.standins.core import FLOCK
from tests.standins.discord.server import Fault

HELLO = Note(text="hello")


@pytest.mark.parametrize("webhooks", [True, False])
@pytest.mark.parametrize("status", [502, None])
async def test_a_post_that_arrived_despite_a_fault_is_found_and_not_repeated(stage, post, status, webhooks, caplog):
    caplog.set_level(logging.DEBUG)
    if not webhooks:
        await stage.deny("manage_webhooks")
    lost = post(HELLO)
    stage.fail_next_post(status, accepted=True)

    with pytest.raises(TryLater) as raised:
        await stage.adapter.send(lost)

    assert [(await stage.adapter.find(lost)).message] == [seen.id for seen in stage.transcript()]
    assert not any(secret in f"{raised.value} {caplog.text}" for secret in stage.secrets())


@pytest.mark.parametrize("webhooks", [True, False])
async def test_a_rate_limit_is_handed_to_the_core_with_its_delay(stage, post, webhooks):
    if not webhooks:
        await stage.deny("manage_webhooks")
    stage.fail_next_post(429, retry_after=7.5)

    with pytest.raises(TryLater) as raised:
        await stage.adapter.send(post(HELLO))

    assert (raised.value.after, stage.transcript()) == (7.5, [])


async def test_a_webhook_that_was_made_despite_an_error_is_adopted(stage, post):
    stage.server.faults.append(Fault(502, accepted=True, path="*/webhooks"))

    with pytest.raises(TryLater):
        await stage.adapter.send(post(HELLO))
    await stage.adapter.send(post(HELLO))

    assert len(stage.backend.webhooks) == len(stage.transcript()) == 1


@pytest.mark.parametrize(("status", "code"), [(400, 200000), (403, 50013)])
async def test_a_refused_post_condemns_only_itself(stage, post, status, code):
    stage.env.inject_error("POST", "/webhooks/*", status=status, code=code)

    with pytest.raises(Undeliverable) as raised:
        await stage.adapter.send(post(HELLO))

    assert type(raised.value) is Undeliverable


async def test_a_channel_is_unreachable_while_the_bot_is_shut_out_though_its_webhook_would_post(stage, post):
    await stage.adapter.send(post(HELLO))
    await stage.close_channel()
    with pytest.raises(Unreachable, match="View Channel"):
        await stage.adapter.send(post(HELLO))

    await stage.reopen_channel()
    await stage.adapter.send(post(HELLO))

    assert len(stage.transcript()) == 2


async def test_a_deleted_channel_is_unreachable_from_its_threads_too(stage, post):
    for thread in (None, "678"):
        with pytest.raises(Unreachable, match="deleted"):
            await stage.adapter.send(post(HELLO, channel="12345", thread=thread))


async def test_a_revoked_token_is_unreachable(stage, post):
    stage.server.token = "another"

    with pytest.raises(Unreachable, match="revoked"):
        await stage.adapter.send(post(HELLO))


async def test_a_deleted_thread_and_a_deleted_message_are_gone(stage, post):
    top = (await stage.adapter.send(post(HELLO))).message
    reply = post(HELLO, thread=top)
    inner = (await stage.adapter.send(reply)).message
    await stage.delete_thread(stage.transcript()[0])

    for call in (stage.adapter.send(reply), stage.adapter.edit(inner, reply), stage.adapter.edit(top, post(HELLO))):
        with pytest.raises(Gone):
            await call


async def test_a_locked_thread_is_gone(stage, post):
    top = (await stage.adapter.send(post(HELLO))).message
    await stage.adapter.send(post(HELLO, thread=top))
    stage.server.rules.archive(top, locked=True)

    with pytest.raises(Gone, match="locked"):
        await stage.adapter.send(post(HELLO, thread=top))


async def test_many_jobs_share_one_typing_sign_which_makes_no_thread_and_ends(stage, monkeypatch):
    monkeypatch.setattr(signs, "RENEW_SECONDS", 0.05)
    activity = Activity(FLOCK[0], str(stage.channel.id), await stage.say("ada", "hello"), None)

    async with stage.adapter.working(activity), stage.adapter.working(replace(activity, crow=FLOCK[1])):
        [loop] = [task for task in asyncio.all_tasks() if task.get_name() == "discord typing"]
        assert await stage.signs()
    await loop

    assert stage.channel.threads == []


async def test_an_allowance_that_is_slow_to_renew_holds_up_nothing_while_some_is_left(stage, post):
    for crow in FLOCK:
        await stage.adapter.send(post(HELLO, crow, thread=await stage.say("ada", "hello")))

    roles = {role.name for role in stage.backend.guilds[stage.guild.id].roles.values()}
    assert len(stage.channel.threads) == len(stage.backend.webhooks) == len(FLOCK)
    assert roles >= {crow.name for crow in FLOCK}


async def test_a_post_that_arrived_despite_a_fault_and_was_deleted_does_not_pass_for_a_lost_thread(stage, post):
    await stage.deny("manage_webhooks")
    sent = post(Note(text="hello"), thread=await stage.say("ada", "why?"))
    stage.fail_next_post(502, accepted=True)
    with pytest.raises(TryLater):
        await stage.adapter.send(sent)
    await stage.delete("ada", stage.transcript()[0].id)

    receipt = await stage.adapter.find(sent) or await stage.adapter.send(sent)

    assert [(seen.id, seen.thread) for seen in stage.transcript()] == [(receipt.message, sent.thread)]
