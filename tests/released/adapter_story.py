"""Work a list with a card on every platform, post on X, and print what came of it as JSON.

`test_adapters.py` runs it in a process of its own, where `adapters` is the package of an earlier release.
"""

import asyncio
import importlib
import json
import logging
import pkgutil
import sys
from pathlib import Path

import adapters
from tests.nest import Nest
from tests.stages.discord import DiscordStage
from tests.stages.discord_reading import Reader
from tests.stages.slack import SlackStage
from tests.stages.terminal import TerminalStage
from tests.standins.model import send_mail, use_tool
from tests.standins.x import XServer


async def work_a_list(nest):
    nest.model.sortings = {1: {"owner": "Rook"}, 2: {"owner": "Quill", "tool": "send_mail"}}
    nest.model.queue("Quill", send_mail("sam@example.com"))
    await nest.grant_mail()
    await nest.give("- write the invite\n- email Sam")
    asked = nest.states
    await nest.press(nest.card("A1"), "Approve")
    return {
        "asked": asked,
        "ended": nest.states,
        "mailed": nest.smtp.recipients,
        "reported": bool(nest.posts("2 done", by="Pica")),
    }


async def post_on_x(nest):
    x = await XServer(nest.clock.now).start()
    try:
        await nest.restart(x=x.settings, checks={"candidates": 1})
        await nest.command("x here")
        nest.model.sortings = {1: {"owner": "Quill", "tool": "post_to_x"}}
        nest.model.queue("Quill", use_tool("post_to_x", text="We open today.", why_needed="", more_to_do=False))
        await nest.give("announce the opening on X")
        await nest.press(nest.card("A1"), "Approve")
        return [post.text for post in x.own]
    finally:
        await x.close()


async def play(story, stage, home):
    home.mkdir()
    nest = Nest(home, stage)
    await nest.open()
    try:
        return await story(nest)
    finally:
        await nest.close()


async def main(folder):
    logging.basicConfig(level=logging.ERROR, format="logged %(name)s: %(message)s")
    found = pkgutil.walk_packages(adapters.__path__, "adapters.")
    outcome = {"files": [importlib.import_module(module.name).__file__ for module in found]}
    Reader.shows_embeds = True
    for stage in (SlackStage(), DiscordStage(), TerminalStage()):
        outcome[stage.platform] = await play(work_a_list, stage, folder / stage.platform)
    outcome["x"] = await play(post_on_x, SlackStage(), folder / "x")
    outcome["core"] = sys.modules["crows.app"].__file__
    print(json.dumps(outcome))


if __name__ == "__main__":
    asyncio.run(main(Path(sys.argv[1])))
