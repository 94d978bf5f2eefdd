from bisect import bisect_left
from contextlib import nullcontext
from functools import partial

import pytest

from crows.port import Activity, Button, Gone, Note, Place, TryLater, Undeliverable, Unreachable
from tests.adapters.slack.posts import ADA, board, card, post, row
from tests.standins.core import FLOCK
from tests.standins.slack import content


async def test_each_crow_posts_under_its_own_name_and_emoji(stage, adapter):
    for crow in FLOCK:
        await adapter.send(post("See https://example.com", speaker=crow))
    assert [(seen.speaker, seen.avatar) for seen in stage.transcript()] == [(c.name, f":{c.emoji}:") for c in FLOCK]
    assert not any(message.unfurls for message in stage.workspace.messages)


async def test_a_hosted_avatar_replaces_the_emoji(stage, core_with):
    adapter = await stage.attach(core_with(avatar_url="https://example.com/{name}.png"))
    await adapter.send(post("Hello"))
    assert stage.transcript()[0].avatar == "https://example.com/quill.png"


async def test_a_note_keeps_its_markdown_footer_and_buttons(stage, adapter):
    text = "> a < b\n\n[R&D](https://a.example/@bo?x=1&y=2) `<b>`\n```py\n@cache\ndef f(): return a < b & c\n```"
    await adapter.send(post(Note(text=text, footer="Checked <twice>", buttons=(Button(label="Q&A", action="ask"),))))
    [seen] = stage.transcript()
    assert (seen.text, seen.buttons) == (f"{text}\nChecked <twice>", ["Q&A"])
    assert stage.message(seen.id).blocks[0]["text"] == text.replace("a < b\n", "a &lt; b\n")


async def test_a_receipt_links_to_the_message_with_no_extra_call(stage, adapter):
    stage.slack.calls.clear()
    top = await adapter.send(post("The list"))
    reply = await adapter.send(post("A result", thread=top.message))
    archive = "https://nest.slack.example/archives/C0NEST/p"
    assert top.link == archive + top.message.replace(".", "")
    assert reply.link == f"{archive}{reply.message.replace('.', '')}?thread_ts={top.message}&cid=C0NEST"
    assert stage.slack.calls == ["chat.postMessage"] * 2


async def test_a_card_shows_the_whole_action_its_deadline_and_ways_to_answer(stage, adapter):
    details = "```\n*To:* <!channel> &amp; @here\n" + "<&>" * 960
    receipt = await adapter.send(post(card(details=details)))
    await stage.finish()
    [seen], message = stage.transcript(), stage.message(receipt.message)
    assert details in seen.text
    assert "Expires <!date^1800000000^" in str(message.blocks)
    assert (seen.buttons, seen.pinged) == (["Approve", "Reject"], [])
    assert [name for _, name in message.reactions] == ["white_check_mark", "x"]


async def test_a_closed_card_loses_its_buttons_and_reactions_and_still_names_its_crow(stage, adapter):
    stage.slack.methods.edits_drop_persona = True
    receipt = await adapter.send(post(card()))
    await adapter.edit(
        receipt.message, post(card(open=False, status="Approved by ada", buttons=(), details="é" * 5000))
    )
    await stage.finish()
    [seen] = stage.transcript()
    assert (seen.buttons, stage.message(seen.id).reactions) == ([], [])
    assert all(words in seen.text for words in ("Quill", "Approved by ada", "Closed"))


async def test_a_board_shows_each_row_and_links_to_results(stage, adapter):
    rows = row(1, title="Fix *a_b* <now>", crow="Rook", link="https://a.example/1"), row(2, icon="⛔", note="needs you")
    receipt = await adapter.send(post(board(*rows, hidden=3, question="Go ahead?")))
    assert stage.transcript()[0].text.splitlines() == [
        "ada's list",
        "1 of 2 done",
        "✅ 1. Fix *a_b* <now> · Rook",
        "⛔ 2. Errand 2 · needs you",
        "… and 3 more",
        "Go ahead?",
    ]
    assert content.links(stage.message(receipt.message).blocks) == {"Fix *a_b* <now>": "https://a.example/1"}


@pytest.mark.parametrize(
    ("view", "most"),
    [
        (lambda n: Note(text="a" * n), 12_000),
        (lambda n: Note(text="<" * n), 3_000),
        (lambda n: Note(text="🐦" * n), 6_000),
        (lambda n: Note(text="a", footer="&" * n), 590),
        (lambda n: Note(text='a"\n' * n), 2_500),
        (lambda n: card(details="<" * n), 11_000),
        (lambda n: board(*(row(i, crow="Rook", link=f"https://a.example/{i:070}") for i in range(min(n, 500)))), 70),
    ],
)
async def test_the_largest_post_that_fits_is_taken_first_time(stage, adapter, view, most):
    largest = bisect_left(range(1, 20_000), True, key=lambda n: not adapter.fits(post(view(n), ping=ADA)))
    receipt = await adapter.send(post(view(largest), ping=ADA))
    await adapter.edit(receipt.message, post(view(largest)))
    assert most <= largest < most * 1.2
    assert [call for call in stage.slack.calls if call.startswith("chat.")] == ["chat.postMessage", "chat.update"]


async def test_markdown_that_slack_refuses_arrives_as_plain_text(stage, adapter):
    text = "# <!here>\n" * 60
    await adapter.send(post(Note(text=text, buttons=(Button(label="Retry", action="retry 1"),))))
    assert [(seen.text, seen.buttons, seen.pinged) for seen in stage.transcript()] == [(text, ["Retry"], [])]


@pytest.mark.parametrize(
    ("fault", "after"),
    [
        ({"error": "ratelimited", "status": 429, "retry_after": 7}, 7),
        ({"error": "rate_limited"}, None),
        ({"error": "internal_error"}, None),
        ({"status": 502, "body": "<h1>Bad gateway</h1>"}, None),
        ({"body": "Sign in to the wifi", "content_type": "text/plain"}, None),
        ({"body": "{half", "content_type": "application/json"}, None),
    ],
)
async def test_a_passing_fault_is_left_to_the_core(stage, adapter, fault, after):
    stage.slack.fail("chat.postMessage", **fault)
    with pytest.raises(TryLater) as caught:
        await adapter.send(post("Hello"))
    assert (caught.value.after, stage.slack.calls.count("chat.postMessage")) == (after, 1)


@pytest.mark.parametrize("cause", ["is_archived", "not_in_channel", "token_revoked"])
async def test_a_channel_that_is_shut_to_the_app_is_unreachable(stage, adapter, cause):
    channel = stage.workspace.channels[stage.channel]
    channel.archived, channel.joined = cause == "is_archived", cause != "not_in_channel"
    stage.workspace.revoked = cause == "token_revoked"
    with pytest.raises(Unreachable, match=cause):
        await adapter.send(post("Hello"))


@pytest.mark.parametrize(
    ("kind", "errors"),
    [
        (Unreachable, "restricted_action restricted_action_thread_only_channel restricted_action_read_only_channel"),
        (Unreachable, "ekm_access_denied accesslimited app_access_restricted is_inactive missing_scope"),
        (TryLater, "team_added_to_org org_login_required message_limit_exceeded"),
        (TryLater, "external_channel_migrating update_failed"),
        (Gone, "restricted_action_thread_locked restricted_action_non_threadable_channel"),
    ],
)
async def test_each_error_parks_the_nest_or_is_retried_or_costs_only_the_thread(stage, adapter, kind, errors):
    sent = await adapter.send(post("Hello"))
    for error in errors.split():
        for method, attempt in [
            ("chat.postMessage", adapter.send),
            ("chat.update", partial(adapter.edit, sent.message)),
        ]:
            stage.slack.fail(method, error)
            with pytest.raises(kind, match=error):
                await attempt(post("Hello"))


async def test_another_refusal_costs_only_that_post(stage, adapter):
    stage.fail_next_post(403)
    with pytest.raises(Undeliverable) as caught:
        await adapter.send(post("Hello"))
    assert not isinstance(caught.value, Gone | Unreachable)


@pytest.mark.parametrize("online", [True, False])
async def test_a_deleted_thread_is_gone_and_nothing_lands_at_the_top_level(stage, adapter, online):
    await adapter.send(post("The list"))
    [top] = stage.transcript()
    await (stage.delete_thread(top) if online else stage.drop_socket(lambda: stage.delete_thread(top)))
    reply = post("A result", thread=top.id)
    for attempt in (adapter.send, adapter.find, lambda again: adapter.edit(top.id, again)):
        with pytest.raises(Gone):
            await attempt(reply)
    assert stage.transcript() == []


@pytest.mark.parametrize("deletable", [True, False])
async def test_a_reply_that_races_a_deletion_is_taken_back_or_counts_as_delivered(stage, adapter, deletable):
    stage.slack.methods.deletes_personas = deletable
    top = await adapter.send(post("The list"))
    stage.workspace.messages.clear()
    with pytest.raises(Gone) if deletable else nullcontext():
        await adapter.send(post("A result", thread=top.message))
    with pytest.raises(Gone):
        await adapter.send(post("Another", thread=top.message))
    assert [seen.text for seen in stage.transcript()] == ([] if deletable else ["A result"])


async def test_an_uploaded_emoji_is_used_from_the_moment_it_is_there(stage, core_with):
    stage.workspace.emoji = {"crow_pica", "party"}
    adapter = await stage.attach(core_with())
    await stage.finish(stage.slack.notify({"type": "emoji_changed", "subtype": "add", "name": "crow_rook"}))
    for crow in FLOCK:
        await adapter.send(post("Hello", speaker=crow))
    assert [seen.avatar for seen in stage.transcript()] == [":crow_pica:", ":black_nib:", ":crow_rook:"]


@pytest.mark.parametrize("view", [card(title="Mail"), Note(text="Extended")])
async def test_a_card_or_note_that_is_edited_names_its_crow(stage, adapter, view):
    stage.slack.methods.edits_drop_persona = True
    await adapter.edit((await adapter.send(post(view))).message, post(view))
    assert "Quill" in stage.transcript()[0].text


async def test_eyes_stay_on_a_message_until_the_last_crow_has_answered(stage, adapter):
    asked = stage.message(await stage.say("ada", "Rook and Quill?"))
    async with adapter.working(Activity(FLOCK[0], stage.channel, None, None)):
        assert not await stage.signs()
    async with adapter.working(Activity(FLOCK[1], stage.channel, None, asked.ts)):
        async with adapter.working(Activity(FLOCK[2], stage.channel, None, asked.ts)):
            pass
        await stage.finish()
        assert [name for _, name in asked.reactions] == ["eyes"]
        stage.slack.fail("reactions.remove", "ratelimited", status=429)
    await stage.finish()
    assert asked.reactions == []


@pytest.mark.parametrize("kind", ["channel", "group"])
async def test_a_new_channel_is_as_private_as_the_one_it_was_asked_for_in(stage, adapter, kind):
    beside = Place(platform="slack", channel=stage.workspace.add_channel("C0HERE", "here", kind=kind))
    place = await adapter.create_channel("#Launch Plan!", beside, ADA)
    made = stage.workspace.channels[place.channel]
    assert (place.name, made.kind, made.invited) == ("launch-plan", kind, [ADA.id])


async def test_a_channel_that_cannot_be_made_says_what_to_do(stage, adapter):
    beside = Place(platform="slack", channel=stage.channel)
    with pytest.raises(Undeliverable, match="#errands exists already"):
        await adapter.create_channel("errands", beside, ADA)
    stage.workspace.scopes.remove("channels:manage")
    with pytest.raises(Undeliverable, match=r"channels:manage.*yourself"):
        await adapter.create_channel("launch", beside, ADA)


@pytest.mark.parametrize("where", ["top", "thread"])
@pytest.mark.parametrize("accepted", [True, False])
async def test_a_post_of_unknown_fate_is_found_only_if_it_arrived(stage, adapter, where, accepted):
    stage.slack.methods.page_size = 1
    thread = await stage.say("ada", "hi") if where == "thread" else None
    await adapter.send(post("Before", thread=thread))
    lost = post(card(), thread=thread)
    stage.slack.fail("chat.postMessage", hang_up=True, accepted=accepted)
    with pytest.raises(TryLater):
        await adapter.send(lost)
    await adapter.send(post("After", thread=thread))

    receipt = await adapter.find(lost)
    await stage.finish()

    cards = [seen.id for seen in stage.transcript() if seen.buttons]
    assert len(cards) == accepted
    assert cards == ([receipt.message] if receipt else [])
    assert all(len(stage.message(ts).reactions) == 2 for ts in cards)
