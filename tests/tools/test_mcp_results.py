import base64
import io
import json
import random
from types import SimpleNamespace

import pytest
from mcp import types
from PIL import Image

from crows.agent.tools.mcp.results import read_result
from crows.agent.tools.mcp.servers import Servers
from crows.agent.tools.mcp.tool import Arguments
from crows.settings import Limits, McpServer, Settings
from tests.record.test_record import forget, stored
from tests.standins.mcp_hosted import Hosted
from tests.standins.model import ModelServer, use_tool
from tests.standins.providers.anthropic import Anthropic
from tests.standins.providers.deepseek import DeepSeek
from tests.standins.providers.groq import Groq


def text(words):
    return {"type": "text", "text": words}


def picture(kind="PNG", size=(2, 2), said="image/png", cut=None):
    noise = random.Random(0).randbytes(size[0] * size[1] * 3)
    Image.frombytes("RGB", size, noise).save(file := io.BytesIO(), kind)
    return {"type": "image", "mimeType": said, "data": base64.b64encode(file.getvalue()[:cut]).decode()}


async def read(*content, **more):
    return await read_result(types.CallToolResult.model_validate({"content": content, **more}), Limits())


@pytest.mark.parametrize(
    ("texts", "data"),
    [
        (['{\n  "b": "\\u00e9",\n  "a": 1\n}'], {"a": 1, "b": "é"}),
        (['Found: {"a": 1}'], {"a": 1}),
        (["a rake"], {"result": "a rake"}),
        (["7"], {"result": 7}),
        (['{"id": 1}', '{"id": 2}'], {"result": [{"id": 1}, {"id": 2}]}),
    ],
)
async def test_data_that_the_text_holds_is_not_repeated(texts, data):
    assert (await read(*map(text, texts), structuredContent=data)).text == "\n".join(texts)


async def test_data_that_the_text_lacks_follows_it_however_long_the_text():
    assert (await read(text("1 order"), structuredContent={"id": 1})).text == '1 order\n{"id": 1}'
    assert (await read(structuredContent={"orders": []})).text == '{"orders": []}'
    long = (await read(text("word " * 5000), picture(), structuredContent={"id": 1})).text
    assert long.endswith('not shown]\n{"id": 1}\n[Image (image/png) is picture 1]') and len(long) < 7100


async def test_resources_and_links_are_described():
    output = await read(
        {"type": "resource", "resource": {"uri": "file:///a.md", "text": "Rakes."}},
        {"type": "resource_link", "uri": "file:///b.csv", "name": "b", "mimeType": "text/csv", "description": "Stock"},
        {"type": "resource", "resource": {"uri": "file:///c.pdf", "mimeType": "application/pdf", "blob": "AAAA"}},
        {"type": "resource", "resource": {"uri": "file:///d.png", "mimeType": "image/png", "blob": picture()["data"]}},
        {"type": "audio", "mimeType": "audio/wav", "data": "AAAA"},
    )

    assert len(output.pictures) == 1 and output.text.splitlines() == [
        *("[Resource file:///a.md]", "Rakes.", "[Link to b at file:///b.csv (text/csv): Stock]"),
        "[Resource file:///c.pdf (application/pdf) is left out: only text and pictures can be read]",
        "[Resource file:///d.png (image/png) is picture 1]",
        "[Audio (audio/wav) is left out: only text and pictures can be read]",
    ]


async def test_pictures_are_typed_by_their_bytes_and_bounded_and_each_loss_is_told():
    bad = [picture(size=(40, 40), cut=900), picture() | {"data": base64.b64encode(b"<svg></svg>").decode()}]
    good = [picture("JPEG"), picture("BMP"), picture("WEBP"), picture(size=(8001, 1)), picture()]

    output = await read(*bad, *good, structuredContent={"shot": good[0]["data"], "page": 1})

    seen = [Image.open(io.BytesIO(base64.b64decode(one.partition(",")[2]))) for one in output.pictures]
    assert [one.partition(";")[0] for one in output.pictures] == ["data:image/jpeg", *["data:image/png"] * 3]
    assert [(one.format, one.width) for one in seen] == [("JPEG", 2), ("PNG", 2), ("PNG", 2), ("PNG", 2000)]
    assert json.loads(output.text.splitlines()[0]) == {"shot": "[see below]", "page": 1}
    for why in ("a damaged picture", "only text and pictures", "at most 4 pictures"):
        assert output.text.count(why) == 1


async def test_a_screenshot_of_over_a_megabyte_arrives_over_http(tmp_path):
    hosted, shot = await Hosted().start(), picture(size=(600, 600))
    hosted.key, hosted.result = "a-key", {"content": [shot]}
    servers = Servers({"notes": McpServer(url=hosted.url, headers={"Authorization": "Bearer a-key"})}, tmp_path)
    try:
        tools = {tool.name: tool for tool in await servers.list_tools()}
        output = await tools["notes_show"].run(SimpleNamespace(settings=Settings()), Arguments({}))
    finally:
        await servers.close()
        await hosted.close()

    assert output.pictures == (f"data:image/png;base64,{shot['data']}",) and len(shot["data"]) > 2**20


@pytest.mark.parametrize(
    ("provider", "sees"), [(ModelServer, True), (Anthropic, True), (DeepSeek, False), (Groq, False)]
)
async def test_a_picture_reaches_a_model_that_sees_and_any_other_is_told_of_it(nest, provider, sees):
    hosted, shot = await Hosted().start(), picture()
    hosted.key, hosted.result = "a-key", {"content": [shot]}
    nest.write_crow("Rook", tools=["notes"])
    server = {"url": hosted.url, "read_only": ["show"], "headers": {"Authorization": "Bearer a-key"}}
    model = await nest.use(provider(), mcp={"notes": server})
    await nest.command("nest grant notes")
    model.sortings = {1: {"owner": "Rook"}}
    model.queue("Rook", use_tool("notes_show"))

    await nest.give("describe the screen")
    await nest.wait_for_model()
    await hosted.close()

    last = model.calls_by("Rook")[-1]
    assert nest.states == ["done"] and ("cannot see" in last.prompt) != sees
    assert last.images == [("image/png", base64.b64decode(shot["data"]))] * sees
    await forget(nest, 1)
    assert stored(nest.home, shot["data"]) == []
