from collections import namedtuple

import pytest
from hypothesis import given
from hypothesis import strategies as st

from crows.app import REGISTRY
from crows.chat import command as declared
from crows.chat.grammar import Target, parse_command, parse_item_reply, parse_targets
from tests.standins.model import ask, send_mail

COMMANDS = sorted({command.word for command in REGISTRY.declared(declared.Command)})
Command = namedtuple("Command", "word rest", defaults=[""])


def parse(text):
    parsed = parse_command(REGISTRY, text)
    return parsed and Command(parsed.command.word, parsed.rest)


@pytest.mark.parametrize(
    ("text", "command"),
    [
        ("STOP.", Command("stop")),
        ("stop all", Command("stop", "all")),
        ("`approve A7`", Command("approve", "A7")),
        ("reject a7 too formal", Command("reject", "a7 too formal")),
        ("cancel #3, 4 and L2#5", Command("cancel", "#3, 4 and L2#5")),
        ("stop the newsletter; call Sam", None),
        ("cancel 3 subscriptions", None),
        ("resume writing", None),
        ("help Sam move", None),
        ("nest boxes for the garden", None),
        ("status\nreport", None),
        ("approve A7?", None),
        ("reject A7x", None),
    ],
)
def test_a_command_word_counts_only_where_the_rest_fits(text, command):
    assert parse(text) == command


def test_targets_name_items_lists_or_both():
    assert parse_targets("#3, 4 and L2#5 l6") == [Target(None, 3), Target(None, 4), Target(2, 5), Target(6, None)]


@given(
    st.lists(st.sampled_from([*COMMANDS, " ", "\n", "#", "L", "A", "7", "٣", "9" * 30, ",", "all", "@", "ſ"])).map(
        "".join
    )
)
def test_no_text_breaks_the_grammar(text):
    command, reply = parse(text), parse_item_reply(text)

    assert command is None or command.word in COMMANDS
    assert reply is None or reply[1]
    assert all((target.number or 0) < 2**31 for target in parse_targets(text))


async def test_a_list_that_starts_with_a_command_word_is_a_list(nest):
    await nest.command("stop the newsletter; call Sam")

    assert [nest.item(number).title for number in (1, 2)] == ["stop the newsletter", "call Sam"]
    assert nest.states == ["done", "drafted"] and nest.item(2).reason == "Nobody was called."


async def test_a_mistyped_command_is_not_worked_as_a_list(nest):
    await nest.command("stauts")

    assert "Did you mean" in nest.told() and nest.transcript == []


async def test_a_command_with_wrong_or_missing_arguments_is_explained_and_not_worked_as_a_list(nest):
    slips = {
        "done": "`done 3`",
        "approve 7": "`approve A7`",
        "item 2": "`item #3`",
        "cancel all": "`cancel 3`",
        "export L1 pdf": "`export csv`",
        "nest banter loud": "`nest` shows",
        "start": "`help all`",
    }
    for slip, words in slips.items():
        await nest.command(slip)
        assert words in nest.told() and f'"- {slip}"' in nest.told()
    assert nest.transcript == nest.model.calls == []

    for task in ("- done", "cancel 3 subscriptions", "approve budget", "help Sam", "zone defence"):
        await nest.command(task)
        assert nest.item(1).title == task.removeprefix("- ")


@pytest.mark.parametrize("chat_nest", ["discord"], indirect=True)
async def test_a_time_zone_can_be_named_by_its_city(chat_nest):
    for city, zone in (("london", "Europe/London"), ("New York", "America/New_York"), ("Asia/Hong Kong", "Hong_Kong")):
        await chat_nest.command(f"zone {city}")
        assert zone in chat_nest.told()


async def test_dropping_a_list_says_truly_what_went_and_what_stays(nest):
    nest.model.sortings = {2: {"kind": "yours"}}
    await nest.give("write the invite; collect the keys")

    await nest.command("cancel L1")

    assert "no work left on L1" in nest.told() and "`cancel L1#2`" in nest.told()
    assert nest.states == ["done", "yours"]


async def test_where_no_mail_is_set_up_nobody_is_sent_to_grant_it_and_an_unsent_item_says_how(nest):
    nest.model.sortings = {1: {"kind": "prepare", "deeds": ["send"]}}
    await nest.restart(smtp={})
    await nest.give("mail Sam the agenda; write the invite")

    for command, is_told in (("nest", True), ("item #1", True), ("item #2", False)):
        await nest.command(command)
        assert ("`[smtp]`" in nest.told()) == is_told and "nest grant" not in nest.told()


async def test_a_report_does_not_offer_to_shorten_a_mail_that_has_gone(nest):
    nest.model.sortings = {1: {"owner": "Quill", "deeds": ["send"], "tool": "send_mail"}}
    nest.model.queue("Quill", send_mail("sam@example.com"), task="mail")
    await nest.grant_mail()
    await nest.give("mail sam@example.com a greeting; plan the week")

    await nest.command("approve A1")

    assert nest.states == ["done", "done"] and '"L1#2 shorter"' in nest.report.text


async def test_nest_shows_how_to_turn_reading_on_once_it_is_off(nest):
    await nest.command("nest reading off")

    assert "`nest reading on`" in nest.told()


async def test_pica_knows_the_commands_that_she_cannot_give(nest):
    await nest.say("@crows can you do this each Monday?")

    assert "`every weekday 9:00" in nest.model.calls_by("Pica")[0].prompt


@pytest.mark.parametrize(
    ("command", "words"),
    [
        ("help", "help all"),
        ("help split", "one step; the next"),
        ("help all", "approve A7"),
        ("flock", "Sable"),
        ("status", "No lists"),
        ("nest", "Who can approve"),
        ("budget", "2,000,000"),
    ],
)
async def test_commands_that_only_tell_are_private_and_free(any_nest, command, words):
    await any_nest.command(command)

    assert words in any_nest.told()
    assert any_nest.transcript == any_nest.model.calls == []


async def test_status_after_a_mention_shows_what_needs_the_person(chat_nest):
    chat_nest.model.sortings = {2: {"owner": "Quill"}}
    chat_nest.model.queue("Quill", ask("For which day?"), task="invite")
    await chat_nest.give("plan the week; write the invite")

    await chat_nest.reply("@crows status")

    status = chat_nest.transcript[-1]
    assert status.thread == chat_nest.board.id
    assert "1 done, 1 needs you" in status.text and "For which day?" in status.text


@pytest.mark.parametrize(
    ("command", "words"),
    [("cancel 9", "no item #9"), ("retry L7#1", "no list L7"), ("retry 1", "is done"), ("approve A3", "no card A3")],
)
async def test_a_command_about_nothing_says_so(nest, command, words):
    await nest.give("write the invite")

    await nest.command(command)

    assert words in nest.told()


async def test_a_number_that_two_running_lists_share_is_asked_about(nest):
    await nest.command("stop")
    await nest.give("write the invite")
    await nest.give("plan the week")

    await nest.command("cancel 1")
    assert nest.told() == "Which one: L1#1 or L2#1?"

    await nest.command("cancel L1#1")
    assert (nest.item(1, todo=1).state, nest.item(1, todo=2).state) == ("cancelled", "queued")


@pytest.mark.parametrize("chat_nest", ["discord"], indirect=True)
async def test_a_subcommand_with_a_bad_argument_is_explained_and_never_worked(chat_nest):
    await chat_nest.command("nest paint it black")

    assert "not something that I understand" in chat_nest.told() and chat_nest.states == []
