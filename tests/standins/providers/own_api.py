"""What the providers with an API of their own share: each request becomes a chat completion's, for `Provider`."""

import base64
import hashlib
import json
from itertools import accumulate

from aiohttp import web

from tests.standins.model import Fault, ModelServer

PICTURE_TOKENS = 1000


class Objection(Exception):
    def __init__(self, message, status=400, code=None):
        self.fault = Fault(status, message, code)


class Translated(dict):
    """The body of a `Call`. `sent` is the JSON as it came, to `path` and with `headers`."""

    def __init__(self, body, sent, request, key):
        super().__init__({name: value for name, value in body.items() if value is not None})
        self.sent, self.path, self.query = sent, request.path, dict(request.query)
        self.headers = request.headers.copy()
        self.key = key


class _Request:
    """A translated request, as `Provider` reads one."""

    def __init__(self, body):
        self._body = body
        self.headers = {"Authorization": f"Bearer {body.key}"}

    async def json(self):
        return self._body


def function(name, description, schema):
    return {"type": "function", "function": {"name": name, "description": description or "", "parameters": schema}}


def tool_call(call_id, name, arguments):
    return {"id": call_id, "type": "function", "function": {"name": name, "arguments": arguments}}


def picture(media_type, data):
    return {"type": "image_url", "image_url": {"url": f"data:{media_type};base64,{data}"}}


def json_format(schema):
    """For an API that gives a schema no name."""
    name = "move" if list(schema.get("properties", {})) == ["move"] else schema.get("title", "answer")
    return {"type": "json_schema", "json_schema": {"name": name, "schema": schema}}


def digest(value):
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).digest()


def bearer(request):
    return request.headers.get("Authorization", "").removeprefix("Bearer ") or None


class OwnApi(ModelServer):
    """A subclass gives `routes`, `_fail`, `_succeed`, and its words for a bad key, a bad name and a long prompt."""

    path = ""

    def __init__(self, name, key, window, most_output):
        super().__init__(key=key)
        self.name, self.window, self.most_output = name, window, most_output
        self.other_names = []
        self.hidden_reasoning = 50
        self.least_cached = 1024  # tokens
        self.refusals = []  # the message of each request that was refused before it ran
        self.lost = []  # the id of each signed call that came back without its signature
        self.signatures = {}  # each one given, with what it vouches for
        self._signed_calls = set()
        self._prefixes = set()

    @property
    def names(self):
        return [self.name, *self.other_names]

    async def start(self, port=0):
        app = web.Application(client_max_size=50_000_000)
        app.add_routes(self.routes())
        await self.listen(app, port)
        self.url = f"http://{self.host}{self.path}"
        return self

    def _listing(self, read_key, write):
        """A route that answers with `write(names)`, for all the models or for the one in its path."""

        async def handle(request):
            try:
                name = request.match_info.get("model")
                self._admit(read_key(request), name or self.name)
            except Objection as objection:
                return self._fail(objection.fault)
            return web.json_response(write(name))

        return handle

    def _completing(self, read_key, translate):
        """A route that runs the model. `translate(sent, request)` gives a chat completion's body, or objects."""

        async def handle(request):
            sent, key = await request.json(), read_key(request)
            try:
                name = request.match_info.get("model") or sent.get("model", "").removeprefix("models/")
                self._admit(key, name)
                body = Translated(translate(sent, request) | {"model": name}, sent, request, key)
                if (tokens := self._count_body(body)) > self.window:
                    raise self._too_long(tokens)
            except Objection as objection:
                self.refusals.append(objection.fault.message)
                return self._fail(objection.fault)
            return await self._complete(_Request(body))

        return handle

    def _admit(self, key, name):
        if key != self.key:
            raise self._bad_key(key)
        if name not in self.names:
            raise self._no_model(name)

    def _count_prompt(self, call):
        return self._count_body(call.body)

    def _count_body(self, body):
        contents = [message["content"] for message in body["messages"] if isinstance(message.get("content"), list)]
        urls = [part["image_url"]["url"] for content in contents for part in content if "image_url" in part]
        return (len(json.dumps(body)) - sum(map(len, urls))) // 4 + PICTURE_TOKENS * len(urls)

    def _sign(self, vouched, calls=()):
        """Its bytes differ in the two alphabets of base64, so that a client that mixes them up is found out."""
        signature = base64.b64encode(b"\xfb\xff\xfe" + digest([len(self.calls), len(self.signatures)])).decode()
        self.signatures[signature] = vouched
        self._signed_calls.update(call["id"] for call in calls)
        return signature

    def _note_unsigned(self, call_ids):
        self.lost += [call_id for call_id in call_ids if call_id in self._signed_calls]

    def _cache(self, blocks, tokens, breakpoints=None):
        """How many of a prompt's tokens are read from the cache and written to it. No breakpoints means everywhere."""
        sizes = list(accumulate(len(json.dumps(block)) for block in blocks))
        ends = [(digest(blocks[: index + 1]), tokens * size // (sizes[-1] + 12)) for index, size in enumerate(sizes)]
        places = range(len(blocks)) if breakpoints is None else breakpoints
        marked = [ends[place] for place in places if ends[place][1] >= self.least_cached]
        last = max((size for _, size in marked), default=0)
        read = max((size for prefix, size in ends if prefix in self._prefixes and size <= last), default=0)
        self._prefixes.update(prefix for prefix, _ in marked)
        return read, last - read
