"""Notes, cards and boards as Block Kit."""

from datetime import UTC, datetime
from typing import assert_never

from adapters.slack import controls, limits
from adapters.slack.api import Json
from adapters.slack.escaping import escape_markdown, escape_text, mention
from crows.port import Board, Card, Note, Person, View

ERRORS = ("invalid_blocks", "msg_blocks_too_long")
_INDENT = "\u2003\u2003"  # em spaces, which no client collapses


def fits(view: View, ping: Person | None = None, byline: str = "") -> bool:
    if not isinstance(view, Board) and len(view.text.strip()) > limits.MARKDOWN:
        return False
    return limits.within_limits(_blocks(view, ping, byline, formatted=True))


def render(view: View, ping: Person | None = None, byline: str = "", *, formatted: bool = True) -> Json:
    """A message's content. The top-level text is what notifications show and screen readers read."""
    words = escape_text(_summarise(view)[: limits.FALLBACK + 1])
    text = limits.clip(f"{mention(ping)} {words}".strip(), limits.FALLBACK)
    return {"text": text or "…", "blocks": _blocks(view, ping, byline, formatted), "parse": "none", "link_names": False}


def _summarise(view: View) -> str:
    match view:
        case Note():
            lines = [view.text, view.footer]
        case Card():
            lines = [view.title, view.text, view.status, view.details]
        case Board():
            rows = [f"{row.number}. {row.title}: {row.state}" for row in view.rows]
            lines = [view.title, view.summary, view.question, *rows]
        case _:
            assert_never(view)
    return "\n".join(line for line in lines if line)


def _blocks(view: View, ping: Person | None, byline: str, formatted: bool) -> list[Json]:
    elements = controls.buttons(view.buttons)
    match view:
        case Note():
            body = [] if view.parts else _prose(view.text, formatted)
            for index, part in enumerate(view.parts):
                body += _prose(part.text, formatted)
                body += controls.actions(controls.buttons(part.buttons, f"part-{index}"))
            body += small_print(view.footer, "" if view.parts else byline)  # like a board, that is the flock's
        case Card():
            body = [
                *rich(literal(view.title, bold=True)),
                *_prose(view.text, formatted),
                *rich(literal(view.details), "rich_text_preformatted"),
                *small_print(view.status, "" if byline in view.title else byline, mrkdwn=_moment(view)),
            ]
        case Board():
            body = [
                *rich(literal(view.title, bold=True) + literal(view.summary and f"\n{view.summary}")),
                *rich(_rows(view)),
                *small_print(f"… and {view.hidden} more" if view.hidden else ""),
                *rich(literal(view.question, bold=True)),
            ]
            elements += controls.menu(view)
        case _:
            assert_never(view)
    call = [{"type": "section", "text": _mrkdwn(mention(ping))}] if mention(ping) else []
    return call + body + controls.actions(elements)


def _prose(markdown: str, formatted: bool) -> list[Json]:
    if not markdown.strip():
        return []
    if not formatted:
        return rich(literal(markdown))
    return [{"type": "markdown", "text": escape_markdown(markdown)}]


def _rows(board: Board) -> list[Json]:
    """Neighbouring text shares an element, since the JSON around each one counts against the message."""
    elements: list[Json] = []
    text = ""
    for row in board.rows:
        text += f"{_INDENT * row.depth}{row.icon} {row.number}. "
        if row.link:
            elements += [*literal(text), {"type": "link", "url": row.link, "text": row.title or row.link}]
            text = ""
        else:
            text += row.title
        text += "".join(f" · {part}" for part in (row.crow, row.note) if part) + "\n"
    return elements + literal(text.removesuffix("\n"))


def _moment(card: Card) -> str:
    if card.at is None:
        return ""
    utc = datetime.fromtimestamp(card.at, UTC).strftime("%Y-%m-%d %H:%M UTC")
    return f"{'Expires' if card.open else 'Closed'} <!date^{int(card.at)}^{{date_short_pretty}} at {{time}}|{utc}>"


def given_back(typed: str) -> list[Json]:
    return rich(literal(typed and f"You wrote: {typed}"), "rich_text_quote")


def literal(text: str, *, bold: bool = False) -> list[Json]:
    """Text that is shown as it is: mrkdwn has no way to escape a star or a backtick."""
    style = {"style": {"bold": True}} if bold else {}
    step = limits.TEXT_OBJECT // 2  # a character may be two units
    return [{"type": "text", "text": text[start : start + step]} | style for start in range(0, len(text), step)]


def rich(elements: list[Json], kind: str = "rich_text_section") -> list[Json]:
    return [{"type": "rich_text", "elements": [{"type": kind, "elements": elements}]}] if elements else []


def small_print(*texts: str, mrkdwn: str = "") -> list[Json]:
    """One line. The texts are shown as they are, and `mrkdwn`, which must be ours, follows them."""
    line = " · ".join(text for text in texts if text.strip())
    elements = [{"type": "plain_text", "text": escape_text(line), "emoji": False}] if line else []
    elements += [_mrkdwn(mrkdwn)] if mrkdwn else []
    return [{"type": "context", "elements": elements}] if elements else []


def _mrkdwn(escaped: str) -> Json:
    return {"type": "mrkdwn", "text": escaped, "verbatim": True}  # or Slack makes mentions of bare names
