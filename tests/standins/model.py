"""An OpenAI-compatible endpoint on loopback.

    python -m tests.standins.model --port 8099 --delay 0.2

It refuses what a strict provider refuses, and answers everything else plausibly, so that any list reaches `done`.
A test can script what a crow answers next.
"""

import argparse
import asyncio
import json
import math
import re
from contextlib import suppress
from dataclasses import dataclass, field

from aiohttp import web

from tests.standins.loopback import OnLoopback

KNOWN_FIELDS = {"model", "messages", "temperature", "max_tokens", "max_completion_tokens", "tools", "tool_choice"}
KNOWN_FIELDS |= {"response_format", "logprobs", "top_logprobs"}
FILLER = (
    "The aim comes first, in one sentence. Three short steps follow, in the order in which they are best taken, each "
    "with a rough time. It ends with what to check afterwards, and who should hear about the outcome."
)


@dataclass
class Move:
    name: str
    fields: dict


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
    reached: asyncio.Event = field(default_factory=asyncio.Event)
    released: asyncio.Event = field(default_factory=asyncio.Event)


def deliver(result, **more):
    return Move("deliver", {"result": result, "left_for_person": "", "remark": "", **more})


def use_tool(tool, **arguments):
    return Move(tool, arguments)


def send_mail(to, subject="Hello", body="A short mail.", **more):
    return use_tool(
        "send_mail", **{"to": to, "subject": subject, "body": body, "why_needed": "", "more_to_do": False, **more}
    )


def hand_off(to, request):
    return Move("hand_off", {"to": to, "request": request})


def ask(question):
    return Move("ask", {"question": question})


def give_back(reason):
    return Move("give_back", {"reason": reason})


def verdict(word, feedback="", left_for_person=""):
    return Move("verdict", {"verdict": word, "feedback": feedback, "left_for_person": left_for_person})


def say(text, promise="", corrects=False):
    return Move("say", {"text": text, "promise": promise, "corrects": corrects})


SILENCE = Move("pass", {})


def text(content, **more):
    return Raw({"content": content, **more})


@dataclass
class Call:
    body: dict
    key: str | None

    @property
    def prompt(self):
        return "\n".join(message["content"] for message in self.body["messages"])

    @property
    def crow(self):
        found = re.match(r"You are ([\w-]+)", self.prompt)
        return found[1] if found else ""

    @property
    def task(self):
        return (re.findall(r"^Task: (.*)", self.prompt, re.M) or [""])[-1]

    @property
    def forms(self):
        """Each answer on offer, and the schemas of its fields."""
        if "tools" in self.body:
            return {t["function"]["name"]: t["function"]["parameters"]["properties"] for t in self.body["tools"]}
        given = self.body.get("response_format", {}).get("json_schema")
        if given is None:
            return {}
        if given["name"] != "move":
            return {given["name"]: given["schema"]["properties"]}
        variants = [variant["properties"] for variant in given["schema"]["properties"]["move"]["anyOf"]]
        return {variant["move_name"]["enum"][0]: variant for variant in variants}


def find_objection(body):
    if unknown := set(body) - KNOWN_FIELDS:
        return f"Unrecognized request argument supplied: {unknown.pop()}"
    if not body.get("model") or not body.get("messages"):
        return "You must provide a model and messages."
    if any(m.get("role") not in ("system", "user", "assistant") or not m.get("content") for m in body["messages"]):
        return "Each message needs a known role, and content."
    if any(not re.fullmatch(r"[\w-]{1,64}", tool["function"]["name"]) for tool in body.get("tools", [])):
        return "Invalid function name."
    given = body.get("response_format", {}).get("json_schema", {})
    if given.get("strict") and (given["schema"].get("type") != "object" or not is_strict(given["schema"])):
        return "Invalid schema: the root is an object, every field is required, and additionalProperties is false."
    return None


def is_strict(schema):
    inner = [*schema.get("properties", {}).values(), *schema.get("anyOf", []), *filter(None, [schema.get("items")])]
    closed = (
        schema.get("additionalProperties") is False and set(schema["required"]) == set(schema["properties"])
        if schema.get("type") == "object"
        else True
    )
    return closed and all(map(is_strict, inner))


class ModelServer(OnLoopback):
    def __init__(self, delay=0.0, key=None):
        self.delay = delay
        self.key = key
        self.calls = []
        self.sortings = {}  # item number -> the fields in which triage departs from a plain `do`
        self.objection = lambda body: None  # a further reason to answer 400, as one provider or another has
        self.takes = "text"  # what a small model's triage says of every item
        self.reports_usage = True
        self.gives_logprobs = True
        self.classify = lambda question, text: None  # a label, or None for the one that raises no alarm
        self.most_at_once = 0
        self._at_once = 0
        self._script = []

    def queue(self, crow, *answers, task=""):
        """The next answers of a crow, on a task whose title holds these words."""
        self._script += [(crow, task, answer) for answer in answers]

    def calls_by(self, crow, task=""):
        return [call for call in self.calls if call.crow == crow and task in call.task]

    @property
    def audits(self):
        """The classifier's calls, less those that judge a reply before it is posted."""
        return [call for call in self.calls_by("") if "\nReply: " not in call.prompt]

    async def start(self, port=0):
        app = web.Application(client_max_size=50_000_000)
        app.add_routes([web.post("/v1/chat/completions", self._complete), web.get("/v1/models", self._models)])
        await self.listen(app, port)
        self.url = f"http://{self.host}/v1"
        return self

    async def _models(self, request):
        return web.json_response({"object": "list", "data": [{"id": "stand-in", "object": "model"}]})

    async def _complete(self, request):
        call = Call(await request.json(), request.headers.get("Authorization", "").removeprefix("Bearer ") or None)
        if self.key and call.key != self.key:
            return self._fail(Fault(401, f"Incorrect API key provided: {call.key}.", "invalid_api_key"))
        if objection := find_objection(call.body) or self.objection(call.body):
            return self._fail(Fault(400, objection))
        self.calls.append(call)
        answer = self._next_scripted(call) or self._make_up(call)
        self._at_once += 1
        self.most_at_once = max(self.most_at_once, self._at_once)
        try:
            await asyncio.sleep(self.delay)
            if isinstance(answer, Held):
                answer.reached.set()
                await answer.released.wait()
                answer = answer.answer or self._make_up(call)
        finally:
            self._at_once -= 1
        return self._fail(answer) if isinstance(answer, Fault) else self._succeed(call, answer)

    def _next_scripted(self, call):
        for index, (crow, task, answer) in enumerate(self._script):
            if crow == call.crow and task in call.task:
                del self._script[index]
                return answer
        return None

    def _make_up(self, call):
        forms = call.forms
        if call.body.get("logprobs") or "classify" in forms:
            return self._classify(call)
        if "plan" in forms:
            crows = forms["plan"]["sides"]["items"]["properties"]["crow"]["enum"]
            sides = [{"crow": crow, "stance": stance} for crow, stance in zip(crows, ("For", "Against"), strict=False)]
            return Move("plan", {"question": "Is it worth doing?", "sides": sides})
        if "lesson" in forms:
            return Move("lesson", {"lesson": "Do it their way next time."})
        if "hatch" in forms:
            return Move("hatch", {"name": "Moss", "job": "Gardening", "voice": "Calm."})
        if "scorecard" in forms:
            return Move("scorecard", dict.fromkeys(forms["scorecard"], "3") | {"verdict": "A draw."})
        if "report" in forms:
            return Move("report", {"agreed": "It matters.", "moved": "Nobody.", "disputed": "The cost."})
        if "triage" in forms:
            owners = forms["triage"]["items"]["items"]["properties"]["owner"]["enum"]
            plain = {"kind": "do", "priority": "normal", "topic": "", "note": "", "needs": [], "same_as": 0}
            numbers = map(int, re.findall(r"^#(\d+) ", call.prompt, re.M))
            rows = [
                {"number": n, "owner": owners[n % len(owners)], **plain, **self.sortings.get(n, {})} for n in numbers
            ]
            return Move("triage", {"items": rows})
        if "links" in forms:
            rows = [{"number": n, "needs": s.get("needs", []), "same_as": 0} for n, s in self.sortings.items()]
            return Move("links", {"items": rows})
        if "takes" in forms:
            return Move("takes", {"takes": self.takes, "owner": forms["takes"]["owner"]["enum"][0]})
        if "finding" in forms:
            return Move("finding", {"finding": "good", "fix": ""})
        if "verdict" in forms:
            return verdict("ready")
        if not forms:
            return text(f"Here is a first version, kept to one paragraph. {FILLER}")
        if "deliver" in forms:
            return deliver(f"Here is a first version, kept to one paragraph. {FILLER}")
        return say("Start small, and see how it goes.")

    def _classify(self, call):
        question, state = call.body["messages"][0]["content"], call.body["messages"][-1]["content"]
        calm = next(
            (
                label
                for label in ("good", "noise", "a", "neither", "talk", "other", "chat", "0")
                if f"\n{label}: " in question
            ),
            "no",
        )
        label = self.classify(question, state) or calm
        if isinstance(label, Fault):
            return label
        if not call.body.get("logprobs"):
            return Move("classify", {"answer": label})
        return Raw(
            {"content": label},
            odds={f" {label[:4].title()}": 0.9, calm: 0.05, "The": 0.05} if self.gives_logprobs else None,
        )

    def _fail(self, fault):
        error = {"message": fault.message, "type": "error", "code": fault.code}
        return web.json_response({"error": error}, status=fault.status, headers=fault.headers)

    def _succeed(self, call, answer):
        if isinstance(answer, Move) and "tools" in call.body:
            function = {"name": answer.name, "arguments": json.dumps(answer.fields)}
            tool_call = {"id": f"call_{len(self.calls)}", "type": "function", "function": function}
            answer = Raw({"content": None, "tool_calls": [tool_call]}, "tool_calls")
        elif isinstance(answer, Move):
            fields = {"move": {"move_name": answer.name, **answer.fields}} if len(call.forms) != 1 else answer.fields
            answer = text(json.dumps(fields))
        choice = {"index": 0, "message": {"role": "assistant", **answer.message}, "finish_reason": answer.finish_reason}
        if answer.odds:
            top = [{"token": token, "logprob": math.log(odds)} for token, odds in answer.odds.items()]
            choice["logprobs"] = {"content": [top[0] | {"top_logprobs": top}]}
        body = {"id": f"chatcmpl-{len(self.calls)}", "object": "chat.completion", "model": call.body["model"]}
        if self.reports_usage:
            read, written = len(json.dumps(call.body)) // 4, len(json.dumps(answer.message)) // 4
            body["usage"] = {"prompt_tokens": read, "completion_tokens": written, "total_tokens": read + written}
        return web.json_response(body | {"choices": [choice]})


async def serve(port, delay, key):
    server = await ModelServer(delay, key).start(port)
    print(f"OPENAI_BASE_URL={server.url}", flush=True)
    await asyncio.Event().wait()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="An OpenAI-compatible endpoint on loopback.")
    parser.add_argument("--port", type=int, default=0)
    parser.add_argument("--delay", type=float, default=0, help="seconds before each answer")
    parser.add_argument("--key", help="refuse any other API key")
    with suppress(KeyboardInterrupt):
        asyncio.run(serve(**vars(parser.parse_args())))
