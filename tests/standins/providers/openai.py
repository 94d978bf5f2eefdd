"""OpenAI's Responses API and its chat completions, with a reasoning model that takes tools only on the first."""

from aiohttp import web

from tests.standins.providers.own_api import Objection, OwnApi, bearer, function, tool_call

FIELDS = {"model", "input", "instructions", "tools", "tool_choice", "parallel_tool_calls", "text", "reasoning"}
FIELDS |= {"max_output_tokens", "temperature", "top_p", "store", "include", "stream", "metadata", "service_tier"}
FIELDS |= {"prompt_cache_key", "prompt_cache_options", "prompt_cache_retention", "safety_identifier", "truncation"}
ENCRYPTED = "reasoning.encrypted_content"
MOST_TOOLS = 128
INCOMPLETE = {"length": "max_output_tokens"}


def _unsupported(name, advice=""):
    message = f"Unsupported parameter: '{name}' is not supported with this model. {advice}".rstrip()
    return Objection(message, code="unsupported_parameter")


def _check_tools(functions):
    if (count := len(functions)) > MOST_TOOLS:
        expected = f"Expected an array with maximum length {MOST_TOOLS}, but got an array with length {count} instead."
        raise Objection(f"Invalid 'tools': array too long. {expected}", code="array_above_max_length")
    for one in functions:
        schema, invalid = one.get("parameters", {}), f"Invalid schema for function '{one['name']}'"
        if schema.get("type") != "object" or {"oneOf", "anyOf", "allOf", "enum", "not"} & set(schema):
            rule = "schema must have type 'object' and not have 'oneOf'/'anyOf'/'allOf'/'enum'/'not' at the top level."
            raise Objection(f"{invalid}: {rule}", code="invalid_function_parameters")
        if "properties" not in schema:
            rule = "In context=(), object schema missing properties."
            raise Objection(f"{invalid}: {rule}", code="invalid_function_parameters")


def _content(item):
    if isinstance(item["content"], str):
        return item["content"]
    parts, own = [], "output_text" if item["role"] == "assistant" else "input_text"
    for part in item["content"]:
        if part["type"] == "input_image":
            parts.append({"type": "image_url", "image_url": {"url": part["image_url"]}})
        elif part["type"] == own:
            parts.append({"type": "text", "text": part["text"]})
        else:
            raise Objection(f"Invalid value: '{part['type']}'. Supported values are: '{own}'.", code="invalid_value")
    return parts


class OpenAI(OwnApi):
    path = "/v1"

    def __init__(self):
        super().__init__("gpt-6-luna", "sk-proj-stand-in", window=922_000, most_output=128_000)
        self.old = False  # it then does not reason, and takes a temperature, `max_tokens`, and tools anywhere

    def routes(self):
        return [
            web.post("/v1/responses", self._completing(bearer, self._translate)),
            web.post("/v1/chat/completions", self._completing(bearer, self._translate_chat)),
            web.get("/v1/models", self._listing(bearer, self._describe)),
            web.get("/v1/models/{model}", self._listing(bearer, self._describe)),
        ]

    def _describe(self, name):
        """It says nothing of a model's window, or of what kind of model it is."""
        if name is None:
            return {"object": "list", "data": [*map(self._describe, ["text-embedding-3-small", *self.names])]}
        return {"id": name, "object": "model", "created": 1_790_000_000, "owned_by": "system"}

    def _bad_key(self, key):
        if key:
            return Objection(f"Incorrect API key provided: {key[:8]}***{key[-4:]}.", 401, "invalid_api_key")
        return Objection("Missing bearer or basic authentication in header", 401)

    def _no_model(self, name):
        return Objection(f"The model `{name}` does not exist or you do not have access to it.", 404, "model_not_found")

    def _too_long(self, tokens):
        """As the Responses API says it, with no figure."""
        message = "Your input exceeds the context window of this model. Please adjust your input and try again."
        return Objection(message, code="context_length_exceeded")

    def _fail(self, fault):
        kind = "server_error" if fault.status >= 500 else "tokens" if fault.status == 429 else "invalid_request_error"
        error = {"message": fault.message, "type": kind, "param": None, "code": fault.code}
        return web.json_response({"error": error}, status=fault.status, headers=fault.headers)

    def _translate_chat(self, sent, request):
        reasons = not self.old and sent.get("reasoning_effort") != "none"
        if not self.old and "max_tokens" in sent:
            raise _unsupported("max_tokens", "Use 'max_completion_tokens' instead.")
        if reasons and sent.get("temperature", 1) != 1:
            value = f"'temperature' does not support {sent['temperature']} with this model"
            raise Objection(f"Unsupported value: {value}. Only the default (1) value is supported.")
        if reasons and sent.get("logprobs"):
            raise _unsupported("logprobs")
        if reasons and "tools" in sent:
            raise Objection(
                f"Function tools with reasoning_effort are not supported for {sent['model']} in /v1/chat/completions."
                " To use function tools, use /v1/responses or set reasoning_effort to 'none'."
            )
        if (limit := sent.get("max_completion_tokens", sent.get("max_tokens", 0))) > self.most_output:
            most = f"This model supports at most {self.most_output} completion tokens, whereas you provided {limit}."
            raise Objection(f"max_tokens is too large: {limit}. {most}", code="invalid_value")
        _check_tools([tool["function"] for tool in sent.get("tools", [])])
        if (tokens := self._count_body(sent)) > self.window:
            message = f"Input tokens exceed the configured limit of {self.window} tokens. Your messages resulted in"
            advice = "Please reduce the length of the messages."
            raise Objection(f"{message} {tokens} tokens. {advice}", code="context_length_exceeded")
        return sent | dict.fromkeys(["store", "stream", "service_tier"] + ["reasoning_effort"] * (not self.old))

    def _translate(self, sent, request):
        for name in set(sent) - FIELDS:
            raise Objection(f"Unknown parameter: '{name}'.", code="unknown_parameter")
        effort = sent.get("reasoning", {}).get("effort")
        if not self.old and effort != "none" and "temperature" in sent:
            raise _unsupported("temperature")
        if self.old and effort:
            raise _unsupported("reasoning.effort")
        if self.old and ENCRYPTED in sent.get("include", []):
            raise Objection("Encrypted content is not supported with this model.")
        if (limit := sent.get("max_output_tokens", 16)) < 16:
            expected = f"Expected a value >= 16, but got {limit} instead."
            raise Objection(f"Invalid 'max_output_tokens': integer below minimum value. {expected}")
        _check_tools(tools := sent.get("tools", []))
        shape = sent.get("text", {}).get("format", {})
        system = [{"role": "system", "content": sent["instructions"]}] if sent.get("instructions") else []
        items = [{"role": "user", "content": sent["input"]}] if isinstance(sent["input"], str) else sent["input"]
        self._check_reasoning(items)
        return {
            "messages": system + self._messages(items),
            "max_completion_tokens": sent.get("max_output_tokens"),
            "temperature": sent.get("temperature"),
            "tools": [function(tool["name"], tool.get("description"), tool["parameters"]) for tool in tools] or None,
            "tool_choice": sent.get("tool_choice"),
            "response_format": {"type": "json_schema", "json_schema": shape} if "schema" in shape else None,
        }

    def _check_reasoning(self, items):
        """It stores nothing, as on an account with no data retention."""
        reasoned, unsigned = False, []
        for item, following in zip(items, [*items[1:], {}], strict=True):
            if item.get("type") == "reasoning":
                reasoned, item_id = True, item.get("id")
                if not item.get("encrypted_content"):
                    message = (
                        f"Item with id '{item_id}' not found. Items are not persisted when `store` is set to false."
                    )
                    raise Objection(message, 404)
                if self.signatures.get(item["encrypted_content"], "") != item_id:
                    message = f"The encrypted content for item {item_id} could not be verified."
                    raise Objection(message, code="invalid_encrypted_content")
                if following.get("type") != "function_call" and following.get("role") != "assistant":
                    raise Objection(
                        f"Item '{item_id}' of type 'reasoning' was provided without its required following item."
                    )
            elif item.get("type") == "function_call":
                unsigned += [] if reasoned else [item["call_id"]]
            elif item.get("role") != "assistant":
                reasoned = False
        self._note_unsigned(unsigned)

    def _messages(self, items):
        messages, waiting = [], []
        for item in items:
            match item.get("type", "message"):
                case "message":
                    messages.append({"role": item["role"], "content": _content(item)})
                case "function_call":
                    if not messages or messages[-1]["role"] != "assistant":
                        messages.append({"role": "assistant", "content": None})
                    made = tool_call(item["call_id"], item["name"], item["arguments"])
                    messages[-1].setdefault("tool_calls", []).append(made)
                    waiting.append(item["call_id"])
                case "function_call_output" if item["call_id"] not in waiting:
                    raise Objection(f"No tool call found for function call output with call_id {item['call_id']}.")
                case "function_call_output":
                    waiting.remove(item["call_id"])
                    messages.append({"role": "tool", "tool_call_id": item["call_id"], "content": item["output"]})
                case kind if kind != "reasoning":
                    raise Objection(f"Invalid value: '{kind}'.", code="invalid_value")
        if waiting:
            raise Objection(f"No tool output found for function call {waiting[0]}.")
        return messages

    def _succeed(self, call, answer):
        if not call.body.path.endswith("/responses"):
            return super()._succeed(call, answer)
        (answer, tokens), sent, number = self._generate(call, answer), call.body.sent, len(self.signatures)
        calls, said, output = answer.message.get("tool_calls") or [], answer.message.get("content"), []
        if not self.old:
            encrypted = self._sign(f"rs_{number}", calls)
            output.append({"type": "reasoning", "id": f"rs_{number}", "summary": []})
            output[0] |= {"encrypted_content": encrypted} if ENCRYPTED in sent.get("include", []) else {}
        if said:
            refusal, plain = {"type": "refusal", "refusal": said}, {"type": "output_text", "text": said}
            content = refusal if answer.finish_reason == "content_filter" else plain | {"annotations": []}
            message = {"type": "message", "id": f"msg_{number}", "role": "assistant", "status": "completed"}
            output.append(message | {"content": [content], "phase": "commentary" if calls else "final_answer"})
        for one in calls:
            ids = {"id": f"fc_{one['id']}", "call_id": one["id"]}
            output.append({"type": "function_call", "status": "completed", **ids, **one["function"]})
        cached, written = self._cache([sent.get("tools"), sent.get("instructions"), *sent["input"]], tokens.read)
        usage = {
            "input_tokens": tokens.read,
            "input_tokens_details": {"cached_tokens": cached, "cache_write_tokens": 0 if self.old else written},
            "output_tokens": tokens.output,
            "output_tokens_details": {"reasoning_tokens": tokens.reasoned},
            "total_tokens": tokens.total,
        }
        reason = INCOMPLETE.get(answer.finish_reason)
        return web.json_response(
            {
                "id": f"resp_{len(self.calls)}",
                "object": "response",
                "created_at": 1_790_000_000,
                "model": sent["model"],
                "status": "incomplete" if reason else "completed",
                "incomplete_details": reason and {"reason": reason},
                "error": None,
                "output": output,
                "store": sent.get("store", True),
                "usage": usage if self.reports_usage else None,
            }
        )
