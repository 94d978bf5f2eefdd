"""llama.cpp's server with one slot: any model's name will do, and some of what it cannot do is a 500."""

from tests.standins.provider import Fault
from tests.standins.providers.local import LocalService
from tests.standins.providers.service import CREATED, THOUGHT, Refusal

TYPES = {400: "invalid_request_error", 401: "authentication_error", 404: "not_found_error", 503: "unavailable_error"}


class LlamaCpp(LocalService):
    NAME = "Qwen3-8B-Q4_K_M.gguf"
    loading = False  # every address answers 503 meanwhile

    def _routes(self):
        return [
            *super()._routes(),
            self._page("/props", self._props),
            self._page("/health", lambda: {"status": "ok"}),
        ]

    def _listing(self):
        meta = {"n_vocab": 151_936, "n_ctx_train": self.trained_window, "n_params": 8_190_735_360}
        return {"id": self.name, "object": "model", "created": CREATED, "owned_by": "llamacpp", "meta": meta}

    def _props(self):
        return {
            "default_generation_settings": {"params": {"n_predict": -1, "temperature": 0.8}, "n_ctx": self.window},
            "total_slots": 1,
            "model_alias": self.name,
            "model_path": f"models/{self.name}",
            "modalities": {"vision": self.sees, "audio": False},
        }

    def _check_key(self, request):
        return Fault(503, "Loading model") if self.loading else super()._check_key(request)

    def _refusals(self, call):
        if "tools" in call.body and not self.takes_tools:
            yield Fault(500, "tools param requires --jinja flag")
        if call.images and not self.sees:
            hint = "hint: if this is unexpected, you may need to provide the mmproj"
            yield Fault(500, f"image input is not supported - {hint}")
        if (read := self._count_prompt(call)) >= self.window:
            said = (
                f"request ({read} tokens) exceeds the available context size ({self.window} tokens), try increasing it"
            )
            error = {"code": 400, "message": said, "type": "exceed_context_size_error"}
            yield Refusal(400, said, body={"error": error | {"n_prompt_tokens": read, "n_ctx": self.window}})

    def _error(self, fault):
        kind = TYPES.get(fault.status, "server_error")
        return {"error": {"code": fault.status, "message": fault.message, "type": kind}}

    def _choice(self, call):
        """A tool that is forced by name is not forced at all."""
        choice = super()._choice(call)
        return choice if isinstance(choice, str) else "auto"

    def _count_reasoning(self, call):
        return self.hidden_reasoning if call.body.get("chat_template_kwargs", {}).get("enable_thinking", True) else 0

    def _mark_call(self, index, seed, name):
        return {"id": seed[:32]}

    def _dress(self, call, body, message):
        message["content"] = message.get("content") or ""
        if self._count_reasoning(call):
            message.setdefault("reasoning_content", THOUGHT)
