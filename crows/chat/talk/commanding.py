"""The move by which a crow turns a person's words into commands, which then run as that person's own."""

import re
from collections.abc import Sequence
from typing import Any

from crows.agent.tools.links import find_openable, is_among
from crows.chat.command import Command
from crows.chat.grammar import ITEMS, Parsed, parse_command
from crows.engine.feature import Registry
from crows.events.moves import GiveCommands, NoteFeedback, TalkMove
from crows.models.forms import Form, field, one_of
from crows.wording import shorten

MOST_COMMANDS = 20
_ONE_TASK = re.compile(r"(?i)^(add (?:to )?L\d+)[ :,]+(?![ -]|.*\n)")  # marked, so that a semicolon does not split it
FEEDBACK: Form[TalkMove] = Form(
    "feedback",
    "With a say in the same answer: note that they praised a result, or only called it wrong. Not for mere thanks.",
    {"kind": one_of(["praise", "objection"]), "item": field("integer", "its number, or 0")},
    lambda given: NoteFeedback(praise=given.get("kind") == "praise", item=_number(given.get("item"))),
)


def _number(given: object) -> int | None:
    return given if isinstance(given, int) and 0 < given < 2**31 else None


def spoken(features: Registry, *, has_list: bool) -> list[Command]:
    return [one for one in features.declared(Command) if one.spoken and (has_list or not one.spoken.on_list)]


def parse_spoken(features: Registry, text: str) -> Parsed | None:
    parsed = parse_command(features, text)
    return parsed if parsed and parsed.command.spoken else None


def check_addresses(text: str, typed: str) -> None:
    """Refuse a web address that the person did not type, since one on a list is opened unasked."""
    if any(not is_among(link, typed) for link in find_openable(text)):
        raise ValueError("it holds a web address that the person did not write")


def read_commands(features: Registry, lines: Sequence[str], words: str, typed: str) -> GiveCommands:
    """Check a model's commands, and make a move of them. A bare `change` gets `words`, the person's message."""
    said = words.strip() or "See the file."
    commands = [f"{one} {said}" if re.fullmatch(f"(?i)change {ITEMS}", one) else one for one in map(str.strip, lines)]
    commands = [_ONE_TASK.sub(r"\1 - ", one) for one in commands]
    if not 0 < len(commands) <= MOST_COMMANDS:
        raise ValueError(f"give 1 to {MOST_COMMANDS} commands")
    for command in commands:
        if parse_spoken(features, command) is None:
            raise ValueError(f'"{shorten(command)}" is not written as any of the commands on offer')
        check_addresses(command, typed)
    return GiveCommands(commands=commands)


def command_form(features: Registry, words: str, typed: str, *, has_list: bool) -> Form[TalkMove]:
    def read(given: dict[str, Any]) -> TalkMove:
        lines = given.get("commands")
        return read_commands(features, [*map(str, lines)] if isinstance(lines, list) else [str(lines)], words, typed)

    usages = (one.spoken.usage for one in spoken(features, has_list=has_list) if one.spoken)
    about = "Give the commands that the person's words come to. Each is confirmed to them. A say may go with it."
    return Form("command", about, {"commands": field("array", "\n".join(usages), items=field("string"))}, read)
