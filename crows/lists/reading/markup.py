"""Undoes what a list picked up on its way here: line ends, invisible marks, Slack's escapes, a wrapping block."""

import re

from crows.lists.reading.wording import mentions_list, points_at_list

_LINE_ENDS = ("\r\r\n", "\r\n", "\r", "\v", "\f", "\x85", "\u2028", "\u2029")
_INVISIBLE = re.compile(r"\x1b\[[\d;]*+m|[\x00-\x08\x0e-\x1f\u200b\u2060\ufeff]")
_BLANK_RUN = re.compile(r"\n(?:[^\S\n]*+\n){3,}+")
_SLACK_LINK = re.compile(r"<((?:https?://|mailto:|tel:|[#@][A-Z])[^\s<>|]*+)(?:\|([^<>\n]*+))?>")
_UNESCAPED = re.compile(r"&(?!amp;|lt;|gt;)|<(?!https?://|mailto:|tel:|[#@!])")
_LANGUAGE = re.compile(r"(?:text|txt|plain|markdown|md|org|todo|csv|tsv|json)\n")
_UNQUOTED = re.compile(r"^(?!>|[^\S\n]*+$)", re.MULTILINE)
_QUOTE = re.compile(r"^>++ ?", re.MULTILINE)


def tidy(text: str) -> str:
    for end in _LINE_ENDS:
        text = text.replace(end, "\n")
    return _BLANK_RUN.sub("\n\n\n", _INVISIBLE.sub("", text.replace("\xa0", " ")))


def clean(text: str) -> str:
    text = _unfence(_from_slack(tidy(text)))
    return text if _UNQUOTED.search(text) else _QUOTE.sub("", text)


def _from_slack(text: str) -> str:
    # Slack escapes every & and <. One left bare shows that the entities here were typed on purpose.
    escaped = not _UNESCAPED.search(text)
    text = _SLACK_LINK.sub(_as_typed, text)
    return text.replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&") if escaped else text


def _as_typed(link: re.Match[str]) -> str:
    target, label = link[1], link[2]
    if target[0] in "#@":
        return target[0] + label if label else link[0]
    if not label:
        return target
    return label if target.rstrip("/").endswith(label.rstrip("/")) else f"{label} ({target})"


def _unfence(text: str) -> str:
    """A code block that is the whole message, or all but an introduction, is the list itself."""
    if text.count("```") != 2:
        return text
    before, inside, after = text.split("```")
    intro = before.strip()
    if after.strip() or "\n" in intro:
        return text
    if intro and not (intro[0].isalpha() and (mentions_list(intro) or points_at_list(intro))):
        return text
    language = _LANGUAGE.match(inside)
    return f"{intro}\n{inside[language.end() :] if language else inside}"
