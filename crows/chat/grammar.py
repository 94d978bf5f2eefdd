"""Tell a command from anything else. A command word counts only where the rest fits that command."""

import re
from dataclasses import dataclass

from crows.features.routines.schedule import SCHEDULE

_N = r"\d{1,9}"
_TARGET = rf"(?:L{_N}(?: ?#{_N})?|#?{_N})"
_TARGETS = rf"{_TARGET}(?:(?:,? and |, ?| ){_TARGET})*"
_RESTS = {
    "help": "",
    "status": "",
    "flock": r"(?:undo|(?:pause|wake|retire|promote|demote|undo) @?[\w-]+)?",
    "budget": "",
    "extend": rf"(?:T{_N})?",
    "choose": rf"D{_N} [AB]",
    "debate": r"[^;\n]*(?:;(?=[^;\n]*\b(?:rounds?|judg\w+)\b)[^;\n]*)*",
    "remember": r"(?![:, ]*(?:to|me|when)\b)(?:[^;?\n]*|(?:[:,]|(?:that|we|our|I|my)\b)[^?\n]*)",
    "memory": rf"(?:list|search [^;\n]+|edit M{_N} .+|(?:forget|share|unshare) M?{_N})?",
    "forget": rf"[ML]{_N}",
    "every": rf"(?:list|cancel R?{_N}|{SCHEDULE})?",
    "export": rf"(?:L{_N})?(?: ?(?:as )?(?:markdown|md|csv|json))?|(?:markdown|md|csv|json) L{_N}",
    "vault": "",
    "x": rf"(?:here|on|off|again a{_N}|opt(?:out|in)(?: \S+)?)?",
    "merge": rf"B{_N}",
    "push": rf"B{_N}",
    "tune": rf"(?:(?:start|cancel|trial) {_N}|(?:end )?@?[\w-]+(?: budget {_N})?)?",
    "stop": "(?:all)?",
    "resume": "(?:all)?",
    "start": rf"L{_N}",
    "cancel": rf"(?:{_TARGETS}|[PR]{_N}|(?:the )?debate)?",
    "retry": rf"(?:{_TARGETS}|[AP]{_N})?",
    "approve": rf"A{_N}",
    "reject": rf"A{_N}\b.*",
    "nest": (
        r"(?:approvers(?: none|(?: @.*)?)|(?:grant|revoke) [\w-]+(?: (?:to|from) @?[\w-]+)?"
        r"|banter(?: off| light| lively)?|watch(?: on| off)?|repo(?: [\w-]+)?"
        r"|new \S+|members|(?:members|add|remove) [@\w, -]+)?"
    ),
}
COMMANDS = tuple(_RESTS)


@dataclass(frozen=True)
class Command:
    word: str
    rest: str = ""


@dataclass(frozen=True)
class Target:
    list: int | None
    number: int | None


def parse_command(text: str) -> Command | None:
    found = re.fullmatch(r"(?:/crows +)?(?:please,? +)?([a-z]+)\b[ \t]*(.*)", text.strip(' \t\r\n`"“”'), re.I | re.S)
    if found is None or (word := found[1].lower()) not in _RESTS:
        return None
    rest = (
        found[2]
        if word in ("reject", "debate", "remember", "every") or found[2].lower().startswith("edit ")
        else re.sub(r"(?i),? ?please$", "", found[2].rstrip(".! " if word == "approve" else ".!? "))
    )
    rest = rest if word == "every" else re.sub(r"[ \t]+", " ", rest)  # a list's indents mean something
    return Command(word, rest) if re.fullmatch(_RESTS[word], rest, re.I | re.S) else None


def parse_targets(rest: str) -> list[Target]:
    found = re.findall(rf"L({_N})(?: ?#({_N}))?|({_N})", rest, re.I)
    return [Target(int(todo) if todo else None, int(n or bare) if n or bare else None) for todo, n, bare in found]


def parse_item_reply(text: str) -> tuple[Target, str] | None:
    """`#4 too formal`, or `L2#4 too formal`."""
    found = re.fullmatch(rf"\s*(?:L({_N}) ?)?#({_N})\b[\s:,.–—-]*(\S.*)", text, re.I | re.S)
    return (Target(int(found[1]) if found[1] else None, int(found[2])), found[3].strip()) if found else None


def strip_add(text: str) -> str | None:
    """What follows `add`, where that is plainly the command and not a task's first word."""
    found = re.match(r"\s*add(?:\s*:|[ \t]*\n|\s+(?=[-*•] |1[.)] ))", text, re.I)
    return text[found.end() :] if found else None
