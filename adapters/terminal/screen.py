"""The terminal itself: a transcript that scrolls, above a live area and a prompt that stay put."""

import sys
from collections.abc import Awaitable, Callable
from contextlib import ExitStack
from typing import TYPE_CHECKING, TextIO

from rich.console import Console, RenderableType

if TYPE_CHECKING:
    from prompt_toolkit import PromptSession


class Screen:
    def __init__(self, out: TextIO) -> None:
        self.console = Console(file=out, highlight=False)
        self.live = out.isatty() and not self.console.is_dumb_terminal
        self.interactive = out.isatty() and sys.stdin is not None and sys.stdin.isatty()
        self._out = out
        self._session: PromptSession[str] | None = None

    def _ansi(self, content: RenderableType) -> str:
        with self.console.capture() as capture:
            self.console.print(content, crop=False)
        return capture.get()

    async def show(self, plain: str, coloured: RenderableType | None = None) -> None:
        text = self._ansi(coloured) if self.live and coloured is not None else f"{plain}\n"
        if self._session is None or not self._session.app.is_running:
            self._write(text)
            return

        from prompt_toolkit.application import in_terminal, set_app

        with set_app(self._session.app):
            async with in_terminal():
                self._write(text)

    def _write(self, text: str) -> None:
        self._out.write(text)
        self._out.flush()

    async def prompt(
        self,
        above: Callable[[], RenderableType | None],
        question: Callable[[], str],
        enter: Callable[[str], Awaitable[None]],
    ) -> None:
        """Keep the live area fresh and pass on what is typed, until Ctrl-C or Ctrl-D."""
        from prompt_toolkit import ANSI, PromptSession
        from prompt_toolkit.input import create_pipe_input
        from prompt_toolkit.key_binding import KeyBindings
        from prompt_toolkit.output import create_output

        def message() -> ANSI:
            content = above() if self.live else None
            return ANSI((self._ansi(content) if content else "") + (question() if self.interactive else ""))

        keys = KeyBindings()
        keys.add("escape", "enter")(lambda event: event.current_buffer.insert_text("\n"))
        output = create_output(self._out)
        vars(output)["enable_cpr"] = False  # where input is a pipe, the terminal's answer would land on the screen
        with ExitStack() as stack:
            self._session = PromptSession(
                message,
                input=None if self.interactive else stack.enter_context(create_pipe_input()),
                output=output,
                key_bindings=keys,
                refresh_interval=0.25,
                erase_when_done=True,
                interrupt_exception=EOFError,
            )
            while True:
                try:
                    line = await self._session.prompt_async(set_exception_handler=False)
                except EOFError:
                    return
                if line.strip() in ("/quit", "/exit"):
                    return
                if line.strip():
                    await self.show(f"> {line}\n")
                    await enter(line)
