"""How Slack takes a message's content: whether it is valid, whom it pings, and how it reads.

Where Slack's behaviour is not documented, this assumes the answer that is worse for the app.
"""

import html
import json
import re

from slack_sdk.errors import SlackObjectFormationError
from slack_sdk.models.blocks import Block

from tests.standins.slack.workspace import Refusal


def check(blocks):
    _need(len(blocks) + sum(_expansion(block) for block in blocks) <= 50)
    for block in blocks:
        _check_block(block)
    markdown = sum(_size(block["text"]) for block in blocks if block["type"] == "markdown")
    if markdown > 12_000 or _size(json.dumps(blocks, ensure_ascii=False, separators=(",", ":"))) > 13_200:
        raise Refusal("msg_blocks_too_long")


def check_view(view):
    _need(1 <= len(view["blocks"]) <= 100 and len(view.get("private_metadata", "")) <= 3000)
    for part in ("title", "submit", "close") if view["type"] == "modal" else ():
        _need_text(view[part], 24, ["plain_text"])
    for block in view["blocks"]:
        _need(block["type"] != "markdown")  # for messages only
        if block["type"] == "input":
            element = block["element"]
            _need(
                view["type"] == "modal" and element.get("max_length", 1) <= 3000 and element.get("max_files", 1) <= 10
            )
            _need_text(block["label"], 2000, ["plain_text"])
        else:
            _check_block(block)


def pings(text, blocks, link_names, users):
    found = _tokens(text) + (_bare(text, users) if link_names else [])
    for node in _nodes(blocks):
        if node["type"] == "mrkdwn":
            found += _tokens(node["text"]) + ([] if node.get("verbatim") else _bare(node["text"], users))
        elif node["type"] == "markdown":
            found += _tokens(node["text"]) + _bare(html.unescape(node["text"]), {})
        elif node["type"] == "user":
            found.append(node["user_id"])
        elif node["type"] in ("broadcast", "usergroup"):
            found.append("everyone")
    return list(dict.fromkeys(found))


def read(text, blocks, users):
    """What a person sees, apart from the buttons."""
    lines = [_read_block(block, users) for block in blocks if block["type"] != "actions"]
    return "\n".join(lines) if blocks else _read_mrkdwn(text, users)


def buttons(blocks):
    return {_unescape(node["text"]["text"]): node for node in _nodes(blocks) if node["type"] == "button"}


def links(blocks):
    return {node["text"]: node["url"] for node in _nodes(blocks) if node["type"] == "link"}


def _size(text):
    return len(text.encode("utf-16-le", "surrogatepass")) // 2


def _need(condition):
    if not condition:
        raise Refusal("invalid_blocks")


def _need_text(node, limit, kinds=("mrkdwn", "plain_text")):
    _need(node["type"] in kinds and 1 <= _size(node["text"]) <= limit)


def _expansion(block):
    """Each heading and rule in Markdown becomes a block of its own."""
    return len(re.findall(r"^(?:#{1,6} |---$)", block["text"], re.M)) if block["type"] == "markdown" else 0


def _check_block(block):
    match block["type"]:
        case "markdown":
            _need(block["text"].strip())
        case "section":
            _need_text(block["text"], 3000)
        case "header":
            _need_text(block["text"], 150, ["plain_text"])
        case "context":
            _need(1 <= len(block["elements"]) <= 10)
            for element in block["elements"]:
                _need_text(element, 3000)
        case "actions":
            _need(1 <= len(block["elements"]) <= 25)
            _need(len({button["action_id"] for button in block["elements"]}) == len(block["elements"]))
            for button in block["elements"]:
                _need_text(button["text"], 75, ["plain_text"])
                _need(1 <= len(button["value"]) <= 2000 and button.get("style") in (None, "primary", "danger"))
        case "rich_text":
            for part in block["elements"]:
                _need(part["type"] in ("rich_text_section", "rich_text_preformatted") and part["elements"])
                for element in part["elements"]:
                    _need(element["type"] != "text" or 1 <= _size(element["text"]) <= 3000)
                    _need(element["type"] != "link" or re.match(r"https?://\S+$", element["url"]))
        case _:
            _need(False)
    try:
        Block.parse(block).to_dict()
    except SlackObjectFormationError:
        _need(False)


def _nodes(value):
    if isinstance(value, dict):
        if "type" in value:
            yield value
        value = list(value.values())
    if isinstance(value, list):
        for child in value:
            yield from _nodes(child)


def _tokens(text):
    groups = re.findall(r"<!(?:here|channel|everyone|group|subteam)[^>]*>", text, re.I)
    return re.findall(r"<@([UW][A-Z0-9]+)[^>]*>", text) + ["everyone" for _ in groups]


def _bare(text, users):
    known = {user["name"]: user["id"] for user in users.values()}
    known |= dict.fromkeys(("here", "channel", "everyone"), "everyone")
    words = re.findall(r"(?<![A-Za-z0-9])@([A-Za-z0-9]+)", text)
    return [known[word.lower()] for word in words if word.lower() in known]


def _unescape(text):
    characters = {"amp": "&", "lt": "<", "gt": ">"}
    return re.sub(r"&(amp|lt|gt);", lambda match: characters[match[1]], text).replace("\u2060", "")


def _read_mrkdwn(text, users):
    text = re.sub(r"<@(\w+)>", lambda match: "@" + users.get(match[1], {"name": match[1]})["name"], text)
    return _unescape(re.sub(r"<[^<>|]*\|([^<>]*)>", r"\1", text))


def _read_block(block, users):
    if block["type"] == "markdown":
        pieces = re.split(r"(```.*?```|`[^`\n]+`)", block["text"], flags=re.S)  # in code, an entity shows as typed
        return "".join(piece.replace("\u2060", "") if n % 2 else _unescape(piece) for n, piece in enumerate(pieces))
    if block["type"] == "rich_text":
        return "".join(node["text"] for node in _nodes(block) if node["type"] in ("text", "link"))
    objects = [node for node in _nodes(block) if node["type"] in ("mrkdwn", "plain_text")]
    return " ".join(_read_mrkdwn(node["text"], users) for node in objects)
