"""A provider of chat completions, whose answers a test can script. It knows no form by name."""

import asyncio
import json
import math
from collections import Counter
from dataclasses import dataclass, field

from aiohttp import web

from tests.standins.chat_requests import Call, find_objection
from tests.standins.loopback import OnLoopback, leap

PLAIN_WORDS = "A few plain words."
FORMATS = {
    "email": "sam@example.com",
    "uri": "https://example.invalid/",
    "date": "2030-01-02",
    "time": "09:00:00Z",
    "date-time": "2030-01-02T09:00:00Z",
}


@dataclass
class Move:
    """One of the answers on offer: a tool call if the request has tools, and JSON if not."""

    name: str
    fields: dict


@dataclass
class Together:
    moves: tuple[Move, ...]
    beside: dict = field(default_factory=dict)


@dataclass
class Raw:
    """An assistant message exactly as given."""

    message: dict
    finish_reason: str = "stop"
    odds: dict | None = None  # of the first token


@dataclass
class Fault:
    status: int
    message: str = "Something went wrong."
    code: str | None = None
    headers: dict = field(default_factory=dict)


@dataclass
class Held:
    """An answer that does not come until the test lets it."""

    answer: object
    leap: float = 0  # seconds that seem to pass as it is reached
    reached: asyncio.Event = field(default_factory=asyncio.Event, repr=False)
    released: asyncio.Event = field(default_factory=asyncio.Event, repr=False)


@dataclass
class NeverAsked:
    """An answer that the test expects no call to reach. A call that does gets it, and the test fails."""

    answer: object


@dataclass
class Always:
    """An answer that is given again and again, for a test of what ends that. It must be used at least once."""

    answer: object
    used: bool = field(default=False, repr=False)


@dataclass
class Tokens:
    read: int
    written: int
    reasoned: int

    @property
    def output(self):
        return self.written + self.reasoned

    @property
    def total(self):
        return self.read + self.output


def asked_if(condition, answer):
    """An answer that a call must use if the condition holds, and must not reach otherwise."""
    return answer if condition else NeverAsked(answer)


def use_tool(tool, **arguments):
    return Move(tool, arguments)


def together(*moves, **beside):
    """Several calls in one answer, with any other fields of its message, such as `content` or `reasoning_content`."""
    return Together(moves, beside)


def text(content, **more):
    return Raw({"content": content, **more})


def fill(schema, root=None):
    """The plainest value that fits a JSON schema. A `pattern` is not followed."""
    root = root or schema
    if "$ref" in schema:
        target = root
        for step in schema["$ref"].split("/")[1:]:
            target = target[step]
        return fill(target, root)
    if "const" in schema:
        return schema["const"]
    if "enum" in schema:
        return schema["enum"][0]
    if choices := schema.get("anyOf") or schema.get("oneOf"):
        return None if {"type": "null"} in choices else fill(choices[0], root)
    kind = schema.get("type", "object" if "properties" in schema else "string")
    if isinstance(kind, list):
        kind = "null" if "null" in kind else kind[0]
    match kind:
        case "object":
            return {name: fill(schema.get("properties", {}).get(name, {}), root) for name in schema.get("required", [])}
        case "array":
            items = schema.get("items", {})
            count = schema.get("minItems", 0 if "$ref" in items else 1)  # a reference may lead back to this array
            return [fill(items, root) for _ in range(min(count, schema.get("maxItems", count)))]
        case "integer" | "number":
            least = schema.get("minimum", schema.get("exclusiveMinimum", -math.inf) + 1)
            most = schema.get("maximum", schema.get("exclusiveMaximum", math.inf) - 1)
            return min(max(1, least), most)
        case "string":
            words = FORMATS.get(schema.get("format"), PLAIN_WORDS)
            return words.ljust(schema.get("minLength", 0), ".")[: schema.get("maxLength")]
        case "boolean":
            return False
    return None


def answer_from_schema(call):
    """The first form that the history has not used yet, so that a tool loop comes to its end; or else the last."""
    if not (schemas := call.schemas):
        return text(PLAIN_WORDS)
    used = {earlier["function"]["name"] for earlier in call.tool_calls}
    name = next((name for name in schemas if name not in used), list(schemas)[-1])
    return Move(name, fill({"type": "object", **schemas[name]}))


def _awaits_a_call(answer):
    return not answer.used if isinstance(answer, Always) else not isinstance(answer, NeverAsked)


class Provider(OnLoopback):
    scripted = []  # noqa: RUF012  (every provider that the running test has scripted, for conftest.py to check)

    def __init__(self, delay=0.0, key=None):
        self.delay = delay
        self.leap = 0  # seconds that each call seems to take
        self.key = key
        self.name = "stand-in"
        self.calls = []
        self.billed = 0  # tokens of every call that ran, whether or not the client waited for its answer
        self.hidden_reasoning = 0  # tokens of reasoning in each answer
        self.objection = lambda body: None  # a further reason to answer 400, as one provider or another has
        self.reports_usage = True
        self.most_at_once = 0
        self._at_once = 0
        self._script = []
        self._wrongly_asked = []

    def queue(self, crow, *answers, task="", form=None):
        """The next answers of a crow, on a task whose title holds these words. Each must be used by the test's end.

        With `form`, they are kept for calls that offer that form.
        """
        self._script += [(crow, task, answer, form) for answer in answers]
        if self not in Provider.scripted:
            Provider.scripted.append(self)

    def find_script_faults(self):
        """A line for each answer that no call used, and for each `NeverAsked` that one did."""
        unused = [entry for entry in self._script if _awaits_a_call(entry[2])]
        lines = Counter(
            f"{fault} the answer scripted for {crow or 'no crow'}{task and f' on {task!r}'}: {answer!r:.200}"
            for fault, entries in (("No call used", unused), ("A call reached", self._wrongly_asked))
            for crow, task, answer, _ in entries
        )
        return [line + f" ({count} times)" * (count > 1) for line, count in lines.items()]

    def calls_by(self, crow, task=""):
        return [call for call in self.calls if call.crow == crow and task in call.task]

    async def start(self, port=0):
        app = web.Application(client_max_size=50_000_000)
        app.add_routes([web.post("/v1/chat/completions", self._complete), web.get("/v1/models", self._models)])
        await self.listen(app, port)
        self.url = f"http://{self.host}/v1"
        return self

    async def _models(self, request):
        return web.json_response({"object": "list", "data": [{"id": self.name, "object": "model"}]})

    async def _complete(self, request):
        call = Call(await request.json(), request.headers.get("Authorization", "").removeprefix("Bearer ") or None)
        if self.key and call.key != self.key:
            return self._fail(Fault(401, f"Incorrect API key provided: {call.key}.", "invalid_api_key"))
        if objection := find_objection(call.body) or self.objection(call.body):
            return self._fail(Fault(400, objection))
        return await self._run(call)

    async def _run(self, call):
        self.calls.append(call)
        answer = self._next_scripted(call) or self._make_up(call)
        charged = self._cost(call, answer)  # at once, since a client that hangs up is billed too
        self.billed += charged
        self._at_once += 1
        self.most_at_once = max(self.most_at_once, self._at_once)
        try:
            await asyncio.sleep(self.delay)
            leap(self.leap)
            if isinstance(answer, Held):
                leap(answer.leap)
                answer.reached.set()
                await answer.released.wait()
                answer = answer.answer or self._make_up(call)
                self.billed += self._cost(call, answer) - charged
        finally:
            self._at_once -= 1
        return self._fail(answer) if isinstance(answer, Fault) else self._succeed(call, answer)

    def _next_scripted(self, call):
        for index, (crow, task, answer, form) in enumerate(self._script):
            if crow == call.crow and task in call.task and (form is None or form in call.forms):
                if isinstance(answer, Always):
                    answer.used = True
                    return answer.answer
                del self._script[index]
                if isinstance(answer, NeverAsked):
                    self._wrongly_asked.append((crow, task, answer, form))
                    return answer.answer
                return answer
        return None

    def _make_up(self, call):
        """The answer to a call for which nothing is scripted."""
        return answer_from_schema(call)

    def _fail(self, fault):
        error = {"message": fault.message, "type": "error", "code": fault.code}
        return web.json_response({"error": error}, status=fault.status, headers=fault.headers)

    def _succeed(self, call, answer):
        return web.json_response(self._completion(call, answer))

    def _completion(self, call, answer):
        answer, tokens = self._generate(call, answer)
        choice = {"index": 0, "message": {"role": "assistant", **answer.message}, "finish_reason": answer.finish_reason}
        if answer.odds:
            top = [{"token": token, "logprob": math.log(odds)} for token, odds in answer.odds.items()]
            choice["logprobs"] = {"content": [top[0] | {"top_logprobs": top}]}
        body = {"id": f"chatcmpl-{len(self.calls)}", "object": "chat.completion", "model": call.body["model"]}
        if self.reports_usage:
            body["usage"] = self._usage(call, tokens)
        return body | {"choices": [choice]}

    def _usage(self, call, tokens):
        usage = {"prompt_tokens": tokens.read, "completion_tokens": tokens.output, "total_tokens": tokens.total}
        return usage | ({"completion_tokens_details": {"reasoning_tokens": tokens.reasoned}} if tokens.reasoned else {})

    def _cost(self, call, answer):
        if isinstance(answer, Held):
            answer = answer.answer or text(PLAIN_WORDS)  # put right once the answer is made up
        return 0 if isinstance(answer, Fault) else self._generate(call, answer)[1].total

    def _generate(self, call, answer):
        """The answer as a `Raw`, and the `Tokens` that it took."""
        read, reasoned, limit = self._count_prompt(call), self._count_reasoning(call), call.limit
        if limit is not None and reasoned > limit:
            return Raw({"content": ""}, "length"), Tokens(read, 0, limit)
        if not isinstance(answer, Raw):
            answer = self._write_out(call, together(answer) if isinstance(answer, Move) else answer)
        return answer, Tokens(read, len(json.dumps(answer.message)) // 4, reasoned)

    def _count_reasoning(self, call):
        return self.hidden_reasoning

    def _count_prompt(self, call):
        return len(json.dumps(call.body)) // 4

    def _write_out(self, call, answer):
        """Moves as the request asks for them: tool calls, or else JSON objects, one to a line."""
        if "tools" in call.body:
            tool_calls = [
                {
                    "id": f"call_{len(self.calls)}" + (f"_{index}" if index else ""),
                    "type": "function",
                    "function": {"name": move.name, "arguments": json.dumps(move.fields)},
                }
                for index, move in enumerate(answer.moves)
            ]
            return Raw({"content": None, **answer.beside, "tool_calls": tool_calls}, "tool_calls")
        alone = len(call.forms) == 1
        objects = [move.fields if alone else {"move": {"move_name": move.name, **move.fields}} for move in answer.moves]
        lines = filter(None, [answer.beside.get("content"), *map(json.dumps, objects)])
        return Raw(answer.beside | {"content": "\n".join(lines)})
