"""`help`: a short first page, and `help all`. Both are made of the commands' own lines."""

from crows.chat.command import Call, Command
from crows.domain.flock import roster
from crows.domain.nests.founding import command_for_a_list
from crows.domain.nests.members import workers
from crows.engine.tx import Db
from crows.events.views import Button, Part, Reply
from crows.port import Menu
from crows.wording import join

_ON_THE_FIRST_PAGE = ("status", "stop")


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


def _first_page(call: Call) -> Reply:
    lines = [f"- {one.help}" for one in _commands(call.tx) if one.help and one.word in _ON_THE_FIRST_PAGE]
    buttons = Button(label="All commands", action="help all"), Button(label="Meet the crows", action="flock")
    return Reply([Part(text="\n".join([_opening(call), *lines, "- `help all` lists every command"]), buttons=buttons)])


def _everything(call: Call) -> str:
    return f"{_opening(call)}\n- `flock` shows who is who\n{describe_commands(call.tx)}"


COMMANDS = [
    Command("help", _first_page, menu=Menu("Show what you can say to the flock")),
    Command("help", _everything, "all"),
]
