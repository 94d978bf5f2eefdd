import asyncio

import httpx
import pytest

from crows.models.catalogue import Listing, describe, list_models
from crows.models.errors import ModelError
from crows.models.profile import Profile, build_profile
from crows.settings import Endpoint
from tests.standins.providers.anthropic import Anthropic
from tests.standins.providers.gemini import Gemini
from tests.standins.providers.groq import Groq
from tests.standins.providers.llamacpp import LlamaCpp
from tests.standins.providers.lmstudio import LMStudio
from tests.standins.providers.mistral import Mistral
from tests.standins.providers.ollama import Ollama
from tests.standins.providers.openrouter import OpenRouter
from tests.standins.providers.xai import XAI

LOCAL = Profile("http://127.0.0.1:1/v1")


def answering(answer):
    """A client that opens no socket. `answer` takes a request and gives a response, or the JSON for one."""

    def handle(request):
        given = answer(request)
        return given if isinstance(given, httpx.Response) else httpx.Response(200, json=given)

    return httpx.AsyncClient(transport=httpx.MockTransport(handle), follow_redirects=True)


def with_pages(pages):
    return answering(lambda request: pages.get(request.url.path, httpx.Response(404)))


@pytest.mark.parametrize(
    ("standin", "state", "facts"),
    [
        (Anthropic, {}, (1_000_000, True)),
        (Gemini, {}, (1_048_576,)),
        (OpenRouter, {}, (1_048_576, True, 0.5, 3)),
        (OpenRouter, {"prices": ("-1", "-1"), "sees": False}, (1_048_576, False)),
        (Groq, {}, (131_072,)),
        (Mistral, {}, (131_072, True)),
        (XAI, {}, (None, True, 3, 15)),
        (LlamaCpp, {}, (4096, False, None, None, 1)),
        (Ollama, {}, (None, False)),
        (Ollama, {"loaded": True, "sees": True}, (4096, True)),
        (Ollama, {"num_ctx": 16_384}, (16_384, False)),
        (Ollama, {"num_ctx": 100_000}, (40_960, False)),
        (LMStudio, {}, (None, False)),
        (LMStudio, {"loaded": True, "sees": True}, (4096, True)),
    ],
)
async def test_a_service_lists_its_chat_model_and_says_what_it_really_serves(standin, state, facts):
    server = await standin().start()
    vars(server).update(state)
    profile = build_profile(Endpoint(base_url=server.url, api_key=server.key))

    async with httpx.AsyncClient(verify=False) as http:
        listed, described = await list_models(profile, http), await describe(profile, http, server.name)
    await server.close()

    assert [model.name for model in listed] == [server.name]
    assert described == Listing(server.name, *facts)


async def test_vllms_only_model_needs_no_name():
    http = with_pages({"/v1/models": {"data": [{"id": "served", "owned_by": "vllm", "max_model_len": 8192}]}})

    assert await describe(LOCAL, http, "") == Listing("served", 8192)


async def test_lm_studios_newer_list_gives_the_loaded_window_and_the_slots():
    loaded = [{"id": "chat", "config": {"context_length": 8192, "parallel": 4}}]
    chat = {"type": "llm", "key": "chat", "max_context_length": 262_144, "capabilities": {"vision": True}}
    http = with_pages(
        {
            "/v1/models": {"data": [{"id": name, "owned_by": "organization_owner"} for name in ("chat", "embed")]},
            "/api/v1/models": {"models": [chat | {"loaded_instances": loaded}, {"type": "embedding", "key": "embed"}]},
        }
    )

    assert await list_models(LOCAL, http) == [Listing("chat", 8192, True)]
    assert await describe(LOCAL, http, "chat") == Listing("chat", 8192, True, slots=4)


async def test_a_listed_host_gets_its_windows_and_its_kinds_of_model_from_the_table_of_prices():
    rows = [{"id": name, "created": n} for n, name in enumerate(["gpt-4o", "text-embedding-3-small", "unheard-of"], 1)]
    http, profile = with_pages({"/v1/models": {"data": rows}}), Profile("https://api.openai.com/v1", api="responses")

    assert [model.name for model in await list_models(profile, http)] == ["unheard-of", "gpt-4o"]
    assert (await describe(profile, http, "gpt-4o")).window == 128_000
    assert (await describe(Profile("https://other.example/v1"), http, "gpt-4o")).window is None


@pytest.mark.parametrize(
    ("api", "cursor", "first", "second"),
    [
        ("anthropic", "after_id", {"data": [{"id": "a"}], "has_more": True, "last_id": "a"}, {"data": [{"id": "b"}]}),
        ("google", "pageToken", {"models": [{"name": "models/a"}], "nextPageToken": "a"}, {"models": [{"name": "b"}]}),
    ],
)
async def test_every_page_is_read_with_the_profiles_headers_and_query(api, cursor, first, second):
    def answer(request):
        assert (request.headers["x-gate"], request.url.params["api-version"]) == ("open", "1")
        return second if request.url.params.get(cursor) == "a" else first

    profile = Profile("http://127.0.0.1:1/v1?api-version=1", api=api, headers={"X-Gate": "open"})

    assert [model.name for model in await list_models(profile, answering(answer))] == ["a", "b"]


@pytest.mark.parametrize(
    ("answer", "words"),
    [
        (httpx.Response(401), "needs an API key"),
        (httpx.Response(307, headers={"location": "http://127.0.0.1:2/v1/models"}), "HTTP 307"),
        (httpx.Response(200, text="<html>"), "did not answer with a list"),
        (httpx.Response(200, json={"error": "Unexpected endpoint"}), "Unexpected endpoint"),
    ],
)
async def test_a_list_that_fails_says_why_and_a_description_is_only_empty(answer, words):
    asked = []
    http = answering(lambda request: asked.append(request.url.port) or answer)

    with pytest.raises(ModelError, match=words):
        await list_models(LOCAL, http)

    assert await describe(LOCAL, http, "m") == Listing("m") and set(asked) == {1}


@pytest.mark.parametrize("junk", [None, -1, True, "nan", {"n_ctx": "x"}])
async def test_fields_of_the_wrong_type_are_not_known(junk):
    keys = "created owned_by context_length pricing architecture capabilities aliases type prompt_text_token_price"
    row = dict.fromkeys(keys.split(), junk) | {"id": "m"}
    http = answering(lambda request: {"data": [junk, row], "models": junk, "parameters": junk, "model_info": junk})

    assert [await describe(LOCAL, http, "m")] == await list_models(LOCAL, http) == [Listing("m")]


async def test_a_description_gives_up_on_a_server_that_never_answers():
    http = httpx.AsyncClient(transport=httpx.MockTransport(lambda request: asyncio.Event().wait()))

    assert await describe(LOCAL, http, "m", seconds=0) == Listing("m")
