"""What no crow may write, anywhere: a secret, or what the owner has banned. No model has a say in it."""

import re
import unicodedata
from collections.abc import Iterator

from crows.redaction import REMOVED
from crows.settings import Checks


class Barred(ValueError):
    """The text breaks a hard rule. The message may be posted, so it never repeats the words."""


def check_words(given: object, checks: Checks) -> None:
    """Raise `Barred` if a model's answer holds banned words, or a secret that was taken out as it arrived."""
    for text in _strings(given):
        if REMOVED in text:
            raise Barred("it holds a password, key or token")
        plain = _plain(text) if checks.banned_phrases or checks.banned_topics else ""
        if any(_holds(plain, phrase, r"(?![a-z0-9])") for phrase in checks.banned_phrases):
            raise Barred("it holds a phrase that the owner has banned (checks.banned_phrases)")
        if any(_holds(plain, re.sub(r"(?<=\w{4})s$", "", topic), "") for topic in checks.banned_topics):
            raise Barred("it touches a topic that the owner has banned (checks.banned_topics)")


def describe_bans(checks: Checks) -> str:
    banned = [f'"{words}"' for words in (*checks.banned_topics, *checks.banned_phrases)]
    return f"\nThe owner has banned these topics and phrases: {', '.join(banned)}." if banned else ""


def _strings(given: object) -> Iterator[str]:
    if isinstance(given, str):
        yield given
    elif isinstance(given, dict | list):
        for part in given.values() if isinstance(given, dict) else given:
            yield from _strings(part)


def _plain(text: str) -> str:
    """Normalise a text, so that case, width, emphasis and invisible marks make no difference."""
    text = re.sub("[*_~`\u200b-\u200f\u2060\xad]", "", unicodedata.normalize("NFKC", text).casefold())
    return re.sub(r"[\s-]+", " ", text.replace("’", "'")).strip()


def _holds(plain: str, words: str, ending: str) -> bool:
    words = _plain(words)
    start, end = "(?<![a-z0-9])" if words[:1].isalnum() else "", ending if words[-1:].isalnum() else ""
    return bool(words and re.search(f"{start}{re.escape(words)}{end}", plain))
