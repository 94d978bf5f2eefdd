"""OpenRouter: it wraps the errors of the provider behind it, gives the real cost, and wants its reasoning back."""

import json
from dataclasses import replace

from tests.standins.provider import Fault
from tests.standins.providers.service import CREATED, THOUGHT, Refusal, Service, is_forced

PARAMETERS = ("max_tokens", "temperature", "reasoning", "response_format", "structured_outputs", "tools", "tool_choice")
ROUTING = "To learn more about provider routing, visit: https://openrouter.ai/docs/guides/routing/provider-selection"
UPSTREAM = "Google AI Studio"


def own_error(status, message):
    """An error of OpenRouter itself, such as a 402. A plain `Fault` is the upstream provider's, and comes wrapped."""
    return Refusal(status, message, body={"error": {"message": message, "code": status}})


class OpenRouter(Service):
    NAME, KEY, PATH = "google/gemini-3-flash-preview", "sk-or-v1-stand-in-key", "/api/v1"
    window = 1_048_576
    prices = ("0.0000005", "0.000003")  # dollars for one token, in and out
    unsupported = ()  # the PARAMETERS that no endpoint of the model takes
    fails_with_200 = False  # an upstream fault comes after the status has been sent
    own_key = False  # the upstream provider bills the user, so `cost` is 0

    def __init__(self, *arguments, **options):
        super().__init__(*arguments, **options)
        self._signatures = {}  # the id of an answer's first call -> its reasoning_details

    def _routes(self):
        return [
            self._page("/api/v1/models", lambda: {"data": [self._listing()]}, public=True),
            self._page("/api/v1/key", lambda: {"data": {"limit": None, "usage": 0, "is_free_tier": False}}),
        ]

    def _parameters(self):
        return [
            name for name in PARAMETERS if name not in self.unsupported and (self.takes_tools or "tool" not in name)
        ]

    def _listing(self):
        inputs = ["text", "image"] if self.sees else ["text"]
        return {
            "id": self.name,
            "name": self.name,
            "created": CREATED,
            "context_length": self.window,
            "architecture": {
                "modality": f"{'+'.join(inputs)}->text",
                "input_modalities": inputs,
                "output_modalities": ["text"],
            },
            "pricing": {"prompt": self.prices[0], "completion": self.prices[1], "request": "0"},
            "top_provider": {"context_length": self.window, "max_completion_tokens": 65_535, "is_moderated": False},
            "supported_parameters": self._parameters(),
        }

    def _wrong_key(self, given):
        return own_error(401, "User not found." if given else "No auth credentials found")

    def _refusals(self, call):
        body, taken = call.body, self._parameters()
        if body["model"] != self.name:
            yield own_error(400, f"{body['model']} is not a valid model ID")
        if "tools" in body and "tools" not in taken:
            yield own_error(404, f"No endpoints found that support tool use. {ROUTING}")
        if is_forced(call) and "tool_choice" not in taken:
            yield own_error(404, f"No endpoints found that support the provided 'tool_choice' value. {ROUTING}")
        if call.images and not self.sees:
            yield own_error(404, "No endpoints found that support image input")
        if body.get("provider", {}).get("require_parameters") and set(body) & {*PARAMETERS, "logprobs"} - set(taken):
            yield own_error(404, f"No endpoints found that can handle the requested parameters. {ROUTING}")
        read, limit = self._count_prompt(call), call.limit or 0
        if read + limit > self.window:
            yield own_error(
                400,
                f"This endpoint's maximum context length is {self.window} tokens. However, you requested about "
                f"{read + limit} tokens ({read} of text input, {limit} in the output).",
            )
        yield from self._signature_faults(body["messages"])

    def _signature_faults(self, messages):
        """Signatures are needed only since the user last spoke, but none may be altered."""
        turn = max((index for index, message in enumerate(messages) if message["role"] == "user"), default=0)
        for index, message in enumerate(messages):
            if calls := message.get("tool_calls"):
                details = message.get("reasoning_details")
                if details and details != self._signatures.get(calls[0]["id"]):
                    yield Fault(400, "Corrupted thought signature.")
                if not details and index > turn:
                    yield Fault(
                        400,
                        "Gemini models require OpenRouter reasoning details to be preserved in each request. "
                        "Upstream error: Function call is missing a thought_signature in functionCall parts.",
                    )

    def _error(self, fault):
        raw = json.dumps({"error": {"code": fault.status, "message": fault.message}}, indent=2)
        metadata = {"raw": fault.message if fault.status == 429 else raw, "provider_name": UPSTREAM}
        error = {"message": "Provider returned error", "code": fault.status, "metadata": metadata}
        return {"error": error, "user_id": "user_stand_in"}

    def _fail(self, fault):
        if self.fails_with_200 and not isinstance(fault, Refusal):
            fault = Refusal(200, body=self._error(fault))
        return super()._fail(fault)

    def _make_up(self, call):
        heeded = {name: value for name, value in call.body.items() if name not in self.unsupported}
        return super()._make_up(replace(call, body=heeded))

    def _usage(self, call, tokens):
        cost = tokens.read * float(self.prices[0]) + tokens.output * float(self.prices[1])
        return super()._usage(call, tokens) | {
            "cost": 0 if self.own_key else cost,
            "is_byok": self.own_key,
            "cost_details": {"upstream_inference_cost": cost if self.own_key else None},
            "prompt_tokens_details": {"cached_tokens": 0},
            "completion_tokens_details": {"reasoning_tokens": tokens.reasoned},
        }

    def _mark_call(self, index, seed, name):
        return {"id": f"tool_{name}_{seed[:20]}", "index": index}

    def _dress(self, call, body, message):
        body["provider"] = UPSTREAM
        body["choices"][0]["logprobs"] = None
        reasoning = THOUGHT if self.hidden_reasoning else None
        message.update(content=message.get("content") or "", refusal=None, reasoning=reasoning)
        if calls := message.get("tool_calls"):
            first = calls[0]["id"]
            sealed = {"type": "reasoning.encrypted", "data": first.encode().hex(), "format": "google-gemini-v1"}
            message["reasoning_details"] = self._signatures[first] = [sealed | {"id": first, "index": 0}]
