"""Notes, cards and boards as Block Kit."""

from datetime import UTC, datetime
from typing import assert_never

from adapters.slack import limits
from adapters.slack.api import Json
from adapters.slack.escaping import escape_markdown, escape_text, mention
from crows.port import Board, Button, Card, Note, Person, View

ERRORS = ("invalid_blocks", "msg_blocks_too_long")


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
    match view:
        case Note():
            body = _prose(view.text, formatted) + small_print(escape_text(view.footer))
        case Card():
            body = [
                *rich(literal(view.title, bold=True)),
                *_prose(view.text, formatted),
                *rich(literal(view.details), "rich_text_preformatted"),
                *small_print(escape_text(view.status), _moment(view)),
            ]
        case Board():
            more = f"… and {view.hidden} more" if view.hidden else ""
            body = [
                *rich(literal(view.title, bold=True) + literal(view.summary and f"\n{view.summary}")),
                *rich(_rows(view)),
                *small_print(more),
                *rich(literal(view.question, bold=True)),
            ]
        case _:
            assert_never(view)
    call = [{"type": "section", "text": _mrkdwn(mention(ping))}] if mention(ping) else []
    named = isinstance(view, Card) and byline in view.title
    return call + body + small_print("" if named else escape_text(byline)) + _buttons(view.buttons)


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
        text += f"{row.icon} {row.number}. "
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


def _buttons(buttons: tuple[Button, ...]) -> list[Json]:
    elements = [
        {
            "type": "button",
            "action_id": f"button-{index}",
            "text": {"type": "plain_text", "text": limits.clip(escape_text(button.label), limits.LABEL)},
            "value": button.action,
        }
        | ({} if button.style == "plain" else {"style": button.style})
        for index, button in enumerate(buttons)
    ]
    starts = range(0, len(elements), limits.BUTTONS)
    return [{"type": "actions", "elements": elements[start : start + limits.BUTTONS]} for start in starts]


def literal(text: str, *, bold: bool = False) -> list[Json]:
    """Text that is shown as it is: mrkdwn has no way to escape a star or a backtick."""
    style = {"style": {"bold": True}} if bold else {}
    step = limits.TEXT_OBJECT // 2  # a character may be two units
    return [{"type": "text", "text": text[start : start + step]} | style for start in range(0, len(text), step)]


def rich(elements: list[Json], kind: str = "rich_text_section") -> list[Json]:
    return [{"type": "rich_text", "elements": [{"type": kind, "elements": elements}]}] if elements else []


def small_print(*escaped: str) -> list[Json]:
    elements = [_mrkdwn(text) for text in escaped if text.strip()]
    return [{"type": "context", "elements": elements}] if elements else []


def _mrkdwn(escaped: str) -> Json:
    return {"type": "mrkdwn", "text": escaped, "verbatim": True}  # or Slack makes mentions of bare names
