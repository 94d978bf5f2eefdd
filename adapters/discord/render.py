"""A post as the content and embeds of one Discord message, and whether that is within Discord's limits."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import assert_never

from adapters.discord.dialect import adapt
from adapters.discord.markup import MAX_CONTENT, ZERO_WIDTH, code_block, escape, escape_line, units
from crows.port import Board, Card, Note, Persona, Post, Row

MAX_TITLE = 256
MAX_DESCRIPTION = 4096
MAX_FIELD = 1024
MAX_EMBEDS = 6000
MAX_BUTTONS = 25
HOPELESS = 4 * MAX_CONTENT  # the core asks about a long text many times while cutting it, so that one is not rendered

# A card's fields count as full whatever they hold, so that one which fitted when it was sent fits when it closes.
ROOM_FOR_FIELDS = MAX_FIELD + 76


@dataclass(frozen=True)
class Panel:
    """One embed."""

    title: str = ""
    description: str = ""
    fields: tuple[tuple[str, str], ...] = ()


@dataclass(frozen=True)
class Rendered:
    """Only a note has people's or models' words in `content`, which is where Discord pings and previews."""

    content: str
    panels: tuple[Panel, ...] = ()


def signature(crow: Persona) -> str:
    return f"**{escape_line(crow.name)}:**"


def render(post: Post, *, signed: bool) -> Rendered:
    """`signed` puts the crow's name first, for a message that goes out under the bot's."""
    name = signature(post.speaker) if signed else ""
    lead = _join(" ", name, f"<@{post.ping.id}>" if post.ping else "")
    match post.view:
        case Note(text=text, footer=footer):
            small_print = f"-# {escape_line(footer)}" if footer.strip() else ""
            return Rendered(_join("\n", lead, adapt(text).rstrip(), small_print) or ZERO_WIDTH)
        case Card() as card:
            return Rendered(lead, _card(card))
        case Board() as board:
            return Rendered(lead, _board(board))
        case _:
            assert_never(post.view)


def fits(post: Post) -> bool:
    if isinstance(post.view, Note) and len(post.view.text) > HOPELESS:
        return False
    # Signed is the longer form, and only sending shows whether it is needed.
    message = render(post, signed=True)
    panels, buttons = message.panels, post.view.buttons
    total = sum(units(panel.title + panel.description) + (ROOM_FOR_FIELDS if panel.fields else 0) for panel in panels)
    return (
        units(message.content) <= MAX_CONTENT
        and total <= MAX_EMBEDS
        and all(units(panel.description) <= MAX_DESCRIPTION for panel in panels)
        and all(units(value) <= MAX_FIELD for panel in panels for _, value in panel.fields)
        and len(buttons) <= MAX_BUTTONS
    )


def _join(separator: str, *parts: str) -> str:
    return separator.join(part for part in parts if part)


def _heading(title: str) -> tuple[str, str]:
    """An embed's title, or else a first line for its description where the title is too long to be one."""
    line = escape_line(title)
    return (line, "") if units(line) <= MAX_TITLE else ("", f"**{line}**")


def _card(card: Card) -> tuple[Panel, ...]:
    title, first_line = _heading(card.title)
    text = _join("\n", first_line, adapt(card.text).strip())
    fields = [("Waiting for an answer" if card.open else "Closed", escape(card.status).strip() or ZERO_WIDTH)]
    if card.at is not None:
        at = int(card.at)
        fields.append(("Deadline", f"<t:{at}:f> (<t:{at}:R>)") if card.open else ("When", f"<t:{at}:f>"))
    if not card.details:
        return (Panel(title, text, tuple(fields)),)
    # An embed of their own, so that a fence or a spoiler left open in the text cannot hide any of the details.
    return Panel(title, text or ZERO_WIDTH), Panel("", code_block(card.details), tuple(fields))


def _board(board: Board) -> tuple[Panel, ...]:
    title, first_line = _heading(board.title)
    question = f"**{escape_line(board.question)}**" if board.question.strip() else ""
    lines = [_join("\n", first_line, escape(board.summary).strip(), question), "", *map(_row, board.rows)]
    if board.hidden:
        lines.append(f"… and {board.hidden} more")
    first, *rest = _pack(lines)
    return Panel(title, first), *(Panel("", description) for description in rest)


def _row(row: Row) -> str:
    title = escape_line(row.title)
    if row.link:
        # A link's label is not safe for escapes or addresses, so such a title gets its link beside it.
        simple = title and "\\" not in title and "://" not in title
        title = f"[{title}]({row.link})" if simple else f"{title} [↗]({row.link})"
    note = escape_line(row.note)
    return _join(" · ", f"{row.icon} **{row.number}** {title}", escape_line(row.crow), note)


def _pack(lines: Iterable[str]) -> list[str]:
    """Descriptions of whole lines. One embed holds 4,096 units, and a second lets a board use all 6,000."""
    groups: list[list[str]] = [[]]
    used = 0
    for line in lines:
        size = units(line)
        if groups[-1] and used + size > MAX_DESCRIPTION:
            groups.append([])
            used = 0
        groups[-1].append(line)
        used += size + 1
    return ["\n".join(group).strip() or ZERO_WIDTH for group in groups]
