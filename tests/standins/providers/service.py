"""What the stand-ins for named OpenAI-compatible services have in common."""

import hashlib
import json
import time
from dataclasses import dataclass, field, replace

from aiohttp import web

from tests.standins.chat_requests import KNOWN_FIELDS, LONGEST_CALL_ID, MESSAGE_FIELDS, Call, find_objection
from tests.standins.model import ModelServer
from tests.standins.provider import PLAIN_WORDS, Fault, text

PICTURE_TOKENS = 768
CREATED = 1_760_000_000
THOUGHT = "Let me think about what is asked."


@dataclass
class Refusal(Fault):
    """A fault with the exact body that a service sends."""

    body: dict = field(default_factory=dict)


class Service(ModelServer):
    """A service that ignores fields which it does not know, and refuses a malformed history.

    A subclass gives its facts as attributes, which a test may change, and its refusals in `_refusals`.
    """

    NAME: str
    KEY = None
    PATH = "/v1"
    window: int
    sees = True  # whether the model takes pictures
    takes_tools = True
    prose = 0  # so many unscripted answers are plain text though tools are on offer, unless a call is forced

    def __init__(self, delay=0.0, key=None):
        super().__init__(delay, key or self.KEY)
        self.name = self.NAME
        self.now = time.time
        self.refused = []  # the Fault of each request that never reached the model

    async def start(self, port=0):
        app = web.Application(client_max_size=50_000_000)
        app.add_routes([web.post(f"{self.PATH}/chat/completions", self._complete), *self._routes()])
        await self.listen(app, port)
        self.url = f"http://{self.host}{self.PATH}"
        return self

    def _routes(self):
        return [self._page(f"{self.PATH}/models", lambda: {"object": "list", "data": [self._listing()]})]

    def _page(self, path, content, public=False):
        async def get(request):
            if not public and (fault := self._check_key(request)):
                return self._fail(fault)
            return web.json_response(content())

        return web.get(path, get)

    def _key_of(self, request):
        return request.headers.get("Authorization", "").removeprefix("Bearer ") or None

    def _check_key(self, request):
        return self._wrong_key(self._key_of(request)) if self.key and self._key_of(request) != self.key else None

    def _wrong_key(self, given):
        return Fault(401, "Invalid API Key", "invalid_api_key")

    async def _complete(self, request):
        return await self._take(request, await request.json())

    async def _take(self, request, body):
        call = Call(body, self._key_of(request))
        if fault := self._check_key(request) or self._throttle() or next(self._all_refusals(call), None):
            self.refused.append(fault)
            return self._fail(fault)
        return await self._run(call)

    def _throttle(self):
        """A fault from the gateway, which counts requests before anything reads them."""

    def _all_refusals(self, call):
        """Only the first is ever read, so each check may rely on those before it."""
        if call.body.get("stream"):
            yield Fault(501, "This stand-in does not stream.")
        if objection := find_objection(_standard_part(call.body)):
            yield self._malformed(objection)
        yield from self._refusals(call)
        if objection := self.objection(call.body):
            yield Fault(400, objection)

    def _malformed(self, objection):
        return Fault(400, objection)

    def _fail(self, fault):
        body = fault.body if isinstance(fault, Refusal) else self._error(fault)
        return web.json_response(body, status=fault.status, headers=fault.headers)

    def _error(self, fault):
        kind = "api_error" if fault.status >= 500 else "invalid_request_error"
        return {"error": {"message": fault.message, "type": kind, "param": None, "code": fault.code}}

    def _choice(self, call):
        """The `tool_choice` that the service acts on."""
        return call.body.get("tool_choice", "auto")

    def _make_up(self, call):
        choice = self._choice(call)
        if isinstance(choice, dict):
            named = [tool for tool in call.body["tools"] if tool["function"]["name"] == choice["function"]["name"]]
            call = replace(call, body=call.body | {"tools": named})
        elif choice == "none":
            return text(PLAIN_WORDS)
        elif choice == "auto" and "tools" in call.body and self.prose:
            self.prose -= 1
            return text(PLAIN_WORDS)
        elif "tools" not in call.body and format_of(call) == "json_object":
            return text(json.dumps({"answer": PLAIN_WORDS}))
        return super()._make_up(call)

    def _count_prompt(self, call):
        messages = [message | {"content": _without(message, "image_url")} for message in call.body["messages"]]
        return len(json.dumps([messages, call.body.get("tools", [])])) // 4 + PICTURE_TOKENS * len(call.images)

    def _completion(self, call, answer):
        body = super()._completion(call, answer) | {"created": int(self.now()), "model": self.name}
        message = body["choices"][0]["message"]
        if calls := message.get("tool_calls"):
            number = next(index for index, each in enumerate(self.calls) if each is call)
            seeds = (hashlib.sha256(f"{number} {index}".encode()).hexdigest() for index in range(len(calls)))
            message["tool_calls"] = [
                each | self._mark_call(index, seed, each["function"]["name"])
                for index, (each, seed) in enumerate(zip(calls, seeds, strict=True))
            ]
        self._dress(call, body, message)
        return body

    def _mark_call(self, index, seed, name):
        """The id of a tool call, and what else the service adds to one."""
        return {"id": f"call_{seed[:24]}"}

    def _dress(self, call, body, message):
        """Change a completion and its message into the service's own shape."""


def format_of(call):
    return call.body.get("response_format", {}).get("type")


def is_forced(call):
    return call.body.get("tool_choice", "auto") not in ("auto", "none")


def first_with_picture(call):
    """The index of the first message that holds a picture, or None."""
    messages = enumerate(call.body["messages"])
    return next((index for index, each in messages if _without(each, "image_url") != each.get("content")), None)


def _without(message, kind):
    content = message.get("content")
    if not isinstance(content, list):
        return content
    return [part for part in content if not (isinstance(part, dict) and part.get("type") == kind)]


def _standard_part(body):
    """A request less all that only some services know, for the checks that every one of them makes."""
    standard = {name: value for name, value in body.items() if name in KNOWN_FIELDS}
    if isinstance(body.get("messages"), list):
        standard["messages"] = [_standard_message(each) for each in body["messages"]]
    return standard


def _standard_message(message):
    if not isinstance(message, dict) or message.get("role") not in tuple(MESSAGE_FIELDS):
        return message
    kept = {name: message[name] for name in {"role", *MESSAGE_FIELDS[message["role"]]} & set(message)}
    kept["content"] = _without(message, "thinking") or (message.get("content") and "")
    if isinstance(kept.get("tool_call_id"), str):
        kept["tool_call_id"] = kept["tool_call_id"][-LONGEST_CALL_ID:]
    if isinstance(kept.get("tool_calls"), list):
        kept["tool_calls"] = [_standard_call(each) for each in kept["tool_calls"]]
    return kept


def _standard_call(call):
    match call:
        case {"id": str(given)}:
            return call | {"id": given[-LONGEST_CALL_ID:]}
    return call
