"""`crows log`, `replay`, `export` and `forget`. Only the last one writes, and all can run beside `crows run`."""

import asyncio
import json
import re
import sys
from datetime import datetime
from pathlib import Path
from textwrap import indent

import typer

from crows.app import REGISTRY, open_home
from crows.domain.items.item import TodoList, items_of
from crows.domain.nests.nest import TERMINAL, Nest
from crows.engine.checkpoint import this_build
from crows.engine.inbox import leave_request
from crows.engine.replay import Logged, read_log, replay
from crows.engine.tx import Db
from crows.errors import CrowsError
from crows.features.record import export as exporting
from crows.installation import Home
from crows.wording import count, shorten

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")  # people's text must not steer a terminal
_PICTURE = re.compile(r"data:(image/[\w.+-]+);base64,[A-Za-z0-9+/=]+")


def _open() -> tuple[Home, Db]:
    home = open_home()
    return home, home.read_database()


def _find(db: Db, name: str | None) -> TodoList:
    if name is None:
        todo = db.first(TodoList, "where state != 'forgotten' and parent is null order by id desc")
    elif number := re.fullmatch(r"[Ll]?([0-9]{1,9})", name):
        todo = db.first(TodoList, "where id = ?", int(number[1]))
    else:
        raise CrowsError(f"{name} is not a list. Name one by its number, as in L3.")
    if todo is None:
        raise CrowsError(f"There is no list {name}." if name else "There is no list yet.")
    return todo


def show_log(name: str | None, as_json: bool, full: bool) -> None:
    _, db = _open()
    events = read_log(db)
    if name is not None:
        todo, steps = _find(db, name), "(select seq from touches where nest = ?1 and list = ?2)"
        events = read_log(db, f"seq in {steps} or cause in {steps}", todo.nest, todo.id)
    for logged in events:
        print(json.dumps(logged.as_json()) if as_json else _describe(logged, full))


def _describe(logged: Logged, full: bool) -> str:
    when = datetime.fromtimestamp(logged.at).strftime("%Y-%m-%d %H:%M:%S")
    head, blocks = f"{logged.seq:>5} {when} {'  ' * bool(logged.input)}{logged.event.type_name()}", ""
    for name, value in _flatten(logged.event.model_dump(mode="json", exclude_defaults=True)):
        value = _PICTURE.sub(r"(a picture, \1)", value)
        if full and (len(value) > 60 or "\n" in value):
            blocks += f"\n      {name}:\n{indent(value, ' ' * 8)}"
        else:
            head += f" {name}={shorten(value, 60)}"
    return _CONTROL.sub("", head + blocks)


def _flatten(fields: dict[str, object], prefix: str = "") -> list[tuple[str, str]]:
    pairs = []
    for name, value in fields.items():
        if isinstance(value, dict) and name not in ("settings", "tools"):
            pairs += _flatten(value, f"{prefix}{name}.")
        elif isinstance(value, list) and name != "harnesses" and any(isinstance(one, dict) for one in value):
            pairs += _flatten({str(n): one for n, one in enumerate(value, 1)}, f"{prefix}{name}.")
        else:
            pairs.append((prefix + name, value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)))
    return pairs


def run_replay() -> int:
    _, db = _open()
    replayed = replay(db, REGISTRY)
    since = f" since the checkpoint at {replayed.since}" if replayed.since else ""
    if replayed.difference is None:
        print(f"The replay gives the same {count(replayed.events, 'event')}{since}.")
        return 0
    print(f"The replay differs after {count(replayed.events, 'event')}{since}.")
    for label, logged in zip(("Recorded", "Replayed"), replayed.difference, strict=True):
        print(f"{label}: {json.dumps(logged.as_json()) if logged else 'nothing'}")
    if db.value("select build from checkpoint") != this_build():
        print("Another version of crows recorded this log. This one writes a new checkpoint when it next starts.")
    return 1


def export(name: str | None, wanted: str | None, output: Path | None) -> None:
    wanted = wanted or (output.suffix[1:] if output and output.suffix not in ("", ".txt") else "md")
    if (kind := exporting.FORMATS.get(wanted.lower())) is None:
        raise CrowsError(f"An export is markdown, csv or json, and not {wanted}.")
    _, db = _open()
    todo = _find(db, name)
    if todo.state == "forgotten":
        raise CrowsError(f"L{todo.id} was forgotten.")
    text = exporting.export(db, todo.id, kind)
    try:
        if output is not None:
            output.write_bytes(exporting.as_file(text, kind))
    except OSError as error:
        raise CrowsError(f"Cannot write {output}: {error.strerror}.") from None
    if output is None:
        sys.stdout.buffer.write((_CONTROL.sub("", text) if sys.stdout.isatty() else text).encode())


def _describe_nest(nest: Nest) -> str:
    name = _CONTROL.sub("", nest.name) or nest.channel
    return f"nest {nest.id} ({nest.platform if nest.platform == TERMINAL else f'{name} on {nest.platform}'})"


def _find_nest(db: Db, name: str) -> Nest:
    """A nest by its number, or else by its channel's name or id."""
    nests, wanted = db.all(Nest, "order by id"), name.strip().removeprefix("#").casefold()

    def names(nest: Nest) -> list[str]:
        return [TERMINAL] if nest.platform == TERMINAL else [nest.name.removeprefix("#"), nest.channel]

    found = [nest for nest in nests if str(nest.id) == name]
    found = found or [nest for nest in nests if wanted and wanted in map(str.casefold, names(nest))]
    if len(found) == 1:
        return found[0]
    if not nests:
        raise CrowsError("There is no nest yet.")
    fault = f"More than one nest is called {name}." if found else f"There is no nest {name}."
    raise CrowsError(f"{fault} Name one by its number: {', '.join(map(_describe_nest, found or nests))}.")


def forget(name: str | None, talk: str | None, yes: bool) -> None:
    if (name is None) == (talk is None):
        raise CrowsError("Name either a list, as in `crows forget L3`, or a nest, as in `crows forget --talk general`.")
    home, db = _open()
    request: dict[str, object]
    if talk is None:
        todo = _find(db, name)
        what = f"{todo.label}, with its {count(len(items_of(db, todo.id)), 'item')}, files and memories,"
        request, done = {"forget": todo.id}, f"L{todo.id} is forgotten."
    else:
        where = _describe_nest(nest := _find_nest(db, talk))
        what = f"the conversations in {where}, with their files and what was read for them,"
        request = {"forget_talk": nest.id}
        done = f"The conversations in {where} are forgotten. Its lists and memories stay."
    if not yes and sys.stdin.isatty():
        typer.confirm(f"Erase {what} for good?", abort=True, err=True)
    db.connection.close()
    asyncio.run(leave_request(home.database, REGISTRY, request))
    print(f"{done} What was posted in a chat, or sent to a model provider, is still there.")
