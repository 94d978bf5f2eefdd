"""Each stand-in for a named service is as awkward as the service."""

import asyncio
import json

import httpx
import pytest

from tests.standins.model import Fault, Held, ModelServer, text, together, use_tool
from tests.standins.providers.azure import Azure
from tests.standins.providers.deepseek import DeepSeek
from tests.standins.providers.groq import Groq, tool_use_failed
from tests.standins.providers.llamacpp import LlamaCpp
from tests.standins.providers.lmstudio import LMStudio
from tests.standins.providers.mistral import Mistral
from tests.standins.providers.ollama import Ollama
from tests.standins.providers.openrouter import OpenRouter
from tests.standins.providers.xai import XAI
from tests.standins.test_model import SYSTEM, TASK, calling, offer, picture, result, user

ALL = [XAI, OpenRouter, DeepSeek, Groq, Mistral, Azure, Ollama, LMStudio, LlamaCpp]
TOOLS = offer(look={"type": "object"}, book={"type": "object"})
BOOK = {"type": "function", "function": {"name": "book"}}
LONG = {"role": "user", "content": "word " * 4000}


class Client:
    def __init__(self, server, http):
        self.server, self.http, self.time = server, http, 1000.0
        self.headers = {"api-key": server.key} if isinstance(server, Azure) else {}
        self.headers |= {"Authorization": f"Bearer {server.key}"} if server.key else {}
        server.now = lambda: self.time

    async def post(self, *messages, after=60, **more):
        self.time += after
        url = httpx.URL(self.server.url)
        url = url.copy_with(path=url.path.rstrip("/") + "/chat/completions")
        body = {"model": self.server.name, "messages": [SYSTEM, TASK, *messages], **more}
        return await self.http.post(url, json=body, headers=self.headers)

    async def message(self, *messages, **more):
        response = await self.post(*messages, **more)
        assert response.status_code == 200, response.text
        return response.json()["choices"][0]["message"]

    async def get(self, path):
        return (await self.http.get(f"http://{self.server.host}{path}", headers=self.headers)).json()


@pytest.fixture
async def start():
    servers = []

    async def start(kind, **switches):
        servers.append(server := await kind().start())
        vars(server).update(switches)
        return Client(server, http)

    async with httpx.AsyncClient(verify=False, trust_env=False) as http:
        yield start
    for server in servers:
        await server.close()


@pytest.mark.parametrize("kind", ALL)
async def test_its_own_answer_is_taken_back_as_history_and_the_bill_is_what_usage_told(start, kind):
    client = await start(kind, hidden_reasoning=50)
    client.server.queue("Rook", together(use_tool("look"), use_tool("book")), text("Booked."))

    first = (await client.post(tools=TOOLS)).json()
    said = first["choices"][0]["message"]
    second = await client.post(said, *(result(call["id"]) for call in said["tool_calls"]), tools=TOOLS)

    assert second.status_code == 200 and "Booked." in second.text
    assert client.server.billed == first["usage"]["total_tokens"] + second.json()["usage"]["total_tokens"]
    assert (await client.post(said, tools=TOOLS)).status_code == 400


@pytest.mark.parametrize(
    ("kind", "switches", "messages", "fields", "status", "words"),
    [
        (XAI, {"key": "another"}, [], {}, 400, "Incorrect API key"),
        (XAI, {"window": 100}, [LONG], {}, 400, "maximum prompt length is 100"),
        (OpenRouter, {}, [calling("a"), result("a")], {}, 400, "reasoning details to be preserved"),
        (OpenRouter, {}, [calling("a", reasoning_details=[{}]), result("a")], {}, 400, "Corrupted"),
        (OpenRouter, {"takes_tools": False}, [], {"tools": TOOLS}, 404, "support tool use"),
        (OpenRouter, {"unsupported": ["tool_choice"]}, [], {"tools": TOOLS, "tool_choice": BOOK}, 404, "tool_choice"),
        (DeepSeek, {}, [], {"tools": TOOLS, "tool_choice": "required"}, 400, "this tool_choice"),
        (DeepSeek, {}, [calling("a"), result("a")], {}, 400, "must be passed back"),
        (DeepSeek, {}, [user(picture())], {}, 400, "messages[2]: unknown variant `image_url`"),
        (DeepSeek, {}, [], {"response_format": {"type": "json_schema"}}, 400, "unavailable now"),
        (Groq, {}, [], {"max_tokens": 8000}, 413, "Limit 8000, Requested 80"),
        (Groq, {}, [calling("a", reasoning_content=""), result("a")], {}, 400, "'reasoning_content' is unsupported"),
        (Groq, {}, [], {"logprobs": True}, 400, "`logprobs` is not supported"),
        (Mistral, {}, [], {"max_completion_tokens": 9}, 422, '"loc": ["body", "max_completion_tokens"]'),
        (Mistral, {}, [calling("call_1"), result("call_1")], {}, 400, "length of 9"),
        (Mistral, {}, [calling("a" * 9), result("a" * 9), TASK], {}, 400, "role 'user' after role 'tool'"),
        (Azure, {"reasons": True}, [], {"max_tokens": 9}, 400, "max_completion_tokens"),
        (Ollama, {"takes_tools": False}, [], {"tools": TOOLS}, 400, "does not support tools"),
        (LMStudio, {}, [], {"tools": TOOLS, "tool_choice": BOOK}, 400, '{"error": "Invalid tool_choice'),
        (LMStudio, {}, [LONG], {}, 400, "n_ctx: 4096"),
        (LlamaCpp, {}, [LONG], {}, 400, '"n_ctx": 4096'),
        (LlamaCpp, {}, [user(picture())], {}, 500, "mmproj"),
    ],
)
async def test_a_refusal_is_in_the_services_words_and_is_free(start, kind, switches, messages, fields, status, words):
    client = await start(kind)
    vars(client.server).update(switches)

    response = await client.post(*messages, **fields)

    assert (response.status_code, client.server.billed, client.server.calls) == (status, 0, [])
    assert words in response.text


async def test_reasoning_can_use_the_whole_limit_and_a_call_is_billed_though_the_client_hangs_up(start):
    client = await start(ModelServer, hidden_reasoning=500)
    body = (await client.post(max_tokens=100)).json()
    assert (body["choices"][0]["finish_reason"], body["choices"][0]["message"]["content"]) == ("length", "")
    assert client.server.billed == body["usage"]["prompt_tokens"] + 100

    client.server.billed = 0
    client.server.queue("Rook", Fault(500), held := Held(text("Too late.")))
    await client.post()
    assert client.server.billed == 0
    asking = asyncio.create_task(client.post())
    await held.reached.wait()
    asking.cancel()
    assert client.server.billed > 500
    held.released.set()


async def test_xai_leaves_reasoning_out_of_the_completion_and_charges_for_it(start):
    client = await start(XAI, hidden_reasoning=500)
    usage = (await client.post()).json()["usage"]
    [model] = (await client.get("/v1/language-models"))["models"]

    read, written = usage["prompt_tokens"], usage["completion_tokens"] + 500
    assert usage["total_tokens"] == read + written
    cost = read * model["prompt_text_token_price"] + written * model["completion_text_token_price"]
    assert usage["cost_in_usd_ticks"] == cost


async def test_openrouter_wraps_a_fault_and_may_send_it_with_a_200(start):
    client = await start(OpenRouter, fails_with_200=True)
    client.server.queue("Rook", Fault(502, "Overloaded."))

    response = await client.post()

    error = response.json()["error"]
    assert (response.status_code, error["code"], error["message"]) == (200, 502, "Provider returned error")
    assert json.loads(error["metadata"]["raw"])["error"]["message"] == "Overloaded."
    assert (await client.post()).json()["usage"]["cost"] > 0


async def test_deepseek_caches_a_prefix_and_forces_a_tool_once_thinking_is_off(start):
    client = await start(DeepSeek)
    usages = [(await client.post(LONG)).json()["usage"] for _ in range(2)]
    assert [usage["prompt_cache_hit_tokens"] > 4000 for usage in usages] == [False, True]

    said = await client.message(tools=TOOLS, tool_choice=BOOK, thinking={"type": "disabled"})
    assert said["tool_calls"][0]["function"]["name"] == "book" and "reasoning_content" not in said


async def test_groq_says_how_long_to_wait_and_turns_a_bad_generation_into_a_400(start):
    client = await start(Groq)
    await client.message(LONG)
    refused = await client.post(LONG, after=0)
    assert refused.status_code == 429
    wait = int(refused.headers["retry-after"])
    assert [(await client.post(LONG, after=step)).status_code for step in (wait - 1, 1)] == [429, 200]

    client.server.queue("Rook", tool_use_failed(), text("Maybe."), use_tool("fly"))
    for _ in range(3):
        assert (await client.post(tools=TOOLS, tool_choice="required")).json()["error"]["code"] == "tool_use_failed"


async def test_mistral_takes_one_request_a_second_and_names_no_wait(start):
    client = await start(Mistral)
    responses = [await client.post(after=step) for step in (0, 0.5, 0.5)]
    assert [response.status_code for response in responses] == [200, 429, 200]
    assert "retry-after" not in responses[1].headers


async def test_azure_needs_its_version_and_its_own_header_except_at_the_v1_address(start):
    client = await start(Azure)
    assert (await client.post()).json()["model"] == client.server.deployed
    del client.headers["api-key"]
    assert (await client.post()).status_code == 401
    client.server.url = client.server.url.partition("?")[0]
    assert (await client.post()).status_code == 404
    client.server.url = client.server.v1_url
    assert (await client.post()).status_code == 200


async def test_ollama_cuts_from_the_front_ignores_a_forced_tool_and_tells_its_window_once_loaded(start):
    client = await start(Ollama, prose=1)
    assert await client.get("/api/ps") == {"models": []}
    shown = await client.http.post(f"http://{client.server.host}/api/show", json={"model": client.server.name})
    assert shown.json()["model_info"]["qwen3.context_length"] > 4096

    assert (await client.post(LONG, TASK)).json()["usage"]["prompt_tokens"] < 100
    assert (await client.post(LONG)).json()["usage"]["prompt_tokens"] == 4096
    assert "tool_calls" not in await client.message(tools=TOOLS, tool_choice="required")
    assert len(client.server.cut) == 2
    assert (await client.get("/api/ps"))["models"][0]["context_length"] == 4096


async def test_a_local_server_runs_one_call_at_a_time(start):
    client = await start(LlamaCpp)
    client.server.queue("Rook", held := Held(text("First.")))
    asking = asyncio.gather(client.post(), client.post())
    while client.server.most_sent_at_once < 2:
        await client.get("/health")
    assert len(client.server.calls) == 1
    held.released.set()
    assert [response.status_code for response in await asking] == [200, 200]


@pytest.mark.parametrize(
    ("kind", "path", "words"),
    [
        (OpenRouter, "/api/v1/models", '"context_length": 1048576'),
        (DeepSeek, "/models", "deepseek-v4-flash"),
        (Groq, "/openai/v1/models", '"context_window": 131072'),
        (Mistral, "/v1/models", '"max_context_length": 131072'),
        (Azure, "/openai/models?api-version=2024-10-21", "gpt-4o"),
        (Ollama, "/api/tags", "qwen3:8b"),
        (LMStudio, "/api/v0/models", '"state": "not-loaded", "max_context_length": 40960'),
        (LMStudio, "/props", "Returning 200 anyway"),
        (LlamaCpp, "/props", '"n_ctx": 4096'),
    ],
)
async def test_each_lists_its_models_in_its_own_way(start, kind, path, words):
    assert words in json.dumps(await (await start(kind)).get(path))
