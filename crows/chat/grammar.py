"""Tell a command from anything else. A command word counts only where the rest fits that command."""

import re
from dataclasses import dataclass

from crows.chat.command import Command
from crows.engine.feature import Registry

NUMBER = r"\d{1,9}"
_TARGET = rf"(?:L{NUMBER}(?: ?#{NUMBER})?|#?{NUMBER})"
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
    found = re.fullmatch(r"(?:/crows +)?(?:please,? +)?([a-z]+)\b[ \t]*(.*)", text.strip(' \t\r\n`"“”'), re.I | re.S)
    for command in reversed(features.declared(Command)):
        if found and command.word == found[1].lower():
            rest = command.tidy(found[2])
            if re.fullmatch(command.takes, rest, re.I | re.S):
                return Parsed(command, rest)
    return None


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
