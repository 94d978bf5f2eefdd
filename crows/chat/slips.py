"""Slips: words after `/crows` that are so near a command that they must not be paid for as a list."""

import re

from rapidfuzz.distance import OSA

from crows.chat.command import Command
from crows.chat.commands.help import help_on
from crows.domain.nests.nest import Nest
from crows.engine.tx import Db

_MOST_WORDS, _LONGEST = 3, 100
_CODE = re.compile(r"(?:[a-z]?\d+)?#?\d*,?|all|help")


def explain_slip(db: Db, nest: Nest | None, text: str) -> str:
    """What to tell a person whose words fit no command. Empty if they may well be a task."""
    typed, commands = text.strip(), db.features.declared(Command)
    word, *rest = typed.lower().split()
    if len(rest) >= _MOST_WORDS or len(typed) > _LONGEST or re.search(r"[;\n]", typed):
        return ""
    known = [command.word for command in commands]
    if word in known and _are_arguments(db, nest, word, rest):
        return f'That is not how `{word}` is used.\n{help_on(db, word)}\nIf it is a task, write "- {typed}".'
    near = (one for one in known if len(one) > 1 and OSA.distance(word[:20], one) == 1)
    if word.isalpha() and not rest and (meant := next(near, "")):
        return f'Did you mean `{meant}`? For a list of that one word, write "- {word}".'
    return ""


def _are_arguments(db: Db, nest: Nest | None, word: str, rest: list[str]) -> bool:
    """Whether all are codes, as in `approve 7`, or the first is a list or a word that the command itself suggests."""
    if all(map(_CODE.fullmatch, rest)) or re.fullmatch(r"l\d+", rest[0]):
        return True
    offers = (
        one for command in db.features.declared(Command) if command.word == word for one in command.suggest(db, nest)
    )
    return any((one if isinstance(one, str) else one[1]).lower().split()[:1] == rest[:1] for one in offers)
