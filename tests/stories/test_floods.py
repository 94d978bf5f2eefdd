"""A model that runs on and on. benchmarks/floods.py times these, and many more."""

import pytest

from adapters.discord.dialect import adapt
from adapters.terminal import render
from crows.redaction import REMOVED, redact
from tests.standins.model import Always, deliver, say, text, together, use_tool

RUNAWAYS = {
    "text": text("word " * 120_000),
    "result": deliver("word " * 120_000),
    "calls": together(*(use_tool("read_file", path=f"{number}.txt") for number in range(1000))),
}


def longest_text(nest):
    return nest.app.db.value("select max(length(body)) from texts")


async def test_a_result_with_thousands_of_blank_lines_arrives(any_nest):
    any_nest.model.sortings = {1: {"owner": "Quill"}}
    any_nest.model.queue("Quill", deliver("The opening." + "\n" * 8000 + "The end."))

    await any_nest.give("write the notes")

    assert any_nest.item(1).state == "done" and any_nest.item(1).result.endswith("\nThe end.")
    assert any_nest.post("The opening.", by="Quill") and len(any_nest.transcript) < 8


@pytest.mark.parametrize("runaway", RUNAWAYS)
async def test_a_runaway_answer_is_paid_for_and_asked_for_again_but_never_stored(nest, runaway):
    nest.model.sortings = {1: {"owner": "Quill"}}
    nest.model.queue("Quill", RUNAWAYS[runaway], deliver("Short notes."))

    await nest.give("write the notes")

    assert nest.item(1).result == "Short notes."
    assert "much shorter" in nest.model.calls_by("Quill")[-1].prompt and len(nest.model.calls_by("Quill")) == 2
    assert longest_text(nest) < 20_000
    assert f"{nest.model.billed:,} tokens" in nest.report.text


async def test_a_model_that_runs_away_twice_fails_its_item_in_one_line(any_nest):
    any_nest.model.sortings = {1: {"owner": "Quill"}}
    any_nest.model.queue("Quill", Always(RUNAWAYS["text"]))

    await any_nest.give("write the notes")

    assert any_nest.item(1).state == "failed" and "ran past the length limit" in any_nest.item(1).reason
    assert not any_nest.posts("word word")


@pytest.mark.parametrize("any_nest", ["terminal"], indirect=True)
async def test_a_very_long_reply_is_printed_whole_without_being_laid_out(any_nest, monkeypatch):
    laid_out = []
    monkeypatch.setattr(render, "in_colour", lambda crow, view: laid_out.append(view.text))
    any_nest.adapter._screen.live = True
    any_nest.model.queue("Rook", say("Briefly."), say("- a point\n" * 2000))

    await any_nest.say("@Rook in short?")
    await any_nest.say("@Rook and in full?")

    assert laid_out == ["Briefly."]
    assert any_nest.stage.screen.getvalue().count("- a point") == 2000


def test_discord_does_not_pad_every_row_to_a_head_of_a_thousand_columns():
    table = "|".join("a" * 1000) + "\n" + "|".join("-" * 1000) + "\n1|" * 500

    assert adapt(table) == table


def test_a_key_is_found_behind_a_flood_of_beginnings_of_keys():
    flood = "sk-" * 30_000

    assert redact(f"{flood} sk-proj-{'a1' * 40}", []) == f"{flood} {REMOVED}"
