"""The contract that every chat platform keeps, through its real SDK and with the whole core behind it."""

import logging

import pytest

from tests.standins.model import Held, deliver, say, send_mail

LIST = "- write the invite\n- plan the week"


@pytest.fixture
def nest(chat_nest):
    return chat_nest


def numbered(count):
    return "\n".join(f"{n}. write the note about subject number {n} for the newsletter" for n in range(1, count + 1))


def top_level(nest):
    return [seen for seen in nest.transcript if seen.thread is None]


async def ask_to_mail(nest):
    nest.model.sortings = {1: {"owner": "Quill", "tool": "send_mail"}}
    nest.model.queue("Quill", send_mail("sam@example.com"))
    await nest.grant_mail()
    await nest.give("email Sam", by="bo")
    return nest.card("A1")


async def hold_a_list(nest):
    nest.model.sortings = {1: {"owner": "Quill"}}
    nest.model.queue("Quill", held := Held(deliver("Do come.")))
    await nest.give("write the invite", wait=False)
    await held.reached.wait()
    await nest.until(lambda: not nest.posting)
    return held


@pytest.mark.parametrize(
    ("way", "arguments"),
    [
        ("give", [LIST]),
        ("give_by_form", [LIST]),
        ("give_by_shortcut", [LIST]),
        ("say", [f"@crows here you go:\n{LIST}"]),
        ("give_file", ["todo.txt", LIST.encode("utf-16")]),
        (
            "give_cells",
            [[["Task", "Status"], ["write the invite", ""], ["book it", "Done"], ["plan the week", "Open"]]],
        ),
    ],
)
async def test_every_way_in_hands_over_the_same_list(nest, way, arguments):
    await getattr(nest.stage, way)("bo", *arguments)
    await nest.settle()

    assert [nest.item(n).title for n in (1, 2)] == ["write the invite", "plan the week"]
    assert nest.states == ["done", "done"] and nest.post("Report on").pinged == ["bo"]


async def test_a_file_that_is_no_list_is_answered_with_the_cause(nest):
    await nest.stage.give_file("bo", "todo.txt", b"%PDF-1.7 and so on")
    await nest.settle()

    assert "PDF" in " ".join([*nest.stage.told("bo"), *(seen.text for seen in nest.transcript)])
    assert nest.states == []


async def test_a_dm_is_a_nest_where_pica_answers_and_lists_are_worked(nest):
    await nest.stage.say_directly("bo", "hello there")
    await nest.settle()
    await nest.stage.say_directly("bo", LIST)
    await nest.settle()

    direct = nest.stage.direct_transcript("bo")
    assert (direct[0].speaker, nest.transcript) == ("Pica", [])
    assert sum("read by Sable" in seen.text for seen in direct) == 2 and "Report on" in direct[-1].text


async def test_an_owner_has_a_new_channel_made_into_a_nest(nest):
    await nest.command("nest new spring-launch", by="bo")
    assert nest.stage.channel_transcript("spring-launch") is None

    await nest.command("nest new spring-launch")

    [welcome] = nest.stage.channel_transcript("spring-launch")
    assert "now a nest" in welcome.text and nest.post("spring-launch is ready")


async def test_a_list_of_five_is_two_top_level_posts_and_one_post_an_item(nest):
    await nest.give(numbered(5))

    assert [seen.id for seen in top_level(nest)] == [nest.board.id, nest.post("Report on").id]
    for number in range(1, 6):
        [result] = [seen for seen in nest.posts(f"subject number {number} ") if "read by Sable" in seen.text]
        assert result.thread == nest.board.id
    assert [seen.pinged for seen in nest.transcript if seen.pinged] == [["ada"]]


async def test_a_list_of_forty_is_at_most_six_top_level_posts_and_its_report_is_short(nest):
    await nest.give(numbered(40))
    await nest.press(nest.board, "Go ahead")

    report = nest.post("Report on")
    assert len(top_level(nest)) == 6 and (report.thread, report.pinged) == (None, ["ada"])
    assert "and 35 more" in report.text and not [seen for seen in nest.transcript if seen.thread == report.id]


async def test_a_sign_shows_while_a_crow_writes_its_answer(nest):
    nest.model.queue("Rook", held := Held(say("Tea.")))
    assert not await nest.stage.signs()
    await nest.say("@Rook tea or coffee?", wait=False)
    await held.reached.wait()

    assert await nest.stage.signs()


async def test_a_429_is_waited_out_and_the_post_arrives_once(nest):
    nest.stage.fail_next_post(429, retry_after=17)

    await nest.give(LIST)

    assert 17 in nest.clock.naps
    assert nest.post("List L1") and len(nest.transcript) == 5


@pytest.mark.parametrize("accepted", [True, False])
async def test_a_5xx_leaves_one_copy_whether_or_not_the_post_was_accepted(nest, accepted):
    held = await hold_a_list(nest)
    nest.stage.fail_next_post(502, accepted=accepted)

    held.released.set()
    await nest.settle()

    assert nest.post("Do come.") and nest.post("Report on")


async def test_what_was_said_while_the_socket_was_down_is_heard_once(nest):
    card = await ask_to_mail(nest)

    async def meanwhile():
        await nest.stage.say("cy", "@Rook tea or coffee?")
        await nest.stage.say("cy", "@Chough when?", nest.board.id)
        await nest.stage.react("bo", card, "✅")

    async def nothing():
        pass

    for gap in (meanwhile, nothing):
        await nest.stage.drop_socket(gap)
        await nest.settle()

    assert [len(nest.posts(by=crow)) for crow in ("Rook", "Chough")] == [1, 1]
    assert nest.smtp.recipients == ["sam@example.com"]


async def test_a_card_that_was_open_at_a_restart_still_answers_to_its_button(nest):
    card = await ask_to_mail(nest)
    await nest.restart()

    await nest.press(card, "Approve", by="bo")

    assert nest.smtp.recipients == ["sam@example.com"] and "Approved by bo" in nest.card("A1").text


@pytest.mark.parametrize(("minutes", "sent"), [(9, 1), (11, 0)])
async def test_a_reaction_made_while_we_were_down_counts_only_if_seen_in_time(nest, minutes, sent):
    card = await ask_to_mail(nest)
    await nest.kill()
    await nest.stage.react("cy", card, "❌")
    await nest.stage.react("bo", card, "👍")
    nest.clock.time += minutes * 60

    await nest.start()

    assert len(nest.smtp.mails) == sent


async def test_a_closed_channel_parks_its_work_and_holds_up_no_other_nest(nest, caplog):
    held = await hold_a_list(nest)
    await nest.stage.close_channel()
    held.released.set()
    await nest.settle()
    assert [record.levelname for record in caplog.records if "is parked" in record.getMessage()] == ["WARNING"]

    await nest.stage.say_directly("bo", LIST)
    await nest.settle()
    assert "Report on" in nest.stage.direct_transcript("bo")[-1].text

    await nest.stage.reopen_channel()
    await nest.command("status")
    assert nest.post("Do come.") and nest.post("Report on")


async def test_a_deleted_thread_parks_the_work_until_a_resume_gives_it_a_new_one(nest, caplog):
    held = await hold_a_list(nest)
    await nest.stage.delete_thread(nest.board)
    held.released.set()
    await nest.settle()
    assert "is gone" in caplog.text and nest.posts("Do come.") == []

    await nest.press(nest.post("work here is parked"), "Resume")

    assert nest.post("Do come.").thread == nest.post("List L1").id


async def test_no_token_or_webhook_address_is_in_the_log_or_the_events(nest, caplog):
    caplog.set_level(logging.DEBUG)
    await nest.restart()
    nest.stage.fail_next_post(500)
    await nest.press(await ask_to_mail(nest), "Approve", by="bo")

    db = nest.app.db
    ours = [r for r in caplog.records if not r.name.startswith(("aiohttp.access", "aiohttp.server", "simcord"))]
    written = "\n".join(
        [*map(caplog.handler.format, ours), *db.column("select data from events union select body from texts")]
    )
    assert nest.stage.secrets() and [secret for secret in nest.stage.secrets() if secret in written] == []


async def test_the_board_ends_up_linking_to_every_result(nest):
    edit, boards = nest.adapter.edit, []

    async def watch(message, post):
        boards.append(post.view)
        await edit(message, post)

    nest.adapter.edit = watch

    await nest.give(numbered(5))

    results = nest.posts("read by Sable")
    assert all(any(result.id.replace(".", "") in row.link for row in boards[-1].rows) for result in results)
