"""What a tool call would do, in the plain words of a card's title. The card shows the exact call below them."""

import json
import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import Any
from urllib.parse import urlsplit

from crows.agent.tools.actions import Action
from crows.engine.tx import Db
from crows.wording import count, shorten

_LONGEST = 120
_LONGEST_HOST = 60
_ON_A_SERVER = re.compile(r"(.+), on the server (.+)")  # the first line of `McpTool.show`
_BETWEEN_WORDS = re.compile(r"[\s_./-]+|(?<=[a-z])(?=[A-Z])")


@dataclass(frozen=True)
class Wish:
    """How "Quill wants to …" goes on for one tool. A feature lists those of its own tools among its hooks."""

    tool: str
    words: str
    particulars: Callable[[dict[str, Any]], str] = lambda arguments: ""
    """The words that follow, given the call's arguments."""


def _recipients(mail: dict[str, Any]) -> str:
    first, *others = dict.fromkeys(filter(None, f"{mail['to']}, {mail.get('cc', '')}".split(", ")))
    return f"to {shorten(first)}" + f" and {count(len(others), 'other')}" * bool(others)


def _site(page: dict[str, Any]) -> str:
    """Only the host, and the end of a long one: what stands before it can be made to look like any other site."""
    host = urlsplit(page["url"] if "://" in page["url"] else f"//{page['url']}").hostname or ""
    return host and f"on {'…' * (len(host) > _LONGEST_HOST)}{host[-_LONGEST_HOST:]}"


_OWN = (
    Wish("send_mail", "send a mail", _recipients),
    Wish("read_page", "open a web page", _site),
    Wish("web_search", "search the web", lambda search: f"for “{search['query']}”"),
    Wish("list_files", "see which files are here"),
    Wish("read_file", "read a file", lambda file: f"called {file['path']}"),
    Wish("write_file", "make a file", lambda file: f"called {file['path']}"),
    Wish("run_python", "run some Python code"),
    Wish("read_chat", "read earlier messages in this channel"),
    Wish("find_work", "search the earlier work here"),
    Wish("open_work", "read a piece of earlier work"),
)


def describe_wish(db: Db, action: Action) -> str:
    wish = next((one for one in (*_OWN, *db.features.declared(Wish, even_off=True)) if one.tool == action.tool), None)
    if wish is None:
        served = _ON_A_SERVER.match(action.shown)
        name = " ".join(_BETWEEN_WORDS.split(served[1] if served else action.tool)).strip().lower()
        return f"use “{shorten(name)}”" + (f" in {served[2]}" if served else "")
    with suppress(ValueError):  # `forget` has erased the arguments, or an address is malformed
        return shorten(f"{wish.words} {wish.particulars(json.loads(action.arguments))}", _LONGEST)
    return wish.words
