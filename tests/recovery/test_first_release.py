"""The home that release 8adbe3c left, with a card, a build, a post and a payment under way, is restored."""

from tests.recovery.copies import DOUBT, Copies, code_of, open_cards, replays
from tests.released.test_format_1 import node, repo, upgraded, x  # noqa: F401


async def test_nothing_of_it_goes_out_and_each_card_is_asked_afresh(upgraded, x, node, tmp_path_factory):  # noqa: F811
    nest, copies = upgraded, Copies(upgraded, tmp_path_factory.mktemp("kept"))
    old = open_cards(nest)
    copies.back_up()
    await copies.put_back(catch_up=False)
    received = len(node.received)

    for card in old:
        await nest.press(card, "Approve")
    for _ in range(3):
        await nest.wait(minutes=1)

    fresh = open_cards(nest)
    assert (nest.smtp.mails, x.own, len(node.received)) == ([], [], received)
    assert len(fresh) == len(old) == 4 and all(DOUBT in card.text for card in fresh)
    assert not {*map(code_of, old)} & {*map(code_of, fresh)} and replays(nest)
