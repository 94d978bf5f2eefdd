"""Whom a message calls by name."""

import re
import unicodedata
from collections.abc import Container
from dataclasses import dataclass

from rapidfuzz.distance import OSA

from crows.domain.flock.harness import Harness
from crows.events.people import Said

# A greeting is told from a verb only by the word: "Hey Rook, …" calls Rook, and "Ask Rook, …" is for a colleague.
_OPENING = re.compile(r"\s*(?:(?:hey|hi|hello|ok|okay)\b[ ,]*)?(@?)(?=[^\W\d_])", re.I)
_AFTER_OPENING = re.compile(r"(?!\.\w|@)\s*([:,]?)\s*")
_WORD = re.compile(r"[\w-]{1,80}")
_DOMAIN = re.compile(r"\.\w")
# One character for one, so that a place in the plain text is the same place in the message.
_PLAIN = {wide: wide - 0xFEE0 for wide in range(0xFF01, 0xFF5F)} | str.maketrans("\ufe6b\u3001\u060c", "@,,")
_UNSPACED = ("CJK", "HIRAGANA", "KATAKANA", "HANGUL", "HALFWIDTH", "THAI", "LAO", "KHMER", "MYANMAR", "TIBETAN")
"""The scripts, by the first word of their letters' names, in which the next word or a particle needs no space."""
_CODE = re.compile(r"```.*?```|`[^`\n]*`", re.DOTALL)


@dataclass(frozen=True)
class Address:
    crow: Harness | None
    """The crow that is called. None for a name that is no crow's, but was meant for one."""
    name: str
    words: str
    """The message without its opening name."""


def _script(char: str) -> str:
    return unicodedata.name(char, "").partition(" ")[0] if char.isalpha() else ""


def _is_one_word(before: str, after: str) -> bool:
    """Whether two characters of a word have to belong together. A change of script parts them, as a space would."""
    first, second = _script(before), _script(after)
    return not (first in _UNSPACED or second in _UNSPACED or (first and second and first != second))


def _name_at(text: str, start: int, known: Container[str]) -> str:
    """The name that starts here: the longest known one that ends where a word may, or else the word in its script."""
    word = found[0] if (found := _WORD.match(text, start)) else ""
    ends = [end for end in range(1, len(word) + 1) if end == len(word) or not _is_one_word(word[end - 1], word[end])]
    if fitting := [end for end in ends if word[:end].casefold() in known]:
        return word[: fitting[-1]]
    return word[: next((end for end in ends if _script(word[end - 1]) != _script(word[end : end + 1])), len(word))]


def _is_a_call(text: str, sign: int, name: str) -> bool:
    """Whether the @ at this place opens a mention, and does not stand inside a mail address or a path."""
    before = text[sign - 1] if sign else " "
    if before in "@./_" or (before.isalnum() and _is_one_word(before, name[0])):
        return False
    return before.isspace() or not _DOMAIN.match(text, sign + 1 + len(name))


def names_called(text: str, crows: list[Harness]) -> list[Harness]:
    by_name, text = {crow.name.casefold(): crow for crow in crows}, _CODE.sub("", text.translate(_PLAIN))
    named = [(sign.start(), _name_at(text, sign.end(), by_name)) for sign in re.finditer("@", text)]
    return [by_name[name.casefold()] for at, name in named if name.casefold() in by_name and _is_a_call(text, at, name)]


def _split_opening(message: str, known: Container[str]) -> tuple[str, str, str, str]:
    """A message's opening @, name and comma or colon, any of which may be empty, and then the rest."""
    text = message.translate(_PLAIN)
    if opening := _OPENING.match(text):
        name = _name_at(text, opening.end(), known)
        if after := _AFTER_OPENING.match(text, opening.end() + len(name)):
            return opening[1], name, after[1], message[after.end() :]
    return "", "", "", message


def find_address(said: Said, crows: list[Harness], among_crows: bool) -> Address | None:
    """Find whom a message calls by name. `among_crows` means that it is in one of the flock's threads."""
    to_flock = said.to_app or said.place.direct
    people = {word.casefold() for person in said.mentions for word in (person.name, *person.name.split())}
    exact = {crow.name.casefold(): crow for crow in crows if crow.name.casefold() not in people}

    at, name, mark, words = _split_opening(said.text, {*exact, *people})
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
