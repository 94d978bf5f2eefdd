"""The estimate on a list's board, against what the stand-in provider then bills."""

import re

import pytest

from crows.agent.tools.paging import LONGEST_PAGE
from tests.standins.model import deliver, use_tool

ENGLISH = "The committee met and went through the accounts for the spring quarter. "
RUSSIAN = "Комитет собрался и рассмотрел отчётность за весенний квартал. "
CHINESE = "委员会开会审查了春季的账目。"


def prose(sentence, characters):
    return (sentence * (characters // len(sentence) + 1))[:characters].strip()


async def hand_over(nest, items, notes="", title="write note"):
    text = "\n".join(f"- [ ] {title} {number}" + (notes and f"\n  {notes}") for number in range(1, items + 1))
    await nest.stage.give_file("ada", "list.md", text.encode())
    await nest.settle()


async def go_ahead(nest):
    """Start the list that waits, and return its estimate of tokens as a share of the bill."""
    shown = int(re.search(r"roughly ([\d,]+) tokens", nest.board.text)[1].replace(",", ""))
    assert nest.model.calls == []
    await nest.press(nest.board, "Go ahead")
    assert set(nest.states) == {"done"}
    return shown / nest.model.billed


@pytest.mark.parametrize(("items", "notes"), [(7, ""), (31, prose(ENGLISH, 19_950))], ids=["short", "long"])
async def test_the_estimate_is_within_a_factor_of_two(nest, items, notes):
    await nest.restart(work={"confirm_above": 6})
    await hand_over(nest, items, notes)

    assert 0.5 < await go_ahead(nest) < 2


@pytest.mark.parametrize("sentence", [RUSSIAN, CHINESE], ids=["Russian", "Chinese"])
async def test_a_few_dear_items_in_another_script_ask_first(nest, sentence):
    await hand_over(nest, 4, prose(sentence, 19_000))

    assert 0.5 < await go_ahead(nest) < 2


@pytest.mark.parametrize("small", [False, True])
async def test_the_estimate_holds_for_results_of_a_usual_length_and_for_a_small_model(nest, small):
    await nest.restart(work={"confirm_above": 2}, model={"small": small})
    nest.model.sortings = {number: {"owner": "Quill"} for number in (1, 2, 3)}
    if not small:
        nest.model.queue("Quill", *[deliver(prose(ENGLISH, 2500))] * 3)
    await hand_over(nest, 3)

    assert 0.5 < await go_ahead(nest) < 2


@pytest.mark.parametrize(("items", "readers"), [(3, 3), (14, 1)])
async def test_a_large_attachment_counts_for_all_of_a_short_list_or_the_item_that_names_it(nest, items, readers):
    words = "@crows\n- summarise report.txt" + "".join(f"\n- write note {n}" for n in range(1, items))

    await nest.stage.give_file("ada", "report.txt", prose(CHINESE, 48_000).encode(), words)
    await nest.settle()

    assert f"with {readers} reading what is attached" in nest.board.text
    assert 0.5 < await go_ahead(nest) < 2


async def test_an_attachment_that_no_prompt_holds_counts_page_by_page(nest):
    nest.model.sortings = {1: {"owner": "Quill"}}
    text = prose(ENGLISH, 210_000)
    pages = range(1, len(text) // LONGEST_PAGE + 2)
    nest.model.queue(
        "Quill", *(use_tool("read_file", path="attached/1-report.txt", page=page) for page in pages), task="report.txt"
    )

    await nest.stage.give_file(
        "ada",
        "report.txt",
        text.encode(),
        "@crows\n- summarise report.txt\n- write the invite\n- plan the week\n- name the cat",
    )
    await nest.settle()

    assert "with 1 reading what is attached" in nest.board.text
    assert 0.5 < await go_ahead(nest) < 2


async def test_the_cost_follows_each_roles_price_for_reading_and_for_writing(nest):
    dear = {"input_price": 100, "output_price": 800}
    await nest.restart(model={"input_price": 10, "output_price": 80, "reviewer": dear}, spend={"daily_dollars": 100})
    await hand_over(nest, 3, prose(CHINESE, 12_000))
    shown = float(re.search(r"\(\$([\d.]+)\)", nest.board.text)[1])

    await go_ahead(nest)

    assert 0.5 < shown / float(re.search(r"\$([\d.]+)", nest.post("Report on").text)[1]) < 2


async def test_a_list_that_the_cap_would_cut_short_says_so_and_a_cheap_one_starts_unasked(nest):
    await nest.command("nest cap 50k")

    await hand_over(nest, 9, prose(ENGLISH, 19_000))
    assert "Today's cap leaves 50,000 tokens" in nest.board.text and nest.model.calls == []

    await hand_over(nest, 2, prose(ENGLISH, 19_000))
    assert nest.states == ["done"] * 2
