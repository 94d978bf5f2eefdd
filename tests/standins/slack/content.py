"""How Slack takes a message's content: whether it is valid, whom it pings, and how it reads.

Where Slack's behaviour is not documented, this assumes the answer that is worse for the app.
"""

import html
import json
import re
from typing import NamedTuple

from slack_sdk.errors import SlackObjectFormationError
from slack_sdk.models.blocks import Block

from tests.standins.slack.workspace import Refusal


class Control(NamedTuple):
    label: str
    beside: str
    element: dict


def check(blocks):
    _need(len(blocks) + sum(_expansion(block) for block in blocks) <= 50)
    for block in blocks:
        _check_block(block)
    _check_ids(blocks)
    markdown = sum(_size(block["text"]) for block in blocks if block["type"] == "markdown")
    if markdown > 12_000 or _size(json.dumps(blocks, ensure_ascii=False, separators=(",", ":"))) > 13_200:
        raise Refusal("msg_blocks_too_long")


def check_view(view):
    _need(1 <= len(view["blocks"]) <= 100 and len(view.get("private_metadata", "")) <= 3000)
    for part in ("title", "submit", "close") if view["type"] == "modal" else ():
        _need_text(view[part], 24, ["plain_text"])
    _check_ids(view["blocks"])
    for block in view["blocks"]:
        _need(block["type"] != "markdown")  # for messages only
        if block["type"] == "input":
            element = block["element"]
            _need(
                view["type"] == "modal" and element.get("max_length", 1) <= 3000 and element.get("max_files", 1) <= 10
            )
            _need(element["type"] in ("plain_text_input", "file_input", "users_select"))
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


def controls(blocks):
    """Each button and menu, with its label and the text between it and the row of them before."""
    found, above = [], []
    for index, block in enumerate(blocks):
        own = [] if block["type"] == "actions" else [_read_block(block, {})]
        elements = [node for node in _nodes(block) if node["type"] in ("button", "static_select")]
        for element in elements:
            label = _unescape((element.get("text") or element["placeholder"])["text"])
            beside = "\n".join(own or above)
            found.append(Control(label, beside, element | {"block_id": block.get("block_id", f"b{index}")}))
        above = [] if elements else above + own
    return found


def options(menu):
    return {_unescape(option["text"]["text"]): option for option in menu["options"]}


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


def _check_ids(blocks):
    for name in ("block_id", "action_id"):
        ids = [node[name] for node in _nodes(blocks) if name in node]
        _need(len(set(ids)) == len(ids) and all(1 <= len(one) <= 255 for one in ids))


def _check_element(element):
    if element["type"] == "button":
        _need_text(element["text"], 75, ["plain_text"])
        _need(1 <= len(element["value"]) <= 2000 and element.get("style") in (None, "primary", "danger"))
        return
    _need(element["type"] == "static_select" and 1 <= len(element["options"]) <= 100)
    _need_text(element["placeholder"], 150, ["plain_text"])
    _need(len({option["value"] for option in element["options"]}) == len(element["options"]))
    for option in element["options"]:
        _need_text(option["text"], 75, ["plain_text"])
        _need(1 <= len(option["value"]) <= 150)


def _check_block(block):
    match block["type"]:
        case "markdown":
            _need(block["text"].strip())
        case "section":
            _need_text(block["text"], 3000)
            if "accessory" in block:
                _check_element(block["accessory"])
        case "header":
            _need_text(block["text"], 150, ["plain_text"])
        case "context":
            _need(1 <= len(block["elements"]) <= 10)
            for element in block["elements"]:
                _need_text(element, 3000)
        case "actions":
            _need(1 <= len(block["elements"]) <= 25)
            for element in block["elements"]:
                _check_element(element)
        case "rich_text":
            for part in block["elements"]:
                _need(part["type"] in ("rich_text_section", "rich_text_preformatted", "rich_text_quote"))
                _need(part["elements"])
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
    objects = [node for node in _nodes(block | {"accessory": None}) if node["type"] in ("mrkdwn", "plain_text")]
    return " ".join(_read_mrkdwn(node["text"], users) for node in objects)
