import pytest

from crows.port import Card, Undeliverable
from tests.standins.model import asked_if, deliver, send_mail, verdict

MAIL = send_mail("landlord@example.com", "The tap", "It drips.")


async def ask_to_mail(nest, by="ada", more="", answers=(MAIL,)):
    nest.model.sortings |= {1: {"owner": "Quill", "tool": "send_mail"}}
    nest.model.queue("Quill", *answers, task="landlord")
    await nest.grant_mail()
    await nest.give(f"email the landlord{more}", by=by)
    return nest.card("A1")


async def test_a_card_shows_the_whole_action_and_who_may_answer(chat_nest):
    card = await ask_to_mail(chat_nest, by="bo")

    for words in (
        "Quill wants to send a mail to landlord@example.com",
        "To: landlord@example.com",
        "The tap",
        "It drips.",
        "approve A1",
        "bo or an owner",
    ):
        assert words in card.text
    assert "send_mail" not in card.text
    assert card.buttons == ["Approve", "Reject"]
    assert card.pinged == ["bo"]
    assert chat_nest.smtp.mails == []


async def test_the_phrase_approves_and_the_mail_is_what_the_card_showed(any_nest):
    await ask_to_mail(any_nest)

    await any_nest.reply("approve A1")

    [mail] = any_nest.smtp.mails
    assert (mail["To"], mail["Subject"], mail.get_content().strip()) == ("landlord@example.com", "The tap", "It drips.")
    assert (any_nest.item(1).state, any_nest.item(1).reviewer) == ("done", "Sable")
    assert any_nest.post("Sent to landlord@example.com", by="Quill")


@pytest.mark.parametrize("words", ["approve", "yes", "approve A1 if the address is right", "do not approve A1"])
async def test_only_the_exact_phrase_approves(nest, words):
    await ask_to_mail(nest, more="; plan the week")

    await nest.reply(words)

    assert (nest.smtp.mails, nest.item(1).state) == ([], "asking")


async def test_approving_twice_after_a_restart_sends_once(any_nest):
    card = await ask_to_mail(any_nest)
    await any_nest.restart()

    await any_nest.press(card, "Approve")
    await any_nest.reply("approve A1")

    assert any_nest.smtp.recipients == ["landlord@example.com"]
    assert "already approved by ada" in any_nest.told()


async def test_a_deadline_that_passes_while_we_are_down_expires_the_card(chat_nest):
    card = await ask_to_mail(chat_nest)
    await chat_nest.kill()
    chat_nest.clock.time += 11 * 60
    await chat_nest.start()
    assert "expired" in chat_nest.card("A1").text

    await chat_nest.press(card, "Approve")

    assert (chat_nest.smtp.mails, chat_nest.item(1).state) == ([], "blocked")
    assert "expired" in chat_nest.told()


async def test_an_answer_after_the_deadline_is_late_even_before_the_sweep(nest):
    card = await ask_to_mail(nest)
    nest.clock.time += 600

    await nest.react(card, "✅")

    assert (nest.smtp.mails, nest.item(1).state) == ([], "blocked")


@pytest.mark.parametrize("who", ["cy", "gus"])
async def test_a_bystander_or_guest_cannot_approve_in_any_way(chat_nest, who):
    card = await ask_to_mail(chat_nest, by="bo")

    await chat_nest.press(card, "Approve", by=who)
    await chat_nest.react(card, "✅", by=who)
    await chat_nest.reply("approve A1", by=who)
    await chat_nest.press(card, "Reject", by=who)

    assert (chat_nest.smtp.mails, chat_nest.item(1).state) == ([], "asking")
    assert ["Only bo or an owner" in told for told in chat_nest.stage.told(who)] == [True] * 4
    await chat_nest.press(card, "Approve", by="bo")
    assert chat_nest.smtp.recipients == ["landlord@example.com"]


async def test_only_an_owner_names_approvers_and_they_then_count(chat_nest):
    card = await ask_to_mail(chat_nest, by="bo")
    await chat_nest.command("nest approvers @cy", by="cy")
    assert "Only an owner" in chat_nest.told("cy")

    await chat_nest.command("nest approvers @cy")
    await chat_nest.press(card, "Approve", by="cy")

    assert "Approved by cy" in chat_nest.card("A1").text


async def test_ask_again_costs_no_model_call_and_the_old_card_stays_dead(any_nest):
    await ask_to_mail(any_nest)
    await any_nest.wait(minutes=10)
    calls = len(any_nest.model.calls)

    await any_nest.press(any_nest.card("A1"), "Ask again")
    await any_nest.reply("approve A1")
    assert (any_nest.smtp.mails, any_nest.card("A1").buttons) == ([], [])
    await any_nest.press(any_nest.card("A2"), "Approve")

    assert any_nest.smtp.recipients == ["landlord@example.com"]
    assert len(any_nest.model.calls) == calls


async def test_an_item_does_not_run_when_the_approval_it_needs_expires(nest):
    nest.model.sortings = {2: {"owner": "Chough", "needs": [1]}, 3: {"owner": "Rook"}}
    await ask_to_mail(nest, more="; note the visit; compare taps")

    await nest.wait(minutes=10)

    assert nest.states == ["blocked", "blocked", "done"]
    assert nest.model.calls_by("Chough") == []
    assert "needs #1" in nest.post("Not started", by="Corvin").text

    await nest.press(nest.card("A1"), "Ask again")
    await nest.press(nest.card("A2"), "Approve")
    assert nest.states == ["done", "done", "done"]


async def test_a_rejection_with_a_reason_gets_a_revision_and_a_new_card(nest):
    await ask_to_mail(nest)
    nest.model.queue("Quill", send_mail("landlord@example.com", "The tap", "Hey, it drips!"))

    await nest.reply("reject A1 too formal")
    await nest.press(nest.card("A2"), "Approve")

    assert "too formal" in nest.model.calls_by("Quill")[-1].prompt
    assert [mail.get_content().strip() for mail in nest.smtp.mails] == ["Hey, it drips!"]


@pytest.mark.parametrize(("minutes", "state"), [(9, "drafted"), (11, "asking")])
async def test_a_bare_rejection_bars_that_action_for_ten_minutes(nest, minutes, state):
    await nest.react(await ask_to_mail(nest), "❌")
    await nest.wait(minutes=minutes)
    nest.model.queue("Quill", MAIL, asked_if(state == "drafted", deliver("Dear landlord, it drips.")))

    await nest.give("chase the landlord")

    assert nest.item(1).state == state


async def test_an_action_is_reviewed_before_any_card(nest):
    nest.model.queue("Sable", verdict("needs_changes", "Say which tap."))
    nest.model.queue("Quill", send_mail("landlord@example.com", "The tap", "Something drips."))

    card = await ask_to_mail(nest)

    assert "It drips." in card.text
    assert nest.posts("Something drips.") == []


async def test_a_nest_has_no_outward_tool_until_an_owner_grants_it(nest):
    nest.model.sortings = {1: {"owner": "Quill", "tool": "send_mail"}}
    await nest.command("nest grant send_mail", by="bo")
    assert "Only an owner" in nest.told("bo")

    await nest.give("email the landlord")

    assert "send_mail" not in nest.model.calls_by("Quill")[0].forms
    assert nest.item(1).state == "drafted"


async def test_a_tool_that_was_revoked_is_not_run_on_an_old_card(nest):
    card = await ask_to_mail(nest)
    await nest.command("nest revoke send_mail")

    await nest.press(card, "Approve")

    assert (nest.smtp.mails, nest.item(1).state) == ([], "failed")


async def test_without_smtp_a_mail_item_ends_drafted(any_nest):
    await any_nest.restart(smtp={})
    any_nest.model.sortings = {1: {"owner": "Quill", "kind": "prepare", "note": "Send it."}}

    await any_nest.give("email the landlord")

    assert "send_mail" not in any_nest.model.calls_by("Corvin")[0].prompt
    assert (any_nest.item(1).state, any_nest.item(1).reason) == ("drafted", "Nothing was sent. Send it.")


async def test_a_card_that_cannot_be_delivered_blocks_its_item(nest):
    send = nest.adapter.send

    async def refuse_cards(post):
        if isinstance(post.view, Card):
            raise Undeliverable("the thread is locked")
        return await send(post)

    nest.adapter.send = refuse_cards
    nest.model.sortings = {1: {"owner": "Quill", "tool": "send_mail"}}
    nest.model.queue("Quill", MAIL)
    await nest.grant_mail()

    await nest.give("email the landlord")

    assert nest.item(1).state == "blocked"
    assert "the thread is locked" in nest.post("Report on").text


async def test_a_long_action_is_shown_whole_and_its_card_keeps_its_buttons(chat_nest):
    lines = [f"Line {n} of the complaint." for n in range(700)]
    mail = send_mail("landlord@example.com", "The tap", "\n".join(lines))

    card = await ask_to_mail(chat_nest, answers=[mail])

    shown = "\n".join(seen.text for seen in chat_nest.transcript)
    assert all(shown.count(line) == 1 for line in lines)
    assert card.buttons == ["Approve", "Reject"]


async def test_a_crash_while_sending_is_shown_as_unknown_and_never_repeated(nest):
    card = await ask_to_mail(nest)
    nest.smtp.may_answer.clear()
    await nest.press(card, "Approve", wait=False)
    await nest.smtp.received.wait()

    await nest.restart()

    assert len(nest.smtp.mails) == 1
    assert nest.item(1).state == "blocked"
    assert "Outcome unknown" in nest.item(1).reason


async def test_a_draft_that_follows_an_unknown_outcome_does_not_say_that_nothing_was_sent(nest):
    card = await ask_to_mail(nest)
    nest.smtp.hang_up = True
    await nest.press(card, "Approve")
    nest.model.queue("Quill", deliver("Dear landlord, the tap drips."))

    await nest.command("change #1 just give me the text")

    assert nest.states == ["drafted"] and "may have been carried out" in nest.item(1).reason
    assert len(nest.smtp.mails) == 1 and nest.posts("Nothing was sent") == []


async def test_a_connection_that_breaks_while_sending_is_unknown_too(nest):
    card = await ask_to_mail(nest)
    nest.smtp.hang_up = True

    await nest.press(card, "Approve")

    assert (len(nest.smtp.mails), nest.item(1).reason[:15]) == (1, "Outcome unknown")
    await nest.command("retry 1", by="bo")
    assert "may already have happened" in nest.card("A2").text


async def test_a_refused_mail_fails_and_a_retry_needs_a_new_yes(nest):
    card = await ask_to_mail(nest)
    nest.smtp.unknown = {"landlord@example.com"}
    await nest.press(card, "Approve")
    assert nest.item(1).state == "failed"
    nest.smtp.unknown = set()

    await nest.press(nest.post("refused the address", by="Quill"), "Retry")

    assert (nest.smtp.mails, nest.card("A2").buttons) == ([], ["Approve", "Reject"])


async def test_a_stop_during_the_send_still_records_that_it_went(nest):
    card = await ask_to_mail(nest)
    nest.smtp.may_answer.clear()
    await nest.press(card, "Approve", wait=False)
    await nest.smtp.received.wait()

    await nest.command("stop", wait=False)
    nest.smtp.may_answer.set()
    await nest.settle()
    assert (nest.item(1).state, nest.posts("Sent to")) == ("done", [])

    await nest.command("resume")
    assert len(nest.smtp.mails) == len(nest.posts("Sent to")) == 1


async def test_one_item_can_send_two_mails_but_not_the_same_one_twice(nest):
    first = send_mail("a@example.com", more_to_do=True)
    await nest.press(await ask_to_mail(nest, answers=[first, first, send_mail("b@example.com")]), "Approve")

    await nest.press(nest.card("A2"), "Approve")

    assert nest.smtp.recipients == ["a@example.com", "b@example.com"]
    assert "a@example.com" in nest.item(1).result and "b@example.com" in nest.item(1).result


async def test_a_mail_with_a_blank_in_it_never_reaches_a_card(nest):
    nest.model.queue("Quill", send_mail("landlord@example.com", "[Flat 2] The tap", "It leaks.\n[Your Name]"))

    card = await ask_to_mail(nest)

    assert "It drips." in card.text and nest.post("[Your Name] still in it", by="Sable")


@pytest.mark.parametrize("who", ["triage", "reviewer"])
async def test_a_sent_mail_does_not_finish_the_rest_of_its_task(nest, who):
    nest.model.queue("Quill", MAIL)
    nest.model.sortings = {1: {"owner": "Quill", "tool": "send_mail"}}
    if who == "triage":
        nest.model.sortings[1] |= {"kind": "prepare", "note": "Pay the rent."}
    else:
        nest.model.queue("Sable", verdict("ready", left_for_person="Pay the rent."))
    await nest.grant_mail()
    await nest.give("pay the rent and tell the landlord")

    await nest.press(nest.card("A1"), "Approve")

    reason = "Nothing was paid or bought. Pay the rent."
    assert (nest.item(1).state, nest.item(1).reason, len(nest.smtp.mails)) == ("drafted", reason, 1)


async def test_an_earlier_mail_does_not_vouch_for_a_later_one(nest):
    await nest.press(await ask_to_mail(nest), "Approve")
    nest.model.queue("Quill", deliver("I have sent it to the agent too."))

    await nest.reply("send it to the agent too")

    assert nest.item(1).state == "drafted" and len(nest.smtp.mails) == 1
    assert "Nothing more was carried out after your last message." in nest.post("I have sent it", by="Quill").text


async def test_an_item_whose_mail_was_rejected_is_at_most_drafted(nest):
    nest.model.queue("Quill", MAIL, deliver("Hi, it drips."))
    await nest.grant_mail()
    await nest.give("sort out the tap")

    await nest.reply("reject A1 too formal")

    assert nest.states == ["drafted"]


async def test_a_mail_that_reached_only_some_is_not_done(nest):
    nest.smtp.unknown = {"b@example.com"}

    await nest.press(await ask_to_mail(nest, answers=[send_mail("a@example.com, b@example.com")]), "Approve")

    assert nest.states == ["drafted"] and "b@example.com" in nest.item(1).reason


@pytest.mark.parametrize(("words", "by"), [("lunch at one?", "bo"), ("yes", "ada")])
async def test_loose_talk_beside_a_card_neither_answers_nor_withdraws_it(nest, words, by):
    await ask_to_mail(nest)

    await nest.reply(words, by=by)

    assert (nest.card("A1").buttons, nest.smtp.mails) == (["Approve", "Reject"], [])


async def test_dropping_a_list_says_that_a_mail_on_its_way_is_past_recall(nest):
    nest.model.sortings = {1: {"owner": "Quill", "tool": "send_mail"}}
    nest.model.queue("Quill", send_mail("sam@example.com"))
    await nest.grant_mail()
    await nest.give("email Sam")
    nest.smtp.may_answer.clear()
    await nest.press(nest.card("A1"), "Approve", wait=False)
    await nest.smtp.received.wait()

    await nest.command("cancel L1", wait=False)
    nest.smtp.may_answer.set()
    await nest.settle()

    assert "#1 is being carried out this moment" in nest.told() and nest.states == ["done"]
