"""The terminal as a platform: one channel, one person, and no threads."""

import asyncio
import getpass
import re
import sys
import time
import uuid
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress

import tzlocal
from rich.console import Group, RenderableType
from rich.padding import Padding

from adapters.terminal import render
from adapters.terminal.screen import Screen
from crows.port import (
    Activity,
    Board,
    Card,
    Commanded,
    Core,
    Gesture,
    Note,
    Person,
    Place,
    Post,
    Pressed,
    Reacted,
    Receipt,
    Said,
    Undeliverable,
)

_REACTIONS = {"👍": True, "✅": True, "👎": False, "❌": False}
_ANSWER = re.compile(r"(?P<yes>y|yes)|no?|(?:n[,:]?|no[,:]) +(?P<reason>.+)", re.IGNORECASE | re.DOTALL)
_PROGRESS_SECONDS = 10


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

    def __init__(self, core: Core, *, chat: bool = False) -> None:
        self._core = core
        self._screen = Screen(sys.stdout if chat else sys.stderr)
        self.place = Place(platform="terminal", channel="terminal", name="terminal", direct=True)
        self.person = Person(id="you", name=_user_name(), zone=_zone())
        self.interactive = self._screen.interactive
        self._can_answer = chat or self.interactive
        self._boards: dict[str, tuple[Board, float]] = {}
        self._activities: list[Activity] = []
        self._cards: dict[str, Card] = {}
        """Those that are open, oldest first."""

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
        await self.edit(post.key, post)
        return Receipt(post.key)

    async def edit(self, message: str, post: Post) -> None:
        view = post.view
        if isinstance(view, Board):
            await self._show_board(message, view)
        elif isinstance(view, Card):
            await self._show_card(message, post, view)
        else:
            await self._show(post, view)

    async def _show(self, post: Post, view: Note | Card) -> None:
        coloured = render.in_colour(post.speaker, view) if self._screen.live else None
        await self._screen.show(render.as_lines(post.speaker, view), coloured)

    async def _show_board(self, message: str, board: Board) -> None:
        known = self._boards.pop(message, None)
        if board.busy or board.question:
            self._boards[message] = board, known[1] if known else time.monotonic()
            if known is None and not self._screen.live:
                await self._screen.show(render.board_as_lines(board))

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
        if reply := await self._core.submit(self._read(line.strip())):
            await self._screen.show(
                f"{render.clean(reply)}\n", Padding(render.Prose(reply), (0, 0, 1, 0), expand=False)
            )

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
