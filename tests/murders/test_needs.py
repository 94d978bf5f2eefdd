"""Lists in which every item needs many others."""

import pytest

from crows.engine.db import Reader
from tests.standins.model import Held, give_back

SIZE = 24
LIST = "\n".join(f"- write chapter {number} of the tale" for number in range(1, SIZE + 1))


@pytest.fixture
def items_read_by_rules(nest, monkeypatch):
    read, load = [], Reader.load

    def counted(reader, model, stored):
        if reader is nest.app.loop.tx and model.__name__ == "Item":
            read.append(stored["number"])
        return load(reader, model, stored)

    monkeypatch.setattr(Reader, "load", counted)
    return read


def order_of_work(nest):
    return list(dict.fromkeys(int(call.task.split()[2]) for call in nest.model.calls if "deliver" in call.forms))


@pytest.mark.parametrize("order", [range(1, SIZE + 1), range(SIZE, 0, -1)], ids=["forwards", "backwards"])
async def test_items_that_each_need_all_before_them_run_in_order_without_a_row_read_for_each_need(
    nest, items_read_by_rules, order
):
    nest.model.sortings = {number: {"needs": list(order[:place])} for place, number in enumerate(order)}

    await nest.give(LIST)

    assert order_of_work(nest) == list(order)
    assert nest.item(order[-1]).state == "done"
    assert len(items_read_by_rules) < 40 * SIZE


async def test_one_stuck_item_holds_back_all_of_them_in_one_post_and_a_retry_frees_them(nest, items_read_by_rules):
    nest.model.sortings = {n: {"needs": list(range(1, n)), "owner": "Quill"} for n in range(1, SIZE + 1)}
    nest.model.queue("Quill", give_back("It needs a person."), again := Held(None), task="chapter 1 ")

    await nest.give(LIST)

    assert {nest.item(number).block for number in range(2, SIZE + 1)} == {"dependency"}
    assert len([post for post in nest.posts("Not started") if post.speaker != "Pica"]) == 1

    await nest.command("retry #1", wait=False)
    await again.reached.wait()

    assert {nest.item(number).state for number in range(2, SIZE + 1)} == {"queued"}
    assert len(items_read_by_rules) < 60 * SIZE
