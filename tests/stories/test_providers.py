"""Any provider works with its address, a key and a name, and what it would bill is what crows counts."""

import json

import pytest

from crows.domain.spend.ledger import usage_today
from tests.standins.model import deliver, send_mail, together, use_tool, verdict
from tests.standins.providers.anthropic import Anthropic
from tests.standins.providers.azure import Azure
from tests.standins.providers.deepseek import DeepSeek
from tests.standins.providers.gemini import Gemini
from tests.standins.providers.groq import Groq
from tests.standins.providers.llamacpp import LlamaCpp
from tests.standins.providers.lmstudio import LMStudio
from tests.standins.providers.mistral import Mistral
from tests.standins.providers.ollama import Ollama
from tests.standins.providers.openai import OpenAI
from tests.standins.providers.openrouter import OpenRouter
from tests.standins.providers.xai import XAI


class GeminiCompatible(Gemini):
    async def start(self, port=0):
        await super().start(port)
        self.url = self.compatible_url
        return self


PROVIDERS = [OpenAI, Anthropic, Gemini, GeminiCompatible, XAI, OpenRouter, DeepSeek, Groq, Mistral, Azure]
PROVIDERS += [Ollama, LMStudio, LlamaCpp]


@pytest.mark.parametrize("provider", PROVIDERS)
async def test_a_list_with_a_tool_call_a_revision_and_a_card_is_finished(nest, provider):
    model = await nest.use(provider())
    model.hidden_reasoning, model.sortings = 200, {1: {"owner": "Quill"}, 2: {"owner": "Quill"}}
    await nest.grant_mail()
    saves = together(*(use_tool("write_file", path=path, text="Dates.") for path in ("a.md", "b.md")))
    model.queue("Quill", saves, deliver("The plan."), deliver("The plan, with dates."), task="plan")
    model.queue("Sable", verdict("needs_changes", "Add the dates."), task="plan")
    model.queue("Quill", send_mail("sam@example.com"), task="mail")

    await nest.give("write the plan; mail Sam")
    await nest.wait_for_model()
    [card] = nest.posts("wants to send a mail")
    await nest.press(card, "Approve")

    assert nest.states == ["done", "done"] and len(nest.smtp.mails) == 1
    assert nest.item(1).result.startswith("The plan, with dates.")
    first, second, third = (call.body["messages"] for call in model.calls_by("Quill", "plan"))
    assert second[: len(first)] == first and third[: len(second)] == second, "history only grows at its end"
    last = model.calls_by("Quill", "plan")[-1]
    assert [call["function"]["name"] for call in last.tool_calls] == ["write_file", "write_file", "deliver"]
    assert "b.md" in list(last.tool_results.values())[1] and "Add the dates." in json.dumps(third[-1])
    assert getattr(model, "lost", []) == [], "every signature came back"
    assert usage_today(nest.app.db, nest.clock.now()).tokens == model.billed


@pytest.mark.parametrize("provider", [Anthropic, DeepSeek])
async def test_what_a_provider_wants_back_survives_a_restart_and_another_model_gets_words(nest, provider):
    model = await nest.use(provider())
    model.sortings = {1: {"owner": "Quill"}}
    model.queue("Quill", deliver("First draft."), deliver("Second draft."))
    await nest.give("write the invite")
    await nest.restart()
    await nest.reply("#1 shorter")
    assert nest.item(1).result == "Second draft." and model.calls_by("Quill")[-1].tool_calls

    other = await nest.use(Mistral())
    await nest.reply("#1 warmer")

    [call] = other.calls_by("Quill")
    assert nest.states == ["done"] and call.tool_calls == []
    assert all(words in call.prompt for words in ("Second draft.", "shorter", "warmer"))


async def test_the_providers_own_cost_is_the_one_that_counts(nest):
    model = await nest.use(OpenRouter())
    model.prices = ("0.001", "0.001")

    await nest.give("write the invite")

    assert usage_today(nest.app.db, nest.clock.now()).dollars == pytest.approx(model.billed * 0.001)


async def test_effort_further_fields_and_headers_reach_the_endpoint(nest):
    given = {"reasoning_effort": "low", "extra_body": {"top_p": 0.5}, "headers": {"Authorization": "Bearer by-header"}}
    model = await nest.use(Groq(key="by-header"), model=given)
    nest.environ["OPENAI_API_KEY"] = "not-this-one"
    await nest.restart()

    await nest.give("write the invite")

    assert nest.states == ["done"]
    assert {(call.body["reasoning_effort"], call.body["top_p"]) for call in model.calls} == {("low", 0.5)}
