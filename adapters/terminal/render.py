"""Posts and boards as a terminal shows them: in colour on a screen, and as plain lines in a pipe."""

import re
import time
from collections.abc import Mapping, Sequence

from markdown_it import MarkdownIt
from rich.console import Group, RenderableType
from rich.markdown import Markdown
from rich.padding import Padding
from rich.panel import Panel
from rich.segment import Segment, Segments
from rich.table import Table
from rich.text import Text

from crows.port import Board, Button, Card, Note, Part, Persona, Row

_GLYPHS = {"circle": "●", "square": "■", "diamond": "◆", "triangle": "▲", "hexagon": "⬢", "star": "★", "shield": "⛊"}
_SPINNER = "⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏"
_MOVING = ("working", "reviewing")
# A model's text must not move the cursor or reorder a line: it could hide part of what a person approves.
_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def clean(text: str) -> str:
    return _CONTROL.sub("\ufffd", text.replace("\r\n", "\n"))


class Prose(Markdown):
    """Chat Markdown: a line break is meant, and `<name>` is text."""

    def __init__(self, text: str) -> None:
        super().__init__("", hyperlinks=False)
        self.parsed = MarkdownIt("commonmark", {"html": False}).enable(["strikethrough", "table"]).parse(clean(text))
        for token in (child for block in self.parsed for child in block.children or ()):
            if token.type == "softbreak":
                token.type = "hardbreak"


def label(crow: Persona) -> str:
    return f"{_GLYPHS.get(crow.shape, '✦')} {crow.name}"


def clock_time(at: float | None) -> str:
    return time.strftime("%H:%M", time.localtime(at)) if at else ""


def _choices(buttons: Sequence[Button]) -> str:
    """Each button as the command to type. One that asks a question leaves room for the answer."""
    return clean("  ".join(f"[{button.label}: {button.action}{' …' * bool(button.asks)}]" for button in buttons))


def _small_print(view: Note | Card) -> list[str]:
    footer = view.footer if isinstance(view, Note) else ""  # the prompt says how to answer a card
    return [line for line in (clean(footer).strip(), _choices(view.buttons)) if line]


def parts_as_lines(parts: Sequence[Part]) -> str:
    return "\n".join(clean(part.text) + f"\n   {_choices(part.buttons)}" * bool(part.buttons) for part in parts)


def parts_in_colour(parts: Sequence[Part]) -> RenderableType:
    drawn: list[RenderableType] = []
    for part in parts:
        drawn.append(Prose(part.text))
        if part.buttons:
            drawn.append(Padding(Text(_choices(part.buttons), "dim"), (0, 0, 0, 3)))
    return Group(*drawn)


def _parts(view: Note | Card) -> Sequence[Part]:
    return view.parts if isinstance(view, Note) and view.parts else [Part(text=view.text)]


def as_lines(crow: Persona, view: Note | Card) -> str:
    body = parts_as_lines(_parts(view)) if isinstance(view, Note) else f"{view.title}\n{view.text}\n\n{view.details}"
    small_print = "".join(f"\n  {line}" for line in _small_print(view))  # set apart, so as not to pass for the result
    return clean(f"{crow.name}: {body}".strip() + (small_print and f"\n{small_print}")) + "\n"


def in_colour(crow: Persona, view: Note | Card) -> RenderableType:
    parts = [parts_in_colour(_parts(view))]
    if isinstance(view, Card) and view.details:
        title = Text(clean(view.title))
        parts.append(Panel(Text(clean(view.details)), title=title, title_align="left", border_style=crow.colour))
    if small_print := _small_print(view):
        parts.append(Text("\n".join(["", *small_print]), "dim"))
    return Group(_name(crow), Padding(Group(*parts), (0, 0, 1, 2), expand=False))


def plain_words(crow: Persona, line: str) -> RenderableType:
    """A line that is no Markdown, and is not broken up, so that a path in it can be copied."""
    return Group(_name(crow), Segments([Segment(f"  {clean(line)}\n\n")]))


def _name(crow: Persona) -> Text:
    return Text(label(crow), f"bold {crow.colour}")


def board_as_lines(board: Board, *, commands: bool) -> str:
    """`commands` adds what to type for its buttons and its menu."""
    lines = [board.title, board.summary]
    for row in board.rows:
        words = " · ".join(filter(None, [row.title, row.crow, row.note]))
        lines.append(f"  {'   ' * row.depth}{row.icon} #{row.number} {words}")
    example = next((row.action for row in board.rows if row.action), "") if board.menu else ""
    menu = [Button(label=f"{board.menu.rstrip('…')}, such as", action=example)] if example else []
    lines += [board.question, _choices([*board.buttons, *menu]) if commands else ""]
    return clean("\n".join(filter(None, lines))) + "\n"


def progress_line(board: Board, seconds: float) -> str:
    moving = ", ".join(f"#{row.number} {row.note}".strip() for row in board.rows if row.state in _MOVING)
    return clean(f"… {_elapsed(seconds)} {board.summary}" + (f" ({moving})" if moving else ""))


def live_board(board: Board, crows: Mapping[str, Persona], seconds: float, height: int) -> RenderableType:
    spinner = _spin(seconds) if board.busy else "·"
    head = Text.assemble(
        (f"{spinner} {clean(board.title)}", "bold"), (f"\n  {clean(board.summary)}  {_elapsed(seconds)}", "dim")
    )
    table = Table.grid(padding=(0, 1), expand=True)
    for ratio in (None, None, None, 1):
        table.add_column(no_wrap=True, overflow="ellipsis", ratio=ratio)
    rows = _most_alive(board.rows, height)
    for row in rows:
        colour = crows[row.crow].colour if row.crow in crows else ""
        title = Text.assemble("↳ " * row.depth, clean(row.title), (f"  {clean(row.note)}", "dim"))
        table.add_row(f" {row.icon}", f"#{row.number}", Text(row.crow, colour), title)
    more = [Text(f"    and {len(board.rows) - len(rows)} more", "dim")] if len(rows) < len(board.rows) else []
    return Group(head, table, *more)


def thinking(crow: Persona, seconds: float) -> RenderableType:
    return Text(f"{_spin(seconds)} {crow.name} is thinking", crow.colour)


def _spin(seconds: float) -> str:
    return _SPINNER[int(seconds * 4) % len(_SPINNER)]


def _most_alive(rows: Sequence[Row], height: int) -> list[Row]:
    ranked = sorted(rows, key=lambda row: (row.state not in ("asking", *_MOVING), row.state != "queued"))
    kept = {row.number for row in ranked[:height]}
    return [row for row in rows if row.number in kept]


def _elapsed(seconds: float) -> str:
    return f"{int(seconds) // 60}:{int(seconds) % 60:02}"
