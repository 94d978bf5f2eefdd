import random
import re

import pytest

from adapters.discord.dialect import RULE, adapt
from crows.engine.pieces import cut_to_fit
from crows.port import Note, Person
from tests.adapters.discord.views import ANSWERS, card

SCRAPS = [
    *("\n", "\n\n", " ", "\n```\n", "\n````py\n", "\n~~~\n", "`", "**", "||", "\n#### ", "\n---\n", "\n- [ ] ", "\n> "),
    *("\n| {word} | {word} |\n|---|--:|\n", "| {word} | **{word}** |\n", "![{word}](https://x.test/a.png)", "\\"),
    *("@everyone", "@here", "<@{bo}>", "<@&{role}>", " {word} ", " {word} " * 60, "🐦" * 600, "é" * 2100, "\0"),
]


@pytest.mark.parametrize(
    ("written", "shown"),
    [
        ("### kept\n#### Deep **one**", "### kept\n**Deep one**"),
        ("a\n\n* * *\n- [ ] b\n+ [x] c", f"a\n\n{RULE}\n- ☐ b\n- ☑ c"),
        ("![map](https://x.test/m.png) `![a](https://b)`", "[map](https://x.test/m.png) `![a](https://b)`"),
        ("| Name | Cost |\n|:--|--:|\n| Bike | 5 |", "```\nName  Cost\n────  ────\nBike  5\n```"),
        ("Name | Site\n-|-\nBike | https://x.test", "- **Name:** Bike · **Site:** https://x.test"),
        ("| Van | 9 |", "```\nVan  9\n```"),
        ("~~~sh\n#### a | b\n---\n~~~\na | b ||c||", "```sh\n#### a | b\n---\n```\na | b ||c||"),
        ("````\n```\n````", "```\n`\u200b`\u200b`\n```"),
        ("```\nleft open", "```\nleft open\n```"),
    ],
)
def test_markdown_is_put_as_discord_can_show_it(written, shown):
    assert adapt(written) == shown


async def deliver(stage, post):
    pieces = cut_to_fit(post, stage.adapter.fits)
    assert all(map(stage.adapter.fits, pieces))
    return [stage.stored((await stage.adapter.send(piece)).message) for piece in pieces]


async def test_a_long_result_arrives_whole_with_its_fences_intact(stage, post):
    lines = [f"print('line {number}')" for number in range(280)]

    result = Note(text="\n".join(["Here:", "```python", *lines, "```", "Done."]))

    sent = await deliver(stage, post(result, thread=await stage.say("ada", "write it")))

    assert [message.content.count("```") for message in sent] == [2, 2, 2]
    assert [line for m in sent for line in m.content.splitlines() if "```" not in line] == ["Here:", *lines, "Done."]


@pytest.mark.parametrize("size", [2900, 9000])
async def test_a_card_with_long_arguments_keeps_its_buttons_and_the_whole_action(stage, post, size):
    await deliver(stage, post(card(details="§" * size)))

    assert sum(seen.text.count("§") for seen in stage.transcript()) == size
    assert stage.transcript()[-1].buttons == [button.label for button in ANSWERS]


@pytest.mark.parametrize("webhooks", [True, False])
async def test_any_text_fits_loses_nothing_and_pings_nobody(stage, post, webhooks):
    """The stand-in refuses whatever is too long, so a piece that was sent did fit."""
    if not webhooks:
        await stage.deny("manage_webhooks")
    ada = Person(id=stage.id_of("ada"), name="ada")
    for seed in range(40 * webhooks, 40 * webhooks + 40):
        chance = random.Random(seed)
        text = "".join(chance.choices(SCRAPS, k=chance.randrange(40)))
        text = re.sub("{word}", lambda _, chance=chance: chr(0x4E00 + chance.randrange(20_000)), text)
        text = text.format(bo=stage.id_of("bo"), role=stage.bot_role.id)

        sent = await deliver(stage, post(Note(text=text, footer="checked"), ping=chance.choice([ada, None])))

        shown = "".join(message.content for message in sent)
        assert set(re.findall("[\u4e00-\u9fff]", shown)) == set(re.findall("[\u4e00-\u9fff]", text)), seed
        assert all(shown.count(filler) == text.count(filler) for filler in "🐦é"), seed
    assert {name for seen in stage.transcript() for name in seen.pinged} == {"ada"}


def test_a_link_whose_label_discord_would_refuse_stands_beside_it():
    kept = "see [the plan](https://x.test/1), `[🎂](https://x.test/2)` and \\[🎂](https://x.test/3)"

    assert adapt(kept) == kept
    assert adapt("Made: [a 🎂](https://x.test/1)") == "Made: a 🎂 ([open](https://x.test/1))"
