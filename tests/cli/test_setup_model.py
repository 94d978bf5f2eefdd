"""The choice of a model, with each hosted provider's address replaced by its stand-in's."""

import asyncio
import io
import os
from dataclasses import replace

import pytest
from aiohttp import web

from crows.app import open_home
from crows.cli.providers import OFFERS, locate
from crows.cli.setup_model import choose_model, put_model
from tests.standins.model import ModelServer, use_tool
from tests.standins.providers.anthropic import Anthropic
from tests.standins.providers.gemini import Gemini
from tests.standins.providers.openai import OpenAI
from tests.standins.providers.openrouter import OpenRouter
from tests.standins.providers.xai import XAI

LABELS = [offer.label for offer in OFFERS]


class Chooser:
    def __init__(self, home, monkeypatch, capsys):
        self.home, self._monkeypatch, self._capsys = home, monkeypatch, capsys
        self.offers = [replace(offer, address=offer.address and "", local=False) for offer in OFFERS]
        self.servers = []

    async def serve(self, label, server):
        self.servers.append(await server.start())
        self.offers[LABELS.index(label)] = replace(OFFERS[LABELS.index(label)], address=server.url)
        return server

    async def __call__(self, *lines, **environ):
        self._monkeypatch.setattr(os, "environ", {"CROWS_HOME": str(self.home), **environ})
        self._monkeypatch.setattr("crows.app.find_home", lambda: self.home)
        self._monkeypatch.setattr("sys.stdin", io.StringIO("".join(f"{line}\n" for line in lines)))
        try:
            return await asyncio.to_thread(choose_model, open_home(), self.offers)
        finally:
            self.out = self._capsys.readouterr().out


@pytest.fixture
async def choose(tmp_path, monkeypatch, capsys):
    yield (chooser := Chooser(tmp_path, monkeypatch, capsys))
    for server in chooser.servers:
        await server.close()


@pytest.mark.parametrize(
    ("number", "label", "standin", "variable", "listed"),
    [
        (2, "OpenAI", OpenAI, "OPENAI_API_KEY", ""),
        (3, "OpenRouter", OpenRouter, "OPENROUTER_API_KEY", "  (1,048,576 tokens; pictures; $0.5 in and $3 out"),
        (6, "Anthropic", Anthropic, "ANTHROPIC_API_KEY", "  (1,000,000 tokens; pictures)"),
        (7, "Google", Gemini, "GOOGLE_API_KEY", "  (1,048,576 tokens)"),
        (8, "xAI", XAI, "XAI_API_KEY", "  (pictures; $3 in and $15 out"),
    ],
)
async def test_a_key_is_found_the_models_are_listed_and_a_tool_is_tried(
    choose, number, label, standin, variable, listed
):
    server = await choose.serve(label, standin())
    server.queue("", use_tool("look_up", word="rook"))

    values = await choose(number, "", server.name, **{variable: server.key})

    assert values == {"base_url": server.url, "api_key": server.key, "name": server.name}
    assert f"{number}. {label} (with the key in {variable})" in choose.out and server.key not in choose.out
    assert f". {server.name}{listed}" in choose.out
    result = server.calls[-1].body["messages"][-1]
    assert result["role"] == "tool" and "A rook is" in str(result["content"])


async def test_a_model_that_cannot_take_a_tools_result_is_not_chosen_and_the_key_need_not_be_pasted_again(choose):
    server = await choose.serve("xAI", XAI())
    server.objection = lambda body: "A rook is" in str(body) and "The template has no such role."

    values = await choose(8, server.key, "", 1)

    assert values == {} and "The template has no such role" in choose.out and "Nothing was saved" in choose.out
    assert "8. xAI (with the key that you gave)" in choose.out


class Hundreds(ModelServer):
    async def _models(self, request):
        rows = [{"id": f"maker-{n % 7}/model-{n}", "created": n + 1} for n in range(400)]
        return web.json_response({"data": rows})


@pytest.mark.parametrize(
    ("answers", "name"),
    [
        ([1], "maker-0/model-399"),
        (["", 16], "maker-6/model-384"),
        (["/nothing", 401, "/MAKER-3 model-1", 2], "maker-3/model-192"),
        (["/model-123", ""], "maker-4/model-123"),
        (["an-alias"], "an-alias"),
    ],
)
async def test_one_of_hundreds_is_picked_by_number_by_search_or_by_name(choose, answers, name):
    await choose.serve("OpenRouter", Hundreds())

    values = await choose(3, "", *answers)

    assert values["name"] == name and len(choose.out.splitlines()) < 100


class Unlisted(ModelServer):
    async def _models(self, request):
        raise web.HTTPNotFound


async def test_a_name_is_typed_where_the_list_fails_and_the_hosts_saved_key_and_headers_are_kept(choose):
    server = await choose.serve("xAI", Unlisted(key="the-saved-key"))
    saved = (
        f'[model]\nbase_url = "{server.url}"\napi_key = "the-saved-key"\nheaders = {{ X-Gate = "g" }}\nwindow = 2000'
    )
    (choose.home / "crows.toml").write_text(saved)

    values = await choose("ten", 5, server.url, "", "", 5, server.url, "", "deployed", XAI_API_KEY="another")

    assert values == {"base_url": server.url, "api_key": server.key, "name": "deployed", "headers": {"X-Gate": "g"}}
    assert "Answer with a number" in choose.out and "cannot be listed" in choose.out


async def test_no_key_is_offered_to_a_host_that_it_is_not_for(choose):
    server = await choose.serve("OpenAI", ModelServer())
    (choose.home / "crows.toml").write_text('[model]\nbase_url = "http://127.0.0.1:1/v1"\napi_key = "saved-key"')

    values = await choose(2, "", "", OPENAI_BASE_URL="http://127.0.0.1:2/v1", OPENAI_API_KEY="exported-key")

    assert values["api_key"] == "" and {call.key for call in server.calls} == {None}
    assert "The environment sets OPENAI_BASE_URL" in choose.out


def test_a_role_with_its_own_key_does_not_follow_the_model_to_another_host():
    earlier = {"base_url": "https://one.example/v1", "api_key": "shared", "name": "big"}
    table = earlier | {"reviewer": {"api_key": "own"}, "triage": {"name": "quick"}}

    put_model(table, new := {"base_url": "https://two.example/v1", "api_key": "new", "name": "other"})

    assert table == new | {"reviewer": earlier | {"api_key": "own"}, "triage": {"name": "quick"}}


@pytest.mark.parametrize(
    ("label", "given", "address"),
    [
        ("Ollama", "0.0.0.0", "http://localhost:11434/v1"),
        ("Ollama", ":8000", "http://localhost:8000/v1"),
        ("Ollama", "[::1]", "http://[::1]:11434/v1"),
        ("Ollama", "https://box.example/", "https://box.example/v1"),
        ("LM Studio", "http://box.example:1234/v1", "http://box.example:1234/v1"),
        ("Anthropic", "https://gate.example/claude", "https://gate.example/claude/v1"),
        ("Google", "https://gate.example", "https://gate.example/v1beta"),
    ],
)
def test_an_address_is_read_as_the_providers_own_programs_read_it(label, given, address):
    offer = OFFERS[LABELS.index(label)]

    assert locate(offer, {offer.address_variable: given}).address == address
