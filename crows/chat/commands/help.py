"""`help`: a short first page, `help all` and `help nest`. All are made of the commands' own lines."""

import re

from crows.chat.command import Call, Command, NotPlain
from crows.domain.flock import roster
from crows.domain.nests.founding import command_for_a_list
from crows.domain.nests.members import workers
from crows.engine.tx import Db
from crows.events.views import Button, Part, Reply
from crows.port import Menu
from crows.wording import join

_ON_THE_FIRST_PAGE = ("status", "stop")
_MORE = "- `help all` lists every command"


def _opening(call: Call) -> str:
    host = roster.first(call.tx, "assistant")
    worker = next(iter(workers(call.tx, call.nest.id)), host)
    return (
        "**Hand the flock a to-do list, and it brings back checked work.**\n"
        f"- `{command_for_a_list(call.nest.platform)}` takes a list, such as: write the invite; plan the agenda\n"
        f'- Talk to us in plain words: "#2 is too formal" under a list, or `@{worker.name} what is a good format?`'
    )


def _commands(db: Db) -> list[Command]:
    return sorted(db.features.declared(Command), key=lambda command: command.place)


def describe_commands(db: Db) -> str:
    commands = _commands(db)
    lines = [f"- {command.help}" for command in commands if command.help]
    if extras := [f"`{command.word}`" for command in commands if command.extra]:
        lines.append(f"- {join(extras)} {'are' if len(extras) > 1 else 'is'} for extras that an owner sets up")
    return "\n".join([*lines, "", "Commands work after `/crows`, or as words after a mention."])


def help_on(db: Db, word: str) -> str:
    """The lines of the help that show a command, or else where to find the rest."""
    shows = re.compile(rf"`{re.escape(word)}\b", re.I)
    return "\n".join(f"- {one.help}" for one in _commands(db) if shows.search(one.help)) or _MORE


def typed_only(db: Db) -> list[str]:
    """The lines of the help on commands that no crow can give for a person."""
    return [one.help for one in _commands(db) if one.help and not one.spoken]


def _one_command(call: Call) -> str:
    if call.rest.lower() not in (command.word for command in _commands(call.tx)):
        raise NotPlain(f"There is no command `{call.rest}`.")  # "help Sam" is a task
    return help_on(call.tx, call.rest)


def _first_page(call: Call) -> Reply:
    lines = [f"- {one.help}" for one in _commands(call.tx) if one.help and one.word in _ON_THE_FIRST_PAGE]
    buttons = Button(label="All commands", action="help all"), Button(label="Meet the crows", action="flock")
    return Reply([Part(text="\n".join([_opening(call), *lines, _MORE]), buttons=buttons)])


def _everything(call: Call) -> str:
    return f"{_opening(call)}\n- `flock` shows who is who\n{describe_commands(call.tx)}"


COMMANDS = [
    Command("help", _first_page, menu=Menu("Show what you can say to the flock")),
    Command("help", _one_command, "[a-z]+"),
    Command("help", _everything, "all"),
]
