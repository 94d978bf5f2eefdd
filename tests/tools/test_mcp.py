import asyncio
import re
import socket
import sys

from mcp import types

from crows.agent.tools.mcp.connection import Connection
from crows.agent.tools.mcp.tool import McpTool
from crows.settings import McpServer
from tests.standins import mcp_server
from tests.standins.model import use_tool

SHED = {"command": sys.executable, "args": [mcp_server.__file__], "trusted": True}
PEEK = use_tool("shed_peek", name="rake")


async def serve(nest, server, tools=("shed",)):
    nest.write_crow("Rook", tools=list(tools))
    await nest.restart(mcp={"shed": server})
    await nest.command("nest grant shed")
    nest.model.sortings = {1: {"owner": "Rook"}}


async def prompt_after(nest, title, *moves):
    nest.model.queue("Rook", *moves)
    await nest.give(title)
    return nest.model.calls_by("Rook")[-1].prompt


async def test_a_hung_or_dead_server_fails_one_call_and_is_restarted(nest):
    await serve(nest, SHED | {"timeout_seconds": 1, "env": {"SHED_TOKEN": "hunter2hunter2"}})

    prompt = await prompt_after(nest, "look round", PEEK, use_tool("shed_hang"), PEEK, use_tool("shed_die"), PEEK)

    assert prompt.count("Failed: ") == 2 and "mcp.shed.timeout_seconds" in prompt
    assert len(set(re.findall(r"in process (\d+)", prompt))) == 3
    assert "[secret removed]" in prompt and not nest.app.db.rows("select 1 from texts where body like '%hunter2%'")

    await prompt_after(nest, "clear the shed", use_tool("shed_burn"))
    await nest.press(nest.card("A1"), "Approve")
    assert "Outcome unknown" in nest.item(1).reason


async def test_over_http_hints_count_only_from_a_trusted_server_and_tools_go_by_crow_and_nest(nest):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    quiet = dict.fromkeys(("stdout", "stderr"), asyncio.subprocess.PIPE)
    process = await asyncio.create_subprocess_exec(sys.executable, mcp_server.__file__, str(port), **quiet)
    try:
        await asyncio.wait_for(process.stderr.readuntil(b"running on"), 30)
        server = {"url": f"http://127.0.0.1:{port}/mcp"}
        await serve(nest, server, ["shed_peek"])
        await prompt_after(nest, "look at the rake", PEEK)
        assert nest.states == ["asking"] and "shed_burn" not in nest.model.calls_by("Rook")[-1].forms

        await nest.restart(mcp={"shed": server | {"read_only": ["peek"]}}, model={"moves": "json"})
        wrong, sized = use_tool("shed_peek", name=7), use_tool("shed_peek", name="hoe", sizes='{"long": 2}')
        assert "hoe {'long': 2}" in await prompt_after(nest, "look at the hoe", wrong, sized)
        assert "name 7 is not of type 'string'" in nest.model.calls_by("Rook")[-2].prompt

        await nest.command("nest revoke shed")
        assert "shed_peek" not in await prompt_after(nest, "look again")
    finally:
        process.kill()
        await process.wait()

    await nest.restart()
    await nest.command("nest grant shed")
    assert "The MCP server shed failed" in nest.app.warnings[0]
    assert "Failed: The MCP server shed" in await prompt_after(nest, "look once more", PEEK)


async def test_a_server_that_cannot_be_started_is_named_and_holds_up_nothing(nest):
    await nest.restart(mcp={"shed": {"command": "no-such-program"}})

    await nest.give("write the invite")

    assert "no-such-program is no program here" in nest.app.warnings[0] and nest.states == ["done"]


def test_awkward_schemas_are_read_as_their_server_means_them(tmp_path):
    def tool(**schema):
        listed = types.Tool(name="t", input_schema={"type": "object", **schema})
        return McpTool(Connection("shed", McpServer(command="x"), tmp_path), McpServer(command="x"), listed)

    nullable = {"code": {"type": ["string", "null"]}, "due": {"anyOf": [{"type": "string"}, {"type": "null"}]}}

    assert tool(properties=nullable, required=["due"]).read({"code": "12345"}).root == {"code": "12345", "due": None}
    assert "anyOf" in tool(properties={"code": {"type": "string"}}, required=None).fields["code"]
