"""Web addresses in text: which may be opened unasked, and which were really read."""

import re
from collections.abc import Iterable, Sequence

from crows.agent.tools.actions import Action
from crows.agent.tools.attachments import Attached

_TAIL = r"(?:[^\s<>()\[\]|\"`*]|\([^\s<>()]*\))*"  # brackets count only in pairs, as in Wikipedia's
_START = re.compile(r"\b(?:https?://|www\.)", re.IGNORECASE)
_LINK = re.compile(_START.pattern + _TAIL, re.IGNORECASE)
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


def disarm(text: str, typed: str) -> str:
    """Take the scheme off each address that is not among the typed ones, so that `given_by` finds none of those."""

    def without_scheme(link: re.Match[str]) -> str:
        address = link[0]
        if _normalise(address.rstrip(_PUNCTUATION)) in known:
            return address
        while _START.search(address):  # its query may hold another
            address = _START.sub("", address)
        return address

    known = {_normalise(address.rstrip(_PUNCTUATION)) for address in _TYPED.findall(typed)}
    return _LINK.sub(without_scheme, text)


def given_by(record: Iterable[Action], files: Iterable[Attached]) -> list[str]:
    """The addresses that people's files, searches and pages gave. None of them can carry anything of ours out."""
    found = [link for done in record for link in (*done.found, *done.opened)]
    return found + [link for file in files for link in find_addresses(file.text)]


def cite_record(text: str, own: Sequence[Action], others: Sequence[Action] = ()) -> str:
    opened = [address for done in (*own, *others) for address in done.opened]
    return cite(text, [done.opened[0] for done in own if done.opened], opened)


def cite(text: str, sources: Iterable[str] = (), opened: Iterable[str] = ()) -> str:
    """List sources and unverified links below the text, which stays ready to paste. A model's own lists are dropped."""
    body, opened = _CITATIONS.sub("", text), list(opened)
    unverified = [link for link in find_addresses(body) if not is_among(link, "", opened)]
    lists = {_OPENED: list(dict.fromkeys(sources)), _UNVERIFIED: unverified}
    lines = [f"{label} {' · '.join(links)}" for label, links in lists.items() if links]
    return "\n\n".join([body.rstrip(), *lines]) if lines or body != text else text
