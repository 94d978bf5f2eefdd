"""A tool that is set up, in a channel that no owner has granted it to."""

import pytest

from tests.standins.model import Always, Held, Move, deliver, say, send_mail
from tests.standins.web import Site
from tests.stories.test_vault import node  # noqa: F401
from tests.tools.test_mcp import SHED

ADVICE = "nest grant send_mail"


@pytest.mark.parametrize("named_by_triage", ["send_mail", "none"])
async def test_a_mail_item_says_what_it_lacks_and_an_owners_press_takes_it_to_a_card(chat_nest, named_by_triage):
    nest = chat_nest
    nest.model.sortings = {1: {"owner": "Quill", "tool": named_by_triage}}
    nest.model.queue("Quill", deliver("Dear Sam, do come."), send_mail("sam@example.com"))
    await nest.give("email Sam the invite", by="bo")
    draft = nest.post("Dear Sam")
    assert nest.states == ["drafted"] and ADVICE in draft.text

    await nest.press(draft, "Allow it here", by="bo")
    assert "Only an owner" in nest.told("bo") and nest.states == ["drafted"]

    await nest.press(draft, "Allow it here")
    assert nest.smtp.mails == [] and nest.post("Dear Sam, do come.").buttons == []
    await nest.press(nest.card("A1"), "Approve", by="bo")
    assert nest.states == ["done"] and len(nest.smtp.mails) == 1


@pytest.mark.parametrize("through_more", [False, True])
async def test_the_report_says_what_an_item_lacks_and_leads_to_the_grant(chat_nest, through_more):
    nest = chat_nest
    nest.model.sortings = {1: {"owner": "Quill", "tool": "send_mail"}}
    nest.model.queue("Quill", deliver("Dear Sam, do come."), send_mail("sam@example.com"))
    await nest.give("email Sam the invite")
    assert "an owner has to allow here" in nest.report.text

    if through_more:
        await nest.press(nest.report, "More…")
    await nest.press(nest.stage.private("ada") if through_more else nest.report, "Allow it here")

    assert nest.states == ["asking"] and "Allow it here" not in nest.report.buttons and nest.smtp.mails == []


async def test_a_report_does_not_sign_off_while_an_item_is_worked_again(nest):
    nest.model.sortings = {1: {"owner": "Quill", "tool": "send_mail"}, 2: {"owner": "Chough"}}
    nest.model.queue("Quill", deliver("Dear Sam, do come."), working := Held(None))
    await nest.give("email Sam the invite; plan the week")

    await nest.press(nest.report, "Allow it here", wait=False)
    await working.reached.wait()
    await nest.app.loop.until(lambda: not nest.posting)

    assert nest.report.text.partition("Made:")[0].strip("*\n ").endswith("1 done, 1 in progress.")


async def test_the_advised_words_work_in_the_channel_itself_and_only_for_an_owner(chat_nest):
    nest = chat_nest
    nest.model.sortings = {1: {"owner": "Quill", "tool": "send_mail"}}
    await nest.command("status")

    await nest.say(ADVICE, by="bo")
    assert "Only an owner" in nest.transcript[-1].text

    await nest.say(ADVICE)
    nest.model.queue("Quill", send_mail("sam@example.com"))
    await nest.give("email Sam the invite")
    assert nest.states == ["asking"]


async def test_an_item_that_is_given_back_for_want_of_a_search_has_the_button_too(nest):
    site = await Site().start()
    await nest.restart(web={"allow": [site.host], "searxng": site.url})
    nest.model.sortings = {1: {"kind": "yours", "tool": "web_search", "note": "That needs live data."}}

    await nest.give("find today's train fares")

    await site.close()
    assert "may not use send_mail, web_search here" in nest.model.calls[0].prompt
    assert "Allow it here" in nest.post("nest grant web_search", by=nest.item(1).owner).buttons


async def test_where_mail_is_not_set_up_no_grant_is_offered(nest):
    await nest.restart(smtp={})

    await nest.give("email Sam the invite")

    assert nest.states == ["drafted"] and nest.posts("nest grant") == []


async def test_asked_in_conversation_the_crow_knows_and_an_owner_gets_the_button(chat_nest):
    nest = chat_nest
    nest.model.queue("Quill", say("Here is a draft for Sam."))

    await nest.say("@Quill email Sam the invite")

    draft = nest.post("Here is a draft")
    assert ADVICE in draft.text
    assert "`nest grant NAME`: send_mail" in nest.model.calls[0].prompt
    await nest.press(draft, "Allow it here", by="bo")
    assert "Only an owner" in nest.told("bo")

    await nest.press(draft, "Allow it here")
    nest.model.queue("Quill", send_mail("sam@example.com"))
    await nest.say("@Quill send it now")
    assert "Approve" in nest.card("A1").buttons and nest.smtp.mails == []


async def test_an_item_ends_done_where_the_grant_is_typed_and_it_is_then_told_to_go_on(nest):
    nest.model.sortings = {1: {"owner": "Quill", "tool": "send_mail"}}
    nest.model.queue("Quill", deliver("Dear Sam, do come."), send_mail("sam@example.com"))
    await nest.give("email Sam the invite")

    await nest.grant_mail()
    await nest.command("change L1#1 send it now")
    await nest.press(nest.card("A1"), "Approve")

    assert nest.states == ["done"]


@pytest.mark.parametrize("small", [False, True])
async def test_a_payment_says_what_it_lacks(nest, node, small):  # noqa: F811
    await nest.command("nest revoke pay")
    await nest.restart(model={"small": small})
    nest.model.sortings = {1: {"owner": "Chough", "tool": "pay", "takes": "payment"}}

    await nest.give("pay the printer 0.25 SOL")

    assert "Allow it here" in nest.post("nest grant pay", by=nest.item(1).owner).buttons


@pytest.mark.parametrize("in_conversation", [False, True])
async def test_a_small_model_uses_the_tool_once_it_is_allowed(nest, in_conversation):
    await nest.restart(model={"small": True})
    nest.model.queue("", Always(Move("takes", {"takes": "message", "owner": "Quill"})), form="takes")
    task = "email sam@example.com the invite"
    await (nest.say(f"@Quill {task}") if in_conversation else nest.give(task))
    nest.model.queue("Quill", send_mail("sam@example.com"), form="send_mail")

    await nest.press(nest.report, "Allow it here")
    await nest.press(nest.card("A1"), "Approve")

    assert nest.states == ["done"] and nest.smtp.recipients == ["sam@example.com"]


async def test_a_small_models_item_says_which_server_it_lacks(nest):
    nest.write_crow("Rook", tools=["shed"])
    await nest.restart(mcp={"shed": SHED}, model={"small": True})

    await nest.give("peek at the rake in the shed")

    assert "Allow it here" in nest.post("nest grant shed", by=nest.item(1).owner).buttons
