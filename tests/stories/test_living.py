"""One team's week with a list: every way of changing it, in words and by button, on Slack and on Discord."""

from datetime import datetime
from zoneinfo import ZoneInfo

import pytest

from tests.standins.model import Held, command, deliver, say, send_mail

LONDON = ZoneInfo("Europe/London")
LIST = """\
# Summer party
- Write the invitation for Friday
- Plan the party
- Phone the caterer
- Write the menu card
- Collect the keys"""
PLAN = "1. Pick a theme\n2. Write a quiz\n3. Write the rules of the quiz"


def at(day, hour=9):
    """A time in the week of Monday 6 May 2030."""
    return datetime(2030, 5, day, hour, tzinfo=LONDON).timestamp()


async def until(nest, day, hour=9):
    await nest.wait(seconds=at(day, hour) - nest.clock.time)


@pytest.fixture
async def team(chat_nest):
    """Monday morning, with the list worked as far as the flock can."""
    nest = chat_nest
    nest.clock.time = at(6)
    nest.model.sortings = {
        1: {"owner": "Quill"},
        2: {"owner": "Chough"},
        3: {"kind": "yours", "note": "We cannot phone."},
        4: {"owner": "Quill", "needs": [3]},
        5: {"kind": "yours", "note": "We have no hands."},
    }
    nest.model.queue("Chough", deliver(PLAN), task="Plan the party")
    await nest.command("zone Europe/London")
    await nest.give(LIST)
    assert nest.states == ["done", "done", "yours", "blocked", "yours"]
    return nest


async def in_words(nest, words, *commands, by="ada"):
    nest.model.queue("Pica", command(*commands))
    await nest.reply(words, by)


async def by_button(nest, number, label, answer=None, by="ada"):
    await nest.stage.pick(by, nest.board, nest.item(number, 1).title[:14])
    await nest.stage.press_beside(by, nest.stage.private(by), "", label, answer)
    await nest.settle()


def work_on(nest, words):
    return [call for call in nest.model.calls if "deliver" in call.forms and words in call.task]


async def test_a_week_in_words(team):
    nest, model = team, team.model
    top = [seen for seen in nest.transcript if seen.thread is None and "Summer party" in seen.text]
    assert len(top) == 2

    # Monday. A tick sets what waited going, and is no request for a rewrite.
    await nest.reply("#3 done, I called him")
    assert nest.states[2:4] == ["done", "done"] and work_on(nest, "Phone the caterer") == []
    assert "I called him" in work_on(nest, "menu card")[-1].prompt
    await in_words(nest, "oh wait, he never picked up", "untick #3")
    assert nest.item(3).state == "yours"
    await in_words(nest, "er hat zurückgerufen, alles klar", "done #3")
    assert nest.item(3).ticked.by.name == "ada"

    # Thanks reopen nothing.
    model.queue("Pica", say("A pleasure."))
    await nest.reply("thanks, all!")
    assert nest.post("A pleasure.").thread == nest.board.id and len(work_on(nest, "invitation")) == 1

    # Tuesday. An addition, and a correction that touches one finished item and one that is running.
    await until(nest, 7)
    model.sortings[6] = {"owner": "Quill"}
    taglines = Held(deliver("Friday is for friends."))
    model.queue("Quill", taglines, deliver("Saturday is for friends."), task="taglines")
    model.queue("Pica", command("add L1 write five taglines"))
    await nest.reply("also write five taglines", wait=False)
    await taglines.reached.wait()
    await in_words(nest, "actually it's on Saturday", "change #1 #6")
    taglines.released.set()
    assert "actually it's on Saturday" in work_on(nest, "invitation")[-1].prompt
    assert nest.item(6, 1).result == "Saturday is for friends." and nest.posts("Friday is for friends") == []

    # Where it is unclear which item is meant, Pica asks, and sees her own question with the answer.
    model.queue("Pica", say("The invitation or the menu card?"))
    await nest.reply("make it rhyme")
    await in_words(nest, "the card", "change #4 make it rhyme")
    assert "The invitation or the menu card?" in model.calls_by("Pica")[-1].prompt
    assert "make it rhyme" in work_on(nest, "menu card")[-1].prompt

    # Wednesday. A colleague gets an item and a date for it, and Ada a reminder.
    await until(nest, 8)
    await in_words(nest, "give the keys to @bo, by tomorrow noon", "give #5 to @bo", "due #5 2030-05-09 12:00")
    await in_words(nest, "nudge me on Friday to call Sam", "remind me 2030-05-10 09:00: call Sam")
    assert [seen.pinged for seen in nest.transcript].count(["bo"]) == 1
    assert nest.post("Fri 10 May, 9:00 (Europe/London)") and "Thu 9 May, 12:00" in nest.board.text

    # Thursday. The due date comes to Bo, who can tick that item and no other.
    await until(nest, 9, 12)
    assert nest.post("Due now").pinged == ["bo"]
    await in_words(nest, "I don't think the caterer is sorted", "untick #3", by="bo")
    await in_words(nest, "got the keys", "done #5", by="cy")
    assert len(nest.posts("is not yours")) == 2 and (nest.item(3).state, nest.item(5).state) == ("done", "yours")
    await in_words(nest, "got the keys", "done #5", by="bo")
    assert nest.item(5).ticked.by.name == "bo"

    # Steps of the plan become items of the same board, in their order.
    await in_words(nest, "do steps 2 and 3", "split #2\n- Write a quiz\n- Write the rules of the quiz")
    assert PLAN in model.calls_by("Pica")[-1].prompt
    assert nest.states == ["done"] * 8 and "Write the rules of the quiz" in nest.board.text
    assert "Earlier task: Write a quiz" in work_on(nest, "rules of the quiz")[-1].prompt

    # crows is down from Thursday night to Friday noon. The reminder comes late, and once.
    await nest.kill()
    nest.clock.time = at(10, 12)
    await nest.start()
    await nest.wait(seconds=1)
    await nest.restart()
    await nest.wait(minutes=60)
    assert nest.post("Reminder: call Sam").pinged == ["ada"] and nest.post("when crows was not running")

    # From the channel, under a newer list, earlier work is meant by its name.
    await nest.give("Write the van policy")
    model.queue("Pica", command("change L1#1"))
    asked = await nest.say("@crows make Monday's invitation shorter")
    assert "L1#1 Write the invitation for Friday, Mon 6 May" in model.calls_by("Pica")[-1].prompt
    assert "make Monday's invitation shorter" in work_on(nest, "invitation")[-1].prompt
    assert [seen for seen in nest.posts("Quill is redoing") if seen.thread == asked and "https://" in seen.text]


async def test_a_week_by_button(team):
    nest, model = team, team.model

    await nest.stage.press_beside("ada", nest.report, "Phone the caterer", "Done")
    await nest.settle()
    assert nest.states[2:4] == ["done", "done"] and "Phone the caterer" not in nest.report.text
    await by_button(nest, 3, "Untick")
    assert nest.item(3).state == "yours" and "Phone the caterer" in nest.report.text

    await nest.stage.press_beside("ada", nest.board, "", "Add…", "write five taglines")
    await nest.settle()
    assert (nest.item(6).title, nest.item(6).state) == ("write five taglines", "done")

    await by_button(nest, 1, "Change…", 'it is on "Saturday"')
    assert 'it is on "Saturday"' in work_on(nest, "invitation")[-1].prompt

    await by_button(nest, 5, "Give to…", "@bo")
    await by_button(nest, 5, "Due…", "Thursday 12:00")
    assert model.calls_by("Pica") == []
    model.queue("Pica", command("remind me #3 2030-05-07 18:00"))
    await by_button(nest, 3, "Remind me…", "morgen Abend")
    assert "morgen Abend" in model.calls_by("Pica")[-1].prompt

    await nest.restart()
    await until(nest, 7, 18)
    assert nest.post("Reminder:").pinged == ["ada"]
    await nest.press(nest.post("Reminder:"), "Done", by="bo")
    assert "is not yours" in nest.told("bo") and nest.item(3).state == "yours"
    await nest.press(nest.post("has given this to bo"), "Done", by="bo")
    await until(nest, 9, 13)
    assert nest.item(5).state == "done" and nest.posts("Due now") == []

    model.queue("Pica", command("split #2\n- Pick a theme\n- Write a quiz"))
    await by_button(nest, 2, "Break it up")
    assert [nest.item(n).part_of for n in (7, 8)] == [nest.item(2).id] * 2 and nest.states[6:] == ["done", "done"]


async def test_a_morning_on_which_three_expired_cards_are_answered_from_the_report(chat_nest):
    nest, names = chat_nest, ("printer", "caterer", "mayor")
    for number, who in enumerate(names, 1):
        nest.model.sortings[number] = {"owner": "Quill", "tool": "send_mail"}
        nest.model.queue("Quill", send_mail(f"{who}@example.com"), task=who)
    await nest.grant_mail()
    await nest.give("\n".join(f"- Mail the {who}" for who in names))
    await nest.wait(minutes=12 * 60)
    calls = len(nest.model.calls)
    assert nest.states == ["blocked"] * 3

    await nest.stage.press_beside("ada", nest.report, "", "Ask all again")
    await nest.settle()
    assert nest.states == ["asking"] * 3 and nest.smtp.mails == []
    cards = {who: nest.posts(f"{who}@example.com")[-1] for who in names}
    await nest.press(cards["printer"], "Approve")
    await nest.press(cards["caterer"], "Approve")
    await nest.press(cards["mayor"], "Reject")

    assert nest.smtp.recipients == ["caterer@example.com", "printer@example.com"] and len(nest.model.calls) == calls
    assert "Ask all again" not in nest.report.buttons
