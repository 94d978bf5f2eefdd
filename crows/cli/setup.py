"""`crows setup`: a platform's own steps, then the choice of model, stored for the user alone."""

import asyncio
import signal
from collections.abc import Iterator, Mapping
from contextlib import contextmanager

import tomlkit

from crows.app import open_home
from crows.cli.asking import ask
from crows.cli.grants import find_ungranted
from crows.cli.setup_model import choose_model, put_model
from crows.clock import Clock
from crows.domain.nests.founding import command_for_a_list
from crows.domain.nests.nest import TERMINAL
from crows.errors import CrowsError
from crows.features.vault import setup as vault
from crows.installation import Home, PlatformView
from crows.platforms import installed_accounts, installed_adapters
from crows.port import Account, Platform

_FIRST_LIST = "write a welcome note for a new colleague; plan a 30-minute team meeting"


class ShellWizard(PlatformView):
    def say(self, text: str) -> None:
        print(text, flush=True)

    def ask(self, question: str, *, secret: bool = False, default: str = "") -> str:
        return ask(question, secret=secret, default=default)


def set_up(what: str | None, server: str | None = None) -> None:
    def interrupt(*_: object) -> None:
        raise KeyboardInterrupt

    signal.signal(signal.SIGINT, interrupt)  # asyncio's own handler would wait for the line to be entered
    home = open_home()
    platforms = {name: load for name, load in installed_adapters().items() if name != TERMINAL}
    choices = [*platforms, "model", "mcp", *installed_accounts(), "vault"]
    what = (what or ask(f"What is there to set up? {', '.join(choices)}")).lower()
    if what not in choices:
        raise CrowsError(f"There is no set-up for {what}. Choose from: {', '.join(choices)}.")
    with _editing(home):
        pass  # a folder that cannot be written should show before anybody has fetched a token
    wizard = ShellWizard(home, what, home.read_database(), Clock())
    if what in platforms:
        platform: type[Platform] = platforms[what]()
        enrolment = asyncio.run(platform.set_up(wizard))
        _store(home, what, enrolment.settings, f"{what}:{enrolment.owner}")
    elif what in installed_accounts():
        account: type[Account] = installed_accounts()[what]()
        _store(home, what, asyncio.run(account.set_up(wizard)))
    elif what == "mcp":
        from crows.cli.mcp import set_up_server

        set_up_server(home, wizard, server, lambda tables: _store(home, "mcp", tables))
    elif what == "vault":
        _store(home, what, vault.set_up(wizard, home.settings.vault))
    if what in (*platforms, "model") and (model := choose_model(home)) is not None:
        with _editing(home) as document:
            put_model(document.setdefault("model", tomlkit.table()), model)
    print(f"\nSaved in {home.file.path}, which only you can read. `crows doctor` checks it all.\n\nNext:")
    for number, step in enumerate(_next_steps(open_home(), what if what in platforms else ""), 1):
        print(f"{number}. {step}")


def _next_steps(home: Home, platform: str) -> Iterator[str]:
    """From saved settings to a first list. `platform` is the chat that has just been set up, if any."""
    if not home.settings.owners:
        yield f'Give the flock a first list: echo "{_FIRST_LIST}" | crows give -'
        yield "For a chat, run `crows setup slack` or `crows setup discord`."
        return
    yield "Start the flock with `crows run`, or start it again if it is running."
    if platform == "slack":
        yield "In a channel, say: /invite @crows"
    for tool, lets in find_ungranted(home, home.read_database()).items():
        yield f"To let the crows {lets} in a channel, say there as the owner: /crows nest grant {tool}"
    if platform:
        yield f"Give the flock a first list in a channel: {command_for_a_list(platform)} {_FIRST_LIST}"


def _store(home: Home, table: str, settings: Mapping[str, object], owner: str = "") -> None:
    with _editing(home) as document:
        if owner:
            document["owners"] = list(dict.fromkeys([*home.settings.owners, owner]))
        document.setdefault(table, tomlkit.table()).update(settings)


@contextmanager
def _editing(home: Home) -> Iterator[tomlkit.TOMLDocument]:
    """Edit the settings file, keeping comments and other keys. It is never, even briefly, readable by others."""
    path = home.file.path.resolve()
    partial = path.with_suffix(".partial")
    try:
        home.path.mkdir(mode=0o700, parents=True, exist_ok=True)
        document = tomlkit.parse(path.read_text(encoding="utf-8-sig") if path.exists() else "")
        yield document
        partial.unlink(missing_ok=True)
        partial.touch(mode=0o600)
        partial.write_text(tomlkit.dumps(document), encoding="utf-8")
        partial.replace(path)
    except OSError as error:
        raise CrowsError(f"Cannot write {path}: {error.strerror}. Check CROWS_HOME.") from None
