"""`crows setup`: a platform's own steps, then the choice of model, stored for the user alone."""

import asyncio
import getpass
import os
import signal
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager

import tomlkit
from pydantic import ValidationError

from crows.app import REGISTRY, open_home
from crows.clock import Clock
from crows.domain.nests.nest import TERMINAL
from crows.errors import CrowsError
from crows.features.vault import setup as vault
from crows.installation import Home, PlatformView
from crows.models.check import find_model_fault
from crows.models.model import Provider
from crows.platforms import installed_accounts, installed_adapters
from crows.port import Account, Platform
from crows.settings import Endpoint
from crows.settings_file import ENVIRONMENT, explain

_MODELS = {
    "The embedded model: free and private, but small and slow": None,
    "OpenAI": "https://api.openai.com/v1",
    "OpenRouter": "https://openrouter.ai/api/v1",
    "Ollama on this machine": "http://localhost:11434/v1",
    "Another OpenAI-compatible address": "",
}


def ask(question: str, *, secret: bool = False, default: str = "", optional: bool = False) -> str:
    prompt = question.rstrip(": ") + (f" [{'keep' if secret else default}]" if default else "") + ": "
    while True:
        try:
            answer = (getpass.getpass(prompt) if secret and sys.stdin.isatty() else input(prompt)).strip()
        except EOFError:
            print()
            raise CrowsError("The input ended before set-up did. Run it again in a terminal.") from None
        if answer or default or optional:
            return answer or default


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
    if what in (*platforms, "model"):
        _choose_model(home)
    start = "`crows give FILE` works a list" if what == "model" else "`crows run` starts the flock"
    print(f"\nSaved in {home.file.path}, which only you can read. `crows doctor` checks it all, and {start}.")


def _store(home: Home, table: str, settings: Mapping[str, object], owner: str = "") -> None:
    with _editing(home) as document:
        if owner:
            document["owners"] = list(dict.fromkeys([*home.settings.owners, owner]))
        document.setdefault(table, tomlkit.table()).update(settings)


def _choose_model(home: Home) -> None:
    current = home.settings.model
    if variables := [name for name, key in ENVIRONMENT.items() if key.startswith("model.") and os.environ.get(name)]:
        print(f"\nThe environment sets {', '.join(variables)}, which wins over what is saved here.")
    while True:
        print("\nWhich model should the crows use?")
        if current.base_url:
            print(f"  0. Keep {current.name or 'the model'} at {current.base_url}")
        for number, label in enumerate(_MODELS, 1):
            print(f"  {number}. {label}")
        choice = ask("Number", default="0" if current.base_url else "1")
        if choice == "0" and current.base_url:
            return
        addresses = {str(number): address for number, address in enumerate(_MODELS.values(), 1)}
        if choice in addresses and (values := _ask_for_endpoint(addresses[choice])) is not None:
            break
    with _editing(home) as document:
        table = document.setdefault("model", tomlkit.table())
        for key in Endpoint.model_fields:  # an earlier model's key, prices and quirks are not this one's
            table.pop(key, None)
        table.update(values)


def _ask_for_endpoint(address: str | None) -> dict[str, str] | None:
    if address is None:
        print("It is downloaded (2 GB) when crows first starts.")
        return {}
    given = {
        "base_url": address or ask("Its address, usually ending in /v1"),
        "api_key": ask("API key (Enter for none)", secret=True, optional=True),
        "name": ask("The model's name"),
    }
    values = {key: value for key, value in given.items() if value}
    try:
        fault = asyncio.run(find_model_fault(Endpoint.model_validate(values), REGISTRY.declared(Provider)))
    except ValidationError as error:
        fault = " ".join(explain(error, Endpoint))
    print(fault or "The model answers.")
    return None if fault else values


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
