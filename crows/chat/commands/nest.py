"""`/crows nest`: show a nest, change it, or make another."""

import re

from crows.agent.tools.toolbox import grantable, granted, is_owners_alone, named_by
from crows.chat.command import Call, Miss
from crows.domain.flock import roster
from crows.domain.nests.founding import NewChannel
from crows.domain.nests.members import is_fixture, members
from crows.domain.nests.nest import RESUME_FIRST, TERMINAL, Nest, is_stopped
from crows.engine.tx import Db
from crows.events.people import Commanded, Said
from crows.events.work import NestChanged
from crows.wording import join


def run_nest(call: Call) -> str:
    what, _, value = call.rest.lower().partition(" ")
    if what == "new":
        return _make_channel(call, value.removeprefix("#"))
    if value:
        if what == "approvers":
            _set_approvers(call, value)
        elif what == "banter":
            call.tx.update(call.nest, banter=value)
        elif what == "repo":
            _set_repo(call, value)
        elif what == "watch":
            _set_watching(call, value == "on")
        elif what in ("grant", "revoke"):
            _set_tool(call, what, value)
        else:
            _set_members(call, what, value)
        call.tx.record(NestChanged(nest=call.nest.id, by=call.person.name))
    return describe_nest(call.tx, call.nest)


def _make_channel(call: Call, name: str) -> str:
    call.check_owner("make a channel")
    if call.nest.platform == TERMINAL:
        raise Miss("The terminal has only this one nest.")
    if not re.fullmatch(r"[a-z0-9][a-z0-9_-]{0,79}", name):
        raise Miss("A channel's name is up to 80 letters, digits, hyphens and underscores: `nest new spring-launch`.")
    if is_stopped(call.tx, call.nest.id):
        raise Miss(RESUME_FIRST)
    brief = NewChannel(name=name, beside=call.gesture.place, person=call.person, thread=call.thread)
    call.tx.queue(brief, call.nest.id, rank=0, once=True)
    return f"Making #{name}."


def _set_repo(call: Call, name: str) -> None:
    call.check_owner("tie a nest to a repository")
    repos = call.tx.settings.workshop.repos
    if name != "none" and name not in repos:
        known = f"There are {join(list(repos))}" if repos else "Add one to crows.toml, as `[workshop.repos.NAME]`"
        raise Miss(f"No repository is called {name}. {known}.")
    call.tx.update(call.nest, repo="" if name == "none" else name)


def _set_watching(call: Call, on: bool) -> None:
    """It sends what people say among themselves to a model, so it takes an owner, and everyone is told."""
    if on:
        call.check_owner("turn watching on")
    if on and call.nest.direct:
        raise Miss("Here every message is already for the flock, so there is nothing to watch.")
    if on and not call.nest.watching:
        call.announce(
            f"{call.person.name} turned watching on: a model now reads new messages here, and a crow speaks up "
            "where it has something to add. Anyone can say `/crows nest watch off`."
        )
    call.tx.update(call.nest, watching=on)


def _set_approvers(call: Call, value: str) -> None:
    call.check_owner("set approvers")
    people = call.gesture.mentions if isinstance(call.gesture, Said | Commanded) else ()
    if guests := [person.name for person in people if person.guest]:
        raise Miss(f"A guest cannot be an approver: {join(guests)}.")
    if not people and value != "none":
        raise Miss("Pick each approver from the @ list, or say `nest approvers none`.")
    call.tx.update(call.nest, approvers=people)


def _set_tool(call: Call, what: str, value: str) -> None:
    tool, *whom = value.split()
    call.check_owner(f"{what} a tool")
    if not any(call.tx.setup.started.tools[name].needs_grant for name in named_by(call.tx, [tool])):
        known = join(grantable(call.tx)) or "none; `send_mail` needs `[smtp]` in crows.toml"
        raise Miss(f"No tool called `{tool}` is set up. The tools to grant: {known}.")
    if whom:
        _set_standing_grant(call, what, tool, whom[-1].lstrip("@"))
        return
    held, meant = granted(call.tx, call.nest.id), named_by(call.tx, [tool])
    if what == "revoke":
        call.tx.update(call.nest, tools=[name for name in held if name not in meant])
    elif tool not in call.nest.tools:
        call.tx.update(call.nest, tools=[*call.nest.tools, tool])


def _set_standing_grant(call: Call, what: str, tool: str, name: str) -> None:
    crow = roster.find(call.tx, name)
    if what == "grant" and is_owners_alone(call.tx, tool):
        raise Miss(f"Each use of `{tool}` takes an owner's yes. No standing grant can cover it.")
    if crow is None or (what == "grant" and not crow.is_at_least("veteran")):
        raise Miss(f"Only a veteran can hold a standing grant, and {crow.name if crow else name} is none.")
    if what == "grant" and tool not in granted(call.tx, call.nest.id):
        raise Miss(f"A standing grant is for one tool that this nest has. First: `nest grant {tool}`.")
    others = [grant for grant in call.nest.standing if grant != f"{crow.name} {tool}"]
    call.tx.update(call.nest, standing=[*others, f"{crow.name} {tool}"] if what == "grant" else others)


def _set_members(call: Call, what: str, value: str) -> None:
    tx, flock = call.tx, roster.flock(call.tx)
    names = [crow.name for crow in flock] if value == "all" else re.findall(r"(?!and\b)\b[\w-]+", value)
    if unknown := [name for name in names if roster.find(tx, name) is None]:
        raise Miss(f"No crow is called {unknown[0]}. The flock: {join([crow.name for crow in flock])}.")
    named, present = {roster.named(tx, name).name for name in names}, {crow.name for crow in members(tx, call.nest.id)}
    if what == "remove" and (needed := [crow.name for crow in flock if crow.name in named and is_fixture(tx, crow)]):
        raise Miss(f"Every nest needs {join(needed)}: one crow reports, one sorts and one reviews.")
    wanted = {"members": named, "add": present | named, "remove": present - named}[what]
    if not any(crow.role == "worker" and crow.name in wanted for crow in flock):
        raise Miss("That would leave no crow here to do the work.")
    absent = [crow.name for crow in flock if crow.name not in wanted and not is_fixture(tx, crow)]
    resting = [crow.name for crow in roster.everyone(tx) if crow not in flock]  # they may be woken later
    out = set(call.nest.absent) if what != "members" else set() if value == "all" else set(resting)
    out = out | named if what == "remove" else out - named
    tx.update(call.nest, absent=absent + [name for name in resting if name in out])


def describe_nest(db: Db, nest: Nest) -> str:
    approvers = join(["whoever handed over the list", *(person.name for person in nest.approvers), "owners"])
    tools = join([f"`{tool}`" for tool in granted(db, nest.id)]) or "none"
    tools += "".join(f"; {grant.replace(' ', ' needs no card for ')} while a veteran" for grant in nest.standing)
    return (
        "**This nest**\n"
        f"- Crows: {', '.join(crow.name for crow in members(db, nest.id))} (`nest add Rook`, `nest remove Rook`)\n"
        f"- Banter: {nest.banter} (`nest banter off`, `light` or `lively`)\n"
        f"- Watching what people say: {'on' if nest.watching else 'off'} (owners: `nest watch on`)\n"
        f"- Repository: {nest.repo or 'none'} (owners: `nest repo NAME`, `nest repo none`)\n"
        f"- Who can approve: {approvers} (owners: `nest approvers @name`)\n"
        f"- Tools with the owner's credentials: {tools} (owners: `nest grant send_mail`, `nest revoke send_mail`)\n\n"
        "An owner can make another nest, in a new channel, with `nest new NAME`."
    )
