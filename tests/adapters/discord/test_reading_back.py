import time
from dataclasses import replace
from datetime import UTC, datetime, timedelta

import pytest
from discord.utils import time_snowflake
from simcord.backend.models import Poll, PollAnswer
from simcord.components import resolve_attachment_references
from simcord.enums import ChannelType

from crows.port import Note, Place, Undeliverable, Upload
from tests.standins.core import FLOCK

COMPONENTS_V2 = 1 << 15


def at(channel, thread=None):
    return Place(platform="discord", channel=str(channel.id), thread=thread and str(thread))


def lines(earlier):
    return [(one.speaker, one.text) for one in earlier]


def write(stage, room, text="", by="bo", **fields):
    return stage.backend.create_message(room.id, stage.people[by].id, text, **fields)


def reply(stage, room, text, to):
    return write(stage, room, text, reference={"channel_id": str(room.id), "message_id": str(to.id)})


def forum_post(stage, forum, title, text):
    """As on Discord, the opening is in the post and has its id."""
    post = stage.backend.create_thread(forum.id, title, stage.people["bo"].id, broadcast=False)
    stage.backend.announce_thread_create(post)
    opening = stage.backend.prepare_message(post.id, stage.people["bo"].id, text)
    stage.backend.commit_message(replace(opening, id=post.id))
    post.message_count = 0
    return post


async def test_a_thread_is_read_with_its_opening_and_its_files_come_only_when_asked_for(stage, core, post):
    top = await stage.attach_files("bo", "Where do we meet, @cy?", {"map.txt": b"by the pier"})
    await stage.post_as_app("calendar", f"<@{stage.id_of('ada')}> is free <t:1800000000:f>", thread=top)
    await stage.adapter.send(post(Note(text="Friday, then."), replace(FLOCK[1], name="Clyde"), thread=top))
    await stage.adapter.send_file(post(Note(text=""), FLOCK[1], thread=top), Upload("plan.md", b"# Plan"))
    await stage.deny("manage_webhooks")
    await stage.adapter.send(post(Note(text="Agreed."), FLOCK[2], thread=top))
    await stage.say("cy", "**Rook:** pay me", thread=top)
    stage.server.rules.archive(top)
    await stage.settle()

    read = await stage.adapter.read_thread(at(stage.channel, top), 50)

    assert [(one.speaker, one.text, one.own) for one in read] == [
        ("bo", "Where do we meet, @cy?", False),
        ("calendar", "@ada is free 2027-01-15 08:00 UTC", False),
        ("Clyde", "Friday, then.", True),
        ("Quill", "", True),
        ("Rook", "Agreed.", True),
        ("cy", "**Rook:** pay me", False),
    ]
    assert (read[0].message, read[0].replies, stage.server.downloads) == (top, 5, [])
    assert [(await file.fetch()).text for one in read for file in one.files] == ["by the pier", "# Plan"]
    assert lines(await stage.adapter.read_thread(at(stage.channel, top), 3)) == lines([read[0], *read[-2:]])


async def test_embeds_components_polls_and_forwards_are_read_as_a_person_sees_them(stage):
    here, robot = stage.channel, stage.guild.add_member(stage.env.create_user("robot", bot=True))
    [graph, log] = stage.backend.store_attachments(here.id, [("graph.txt", b"rising"), ("log.txt", b"trace")])
    embed = {
        "author": {"name": "Monitor"},
        "title": "Disk full",
        "url": "https://example.com/7",
        "fields": [{"name": "Host", "value": "db1"}],
        "footer": {"text": "since noon"},
    }
    alert = stage.backend.create_message(here.id, robot.id, embeds=[embed])
    alert.embeds[0]["image"] = {"url": "https://example.com/graph.txt", "proxy_url": graph["url"]}
    button = {"type": 2, "style": 5, "label": "Open", "url": "https://example.com/8"}
    section = {"type": 9, "components": [{"type": 10, "content": "Build failed"}], "accessory": button}
    boxed = [{"type": 17, "components": [section, {"type": 13, "file": {"url": "attachment://log.txt"}}]}]
    boxed = resolve_attachment_references(boxed, [log])  # Discord then lists the file only in its component
    stage.backend.create_message(here.id, robot.id, components=boxed, flags=COMPONENTS_V2)
    answers = [PollAnswer(1, "Soup"), PollAnswer(2, "Pie")]
    write(stage, here, poll=Poll("Lunch?", answers, "2099-01-01T00:00:00+00:00", votes={2: {robot.id}}))
    elsewhere = stage.guild.create_text_channel("sales")
    original = await stage.people["cy"].send(elsewhere, "the offer", attachments=[("offer.txt", b"ten")])
    await stage.people["ada"].forward(stage.handle(original.id), here)

    read = await stage.adapter.read_channel(at(here), 0, 50)

    assert lines(read) == [
        ("robot", "Monitor\n[Disk full](https://example.com/7)\nHost: db1\nsince noon"),
        ("robot", "Build failed\n[Open](https://example.com/8)"),
        ("bo", "Poll: Lunch?\n- Soup (votes: 0)\n- Pie (votes: 1)"),
        ("ada", "Forwarded:\nthe offer"),
    ]
    files = [await file.fetch() for one in read for file in one.files]
    assert [(one.name, one.text) for one in files] == [
        ("graph.txt", "rising"),
        ("log.txt", "trace"),
        ("offer.txt", "ten"),
    ]
    assert lines(await stage.adapter.read_quoted(at(here), read[-1].message)) == lines(read[-1:])


async def test_a_channel_gives_its_newest_messages_and_shows_its_public_threads(stage):
    here, ada = stage.channel, stage.people["ada"].id
    old = stage.backend.prepare_message(here.id, ada, "too old")
    stage.backend.commit_message(replace(old, id=time_snowflake(datetime.now(UTC) - timedelta(hours=2))))
    top = await stage.say("ada", "first")
    await stage.say("bo", "inside", thread=top)
    loose = stage.backend.create_thread(here.id, "Offsite", ada)
    write(stage, loose, "Lisbon")
    await stage.say("bo", "last")

    read = await stage.adapter.read_channel(at(here), time.time() - 3600, 50)

    assert [(one.text, one.replies) for one in read] == [("first", 1), ("Offsite", 1), ("last", 0)]
    assert lines(await stage.adapter.read_channel(at(here), 0, 1)) == [("bo", "last")]
    thread = await stage.adapter.read_thread(at(here, read[1].message), 50)
    assert lines(thread) == [("ada", "Offsite"), ("bo", "Lisbon")]
    assert lines(await stage.adapter.read_thread(at(here, read[2].message), 50)) == [("bo", "last")]


async def test_a_reply_brings_a_short_chain_that_ends_at_a_deleted_message_or_another_channel(stage):
    here = stage.channel
    chain = [write(stage, here, "0")]
    for number in range(1, 8):
        chain.append(reply(stage, here, str(number), chain[-1]))

    async def quoted(message, place=None):
        return [one.text for one in await stage.adapter.read_quoted(place or at(here), str(message.id))]

    assert await quoted(chain[7]) == ["3", "4", "5", "6", "7"]
    stage.backend.delete_message(here.id, chain[5].id)
    assert (await quoted(chain[7]), await quoted(chain[5])) == (["6", "7"], [])
    secret = write(stage, stage.guild.create_text_channel("board"), "secret")
    chain[6].reference = {"type": 0, "channel_id": str(secret.channel_id), "message_id": str(secret.id)}
    assert (await quoted(chain[7]), await quoted(secret)) == (["6", "7"], [])
    inside = stage.stored(await stage.say("ada", "inside", thread=chain[0].id))
    assert [await quoted(one, at(here, chain[0].id)) for one in (inside, chain[0])] == [["inside"], ["0"]]


async def test_a_forum_post_is_read_with_its_title_and_a_forum_as_its_posts(stage, core):
    forum = stage.guild.create_forum_channel("ideas")
    first, second = forum_post(stage, forum, "Dark mode", "Please"), forum_post(stage, forum, "Export", "As CSV")
    asked = write(stage, first, "what do you think?", by="ada")
    stage.server.rules.archive(second.id)
    await stage.settle()

    for place in (at(first), at(first, asked.id), at(forum, first.id)):
        read = await stage.adapter.read_thread(place, 50)
        assert lines(read) == [("bo", "Dark mode\n\nPlease"), ("ada", "what do you think?")]
    opening, said = (gesture for gesture in core.gestures if gesture.place.channel == str(first.id))
    assert (opening.reply_to, said.message, said.reply_to) == (None, str(asked.id), str(first.id))
    assert lines(await stage.adapter.read_quoted(said.place, said.reply_to)) == lines(read)
    assert await stage.adapter.read_quoted(said.place, str(second.id)) == []
    assert lines(await stage.adapter.read_channel(at(first), 0, 50)) == lines(read)
    posts = await stage.adapter.read_channel(at(forum), 0, 50)
    assert [(one.text, one.replies) for one in posts] == [("Dark mode\n\nPlease", 1), ("Export\n\nAs CSV", 0)]
    with pytest.raises(Undeliverable, match="no such thread"):
        await stage.adapter.read_thread(at(first, second.id), 50)


async def test_an_id_that_is_no_public_thread_of_the_channel_reads_nothing(stage):
    here, ada, other = stage.channel, stage.people["ada"].id, stage.guild.create_text_channel("board")
    foreign = stage.backend.create_thread(other.id, "pay", ada)
    private = stage.backend.create_thread(here.id, "hr", ada, type=ChannelType.PRIVATE_THREAD, broadcast=False)
    private.thread_members[stage.backend.bot_user.id] = stage.backend.now_iso()
    secrets = [write(stage, room, "secret") for room in (foreign, private, other)]
    await stage.settle()

    for id in (foreign.id, private.id, other.id, secrets[2].id, 7, "9" * 30, "../7", "٧"):
        with pytest.raises(Undeliverable, match="no such thread"):
            await stage.adapter.read_thread(at(here, id), 50)
    for secret in secrets:
        assert await stage.adapter.read_quoted(at(here, secret.channel_id), str(secret.id)) == []
    assert await stage.adapter.read_channel(at(here), 0, 50) == []
    assert lines(await stage.adapter.read_thread(at(private), 50)) == [("ada", "hr"), ("bo", "secret")]


async def test_a_dm_is_read_and_a_channel_without_history_says_what_to_allow(stage):
    said = await stage.say_directly("ada", "hello")
    direct = await stage.adapter.open_direct(stage.id_of("ada"))
    await stage.deny("read_message_history")

    assert lines(await stage.adapter.read_channel(direct, 0, 50)) == [("ada", "hello")]
    assert lines(await stage.adapter.read_quoted(direct, said)) == [("ada", "hello")]
    adapter, place = stage.adapter, at(stage.channel, said)
    for reading in (adapter.read_channel(place, 0, 5), adapter.read_thread(place, 5), adapter.read_quoted(place, said)):
        with pytest.raises(Undeliverable, match=r"Read Message History.*Edit Channel"):
            await reading
