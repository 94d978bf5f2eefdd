import re

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from adapters.slack import SlackAdapter
from adapters.slack.blocks import render
from crows.engine.pieces import cut_to_fit
from tests.adapters.slack.posts import board, card, post, row
from tests.adapters.slack.test_pings import PIECES, USERS
from tests.standins.core import RecordingCore
from tests.standins.slack import content
from tests.standins.slack.workspace import APP_TOKEN, BOT_TOKEN, Refusal

atoms = st.sampled_from([*PIECES, "🐦", "word ", "# title\n", "\n```\n", '"\\']) | st.text(max_size=4)
runs = st.tuples(st.lists(atoms, min_size=1, max_size=4).map("".join), st.sampled_from([1, 1, 30, 900]))
long_texts = st.lists(runs, min_size=1, max_size=5).map(lambda parts: "".join(text * times for text, times in parts))


async def deliver(adapter, whole):
    for piece in cut_to_fit(whole, adapter.fits):
        await adapter.send(piece)


def substance(text):
    """Less what splitting and escaping may add or change: spaces, fences, entities and the brackets of a link."""
    return re.sub(r"[\s`~<>&;\u2060]|amp|lt|gt", "", text)


@settings(derandomize=True, database=None, deadline=None, max_examples=40, suppress_health_check=list(HealthCheck))
@given(text=long_texts)
def test_any_text_is_split_so_that_all_of_it_is_accepted_and_pings_nobody(tmp_path, text):
    adapter = SlackAdapter(RecordingCore(tmp_path, "slack", {"bot_token": BOT_TOKEN, "app_token": APP_TOKEN}))
    shown = ""
    for piece in cut_to_fit(post(text), adapter.fits):
        try:
            content.check((message := render(piece.view))["blocks"])
        except Refusal:  # too many headings: `send` then tries plain text
            content.check((message := render(piece.view, formatted=False))["blocks"])
        assert len(message["text"].encode()) <= 4000
        assert content.pings(message["text"], message["blocks"], message["link_names"], USERS) == []
        shown += content.read("", message["blocks"], USERS)
    rest = iter(substance(shown))
    assert all(character in rest for character in substance(text))  # in order; a reopened fence repeats its language


@pytest.mark.parametrize("lines", [250, 1_500])
async def test_a_long_result_arrives_once_with_its_fences_intact(stage, adapter, lines):
    code = [f"print({number:05} < limit)" for number in range(lines)]
    await deliver(adapter, post("\n".join(["Here:", "```py", *code, "```", "Done."])))
    texts = [seen.text for seen in stage.transcript()]
    assert [line for text in texts for line in text.splitlines() if line.startswith("print")] == code
    assert [text.count("```") for text in texts] == [2] * len(texts)


@pytest.mark.parametrize("length", [2_900, 29_000])
async def test_a_card_with_long_arguments_has_its_buttons_and_the_whole_action(stage, adapter, length):
    await deliver(adapter, post(card(details="§" * length)))
    assert sum(seen.text.count("§") for seen in stage.transcript()) == length
    assert stage.transcript()[-1].buttons == ["Approve", "Reject"]


async def test_a_board_of_500_is_one_message_that_can_be_edited(stage, adapter):
    rows = (row(number, link=f"https://a.example/{number}") for number in range(500))
    [shortened] = cut_to_fit(post(board(*rows)), adapter.fits)
    await adapter.edit((await adapter.send(shortened)).message, shortened)
    assert f"and {shortened.view.hidden} more" in stage.transcript()[0].text
