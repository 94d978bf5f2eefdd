"""Reminders: how their time is read, and how they are listed and cancelled."""

from datetime import datetime
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from crows.errors import CrowsError
from crows.features.reminders.when import WHEN, read_when, show_when
from tests.record.test_record import forget, stored
from tests.standins.model import command

ZONE = "Europe/London"
FRIDAY_NOON = datetime(2030, 3, 29, 12, tzinfo=ZoneInfo(ZONE)).timestamp()  # the clocks go forward on the Sunday


@pytest.mark.parametrize(
    ("words", "read"),
    [
        ("Friday", "Fri 5 Apr, 9:00"),
        ("friday at 5pm", "Fri 29 Mar, 17:00"),
        ("on Monday 8:30", "Mon 1 Apr, 8:30"),
        ("at 11:00", "Sat 30 Mar, 11:00"),
        ("tomorrow 12am", "Sat 30 Mar, 0:00"),
        ("in 90 minutes", "Fri 29 Mar, 13:30"),
        ("2031-01-02 07:05", "Thu 2 Jan 2031, 7:05"),
    ],
)
def test_a_time_is_the_next_such_one_in_the_persons_zone(words, read):
    assert show_when(read_when(words, FRIDAY_NOON, ZONE), ZONE, FRIDAY_NOON) == read


@pytest.mark.parametrize(
    ("words", "cause"),
    [("today", "already passed"), ("2030-02-30", "no day"), ("25:00", "no time of day"), ("2040-01-01", "five years")],
)
def test_a_time_that_cannot_be_is_refused_with_its_cause(words, cause):
    with pytest.raises(CrowsError, match=cause):
        read_when(words, FRIDAY_NOON, ZONE)


@settings(max_examples=150, derandomize=True, deadline=None)
@given(st.from_regex(WHEN, fullmatch=True), st.sampled_from(["", "Pacific/Kiritimati", "America/St_Johns"]))
def test_whatever_fits_the_grammar_is_in_the_future_or_refused(words, zone):
    try:
        assert read_when(words, FRIDAY_NOON, zone) > FRIDAY_NOON
    except CrowsError as error:
        assert str(error).endswith(".")


async def test_the_list_of_reminders_advises_a_code_that_is_on_it(nest):
    await nest.command("remind me in 2 hours to call Sam", by="bo")
    await nest.command("remind me in 3 hours to feed the cat")

    await nest.command("remind")

    assert "cancel N2" in nest.told() and "N1" not in nest.told()


async def test_a_reminder_is_listed_and_only_its_owner_cancels_it(nest):
    await nest.command("remind me in 2 hours to call <!channel> Sam", by="bo")
    await nest.command("remind me in 3 hours to feed the cat", by="bo")
    await nest.command("cancel N2", by="cy")
    assert "is for bo" in nest.told("cy")
    await nest.command("cancel N2", by="bo")
    await nest.command("remind", by="bo")
    assert "N1" in nest.told("bo") and "cat" not in nest.told("bo")

    await nest.command("stop")
    await nest.wait(minutes=240)

    assert nest.post("Reminder:").pinged == ["bo"] and nest.posts("cat") == [] and nest.model.calls == []


@pytest.mark.parametrize("chat_nest", ["discord"], indirect=True)
async def test_with_no_zone_nothing_is_set_until_the_person_has_told_it(chat_nest):
    chat_nest.clock.time = FRIDAY_NOON
    asked = "remind me 2030-04-01 09:00: call Sam"
    chat_nest.model.queue("Rook", command(asked), command("zone Asia/Tokyo", asked))

    opening = await chat_nest.say("@Rook nudge me on Monday to call Sam")
    assert chat_nest.post("I cannot see your time zone")
    await chat_nest.say("I'm in Tokyo", thread=opening)

    assert chat_nest.post("Mon 1 Apr, 9:00 (Asia/Tokyo)")


async def test_a_slashed_reminder_in_loose_words_is_understood_and_is_no_list(nest):
    nest.model.queue("Pica", command("remind me in 30 minutes: the oven"))

    await nest.command("remind me in half an hour about the oven")
    await nest.wait(minutes=30)

    assert nest.post("Reminder: the oven").pinged == ["ada"] and nest.states == []


async def test_a_reminder_with_words_of_its_own_outlasts_a_tick_but_not_forgetting(nest):
    await nest.give("write the invoice")
    await nest.command("remind me #1 in 1 hour: chase the quince order")
    await nest.command("remind me #1 in 3 hours: chase the medlar order")
    await nest.reply("remind me in 4 hours to count the damsons")
    await nest.command("untick 1")
    await nest.command("done 1")
    await nest.wait(minutes=60)
    assert nest.post("chase the quince order").pinged == ["ada"]

    await forget(nest, 1)
    await nest.wait(minutes=300)

    assert [stored(nest.home, word) for word in ("quince", "medlar", "damsons")] == [[]] * 3
    assert len(nest.posts("Reminder:")) == 1
