"""Discord's dialect of Markdown: measuring, escaping and cutting it."""

import re
import unicodedata

from crows.port import split_markdown

MAX_CONTENT = 2000
FENCE = "```"
ZERO_WIDTH = "\u200b"

# An address is left alone: Discord reads it as one token, and a backslash would become part of it.
_INLINE = re.compile(r"(https?://[^\s<]+)|[\\*_~`|\[\]<]")
_BLOCK = re.compile(r"^( *)(\d+(?=\. )|(?=#+ |-#? |>))", re.MULTILINE)
_BACKTICK_IN_A_RUN = re.compile(r"`(?=``)|(?<=`)`(?=`)")


def units(text: str) -> int:
    """Length in UTF-16 units. Discord does not say how it counts, and this is the larger of the two ways."""
    return len(text.encode("utf-16-le", "surrogatepass")) // 2


def shorten(text: str, room: int) -> str:
    return text if units(text) <= room else _head(text, room - 1) + "…"


def _head(text: str, room: int) -> str:
    return text[:room].encode("utf-16-le", "replace")[: 2 * room].decode("utf-16-le", "ignore")


def escape(text: str) -> str:
    """Plain text as Markdown that shows it unchanged. It at most doubles in length."""
    inline = _INLINE.sub(lambda match: match[1] or "\\" + match[0], text)
    return _BLOCK.sub(r"\1\2\\", inline)


def escape_line(text: str) -> str:
    return escape(" ".join(text.split()))


def link(label: str, address: str) -> str:
    """Discord does not make a link of a label with an emoji, an address or an escape, so there it stands beside."""
    if label == address:
        return f"<{address}>"
    plain = label and "\\" not in label and "://" not in label and "So" not in map(unicodedata.category, label)
    return f"[{label}]({address})" if plain else f"{label} ([open]({address}))"


def code_block(text: str, language: str = "") -> str:
    # Discord has no longer fence and no escape inside one, so an inner fence is broken up invisibly.
    return f"{FENCE}{language}\n{_BACKTICK_IN_A_RUN.sub('`' + ZERO_WIDTH, text)}\n{FENCE}"


def split(markdown: str) -> list[str]:
    return [piece for piece in split_markdown(markdown, lambda piece: units(piece) <= MAX_CONTENT) if piece.strip()]
