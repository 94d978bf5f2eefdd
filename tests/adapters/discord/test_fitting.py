from bisect import bisect_left

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from adapters.discord.markup import escape, split, units
from crows.engine.pieces import cut_to_fit
from crows.events.views import MAX_STATUS
from crows.port import Note, Person
from tests.adapters.discord.views import board, card, row

LINK = "https://discord.com/channels/" + "/".join(["1" * 19] * 3)
AWKWARD = st.lists(st.sampled_from(["```", "\n", " ", "*", "# ", "1. ", ">", "🐦", "a", "b" * 700, "🐦" * 1100]))


def largest(stage, build):
    return bisect_left(range(7000), True, key=lambda size: not stage.adapter.fits(build(size))) - 1


@pytest.mark.parametrize(("unit", "width"), [("a", 1), ("🐦", 2)])
async def test_the_longest_note_that_fits_fills_a_message_from_the_bot(stage, post, unit, width):
    stage.env.inject_error("GET", "/channels/*/webhooks", status=403, code=50013)

    def note(size):
        return post(Note(text=unit * size, footer="a_b"), ping=Person(id=stage.id_of("ada"), name="ada"))

    receipt = await stage.adapter.send(note(largest(stage, note)))

    assert 2000 - width < units(stage.stored(receipt.message).content) <= 2000


async def test_the_longest_board_that_fits_uses_all_the_room(stage, post):
    def rows(size):
        return post(board(*(row(n, link=LINK, crow="Rook") for n in range(min(size, 500))), hidden=3))

    size = largest(stage, rows)
    receipt = await stage.adapter.send(rows(size))

    texts = stage.stored(receipt.message).components
    assert 3850 < sum(units(text["content"]) for text in texts) <= 4000
    assert stage.transcript()[0].text.count(LINK) == size


async def test_a_board_gives_up_as_few_links_as_it_must_to_show_every_row(stage, post):
    rows = [row(n, link=LINK, crow="Rook", action=f"item L1#{n}") for n in range(1, 81)]

    [piece] = cut_to_fit(post(board(*rows, menu="Pick an item")), stage.adapter.fits)
    await stage.adapter.send(piece)

    [seen] = stage.transcript()
    assert all(f"**{n}** " in seen.text for n in range(1, 81)) and len(seen.options) == 80
    assert f"[item 80]({LINK})" in seen.text and units(seen.text) > 4000 - 2 * len(LINK)


@pytest.mark.parametrize(("title", "unit"), [("Quill asks", "d"), ("long " * 80, "鴉")])
async def test_a_card_that_fitted_still_fits_with_the_longest_status(stage, post, title, unit):
    def opened(size):
        return post(card(title=title, text=unit * size, details=unit * size))

    size = largest(stage, opened)
    closed = post(opened(size).view.model_copy(update={"open": False, "status": "*" * MAX_STATUS}))

    assert stage.adapter.fits(closed)
    await stage.adapter.edit((await stage.adapter.send(opened(size))).message, closed)
    assert title.strip() in stage.transcript()[0].text


def test_plain_text_does_not_become_markdown():
    assert (
        escape("# a\n- b\n1. c\n> d <t:1> https://x.test/a_b")
        == "\\# a\n\\- b\n1\\. c\n\\> d \\<t:1> https://x.test/a_b"
    )


@settings(max_examples=60, deadline=None)
@given(AWKWARD.map("".join))
def test_splitting_loses_nothing_and_every_piece_fits(text):
    def words(markdown):
        return "".join(markdown.replace("`", "").split())

    pieces = split(text)

    assert all(0 < units(piece) <= 2000 for piece in pieces)
    assert words("".join(pieces)) == words(text)
