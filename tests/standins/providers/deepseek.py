"""DeepSeek: it thinks unless told not to, and then refuses a forced tool and wants `reasoning_content` back."""

import json
from os.path import commonprefix

from aiohttp import web

from tests.standins.provider import Fault
from tests.standins.providers.service import THOUGHT, Service, first_with_picture, format_of, is_forced

UNREADABLE = "Failed to deserialize the JSON body into the target type"
CACHE_BLOCK = 64


def _thinks(call):
    return call.body.get("thinking") != {"type": "disabled"}


def _shared_start(*calls):
    prompts = [json.dumps([call.body.get("tools", []), call.body["messages"]]) for call in calls]
    return len(commonprefix(prompts))  # noqa: RUF071  (these are not paths)


class DeepSeek(Service):
    NAME, KEY, PATH = "deepseek-v4-flash", "sk-deepseek-stand-in-key", ""
    window = 1_048_576
    sees = False

    def _routes(self):
        models = self._page("/v1/models", lambda: {"object": "list", "data": [self._listing()]})
        return [*super()._routes(), models, web.post("/v1/chat/completions", self._complete)]

    def _listing(self):
        return {"id": self.name, "object": "model", "owned_by": "deepseek"}

    def _wrong_key(self, given):
        return Fault(401, f"Authentication Fails, Your api key: ****{(given or '')[-4:]} is invalid")

    def _refusals(self, call):
        messages = call.body["messages"]
        if (index := first_with_picture(call)) is not None and not self.sees:
            yield Fault(400, f"{UNREADABLE}: messages[{index}]: unknown variant `image_url`, expected `text`")
        for index, message in enumerate(messages):
            if message["role"] == "developer":
                yield Fault(400, f"{UNREADABLE}: messages[{index}].role: unknown variant `developer`")
        if call.body["model"] != self.name:
            yield Fault(400, "Model Not Exist")
        if format_of(call) == "json_schema":
            yield Fault(400, "This response_format type is unavailable now")
        if format_of(call) == "json_object" and "json" not in call.prompt.lower():
            yield Fault(
                400, "Prompt must contain the word 'json' in some form to use 'response_format' of type 'json_object'."
            )
        if _thinks(call) and is_forced(call):
            yield Fault(400, "Thinking mode does not support this tool_choice")
        if _thinks(call) and any(m.get("tool_calls") and m.get("reasoning_content") is None for m in messages):
            yield Fault(400, "The `reasoning_content` in the thinking mode must be passed back to the API.")
        read, limit = self._count_prompt(call), call.limit or 0
        if read + limit > self.window:
            yield Fault(
                400,
                f"This model's maximum context length is {self.window} tokens. However, you requested {read + limit} "
                f"tokens ({read} in the messages, {limit} in the completion). "
                "Please reduce the length of the messages or completion.",
            )

    def _error(self, fault):
        kind = {401: "authentication_error", 402: "unknown_error"}.get(fault.status, "invalid_request_error")
        code = fault.code or "invalid_request_error"
        return {"error": {"message": fault.message, "type": kind, "param": None, "code": code}}

    def _fail(self, fault):
        response = super()._fail(fault)
        response.content_type = "application/octet-stream"
        return response

    def _count_reasoning(self, call):
        return self.hidden_reasoning if _thinks(call) else 0

    def _usage(self, call, tokens):
        shared = max((_shared_start(call, other) for other in self.calls if other is not call), default=0)
        hit = min(shared // 4, tokens.read) // CACHE_BLOCK * CACHE_BLOCK
        return super()._usage(call, tokens) | {
            "prompt_cache_hit_tokens": hit,
            "prompt_cache_miss_tokens": tokens.read - hit,
            "prompt_tokens_details": {"cached_tokens": hit},
        }

    def _mark_call(self, index, seed, name):
        return {"id": f"call_{index:02}_{seed[:24]}", "index": index}

    def _dress(self, call, body, message):
        message["content"] = message.get("content") or ""
        if _thinks(call):
            message.setdefault("reasoning_content", THOUGHT)
