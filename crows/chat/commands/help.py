"""`help`, which is made of the commands' own lines."""

from crows.chat.command import Command
from crows.engine.tx import Db
from crows.port import Menu
from crows.wording import join

_OPENING = """\
**Hand the flock a to-do list, and it brings back checked work.**
- `/crows write the invite; plan the agenda` hands over a list (`/crows add` on Discord)
- `@Rook what is a good format?` asks one crow, and `flock` shows who is who
- `#2 too formal` in a list's thread answers item 2's question, or asks for a revision"""


def describe_commands(db: Db) -> str:
    commands = sorted(db.features.declared(Command), key=lambda command: command.place)
    lines = [f"- {command.help}" for command in commands if command.help]
    if extras := [f"`{command.word}`" for command in commands if command.extra]:
        lines.append(f"- {join(extras)} {'are' if len(extras) > 1 else 'is'} for extras that an owner sets up")
    return "\n".join([_OPENING, *lines, "", "Commands work after `/crows`, or as words after a mention."])


COMMANDS = [Command("help", lambda call: describe_commands(call.tx), menu=Menu("Show what you can say to the flock"))]
