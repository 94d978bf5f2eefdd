import asyncio

import pytest

from adapters.slack.wire import decode
from crows.port import Commanded, Invited, Person, Place, Pressed, Reacted
from tests.adapters.slack.posts import ADA, card, post, watch

NEST = Place(platform="slack", channel="C0NEST", name="errands")


@pytest.fixture
async def asked(stage, adapter):
    """An open card in a thread."""
    parent = await adapter.send(post("The list"))
    await adapter.send(post(card(), thread=parent.message))
    return stage.transcript()[-1]


@pytest.mark.parametrize("text", ["status", "- pay R&D <today>\n  - mail bo@example.com\n~see https://a.example/?a&b~"])
async def test_a_command_arrives_as_it_was_typed(stage, core, text):
    await stage.command("ada", text)
    assert core.gestures == [Commanded(key=core.gestures[0].key, place=NEST, person=ADA, text=text)]


async def test_the_reply_to_a_command_is_private(stage, core):
    core.reply = "9 open items, **3** already done"
    await stage.command("ada", "nest approvers @bo")
    assert (stage.told("ada"), stage.told("bo"), stage.transcript()) == ([core.reply], [], [])
    assert core.gestures[0].text == "nest approvers @bo"
    assert core.gestures[0].mentions == (Person(id="U0BO", name="bo"),)


async def test_a_long_private_reply_arrives_whole(stage, core):
    core.reply = "".join(f"{number}. a < b\n" for number in range(6000))
    await stage.command("ada", "status")
    assert "\n".join(stage.told("ada")) == core.reply


async def test_a_command_in_a_public_channel_makes_the_app_join_it(stage, core):
    stage.channel = stage.workspace.add_channel("C0NEW", "new", joined=False)
    await stage.give("ada", "buy milk")
    assert stage.workspace.channels["C0NEW"].joined
    assert core.gestures[0].place.name == "new"


@pytest.mark.parametrize("joined", [True, False])
@pytest.mark.parametrize(("channel", "kind"), [("C0SECRET", "group"), ("D0PAIR", "im")])
async def test_a_list_is_taken_in_private_only_where_the_app_can_post(stage, core, channel, kind, joined):
    stage.channel = stage.workspace.add_channel(channel, kind=kind, joined=joined)
    await stage.give("ada", "buy milk")
    assert [gesture.place.direct for gesture in core.gestures] == ([kind == "im"] if joined else [])
    assert ["/invite @crows" in text and "buy milk" in text for text in stage.told("ada")] == ([] if joined else [True])


async def test_being_removed_from_a_private_channel_is_noticed(stage, core):
    stage.channel = stage.workspace.add_channel("C0SECRET", "secret", kind="group")
    await stage.give("ada", "buy milk")
    stage.workspace.channels["C0SECRET"].joined = False
    await stage.give("ada", "buy eggs")
    assert [gesture.text for gesture in core.gestures] == ["buy milk"]


async def test_when_slack_will_not_describe_a_channel_only_a_nest_is_served(stage, core):
    for text, core.watches in [("buy milk", []), ("stop", [watch()])]:
        stage.slack.fail("conversations.info", "internal_error")
        await stage.command("ada", text)
    assert [(gesture.text, gesture.place, gesture.barred) for gesture in core.gestures] == [("stop", NEST, "")]
    assert "try again" in stage.told("ada")[0]


async def test_a_message_says_who_was_mentioned_and_where(stage, core):
    first = await stage.say("ada", "lunch?")
    second = await stage.say("ada", "@crows rook ask @bo", thread=first)
    plain, addressed = core.gestures
    assert (plain.message, plain.text, plain.to_app, plain.place) == (first, "lunch?", False, NEST)
    assert (addressed.message, addressed.text, addressed.to_app) == (second, "rook ask @bo", True)
    assert (addressed.place.thread, [person.name for person in addressed.mentions]) == (first, ["bo"])


async def test_a_direct_message_is_marked_as_one(stage, core):
    stage.channel = stage.workspace.add_channel("D0ADA", kind="im")
    await stage.say("ada", "hello")
    assert core.gestures[0].place == Place(platform="slack", channel="D0ADA", direct=True)


@pytest.mark.parametrize(
    ("wire", "typed"),
    [
        ("&amp;lt; &copy; &lt;@U0BO&gt;", "&lt; &copy; <@U0BO>"),
        ("<http://example.com|example.com> <tel:5550100|555-0100>", "example.com 555-0100"),
        ("<https://a.example/?x=1&amp;y=2|the form>", "the form (https://a.example/?x=1&y=2)"),
        ("<#C1|general> <#C2|> <!here> <!subteam^S1|@rook> <@W9>", "#general #C2 @here @rook @W9"),
        ("<!date^1^{date}|1 May> @\u2060Rook", "1 May @Rook"),
    ],
)
def test_wire_text_is_decoded_once(wire, typed):
    assert decode(wire, {}) == typed


async def test_every_delivery_of_one_mention_is_the_same_gesture(stage, core):
    stage.workspace.events.add("app_mention")
    await stage.say("ada", "@crows hello")
    await stage.detach()
    await stage.attach(core)
    stage.slack.sockets.deliver(envelope := stage.slack.sockets.envelopes[0])
    await stage.finish(envelope)
    assert core.gestures == [core.gestures[0]] * 3


@pytest.mark.parametrize(
    ("event", "heard"),
    [
        ({"subtype": "thread_broadcast"}, True),
        ({"subtype": "file_share"}, True),
        ({"subtype": "message_changed", "message": {"user": "U0ADA", "text": "hi", "ts": "1.1"}}, False),
        ({"subtype": "channel_join"}, False),
        ({"bot_id": "B0OTHER"}, True),
        ({"bot_id": "B0OTHER", "subtype": "bot_message"}, False),
        ({"bot_id": "B0OTHER", "user": "U0UNKNOWN"}, False),
        ({"user": "USLACKBOT"}, False),
        ({"user": "USLACK"}, False),
        ({"type": "app_mention", "edited": {"user": "U0ADA"}}, False),
        ({"type": "pin_added"}, False),
    ],
)
async def test_every_event_is_acknowledged_but_only_a_persons_new_message_is_heard(stage, core, event, heard):
    stage.workspace.events |= {"app_mention", "pin_added"}
    stage.workspace.add_user("USLACKBOT", "slackbot")
    usual = {"type": "message", "user": "U0ADA", "text": "hi", "ts": "1.2"}
    await stage.finish(stage.slack.announce(stage.channel, usual | event))
    assert len(core.gestures) == heard


async def test_our_own_posts_edits_and_reactions_wake_nobody(stage, core, adapter, asked):
    await adapter.edit(asked.id, post(card(open=False)))
    await stage.finish(*stage.slack.sockets.envelopes)
    assert (len(stage.slack.sockets.envelopes), core.gestures) == (5, [])


async def test_a_press_is_answered_privately_in_its_thread(stage, core, asked):
    core.reply = "Only ada may answer."
    await stage.press("bo", asked, "Approve")
    await stage.press("bo", asked, "Reject")
    first, second = core.gestures
    assert (type(first), first.action, second.action) == (Pressed, "approve A7", "reject A7")
    assert first.key != second.key
    assert stage.told("bo") == [core.reply] * 2
    assert first.place.thread == stage.workspace.ephemerals[0].thread == asked.thread


@pytest.mark.parametrize(("emoji", "yes"), [("✅", True), ("👍", True), ("👍🏾", True), ("❌", False), ("👎🏻", False)])
async def test_a_tick_or_a_thumb_is_an_answer(stage, core, asked, emoji, yes):
    core.reply = "Too late."
    await stage.react("ada", asked, "🎉")
    await stage.react("ada", asked, emoji)
    place = NEST.model_copy(update={"thread": asked.thread})
    assert core.gestures == [Reacted(key=core.gestures[0].key, place=place, person=ADA, message=asked.id, yes=yes)]
    assert [message.thread for message in stage.workspace.ephemerals] == [asked.thread]


async def test_a_retry_is_heard_even_if_the_first_delivery_never_came(stage, core):
    await stage.detach()
    await stage.say("ada", "@crows hello")
    await stage.attach(core)
    stage.slack.sockets.deliver(envelope := stage.slack.sockets.envelopes[0])
    await stage.finish(envelope)
    assert (envelope.attempts, [gesture.text for gesture in core.gestures]) == (2, ["hello"])


async def test_a_preview_or_a_reply_count_on_an_old_message_starts_no_work(stage, core):
    old = stage.message(await stage.say("ada", "@crows read https://a.example/")).wire()
    for change in ({"attachments": [{"title": "A preview"}]}, {"reply_count": 1}):
        event = {"subtype": "message_changed", "message": old | change, "previous_message": old, "hidden": True}
        await stage.finish(stage.slack.announce(stage.channel, {"type": "message", "ts": "9.9"} | event))
    assert len(core.gestures) == 1


async def test_a_person_adding_the_app_is_an_invitation_but_its_own_joining_is_not(stage, core):
    await stage.finish(stage.slack.methods.admit(stage.channel))
    await stage.invite("ada")
    assert core.gestures == [Invited(key=core.gestures[0].key, place=NEST, person=ADA)]


@pytest.mark.parametrize("nest", [True, False])
async def test_unarchiving_is_an_invitation_only_in_a_nest(stage, core, nest):
    core.watches = [watch()] if nest else []
    await stage.close_channel()
    await stage.reopen_channel()
    assert [type(gesture) for gesture in core.gestures] == [Invited] * nest


@pytest.mark.parametrize(
    ("flags", "guest"),
    [
        ({}, False),
        ({"team_id": "T0SISTER", "enterprise_user": {"teams": ["T0SISTER", "T0NEST"]}}, False),
        ({"is_restricted": True}, True),
        ({"is_ultra_restricted": True}, True),
        ({"is_stranger": True}, True),
        ({"team_id": "T0OTHER"}, True),
    ],
)
async def test_guests_and_outsiders_are_marked(stage, core, flags, guest):
    stage.workspace.add_user(stage.id_of("di"), "di", **flags)
    await stage.say("di", "approve A7")
    assert core.gestures[0].person.guest is guest


async def test_someone_slack_will_not_identify_is_a_guest_only_until_it_does(stage, core):
    stage.slack.fail("users.info", "ratelimited", status=429)
    for _ in range(3):
        await stage.say("ada", "approve A7")
    assert [gesture.person.guest for gesture in core.gestures] == [True, False, False]
    assert stage.slack.calls.count("users.info") == 2


@pytest.mark.parametrize("served", [True, False])
async def test_another_workspace_is_served_only_when_named(stage, core_with, served):
    await stage.attach(core := core_with(workspaces=["T0NEST", "T0OTHER"] if served else []))
    message = {"type": "message", "user": "U0ADA", "text": "hi", "ts": "1.2"}
    await stage.finish(stage.slack.announce(stage.channel, message, team="T0OTHER"))
    await stage.finish(stage.slack.command("U0ADA", stage.channel, "buy milk", team="T0OTHER"))
    assert (len(core.gestures), len(stage.told("ada"))) == ((2, 0) if served else (0, 1))


async def test_a_slow_look_up_does_not_let_a_later_answer_overtake(stage, core):
    await stage.say("bo", "hello")
    stage.slack.gates["users.info"] = gate = asyncio.Event()
    _, first = stage.slack.write("U0ADA", stage.channel, "reject A7")
    _, second = stage.slack.write("U0BO", stage.channel, "approve A7")
    await stage.finish(stage.slack.announce(stage.channel, {"type": "message", "subtype": "channel_join", "ts": "1.2"}))
    gate.set()
    await stage.finish(*first, *second)
    assert [gesture.text for gesture in core.gestures[1:]] == ["reject A7", "approve A7"]


@pytest.mark.parametrize("kind", ["message", "command"])
async def test_what_could_not_be_stored_is_not_acknowledged(stage, core, kind):
    record = core.submit

    async def submit(gesture):
        if gesture.text == "buy milk":
            raise OSError("disk full")
        return await record(gesture)

    core.submit = submit
    (stage.slack.write if kind == "message" else stage.slack.command)("U0ADA", stage.channel, "buy milk")
    await stage.say("ada", "hello")
    await stage.say("ada", "hello?")
    assert [envelope.ack.is_set() for envelope in stage.slack.sockets.envelopes] == [False, True, True]
