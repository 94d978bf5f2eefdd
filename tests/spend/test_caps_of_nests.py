"""A nest's own cap, and the warnings that owners get of the shared one. N1 is the channel, and N2 is bo's DM."""

import pytest

from crows.domain.spend.ledger import find_cap_reached
from tests.standins.model import Held, say

PRIVATE = "- write my resignation\n- plan my move\n- draft my goodbye"


async def tell_directly(nest, person, text):
    await nest.stage.say_directly(person, text)
    await nest.settle()


def in_dm(nest, person, words):
    return [seen for seen in nest.stage.direct_transcript(person) if words in seen.text]


def states(nest):
    return [nest.item(number, todo=1).state for number in (1, 2, 3)]


async def park_bos_dm(nest, **spend):
    await nest.restart(concurrency=1, spend=spend)
    await nest.command("status")
    await tell_directly(nest, "bo", "status")
    if not spend:
        await nest.command("nest cap N2 2,800")
    await tell_directly(nest, "bo", PRIVATE)
    assert "blocked" in states(nest)
    [notice] = in_dm(nest, "bo", "Work here is parked")
    return notice


async def test_a_capped_dm_parks_while_others_go_on_and_only_an_owner_lifts_it(chat_nest):
    nest = chat_nest
    notice = await park_bos_dm(nest)
    assert "own cap of 2,800 tokens" in notice.text and "an owner raises it with `nest cap N2" in notice.text
    assert notice.buttons == [] and in_dm(nest, "bo", "ada set this nest's own cap to 2,800 tokens a day")
    calls = len(nest.model.calls)

    for words in ("resume", "stop", "resume", "extend", "retry 3", "nest cap 1m", "nest cap clear", "@Rook hello"):
        await tell_directly(nest, "bo", words)
    await nest.command("extend")
    assert len(nest.model.calls) == calls and len(in_dm(nest, "bo", "Only an owner")) == 3
    assert len(in_dm(nest, "bo", "Work here is parked")) == 1

    await nest.give("write the invite", by="bo")
    assert nest.states == ["done"] and "blocked" in states(nest)

    await nest.command("nest cap N2 1.5m")
    assert states(nest) == ["done"] * 3 and "N2 (bo's DM)" in nest.told() and "1,500,000 tokens" in nest.told()
    assert "Rook" in [seen.speaker for seen in in_dm(nest, "bo", "")[-8:]]


@pytest.mark.parametrize("how", ["midnight", "a higher setting", "a cap of its own"])
async def test_the_setting_caps_every_nest_and_work_goes_on_by_itself_after(nest, how):
    await park_bos_dm(nest, nest_tokens=4000)
    calls = len(nest.model.calls)
    await nest.restart()
    assert len(nest.model.calls) == calls and len(in_dm(nest, "bo", "Work here is parked")) == 1

    if how == "midnight":
        await nest.wait(minutes=24 * 60)
    elif how == "a higher setting":
        await nest.restart(spend={"nest_tokens": 100_000})
    else:
        await nest.command("nest cap N2 100k")

    assert states(nest) == ["done"] * 3


async def test_a_cap_in_dollars_holds_is_shown_and_is_cleared(nest):
    await nest.restart(model={"input_price": 100, "output_price": 100}, concurrency=1, spend={"warn_at": 0.1})
    await nest.command("nest cap 90k tokens $0.25")
    await nest.command("status")
    assert "0% of its own cap of 90,000 tokens or $0.25 a day" in nest.told()

    await nest.give("write the invite; plan the week")
    assert "own cap of $0.25 a day is spent" in nest.post("Work here is parked").text
    assert nest.post("of its own cap of 90,000 tokens or $0.25")  # the one warning before it
    await nest.command("budget", by="bo")
    assert "own cap of $0.25 a day is spent" in nest.told("bo")
    await nest.command("extend")
    assert "`nest cap N1 AMOUNT`" in nest.told() and "blocked" in nest.states

    await nest.command("nest cap clear")
    assert nest.states == ["done"] * 2 and "no cap of its own" in nest.told()


async def test_an_amount_that_cannot_be_read_changes_nothing_and_starts_no_list(nest):
    await nest.command("nest cap 5k")
    for amount in ("-5", "lots", "1.5", "$1.555", "$5k", "5 dollars", "1k 2k", "1,00", "9" * 30, "tokens", "all 5k"):
        await nest.command(f"nest cap {amount}")
        assert "cannot read that amount" in nest.told(), amount
    await nest.command("nest cap N9 5k")
    assert "no nest N9" in nest.told()

    await nest.command("nest cap $2")

    assert "5,000 tokens or $2.00 a day" in nest.told() and "price is not known" in nest.told()
    assert nest.states == []


async def test_only_an_owner_sees_the_nests_and_their_names_are_never_posted_in_a_channel(nest):
    await park_bos_dm(nest)

    await nest.command("nest cap all", by="cy")
    await nest.command("nest cap all")
    await nest.say("@crows nest cap all")

    assert "Only an owner" in nest.told("cy")
    assert nest.told().index("N2 (bo's DM)") < nest.told().index("N1 (#")
    assert "N2: " in nest.post("All nests").text and "bo's" not in nest.post("All nests").text


async def test_an_extension_of_the_shared_cap_leaves_a_nests_own_in_force(nest):
    await park_bos_dm(nest, nest_tokens=2800, daily_tokens=4500)
    await nest.give("write the invite")
    calls = len(nest.model.calls)

    await nest.press(nest.post("Work is parked"), "Extend")

    assert {call.task for call in nest.model.calls[calls:]} == {"write the invite"}
    assert nest.states == ["done"] and "blocked" in states(nest)
    assert len(in_dm(nest, "bo", "is parked until")) == 1


async def test_owners_are_warned_in_their_dms_once_a_day_of_each_stage_even_if_they_never_wrote_there(chat_nest):
    nest = chat_nest
    owners = [f"{nest.stage.platform}:{nest.stage.id_of(name)}" for name in ("ada", "cy")]
    await nest.restart(owners=owners, concurrency=1, spend={"daily_tokens": 4000, "warn_at": 0.3})
    await tell_directly(nest, "cy", "status")

    await tell_directly(nest, "bo", PRIVATE)
    await nest.restart()
    await nest.give("write the invite")

    for owner in ("ada", "cy"):
        near, reached = in_dm(nest, owner, "For owners")
        assert "% of the shared cap" in near.text and reached.buttons == ["Extend"]
        for warning in (near, reached):
            assert "N2 (bo's DM) spent most" in warning.text and "`nest cap N2 AMOUNT`" in warning.text
        assert in_dm(nest, owner, "resignation") == []
    assert nest.posts("For owners") == in_dm(nest, "bo", "For owners") == []

    await nest.wait(minutes=24 * 60)
    assert len(in_dm(nest, "ada", "For owners")) == 4
    await nest.press(in_dm(nest, "ada", "For owners")[-1], "Extend")
    assert states(nest) == ["done"] * 3


@pytest.mark.parametrize("lack", ["the scope", "the adapter's method"])
async def test_an_owner_whom_no_dm_reaches_is_warned_where_they_last_were_without_names(nest, lack, monkeypatch):
    await nest.restart(concurrency=1, spend={"daily_tokens": 4000, "warn_at": 0.3})
    if lack == "the scope":
        nest.stage.workspace.scopes.remove("im:write")
    else:
        monkeypatch.delattr(type(nest.adapter), "open_direct")
    await nest.command("status")

    await tell_directly(nest, "bo", PRIVATE)

    assert ["N2 spent most" in seen.text for seen in nest.posts("For owners")] == [True, True]
    assert nest.posts("bo's") == nest.stage.direct_transcript("ada") == []


async def test_a_dm_that_cannot_be_opened_at_first_is_tried_again(nest):
    await nest.restart(spend={"daily_tokens": 0})
    nest.stage.slack.fail("conversations.open", "ratelimited", status=429, retry_after=7)

    await nest.give("write the invite", by="bo")

    assert len(in_dm(nest, "ada", "For owners")) == 1 and 7 in nest.clock.naps


async def test_a_cap_that_is_set_during_a_call_holds_the_next_one(nest):
    nest.model.queue("Corvin", slow := Held(None))
    await nest.give("write the invite", wait=False)
    await slow.reached.wait()

    await nest.command("nest cap 0", wait=False)
    slow.released.set()
    await nest.settle()

    assert len(nest.model.calls) == 1 and nest.states == ["blocked"]


async def test_the_check_before_a_call_does_not_read_other_days_or_other_nests(nest):
    await nest.command("nest cap 1m")
    await nest.give("write the invite")
    db = nest.app.db

    def steps():
        taken = []
        db.connection.set_progress_handler(lambda: taken.append(1), 1)
        assert find_cap_reached(db, nest.clock.now(), 1) is None
        db.connection.set_progress_handler(None, 1)
        return len(taken)

    before = steps()
    numbers = "with recursive n(i) as (select 2 union all select i + 1 from n where i < 5000)"
    for day, place in (("date(day, -i || ' days')", "1"), ("day", "i")):
        rows = f"select {day}, {place}, i, 1, 1, 1, 0, 0 from n, (select max(day) as day from spend)"
        nest.app.loop.tx.execute(f"{numbers} insert into spend {rows}")

    assert db.value("select count(*) from spend") > 9000 and steps() < 2 * before


async def test_the_audit_waits_at_a_nests_own_cap_and_then_reads_what_it_missed(nest):
    nest.model.queue("Rook", say("I will look into the vans."))
    await nest.say("@Rook vans, please")
    await nest.command("nest cap 1")
    events = nest.app.db.value("select count(*) from events")

    for _ in range(5):
        await nest.wait(minutes=2)
    assert nest.app.db.value("select count(*) from events") == events and nest.model.audits == []

    await nest.command("nest cap clear")
    await nest.wait(minutes=2)
    assert any("look into the vans" in call.prompt for call in nest.model.audits)


async def test_a_routine_that_is_short_but_dear_takes_an_owner(nest):
    await nest.restart(work={"confirm_above": 2})

    await nest.command("every day 9:00 UTC summarise " + "春季的账目" * 600, by="bo")

    assert "Only an owner" in nest.told("bo") and "roughly" in nest.told("bo")


async def test_the_command_line_names_the_terminals_own_cap(crows):
    (crows.home / "crows.toml").write_text("[spend]\nnest_tokens = 0")

    run = await crows("give", "-", stdin="- write the invite")

    assert '"nest cap" in `crows chat`' in " ".join(run.err.split()) and "CROWS_DAILY_TOKENS" not in run.err
    assert crows.model.calls == []
