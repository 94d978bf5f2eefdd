"""A post's text as X counts it, and as X gives it back."""

import html
import re
import unicodedata

MOST = 280
_LINK_LENGTH = 23
_NARROW = (range(0x1100), range(0x2000, 0x200E), range(0x2010, 0x2020), range(0x2032, 0x2038))
_LINK = re.compile(
    r"(https?://)?(?:[a-z0-9-]{1,63}+\.){1,20}[a-z]{2,}\b(?:[/?#][!-~]*[\w/=](?<![^!-~]))?", re.IGNORECASE
)
_EMOJI_TAIL = re.compile(
    "(?<=[\u2190-\u2bff\U0001f000-\U0001faff])(?:[\ufe0f\U0001f3fb-\U0001f3ff]|\u200d[\u2190-\u2bff\U0001f000-\U0001faff])+"
)


def length(text: str) -> int:
    """Never under X's own count. A bare name with a dot may or may not be taken for a link, so it counts the longer."""
    text = _EMOJI_TAIL.sub("", unicodedata.normalize("NFC", text))
    text = _LINK.sub(lambda link: "x" * _LINK_LENGTH if link[1] else link[0].ljust(_LINK_LENGTH), text)
    return sum(1 if any(ord(letter) in span for span in _NARROW) else 2 for letter in text)


def is_same(sent: str, shown: str) -> bool:
    """X shortens links, escapes markup, and puts names in front of a reply."""

    def bare(text: str) -> str:
        return "".join(_LINK.sub("", re.sub(r"^(@\w+\s+)+", "", unicodedata.normalize("NFC", text))).split())

    return bare(sent) == bare(html.unescape(shown))
