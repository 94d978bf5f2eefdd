"""A stop that was said during an outage, and calls that fail without holding back those that matter."""

import asyncio

import pytest
from simcord.backend import serializers

from adapters.discord import DiscordAdapter, adapter, background, history, listener, servers, webhooks
from crows.port import CrowsError, Note, OpenCard, Place, Reacted, TryLater, Undeliverable, Unreachable
from tests.adapters.discord.views import card
from tests.standins.discord.server import HANG, Fault
from tests.standins.model import send_mail

HELLO = Note(text="hello")
every_fault = pytest.mark.parametrize("status", [500, 429, HANG], ids=["fails", "limited", "hangs"])


def texts(core):
    """Each key counts once, as in the core. A stop that passes a slow call is submitted again in its turn."""
    return [*{gesture.key: gesture.text for gesture in core.gestures}.values()]


def break_calls(stage, method, path, status):
    stage.server.faults.append(Fault(status, retry_after=600, path=path, method=method, lasting=True))


async def mend(stage):
    """Discord is well again, and the time for another try has come."""
    stage.server.faults.clear()
    gaps = stage.adapter.bot.listener._gaps
    for nest in gaps.nests:
        assert nest in gaps._timers
        gaps._wake(nest)
    await stage.settle()


@pytest.fixture
def impatient(monkeypatch, status):
    """Call it with the module and the name of a time limit that a hanging call is to meet."""
    return lambda module, name: status == HANG and monkeypatch.setattr(module, name, 0.5)


@pytest.mark.parametrize("where", ["channel", "thread", "archived thread", "forum post", "archived forum post"])
async def test_a_stop_is_heard_behind_hundreds_of_missed_messages(server, core, watch, where):
    ada, room = server.people["ada"].id, server.channel.id
    if "thread" in where:
        room = server._room(await server.say("ada", "older than the nest"), ada)
    if "forum" in where:
        room = server.backend.create_thread(server.guild.create_forum_channel("help").id, "a post", ada).id
    watch(server.backend.channels[room] if "forum" in where else server.channel)
    for text in [*map(str, range(250)), f"<@{server.backend.bot_user.id}> stop", "bye"]:
        server.backend.create_message(room, ada, text)
    if "archived" in where:
        server.server.rules.archive(room)

    await server.attach(core)

    assert {*texts(core)} >= {*map(str, range(250)), "stop", "bye"}
    assert not server.adapter.behind()


@every_fault
@pytest.mark.parametrize("path", ["*/reactions/*", "/channels/*/messages/*"])
async def test_messages_are_heard_when_reactions_cannot_be_listed(stage, core, post, watch, impatient, path, status):
    impatient(history, "CARD_SECONDS")
    await stage.adapter.send(post(card()))
    [seen] = stage.transcript()
    watch(cards=(OpenCard(seen.id, None, 0),))
    await stage.detach()
    await stage.react("ada", seen, "✅")
    await stage.say("ada", "@crows stop")
    break_calls(stage, "GET", path, status)

    await stage.attach(core)
    assert (texts(core), stage.adapter.behind()) == (["stop"], set())

    await mend(stage)
    assert [gesture.yes for gesture in core.gestures if isinstance(gesture, Reacted)] == [True]


@every_fault
async def test_a_failing_list_of_archived_threads_costs_only_those_and_only_for_now(
    server, core, watch, impatient, status
):
    impatient(history, "CALL_SECONDS")
    known, other = await server.say("ada", "a list"), await server.say("ada", "a chat")
    watch(threads=(known,))
    for text, thread in (("in another", other), ("in the list's", known)):
        await server.say("ada", text, thread)
        server.server.rules.archive(thread)
    for text in ("later", "stop"):
        server.backend.create_message(server.channel.id, server.people["bo"].id, text)
    server.backend.channels[int(other)].thread_metadata.archive_timestamp = server.stored(
        max(server.backend.messages[int(other)])
    ).timestamp
    break_calls(server, "GET", "*/threads/archived/*", status)

    await server.attach(core)
    assert texts(core)[-3:] == ["in the list's", "later", "stop"]
    assert server.adapter.behind() == {str(server.channel.id)}

    await server.detach()
    server.server.faults.clear()
    await server.attach(core)
    assert (texts(core)[-1], server.adapter.behind()) == ("in another", set())


@every_fault
async def test_a_thread_that_fails_holds_up_no_other(server, core, watch, impatient, status):
    impatient(history, "CALL_SECONDS")
    watch()
    bad, good = await server.say("ada", "one"), await server.say("ada", "two")
    await server.say("ada", "three", bad)
    await server.say("ada", "stop", good)
    break_calls(server, "GET", f"/channels/{bad}/messages", status)

    await server.attach(core)
    assert (texts(core), server.adapter.behind()) == (["one", "two", "stop"], {str(server.channel.id)})

    await mend(server)
    assert (texts(core)[3:], server.adapter.behind()) == (["three"], set())


@pytest.mark.parametrize(("missed", "mails"), [("@crows stop", 0), ("lunch, anyone?", 1)])
async def test_no_mail_goes_while_a_thread_that_may_hold_a_stop_is_unread(nest, missed, mails):
    nest.model.sortings = {1: {"owner": "Quill", "tool": "send_mail"}}
    nest.model.queue("Quill", send_mail("sam@example.com"))
    await nest.grant_mail()
    await nest.give("email Sam")
    await nest.kill()
    await nest.stage.say("ada", missed, top := await nest.stage.say("bo", "hello, all"))
    break_calls(nest.stage, "GET", f"/channels/{top}/messages", 500)
    await nest.start()

    await nest.press(nest.card("A1"), "Approve")
    await nest.wait(seconds=1)
    assert nest.smtp.mails == []

    await mend(nest.stage)
    await nest.wait(seconds=1)
    assert len(nest.smtp.mails) == mails


@pytest.mark.parametrize("way", ["command", "say"])
async def test_a_resume_that_is_read_late_undoes_no_newer_stop(nest, way):
    await nest.command("stop")
    await nest.kill()
    await nest.stage.say("ada", "@crows resume please", top := await nest.stage.say("bo", "hello, all"))
    break_calls(nest.stage, "GET", f"/channels/{top}/messages", 500)
    await nest.start()

    await getattr(nest, way)("stop" if way == "command" else "@crows stop now")
    await mend(nest.stage)
    await nest.settle()
    assert not nest.posts("let the flock go on")

    await nest.press(nest.post("stays stopped"), "Resume")
    assert nest.post("let the flock go on")


@pytest.mark.parametrize("words", ["@crows stop now", "@crows wait, stop!", "Rook: stop, please"])
async def test_a_stop_in_any_wording_passes_a_message_that_is_held_up(nest, monkeypatch, words):
    monkeypatch.setattr(listener, "BRAKE_SECONDS", 0.01)
    await nest.command("status")
    stage = nest.stage

    async with stage.adapter.bot.listener._turns[str(stage.channel.id)]:
        text = words.replace("@crows", f"<@{stage.backend.bot_user.id}>")
        stage.backend.create_message(stage.channel.id, stage.people["bo"].id, text)
        await nest.until(lambda: nest.app.db.value("select stopped from nests"))
    await stage.settle()
    await nest.settle()

    assert nest.post("bo stopped the flock") and not nest.posts("Already stopped")


async def test_our_boards_and_cards_leave_a_channel_readable_where_a_container_would_not(nest):
    stage = nest.stage
    stage.server.rules.containers_break_history = True
    nest.model.sortings = {1: {"owner": "Quill", "tool": "send_mail"}}
    nest.model.queue("Quill", send_mail("sam@example.com"))
    await nest.grant_mail()
    await nest.give("email Sam")
    await nest.kill()
    await stage.say("ada", "approve A1", nest.board.id)

    await nest.start()
    assert nest.smtp.recipients == ["sam@example.com"]

    framed = [{"type": 17, "components": [{"type": 10, "content": "Build 12 passed"}]}]
    stage.stored(await stage.post_as_app("tracker", "")).components = framed
    [fault] = [one for one in await DiscordAdapter.examine(nest.app.core("discord")) if one.fix and not one.optional]
    assert "#general cannot be listed" in fault.text and "HTTP 500" in fault.text and "Container" in fault.fix


async def test_what_can_never_be_read_is_not_waited_for(server, core, watch):
    watch()
    watch(gone := server.guild.create_text_channel("gone"))
    server.backend.delete_channel(gone.id)
    await server.say("ada", "hidden", top := await server.say("ada", "stop"))
    server.env.inject_error("GET", f"/channels/{top}/messages", status=403, code=50001, times=None)
    await server.attach(core)
    assert (texts(core), server.adapter.behind()) == (["stop"], set())

    async def meanwhile():
        async with asyncio.timeout(5):
            while not server.adapter.behind():
                await asyncio.sleep(0)
        assert server.adapter.behind() == {str(server.channel.id)}

    await server.drop_socket(meanwhile)


@pytest.mark.parametrize("resumable", [True, False])
async def test_a_nest_is_behind_from_a_dropped_socket_until_its_stop_is_submitted(stage, core, watch, resumable):
    watch()
    stage.server.gateway.resumable, behind = resumable, []

    async def submit(gesture):
        for _ in range(20):
            await asyncio.sleep(0)
        behind.append((gesture.text, stage.adapter.behind()))

    core.submit = submit
    await stage.drop_socket(lambda: stage.say("ada", "stop"))

    assert (behind, stage.adapter.behind()) == ([("stop", {str(stage.channel.id)})], set())
    assert stage.server.gateway.sessions == (1 if resumable else 2)


async def test_nothing_waits_for_a_discord_that_was_given_up(stage, watch):
    watch()
    await stage.server.gateway.cut(4004)

    with pytest.raises(CrowsError):
        await stage.adapter.serve()

    assert not stage.adapter.behind()


async def test_what_was_said_while_the_server_was_unavailable_is_read(stage, core, watch):
    watch()
    gateway, top = stage.server.gateway, await stage.say("ada", "hello")
    stage.backend.emit("GUILD_DELETE", {"id": str(stage.guild.id), "unavailable": True})
    stage.backend.subscribers.remove(gateway._emit)
    await stage.say("ada", "stop", top)
    assert stage.adapter.behind() == {str(stage.channel.id)}

    whole = serializers.guild_create_payload(stage.backend, stage.backend.guilds[stage.guild.id])
    gateway._emit("GUILD_CREATE", {**whole, "unavailable": False})
    await stage.settle()

    assert (texts(core), stage.adapter.behind()) == (["hello", "stop"], set())


async def test_what_was_said_while_a_role_shut_the_bot_out_is_read(stage, core, watch):
    watch()
    roles = {role.id: role.permissions for role in stage.backend.guilds[stage.guild.id].roles.values()}
    for role in roles:
        stage.backend.edit_role(stage.guild.id, role, {"permissions": 0})
    await stage.say("ada", "stop")

    stage.backend.edit_role(stage.guild.id, stage.bot_role.id, {"permissions": roles[stage.bot_role.id]})
    await stage.settle()

    assert texts(core) == ["stop"]


async def test_a_stop_does_not_wait_for_a_catch_up_that_hangs(server, core, watch, monkeypatch):
    monkeypatch.setattr(listener, "BRAKE_SECONDS", 0.01)
    monkeypatch.setattr(adapter, "CATCH_UP_SECONDS", 0)
    watch()
    break_calls(server, "GET", "/channels/*/messages", HANG)
    heard, discord = asyncio.Queue(), DiscordAdapter(core)
    core.submit = heard.put
    discord.bot._connection.guild_ready_timeout = 0
    try:
        await discord.connect()
        await server.server.hanging.wait()
        for text in ("a list", "stop"):
            server.backend.create_message(server.channel.id, server.people["ada"].id, text)
        assert (await asyncio.wait_for(heard.get(), 5)).text == "stop"
    finally:
        await discord.close()


@every_fault
async def test_a_stop_counts_while_its_author_cannot_be_looked_up_and_nothing_else_is_lost(
    server, core, watch, impatient, status
):
    impatient(servers, "LOOKUP_SECONDS")
    watch()
    for person, text in (("ada", "a list"), ("bo", "another"), ("ada", "stop all")):
        await server.say(person, text)
    break_calls(server, "GET", f"*/members/{server.id_of('ada')}", status)

    await server.attach(core)
    assert {(g.text, g.person.guest) for g in core.gestures} == {("another", False), ("stop all", True)}

    await mend(server)
    first = {gesture.key: gesture for gesture in reversed(core.gestures)}.values()
    assert {g.text for g in first if not g.person.guest} == {"a list", "another", "stop all"}


async def test_a_dm_is_not_taken_for_a_guests_when_the_look_up_fails(stage, core, watch):
    watch(stage.people["ada"].user.dm_channel, direct=True)
    break_calls(stage, "GET", "*/members/*", 503)

    await stage.say_directly("ada", "a list")
    await mend(stage)

    assert [(gesture.text, gesture.person.guest) for gesture in core.gestures] == [("a list", False)]


@pytest.mark.parametrize("path", ["/users/@me/channels", "/interactions/*"])
async def test_a_private_reply_or_an_acknowledgement_that_hangs_holds_up_no_gesture(stage, core, monkeypatch, path):
    monkeypatch.setattr(background, "HEAD_START_SECONDS", 0.01)
    heard, stage.env._settle = asyncio.Queue(), lambda: asyncio.sleep(0)

    async def submit(gesture):
        heard.put_nowait(gesture.text)
        return "Noted."

    core.submit = submit
    break_calls(stage, "POST", path, HANG)
    for text in ("one", "two"):
        stage.backend.create_message(stage.channel.id, stage.people["ada"].id, text)
    await stage.command("ada", "stop")

    assert {await asyncio.wait_for(heard.get(), 5) for _ in range(3)} == {"one", "two", "stop"}


async def test_commands_roles_and_seeds_that_hang_hold_up_neither_the_start_nor_a_card(server, core, post, monkeypatch):
    monkeypatch.setattr(background, "HEAD_START_SECONDS", 0.01)
    for method, path in (("PUT", "*/commands"), ("POST", "*/roles"), ("PUT", "*/reactions/*")):
        break_calls(server, method, path, HANG)
    discord = DiscordAdapter(core)
    discord.bot._connection.guild_ready_timeout = 0
    try:
        async with asyncio.timeout(5):
            await discord.connect()
            await discord.send(post(card()))
    finally:
        await discord.close()

    assert server.transcript()[0].buttons == ["Approve", "Reject"]


@every_fault
async def test_a_post_goes_out_as_the_bot_when_no_webhook_can_be_made(stage, post, impatient, status):
    impatient(webhooks, "SET_UP_SECONDS")
    break_calls(stage, "POST", "*/webhooks", status)

    if status != 429:  # which says that the wait is long
        with pytest.raises(TryLater):
            await stage.adapter.send(post(HELLO))
    await stage.adapter.send(post(HELLO))

    assert [seen.text for seen in stage.transcript()] == ["**Pica:**\nhello"]


async def test_a_picture_that_cannot_be_changed_holds_up_no_post(stage, core, post):
    await stage.adapter.send(post(HELLO))
    core.store = {key: value.replace("circle", "square") for key, value in core.store.items()}
    break_calls(stage, "PATCH", "/webhooks/*", 500)

    await stage.adapter.send(post(HELLO))

    assert [seen.text for seen in stage.transcript()] == ["hello", "hello"]


async def test_a_thread_is_read_without_its_count_and_its_peoples_names(stage):
    top = await stage.say("ada", "the opening")
    await stage.post_as_app("tracker", " ".join(f"<@{number}>" for number in range(1, 9)), top)
    break_calls(stage, "GET", "*/threads/active", 500)
    stage.env.inject_error("GET", "*/members/*", status=503, times=None)

    read = await stage.adapter.read_thread(Place(platform="discord", channel=str(stage.channel.id), thread=top), 9)

    assert [one.text for one in read] == ["the opening", " ".join(["@unknown"] * 8)]
    assert sum("/members/" in request.path for request in stage.env.http_requests) == 1


@pytest.mark.parametrize(
    ("status", "code", "kind"),
    [
        *((status, code, TryLater) for status, code in ((403, 0), (403, 40333), (403, 40004), (400, 40003))),
        *((status, code, Unreachable) for status, code in ((403, 50007), (403, 50278), (404, 10004), (403, 40002))),
        (400, 200000, Undeliverable),
    ],
)
async def test_a_passing_error_is_tried_again_and_a_lasting_one_parks(stage, post, status, code, kind):
    direct = await stage.adapter.open_direct(stage.id_of("ada"))
    stage.env.inject_error("POST", "/channels/*/messages", status=status, code=code)

    with pytest.raises(kind) as raised:
        await stage.adapter.send(post(HELLO, channel=direct.channel))

    assert type(raised.value) is kind


@pytest.mark.parametrize("page", ["<html>Sign in to the Wi-Fi</html>", "{}", "[]", "{"])
@pytest.mark.parametrize("path", ["/users/@me", "/oauth2/applications/@me"])
async def test_an_odd_answer_to_signing_in_is_one_line(server, core, path, page):
    server.server.faults.append(Fault(200, path=path, method="GET", lasting=True, page=page))

    with pytest.raises(CrowsError, match=r"^The answer to signing in .* try again\.$") as raised:
        await DiscordAdapter(core).connect()

    assert [finding.fix for finding in await DiscordAdapter.examine(core)] == [str(raised.value)]
