"""Typed messages, as an OpenAI-compatible endpoint gets them."""

import base64
import json

import pytest

from crows.clock import Clock
from crows.domain.flock.avatar import draw_avatar
from crows.models.messages import File, Message, Opaque, Text, ToolCall, ToolResult, as_prompt, says
from crows.models.model import Options, ToolSpec
from crows.models.roles import Models
from crows.settings import Settings
from tests.standins.model import ModelServer, together, use_tool

PNG = draw_avatar("star", "#9775fa")
LOOK = ToolSpec("look", "Look.", {"type": "object", "properties": {"at": {"type": "string"}}})


@pytest.fixture
async def served(tmp_path):
    server = await ModelServer().start()
    models = Models(Settings(model={"base_url": server.url}), Clock(), None, tmp_path / "log")
    yield server, models["worker"]
    await models.close()
    await server.close()


async def test_several_calls_come_back_and_go_out_again_with_their_results_and_a_picture(served):
    server, model = served
    server.queue("", together(use_tool("look", at="sky"), use_tool("look", at="sea"), content="Looking."))
    messages = [says("system", "Look about."), says("user", "What is blue?")]

    asked = (await model.request(messages, [LOOK], Options(0, 100))).message
    results = [ToolResult(call.id, f"The {json.loads(call.arguments)['at']} is.") for call in asked.calls]
    signed = Message("assistant", (*asked.parts, Opaque({"reasoning_content": "Hm."})))
    await model.request(
        [*messages, signed, Message("user", (*results, Text("And this?"), File("image/png", PNG)))],
        [LOOK],
        Options(0, 100),
    )

    sent = server.calls[1].body["messages"]
    assert [one["role"] for one in sent] == ["system", "user", "assistant", "tool", "tool", "user"]
    assert (sent[2]["content"], sent[2]["reasoning_content"]) == ("Looking.", "Hm.")
    assert [(one["tool_call_id"], one["content"]) for one in sent[3:5]] == [(one.id, one.text) for one in results]
    assert [one.text for one in results] == ["The sky is.", "The sea is."]
    assert sent[5]["content"] == [
        {"type": "text", "text": "And this?"},
        {"type": "image_url", "image_url": {"url": f"data:image/png;base64,{base64.b64encode(PNG).decode()}"}},
    ]


def test_the_log_holds_a_prompt_with_its_calls_and_results():
    history = [Message("assistant", (ToolCall("1", "look", "{}"),)), Message("user", (ToolResult("1", "Blue."),))]

    assert as_prompt([says("system", "Look."), *history]) == "[system]\nLook.\n\n[assistant]\nlook({})\n\n[user]\nBlue."
