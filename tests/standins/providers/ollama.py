"""Ollama: it ignores `tool_choice`, and cuts a long prompt from the front without a word."""

from dataclasses import replace

from aiohttp import web

from tests.standins.provider import Fault
from tests.standins.providers.local import LocalService
from tests.standins.providers.service import CREATED, THOUGHT, Refusal

DETAILS = {"format": "gguf", "family": "qwen3", "parameter_size": "8.2B", "quantization_level": "Q4_K_M"}


class Ollama(LocalService):
    NAME = "qwen3:8b"
    num_ctx = None  # a window that the Modelfile sets, which /api/show then tells; set `window` to match

    def __init__(self, *arguments, **options):
        super().__init__(*arguments, **options)
        self.cut = []  # the calls that the model saw only a part of

    def _routes(self):
        return [
            *super()._routes(),
            self._page("/api/version", lambda: {"version": "0.17.0"}),
            self._page("/api/tags", lambda: {"models": [self._tag()]}),
            self._page("/api/ps", lambda: {"models": [self._tag() | {"context_length": self.window}] * self.loaded}),
            web.post("/api/show", self._show),
        ]

    def _listing(self):
        return {"id": self.name, "object": "model", "created": CREATED, "owned_by": "library"}

    def _tag(self):
        return {"name": self.name, "model": self.name, "size": 5_225_388_164, "details": DETAILS}

    def _has(self, model):
        return self.name in (model, f"{model}:latest")

    async def _show(self, request):
        asked = await request.json()
        if not self._has(model := asked.get("model") or asked.get("name")):
            return self._fail(Refusal(404, body={"error": f"model '{model}' not found"}))
        return web.json_response(
            {
                "parameters": f"{'temperature':30} 0.6" + (f"\n{'num_ctx':30} {self.num_ctx}" if self.num_ctx else ""),
                "details": DETAILS,
                "model_info": {"general.architecture": "qwen3", "qwen3.context_length": self.trained_window},
                "capabilities": ["completion", *["tools"] * self.takes_tools, *["vision"] * self.sees, "thinking"],
            }
        )

    def _refusals(self, call):
        if not self._has(call.body["model"]):
            yield Fault(404, f"model '{call.body['model']}' not found")
        if "tools" in call.body and not self.takes_tools:
            yield Fault(400, f"registry.ollama.ai/library/{self.name} does not support tools")
        if call.images and not self.sees:
            yield Fault(500, "this model is missing data required for image input")

    async def _run(self, call):
        if super()._count_prompt(call) > self.window:
            self.cut.append(call)
        return await super()._run(call)

    def _seen(self, call):
        """The system messages, the last message, and as many before it as fit."""
        messages = call.body["messages"]
        for start in range(len(messages)):
            kept = [message for message in messages[:start] if message["role"] == "system"] + messages[start:]
            seen = replace(call, body=call.body | {"messages": kept})
            if super()._count_prompt(seen) <= self.window:
                break
        return seen

    def _count_prompt(self, call):
        return min(super()._count_prompt(self._seen(call)), self.window)

    def _count_reasoning(self, call):
        return 0 if call.body.get("reasoning_effort") == "none" else self.hidden_reasoning

    def _generate(self, call, answer):
        """`max_completion_tokens` is not read."""
        body = {name: value for name, value in call.body.items() if name != "max_completion_tokens"}
        return super()._generate(replace(call, body=body), answer)

    def _choice(self, call):
        return "auto"

    def _make_up(self, call):
        return super()._make_up(self._seen(call))

    def _mark_call(self, index, seed, name):
        return {"id": f"call_{seed[:8]}", "index": index}

    def _dress(self, call, body, message):
        body["system_fingerprint"] = "fp_ollama"
        message["content"] = message.get("content") or ""
        if self._count_reasoning(call):
            message["reasoning"] = THOUGHT
