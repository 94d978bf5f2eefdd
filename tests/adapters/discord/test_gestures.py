import pytest

from crows.port import Commanded, Handed, Note, Person, Place, Pressed, Reacted
from tests.adapters.discord.views import card


async def sent(stage, post):
    await stage.adapter.send(post)
    return stage.transcript()[-1]


@pytest.mark.parametrize("text", ["call Sam", "- call Sam\n  - about the tap\n- buy milk"])
async def test_a_list_is_handed_over_by_option_or_by_form(stage, core, text):
    core.reply = "2 open items"

    await stage.give("ada", text)

    [gesture] = core.gestures
    assert (type(gesture), gesture.text) == (Handed, text)
    assert gesture.place == Place(platform="discord", channel=str(stage.channel.id), name="general")
    assert gesture.person == Person(id=stage.id_of("ada"), name="ada")
    assert (stage.told("ada"), stage.told("bo"), stage.transcript()) == (["2 open items"], [], [])


async def test_a_form_left_open_across_a_restart_still_works(stage, core):
    ada = stage.people["ada"]
    form = await ada.slash(stage.channel, "crows add")
    await stage.detach()
    await stage.attach(core)

    await ada.submit_modal(form, {"text": "one\ntwo"})

    assert [gesture.text for gesture in core.gestures] == ["one\ntwo"]


async def test_each_subcommand_arrives_as_its_words(stage, core):
    commands = ["status", "stop", "stop all", "resume", "resume all", "cancel 3", "retry L2#3", "flock", "nest"]
    commands += ["nest grant send_mail", "budget", "help", "extend", "cancel", "retry"]

    for command in commands:
        await stage.command("ada", command)

    assert [(type(gesture), gesture.text) for gesture in core.gestures] == [(Commanded, text) for text in commands]
    assert len({gesture.key for gesture in core.gestures}) == len(commands)
    assert stage.told("ada") == []  # no "thinking" placeholder is left behind


async def test_people_named_in_a_command_are_resolved(stage, core):
    await stage.command("ada", "nest approvers @bo @cy")

    assert core.gestures[0].text == "nest approvers @bo @cy"
    assert [person.id for person in core.gestures[0].mentions] == [stage.id_of("bo"), stage.id_of("cy")]


async def test_a_long_private_reply_arrives_whole_with_its_fences_intact(stage, core):
    lines = [f"line {number} 🐦" for number in range(500)]
    core.reply = "\n".join(["```", *lines, "```", "word " * 900])

    await stage.command("ada", "status")

    pieces = stage.told("ada")
    assert all(piece.count("```") % 2 == 0 and len(piece.encode("utf-16-le")) <= 4000 for piece in pieces)
    assert " ".join(pieces).replace("```", "").split() == core.reply.replace("```", "").split()
    assert stage.transcript() == []


async def test_a_stop_counts_even_when_discord_refuses_the_acknowledgement(stage, core):
    stage.env.inject_error("POST", "/interactions/*", status=404, code=10062)

    await stage.command("ada", "stop")

    assert [gesture.text for gesture in core.gestures] == ["stop"]


async def test_a_list_that_could_not_be_stored_is_not_left_thinking(stage, core):
    async def fail(gesture):
        raise RuntimeError("disk full")

    core.submit = fail
    await stage.give("ada", "call Sam")

    assert "could not store" in stage.told("ada")[0]
    assert "disk full" in str(stage.errors.pop())


async def test_only_the_bot_and_its_role_address_the_app(stage, core):
    other = stage.guild.create_role("cooks")

    for text in ["@crows rook, ask @bo", f"<@&{stage.bot_role.id}> hello", "@everyone hello", f"{other.mention} hi"]:
        await stage.say("ada", text)

    assert [(gesture.text, gesture.to_app) for gesture in core.gestures] == [
        ("rook, ask @bo", True),
        ("hello", True),
        ("@everyone hello", False),
        ("@cooks hi", False),
    ]
    assert core.gestures[0].mentions == (Person(id=stage.id_of("bo"), name="bo"),)


async def test_a_reply_in_a_thread_names_the_channel_the_thread_and_the_message(stage, core, post):
    top = await sent(stage, post(Note(text="the board")))
    result = await sent(stage, post(Note(text="a draft"), thread=top.id))

    message = await stage.people["ada"].send(stage.thread(top.id), "too formal", reply_to=stage.handle(result.id))
    await stage.people["ada"].slash(stage.thread(top.id), "crows status")

    said, commanded = core.gestures
    assert said.place == Place(platform="discord", channel=str(stage.channel.id), name="general", thread=top.id)
    assert (said.message, said.reply_to) == (str(message.id), result.id)
    assert commanded.place == said.place


async def test_bots_webhooks_and_idle_edits_wake_nobody(stage, core, post):
    robot = stage.guild.add_member(stage.env.create_user("robot", bot=True))
    first = await stage.say("ada", "hello")

    await robot.send(stage.channel, "Rook: hello")
    await robot.react(stage.handle(first), "✅")
    await stage.guild.create_webhook(stage.channel).send("Rook: hello")
    await stage.adapter.send(post(card()))
    await stage.people["ada"].edit(stage.handle(first), "hello, all")
    stage.backend.edit_message(stage.channel.id, int(first), {"embeds": [{"title": "a link preview"}]})
    await stage.adapter.send(post(Note(text="@crows Rook: hello"), thread=first))
    await stage.settle()

    assert [gesture.text for gesture in core.gestures] == ["hello"]


async def test_discords_own_notices_are_ignored_and_a_persons_post_through_another_app_is_heard(stage, core):
    await stage.say("ada", "@crows hello")
    [said] = [payload for _, event, payload in stage.backend.transcript if event == "MESSAGE_CREATE"]
    notices = [
        {"type": kind} for kind in (6, 7, 18, 21, 24, 46, 999)
    ]  # pins, joins, threads, AutoMod, polls, a new one
    notices.append({"author": said["author"] | {"id": "7", "system": True}, "member": None})

    for number, change in enumerate([*notices, {"application_id": "9", "content": "from a game"}], 1):
        payload = said | {"id": str(int(said["id"]) + number)} | change
        stage.backend.emit("MESSAGE_CREATE", {key: value for key, value in payload.items() if value is not None})
    await stage.settle()

    assert [(g.text, g.person.name) for g in core.gestures] == [("hello", "ada"), ("from a game", "ada")]


async def test_a_dm_is_from_a_guest_unless_we_share_a_served_server(stage, core):
    await stage.people["ada"].send_dm("hello")
    await stage.env.create_user("eve").send_dm("hello")
    stage.guild.remove_member(stage.people["ada"])
    await stage.people["ada"].send_dm("hello again")

    assert [(g.place.direct, g.person.guest) for g in core.gestures] == [(True, False), (True, True), (True, True)]


async def test_someone_on_a_guest_invite_is_a_guest(stage, core, post):
    seen = await sent(stage, post(card()))

    await stage.say("gus", "hello")
    await stage.press("gus", seen, "Approve")
    await stage.react("gus", seen, "✅")

    assert [gesture.person.guest for gesture in core.gestures] == [True] * 3


async def test_a_button_works_after_a_restart_and_after_its_removal(stage, core, post):
    seen = await sent(stage, post(card()))
    await stage.detach()
    await stage.attach(core)
    await stage.adapter.edit(seen.id, post(card(open=False, buttons=())))
    core.reply = "Too late"

    await stage.press("ada", seen, "Approve")

    assert [(type(gesture), gesture.action) for gesture in core.gestures] == [(Pressed, "approve A7")]
    assert stage.told("ada") == ["Too late"]
    assert [message.buttons for message in stage.transcript()] == [[]]


async def test_ticks_and_thumbs_count_in_every_variant(stage, core, post):
    seen = await sent(stage, post(card()))

    for emoji in ["✅", "👍🏽", "❌\ufe0f", "👎🏿", "🎉"]:
        await stage.react("ada", seen, emoji)

    assert [(type(g), g.message, g.yes) for g in core.gestures] == [
        (Reacted, seen.id, yes) for yes in (True, True, False, False)
    ]


async def test_a_reaction_is_new_on_another_message_or_when_put_back(stage, core, post):
    first, second = await sent(stage, post(card())), await sent(stage, post(card()))
    core.delivered.add((str(stage.channel.id), first.id))

    await stage.react("ada", first, "✅")
    await stage.react("ada", second, "✅")
    await stage.people["ada"].unreact(stage.handle(first.id), "✅")
    await stage.react("ada", first, "✅")

    assert len({gesture.key for gesture in core.gestures}) == 3


async def test_a_redelivered_event_has_the_same_key(stage, core, post):
    await stage.react("ada", await sent(stage, post(Note(text="hello"))), "✅")
    await stage.say("ada", "hello")

    for kind, event, payload in list(stage.backend.transcript):
        if kind == "GATEWAY" and event in ("MESSAGE_CREATE", "MESSAGE_REACTION_ADD"):
            stage.backend.emit(event, payload)
    await stage.settle()

    assert (len(core.gestures), len({gesture.key for gesture in core.gestures})) == (4, 2)


async def test_a_private_reply_to_a_reaction_goes_by_dm_where_dms_are_open(stage, core, post):
    seen = await sent(stage, post(card()))
    core.reply = "Only ada may answer"

    await stage.react("bo", seen, "✅")
    stage.env.inject_error("POST", "/channels/*/messages", status=403, code=50007)
    await stage.react("cy", seen, "✅")

    assert (stage.told("bo"), stage.told("cy"), stage.errors) == (["Only ada may answer"], [], [])
