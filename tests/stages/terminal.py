"""The terminal as `crows chat` shows it in a pipe. It has one person, so every name is that person."""

import io
import re
import shlex
from contextlib import chdir, redirect_stdout
from pathlib import Path
from tempfile import TemporaryDirectory

from adapters.terminal import TerminalAdapter
from adapters.terminal.render import label
from crows.port import Board
from tests.stages.stage import Received, Seen, Stage


class WatchedTerminal(TerminalAdapter):
    """The real adapter, noting which of its output belongs to which post."""

    def __init__(self, core, stage):
        with redirect_stdout(stage.screen), chdir(stage.out.parent):
            super().__init__(core, chat=True)
        self.person = self.person.model_copy(update={"name": "ada"})
        self._stage = stage

    async def send_file(self, post, file):
        receipt = await super().send_file(post, file)
        self._stage.saved.setdefault(Path(receipt.link), (post.speaker.name, post.thread))
        return receipt

    def _read(self, line):
        gesture = super()._read(line)
        self.last_message = getattr(gesture, "message", None)
        return gesture

    async def edit(self, message, post):
        screen = self._stage.screen
        before = screen.tell()
        await super().edit(message, post)
        printed = screen.getvalue()[before:]
        seen = self._stage.seen.setdefault(
            message, Seen(message, post.speaker.name, label(post.speaker), "", post.thread)
        )
        if isinstance(post.view, Board):  # it lives in the live area, which a pipe does not get
            rows = [f"#{row.number} {row.title} {row.state} {row.note}" for row in post.view.rows]
            seen.text = "\n".join([post.view.title, post.view.summary, post.view.question, *rows])
        else:
            seen.text += printed
        seen.buttons = [button.label for button in post.view.buttons]


class TerminalStage(Stage):
    platform = "terminal"
    settings = {}  # noqa: RUF012

    async def open(self):
        self.screen = io.StringIO()
        self.seen = {}
        self._told = []
        self._desk = TemporaryDirectory()
        self.out = Path(self._desk.name, "crows-files").resolve()
        self.saved = {}  # path: speaker and thread

    async def close(self):
        self._desk.cleanup()

    def id_of(self, person):
        return "you"

    async def attach(self, core):
        self.adapter = WatchedTerminal(core, self)
        return self.adapter

    async def detach(self):
        pass

    async def _type(self, line):
        before = self.screen.tell()
        await self.adapter.enter(line)
        if reply := self.screen.getvalue()[before:].strip():
            self._told.append(reply)

    async def command(self, person, text):
        await self._type(f"/crows {text}")

    give = command

    async def say(self, person, text, thread=None):
        await self._type(text)
        return self.adapter.last_message

    async def attach_files(self, person, words, files, thread=None):
        for name, data in files.items():
            (path := Path(self._desk.name, name)).write_bytes(data)
            await self.adapter.enter(f"/attach {shlex.quote(str(path))}")
        return await self.say(person, words or "@crows")

    async def press(self, person, seen, label):
        answers = {"Approve": "y", "Reject": "n", "Go ahead": "y", "Stop": "stop"}
        await self._type(answers.get(label) or re.findall(rf"\[{label}: ([^]]+)\]", seen.text)[-1])

    async def react(self, person, seen, emoji):
        await self._type(emoji)

    def transcript(self):
        return list(self.seen.values())

    def received(self):
        return [Received(path.name, path.read_bytes(), *by) for path, by in self.saved.items()]

    def told(self, person):
        return self._told
