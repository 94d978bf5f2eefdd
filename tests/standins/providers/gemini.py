"""Google's Gemini API, and its OpenAI-compatible endpoint. Both count thoughts apart, and want signatures back."""

import base64
import json
import re

from aiohttp import web

from tests.standins.providers.own_api import Objection, OwnApi, bearer, function, json_format, picture, tool_call

FIELDS = {"contents", "systemInstruction", "tools", "toolConfig", "generationConfig", "safetySettings", "serviceTier"}
COMPATIBLE_FIELDS = {"model", "messages", "temperature", "max_tokens", "max_completion_tokens", "tools", "tool_choice"}
COMPATIBLE_FIELDS |= {"response_format", "parallel_tool_calls", "reasoning_effort", "extra_body", "stream"}
STATUSES = {
    400: "INVALID_ARGUMENT",
    403: "PERMISSION_DENIED",
    404: "NOT_FOUND",
    429: "RESOURCE_EXHAUSTED",
    503: "UNAVAILABLE",
}
FINISH_REASONS = {"stop": "STOP", "tool_calls": "STOP", "length": "MAX_TOKENS", "content_filter": "SAFETY"}
UNCHECKED = b"skip_thought_signature_validator"  # what Google has a client send with a call that no Gemini made


def _key(request):
    return request.headers.get("x-goog-api-key") or request.query.get("key")


def _get(fields, name, default=None):
    """Protobuf's JSON takes a field's name in either spelling."""
    return fields.get(name, fields.get(re.sub("[A-Z]", lambda found: f"_{found[0].lower()}", name), default))


def _standard(data):
    """And bytes in either alphabet of base64."""
    return data.replace("-", "+").replace("_", "/") + "=" * (-len(data) % 4)


def _refuse_unknown(sent, known):
    for name in set(sent) - known:
        raise Objection(f'Invalid JSON payload received. Unknown name "{name}": Cannot find field.')


class Gemini(OwnApi):
    path = "/v1beta"

    def __init__(self):
        super().__init__("gemini-3.5-flash", "AIzaSy-stand-in", window=1_048_576, most_output=65_536)
        self.old = False  # it then takes no thinking level, no JSON mode and no functions

    @property
    def compatible_url(self):
        return f"{self.url}/openai"

    def routes(self):
        return [
            web.post("/v1beta/models/{model}:generateContent", self._completing(_key, self._translate)),
            web.get("/v1beta/models", self._listing(_key, self._describe)),
            web.get("/v1beta/models/{model}", self._listing(_key, self._describe)),
            web.post("/v1beta/openai/chat/completions", self._chat),
            web.get("/v1beta/openai/models", self._listing(bearer, self._list_compatibly)),
        ]

    def _describe(self, name):
        if name is None:
            embedder = {"name": "models/gemini-embedding-001", "supportedGenerationMethods": ["embedContent"]}
            return {"models": [embedder | {"inputTokenLimit": 2048}, *map(self._describe, self.names)]}
        return {
            "name": f"models/{name}",
            "displayName": name.replace("-", " ").title(),
            "inputTokenLimit": self.window,
            "outputTokenLimit": self.most_output,
            "supportedGenerationMethods": ["generateContent", "countTokens", "createCachedContent"],
            "thinking": not self.old,
        }

    def _list_compatibly(self, _):
        names = [row["name"] for row in self._describe(None)["models"]]
        return {"object": "list", "data": [{"id": name, "object": "model", "owned_by": "google"} for name in names]}

    def _bad_key(self, key):
        if key:
            return Objection("API key not valid. Please pass a valid API key.")
        advice = "Please use API Key or other form of API consumer identity to call this API."
        return Objection(f"Method doesn't allow unregistered callers. {advice}", 403)

    def _no_model(self, name):
        message = f"models/{name} is not found for API version v1beta, or is not supported for generateContent."
        return Objection(message, 404)

    def _too_long(self, tokens):
        return Objection(
            f"The input token count ({tokens}) exceeds the maximum number of tokens allowed ({self.window})."
        )

    def _fail(self, fault):
        """A scripted `Retry-After` goes into the body, since Google sends no such header."""
        error = {"code": fault.status, "message": fault.message, "status": STATUSES.get(fault.status, "INTERNAL")}
        if wait := {name.lower(): value for name, value in fault.headers.items()}.get("retry-after"):
            error["details"] = [{"@type": "type.googleapis.com/google.rpc.RetryInfo", "retryDelay": f"{wait}s"}]
        return web.json_response({"error": error}, status=fault.status)

    def _check_limit(self, limit):
        if limit and limit > self.most_output:
            allowed = f"the supported range is from 1 (inclusive) to {self.most_output + 1} (exclusive)"
            raise Objection(
                f"Unable to submit request because it has a maxOutputTokens value of {limit} but {allowed}."
            )

    def _check_signatures(self, messages, signatures):
        """Each step since the user last spoke needs one on its first call. `signatures` has them by the call's id."""
        spoken = max((index for index, message in enumerate(messages) if message["role"] == "user"), default=0)
        unsigned = []
        for index, message in enumerate(messages):
            for place, call in enumerate(message.get("tool_calls") or []):
                name, signature = call["function"]["name"], signatures.get(call["id"])
                if not signature and index > spoken and place == 0:
                    raise Objection(
                        "Function call is missing a thought_signature in functionCall parts. This is required for tools"
                        f" to work correctly. Additional data, function call `default_api:{name}` , position {index}."
                    )
                if not signature or self._is_unchecked(signature):
                    unsigned.append(call["id"])
                elif self.signatures.get(_standard(signature)) != name:
                    raise Objection("Corrupted thought signature.")
        self._note_unsigned(unsigned)

    def _is_unchecked(self, signature):
        return signature == UNCHECKED.decode() or _standard(signature) == base64.b64encode(UNCHECKED).decode()

    def _translate(self, sent, request):
        _refuse_unknown(sent, FIELDS)
        config, signatures = sent.get("generationConfig", {}), {}
        declared = [one for tool in sent.get("tools", []) for one in _get(tool, "functionDeclarations", [])]
        mode = _get(sent.get("toolConfig", {}), "functionCallingConfig", {}).get("mode")
        self._check_limit(config.get("maxOutputTokens"))
        if self.old and _get(config.get("thinkingConfig", {}), "thinkingLevel"):
            raise Objection("Thinking level is not supported for this model.")
        if self.old and (declared or "responseMimeType" in config):
            what = "Function calling" if declared else "JSON mode"
            raise Objection(f"{what} is not enabled for models/{request.match_info['model']}")
        if mode and not declared:
            raise Objection("Function calling config is set without function_declarations.")
        if mode == "ANY" and config.get("responseMimeType") == "application/json":
            what = "Forced function calling (ANY mode) with a response mime type: 'application/json'"
            raise Objection(f"{what} is unsupported")
        system = "\n\n".join(part["text"] for part in sent.get("systemInstruction", {}).get("parts", []))
        messages = list(self._messages(sent.get("contents"), signatures))
        self._check_signatures(messages, signatures)
        tools = [function(one["name"], one.get("description"), _get(one, "parametersJsonSchema")) for one in declared]
        return {
            "messages": [{"role": "system", "content": system}] * bool(system) + messages,
            "max_tokens": config.get("maxOutputTokens"),
            "temperature": config.get("temperature"),
            "tools": tools or None,
            "tool_choice": mode and ("required" if mode == "ANY" else "auto"),
            "response_format": json_format(config["responseJsonSchema"]) if "responseJsonSchema" in config else None,
        }

    def _messages(self, contents, signatures):
        if not contents:
            raise Objection("* GenerateContentRequest.contents: contents is not specified")
        waiting = []
        for index, turn in enumerate(contents):
            if not turn.get("parts"):
                raise Objection(f"* GenerateContentRequest.contents[{index}].parts: contents.parts must not be empty.")
            results = [result for part in turn["parts"] if (result := _get(part, "functionResponse"))]
            if sorted(result["name"] for result in results) != sorted(call["function"]["name"] for call in waiting):
                raise Objection(
                    "Please ensure that the number of function response parts is equal to the number of function call"
                    " parts of the function call turn."
                )
            for result, call in zip(results, waiting, strict=True):
                [value, *more] = result["response"].values()
                said = value if isinstance(value, str) and not more else json.dumps(result["response"])
                yield {"role": "tool", "tool_call_id": result.get("id", call["id"]), "content": said}
            content, waiting = [], []
            for place, part in enumerate(turn["parts"]):
                signature = _get(part, "thoughtSignature")
                if made := _get(part, "functionCall"):
                    call_id = made.get("id", f"call_{index}_{place}")
                    waiting.append(tool_call(call_id, made["name"], json.dumps(made.get("args", {}))))
                    signatures[call_id] = signature
                elif signature and _standard(signature) not in self.signatures:
                    raise Objection("Corrupted thought signature.")
                elif data := _get(part, "inlineData"):
                    content.append(picture(_get(data, "mimeType"), _standard(data["data"])))
                elif part.get("text") and not part.get("thought"):
                    content.append({"type": "text", "text": part["text"]})
            if content or waiting:
                message = {"role": "assistant" if turn["role"] == "model" else "user", "content": content or None}
                yield message | ({"tool_calls": waiting} if waiting else {})

    async def _chat(self, request):
        reply = await self._completing(bearer, self._translate_chat)(request)
        if reply.status != 200:  # this endpoint wraps an error in an array
            return web.json_response([json.loads(reply.text)], status=reply.status)
        return reply

    def _translate_chat(self, sent, request):
        _refuse_unknown(sent, COMPATIBLE_FIELDS)
        self._check_limit(sent.get("max_completion_tokens", sent.get("max_tokens")))
        body, signatures = json.loads(json.dumps(sent)), {}
        for message in body["messages"]:
            message.pop("extra_content", None)
            for call in message.get("tool_calls") or []:
                signatures[call["id"]] = call.pop("extra_content", {}).get("google", {}).get("thought_signature")
        self._check_signatures(body["messages"], signatures)
        return body | dict.fromkeys(("reasoning_effort", "extra_body", "stream"))

    def _usage(self, call, tokens):
        return {"prompt_tokens": tokens.read, "completion_tokens": tokens.written, "total_tokens": tokens.total}

    def _succeed(self, call, answer):
        if "/openai/" in call.body.path:
            return self._succeed_in_chat(call, answer)
        (answer, tokens), sent = self._generate(call, answer), call.body.sent
        calls = answer.message.get("tool_calls") or []
        parts = [{"text": said}] if (said := answer.message.get("content")) else []
        for one in calls:
            name, arguments = one["function"]["name"], json.loads(one["function"]["arguments"])
            parts.append({"functionCall": {"id": one["id"], "name": name, "args": arguments}})
        if parts:  # only the first call is signed, or else the text
            signed = parts[-len(calls)]
            signed["thoughtSignature"] = self._sign(calls and calls[0]["function"]["name"], calls[:1])
        if _get(sent.get("generationConfig", {}).get("thinkingConfig", {}), "includeThoughts"):
            parts.insert(0, {"text": answer.message.get("reasoning_content", "Let me think."), "thought": True})
        candidate = {"index": 0, "finishReason": FINISH_REASONS[answer.finish_reason]}
        if answer.finish_reason != "content_filter":
            candidate["content"] = {"role": "model"} | ({"parts": parts} if parts else {})
        cached, _ = self._cache([sent.get("systemInstruction"), sent.get("tools"), *sent["contents"]], tokens.read)
        counts = {"prompt": tokens.read, "candidates": tokens.written, "thoughts": tokens.reasoned}
        counts |= {"cachedContent": cached, "total": tokens.total}
        body = {"candidates": [candidate], "modelVersion": call.body["model"], "responseId": f"r{len(self.calls)}"}
        if self.reports_usage:
            body["usageMetadata"] = {f"{name}TokenCount": count for name, count in counts.items() if count}
        return web.json_response(body)

    def _succeed_in_chat(self, call, answer):
        body = json.loads(super()._succeed(call, answer).text)
        for first in (body["choices"][0]["message"].get("tool_calls") or [])[:1]:
            first["extra_content"] = {"google": {"thought_signature": self._sign(first["function"]["name"], [first])}}
        return web.json_response(body)
