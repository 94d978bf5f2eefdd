"""`crows give`, `resume` and `chat`: the terminal nest."""

import asyncio
import json
import os
import sys
import threading
import uuid
from collections.abc import AsyncIterator
from pathlib import Path
from typing import Any

from crows.app import App
from crows.cli.lists import read_attachment, read_handover
from crows.cli.process import INTERRUPTED, console, first_to_end, run_app, start
from crows.domain.items.item import ACTIVE, TodoList, is_active, items_of
from crows.domain.nests.nest import TERMINAL, all_stopped, find_nest, is_stopped
from crows.domain.spend.ledger import find_own_cap_reached
from crows.errors import CrowsError
from crows.features.record.export import as_json, as_markdown
from crows.lists.picking.progress import is_picking, lists_being_picked
from crows.lists.standing import advise_on_mail
from crows.platforms import installed_adapters
from crows.port import Handed, Pressed, Terminal, take_file

_WELCOME = (
    'Hand over a list with "/crows write the invite; plan the agenda", or paste one. "@Rook …" asks one crow, '
    '"/attach report.pdf" adds a file to your next message, "help" lists the commands, and Ctrl-D leaves.\n'
)


def open_terminal(app: App, chat: bool = False, out: Path | None = None) -> Terminal:
    adapter: type[Terminal] = installed_adapters()[TERMINAL]()
    options: dict[str, Any] = {"out": out.expanduser()} if out else {}  # a program's own terminal need not take it
    return adapter(app.core(TERMINAL), chat=chat, **options)


async def press(app: App, terminal: Terminal, action: str) -> str | None:
    return await app.loop.submit(
        Pressed(key=uuid.uuid4().hex, place=terminal.place, person=terminal.person, action=action)
    )


def _check_not_stopped(app: App, terminal: Terminal, own_stop_counts: bool) -> None:
    nest = find_nest(app.db, terminal.place)
    if all_stopped(app.db):
        raise CrowsError('Every nest is stopped. Say "resume all" in `crows chat` to lift that.')
    if own_stop_counts and nest is not None and nest.stopped:
        raise CrowsError("The terminal nest is stopped. Run `crows resume` first.")


def give(file: str, yes: bool, json_out: bool, attach: list[str], out: Path | None = None) -> int:
    text, documents = read_handover(file)  # a bad list is refused before anything is downloaded
    material = [read_attachment(one) for one in attach]

    async def main(app: App) -> int:
        terminal = open_terminal(app, out=out)
        _check_not_stopped(app, terminal, own_stop_counts=True)
        await start(app)
        core = app.core(TERMINAL)
        listed = [await take_file(core, one.name, one.data) for one in documents]
        attached = [await take_file(core, one.name, one.data) for one in material]
        files = (*listed, *(one.model_copy(update={"material": True}) for one in attached))
        handed = Handed(key=uuid.uuid4().hex, place=terminal.place, person=terminal.person, text=text, files=files)
        handed = handed.model_copy(update={"confirmed": yes, "unattended": not terminal.interactive})
        earlier, known = _unfinished(app, terminal), app.db.value("select coalesce(max(id), 0) from lists")
        acknowledgement = await app.core(TERMINAL).submit(handed)
        todo = app.db.first(TodoList, "where id > ?", known)
        if todo is None:
            raise CrowsError(str(acknowledgement))
        await _refuse_if_asking(app, terminal, todo.id, " `crows resume` finishes an interrupted list." * bool(earlier))
        console.print(f"{acknowledgement}\n")
        app.scope.first_list = todo.id
        return await _work(app, terminal, [todo.id], json_out)

    return run_app(main)


def resume(json_out: bool, out: Path | None = None) -> int:
    async def main(app: App) -> int:
        terminal = open_terminal(app, out=out)
        _check_not_stopped(app, terminal, own_stop_counts=False)
        lists, nest = _unfinished(app, terminal), find_nest(app.db, terminal.place)
        if nest is None or not (lists or nest.stopped):
            console.print("There is nothing to resume.")
            return 0
        await start(app)
        await press(app, terminal, "resume")
        await press(app, terminal, "retry")
        for item in (item for todo in lists for item in items_of(app.db, todo)):
            if item.block == "undelivered" and terminal.interactive:
                await press(app, terminal, f"retry {item.address}")
        return await _work(app, terminal, lists, json_out)

    return run_app(main)


def _unfinished(app: App, terminal: Terminal) -> list[int]:
    blocks = ("cap", "undelivered" if terminal.interactive else "cap")
    picking = ",".join(str(todo.id) for todo in lists_being_picked(app.db))
    return app.db.column(
        f"""select id from lists
        where state in ('accepted', ?) and nest in (select id from nests where platform = ?) and (
            id in ({picking})
            or exists (
                select 1 from items where list = lists.id and (state in {(*ACTIVE, "failed")} or block in {blocks})
            )
            or exists (select 1 from posts where list = lists.id and state = 'waiting' and message is null)
        ) order by id""",
        "waiting" if terminal.interactive else "accepted",  # only a person can give the go-ahead
        TERMINAL,
    )


def _asks_first(todo: TodoList) -> bool:
    """Whether its board waits for a go-ahead. It need not have any items yet."""
    return todo.state == "waiting" and todo.board is not None and bool(todo.question)


async def _refuse_if_asking(app: App, terminal: Terminal, number: int, advice: str = "") -> None:
    """Drop a list that asks for a go-ahead where nobody can give one."""
    if _asks_first(todo := app.db.get(TodoList, number)) and not terminal.interactive:
        await press(app, terminal, f"cancel L{number}")
        raise CrowsError(f"{todo.question.removesuffix(' Go ahead?')} Add --yes to go ahead.{advice}")


async def _work(app: App, terminal: Terminal, lists: list[int], json_out: bool) -> int:
    def resting() -> bool:
        return not any(is_active(app.db, todo) or _asks_first(app.db.get(TodoList, todo)) for todo in lists)

    def is_unanswerable() -> bool:
        return not terminal.interactive and any(_asks_first(app.db.get(TodoList, todo)) for todo in lists)

    def over() -> bool:
        return not app.busy and (
            resting() or is_unanswerable() or is_stopped(app.db, app.db.get(TodoList, lists[0]).nest)
        )

    app.scope.is_patient = False
    try:
        async with app.working({TERMINAL: terminal}) as tasks:
            await first_to_end(tasks, terminal.serve(), app.loop.until(over))
    finally:
        if not (resting() or is_unanswerable()):
            console.print("Nothing is lost: `crows resume` goes on from here.")
    for todo in lists:
        await _refuse_if_asking(app, terminal, todo)
        if json_out:
            print(json.dumps(as_json(app.db, todo)))
        elif not _shows_progress_too() and (results := as_markdown(app.db, todo)):
            print(results)
    return _conclude(app, lists) if resting() else INTERRUPTED


def _shows_progress_too() -> bool:
    """Whether standard output is a screen, or goes where standard error does. Each result is then there already."""
    try:
        out, err = os.fstat(sys.stdout.fileno()), os.fstat(sys.stderr.fileno())
    except (OSError, ValueError):  # a program has put streams of its own in their place
        return sys.stdout.isatty() or sys.stdout is sys.stderr
    return sys.stdout.isatty() or (os.path.samestat(out, err) and out.st_ino != 0)  # Windows gives every pipe a 0


def _conclude(app: App, lists: list[int]) -> int:
    items = [item for todo in lists for item in items_of(app.db, todo)]
    if any(is_picking(app.db, app.db.get(TodoList, todo)) for todo in lists):
        console.print("Its tasks are not picked yet. `crows resume` goes on reading from here.")
        return 2
    if not items and lists:  # it held no tasks, and the person has been told
        return 2
    if advice := next(filter(None, (advise_on_mail(app.db, item) for item in items)), ""):
        console.print(advice)
    parked = next((item for item in items if item.block == "cap"), None)
    if parked and (own := find_own_cap_reached(app.db, app.loop.clock.now(), parked.nest)):
        console.print(
            f'{own} Wait until midnight UTC, or raise it with "nest cap" in `crows chat`. Then `crows resume`.'
        )
    elif parked:
        console.print(
            "The daily cap parked some items. Raise CROWS_DAILY_TOKENS, wait until midnight UTC, "
            'or say "extend" in `crows chat`. Then run `crows resume`.'
        )
    elif any(item.state == "failed" for item in items):
        console.print("The list is kept: `crows resume` tries what is left of it again.")
    elif any(item.state == "blocked" for item in items):
        console.print("To answer what needs you, run `crows chat`.")
    elif items and _shows_progress_too():  # the results offer commands, and the shell will take none of them
        console.print("To change a result or tick an item off, run `crows chat`.")
    if any(item.block == "outage" for item in items):
        return 2
    return int(any(item.state == "failed" for item in items))


def chat(out: Path | None = None) -> int:
    async def main(app: App) -> int:
        terminal = open_terminal(app, chat=True, out=out)
        await start(app)

        async def follow_script() -> None:
            await app.loop.until(lambda: not (app.busy or app.is_waiting))
            async for line in _piped_lines():
                await terminal.enter(line)
                await app.loop.until(lambda: not (app.busy or app.is_waiting))

        app.scope.is_patient = terminal.interactive
        async with app.working({TERMINAL: terminal}) as tasks:
            if terminal.interactive:
                console.print(_WELCOME, soft_wrap=False)
            await first_to_end(tasks, terminal.serve(), *([] if terminal.interactive else [follow_script()]))
        return 0

    return run_app(main)


async def _piped_lines() -> AsyncIterator[str]:
    """Yield the lines of standard input. A daemon thread reads them, since a read from a pipe cannot be cancelled."""
    loop, lines = asyncio.get_running_loop(), asyncio.Queue[str | None]()

    def read() -> None:
        with open(0, encoding="utf-8", errors="replace", closefd=False) as stream:
            for line in stream:
                loop.call_soon_threadsafe(lines.put_nowait, line)
        loop.call_soon_threadsafe(lines.put_nowait, None)

    threading.Thread(target=read, daemon=True).start()
    while (line := await lines.get()) is not None and line.strip() not in ("/quit", "/exit"):
        if line.strip():
            yield line
