"""Whom a message calls by name."""

import re
from dataclasses import dataclass

from rapidfuzz.distance import OSA

from crows.domain.flock.harness import Harness
from crows.events.people import Said

_OPENING = re.compile(r"\s*(?:(?:hey|hi|hello|ok|okay)\b[ ,]*)?(@?)([^\W\d_][\w-]*)(?!\.?[\w@])\s*([:,]?)\s*", re.I)
_AT_NAME = re.compile(r"(?<![\w@./])@([\w-]+)")
_CODE = re.compile(r"```.*?```|`[^`\n]*`", re.DOTALL)


@dataclass(frozen=True)
class Address:
    crow: Harness | None
    """The crow that is called. None for a name that is no crow's, but was meant for one."""
    name: str
    words: str
    """The message without its opening name."""


def names_called(text: str, crows: list[Harness]) -> list[Harness]:
    by_name = {crow.name.casefold(): crow for crow in crows}
    return [by_name[name] for name in _AT_NAME.findall(_CODE.sub("", text).casefold()) if name in by_name]


def find_address(said: Said, crows: list[Harness], among_crows: bool) -> Address | None:
    """Find whom a message calls by name. `among_crows` means that it is in one of the flock's threads."""
    to_flock = said.to_app or said.place.direct
    people = {word.casefold() for person in said.mentions for word in (person.name, *person.name.split())}
    exact = {crow.name.casefold(): crow for crow in crows if crow.name.casefold() not in people}

    opening = _OPENING.match(said.text)
    at, name, mark = opening.groups() if opening else ("", "", "")
    words = said.text[opening.end() :] if opening else said.text
    if name.casefold() in exact and (at or mark or to_flock):
        return Address(exact[name.casefold()], name, words)
    for later in names_called(said.text, list(exact.values()))[:1]:  # one mention, one answer
        return Address(later, later.name, said.text)
    if not name or name.casefold() in people:
        return None

    distance, nearest = min((OSA.distance(name.casefold(), known), known) for known in (*exact, "\0" * 30))
    # Without an @, "Book: a table" and "Sale: ends Friday" are ordinary words one letter from a name.
    plausible = distance == 1 and name[0].casefold() == nearest[0]
    if (at and distance == 1) or (plausible and (said.to_app or (mark and (to_flock or among_crows)))):
        return Address(exact[nearest], name, words if at or mark else said.text)
    if at and (to_flock or (distance == 2 and name[0].casefold() == nearest[0])):
        return Address(None, name, words)
    return None
