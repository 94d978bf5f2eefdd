"""The core's side of a channel that takes no post, and of one whose messages may have been missed."""

import asyncio

import pytest

from crows.port import Commanded, Handed, Person, Place, Said, Undeliverable, Unreachable
from tests.standins.model import say, send_mail

LIST = "- write the invite\n- plan the week"
WHY = "Only admins may post there"


class Door:
    """Shuts the channel to new posts, and notes what each person is told of that."""

    def __init__(self, nest, refusal=Unreachable):
        self.shut, self.told, send = True, [], nest.adapter.send

        async def send_if_open(post):
            if self.shut:
                raise refusal(WHY)
            return await send(post)

        async def tell(place, person, text):
            self.told.append((person.id, text))

        nest.adapter.send, nest.adapter.tell = send_if_open, tell


async def act_where_barred(nest, kind, **fields):
    place = Place(platform="slack", channel=nest.app.db.value("select channel from nests"))
    gesture = kind(key=str(fields), place=place, person=Person(id="U1", name="bo"), barred=WHY, **fields)
    reply = await nest.app.core("slack").submit(gesture)
    await nest.settle()
    return reply


@pytest.mark.parametrize("has_worked", [False, True])
async def test_a_list_whose_board_is_refused_costs_nothing_and_goes_on_once_posts_arrive(nest, has_worked):
    if has_worked:
        await nest.give("- name the club", by="cy")
        await nest.wait(minutes=6)
    door, calls = Door(nest), len(nest.model.calls)

    await nest.give(LIST, by="bo")

    [(person, text)] = door.told
    assert person == nest.stage.id_of("bo") and WHY in text and len(nest.model.calls) == calls
    door.shut = False
    await nest.command("status")
    assert nest.states == ["done", "done"]


async def test_where_a_filter_refuses_each_post_whoever_asked_is_told_once_and_nothing_is_lost(chat_nest):
    nest, door = chat_nest, Door(chat_nest, Undeliverable)

    await nest.give(LIST, by="bo")
    await nest.wait(minutes=6)
    nest.model.queue("Rook", say("Tea."))
    await nest.say("Rook, tea or coffee?", by="cy")

    assert [person for person, _ in door.told] == [nest.stage.id_of("bo"), nest.stage.id_of("cy")]
    assert "L1" in door.told[0][1] and all(WHY in text for _, text in door.told)
    door.shut = False
    await nest.command("status")
    assert "2 done" in nest.report.text and nest.post("Tea.")


async def test_each_new_try_in_a_shut_channel_is_answered_in_private_and_costs_nothing(nest):
    door = Door(nest)
    await nest.give(LIST, by="bo")
    await nest.wait(minutes=6)

    await nest.say("Rook, tea or coffee?", by="cy")

    assert [person for person, _ in door.told] == [nest.stage.id_of("bo"), nest.stage.id_of("cy")]
    assert nest.model.calls == []


async def test_where_the_platform_says_that_the_app_is_barred_the_person_hears_it_at_once(nest):
    await nest.command("help")

    kept = await act_where_barred(nest, Handed, text=LIST)
    asked = await act_where_barred(nest, Said, message="1.1", text="Rook, tea or coffee?")
    status = await act_where_barred(nest, Said, message="1.2", text="status", to_app=True)
    chatter = await act_where_barred(nest, Said, message="1.3", text="lunch, anyone?")

    assert WHY in kept and "Kept: 2 open items" in kept and "Got it" not in kept
    assert WHY in asked and "resume" not in asked and "L1" in status and chatter is None
    assert nest.model.calls == [] and nest.transcript == []
    await nest.command("status")
    assert nest.states == ["done", "done"]


async def test_a_stop_in_a_barred_channel_outlasts_the_bar(nest):
    await nest.command("help")
    await act_where_barred(nest, Handed, text=LIST)

    await act_where_barred(nest, Commanded, text="stop")
    await nest.command("status")

    assert nest.states == ["queued", "queued"] and nest.model.calls == []


async def test_a_board_that_may_not_be_edited_for_an_hour_holds_back_no_card(nest):
    hour_over, nap = asyncio.Event(), nest.clock.sleep
    nest.clock.sleep = lambda seconds: hour_over.wait() if seconds == 3600 else nap(seconds)
    nest.stage.slack.fail("chat.update", "ratelimited", status=429, retry_after=3600)
    nest.model.sortings = {1: {"owner": "Quill", "tool": "send_mail"}}
    nest.model.queue("Quill", send_mail("sam@example.com"))
    await nest.grant_mail()

    await nest.give("email Sam", wait=False)
    await nest.until(lambda: nest.posts("A1 · "))

    assert "✋" not in nest.board.text
    hour_over.set()
    await nest.settle()
    assert "✋" in nest.board.text


async def approve_while_behind(nest, channels):
    nest.model.sortings = {1: {"owner": "Quill", "tool": "send_mail"}}
    nest.model.queue("Quill", send_mail("sam@example.com"))
    await nest.grant_mail()
    await nest.give("email Sam")
    nest.adapter.behind = lambda: channels
    await nest.press(nest.card("A1"), "Approve")


@pytest.mark.parametrize("missed", ["stop", "lunch, anyone?"])
async def test_no_mail_goes_until_what_was_missed_in_its_channel_has_been_heard(nest, missed):
    await nest.command("help")
    await approve_while_behind(nest, channels := nest.app.db.column("select channel from nests"))
    assert nest.smtp.mails == []

    await nest.say(f"@crows {missed}" if missed == "stop" else missed)
    channels.clear()
    await nest.wait(seconds=1)

    assert len(nest.smtp.mails) == (missed != "stop")


async def test_a_mail_that_is_held_for_a_minute_is_told_of_once(nest):
    await nest.command("help")
    await approve_while_behind(nest, nest.app.db.column("select channel from nests"))

    for _ in range(2):
        await nest.wait(seconds=25)
    assert nest.posts("has not gone out yet") == []
    for _ in range(3):
        await nest.wait(minutes=30)

    assert nest.post("has not gone out yet").buttons == ["Stop"] and nest.smtp.mails == []


@pytest.mark.parametrize(("person", "mails"), [("ada", 0), ("bo", 1)])
async def test_only_an_owners_unread_dm_holds_up_other_nests_since_it_may_say_stop_all(nest, person, mails):
    nest.model.queue("Pica", say("Hello."))
    await nest.stage.say_directly(person, "hello there")
    await nest.settle()

    await approve_while_behind(nest, nest.app.db.column("select channel from nests where direct"))

    assert len(nest.smtp.mails) == mails


async def test_whoever_a_reminder_was_for_is_told_and_the_next_one_tries_the_channel_again(nest):
    for hours, task in ((2, "call Sam"), (3, "call Jo"), (5, "feed the cat")):
        await nest.command(f"remind me in {hours} hours to {task}", by="bo")
    door = Door(nest)

    for told, minutes in ((1, 121), (2, 60)):
        await nest.wait(minutes=minutes)
        assert [person for person, _ in door.told] == [nest.stage.id_of("bo")] * told
    door.shut = False
    await nest.wait(minutes=120)

    assert "A post for you waits there" in door.told[0][1] and len(nest.posts("Reminder:")) == 3


async def test_a_routine_in_a_shut_channel_costs_nothing_nags_nobody_and_goes_on_once_it_is_open(nest):
    await nest.command("every day 9:00 UTC plan my day", by="bo")
    door = Door(nest)

    for _ in range(3):
        await nest.wait(minutes=24 * 60)
    assert len(door.told) == 1 and nest.model.calls == []
    door.shut = False
    for _ in range(2):
        await nest.wait(minutes=24 * 60)

    assert len(nest.posts("Report on")) == 2


async def test_an_edit_that_arrives_does_not_show_that_the_channel_takes_posts(nest):
    nest.model.sortings = {1: {"owner": "Quill", "tool": "send_mail"}}
    nest.model.queue("Quill", send_mail("sam@example.com"))
    await nest.grant_mail()
    await nest.give("email Sam")
    door, nap = Door(nest), nest.clock.sleep
    await act_where_barred(nest, Commanded, text="status")  # which withdraws the card, so that an edit comes first
    calls, nest.clock.sleep = len(nest.model.calls), lambda seconds: nest.until(lambda: not nest.app._parts[0].busy)

    await nest.give(LIST)

    nest.clock.sleep = nap
    assert "Withdrawn" in nest.card("A1").text and door.told and len(nest.model.calls) == calls


async def test_a_conversations_approved_mail_that_a_missed_stop_ends_is_not_left_looking_sent(nest):
    await nest.grant_mail()
    nest.model.queue("Quill", send_mail("sam@example.com"))
    await nest.say("@Quill mail sam@example.com")
    nest.adapter.behind = lambda: nest.app.db.column("select channel from nests")
    await nest.press(nest.card("A1"), "Approve")

    await nest.command("stop")

    assert nest.smtp.mails == [] and nest.post("A1 was approved, but not carried out: ada stopped the flock")
