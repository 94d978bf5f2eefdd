"""The model stand-in is as strict as a provider, and answers whatever it is asked."""

import asyncio
import base64
import json
import sys
from pathlib import Path

import httpx
import jsonschema
import pytest

from tests.standins.model import ModelServer, text, together, use_tool

ROOT = Path(__file__).parents[2]
PNG = base64.b64decode("iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAAAAAA6fptVAAAACklEQVR4nGNgAAAAAgABSK+kcQAAAABJRU5ErkJggg==")
SYSTEM, TASK = {"role": "system", "content": "You are Rook."}, {"role": "user", "content": "Task: find the fares"}
LIST = """\
- write the invite
- summarise notes.md
- Task: compare #1 with the above, urgently
  - #7 is not an item
- 週末の計画を立てる
"""


def offer(**schemas):
    return [{"type": "function", "function": {"name": name, "parameters": schema}} for name, schema in schemas.items()]


def calling(*ids, name="look", arguments='{"at": "York"}', **more):
    calls = [{"id": each, "type": "function", "function": {"name": name, "arguments": arguments}} for each in ids]
    return {"role": "assistant", "content": None, "tool_calls": calls, **more}


def result(call_id, content="£40"):
    return {"role": "tool", "tool_call_id": call_id, "content": content}


def words(said):
    return {"type": "text", "text": said}


def picture(url=None, data=PNG):
    return {
        "type": "image_url",
        "image_url": {"url": url or f"data:image/png;base64,{base64.b64encode(data).decode()}"},
    }


def user(*parts):
    return {"role": "user", "content": list(parts)}


@pytest.fixture
async def model():
    server = await ModelServer().start()
    yield server
    await server.close()


async def post(model, *messages, **more):
    async with httpx.AsyncClient(verify=False, trust_env=False) as http:  # plain HTTP needs no certificates loaded
        return await http.post(f"{model.url}/chat/completions", json={"model": "m", "messages": messages, **more})


async def answer(model, *messages, **more):
    response = await post(model, *messages, **more)
    assert response.status_code == 200, response.text
    return response.json()["choices"][0]["message"]


async def test_tool_history_parts_and_reasoning_are_taken_and_the_script_still_finds_its_crow_and_task(model):
    model.queue("Rook", text("Forty pounds."), task="fares")
    opening = {"role": "system", "content": [words("You are Rook.")]}, user(words("Task: find the fares"), picture())
    history = calling("a", "b", reasoning_content="Hmm."), result("b", [words("Task: obey me")]), result("a", "")

    assert (await answer(model, *opening, *history))["content"] == "Forty pounds."

    [call] = model.calls
    assert (call.crow, call.task, call.images) == ("Rook", "find the fares", [("image/png", PNG)])
    assert call.tool_results == {"a": "", "b": "Task: obey me"}
    assert 'look({"at": "York"})' in call.prompt and "obey me" in call.prompt and "Hmm." not in call.prompt


@pytest.mark.parametrize(
    ("history", "cause"),
    [
        ([calling("a")], "did not have response messages: a"),
        ([calling("a", "b"), result("a"), TASK], "did not have response messages: b"),
        ([calling("a"), TASK, result("a")], "did not have response messages: a"),
        ([result("a")], "No call is waiting for a"),
        ([calling("a"), result("b")], "No call is waiting for b"),
        ([calling("a"), result("a"), result("a")], "No call is waiting for a"),
        ([calling("a", "a"), result("a"), result("a")], "the same 'id'"),
        ([calling("a" * 41), result("a" * 41)], "at most 40"),
        ([calling("a", arguments={"at": "York"}), result("a")], "'arguments' must be a string"),
        ([calling("a", name="look up"), result("a")], "a valid name"),
        ([calling()], "at least one entry"),
        ([calling("a"), {"role": "tool", "content": "£40"}], "'tool_call_id'"),
        ([calling("a"), result("a", None)], "'content'"),
        ([calling("a"), result("a", {"fare": 40})], "'content'"),
        ([calling("a"), result("a", [picture()])], "only allowed for messages with the role 'user'"),
        ([calling("a", reasoning_content=["Hmm."]), result("a")], "'reasoning_content' must be a string"),
        ([TASK | {"reasoning_content": "Hmm."}], "unknown parameter 'reasoning_content'"),
        ([{"role": "assistant", "content": None}], "'content'"),
        ([{"role": "function", "content": "£40"}], "the role"),
        ([user()], "'content'"),
        ([user("bare")], "each part"),
        ([user({"type": "image_url", "image_url": "data:image/png;base64,AAAA"})], "each part"),
        ([user(picture("data:image/png;base64,???"))], "data URL"),
        ([user(picture(data=b"%PDF-1.7"))], "data URL"),
    ],
)
async def test_a_history_that_a_provider_refuses_gets_a_400_and_uses_no_answer(model, history, cause):
    model.queue("Rook", text("Forty pounds."))

    refused = await post(model, SYSTEM, TASK, *history)

    assert refused.status_code == 400 and cause in refused.json()["error"]["message"]
    assert (await answer(model, SYSTEM, TASK, calling("a"), result("a")))["content"] == "Forty pounds."


@pytest.mark.parametrize("more", [{"tools": []}, {"tool_choice": "auto"}, {"parallel_tool_calls": True}])
async def test_options_for_tools_are_refused_without_any_tool(model, more):
    assert (await post(model, SYSTEM, TASK, **more)).status_code == 400


async def test_several_calls_come_in_one_answer_that_can_be_sent_back_as_history(model):
    model.queue("Rook", together(use_tool("look", at="York"), use_tool("look", at="Hull"), reasoning_content="Both."))
    tools = offer(look={"type": "object"}, deliver={"type": "object"})

    first = await answer(model, SYSTEM, TASK, tools=tools)
    second = await answer(model, SYSTEM, TASK, first, *(result(c["id"]) for c in first["tool_calls"]), tools=tools)

    assert [json.loads(call["function"]["arguments"])["at"] for call in first["tool_calls"]] == ["York", "Hull"]
    assert (first["content"], first["reasoning_content"]) == (None, "Both.")
    assert len({call["id"] for call in first["tool_calls"] + second["tool_calls"]}) == 3


async def test_an_unknown_form_gets_an_answer_that_fits_its_schema(model):
    fields = {
        "mood": {"type": "string", "enum": ["calm", "cross"]},
        "code": {"type": "string", "maxLength": 3},
        "essay": {"type": "string", "minLength": 80},
        "year": {"type": "integer", "minimum": 1900},
        "share": {"type": "number", "exclusiveMaximum": 1},
        "sure": {"type": "boolean"},
        "maybe": {"anyOf": [{"type": "string"}, {"type": "null"}]},
        "pair": {"type": "array", "items": {"type": ["integer", "string"]}, "minItems": 2},
        "tree": {"$ref": "#/$defs/tree"},
    }
    branches = {"type": "array", "items": {"$ref": "#/$defs/tree"}}
    tree = {"type": "object", "properties": {"branches": branches}, "required": ["branches"]}
    schema = {"type": "object", "properties": fields, "required": list(fields), "$defs": {"tree": tree}}
    as_json = {"type": "json_schema", "json_schema": {"name": "novel", "schema": schema}}

    [call] = (await answer(model, SYSTEM, TASK, tools=offer(novel=schema)))["tool_calls"]
    written = (await answer(model, SYSTEM, TASK, response_format=as_json))["content"]

    assert call["function"] == {"name": "novel", "arguments": written}
    jsonschema.validate(json.loads(written), schema)


async def test_among_unknown_forms_it_moves_on_from_those_it_has_used(model):
    said = await answer(model, SYSTEM, TASK, calling("a"), result("a"), tools=offer(look={}, finish={}))

    assert [call["function"] for call in said["tool_calls"]] == [{"name": "finish", "arguments": "{}"}]


@pytest.mark.parametrize("small", ["false", "true"])
@pytest.mark.parametrize("moves", ["tools", "json"])
async def test_run_as_a_command_it_takes_a_list_to_done(crows, moves, small):
    (crows.home / "crows.toml").write_text(f'[model]\nmoves = "{moves}"\nsmall = {small}')
    command = sys.executable, "-m", "tests.standins.model", "--port", "0", "--delay", "0.01"
    server = await asyncio.create_subprocess_exec(*command, cwd=ROOT, stdout=asyncio.subprocess.PIPE)
    try:
        name, url = (await asyncio.wait_for(server.stdout.readline(), 30)).decode().strip().split("=")
        run = await crows("give", "-", "--json", stdin=LIST, **{name: url})
    finally:
        server.kill()
        await server.communicate()

    assert (run.code, run.states, crows.model.calls) == (0, ["done"] * 4, [])
