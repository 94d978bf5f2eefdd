"""The main jobs. Each is judged by what local-slack, the model and the mail server hold afterwards."""

import asyncio
import io

import openpyxl
import pytest

from tests.documents import samples
from tests.local_slack.processes import PATIENCE_SECONDS
from tests.local_slack.server import ADA, APP_TOKEN, BO, BOT_TOKEN, CROWS
from tests.standins.model import Held, Move, command, deliver, say, send_mail, use_tool

pytestmark = pytest.mark.local_slack

YOURS = {"kind": "yours", "note": "We have no hands."}


async def finish(crows, slack, model):
    """Stop crows and return the workspace. A last answer comes first, so a post that is owed has had its turn."""
    model.queue("Rook", say("That is all."))
    await slack.say(BO, "Rook: anything else?")
    await slack.posted("That is all.")
    assert await crows.stop() == 0
    return await slack.look()


async def ask_to_mail(slack, model, more=""):
    model.sortings = {1: {"owner": "Quill", "tool": "send_mail"}, 2: YOURS}
    model.queue("Quill", send_mail("sam@example.com", "The hall", "Is it free on Friday?"))
    await slack.command(ADA, "nest grant send_mail")
    await slack.command(ADA, f"- Mail Sam about the hall\n{more}")
    return await slack.posted("Is it free on Friday?")


async def test_a_list_gets_a_board_results_under_the_crows_names_and_a_report(crows, slack, model):
    model.sortings = {1: {"owner": "Quill", "topic": "Party"}, 2: {"owner": "Chough", "topic": "Party"}}
    model.queue("Quill", deliver("Come on Friday, and bring a hat."))
    model.queue("Chough", deliver("Doors, then speech, then cake."))

    await slack.command(ADA, "- Write the invitation\n- Plan the evening")

    report = await slack.posted("Report on")
    board = await slack.shows((await slack.look()).posts()[0], "✅ 2.")
    held = await finish(crows, slack, model)
    invitation, plan, board = held.post("bring a hat"), held.post("then cake"), held.now(board)
    assert (invitation.speaker, plan.speaker, held.post("Report on").speaker) == ("Quill", "Chough", "Pica")
    assert invitation.thread == plan.thread and invitation.thread in [one.ts for one in held.posts()]
    assert "✅ 1. Write the invitation" in board.text and "✅ 2. Plan the evening" in board.text
    assert invitation.ts.replace(".", "") in board.links["Write the invitation"]
    assert board.thread is None and "Write the invitation" in report.text and "Plan the evening" in report.text


async def test_a_mention_is_answered_from_its_thread(crows, slack, model):
    opening = await slack.say(BO, "Acme quotes £410 &amp; delivers.")
    await slack.say(ADA, "Birch quotes £385.", opening.ts)
    await slack.say(BO, "Lunch is at noon.")
    model.queue("Pica", say("Birch is cheaper."))

    await slack.say(ADA, f"{CROWS} which is cheaper?", opening.ts)

    answer = await slack.posted("Birch is cheaper.")
    held = await finish(crows, slack, model)
    [call] = model.calls_by("Pica")  # although a mention comes as two events
    places = [call.prompt.index(words) for words in ("£410 & delivers", "Birch quotes £385", "which is cheaper?")]
    assert places == sorted(places) and "Lunch" not in call.prompt
    assert (answer.speaker, answer.thread) == ("Pica", opening.ts) and held.post("Birch is cheaper.")


async def test_a_card_sends_nothing_before_its_yes_and_one_mail_after(crows, slack, model, smtp):
    card = await ask_to_mail(slack, model)
    assert "sam@example.com" in card.text and f"<@{ADA}>" in card.text
    await slack.press(BO, card, "Approve")
    await slack.until(lambda workspace: workspace.told(BO, ""))
    assert smtp.mails == [] and "Approve" in (await slack.look()).now(card).buttons

    await slack.press(ADA, card, "Approve")
    await slack.press(ADA, card, "Approve")  # a double click

    await slack.shows(card, "Approved by ada")
    await slack.posted("Report on")
    await slack.posted("✅ 1.")
    edited = (await finish(crows, slack, model)).now(card)
    [mail] = smtp.mails
    assert smtp.envelopes == [["sam@example.com"]] and "Is it free on Friday?" in mail.get_content()
    assert edited.buttons == [] and f"<@{ADA}>" in edited.text


async def test_a_card_is_rejected_by_a_reaction(crows, slack, model, smtp):
    card = await ask_to_mail(slack, model)
    await slack.posted("asking for a yes")  # the board follows the card, so crows knows by now which message that is

    await slack.react(ADA, card, "x")

    await slack.shows(card, "Rejected by ada")
    await finish(crows, slack, model)
    assert smtp.mails == []


async def test_items_are_ticked_by_button_and_in_words(crows, slack, model):
    model.sortings = {1: YOURS, 2: YOURS, 3: YOURS}
    await slack.command(ADA, "- Phone the caterer\n- Collect the keys\n- Sweep the hall")
    report = await slack.posted("Report on")
    board = (await slack.look()).posts()[0]
    assert "✅" not in board.text

    await slack.pick(ADA, board, "Phone the caterer")
    await slack.press(ADA, await slack.until(lambda workspace: workspace.told(ADA, "Phone the caterer")), "Done")
    await slack.shows(board, "✅ 1.")

    model.queue("Pica", command("done #2"))
    await slack.say(ADA, "got the keys from Sam", board.ts)
    await slack.shows(board, "✅ 2.")

    await slack.until(lambda workspace: workspace.now(report).buttons.count("Done") == 1)
    held = await finish(crows, slack, model)
    assert "got the keys from Sam" in model.calls_by("Pica")[-1].prompt
    assert "✅ 3." not in held.now(board).text and "Sweep the hall" in held.post("Report on").text
    assert [call for call in model.calls if "deliver" in call.forms] == []


async def test_a_file_goes_in_and_a_workbook_comes_out_in_the_thread(crows, slack, model):
    total = 'write_xlsx("total.xlsx", [["Total"], [sum(row["Amount"] for row in read_table("costs.csv"))]])'
    model.sortings = {1: {"owner": "Quill"}}
    model.queue("Pica", Move("take_list", {"tasks": "- total the costs"}))
    model.queue("Quill", use_tool("run_python", code=total), deliver("The total is in the workbook."))

    await slack.attach(ADA, f"{CROWS} total this", "costs.csv", b"Shop,Amount\nAcme,410\nBirch,385\n")

    await slack.posted("Report on")
    held = await finish(crows, slack, model)
    [share] = [one for one in held.posts() if one.files]
    [file] = share.files
    book = openpyxl.load_workbook(io.BytesIO(await slack.download(file)))
    assert file["name"] == "total.xlsx" and list(book.active.values) == [("Total",), (795,)]
    assert share.thread and share.thread == held.post("The total is in the workbook.").thread


async def test_a_document_that_is_attached_reaches_the_model(crows, slack, model):
    model.queue("Rook", say("Eleven weeks."))

    await slack.attach(ADA, "@Rook how much notice?", "lease.pdf", samples.pdf(["Give eleven weeks' notice."]))

    assert (await slack.posted("Eleven weeks.")).speaker == "Rook"
    assert "Give eleven weeks" in model.calls_by("Rook")[-1].prompt


async def test_a_restart_in_mid_list_loses_nothing_and_repeats_nothing(crows, slack, model):
    model.sortings = {1: {"owner": "Quill", "topic": "Party"}, 2: {"owner": "Chough", "topic": "Party"}}
    cut_off = Held(deliver("A plan that nobody waits for."))
    model.queue("Quill", deliver("Come on Friday, and bring a hat."))
    model.queue("Chough", cut_off, deliver("Doors, then speech, then cake."))
    await slack.say(ADA, f"{CROWS}\n- Write the invitation\n- Plan the evening")
    await asyncio.wait_for(cut_off.reached.wait(), PATIENCE_SECONDS)
    # With no metadata here, a post that was on its way could not be found. The tick shows that none is.
    board = await slack.posted("✅ 1.")

    await crows.kill()
    await slack.until(lambda workspace: not workspace.connected)
    cut_off.released.set()
    model.queue("Rook", say("Tuesday is best."), say("Forty, at most."))
    in_channel = await slack.say(BO, "@Rook which weekday is best?")
    in_thread = await slack.say(BO, "@Rook how many guests?", board.ts)
    await crows.run()

    for words in ("Report on", "Tuesday is best.", "Forty, at most."):
        await slack.posted(words)
    await slack.shows(board, "✅ 2.")
    held = await finish(crows, slack, model)
    texts = [one.text for one in held.posts()]
    assert len(texts) == len(set(texts)) and held.post("✅ 1.").ts == board.ts
    assert held.post("bring a hat").thread == held.post("then cake").thread and not held.post("nobody waits")
    assert {held.post(words).thread for words in ("Tuesday is", "Forty")} == {in_channel.ts, in_thread.thread}
    assert [len(model.calls_by(crow)) for crow in ("Quill", "Chough", "Rook")] == [1, 2, 3]


async def kill_with_a_card_open(crows, slack, model):
    card = await ask_to_mail(slack, model, "- Collect the keys")
    await slack.posted("Orders of the day")
    await slack.command(ADA, "done #2")
    await slack.posted("✅ 2.")  # so no post is on its way
    await crows.kill()
    await slack.until(lambda workspace: not workspace.connected)
    return card


async def test_a_card_from_before_a_restart_can_be_approved(crows, slack, model, smtp):
    card = await kill_with_a_card_open(crows, slack, model)
    await crows.run()
    await slack.until(lambda workspace: workspace.connected)

    await slack.press(ADA, card, "Approve")

    await slack.posted("Report on")
    held = await finish(crows, slack, model)
    assert smtp.envelopes == [["sam@example.com"]] and held.post("Approved by ada").ts == card.ts


async def test_a_stop_that_is_said_during_a_restart_withdraws_the_open_card(crows, slack, model, smtp):
    card = await kill_with_a_card_open(crows, slack, model)

    await slack.say(ADA, f"{CROWS} stop")
    await crows.run()

    await slack.shows(card, "Withdrawn")
    await slack.press(ADA, card, "Approve")  # from a client that still shows the button
    await slack.until(lambda workspace: workspace.told(ADA, "A1"))
    assert await crows.stop() == 0
    assert smtp.mails == [] and (await slack.look()).post("Is it free on Friday?").buttons == []


async def test_the_form_takes_a_list_and_home_shows_what_needs_its_owner(crows, slack, model):
    model.sortings = {1: {"owner": "Quill"}, 2: YOURS}
    model.queue("Quill", deliver("Come on Friday, and bring a hat."))

    await slack.command(ADA, "")
    await slack.fill_in(ADA, "- Write the invitation\n- Collect the keys")
    await slack.posted("Report on")
    await slack.open_home(ADA)
    await slack.open_home(BO)

    homes = await slack.until(lambda workspace: len(workspace.homes) == 2 and workspace.homes)
    assert (await slack.look()).post("bring a hat").speaker == "Quill"
    assert "Collect the keys" in homes[ADA].text and "Done" in homes[ADA].buttons
    assert "Nothing needs you" in homes[BO].text and "Quill" in homes[BO].text

    await slack.press(ADA, homes[ADA], "Done")

    await slack.posted("✅ 2.")
    await slack.until(lambda workspace: "Nothing needs you" in workspace.homes[ADA].text)


async def test_set_up_leads_to_a_first_list_and_a_content_doctor(installed, slack, model):
    installed.configure(slack={"api_url": f"{slack.url}/api/"})
    another_address = ["5", model.url, "", model.name]
    typed = [BOT_TOKEN, APP_TOKEN, "ada", *another_address]
    code, printed = await installed("setup", "slack", typed=typed)
    assert code == 0 and f"The owner is ada ({ADA})" in printed, printed

    await installed.run()
    await slack.until(lambda workspace: workspace.connected)
    await slack.command(ADA, "nest grant send_mail")
    await slack.until(lambda workspace: workspace.told(ADA, "send_mail"))
    await slack.command(ADA, "write the invitation")
    await slack.posted("Report on")
    before = await slack.look()
    code, printed = await installed("doctor")

    assert code == 0 and "The app is in #party" in printed and "Nothing needs fixing" in printed, printed
    assert len((await slack.look()).messages) == len(before.messages)
