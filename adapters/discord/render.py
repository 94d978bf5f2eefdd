"""A post as one Discord message, and whether that is within Discord's limits.

A simple note is the message's content. All else is a layout of components, which can put a button beside its line.
Nothing is an embed, since a person who has link previews off sees none.
"""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass, replace
from math import ceil
from typing import TypeVar, assert_never

from adapters.discord.dialect import adapt
from adapters.discord.markup import MAX_CONTENT, ZERO_WIDTH, code_block, escape, escape_line, link, units
from crows.port import Board, Button, Card, Note, Part, Persona, Post, Row

T = TypeVar("T")

MAX_BUTTONS = 25
MAX_COMPONENTS = 40
MAX_LAYOUT_TEXT = 4000
MAX_LAYOUT_BYTES = 9600  # past about 10,000, Discord answers with a 500 (discord/discord-api-docs#8554)
MAX_OPTIONS = 25
BUTTONS_A_ROW = 5
HOPELESS = 4 * MAX_CONTENT  # the core asks about a long text many times while cutting it, so that one is not rendered

LONGEST_STATUS = "🐦" * 500
FINISHED = ("done", "drafted", "merged", "cancelled")
INDENT = "\u2003"  # Discord drops ordinary spaces at the start of a line


@dataclass(frozen=True)
class Choices:
    """One select menu."""

    label: str
    rows: Sequence[Row]


@dataclass(frozen=True)
class Block:
    """Markdown, with the menus and buttons that belong to it. A fence or a spoiler left open ends with its block."""

    text: str = ""
    buttons: Sequence[Button] = ()
    menus: Sequence[Choices] = ()

    @property
    def beside(self) -> bool:
        """Whether its button stands beside the text. Discord has room there for one, so several go underneath."""
        return bool(self.text) and len(self.buttons) == 1 and not self.menus

    @property
    def rows(self) -> list[Sequence[Button]]:
        """As few as Discord allows, and evenly filled, since a full one wraps on a phone."""
        count = ceil(len(self.buttons) / BUTTONS_A_ROW)
        return batches(self.buttons, ceil(len(self.buttons) / count)) if count else []

    @property
    def components(self) -> int:
        return bool(self.text) + len(self.rows) + len(self.buttons) + 2 * len(self.menus)


@dataclass(frozen=True)
class Layout:
    blocks: Sequence[Block]

    @property
    def fits(self) -> bool:
        text = "".join(block.text for block in self.blocks)
        return (
            sum(block.components for block in self.blocks) <= MAX_COMPONENTS
            and units(text) <= MAX_LAYOUT_TEXT
            and len(text.encode(errors="replace")) <= MAX_LAYOUT_BYTES
        )


def batches(items: Sequence[T], size: int) -> list[Sequence[T]]:
    return [items[start : start + size] for start in range(0, len(items), size)]


def signature(crow: Persona) -> str:
    return f"**{escape_line(crow.name)}:**"


def content_of(post: Post, *, signed: bool) -> str | None:
    """The content of a simple note, and None for a post that needs a layout.

    `signed` puts the crow's name first, for a message that goes out under the bot's.
    """
    if not isinstance(note := post.view, Note) or note.parts:
        return None
    return _join("\n", _lead(post, signed), adapt(note.text).rstrip(), _small_print(note.footer)) or ZERO_WIDTH


def render(post: Post, *, signed: bool) -> Layout:
    lead = Block(_lead(post, signed))
    match post.view:
        case Note(parts=()) as note:
            return Layout([Block(content_of(post, signed=signed) or ""), Block(buttons=note.buttons)])
        case Note() as note:
            ending = Block(buttons=note.buttons), Block(_small_print(note.footer))
            return Layout([lead, *map(block_of, note.parts), *ending])
        case Card() as card:
            return Layout([lead, *_card(card)])
        case Board() as board:
            return _board_layout(lead, board)
        case _:
            assert_never(post.view)


def block_of(part: Part) -> Block:
    return Block(adapt(part.text).strip("\n").rstrip(), part.buttons)


def fits(post: Post) -> bool:
    if isinstance(post.view, Note) and not post.view.parts and len(post.view.text) > HOPELESS:
        return False
    if isinstance(post.view, Card):  # one that fitted when it was sent has to fit however it closes
        post = replace(post, view=post.view.model_copy(update={"status": LONGEST_STATUS, "open": True, "at": 2e9}))
    # Signed is the longer form, and only sending shows whether it is needed.
    if (content := content_of(post, signed=True)) is not None:
        return units(content) <= MAX_CONTENT and len(post.view.buttons) <= MAX_BUTTONS
    return render(post, signed=True).fits


def _join(separator: str, *parts: str) -> str:
    return separator.join(part for part in parts if part)


def _lead(post: Post, signed: bool) -> str:
    return _join(" ", signature(post.speaker) if signed else "", f"<@{post.ping.id}>" if post.ping else "")


def _heading(title: str) -> str:
    return f"### {escape_line(title)}" if title.strip() else ""


def _small_print(text: str, time: str = "") -> str:
    line = _join(" · ", escape_line(text), time)
    return f"-# {line}" if line else ""


def _card(card: Card) -> list[Block]:
    time = "" if card.at is None else f"Expires <t:{int(card.at)}:R>" if card.open else f"<t:{int(card.at)}:f>"
    return [
        Block(_join("\n", _heading(card.title), adapt(card.text).strip()) or ZERO_WIDTH),
        Block(code_block(card.details) if card.details else ""),
        Block(buttons=card.buttons),
        Block(_small_print(card.status, time)),
    ]


def _board_layout(lead: Block, board: Board) -> Layout:
    """A link takes more room than the rest of its row, so rows give theirs up where that lets every row be shown.

    The first rows go first, and only those whose result can also be reached from the menu.
    """
    spare = [row.number for row in board.rows if row.link and row.action and board.menu and not board.hidden]

    def drawn(unlinked: int) -> Layout:
        bare = set(spare[:unlinked])
        rows = tuple(row.model_copy(update={"link": ""}) if row.number in bare else row for row in board.rows)
        return Layout([lead, *_board(board.model_copy(update={"rows": rows}))])

    if (whole := drawn(0)).fits or not spare or not drawn(len(spare)).fits:
        return whole
    return drawn(bisect_left(range(len(spare)), True, key=lambda unlinked: drawn(unlinked).fits))


def _board(board: Board) -> list[Block]:
    question = f"**{escape_line(board.question)}**" if board.question.strip() else ""
    rows = [*map(_row, board.rows), f"… and {board.hidden} more" if board.hidden else ""]
    return [
        Block(_join("\n", _heading(board.title), escape(board.summary).strip(), question) or ZERO_WIDTH),
        Block(_join("\n", *rows)),
        Block(buttons=board.buttons, menus=_menus(board)),
    ]


def _row(row: Row) -> str:
    title = link(escape_line(row.title), row.link) if row.link else escape_line(row.title)
    step = f"{INDENT * row.depth}↳ " if row.depth else ""
    return _join(" · ", f"{step}{row.icon} **{row.number}** {title}", escape_line(row.crow), escape_line(row.note))


def _menus(board: Board) -> list[Choices]:
    """A menu holds 25 rows. A longer board gets several, and what is unfinished comes first."""
    rows = list({row.action: row for row in board.rows if row.action and board.menu}.values())
    if len(rows) <= MAX_OPTIONS:
        return [Choices(board.menu, rows)] if rows else []
    menus = batches(sorted(rows, key=lambda row: row.state in FINISHED), MAX_OPTIONS)
    return [Choices(f"{board.menu} ({n} of {len(menus)})", rows) for n, rows in enumerate(menus, 1)]
