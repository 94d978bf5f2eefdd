from datetime import datetime
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given
from hypothesis import strategies as st

from crows.features.routines.schedule import Schedule


@pytest.mark.parametrize(
    ("text", "read"),
    [
        ("weekday 9:00 plan", ("every weekday at 9:00", "", "plan")),
        ("Day at 5pm: plan", ("every day at 17:00", "", "plan")),
        (
            "mon, wed and Fridays 12.30 am europe/paris plan",
            ("every Monday, Wednesday, Friday at 0:30", "Europe/Paris", "plan"),
        ),
        ("sat-mon at 7 UTC\n- a\n  - b", ("every Monday, Saturday, Sunday at 7:00", "UTC", "- a\n  - b")),
        (
            "month on the last day 18:00 read/answer mail",
            ("every month on the last day at 18:00", "", "read/answer mail"),
        ),
        ("weekday at 5 p.m. plan", ("every weekday at 17:00", "", "plan")),
        ("evening at 6 plan", ("every day at 18:00", "", "plan")),
        ("week on monday 9:00 plan", ("every Monday at 9:00", "", "plan")),
        ("thursday 9am LIST the gaps", ("every Thursday at 9:00", "", "LIST the gaps")),
        ("thursday 9am GET the gaps", ("every Thursday at 9:00", "", "GET the gaps")),
    ],
)
def test_a_schedule_is_read_as_people_write_it(text, read):
    schedule, zone, rest = Schedule.read(text)

    assert (str(schedule), zone, rest) == read


@pytest.mark.parametrize(
    ("text", "told"),
    [
        ("weekday plan my day", "needs a time"),
        ("other monday 9:00 plan", "days such as"),
        ("day 9:00 and 17:00 plan", "one time of day"),
        ("day 25:00 UTC plan", "no time of day"),
        ("day 9:00 Europe/Londn plan", "do not know the time zone"),
        ("day 9:00 EST plan", "Name its city"),
        ("month on the 31st 9:00 UTC plan", "Not every month"),
        ("day 9:00 UTC", "list is empty"),
        ("day 9:00 plan", "cannot see your time zone"),
    ],
)
async def test_a_routine_that_cannot_be_made_says_why(nest, text, told):
    await nest.command(f"every {text}")

    assert told in nest.told() and nest.app.db.rows("select 1 from routines") == []


async def test_a_named_zone_is_kept_routines_are_listed_and_a_stopped_nest_skips_its_runs(any_nest):
    nest = any_nest
    await nest.command("every day 9:00 Asia/Tokyo plan my day")
    await nest.command("every day 9:00 Asia/Tokyo plan my day")
    await nest.command("every monday 8:00 plan my week")
    await nest.command("every cancel R2")
    await nest.command("every")
    assert "Asia/Tokyo" in nest.told() and "R2" not in nest.told() and len(nest.posts("A new routine")) == 2

    await nest.command("stop")
    await nest.wait(minutes=24 * 60)
    await nest.command("resume")
    assert nest.posts("List L") == []
    await nest.wait(minutes=24 * 60)
    assert nest.states == ["done"]


async def test_every_is_an_ordinary_word_where_no_days_follow(nest):
    await nest.say("@Rook every Friday at 5pm we hold a retro. What should we ask?")
    await nest.command("every Monday meeting needs an agenda; every shelf needs a label")

    assert nest.states == ["done"] * 2 and nest.posts("routine") == []


@given(
    st.sampled_from(["Europe/London", "America/New_York", "Australia/Lord_Howe", "America/Santiago"]),
    st.sampled_from(["03-05", "03-25", "04-01", "09-01", "10-01", "10-22", "10-29"]),
    st.integers(0, 3),
    st.sampled_from([0, 30]),
)
def test_a_daily_routine_fires_once_each_day_whatever_the_clocks_do(zone, start, hour, minute):
    schedule = Schedule(weekdays=range(7), hour=hour, minute=minute)
    at = datetime.fromisoformat(f"2027-{start} 12:00").replace(tzinfo=ZoneInfo(zone))

    times = [at.timestamp()]
    for _ in range(10):
        times.append(schedule.next_after(times[-1], zone))

    fired = [datetime.fromtimestamp(time, ZoneInfo(zone)) for time in times[1:]]
    assert [(one.date() - at.date()).days for one in fired] == list(range(1, 11))
    assert sum((one.hour, one.minute) != (hour, minute) for one in fired) <= 1
