"""`/crows nest`: show a nest, change it, or make another."""

import re
from collections.abc import Callable
from functools import partial
from typing import Any

from crows.agent.tools.access import grantable, granted, is_owners_alone, named_by, withheld
from crows.chat.command import Call, Command, CommandError
from crows.chat.grammar import ITEM, parse_targets
from crows.chat.targets import find_item
from crows.domain.flock import roster
from crows.domain.nests.founding import ON_READING, NewChannel
from crows.domain.nests.members import is_fixture, members
from crows.domain.nests.nest import RESUME_FIRST, TERMINAL, Nest, is_stopped
from crows.engine.feature import Hook
from crows.engine.tx import Db
from crows.events.work import NestChanged
from crows.murders.ungranted import clear_lack
from crows.murders.waking import sort_again
from crows.port import Menu
from crows.wording import join

_NO_TOOLS = "`send_mail` needs `[smtp]` in crows.toml"


class NestLine(Hook[Callable[[Nest], str]]):
    """Gives the line for a feature's setting in what `nest` shows."""


def nest_command(word: str, takes: str, change: Callable[[Call, str], None], **more: Any) -> Command:
    """`nest WORD VALUE` changes a setting and then shows the nest. With no value, it only shows it."""

    def run(call: Call) -> str:
        if value := call.rest.lower().partition(" ")[2]:
            change(call, value)
            call.tx.record(NestChanged(nest=call.nest.id, by=call.person.name))
        return describe_nest(call.tx, call.nest)

    return Command("nest", run, word + takes, **more)


def _make_channel(call: Call) -> str:
    name = call.rest.lower().partition(" ")[2].removeprefix("#")
    call.check_owner("make a channel")
    if call.nest.platform == TERMINAL:
        raise CommandError("The terminal has only this one nest.")
    if not re.fullmatch(r"[a-z0-9][a-z0-9_-]{0,79}", name):
        raise CommandError(
            "A channel's name is up to 80 letters, digits, hyphens and underscores: `nest new spring-launch`."
        )
    if is_stopped(call.tx, call.nest.id):
        raise CommandError(RESUME_FIRST)
    brief = NewChannel(name=name, beside=call.gesture.place, person=call.person, thread=call.thread)
    call.tx.queue(brief, call.nest.id, rank=0, once=True)
    return f"Making #{name}."


def _set_approvers(call: Call, value: str) -> None:
    call.check_owner("set approvers")
    people = call.mentions
    if guests := [person.name for person in people if person.guest]:
        raise CommandError(f"A guest cannot be an approver: {join(guests)}.")
    if not people and value != "none":
        raise CommandError("Pick each approver from the @ list, or say `nest approvers none`.")
    call.tx.update(call.nest, approvers=people)


def _set_tool(what: str, call: Call, value: str) -> None:
    tool, *whom = value.split()
    call.check_owner(f"{what} a tool")
    if not any(call.tx.setup.started.tools[name].needs_grant for name in named_by(call.tx, [tool])):
        known = join(grantable(call.tx)) or f"none; {_NO_TOOLS}"
        raise CommandError(f"No tool called `{tool}` is set up. The tools to grant: {known}.")
    if whom:
        _set_standing_grant(call, what, tool, whom[-1].lstrip("@"))
        return
    held, meant = granted(call.tx, call.nest.id), named_by(call.tx, [tool])
    if what == "revoke":
        call.tx.update(call.nest, tools=[name for name in held if name not in meant])
    elif tool not in call.nest.tools:
        lacking = withheld(call.tx, call.nest.id)
        call.tx.update(call.nest, tools=[*call.nest.tools, tool])
        clear_lack(call.tx, call.nest.id, lacking)


def _allow_for_item(call: Call) -> str:
    """Grant a tool, and take up again the item that had to do without it."""
    target, tool = call.rest.rsplit(maxsplit=1)
    item = find_item(call.tx, call.nest, parse_targets(target)[0], call.nearby, even_finished=True)
    _set_tool("grant", call, tool)
    call.tx.record(NestChanged(nest=call.nest.id, by=call.person.name))
    if item.state not in ("drafted", "yours") or item.assignee or item.craft:
        return f"`{tool}` is now allowed here."
    sort_again(call.tx, item, tool, call.person)
    return f"`{tool}` is now allowed here, and {item.label} is back in the queue."


def _set_standing_grant(call: Call, what: str, tool: str, name: str) -> None:
    crow = roster.find(call.tx, name)
    if what == "grant" and is_owners_alone(call.tx, tool):
        raise CommandError(f"Each use of `{tool}` takes an owner's yes. No standing grant can cover it.")
    if crow is None or (what == "grant" and not crow.is_at_least("veteran")):
        raise CommandError(f"Only a veteran can hold a standing grant, and {crow.name if crow else name} is none.")
    if what == "grant" and tool not in granted(call.tx, call.nest.id):
        raise CommandError(f"A standing grant is for one tool that this nest has. First: `nest grant {tool}`.")
    others = [grant for grant in call.nest.standing if grant != f"{crow.name} {tool}"]
    call.tx.update(call.nest, standing=[*others, f"{crow.name} {tool}"] if what == "grant" else others)


def _set_reading(call: Call, value: str) -> None:
    call.check_owner(f"turn reading {value}")
    if value == "on" and not call.nest.reads:
        call.announce(f"{call.person.name} turned reading on. {ON_READING}")
    call.tx.update(call.nest, reads=value == "on")


def _set_members(what: str, call: Call, value: str) -> None:
    tx, flock = call.tx, roster.flock(call.tx)
    names = [crow.name for crow in flock] if value == "all" else re.findall(r"(?!and\b)\b[\w-]+", value)
    if unknown := [name for name in names if roster.find(tx, name) is None]:
        raise CommandError(
            f"No crow is called {unknown[0].capitalize()}. The flock: {join([crow.name for crow in flock])}."
        )
    named, present = {roster.named(tx, name).name for name in names}, {crow.name for crow in members(tx, call.nest.id)}
    if what == "remove" and (needed := [crow.name for crow in flock if crow.name in named and is_fixture(tx, crow)]):
        raise CommandError(f"Every nest needs {join(needed)}: one crow reports, one sorts and one reviews.")
    wanted = {"members": named, "add": present | named, "remove": present - named}[what]
    if not any(crow.role == "worker" and crow.name in wanted for crow in flock):
        raise CommandError("That would leave no crow here to do the work.")
    absent = [crow.name for crow in flock if crow.name not in wanted and not is_fixture(tx, crow)]
    resting = [crow.name for crow in roster.everyone(tx) if crow not in flock]  # they may be woken later
    out = set(call.nest.absent) if what != "members" else set() if value == "all" else set(resting)
    out = out | named if what == "remove" else out - named
    tx.update(call.nest, absent=absent + [name for name in resting if name in out])


def describe_nest(db: Db, nest: Nest) -> str:
    approvers = join(["whoever handed over the list", *(person.name for person in nest.approvers), "owners"])
    tools = join([f"`{tool}`" for tool in granted(db, nest.id)]) or "none"
    tools += "".join(f"; {grant.replace(' ', ' needs no card for ')} while a veteran" for grant in nest.standing)
    how = next((f"owners: `nest grant {tool}`, `nest revoke {tool}`" for tool in grantable(db)), _NO_TOOLS)
    reading, other = ("on", "off") if nest.reads else ("off", "on")
    features = "".join(f"- {hook.call(nest)}\n" for hook in db.features.declared(NestLine))
    return (
        "**This nest**\n"
        f"- Crows: {', '.join(crow.name for crow in members(db, nest.id))} (`nest add Rook`, `nest remove Rook`)\n"
        f"- Banter: {nest.banter} (`nest banter off`, `light` or `lively`)\n"
        f"- Reading threads and this channel when asked: {reading} (owners: `nest reading {other}`)\n"
        f"{features}"
        f"- Who can approve: {approvers} (owners: `nest approvers @name`)\n"
        f"- Tools with the owner's credentials: {tools} ({how})\n\n"
        "An owner can make another nest, in a new channel, with `nest new NAME`."
    )


def _suggest(db: Db, nest: Nest | None) -> list[str]:
    movable = [crow.name for crow in roster.flock(db) if not is_fixture(db, crow)]
    changes = [f"{'add' if nest and name in nest.absent else 'remove'} {name}" for name in movable]
    changes += [f"banter {level}" for level in ("off", "light", "lively")] + ["members all", "approvers none"]
    changes += ["reading on", "reading off"]
    return changes + [f"{what} {tool}" for tool in grantable(db) for what in ("grant", "revoke")]


_HELP = "`nest` shows and sets this nest's (channel's) crows, approvers and tools"
_MENU = Menu("Show or change this channel's settings", "change", "Such as: approvers @bo, or: grant send_mail")
_TOOL, _NAMES = r" [\w-]+(?: (?:to|from) @?[\w-]+)?", r" [@\w, -]+"
COMMANDS = [
    Command(
        "nest",
        lambda call: describe_nest(call.tx, call.nest),
        takes="(?:members)?",
        help=_HELP,
        place=90,
        menu=_MENU,
        suggest=_suggest,
    ),
    Command("nest", _make_channel, r"new \S+"),
    Command("allow", _allow_for_item, rf"{ITEM} [\w-]+"),
    nest_command("approvers", "(?: none| @.*)?", _set_approvers),
    nest_command("banter", "(?: off| light| lively)?", lambda call, level: call.tx.update(call.nest, banter=level)),
    nest_command("reading", "(?: on| off)?", _set_reading),
    *(  # crows tell an owner to say these, and not where
        nest_command(word, _TOOL, partial(_set_tool, word), is_meant=lambda to: to.to_flock or to.in_nest)
        for word in ("grant", "revoke")
    ),
    *(nest_command(word, _NAMES, partial(_set_members, word)) for word in ("members", "add", "remove")),
]
