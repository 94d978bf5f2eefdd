"""The two sides: a task handed to the flock as a list of one, and the same words put to its model once."""

import asyncio
import json
import os
import tomllib
import uuid
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, redirect_stderr, suppress
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TextIO

import tomlkit

from crows.app import App
from crows.cli.process import start
from crows.cli.terminal import open_terminal
from crows.clock import Clock
from crows.domain.items.item import is_active
from crows.domain.nests.nest import TERMINAL
from crows.errors import CrowsError
from crows.features.record.export import as_json
from crows.models.messages import says
from crows.models.model import Options
from crows.port import Handed, Terminal
from crows.settings_file import find_home

_LONGEST_ANSWER = 1600


@dataclass(frozen=True)
class Attempt:
    answer: str
    ticked: bool
    tokens: int
    note: str = ""


@dataclass(frozen=True)
class Sides:
    app: App
    terminal: Terminal
    _handing: asyncio.Lock = field(default_factory=asyncio.Lock)

    async def model(self, task: str) -> Attempt:
        """A model alone ticks whatever it answers."""
        model, messages = (
            self.app.models["worker"],
            [says("system", "You are a helpful assistant."), says("user", task)],
        )
        most = max(_LONGEST_ANSWER, model.profile.max_tokens)
        response = await model.request(messages, (), Options(0, most, standing=1))
        return Attempt(response.message.text, True, response.input_tokens + response.output_tokens)

    async def flock(self, task: str) -> Attempt:
        app, text = self.app, json.dumps([{"title": task}], ensure_ascii=False)
        handed = Handed(
            key=uuid.uuid4().hex, place=self.terminal.place, person=self.terminal.person, text=text, confirmed=True
        )
        async with self._handing:
            known = app.db.value("select coalesce(max(id), 0) from lists")
            said = await app.core(TERMINAL).submit(handed)
            if (todo := app.db.value("select max(id) from lists where id > ?", known)) is None:
                return Attempt("", False, 0, str(said))
        await app.loop.until(lambda: not is_active(app.db, todo))
        whole = as_json(app.db, todo)
        if app.db.rows("select 1 from items where list = ? and block in ('outage', 'cap')", todo):
            raise CrowsError(whole["items"][0]["reason"])
        item, tokens = whole["items"][0], whole["usage"]["input_tokens"] + whole["usage"]["output_tokens"]
        note = json.dumps({key: item[key] for key in ("state", "reason", "checks")}, ensure_ascii=False)
        return Attempt(item["result"] or "", item["state"] == "done", tokens, note)


def model_settings() -> str:
    """This installation's model and nothing else of it, with no banter. Neither side can open a page."""
    own = {}
    with suppress(FileNotFoundError):
        own = tomllib.loads((find_home() / "crows.toml").read_text(encoding="utf-8"))
    kept = {name: own[name] for name in ("model", "embedded") if name in own}
    return tomlkit.dumps(kept | {"room": {"banter": "off"}, "roost": {"embeddings": False}, "web": {"read": False}})


@asynccontextmanager
async def open_sides(transcript: TextIO) -> AsyncIterator[Sides]:
    with TemporaryDirectory() as home:
        Path(home, "crows.toml").write_text(model_settings(), encoding="utf-8")
        app = App(Path(home), os.environ | {"CROWS_DAILY_TOKENS": str(10**12)}, Clock())
        try:
            await start(app)
            with redirect_stderr(transcript):
                terminal = open_terminal(app, out=Path(home))
            async with app.working({TERMINAL: terminal}):
                yield Sides(app, terminal)
        finally:
            await app.close()
