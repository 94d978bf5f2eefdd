"""A request for a chat completion: how a test reads it, and why a strict provider would answer it with a 400."""

import base64
import re
from dataclasses import dataclass

KNOWN_FIELDS = {"model", "messages", "temperature", "max_tokens", "max_completion_tokens", "tools", "tool_choice"}
KNOWN_FIELDS |= {"response_format", "logprobs", "top_logprobs", "parallel_tool_calls"}
MESSAGE_FIELDS = {
    "system": {"name"},
    "developer": {"name"},
    "user": {"name"},
    "assistant": {"name", "tool_calls", "reasoning_content"},
    "tool": {"tool_call_id"},
}
FUNCTION_NAME = re.compile(r"[A-Za-z0-9_-]{1,64}")
LONGEST_CALL_ID = 40
DATA_URL = re.compile(r"data:(image/(?:png|jpeg|gif|webp));base64,(.+)")
IMAGE_START = re.compile(rb"\x89PNG\r\n\x1a\n|\xff\xd8\xff|GIF8[79]a|RIFF....WEBP", re.DOTALL)


@dataclass
class Call:
    """A request that was accepted."""

    body: dict
    key: str | None

    @property
    def prompt(self):
        """Every message's text, with an earlier call as `name(arguments)` and `→ result`. No picture or reasoning."""
        lines = [(one["role"], line) for one in self.body["messages"] for line in _texts(one) + _calls_shown(one)]
        return "\n".join("→ " * (role == "tool") + line for role, line in lines)

    @property
    def crow(self):
        found = re.match(r"You are ([\w-]+)", self.prompt)
        return found[1] if found else ""

    @property
    def task(self):
        """The title of the task. A tool's output may quote another, so it is not searched."""
        said = "\n".join(text_of(message) for message in self.body["messages"] if message["role"] != "tool")
        return (re.findall(r"^Task: (.*)", said, re.M) or [""])[-1]

    @property
    def limit(self):
        """The most tokens that the answer may take, or None."""
        return self.body.get("max_completion_tokens", self.body.get("max_tokens"))

    @property
    def tool_calls(self):
        """The calls in the history, oldest first, as they were sent."""
        return [call for message in self.body["messages"] for call in message.get("tool_calls") or []]

    @property
    def tool_results(self):
        """The text of each tool message, by the id of its call."""
        return {m["tool_call_id"]: text_of(m) for m in self.body["messages"] if m["role"] == "tool"}

    @property
    def images(self):
        """The media type and the bytes of each picture."""
        parts = [part for message in self.body["messages"] for part in _parts(message)]
        return [_read_image(part["image_url"]["url"]) for part in parts if part["type"] == "image_url"]

    @property
    def schemas(self):
        """Each answer on offer, as a function or as JSON, and its schema."""
        if "tools" in self.body:
            return {tool["function"]["name"]: tool["function"].get("parameters", {}) for tool in self.body["tools"]}
        given = self.body.get("response_format", {}).get("json_schema")
        if given is None:
            return {}
        if given["name"] != "move":
            return {given["name"]: given["schema"]}
        variants = given["schema"]["properties"]["move"]["anyOf"]
        return {variant["properties"]["move_name"]["enum"][0]: variant for variant in variants}

    @property
    def forms(self):
        """Each answer on offer, and the schemas of its fields."""
        return {name: schema.get("properties", {}) for name, schema in self.schemas.items()}


def text_of(message):
    return "\n".join(_texts(message))


def _parts(message):
    content = message.get("content") or []
    return [{"type": "text", "text": content}] if isinstance(content, str) else content


def _texts(message):
    return [part["text"] for part in _parts(message) if part["type"] == "text"]


def _calls_shown(message):
    return ["{name}({arguments})".format(**call["function"]) for call in message.get("tool_calls") or []]


def _read_image(url):
    """The media type and the bytes in a data URL, or None if it holds no picture."""
    if found := DATA_URL.fullmatch(url):
        try:
            data = base64.b64decode(found[2], validate=True)
        except ValueError:
            return None
        return (found[1], data) if IMAGE_START.match(data) else None
    return None


def find_objection(body):
    """The first thing that is wrong with a request, or None."""
    return next(_objections(body), None)


def _objections(body):
    """Only the first is ever read, so each check may rely on those before it."""
    if unknown := set(body) - KNOWN_FIELDS:
        yield f"Unrecognized request argument supplied: {unknown.pop()}"
    if not body.get("model") or not _is_filled(body.get("messages"), list):
        yield "You must provide a model and messages."
    for index, message in enumerate(body["messages"]):
        yield from (f"Invalid 'messages[{index}]': {fault}" for fault in _message_faults(message))
    yield from _history_faults(body["messages"])
    if "tools" in body and not _is_filled(body["tools"], list):
        yield "Invalid 'tools': expected an array with at least one entry."
    if "tools" not in body and (stray := {"tool_choice", "parallel_tool_calls"} & set(body)):
        yield f"'{stray.pop()}' is only allowed when 'tools' are specified."
    if not all(map(_names_a_function, body.get("tools", []))):
        yield "Invalid function name."
    given = body.get("response_format", {}).get("json_schema", {})
    if given.get("strict") and (given["schema"].get("type") != "object" or not is_strict(given["schema"])):
        yield "Invalid schema: the root is an object, every field is required, and additionalProperties is false."


def _message_faults(message):
    if not isinstance(message, dict) or message.get("role") not in tuple(MESSAGE_FIELDS):
        yield f"the role must be one of {', '.join(MESSAGE_FIELDS)}."
    role, content, calls = message["role"], message.get("content"), message.get("tool_calls")
    if unknown := set(message) - {"role", "content"} - MESSAGE_FIELDS[role]:
        yield f"unknown parameter '{unknown.pop()}' for the role '{role}'."
    if not isinstance(message.get("reasoning_content"), str | None):
        yield "'reasoning_content' must be a string."
    if role == "tool" and not _is_filled(message.get("tool_call_id"), str):
        yield "missing required parameter 'tool_call_id'."
    if calls is not None:
        yield from _call_faults(calls)
    may_be_empty = (None, "") if calls else ("",) if role == "tool" else ()
    if content not in may_be_empty and not _is_filled(content, str | list):
        yield "'content' must be a string or an array of parts, and not empty."
    for part in _parts(message):
        yield from _part_faults(part, role)


def _call_faults(calls):
    if not _is_filled(calls, list):
        yield "'tool_calls' must be an array with at least one entry."
    for call in calls:
        if not _names_a_function(call):
            yield "each call needs the type 'function', and a valid name."
        if not _is_filled(call.get("id"), str) or len(call["id"]) > LONGEST_CALL_ID:
            yield f"each call needs an 'id' of at most {LONGEST_CALL_ID} characters."
        if not isinstance(call["function"].get("arguments"), str):
            yield "'arguments' must be a string."
    if len({call["id"] for call in calls}) < len(calls):
        yield "two calls have the same 'id'."


def _part_faults(part, role):
    match part:
        case {"type": "text", "text": str()}:
            pass
        case {"type": "image_url"} if role != "user":
            yield "image URLs are only allowed for messages with the role 'user'."
        case {"type": "image_url", "image_url": {"url": str(url)}}:
            if _read_image(url) is None:  # a provider would download any other URL, but this one reaches nothing
                yield "an image must be a base64 data URL that holds a PNG, JPEG, GIF or WebP."
        case _:
            yield "each part must be {type: 'text', text} or {type: 'image_url', image_url: {url}}."


def _history_faults(messages):
    """Each call is answered once, in any order, before anybody else speaks."""
    waiting = []
    for message in messages:
        if message["role"] != "tool" and waiting:
            break
        if message["role"] != "tool":
            waiting = [call["id"] for call in message.get("tool_calls") or []]
        elif message["tool_call_id"] in waiting:
            waiting.remove(message["tool_call_id"])
        else:
            yield (
                "Messages with role 'tool' must be a response to a preceding message with 'tool_calls'. "
                f"No call is waiting for {message['tool_call_id']}."
            )
    if waiting:
        yield (
            "An assistant message with 'tool_calls' must be followed by tool messages responding to each "
            f"'tool_call_id'. The following tool_call_ids did not have response messages: {', '.join(waiting)}"
        )


def _names_a_function(entry):
    match entry:
        case {"type": "function", "function": {"name": str(name)}}:
            return bool(FUNCTION_NAME.fullmatch(name))
    return False


def _is_filled(value, kind):
    return isinstance(value, kind) and bool(value)


def is_strict(schema):
    inner = [*schema.get("properties", {}).values(), *schema.get("anyOf", []), *filter(None, [schema.get("items")])]
    closed = (
        schema.get("additionalProperties") is False and set(schema["required"]) == set(schema["properties"])
        if schema.get("type") == "object"
        else True
    )
    return closed and all(map(is_strict, inner))
