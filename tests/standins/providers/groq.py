"""Groq's free plan: few tokens a minute, the answer's limit counted among them, and a bad generation is a 400."""

import json
import math

from tests.standins.chat_requests import KNOWN_FIELDS
from tests.standins.provider import Fault, Move, Raw, Together
from tests.standins.providers.service import CREATED, THOUGHT, Refusal, Service, first_with_picture, is_forced

FIELDS = KNOWN_FIELDS | {"top_p", "stop", "seed", "n", "user", "stream", "service_tier", "include_reasoning"}
FIELDS |= {"reasoning_effort", "reasoning_format", "presence_penalty", "frequency_penalty"}
MESSAGE_FIELDS = {"assistant": {"tool_calls", "reasoning"}, "tool": {"tool_call_id"}}
UPGRADE = "Need more tokens? Upgrade to Dev Tier today at https://console.groq.com/settings/billing"


def tool_use_failed(message="Failed to call a function. Please adjust your prompt.", generation='{"name": "del'):
    """One bad generation, to be queued like any answer. It says nothing about the model's support for tools."""
    error = {"message": message, "type": "invalid_request_error", "code": "tool_use_failed"}
    return Refusal(400, message, "tool_use_failed", body={"error": error | {"failed_generation": generation}})


class Allowance:
    """What has been used of a limit by the minute, which comes back evenly."""

    def __init__(self):
        self.used, self._at = 0, None

    def refill(self, limit, now):
        self.used = max(0, self.used - (now - (self._at or now)) * limit / 60)
        self._at = now


class Groq(Service):
    NAME, KEY, PATH = "openai/gpt-oss-120b", "gsk_stand_in_key", "/openai/v1"
    window = 131_072
    sees = False
    tokens_a_minute = 8_000
    requests_a_minute = 30

    def __init__(self, *arguments, **options):
        super().__init__(*arguments, **options)
        self._tokens, self._requests = Allowance(), Allowance()
        self._counted = 0  # how much of `billed` is in the allowance

    def _listing(self):
        facts = {"active": True, "context_window": self.window, "public_apps": None, "max_completion_tokens": 65_536}
        return {"id": self.name, "object": "model", "created": CREATED, "owned_by": "OpenAI", **facts}

    def _refusals(self, call):
        body = call.body
        for name in sorted(set(body) - FIELDS):
            yield Fault(400, f"property '{name}' is unsupported")
        for index, message in enumerate(body["messages"]):
            role, where = message["role"], f"'messages.{index}'"
            for name in sorted(set(message) - {"role", "content", "name", *MESSAGE_FIELDS.get(role, ())}):
                rule = f"({where} : property '{name}' is unsupported)"
                yield Fault(400, f"{where} : for 'role:{role}' the following must be satisfied[{rule}]")
        if body["model"] != self.name:
            missing = f"The model `{body['model']}` does not exist or you do not have access to it."
            yield Fault(404, missing, "model_not_found")
        if (index := first_with_picture(call)) is not None and not self.sees:
            yield Fault(400, f"messages[{index}].content must be a string")
        if body.get("logprobs"):
            yield Fault(400, "`logprobs` is not supported with this model")
        if "tools" in body and not self.takes_tools:
            yield Fault(400, "`tool calling` is not supported with this model")
        if "tools" in body and "response_format" in body:
            yield Fault(400, "json mode cannot be combined with tool/function calling")
        read = self._count_prompt(call)
        yield from self._limits(read + (call.limit or 0))
        if read > self.window:
            yield Fault(400, "Please reduce the length of the messages or completion.", "context_length_exceeded")

    def _limits(self, wanted):
        self._catch_up()
        who = f"for model `{self.name}` in organization `org_stand_in` service tier `on_demand`"
        if wanted > self.tokens_a_minute:
            figures = f"tokens per minute (TPM): Limit {self.tokens_a_minute}, Requested {wanted}"
            advice = "please reduce your message size and try again."
            yield _limited(413, f"Request too large {who} on {figures}, {advice}", "tokens", {})
        for kind, allowance, limit, asked in (
            ("requests", self._requests, self.requests_a_minute, 1),
            ("tokens", self._tokens, self.tokens_a_minute, wanted),
        ):
            if (wait := round((allowance.used + asked - limit) * 60 / limit, 3)) > 0:
                figures = f"({kind[0].upper()}PM): Limit {limit}, Used {allowance.used:.0f}, Requested {asked}"
                shown = f"{wait:g}s" if wait >= 1 else f"{wait * 1000:g}ms"
                message = f"Rate limit reached {who} on {kind} per minute {figures}. Please try again in {shown}."
                yield _limited(429, message, kind, {"retry-after": str(math.ceil(wait))})

    def _catch_up(self):
        self._tokens.used += self.billed - self._counted
        self._counted = self.billed
        self._tokens.refill(self.tokens_a_minute, self.now())
        self._requests.refill(self.requests_a_minute, self.now())

    async def _run(self, call):
        self._requests.used += 1
        return await super()._run(call)

    async def _complete(self, request):
        response = await super()._complete(request)
        self._catch_up()
        used, limit = self._tokens.used, self.tokens_a_minute
        response.headers["x-ratelimit-limit-tokens"] = str(limit)
        response.headers["x-ratelimit-remaining-tokens"] = f"{max(0, limit - used):.0f}"
        response.headers["x-ratelimit-reset-tokens"] = f"{used * 60 / limit:.2f}s"
        return response

    def _next_scripted(self, call):
        """Groq checks a generation before it hands it over."""
        answer = super()._next_scripted(call)
        if isinstance(answer, Raw) and answer.finish_reason == "stop" and is_forced(call):
            said = answer.message.get("content")
            return tool_use_failed("Tool choice is required, but model did not call a tool", said)
        for move in answer.moves if isinstance(answer, Together) else [answer]:
            if isinstance(move, Move) and "tools" in call.body and move.name not in call.schemas:
                cause = f"attempted to call tool '{move.name}' which was not in request.tools"
                generation = json.dumps({"name": move.name, "arguments": move.fields})
                return tool_use_failed(f"Tool call validation failed: {cause}", generation)
        return answer

    def _usage(self, call, tokens):
        return super()._usage(call, tokens) | {"queue_time": 0.005, "prompt_time": 0.014, "total_time": 0.125}

    def _mark_call(self, index, seed, name):
        return {"id": f"fc_{seed[:8]}-{seed[8:12]}-{seed[12:16]}-{seed[16:20]}-{seed[20:32]}"}

    def _dress(self, call, body, message):
        body.update(service_tier="on_demand", usage_breakdown=None, x_groq={"id": "req_stand_in"})
        message["reasoning"] = message.pop("reasoning_content", THOUGHT)
        if message.get("content") is None:
            message.pop("content", None)


def _limited(status, message, kind, headers):
    error = {"message": f"{message} {UPGRADE}", "type": kind, "code": "rate_limit_exceeded"}
    return Refusal(status, message, "rate_limit_exceeded", headers, {"error": error})
