import time
from dataclasses import replace

import discord
import pytest

from crows.port import Gone, Note, Person
from tests.adapters.discord.views import board, card, row
from tests.standins.core import FLOCK
from tests.standins.discord.server import Fault

PICA, QUILL, ROOK = FLOCK
HELLO = Note(text="hello")
LOUD = "@everyone @here <@&1> <@{bo}> https://example.com/a_b"


def requests(stage, method, ending):
    return [r for r in stage.env.http_requests if r.method == method and r.path.endswith(ending)]


async def test_each_crow_has_its_own_name_and_picture_on_a_webhook_that_is_reused(stage, core, post):
    await stage.adapter.send(post(HELLO, PICA))
    await stage.adapter.send(post(HELLO, QUILL))
    await stage.detach()
    await stage.attach(core)
    await stage.adapter.send(post(HELLO, PICA))
    core.store.clear()
    await stage.adapter.send(post(HELLO, QUILL))

    seen = stage.transcript()
    assert [message.speaker for message in seen] == ["Pica", "Quill", "Pica", "Quill"]
    assert len({message.avatar for message in seen} - {""}) == len(stage.backend.webhooks) == 2


async def test_a_crow_with_a_new_colour_gets_a_new_picture(stage, post):
    await stage.adapter.send(post(HELLO))
    before = stage.transcript()[-1].avatar

    await stage.adapter.send(post(HELLO, replace(PICA, colour="#112233")))

    assert stage.transcript()[-1].avatar not in ("", before)
    assert len(stage.backend.webhooks) == 1


@pytest.mark.parametrize(("name", "shown"), [("Clyde", "C·lyde"), ("Sphere", "S·p·h·e·r·e")])
async def test_a_name_that_discord_bans_is_made_safe(stage, core, post, name, shown):
    await stage.adapter.send(post(HELLO, replace(PICA, name=name)))
    core.store.clear()
    await stage.adapter.send(post(HELLO, replace(PICA, name=name)))

    assert [message.speaker for message in stage.transcript()] == [shown, shown]
    assert len(stage.backend.webhooks) == 1


async def test_past_the_webhook_cap_the_bot_speaks(stage, post):
    for number in range(15):
        stage.backend.create_webhook(stage.channel.id, f"other {number}", stage.people["bo"].id)

    await stage.adapter.send(post(HELLO))

    assert [message.text for message in stage.transcript()] == ["**Pica:**\nhello"]


async def test_a_deleted_webhook_is_made_again_but_its_posts_cannot_be_edited(stage, post):
    old = await stage.adapter.send(post(HELLO))
    stage.backend.delete_webhook(*stage.backend.webhooks)

    await stage.adapter.send(post(HELLO))

    assert [message.speaker for message in stage.transcript()] == ["Pica", "Pica"]
    with pytest.raises(Gone, match="webhook that posted the message was deleted"):
        await stage.adapter.edit(old.message, post(HELLO))


async def test_a_webhook_that_keeps_vanishing_is_made_again_only_once(stage, post):
    stage.env.inject_error("POST", "/webhooks/*", status=404, code=10015, times=None)

    await stage.adapter.send(post(HELLO))

    assert [message.text for message in stage.transcript()] == ["**Pica:**\nhello"]
    assert len([r for r in stage.env.http_requests if r.method == "POST" and r.path.startswith("/webhooks")]) == 2


@pytest.mark.parametrize(("status", "code"), [(403, 50013), (400, 30007)])
async def test_without_a_webhook_the_bot_speaks_in_the_crows_name(stage, post, status, code):
    stage.env.inject_error("POST", "/channels/*/webhooks", status=status, code=code, times=None)

    receipt = await stage.adapter.send(post(HELLO))
    await stage.adapter.edit(receipt.message, edited := post(Note(text="edited")))
    await stage.adapter.send(post(HELLO))

    assert [message.text for message in stage.transcript()] == ["**Pica:**\nedited", "**Pica:**\nhello"]
    assert len(requests(stage, "POST", "/webhooks")) == 1
    assert await stage.adapter.find(edited) == receipt


async def test_in_a_dm_a_thread_is_a_reply(stage, post):
    asked = await stage.people["ada"].send_dm("hello")
    answer = post(HELLO, ROOK, channel=str(stage.people["ada"].user.dm_channel.id), thread=str(asked.id))

    receipt = await stage.adapter.send(answer)

    assert stage.told("ada") == ["**Rook:**\nhello"]
    assert stage.stored(receipt.message).reference["message_id"] == str(asked.id)
    assert receipt.link == f"https://discord.com/channels/@me/{answer.channel}/{receipt.message}"
    assert await stage.adapter.find(answer) == receipt


async def test_a_thread_is_made_once_and_named_for_its_topic(stage, core, post):
    top = (await stage.adapter.send(post(HELLO))).message

    receipt = await stage.adapter.send(post(HELLO, thread=top, topic="The\nmove " + "🐦" * 80))
    await stage.detach()
    await stage.attach(core)
    await stage.adapter.send(post(HELLO, QUILL, thread=top, topic="another name"))
    await stage.adapter.edit(receipt.message, post(Note(text="edited"), thread=top))

    assert [(m.thread, m.text) for m in stage.transcript()] == [(None, "hello"), (top, "edited"), (top, "hello")]
    assert [r.json["name"] for r in requests(stage, "POST", "/threads")] == ["The move " + "🐦" * 45 + "…"]
    assert receipt.link == f"https://discord.com/channels/{stage.guild.id}/{top}/{receipt.message}"


@pytest.mark.parametrize("status", [None, 502])
async def test_a_thread_that_was_made_despite_an_error_is_used(stage, post, status):
    top = (await stage.adapter.send(post(HELLO))).message
    stage.server.faults.append(Fault(status, accepted=True, path="*/threads"))

    await stage.adapter.send(post(HELLO, thread=top))

    assert [message.thread for message in stage.transcript()] == [None, top]
    assert len(requests(stage, "POST", "/threads")) == 1


async def test_an_archived_thread_is_reopened_for_an_edit(stage, post):
    top = (await stage.adapter.send(post(HELLO))).message
    receipt = await stage.adapter.send(post(HELLO, thread=top))
    stage.server.rules.archive(top)

    await stage.adapter.edit(receipt.message, post(Note(text="edited"), thread=top))

    assert stage.transcript()[-1].text == "edited"


@pytest.mark.parametrize("webhooks", [True, False])
async def test_only_the_named_person_is_pinged_and_never_by_an_edit(stage, post, webhooks):
    if not webhooks:
        stage.env.inject_error("GET", "/channels/*/webhooks", status=403, code=50013)
    loud = LOUD.format(bo=stage.id_of("bo"))
    ada, cy = (Person(id=stage.id_of(name), name=name) for name in ("ada", "cy"))

    for view in (Note(text=loud, footer=loud), card(text=loud, details=loud), board(row(1, title=loud))):
        await stage.adapter.send(post(view))
        receipt = await stage.adapter.send(post(view, ping=ada))
        await stage.adapter.edit(receipt.message, post(view, ping=cy))

    seen = stage.transcript()
    assert [message.pinged for message in seen] == [[], ["ada"]] * 3
    for stored in (stage.stored(message.id) for message in seen):
        flags = discord.MessageFlags._from_value(stored.flags)
        assert flags.suppress_embeds or flags.components_v2


async def test_the_stage_notices_a_careless_ping(stage):
    channel = stage.adapter.bot.get_channel(stage.channel.id)

    await channel.send(LOUD.format(bo=stage.id_of("bo")), allowed_mentions=discord.AllowedMentions.all())

    assert stage.transcript()[0].pinged == ["bo", "everyone"]


async def test_a_card_shows_its_details_verbatim_with_a_deadline_and_seeds(stage, post):
    details = "*stars* \\_ <@1>\n````python\n" + "x" * 2900

    receipt = await stage.adapter.send(post(card(text="an open ``` fence", details=details)))

    [seen], stored = stage.transcript(), stage.stored(receipt.message)
    assert f"```\n{details}\n```" in seen.text and "<t:1800000000:R>" in seen.text
    assert stored.components[1]["content"].count("```") == 2
    assert seen.buttons == ["Approve", "Reject"]
    assert [reaction.emoji for reaction in stored.reactions] == ["✅", "❌"]


async def test_a_card_is_delivered_even_if_it_cannot_be_seeded(stage, post):
    stage.env.inject_error("PUT", "*/reactions/*", status=403, code=50013)

    receipt = await stage.adapter.send(post(card()))

    assert stage.stored(receipt.message).reactions == []


async def test_a_board_shows_plain_text_as_it_is_and_links_results(stage, post):
    rows = (
        row(1, link="https://x.test/1", crow="Rook", note="2 * 3"),
        row(2, title="[a](b) _c_", link="https://x.test/2"),
        row(3, title="🎂 cake", link="https://x.test/3", depth=1),
    )

    receipt = await stage.adapter.send(post(board(*rows, hidden=7, question="Work it again?")))

    texts = stage.stored(receipt.message).components
    assert "\n".join(text["content"] for text in texts).splitlines() == [
        "### ada's list",
        "1 of 2 done",
        "**Work it again?**",
        r"✅ **1** [item 1](https://x.test/1) · Rook · 2 \* 3",
        r"✅ **2** \[a\](b) \_c\_ ([open](https://x.test/2))",
        "\u2003↳ ✅ **3** 🎂 cake ([open](https://x.test/3))",
        "… and 7 more",
    ]


@pytest.mark.parametrize("view", [Note(text="hello  \n", footer="checked_by Sable"), card(), board(row(1))])
async def test_find_knows_a_lost_post_from_its_twins(stage, core, post, view):
    lost = post(view)
    twin = await stage.adapter.send(post(view))
    core.delivered.add((lost.channel, twin.message))
    await stage.adapter.send(post(view, QUILL, key=lost.key))
    await stage.say("ada", "hello")
    assert await stage.adapter.find(lost) is None

    receipt = await stage.adapter.send(lost)
    await stage.adapter.send(post(Note(text="something else")))

    assert await stage.adapter.find(lost) == receipt
    assert await stage.adapter.find(replace(lost, queued_at=time.time() + 3600)) == receipt  # a clock set back


async def test_find_makes_no_thread(stage, post):
    top = await stage.say("ada", "hello")

    assert await stage.adapter.find(post(HELLO, thread=top)) is None
    assert stage.channel.threads == []
