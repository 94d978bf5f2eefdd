"""The text of a snapshot. It leaves out nothing of a request, but says each long or repeated thing only once."""

import json
import re

_WIDTH = 150
_FILLER = re.compile(r"(?:caw ){8,}(?:caw|ca|c)?")


def long(start, length):
    """A text of this length, to show where an excerpt is cut. A snapshot folds its filler to a count."""
    return f"{start} {'caw ' * length}"[: length - 5] + " end."


def fold(text):
    return _FILLER.sub(lambda run: f"‹{len(run[0]):,} of filler›", text)


def quote(text):
    """Unescaped, but with marks for what an editor would strip from the end of a line."""
    lines = fold(text).replace("\r", "␍").split("\n")
    return [f"    | {re.sub(' $', '␣', line)}".rstrip(" ") for line in lines]


def outline(value, indent="    ", key=""):
    """JSON in the order in which it was sent, on one line wherever that fits."""
    flat = f"{indent}{key}{json.dumps(value, ensure_ascii=False)}"
    if len(flat) <= _WIDTH or not isinstance(value, dict | list):
        return [flat]
    parts = [(f"{k}: ", v) for k, v in value.items()] if isinstance(value, dict) else [("- ", v) for v in value]
    inner = [line for name, part in parts for line in outline(part, indent + "  " * bool(key), name)]
    return [f"{indent}{key}".rstrip(), *inner] if key else inner


class Requests:
    """Writes request bodies. A system prompt, a block of examples or a schema gets a name, and then goes by it."""

    def __init__(self):
        self._known = {}

    def write(self, body):
        rest = dict(body)
        messages, tools, form = list(rest.pop("messages")), rest.pop("tools", []), rest.pop("response_format", None)
        lines = ["request " + " ".join(f"{name}={json.dumps(rest[name])}" for name in sorted(rest))]
        title = "untitled"
        if messages[0]["role"] == "system":
            system = _message(messages.pop(0))[1:]
            title = _title(system[0])
            lines += self._once("system", [(title, system)])
        if earlier := [line for message in messages[:-1] for line in _message(message)]:
            lines += self._once("earlier messages", [(title, earlier)])
        lines += _message(messages[-1])
        lines += self._once("tools", [(tool["function"]["name"], outline(tool)) for tool in tools])
        if form is not None:
            lines += self._once("response_format", [(form.get("json_schema", {}).get("name", "json"), outline(form))])
        return lines

    def _once(self, kind, blocks):
        names, new = [], []
        for title, lines in blocks:
            versions = self._known.setdefault((kind, title), [])
            if is_new := lines not in versions:
                versions.append(lines)
            number = versions.index(lines) + 1
            names.append(f"«{title}»" if number == 1 else f"«{title} {number}»")
            new += [f"  {kind} {names[-1]} =", *lines] if is_new else []
        summary = [f"  {kind} {' '.join(names)}"] if len(names) > 1 or (names and not new) else []
        return summary + new


def _title(first_line):
    crow = re.match(r"\W*You are (\w+)", first_line)
    return crow[1] if crow else " ".join(re.findall(r"[\w']+", first_line)[:5])


def _message(message):
    rest = dict(message)
    lines = [f"  {rest.pop('role')}"]
    if isinstance(rest.get("content"), str):
        lines += quote(rest.pop("content"))
    return lines + (outline(rest) if rest else [])


def write_post(seen, edited):
    about = {"in #": seen.channel, "under ": seen.thread, "pinging ": ", ".join(seen.pinged)}
    head = [f"{'edited ' * edited}{seen.view.kind} {seen.id} by {seen.speaker}"]
    head += [word + what for word, what in about.items() if what]
    topic = [f"  topic {fold(seen.topic)}"] if seen.topic and not edited else []
    buttons = [f"[{one.label}: {one.action}{f' ({one.style})' * (one.style != 'plain')}]" for one in seen.view.buttons]
    return [" ".join(head), *topic, *quote(seen.text), *([f"  buttons {' '.join(buttons)}"] if buttons else [])]
