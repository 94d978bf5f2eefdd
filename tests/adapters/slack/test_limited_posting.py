"""A channel that the app can see, and may not post in."""

import pytest

from crows.port import Button, Gone, Part, Place, Reply, TryLater, Undeliverable
from tests.adapters.slack.posts import ADA, post, watch
from tests.standins.model import say
from tests.standins.slack.server import Fault

NEST = Place(platform="slack", channel="C0NEST", name="errands")


@pytest.mark.parametrize("how", ["admins", "read_only", "thread_only"])
async def test_the_person_is_told_nothing_is_spent_and_the_list_goes_on_once_the_channel_is_mended(nest, how):
    nest.stage.forbid_posts(how)

    await nest.give("- write the invite\n- plan the week", by="bo")

    [told] = [text for text in nest.stage.told("bo") if "I cannot post" in text]
    assert "Posting permissions" in told
    assert (nest.model.calls, nest.transcript) == ([], [])

    nest.stage.forbid_posts("")
    await nest.command("status", by="bo")

    assert nest.states == ["done", "done"] and nest.post("Report on")


async def test_a_mention_in_a_read_only_channel_costs_nothing_and_is_answered_directly(nest):
    nest.stage.forbid_posts("read_only")
    await nest.say("@Rook tea or coffee?")
    await nest.say("never mind", by="bo")
    assert ["I cannot post" in seen.text for seen in nest.stage.direct_transcript("ada")] == [True]
    assert (nest.model.calls, nest.stage.direct_transcript("bo")) == ([], [])

    nest.stage.forbid_posts("")
    nest.model.queue("Rook", say("Tea."))
    await nest.say("@Rook tea or coffee?")
    assert nest.post("Tea.")


async def test_an_app_that_cannot_open_a_direct_message_still_tells_whoever_mentioned_it(nest):
    nest.stage.workspace.scopes.remove("im:write")  # as in the first release's manifest
    nest.stage.forbid_posts()

    await nest.say("@crows\n- write the invite\n- plan the week", by="bo")

    assert ["I cannot post" in seen.text for seen in nest.stage.direct_transcript("bo")] == [True]
    assert nest.model.calls == []


@pytest.mark.parametrize(
    ("how", "barred"), [("admins", [False, False]), ("read_only", [True, True]), ("thread_only", [True, False])]
)
async def test_a_gesture_is_barred_only_where_slack_has_just_said_so(stage, core, how, barred):
    stage.forbid_posts(how)
    await stage.command("ada", "buy milk")
    await stage.say("ada", "@crows hello")
    assert [bool(gesture.barred) for gesture in core.gestures] == barred
    stage.slack.fail("conversations.info", "internal_error")
    await stage.say("ada", "@crows hello")
    assert not core.gestures[-1].barred


async def test_a_stop_is_heard_in_a_nest_that_the_app_was_removed_from(stage, core):
    stage.channel = stage.workspace.add_channel("C0SECRET", "secret", kind="group", joined=False)
    core.watches = [watch("C0SECRET")]
    await stage.command("ada", "stop")
    assert [(gesture.text, "/invite @crows" in gesture.barred) for gesture in core.gestures] == [("stop", True)]


async def test_a_locked_thread_shuts_no_channel(stage, adapter):
    top = await adapter.send(post("The list"))
    stage.workspace.channels[stage.channel].locked.add(top.message)
    with pytest.raises(Gone):
        await adapter.send(post("A result", thread=top.message))


async def test_somebody_is_told_by_a_recent_command_or_else_in_the_channel_or_else_directly(stage, adapter):
    await adapter.tell(NEST, ADA, "in the channel")
    stage.forbid_posts()
    await stage.command("ada", "status")
    for number in range(6):
        await adapter.tell(NEST, ADA, str(number))
    assert stage.told("ada") == ["in the channel", *"01234"]
    assert [seen.text for seen in stage.direct_transcript("ada")] == ["About <#C0NEST>\n5"]
    stage.slack.outages["chat.postMessage"] = Fault("messages_tab_disabled")
    with pytest.raises(Undeliverable, match="Messages tab"):
        await adapter.tell(NEST, ADA, "lost")
    stage.slack.outages["conversations.open"] = Fault("internal_error")
    with pytest.raises(TryLater):
        await adapter.tell(NEST, ADA, "later")


async def test_a_private_reply_arrives_where_no_post_would(stage, core, adapter):
    stage.forbid_posts()
    core.reply = Reply([Part(text="Noted.", buttons=(Button(label="Resume", action="resume"),))])
    await stage.give_by_form("ada", "buy milk")
    await stage.press("ada", stage.private("ada"), "Resume")
    await stage.say("bo", "@crows status")
    assert stage.told("ada") == ["Noted."] * 2
    assert [("Noted." in seen.text, seen.buttons) for seen in stage.direct_transcript("bo")] == [(True, [])]


async def test_a_reply_whose_response_url_is_down_comes_another_way(stage, core):
    core.reply = "All is well."
    stage.slack.fail("response", hang_up=True)
    await stage.command("ada", "status")
    assert stage.told("ada") == ["All is well."]
