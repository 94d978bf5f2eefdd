"""Slack's wire text, turned back into what the person typed."""

import re
from collections.abc import Mapping

JOINER = "\u2060"  # invisible, and enough to stop a word from being read as a mention

_USER = re.compile(r"<@([UW][A-Z0-9]+)(?:\|[^<>]*)?>")
_TOKEN_OR_ENTITY = re.compile(r"<([^<>|]+)(?:\|([^<>]*))?>|&(?:amp|lt|gt);")
_ENTITY = re.compile(r"&(?:amp|lt|gt);")
_STRAY = re.compile(r"<(?![@#!]\w|[a-z]+:[^\s<>|]+[|>])", re.I)
_CHARACTERS = {"&amp;": "&", "&lt;": "<", "&gt;": ">"}


def encode(text: str) -> str:
    return text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")


def mend(written: str) -> str:
    """Escape each `<` that starts no token. An app's blocks come back as the app wrote them."""
    return _STRAY.sub("&lt;", written)


def mentioned(wire: str) -> list[str]:
    return list(dict.fromkeys(_USER.findall(wire)))


def without_mention(wire: str, user: str) -> str:
    return re.sub(rf"<@{re.escape(user)}(?:\|[^<>]*)?>[:,]?[ \xa0]*", "", wire)


def decode(wire: str, names: Mapping[str, str]) -> str:
    """One pass, so that a typed `&lt;` stays as it is and a name is never read as markup."""

    def replace(match: re.Match[str]) -> str:
        if match[1] is None:
            return _CHARACTERS[match[0]]
        return _read_token(_unescape(match[1]), _unescape(match[2] or ""), names)

    # People copy `@Rook` out of our own posts, where it holds a joiner.
    return _TOKEN_OR_ENTITY.sub(replace, wire).replace(f"@{JOINER}", "@").strip()


def _unescape(text: str) -> str:
    return _ENTITY.sub(lambda match: _CHARACTERS[match[0]], text)


def _read_token(target: str, label: str, names: Mapping[str, str]) -> str:
    sigil, rest = target[0], target[1:]
    if sigil == "@":
        return "@" + (names.get(rest) or label or rest)
    if sigil == "#":
        return "#" + (label or rest)
    if sigil == "!":
        if rest.startswith("date^"):
            return label
        return "@" + (label or rest.removeprefix("subteam^")).removeprefix("@")
    if not label:
        return target.removeprefix("mailto:")
    linked_by_slack = target.startswith("tel:") or target in (label, f"mailto:{label}", f"http://{label}")
    return label if linked_by_slack else f"{label} ({target})"
