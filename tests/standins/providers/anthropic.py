"""Anthropic's Messages API. Its model thinks unasked, binds its thinking to the conversation, and cannot be forced."""

import json
import re

from aiohttp import web

from tests.standins.providers.own_api import (
    Objection,
    OwnApi,
    bearer,
    digest,
    function,
    json_format,
    picture,
    tool_call,
)

FIELDS = {"model", "max_tokens", "messages", "system", "tools", "tool_choice", "thinking", "output_config", "stream"}
FIELDS |= {"temperature", "top_p", "top_k", "stop_sequences", "metadata", "service_tier", "cache_control"}
ERROR_TYPES = {
    400: "invalid_request_error",
    401: "authentication_error",
    402: "billing_error",
    403: "permission_error",
    404: "not_found_error",
    413: "request_too_large",
    429: "rate_limit_error",
    529: "overloaded_error",
}
STOP_REASONS = {"stop": "end_turn", "tool_calls": "tool_use", "length": "max_tokens", "content_filter": "refusal"}
BINDING_BETA = "thinking-binding-controls-2026-08-01"
THINKING = ("thinking", "redacted_thinking")


def _key(request):
    return request.headers.get("x-api-key") or bearer(request)


def _blocks(content):
    return [{"type": "text", "text": content}] if isinstance(content, str) else content or []


def _prompt(sent, messages):
    """The blocks in the order that the cache sees them."""
    said = [block for message in messages for block in _blocks(message["content"])]
    return [*sent.get("tools", []), *_blocks(sent.get("system")), *said]


def _plain(blocks):
    return [{name: value for name, value in block.items() if name != "cache_control"} for block in blocks]


def _binding(sent, messages):
    return digest([block for block in _plain(_prompt(sent, messages)) if block.get("type") not in THINKING])


def _check_format(schema):
    if schema.get("type") == "object" and schema.get("additionalProperties") is not False:
        raise Objection("output_config.format.schema: For 'object' type, 'additionalProperties' must be set to false")
    for word in {"minimum", "maximum", "maxItems"} & set(schema):
        raise Objection(f"output_config.format.schema: For '{schema['type']}' type, property '{word}' is not supported")
    for inner in (*schema.get("properties", {}).values(), *schema.get("anyOf", []), schema.get("items")):
        if inner:
            _check_format(inner)


class Anthropic(OwnApi):
    path = "/anthropic"

    def __init__(self):
        super().__init__("claude-sonnet-5-5", "sk-ant-api03-stand-in", window=1_000_000, most_output=128_000)
        self.old = False  # it then thinks only on a budget, takes no format, and can be forced while it does not think
        self.redacts = False  # some of its thinking

    def routes(self):
        return [
            web.post("/anthropic/v1/messages", self._completing(_key, self._translate)),
            web.get("/anthropic/v1/models", self._listing(_key, self._describe)),
            web.get("/anthropic/v1/models/{model}", self._listing(_key, self._describe)),
        ]

    def _describe(self, name):
        if name is None:
            rows = [self._describe(name) for name in self.names]
            return {"data": rows, "has_more": False, "first_id": self.names[0], "last_id": self.names[-1]}
        new = {"supported": not self.old}
        return {
            "type": "model",
            "id": name,
            "display_name": name.replace("-", " ").title(),
            "created_at": "2026-09-01T00:00:00Z",
            "lifecycle": "active",
            "max_input_tokens": self.window,
            "max_tokens": self.most_output,
            "capabilities": {"image_input": {"supported": True}, "structured_outputs": new, "effort": new},
        }

    def _bad_key(self, key):
        return Objection("invalid x-api-key" if key else "x-api-key header is required", 401)

    def _no_model(self, name):
        return Objection(f"model: {name}", 404)

    def _too_long(self, tokens):
        return Objection(f"prompt is too long: {tokens} tokens > {self.window} maximum")

    def _fail(self, fault):
        error = {"type": ERROR_TYPES.get(fault.status, "api_error"), "message": fault.message}
        body = {"type": "error", "error": error, "request_id": "req_011"}
        return web.json_response(body, status=fault.status, headers=fault.headers)

    def _translate(self, sent, request):
        self._check_settings(sent, request.headers.get("anthropic-version"))
        self._check_thinking(sent, request.headers.get("anthropic-beta", ""))
        system = "\n\n".join(block["text"] for block in _blocks(sent.get("system")))
        shape = sent.get("output_config", {}).get("format")
        choice = sent.get("tool_choice", {}).get("type")
        return {
            "messages": [{"role": "system", "content": system}] * bool(system) + list(self._messages(sent["messages"])),
            "max_tokens": sent["max_tokens"],
            "temperature": sent.get("temperature"),
            "tools": [self._tool(index, tool) for index, tool in enumerate(sent.get("tools", []))] or None,
            "tool_choice": "required" if choice in ("any", "tool") else choice,
            "response_format": shape and json_format(shape["schema"]),
        }

    def _check_settings(self, sent, version):
        if not version:
            raise Objection("anthropic-version: header is required")
        for name in set(sent) - FIELDS:
            raise Objection(f"{name}: Extra inputs are not permitted")
        for name in {"max_tokens", "messages"} - set(sent):
            raise Objection(f"{name}: Field required")
        if sent["max_tokens"] > self.most_output:
            most = f"{self.most_output}, which is the maximum allowed number of output tokens for {sent['model']}"
            raise Objection(f"max_tokens: {sent['max_tokens']} > {most}")
        if "temperature" in sent and (version >= "2026-10-21" or not self.old):
            raise Objection("`temperature` is deprecated for this model.")
        if (marked := sum("cache_control" in block for block in _prompt(sent, sent["messages"]))) > 4:
            raise Objection(f"A maximum of 4 blocks with cache_control may be provided. Found {marked}.")
        thinking, output = sent.get("thinking", {}), sent.get("output_config", {})
        forced, kind = sent.get("tool_choice", {}).get("type") in ("any", "tool"), thinking.get("type")
        if not self.old and forced:
            raise Objection('tool_choice: type "tool" and "any" are not supported for this model.')
        if not self.old and kind in ("enabled", "disabled"):
            advice = 'Use "thinking.type.adaptive" and "output_config.effort" to control thinking behavior.'
            raise Objection(f'"thinking.type.{kind}" is not supported for this model. {advice}')
        if self.old and kind == "adaptive":
            raise Objection("adaptive thinking is not supported on this model")
        if self.old and "effort" in output:
            raise Objection("This model does not support the effort parameter.")
        if self.old and "format" in output:
            raise Objection(f"'{sent['model']}' does not support output format.")
        if kind == "enabled" and forced:
            raise Objection("Thinking may not be enabled when tool_choice forces tool use.")
        if kind == "enabled" and thinking["budget_tokens"] >= sent["max_tokens"]:
            raise Objection("`max_tokens` must be greater than `thinking.budget_tokens`.")
        if "format" in output:
            _check_format(output["format"]["schema"])

    def _check_thinking(self, sent, betas):
        drops = sent.get("thinking", {}).get("block_binding", {}).get("prefix_mismatch_behavior") == "drop_block"
        if drops and BINDING_BETA not in betas:
            raise Objection("thinking.adaptive.block_binding: Extra inputs are not permitted")
        unsigned = []
        for index, message in enumerate(sent["messages"]):
            blocks = _blocks(message["content"])
            for place, block in enumerate(blocks):
                if block["type"] not in THINKING:
                    continue
                field = "signature" if block["type"] == "thinking" else "data"
                invalid = f"messages.{index}.content.{place}: Invalid `{field}` in `{block['type']}` block"
                thought, binding = self.signatures.get(block[field], (None, None))
                if thought != (place, block.get("thinking")):
                    raise Objection(invalid)
                if not (self.old or drops) and binding != _binding(sent, sent["messages"][:index]):
                    raise Objection(f"{invalid}. The block is bound to a different conversation.")
            if blocks and blocks[0]["type"] not in THINKING:
                unsigned += [block["id"] for block in blocks if block["type"] == "tool_use"]
        self._note_unsigned(unsigned)

    def _tool(self, index, tool):
        schema, where = tool["input_schema"], f"tools.{index}.custom.input_schema"
        if schema.get("type") != "object":
            raise Objection(f"{where}.type: Input should be 'object'")
        if {"oneOf", "allOf", "anyOf"} & set(schema):
            raise Objection(f"{where}: input_schema does not support oneOf, allOf, or anyOf at the top level")
        return function(tool["name"], tool.get("description"), schema)

    def _messages(self, messages):
        if not messages:
            raise Objection("messages: at least one message is required")
        if messages[-1]["role"] == "assistant" and not self.old:
            advice = "The conversation must end with a user message."
            raise Objection(f"This model does not support assistant message prefill. {advice}")
        waiting, used = [], set()
        for index, message in enumerate(messages):
            if not (blocks := _blocks(message["content"])):
                raise Objection(f"messages.{index}: {message['role']} messages must have non-empty content")
            if missing := set(waiting) - {block.get("tool_use_id") for block in blocks[: len(waiting)]}:
                found = "`tool_use` ids were found without `tool_result` blocks immediately after"
                raise Objection(f"messages.{index - 1}: {found}: {', '.join(missing)}.")
            content, calls = [], []
            for place, block in enumerate(blocks):
                where = f"messages.{index}.content.{place}"
                match block:
                    case {"type": "text", "text": text} if not text.strip():
                        raise Objection("messages: text content blocks must contain non-whitespace text")
                    case {"type": "text", "text": text}:
                        content.append({"type": "text", "text": text})
                    case {"type": "image", "source": {"type": "base64", "media_type": media_type, "data": data}}:
                        content.append(picture(media_type, data))
                    case {"type": "tool_use", "id": call_id} if not re.fullmatch(r"[a-zA-Z0-9_-]+", call_id):
                        raise Objection(f"{where}.tool_use.id: String should match pattern '^[a-zA-Z0-9_-]+$'")
                    case {"type": "tool_use", "id": call_id} if call_id in used:
                        raise Objection(f"{where}: `tool_use` ids must be unique")
                    case {"type": "tool_use", "id": call_id, "name": name, "input": dict(arguments)}:
                        used.add(call_id)
                        calls.append(tool_call(call_id, name, json.dumps(arguments)))
                    case {"type": "tool_result", "tool_use_id": call_id}:
                        result = "".join(inner["text"] for inner in _blocks(block.get("content")))
                        yield {"role": "tool", "tool_call_id": call_id, "content": result}
                    case {"type": kind} if kind not in THINKING:
                        raise Objection(f"{where}: Input tag '{kind}' does not match any of the expected tags")
            if content or calls:
                yield {"role": message["role"], "content": content or None} | ({"tool_calls": calls} if calls else {})
            waiting = [call["id"] for call in calls]

    def _succeed(self, call, answer):
        (answer, tokens), sent = self._generate(call, answer), call.body.sent
        calls, content = answer.message.get("tool_calls") or [], []
        if not self.old or sent.get("thinking", {}).get("type") == "enabled":
            binding = _binding(sent, sent["messages"])
            shown = sent.get("thinking", {}).get("display") != "omitted"
            thought = answer.message.get("reasoning_content", "Let me think.") * shown
            signature = self._sign(((0, thought), binding), calls)
            content.append({"type": "thinking", "thinking": thought, "signature": signature})
            if self.redacts:
                content.append({"type": "redacted_thinking", "data": self._sign(((1, None), binding))})
        if said := answer.message.get("content"):
            content.append({"type": "text", "text": said})
        for one in calls:
            name, arguments = one["function"]["name"], json.loads(one["function"]["arguments"])
            content.append({"type": "tool_use", "id": one["id"], "name": name, "input": arguments})
        prompt = _prompt(sent, sent["messages"])
        breakpoints = [place for place, block in enumerate(prompt) if "cache_control" in block]
        read, written = self._cache(_plain(prompt), tokens.read, breakpoints)
        usage = {"cache_read_input_tokens": read, "cache_creation_input_tokens": written}
        usage |= {"input_tokens": tokens.read - read - written, "output_tokens": tokens.output}
        body = {"id": f"msg_{len(self.calls)}", "type": "message", "role": "assistant", "model": sent["model"]}
        stop = {"stop_reason": STOP_REASONS[answer.finish_reason], "stop_sequence": None}
        return web.json_response(body | stop | {"content": content, "usage": usage})
