"""The one place that decides what can ping.

Slack has no switch that turns mentions off for a message, so any text that it parses comes through here. The text
of a rich-text block is not parsed, and needs nothing.
"""

import re

from adapters.slack.wire import JOINER, encode
from crows.port import Person

_AT = r"(?:@|&#0*64;|&#x0*40;|&commat;)"
_BROADCAST = re.compile(rf"(?<![a-z0-9]){_AT}(?=here|channel|everyone|group)", re.I | re.A)
_HANDLE = re.compile(rf"(?<![a-z0-9/]){_AT}(?=\w)", re.I | re.A)  # not in a mail address or a URL
_TOKEN = re.compile(r"<(?=[@#]|!(?:here|channel|everyone|group|subteam|date)|[a-z]+:[^\s<>|]*\|)", re.I)
_AUTOLINK = re.compile(r"<(https?://[^\s<>|]+)>")
_CODE = re.compile(
    r"^[ ]*(?P<fence>`{3,}+|~{3,}+)[^`\n]*\n(?s:.*?)(?:^[ ]*(?P=fence)|\Z)"
    r"|(?<!`)(?P<ticks>`++).+?(?<!`)(?P=ticks)(?!`)",
    re.M,
)


def mention(person: Person | None) -> str:
    return f"<@{person.id}>" if person and re.fullmatch(r"[UW][A-Z0-9]+", person.id) else ""


def escape_text(text: str) -> str:
    """For mrkdwn, labels and a message's top-level text."""
    return _break(_BROADCAST, encode(text))


def escape_markdown(markdown: str) -> str:
    """For a Markdown block. `&` stays, or link targets break, and so does `>`, which alone only marks a quote."""
    pieces, end = [], 0
    for code in _CODE.finditer(markdown):
        pieces += [_escape_prose(markdown[end : code.start()]), code[0]]
        end = code.end()
    pieces.append(_escape_prose(markdown[end:]))
    # An entity would show as typed in code, so there only what looks live is broken. This runs over the whole text,
    # and so holds even where Slack disagrees about what is code.
    return _break(_BROADCAST, _break(_TOKEN, "".join(pieces)))


def _escape_prose(prose: str) -> str:
    return _break(_HANDLE, _AUTOLINK.sub(r"\1", prose).replace("<", "&lt;"))


def _break(pattern: re.Pattern[str], text: str) -> str:
    return pattern.sub(lambda found: found[0] + JOINER, text)
