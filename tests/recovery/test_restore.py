"""After a restore, by command or by copying, nothing goes out without a fresh yes."""

import os
import shutil

import platformdirs
import pytest
from platformdirs.macos import MacOS

from crows.engine.marks import outside_note
from crows.settings_file import find_home
from tests.recovery.copies import DOUBT, NOTICE, WAYS, Copies, code_of, open_cards, replays
from tests.repos import git
from tests.standins.model import Move, say, send_mail
from tests.stories.test_vault import SOL, approve, ask, mine, node, spent  # noqa: F401
from tests.stories.test_workshop import build_login, repo, tie  # noqa: F401
from tests.stories.test_x import QUESTION, get_card, x  # noqa: F401

MAIL = send_mail("sam@example.com")


@pytest.fixture
def copies(request, tmp_path_factory):
    nest = request.getfixturevalue("chat_nest" if "chat_nest" in request.fixturenames else "nest")
    nest.clock.time -= 5  # a post's key holds its second, and no real restore falls in the second of a lost post
    return Copies(nest, tmp_path_factory.mktemp("kept"))


async def ask_to_mail(nest, task="mail Sam"):
    await nest.grant_mail()
    nest.model.queue("Quill", MAIL)
    await nest.give(task)


async def trust_quill(nest):
    await nest.grant_mail()
    await nest.command("flock promote Quill")


@pytest.mark.parametrize("way", WAYS)
async def test_a_card_that_was_approved_since_is_asked_afresh_with_a_warning(nest, copies, way):
    await ask_to_mail(nest)
    await copies.take()
    old = nest.card("A1")
    await nest.react(old, "✅")
    await nest.say("@crows approve A1")

    await copies.put_back(way)
    await nest.press(old, "Approve")

    [fresh] = open_cards(nest)
    assert len(nest.smtp.mails) == 1 and "is from before crows was restored" in nest.told()
    assert DOUBT in fresh.text and "does not know whether this was done" in nest.card("A1").text
    await nest.restart()
    await nest.press(fresh, "Approve")
    assert len(nest.smtp.mails) == 2 and nest.states == ["done"] and nest.post(NOTICE) and replays(nest)


async def test_neither_a_restart_nor_a_change_of_owner_or_mode_voids_anything(nest):
    await ask_to_mail(nest)
    await nest.kill()
    for file in nest.home.iterdir():  # as a container's runtime does to a volume
        os.chown(file, os.getuid(), os.getgid())
        file.chmod(0o770)
    await nest.start()
    await nest.restart()

    await nest.press(nest.card("A1"), "Approve")

    assert len(nest.smtp.mails) == 1 and nest.posts(NOTICE) == []


async def test_the_number_of_a_card_from_the_lost_time_never_means_another(chat_nest, copies):
    nest = chat_nest
    await nest.grant_mail()
    copies.back_up()
    lost = []
    for attempt in range(2):
        await ask_to_mail(nest, f"mail Sam, {attempt}")
        lost.append(open_cards(nest)[-1])
        await copies.put_back()
    await ask_to_mail(nest, "mail Jo")

    for card in lost:
        await nest.press(card, "Approve")
        assert f"There is no card {code_of(card)}" in nest.told()
        await nest.say(f"@crows approve {code_of(card)}")

    assert nest.smtp.mails == [] and DOUBT not in open_cards(nest)[-1].text


async def test_a_yes_that_was_written_before_its_card_does_not_count(chat_nest):
    nest = chat_nest
    await nest.grant_mail()
    nest.model.queue("Quill", MAIL)
    await nest.crash(lambda: nest.give("mail Sam"), at="reviewed", committed=True)
    await nest.stage.say("ada", "@crows approve A1")

    await nest.start()

    assert nest.smtp.mails == [] and open_cards(nest) and "said before A1 was posted" in nest.told()
    await nest.say("@crows approve A1")
    assert len(nest.smtp.mails) == 1


async def test_a_yes_that_is_read_only_after_its_card_is_up_does_not_count_either(nest):
    await nest.grant_mail()
    nest.model.queue("Quill", MAIL)
    await nest.give("mail Sam")
    early = nest.stage.workspace.next_ts
    nest.stage.workspace.next_ts = lambda: f"{float(nest.card('A1').id) - 0.001:.6f}"

    await nest.say("@crows approve A1")

    nest.stage.workspace.next_ts = early
    assert nest.smtp.mails == [] and "said before A1 was posted" in nest.told()


async def test_a_mail_that_was_approved_and_had_not_left_does_not_leave(nest, copies):
    await ask_to_mail(nest)
    await nest.crash(lambda: nest.press(nest.card("A1"), "Approve"), at="job_begun", committed=False)
    copies.back_up()
    await nest.start()

    await copies.put_back()
    await nest.press(nest.post("Outcome unknown: crows was restored", by="Quill"), "Retry")

    assert len(nest.smtp.mails) == 1 and DOUBT in open_cards(nest)[0].text and replays(nest)


async def test_a_standing_grant_ends_and_is_not_read_back_with_the_work_that_it_covered(chat_nest, copies):
    nest = chat_nest
    await trust_quill(nest)
    await nest.say("@crows nest")
    copies.back_up()
    nest.model.queue("Quill", MAIL, MAIL, MAIL)
    await nest.say("@crows nest grant send_mail to Quill")
    await nest.say("@crows add: mail Sam")
    assert len(nest.smtp.mails) == 1

    await copies.put_back()

    assert len(nest.smtp.mails) == 1 and DOUBT in open_cards(nest)[0].text and nest.post(NOTICE)
    await nest.give("mail Sam about lunch")
    assert len(nest.smtp.mails) == 1 and DOUBT not in open_cards(nest)[1].text and replays(nest)


async def test_a_grant_that_is_given_again_covers_new_work_and_none_that_is_in_doubt(nest, copies):
    await trust_quill(nest)
    await nest.command("nest grant send_mail to Quill")
    await nest.command("stop")
    await nest.give("mail Sam")
    copies.back_up()
    await copies.put_back()
    assert "`nest grant send_mail to Quill`" in nest.post(NOTICE).text
    nest.model.queue("Quill", MAIL, send_mail("jo@example.com"))

    await nest.say("@crows nest grant send_mail to Quill")
    await nest.command("resume")
    await nest.give("mail Jo")

    assert [mail["To"] for mail in nest.smtp.mails] == ["jo@example.com"] and DOUBT in open_cards(nest)[0].text


async def test_a_routine_that_has_sent_its_mail_since_asks_first(nest, copies):
    await trust_quill(nest)
    await nest.command("nest grant send_mail to Quill")
    await nest.command("every day 9:00 UTC mail Sam")
    copies.back_up()
    nest.model.queue("Quill", MAIL, MAIL)
    await nest.wait(minutes=24 * 60)

    await copies.put_back()

    assert len(nest.smtp.mails) == 1 and DOUBT in open_cards(nest)[0].text and replays(nest)


async def test_a_conversation_asks_afresh_whether_its_card_was_open_or_its_message_is_read_again(nest, copies):
    await nest.grant_mail()
    nest.model.queue("Quill", MAIL)
    await nest.say("@Quill mail sam@example.com")
    copies.back_up()
    await nest.press(nest.card("A1"), "Approve")
    nest.model.queue("Quill", send_mail("jo@example.com"))
    await nest.say("@Quill mail jo@example.com")
    await nest.press(nest.card("A2"), "Approve")
    nest.model.queue("Quill", send_mail("jo@example.com"))

    await copies.put_back()

    assert len(nest.smtp.mails) == 2 and [DOUBT in card.text for card in open_cards(nest)] == [True, True]


async def test_a_list_that_pica_makes_of_an_old_message_is_in_doubt_and_idle_talk_leaves_no_trace(nest, copies):
    await nest.grant_mail()
    copies.back_up()
    await nest.kill()
    await nest.stage.say("bo", "lovely quinces today")
    await nest.stage.say("ada", "@Pica see that Sam hears of it")
    nest.model.queue("Pica", Move("take_list", {"tasks": "- mail Sam"}))
    nest.model.queue("Quill", MAIL)

    await copies.put_back()

    assert DOUBT in open_cards(nest)[0].text and not nest.app.db.rows("select 1 from texts where body like '%quinces%'")


async def test_a_nest_where_nothing_was_open_is_told_nothing(nest, copies):
    await nest.give("write the invite")
    copies.back_up()
    before = nest.transcript

    await copies.put_back()

    assert nest.transcript == before


async def test_a_reply_on_x_is_not_posted_again_whether_it_waited_was_asked_about_or_is_read_again(nest, copies, x):  # noqa: F811
    x.write("sam", QUESTION)
    nest.model.queue("Quill", say("Within the week."))
    await get_card(nest, x, "kim")
    x.limit("POST", 120)
    await nest.press(open_cards(nest)[0], "Approve")
    copies.back_up()
    await nest.wait(minutes=3)
    await nest.press(open_cards(nest)[0], "Approve")
    await get_card(nest, x, "lee", "Yes, by boat.")
    await nest.press(open_cards(nest)[0], "Approve")
    sent = x.count("POST")
    nest.model.queue("Quill", say("Yes, by ship."))

    await copies.put_back()
    await nest.wait(minutes=2)

    assert x.count("POST") == sent and [DOUBT in card.text for card in open_cards(nest)] == [True, True]
    await get_card(nest, x, "max", "Gladly.")
    assert DOUBT not in open_cards(nest)[-1].text and x.count("POST") == sent and replays(nest)


@pytest.mark.parametrize("at", ["payment_signed", "payment_checked"])
async def test_a_payment_that_was_under_way_is_paid_once(nest, copies, node, at):  # noqa: F811
    await ask(nest)
    await nest.crash(lambda: approve(nest), at=at, committed=False)
    copies.back_up()
    await nest.start()
    await mine(nest, node, 3)

    await copies.put_back()
    await mine(nest, node, 3)

    assert SOL // 4 < spent(node) < SOL // 2 and replays(nest)
    if at == "payment_signed":
        assert DOUBT in open_cards(nest)[0].text
    else:  # its signature was kept, by which the cluster knows it
        assert nest.states == ["done"]


async def test_a_copy_is_noticed_though_it_has_more_events_than_the_restored_home_that_it_replaces(nest, copies):
    await nest.grant_mail()
    copies.back_up()
    await ask_to_mail(nest)
    await nest.kill()
    shutil.copytree(nest.home, copies.folder / "home")
    await nest.start()
    await nest.say("@crows approve A1")
    await copies.put_back()

    await copies.put_back("over_it")

    assert len(nest.smtp.mails) == 1 and DOUBT in open_cards(nest)[0].text


async def test_a_channel_is_not_made_again_by_an_old_message(nest, copies):
    await nest.say("@crows nest")
    copies.back_up()
    await nest.kill()
    await nest.stage.say("ada", "@crows nest new launch")

    await copies.put_back()

    assert nest.stage.channel_transcript("launch") is None and nest.post("Say it again if the channel is missing")


async def test_starting_afresh_revives_no_old_button_and_hides_no_copy_that_is_put_back_later(nest, copies):
    await ask_to_mail(nest)
    await copies.take()
    old = nest.card("A1")
    await nest.say("@crows approve A1")
    await nest.kill()
    (nest.home / "crows.db").unlink()
    nest.clock.time += 1
    await nest.start()
    await ask_to_mail(nest, "mail Jo")

    await nest.press(old, "Approve")
    assert len(nest.smtp.mails) == 1
    await copies.put_back("database_alone")

    assert len(nest.smtp.mails) == 1 and DOUBT in open_cards(nest)[-1].text and replays(nest)


async def test_two_homes_at_one_path_in_turn_void_nothing(nest, copies):
    await ask_to_mail(nest)
    await nest.kill()
    nest.home.rename(copies.folder / "first")
    nest.home.mkdir()
    nest.clock.time += 1
    await nest.start()
    assert nest.app.warnings == []
    await nest.kill()
    nest.home.rename(copies.folder / "second")
    (copies.folder / "first").rename(nest.home)
    await nest.start()

    await nest.press(nest.card("A1"), "Approve")

    assert len(nest.smtp.mails) == 1


async def test_an_old_standing_grant_is_refused_though_the_machines_clock_is_behind(chat_nest, copies):
    nest = chat_nest
    nest.clock.time -= 600
    await trust_quill(nest)
    await nest.say("@crows nest")
    copies.back_up()
    nest.model.queue("Quill", MAIL, MAIL, send_mail("jo@example.com"))
    await nest.say("@crows nest grant send_mail to Quill")
    await nest.say("@crows add: mail Sam")
    nest.clock.time += 2

    await copies.put_back(catch_up=False)
    assert len(nest.smtp.mails) == 1 and open_cards(nest)

    await nest.say("@crows nest grant send_mail to Quill")
    await nest.give("mail Jo")
    assert len(nest.smtp.mails) == 2 and replays(nest)


@pytest.mark.skipif(not shutil.which("bwrap"), reason="bubblewrap is not installed")
async def test_a_push_that_is_read_again_waits_for_a_fresh_yes_with_a_warning(nest, copies, repo):  # noqa: F811
    await tie(nest, repo)
    await build_login(nest)
    copies.back_up()
    await nest.say("@crows push B1")
    await nest.say("@crows approve A2")
    git(remote := repo.parent / "remote.git", "branch", "--delete", "--force", "crows/B1")

    await copies.put_back()

    [fresh] = open_cards(nest)
    assert DOUBT in fresh.text and git(remote, "branch") == "" and replays(nest)


def test_on_macos_too_the_outside_note_is_outside_the_default_home(monkeypatch):
    monkeypatch.setattr(platformdirs, "PlatformDirs", MacOS)
    for name in ("XDG_STATE_HOME", "XDG_DATA_HOME"):
        monkeypatch.delenv(name, raising=False)

    assert "Library" in (home := find_home({})).parts and not outside_note(home).is_relative_to(home)
