import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from adapters.slack.blocks import render
from crows.port import Button, Note
from tests.adapters.slack.posts import ADA, board, card, post, row
from tests.standins.model import send_mail
from tests.standins.slack import content

USERS = {"U0BO": {"id": "U0BO", "name": "bo"}}
LOUD = ["<!channel>", "<!here|here>", "<!subteam^S1>", "<@U0BO>", "@here", "_@everyone_", "&#64;channel"]
PIECES = [*LOUD, "<", ">", "!", "@", "here", "U0BO", "@bo", "`", "```", "~~~", "\n", " ", "&", "&lt;", "|", "<http://a"]
texts = st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=12).map("".join)


def views_full_of(text):
    buttons = (Button(label=f"a{text}", action="stop"),)
    return [
        Note(text=text, footer=text, buttons=buttons),
        card(title=text, text=text, details=text, status=text, buttons=buttons),
        board(
            row(1, title=text, crow=text, note=text, icon=text),
            row(2, title=text, link="https://a.example/"),
            title=text,
            summary=text,
            question=text,
        ),
    ]


@settings(derandomize=True, database=None, deadline=None, max_examples=200)
@given(texts, st.booleans())
def test_no_text_pings_anybody(text, formatted):
    for view in views_full_of(text):
        message = render(view, formatted=formatted)
        assert content.pings(message["text"], message["blocks"], message["link_names"], USERS) == []


@pytest.mark.parametrize("text", LOUD)
def test_the_stand_in_hears_what_is_not_escaped(text):
    assert content.pings("", [{"type": "markdown", "text": text}], False, {})


async def test_only_the_named_person_is_pinged_and_only_by_the_send(stage, core, adapter):
    core.reply = loud = " ".join(LOUD)
    for view in views_full_of(loud):
        receipt = await adapter.send(post(view, ping=ADA))
        await adapter.edit(receipt.message, post(view, ping=ADA))
    await stage.command("bo", "status")
    assert [seen.pinged for seen in stage.transcript()] == [["ada"]] * 3
    assert [message.pinged for message in stage.workspace.ephemerals] == [[]]


async def test_a_card_keeps_its_mention_when_it_closes(nest):
    nest.model.sortings = {1: {"owner": "Quill", "tool": "send_mail"}}
    nest.model.queue("Quill", send_mail("sam@example.com"))
    await nest.grant_mail()
    await nest.give("email Sam", by="bo")
    await nest.restart()
    await nest.press(nest.card("A1"), "Approve")
    closed = nest.card("A1")
    assert (closed.text.splitlines()[0], "Approved by ada" in closed.text, closed.pinged) == ("@bo", True, ["bo"])
