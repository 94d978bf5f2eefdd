"""Tell a command from anything else. A command word counts only where the rest fits that command."""

import re
from dataclasses import dataclass

from crows.chat.command import Command
from crows.engine.feature import Registry

_QUOTES = '`"“”'
NUMBER = r"\d{1,9}"
_TARGET = rf"(?>L{NUMBER}(?: ?#{NUMBER})?|#?{NUMBER})"
ITEM = rf"(?:L{NUMBER} ?)?#{NUMBER}"
"""An item where free text follows. Without its #, "change 2 bulbs" would be a command."""
ITEMS = rf"{ITEM}(?:(?:,? and |, ?| ){ITEM})*"
TARGETS = rf"{_TARGET}(?:(?:,? and |, ?| ){_TARGET})*"


@dataclass(frozen=True)
class Parsed:
    command: Command
    rest: str


@dataclass(frozen=True)
class Target:
    list: int | None
    number: int | None


def parse_command(features: Registry, text: str) -> Parsed | None:
    bare = text.strip(f" \t\r\n{_QUOTES}") if text.lstrip().startswith((*_QUOTES,)) else text.strip()
    found = re.fullmatch(r"(?:/crows +)?(?:please,? +)?([a-z]+)\b[ \t]*(.*)", bare, re.I | re.S)
    for command in reversed(features.declared(Command)):
        if found and command.word == found[1].lower():
            rest = command.tidy(found[2])
            if re.fullmatch(command.takes, rest, re.I | re.S):
                return Parsed(command, rest)
    return None


def parse_stop(features: Registry, text: str) -> Parsed | None:
    """Find `stop` as the first or last clause of a few words, as in "wait, stop". It must not wait for a model."""
    clauses = [clause for clause in re.split(r"[,.;!\n…–—]+", text[:200]) if clause.strip()]
    ends = (parse_command(features, clause) for clause in (*clauses[:1], *clauses[-1:]) if len(text.split()) <= 5)
    return next((parsed for parsed in ends if parsed and parsed.command.word == "stop"), None)


def parse_tick(text: str) -> tuple[str, str] | None:
    """The item and any further words of `#6 done` or `#6 done, I called him`."""
    found = re.fullmatch(rf"\s*({ITEM}) +done(?:[.!\s]*|\s*[,.;:!–—-]+\s*(\w.*))", text, re.I | re.S)
    return (found[1], found[2] or "") if found else None


def find_cited(text: str) -> list[Target]:
    return [target for named in re.findall(ITEM, text, re.I) for target in parse_targets(named)]


def split_targets(rest: str, pattern: str = ITEMS) -> tuple[list[Target], str]:
    """The items that a command's argument opens with, and what follows them."""
    found = re.match(rf"({pattern})\b[\s:,.–—]*(?:- (?!.*\n))?", rest, re.I)
    return (parse_targets(found[1]), rest[found.end() :].strip()) if found else ([], rest)


def parse_targets(rest: str) -> list[Target]:
    found = re.findall(rf"L({NUMBER})(?: ?#({NUMBER}))?|({NUMBER})", rest, re.I)
    return [Target(int(todo) if todo else None, int(n or bare) if n or bare else None) for todo, n, bare in found]


def parse_item_reply(text: str) -> tuple[Target, str] | None:
    """Split a reply such as `#4 too formal` or `L2#4 too formal` into its item and its words."""
    found = re.fullmatch(rf"\s*(?:L({NUMBER}) ?)?#({NUMBER})\b[\s:,.–—-]*(\S.*)", text, re.I | re.S)
    return (Target(int(found[1]) if found[1] else None, int(found[2])), found[3].strip()) if found else None


def strip_add(text: str) -> str | None:
    """What follows `add`, where that is plainly the command and not a task's first word."""
    found = re.match(r"\s*add(?:\s*:|[ \t]*\n|\s+(?=[-*•] |1[.)] ))", text, re.I)
    return text[found.end() :] if found else None
