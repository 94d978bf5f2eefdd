"""The terminal as `crows chat` shows it in a pipe. It has one person, so every name is that person."""

import io
import re
import shlex
from contextlib import chdir, redirect_stdout
from inspect import signature
from pathlib import Path
from tempfile import TemporaryDirectory

from adapters.terminal import TerminalAdapter
from adapters.terminal.render import board_as_lines, label
from crows.port import Board, Note
from tests.stages.stage import Received, Seen, Stage


def _as_lines(board):
    """The released adapter, which is played on this stage too, has no commands to show."""
    return board_as_lines(board, **{"commands": True} if "commands" in signature(board_as_lines).parameters else {})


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

    async def send(self, post):
        sending = super().send(post)  # a board or a card goes on to `edit`
        return await (self._watch(post.key, post, sending) if isinstance(post.view, Note) else sending)

    async def edit(self, message, post):
        await self._watch(message, post, super().edit(message, post))

    async def _watch(self, message, post, showing):
        screen, view = self._stage.screen, post.view
        before = screen.tell()
        outcome = await showing
        seen = self._stage.seen.setdefault(
            message, Seen(message, post.speaker.name, label(post.speaker), "", post.thread)
        )
        if isinstance(view, Board):  # it lives in the live area, which a pipe does not get
            seen.text, self._stage.boards[message] = _as_lines(view), view
        else:
            seen.text += screen.getvalue()[before:]
        holders = [*getattr(view, "parts", ()), view]
        seen.buttons = [button.label for holder in holders for button in holder.buttons]
        return outcome


class TerminalStage(Stage):
    platform = "terminal"
    settings = {}  # noqa: RUF012

    async def open(self):
        self.screen = io.StringIO()
        self.seen = {}
        self.boards = {}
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

    async def press_beside(self, person, seen, words, label, answer=None):
        """Type the first such command that is printed after the words."""
        command = re.findall(rf"\[{re.escape(label)}: ([^]]+)\]", seen.text[seen.text.index(words) :])[0]
        assert command.endswith(" …") == (answer is not None)
        await self._type(command if answer is None else command.removesuffix("…") + answer)

    async def pick(self, person, seen, words):
        [row] = [row for row in self.boards[seen.id].rows if words in row.title]
        await self._type(row.action)

    def private(self, person):
        text = self._told[-1]
        return Seen("", "", "", text, buttons=re.findall(r"\[([^]:]+): [^]]+\](?!\()", text))

    async def react(self, person, seen, emoji):
        await self._type(emoji)

    def transcript(self):
        return list(self.seen.values())

    def received(self):
        return [Received(path.name, path.read_bytes(), *by) for path, by in self.saved.items()]

    def told(self, person):
        return self._told
