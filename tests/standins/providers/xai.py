"""xAI: reasoning is billed but left out of `completion_tokens`, errors are flat, and a wrong key is a 400."""

from tests.standins.provider import Fault
from tests.standins.providers.service import CREATED, Service

CODES = {
    400: "Client specified an invalid argument",
    401: "The request does not have valid authentication credentials",
    403: "The caller does not have permission to execute the specified operation",
    404: "Some requested entity was not found",
    429: "Some resource has been exhausted",
}
NOT_WHILE_REASONING = {
    "presence_penalty": "presencePenalty",
    "frequency_penalty": "frequencyPenalty",
    "reasoning_effort": "reasoningEffort",
    "stop": "stop",
}


class XAI(Service):
    NAME, KEY = "grok-4-0709", "xai-stand-in-key"
    window = 256_000
    prices = (30_000, 150_000)  # in and out, in cents for 100 million tokens, which is also ticks for one token

    def _routes(self):
        return [
            *super()._routes(),
            self._page("/v1/language-models", lambda: {"models": [self._details()]}),
            self._page(f"/v1/language-models/{self.name}", self._details),
        ]

    def _listing(self):
        return {"id": self.name, "created": CREATED, "object": "model", "owned_by": "xai"}

    def _details(self):
        return self._listing() | {
            "version": "1.0",
            "aliases": [],
            "input_modalities": ["text", "image"] if self.sees else ["text"],
            "output_modalities": ["text"],
            "prompt_text_token_price": self.prices[0],
            "cached_prompt_text_token_price": self.prices[0] // 4,
            "prompt_image_token_price": self.prices[0],
            "completion_text_token_price": self.prices[1],
        }

    def _wrong_key(self, given):
        if given is None:
            return Fault(401, "No credentials presented.")
        shown = f"{given[:2]}***{given[-2:]}"
        return Fault(400, f"Incorrect API key provided: {shown}. You can obtain an API key from https://console.x.ai.")

    def _refusals(self, call):
        if (model := call.body["model"]) != self.name:
            yield Fault(404, f"The model {model} does not exist or your team does not have access to it.")
        for name, shown in NOT_WHILE_REASONING.items():
            if name in call.body:
                yield Fault(400, f"Argument not supported on this model: {shown}")
        if call.images and not self.sees:
            yield Fault(400, "Invalid request content: Image inputs are not supported by this model.")
        if (read := self._count_prompt(call)) > self.window:
            yield Fault(
                400, f"This model's maximum prompt length is {self.window} but the request contains {read} tokens."
            )

    def _error(self, fault):
        return {"code": CODES.get(fault.status, "Internal error"), "error": fault.message}

    def _usage(self, call, tokens):
        return {
            "prompt_tokens": tokens.read,
            "completion_tokens": tokens.written,
            "total_tokens": tokens.total,
            "prompt_tokens_details": {"text_tokens": tokens.read, "cached_tokens": 0},
            "completion_tokens_details": {"reasoning_tokens": tokens.reasoned},
            "num_sources_used": 0,
            "cost_in_usd_ticks": tokens.read * self.prices[0] + tokens.output * self.prices[1],  # 10**10 to a dollar
        }

    def _dress(self, call, body, message):
        message.update(content=message.get("content") or "", refusal=None)
