"""LM Studio: an error is a bare string, a tool cannot be forced by name, and an unknown address answers 200."""

from aiohttp import web

from tests.standins.provider import Fault
from tests.standins.providers.local import LocalService
from tests.standins.providers.service import THOUGHT, format_of

EMBEDDER = "text-embedding-nomic-embed-text-v1.5"  # it comes with every installation


class LMStudio(LocalService):
    NAME = "qwen/qwen3-8b"

    def _routes(self):
        plain = [{"id": name, "object": "model", "owned_by": "organization_owner"} for name in (self.name, EMBEDDER)]
        embedder = {"id": EMBEDDER, "type": "embeddings", "state": "not-loaded", "max_context_length": 2048}
        return [
            self._page("/v1/models", lambda: {"object": "list", "data": plain}),
            self._page("/api/v0/models", lambda: {"object": "list", "data": [self._details(), embedder]}),
            self._page(f"/api/v0/models/{self.name}", self._details),
            web.route("*", "/{rest:.*}", self._unexpected),
        ]

    def _details(self):
        return {
            "id": self.name,
            "object": "model",
            "type": "vlm" if self.sees else "llm",
            "publisher": "qwen",
            "arch": "qwen3",
            "compatibility_type": "gguf",
            "quantization": "Q4_K_M",
            "state": "loaded" if self.loaded else "not-loaded",
            "max_context_length": self.trained_window,
            **({"loaded_context_length": self.window} if self.loaded else {}),
            **({"capabilities": ["tool_use"]} if self.takes_tools else {}),
        }

    async def _unexpected(self, request):
        said = f"Unexpected endpoint or method. ({request.method} {request.path}). Returning 200 anyway"
        return self._fail(Fault(200, said))

    def _refusals(self, call):
        if isinstance(call.body.get("tool_choice"), dict):
            yield Fault(400, "Invalid tool_choice type: 'object'. Supported string values: none, auto, required")
        if format_of(call) == "json_object":
            yield Fault(400, "'response_format.type' must be 'json_schema' or 'text'")
        if call.body["model"] != self.name and not self.loaded:  # a loaded model answers to any name
            yield Fault(400, f'Invalid model identifier "{call.body["model"]}". Please specify a valid model.')
        if call.images and not self.sees:
            yield Fault(400, "Model does not support images. Please use a model that does.")
        if (read := self._count_prompt(call)) >= self.window:
            self.loaded = True
            yield Fault(
                400,
                "The number of tokens to keep from the initial prompt is greater than the context length "
                f"(n_keep: {read}>= n_ctx: {self.window}). Try to load the model with a larger context length, "
                "or provide a shorter input.",
            )

    def _error(self, fault):
        return {"error": fault.message}

    def _mark_call(self, index, seed, name):
        return {"id": str(int(seed, 16))[:9]}

    def _dress(self, call, body, message):
        body.update(stats={}, system_fingerprint=self.name)
        body["choices"][0]["logprobs"] = None
        message["content"] = message.get("content") or ""
        message.setdefault("tool_calls", [])
        if self.hidden_reasoning:
            message.setdefault("reasoning_content", THOUGHT)
