"""The clock leaps a year ahead, and comes back."""

import pytest

from tests.recovery.copies import open_cards, replays
from tests.standins.model import Fault, deliver, say, send_mail
from tests.stories.test_vault import approve, ask, mine, node  # noqa: F401
from tests.stories.test_x import get_card, x  # noqa: F401

DAY = 24 * 60
YEAR = 365 * DAY


async def leap(nest):
    await nest.wait(minutes=YEAR)


async def come_back(nest, restart=False):
    if restart:
        await nest.kill()
        nest.clock.time -= YEAR * 60
        await nest.start()
    else:
        await nest.wait(minutes=-YEAR)


@pytest.mark.parametrize("restart", [False, True])
async def test_a_daily_routine_goes_on_once_a_day(nest, restart):
    await nest.command("every day 9:00 UTC plan my day")
    await leap(nest)
    await come_back(nest, restart)
    assert len(nest.posts("List L")) == 1

    for days in (1, 2):
        await nest.wait(minutes=DAY)
        assert len(nest.posts("List L")) == 1 + days
    assert replays(nest)


async def test_a_small_step_back_neither_repeats_a_routine_nor_moves_a_reminder(nest):
    nest.clock.time += 86_400 - nest.clock.time % 86_400
    await nest.command("every day 9:00 UTC plan my day")
    await nest.wait(minutes=9 * 60 + 1)
    await nest.command("remind me in 2 hours to call Sam")

    await nest.wait(minutes=-60)
    await nest.wait(minutes=170)
    assert len(nest.posts("List L")) == 1 and nest.posts("Reminder:") == []

    await nest.wait(minutes=11)
    assert nest.post("Reminder:")


async def test_a_reminder_that_came_early_comes_again_and_one_set_meanwhile_is_not_a_year_late(nest):
    await nest.command("remind me in 3 hours to call Sam")
    await leap(nest)
    await nest.command("remind me in 2 hours to feed the cat")
    await nest.command("remind")
    assert "Sam" not in nest.told()

    await come_back(nest)
    await nest.wait(minutes=121)
    assert len(nest.posts("Reminder: feed")) == 1 and len(nest.posts("Reminder: call")) == 1

    for minutes in (60, 8 * DAY):
        await nest.wait(minutes=minutes)
        assert len(nest.posts("Reminder: call")) == 2
    assert replays(nest)


async def test_a_clock_that_is_wrongly_set_back_for_a_while_costs_no_reminder(nest):
    await nest.command("remind me in 3 hours to call Sam")

    await nest.wait(minutes=-YEAR)
    await nest.wait(minutes=YEAR + 170)
    assert nest.posts("Reminder:") == []

    await nest.wait(minutes=11)
    assert nest.post("Reminder:")


async def test_a_card_has_its_ten_minutes_and_a_rejection_cools_off(nest):
    await nest.grant_mail()
    await leap(nest)
    nest.model.queue("Quill", send_mail("sam@example.com"), send_mail("jo@example.com"), send_mail("sam@example.com"))
    await nest.give("mail Sam")
    await nest.command("reject A1")
    await nest.give("mail Jo")

    await come_back(nest)
    await nest.wait(minutes=9)
    assert open_cards(nest)
    await nest.wait(minutes=2)
    assert nest.card("A2").buttons == ["Ask again"]

    await nest.wait(minutes=2 * DAY)
    await nest.give("mail Sam")
    assert open_cards(nest) == [nest.card("A3")]


async def test_a_promise_is_chased(nest):
    await nest.command("help")
    await leap(nest)
    nest.model.queue("Rook", say("On it.", promise="a report"), deliver("Vans: rent."))
    await nest.say("@Rook a report, please")

    await come_back(nest)
    for _ in range(5):
        await nest.wait(minutes=1)

    assert nest.post("Vans: rent.")


async def test_a_wait_for_the_models_rate_limit_ends(nest):
    await leap(nest)
    nest.model.queue("Corvin", Fault(429, headers={"retry-after": "200"}))
    await nest.give("write the invite")
    assert nest.app.is_waiting

    await come_back(nest)
    await nest.wait_for_model()

    assert nest.states == ["done"]


async def test_what_was_spent_in_the_leap_counts_today_and_the_cap_lifts_at_the_true_midnight(nest):
    nest.clock.time += 86_400 - nest.clock.time % 86_400
    await nest.restart(spend={"daily_tokens": 1})
    await leap(nest)
    await nest.give("write the invite")
    calls = len(nest.model.calls)

    await come_back(nest)
    assert nest.states == ["blocked"] and len(nest.model.calls) == calls

    await nest.wait(minutes=DAY)
    assert len(nest.model.calls) > calls and replays(nest)


async def test_x_is_read_at_its_pace(nest, x):  # noqa: F811
    await leap(nest)
    await come_back(nest)

    await get_card(nest, x)

    assert open_cards(nest) and replays(nest)


async def test_a_payment_of_the_leap_counts_against_today(nest, node):  # noqa: F811
    await leap(nest)
    await ask(nest, "0.5")
    await approve(nest)
    await mine(nest, node, 2)
    await come_back(nest)

    await ask(nest, "0.5")

    assert nest.post("vault.daily_cap")


async def test_a_routine_is_not_run_twice_in_a_day_by_a_machine_that_boots_in_the_year_2000(nest):
    nest.clock.time += 86_400 - nest.clock.time % 86_400
    await nest.command("every day 9:00 UTC plan my day")
    await nest.wait(minutes=10 * 60)
    await nest.kill()
    true, nest.clock.time = nest.clock.time, 946_684_800
    await nest.start()

    await nest.wait(seconds=true - nest.clock.time + 120)
    assert len(nest.posts("List L")) == 1

    await nest.wait(minutes=DAY)
    assert len(nest.posts("List L")) == 2 and replays(nest)
