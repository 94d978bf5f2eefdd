"""Mistral's free plan: one request a second, no unknown field, short call ids and a strict order of roles."""

import math
import re
from itertools import pairwise

from tests.standins.provider import Fault
from tests.standins.providers.service import CREATED, THOUGHT, Refusal, Service

FIELDS = {"model", "messages", "temperature", "top_p", "max_tokens", "stream", "stop", "random_seed", "n", "metadata"}
FIELDS |= {"response_format", "tools", "tool_choice", "parallel_tool_calls", "presence_penalty", "frequency_penalty"}
FIELDS |= {"prediction", "prompt_mode", "safe_prompt", "reasoning_effort", "logprobs", "top_logprobs"}
MESSAGE_FIELDS = {
    "system": set(),
    "user": set(),
    "assistant": {"tool_calls", "prefix"},
    "tool": {"tool_call_id", "name"},
}
MAY_FOLLOW = {
    "system": {"system", "user", "assistant"},
    "user": {"system", "user", "assistant"},
    "assistant": {"user", "assistant", "tool"},
    "tool": {"assistant", "tool"},
}
TYPES = {
    "1300": "rate_limited",
    "1500": "invalid_model",
    "3051": "invalid_request_invalid_args",
    "3230": "invalid_request_message_order",
    "3280": "invalid_function_call",
}


class Mistral(Service):
    NAME, KEY = "mistral-small-latest", "mistralStandInKey"
    window = 131_072
    gap = 1.0  # the least seconds between two requests, refused ones included
    _last = -math.inf

    def _listing(self):
        able = {"completion_chat": True, "function_calling": self.takes_tools, "vision": self.sees}
        facts = {"capabilities": able, "max_context_length": self.window, "aliases": [], "deprecation": None}
        return {"id": self.name, "object": "model", "created": CREATED, "owned_by": "mistralai", **facts}

    def _wrong_key(self, given):
        return Refusal(401, "Unauthorized", body={"detail": "Unauthorized"})

    def _throttle(self):
        if round(self.now() - self._last, 3) < self.gap:
            return Fault(429, "Rate limit exceeded", "1300")
        self._last = self.now()
        return None

    def _all_refusals(self, call):
        """A call's `type` may be left out, as it is in Mistral's own answers."""
        for message in call.body.get("messages") or []:
            for each in message.get("tool_calls") or []:
                each.setdefault("type", "function")
        return super()._all_refusals(call)

    def _malformed(self, objection):
        if "must be followed by tool messages" in objection:
            return Fault(400, "Not the same number of function calls and responses", "3230")
        return Fault(400, objection)

    def _refusals(self, call):
        body, roles = call.body, [message["role"] for message in call.body["messages"]]
        if details := list(_schema_faults(body)):
            yield Fault(422, {"detail": details})
        if body["model"] != self.name:
            yield Fault(400, f"Invalid model: {body['model']}", "1500")
        for before, role in pairwise(roles):
            if role not in MAY_FOLLOW[before]:
                yield Fault(400, f"Unexpected role '{role}' after role '{before}'", "3230")
        if roles[-1] == "assistant" and not body["messages"][-1].get("prefix"):
            expected = "Expected last role User or Tool (or Assistant with prefix True) for serving"
            yield Fault(400, f"{expected} but got assistant", "3230")
        for each in call.tool_calls:
            if not re.fullmatch(r"[a-zA-Z0-9]{9}", each["id"]):
                yield Fault(
                    400, f"Tool call id was {each['id']} but must be a-z, A-Z, 0-9, with a length of 9.", "3280"
                )
        for used, able, what in (
            (body.get("logprobs"), False, "Logprobs are"),
            (call.images, self.sees, "Image input is"),
            ("tools" in body, self.takes_tools, "Function calling is"),
        ):
            if used and not able:
                yield Fault(400, f"{what} not enabled for this model", "3051")
        if (read := self._count_prompt(call)) > self.window:
            most = f"too large for model with {self.window} maximum context length"
            yield Fault(400, f"Prompt contains {read} tokens and 0 draft tokens, {most}", "3051")

    def _error(self, fault):
        kind = TYPES.get(fault.code, "invalid_request_error")
        return {"object": "error", "message": fault.message, "type": kind, "param": None, "code": fault.code}

    def _usage(self, call, tokens):
        return {"prompt_tokens": tokens.read, "completion_tokens": tokens.output, "total_tokens": tokens.total}

    def _mark_call(self, index, seed, name):
        return {"id": seed[:9], "index": index}

    def _dress(self, call, body, message):
        message["content"] = said = message.get("content") or ""
        for each in message.setdefault("tool_calls", None) or []:
            each.pop("type", None)
        if self.hidden_reasoning:
            thinking = {"type": "thinking", "thinking": [{"type": "text", "text": THOUGHT}], "closed": True}
            message["content"] = [thinking, {"type": "text", "text": said}] if said else [thinking]


def _schema_faults(body):
    yield from _extras(body, FIELDS, ["body"])
    for index, message in enumerate(body["messages"]):
        role, where = message["role"], ["body", "messages", index]
        if role in MESSAGE_FIELDS:
            yield from _extras(message, {"role", "content", *MESSAGE_FIELDS[role]}, [*where, role])
        else:
            said = f"Input tag '{role}' found using 'role' does not match any of the expected tags"
            yield {"type": "union_tag_invalid", "loc": where, "msg": said, "input": message}


def _extras(given, known, where):
    for name in sorted(set(given) - known):
        said = "Extra inputs are not permitted"
        yield {"type": "extra_forbidden", "loc": [*where, name], "msg": said, "input": given[name]}
