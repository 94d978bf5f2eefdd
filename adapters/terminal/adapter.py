"""The terminal as a platform: one channel, one person, and no threads."""

import asyncio
import getpass
import re
import sys
import time
import uuid
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from pathlib import Path

import tzlocal
from rich.console import Group, RenderableType
from rich.padding import Padding

from adapters.terminal import files, render
from adapters.terminal.screen import Screen
from crows.port import (
    Activity,
    Attachment,
    Board,
    Card,
    Commanded,
    Core,
    CrowsError,
    Gesture,
    Handed,
    Note,
    Part,
    Person,
    Place,
    Post,
    Pressed,
    Reacted,
    Receipt,
    Reply,
    Said,
    Undeliverable,
    Upload,
    menu_of,
    most_file_bytes,
    take_file,
)

_REACTIONS = {"👍": True, "✅": True, "👎": False, "❌": False}
_ANSWER = re.compile(r"(?P<yes>y|yes)|no?|(?:n[,:]?|no[,:]) +(?P<reason>.+)", re.IGNORECASE | re.DOTALL)
_ATTACH = re.compile(r"/attach(?:\s+(.*))?", re.DOTALL)
_PROGRESS_SECONDS = 10
_MOST_STYLED_CHARS, _MOST_STYLED_LINES = 30_000, 1000
"""A longer post is printed as plain text, since laying it out would hold up the loop for seconds."""


def _user_name() -> str:
    with suppress(OSError, KeyError):
        return getpass.getuser()
    return "you"


def _zone() -> str:
    with suppress(LookupError, ValueError, OSError):
        return tzlocal.get_localzone_name() or ""
    return ""


class TerminalAdapter:
    pace = 0.0

    def __init__(self, core: Core, *, chat: bool = False, out: Path | None = None) -> None:
        """`out` is the folder for the files that crows hand back."""
        self._core = core
        self._out = (out or files.DEFAULT_FOLDER).absolute()
        self._held: dict[str, Attachment] = {}
        """What goes with the next message, by path."""
        self._screen = Screen(sys.stdout if chat else sys.stderr)
        self.place = Place(platform="terminal", channel="terminal", name="terminal", direct=True)
        self.person = Person(id="you", name=_user_name(), zone=_zone())
        self.interactive = self._screen.interactive
        self._can_answer = chat or self.interactive
        self._boards: dict[str, tuple[Board, float]] = {}
        self._printed: set[str] = set()
        """The boards that were printed whole."""
        self._activities: list[Activity] = []
        self._cards: dict[str, Card] = {}
        """Those that are open, oldest first."""
        self._footers: dict[str, str] = {}
        """Those of the notes that offer a choice."""

    async def connect(self) -> None:
        pass

    async def close(self) -> None:
        pass

    async def serve(self) -> None:
        if self._screen.live or self.interactive:
            await self._screen.prompt(self._draw_boards, self._ask, self.enter)
            return
        while True:
            await asyncio.sleep(_PROGRESS_SECONDS)
            for board, since in list(self._boards.values()):
                if board.busy:
                    await self._screen.show(render.progress_line(board, time.monotonic() - since))

    @asynccontextmanager
    async def working(self, activity: Activity) -> AsyncIterator[None]:
        self._activities.append(activity)
        try:
            yield
        finally:
            self._activities.remove(activity)

    def fits(self, post: Post) -> bool:
        return True

    async def find(self, post: Post) -> Receipt | None:
        return None  # whatever an earlier process printed is not on this screen

    async def send(self, post: Post) -> Receipt:
        if isinstance(note := post.view, Note):
            if note.buttons and not note.parts:
                self._footers[post.key] = note.footer
            await self._show(post, note)
        else:
            await self.edit(post.key, post)
        return Receipt(post.key)

    async def send_file(self, post: Post, file: Upload) -> Receipt:
        path = await asyncio.to_thread(files.save, self._out, file, post.key)
        line = f"Saved {path}"
        await self._screen.show(render.as_lines(post.speaker, Note(text=line)), render.plain_words(post.speaker, line))
        return Receipt(post.key, str(path))

    async def find_file(self, post: Post, file: Upload) -> Receipt | None:
        return None  # its line is not on this screen, and saving it again makes no second file

    async def edit(self, message: str, post: Post) -> None:
        view = post.view
        if isinstance(view, Board):
            await self._show_board(message, view)
        elif isinstance(view, Card):
            await self._show_card(message, post, view)
        elif self._footers.pop(message, view.footer) != view.footer:
            # What has scrolled by cannot be changed, and is not printed twice. Only how a choice closed is news.
            await self._show(post, Note(text=view.footer))

    async def _show(self, post: Post, view: Note | Card) -> None:
        plain = render.as_lines(post.speaker, view)
        is_styled = self._screen.live and len(plain) <= _MOST_STYLED_CHARS and plain.count("\n") <= _MOST_STYLED_LINES
        await self._screen.show(plain, render.in_colour(post.speaker, view) if is_styled else None)

    async def _show_board(self, message: str, board: Board) -> None:
        known = self._boards.pop(message, None)
        if board.busy or board.question:
            self._boards[message] = board, known[1] if known else time.monotonic()
            # The live area shows only some rows, and a go-ahead is for all of them.
            newly_asks = board.question and not (known and known[0].question)
            if newly_asks or (known is None and not self._screen.live and message not in self._printed):
                self._printed.add(message)
                await self._screen.show(render.board_as_lines(board, commands=self._can_answer))

    async def _show_card(self, message: str, post: Post, card: Card) -> None:
        if not card.open:
            if self._cards.pop(message, None) or card.buttons:
                await self._show(post, Note(text=f"{card.title}: {card.status}", buttons=card.buttons))
            return
        if message not in self._cards:
            await self._show(post, card if self._can_answer else card.model_copy(update={"buttons": ()}))
        if not self._can_answer:
            raise Undeliverable("no terminal is attached to answer it")
        self._cards[message] = card

    def _draw_boards(self) -> RenderableType | None:
        crows = {crow.name: crow for crow in self._core.flock()}
        boards = list(self._boards.values())[-3:]
        height = max(1, self._screen.console.height // 3 // max(1, len(boards)))
        drawn = [render.live_board(board, crows, time.monotonic() - since, height) for board, since in boards]
        drawn += [
            render.thinking(busy.crow, time.monotonic()) for busy in self._activities if busy.message or not boards
        ]
        return Group(*drawn) if drawn else None

    def _first_question(self) -> tuple[str, Card | Board] | None:
        asking = ((message, board) for message, (board, _) in self._boards.items() if board.question)
        return next(iter(self._cards.items()), None) or next(asking, None)

    def _ask(self) -> str:
        match self._first_question():
            case (_, Card() as card):
                until = f" (until {render.clock_time(card.at)})" if card.at else ""
                return f"{card.title}{until}.\nApprove? y, n, or n and a reason > "
            case (_, Board() as board):
                return f"{board.question} y or n > "
        return "> "

    async def enter(self, line: str) -> None:
        if attach := _ATTACH.fullmatch(line.strip()):
            await self._screen.show(f"{render.clean(await self._hold(attach[1] or ''))}\n")
        elif reply := await self._core.submit(self._with_held(self._read(line.strip()))):
            parts = reply.parts if isinstance(reply, Reply) else [Part(text=reply)]
            coloured = Padding(render.parts_in_colour(parts), (0, 0, 1, 0), expand=False) if self._screen.live else None
            await self._screen.show(f"{render.parts_as_lines(parts)}\n", coloured)

    async def _hold(self, typed: str) -> str:
        if not typed:
            return "Name the file, or drop it here: /attach report.pdf"
        lines = []
        for path in files.paths_in(typed):
            try:
                file = await asyncio.to_thread(files.load, path, most_file_bytes(self._core))
            except CrowsError as error:
                lines.append(str(error))
            else:
                self._held[path] = await take_file(self._core, file.name, file.data)
                lines.append(f"{file.name} goes with your next message.")
        return "\n".join(lines)

    def _with_held(self, gesture: Gesture) -> Gesture:
        """Held files wait out commands and answers: with a file on it, `stop` would be an ordinary message."""
        if not self._held or not isinstance(gesture, Said | Commanded) or self._is_command(gesture):
            return gesture
        held, self._held = tuple(self._held.values()), {}
        if isinstance(gesture, Said):
            return gesture.model_copy(update={"files": held})
        text = re.sub(r"^add(\s+|$)", "", gesture.text)
        return Handed(key=gesture.key, place=self.place, person=self.person, text=text, files=held)

    def _is_command(self, gesture: Said | Commanded) -> bool:
        word, *rest = gesture.text.lower().rstrip(".!").split() or [""]
        verbs = {button.action.split()[0] for card in self._cards.values() for button in card.buttons}
        return word in (*menu_of(self._core), *verbs) and (isinstance(gesture, Commanded) or len(rest) <= 1)

    def _read(self, line: str) -> Gesture:
        key, place, person = uuid.uuid4().hex, self.place, self.person
        if question := self._first_question():
            message, view = question
            if (
                line[:1] in _REACTIONS and len(line) <= 2 and isinstance(view, Card)
            ):  # a skin tone is a second character
                return Reacted(key=key, place=place, person=person, message=message, yes=_REACTIONS[line[0]])
            if answer := _ANSWER.fullmatch(line):
                action = view.buttons[0 if answer["yes"] else 1].action
                reason = answer["reason"] if isinstance(view, Card) else None
                return Pressed(key=key, place=place, person=person, action=f"{action} {reason or ''}".strip())
        if slash := re.match(r"/crows\b", line):
            return Commanded(key=key, place=place, person=person, text=line[slash.end() :].strip())
        text, to_app = re.subn(r"^@crows\b[:,]?\s*", "", line.removeprefix("/"))
        return Said(key=key, place=place, person=person, message=key, text=text, to_app=bool(to_app))
