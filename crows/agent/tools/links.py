"""Web addresses in text: which may be opened unasked, and which were really read."""

import re
from collections.abc import Iterable

from crows.agent.tools.actions import tool_record
from crows.domain.items.item import Item, TodoList
from crows.domain.items.needs import needed_by
from crows.domain.items.trail import task_text
from crows.engine.tx import Db

_TAIL = r"(?:[^\s<>()\[\]|\"`*]|\([^\s<>()]*\))*"  # brackets count only in pairs, as in Wikipedia's
_LINK = re.compile(rf"\b(?:https?://|www\.){_TAIL}", re.IGNORECASE)
_TYPED = re.compile(rf"\bhttps?://{_TAIL}|(?<![\w@./-])[\w-]+(?:\.[\w-]+)+(?:/{_TAIL})?", re.IGNORECASE)
_CODE = re.compile(r"```.*?(?:```|\Z)|`[^`\n]*`", re.DOTALL)
_OPENED, _UNVERIFIED = "Sources opened:", "Unverified, not opened:"
_CITATIONS = re.compile(rf"^(?:{_OPENED}|{_UNVERIFIED}) .*\n?", re.MULTILINE)
_PUNCTUATION = ".,;:!?'’”"


def find_addresses(text: str) -> list[str]:
    return list(dict.fromkeys(link.rstrip(_PUNCTUATION) for link in _LINK.findall(_CODE.sub(" ", text))))


def _normalise(address: str) -> str:
    """An address in the form in which it is compared. A fragment never leaves the machine, so it is dropped."""
    host, slash, path = re.sub(r"(?i)^https?://", "", address).partition("#")[0].partition("/")
    return f"{host.lower()}{slash}{path}".rstrip("/")


def find_openable(text: str) -> list[str]:
    """Find the addresses that would count as typed by a person and could carry data, even in code or with no scheme."""
    found = (address.rstrip(_PUNCTUATION) for address in _TYPED.findall(text))
    return [address for address in found if "/" in address or address.count(".") > 1]


def is_among(address: str, typed: str, others: Iterable[str] = ()) -> bool:
    written = [form for found in _TYPED.findall(typed) for form in (found, found.rstrip(_PUNCTUATION))]
    return _normalise(address) in map(_normalise, [*written, *others])


def may_open(db: Db, item: Item, address: str) -> bool:
    """Whether an address came from a person, a search or a page read. One that a model made up can carry data out."""
    known = [
        link for near in _with_needs(db, item) for done in tool_record(db, near) for link in (*done.found, *done.opened)
    ]
    return is_among(address, f"{task_text(db, item)}\n{db.get(TodoList, item.list).context}", known)


def _with_needs(db: Db, item: Item) -> list[Item]:
    return [item, *needed_by(db, item)]


def cite_for_item(db: Db, item: Item, text: str) -> str:
    read = [done.opened for near in _with_needs(db, item) for done in tool_record(db, near) if done.opened]
    own = [done.opened[0] for done in tool_record(db, item) if done.opened]
    return cite(text, own, [address for addresses in read for address in addresses])


def cite(text: str, sources: Iterable[str] = (), opened: Iterable[str] = ()) -> str:
    """List sources and unverified links below the text, which stays ready to paste. A model's own lists are dropped."""
    body, opened = _CITATIONS.sub("", text), list(opened)
    unverified = [link for link in find_addresses(body) if not is_among(link, "", opened)]
    lists = {_OPENED: list(dict.fromkeys(sources)), _UNVERIFIED: unverified}
    lines = [f"{label} {' · '.join(links)}" for label, links in lists.items() if links]
    return "\n\n".join([body.rstrip(), *lines]) if lines or body != text else text
