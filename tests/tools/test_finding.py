"""A turn is offered the tools that it calls for, and can find the rest."""

import json
import sys

from tests.standins import mcp_forge
from tests.standins.model import use_tool


async def cost_of(nest, title):
    before = len(nest.model.calls)
    await nest.give(title)
    return sum(len(json.dumps(call.body)) for call in nest.model.calls[before:])


async def test_a_server_with_117_tools_costs_a_plain_item_little_and_each_can_be_reached(nest):
    without = await cost_of(nest, "write a short note about a page")
    for crow in ("Rook", "Quill", "Chough", "Jackdaw"):
        nest.write_crow(crow, tools=["basic_tools", "forge"])
    await nest.restart(mcp={"forge": {"command": sys.executable, "args": [mcp_forge.__file__], "trusted": True}})
    await nest.command("nest grant forge")

    assert 0 < await cost_of(nest, "write a short note about a team") - without < 2000

    nest.model.queue("Quill", use_tool("find_tools", query="list releases"), use_tool("forge_list_release", owner="us"))
    await nest.give("say what has shipped")
    first, second, third = nest.model.calls_by("Quill", "shipped")
    assert "117 of the server forge" in json.dumps(first.body["tools"]) and "forge_list_release" not in first.forms
    assert "forge_list_release" in second.forms and "forge_watch_key" in second.prompt and len(second.forms) < 15
    assert "Did list release for us." in third.prompt

    nest.model.sortings = {1: {"tool": "forge"}}
    nest.model.queue("Quill", use_tool("forge_get_alert", owner="us"))
    await nest.give("search the alerts")
    assert "forge_search_alert" in nest.model.calls_by("Quill", "alerts")[0].forms and nest.states == ["done"]


async def test_a_plain_item_finds_the_basic_tools_that_it_was_not_offered(nest):
    nest.model.queue("Quill", use_tool("find_tools", query="find_work"))

    await nest.give("shorten yesterday's policy")

    first, second = nest.model.calls_by("Quill")
    assert "find_work" not in first.forms and {"find_work", "open_work"} <= set(second.forms)
