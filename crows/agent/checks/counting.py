"""Count the parts of a Markdown text as a reader would."""

import re
from collections.abc import Callable

_UNSPACED = r"\u3040-\u30ff\u3400-\u9fff"  # in Chinese and Japanese, lengths are given in characters
_SPACELESS = re.compile(rf"[{_UNSPACED}\u0e00-\u0eff]")
_PIECE = re.compile(rf"[{_UNSPACED}]|[^\s{_UNSPACED}—|]+")
MARKER = re.compile(r"^([ \t]*)(?:([-*+•])|\d{1,3}[.)])[ \t]+(?=\S)", re.MULTILINE)
_RULE = re.compile(r"^[ \t]*(?:[-*_][ \t]*){3,}$", re.MULTILINE)
HEADING = re.compile(r"[ \t]*(?:#{1,6} +(.+)|\*\*([^*]+)\*\*:?[ \t]*)")
_SENTENCE_END = re.compile(r"(?<=[.!?…।؟])(?<!\b\w\.)(?<!\b[A-Z][a-z]\.)[\"'”’)*_]*\s+(?![a-z])|(?<=[。！？])|\n")
_LOWER_END = re.compile(r"(?<=[.!?])(?<!\b\w\.)[\"'”’)*_]*\s+|\n")
BRACKETS = re.compile(r"\[[^\[\]\n]{1,200}\](?!\()")
_HIGHLIGHT = re.compile(r"(\*{1,3})(?=[^\s*])[^*\n]{1,500}(?<=\S)\1|(?<!\w)(_{1,2})[^\s_][^_\n]{0,500}\2(?!\w)")


def words(text: str) -> list[str]:
    return [piece for piece in _PIECE.findall(MARKER.sub("", text)) if any(map(str.isalnum, piece))]


def lines(text: str) -> list[str]:
    """Those that say something: no blank line, rule or heading."""
    said = [line for line in text.splitlines() if any(map(str.isalnum, line))]
    return [line for line in said if not HEADING.fullmatch(line)] or said


def sentences(text: str) -> list[str]:
    """A line of a list or a poem is one, but a greeting that ends in a comma runs on."""
    body = re.sub(r",[ \t]*\n", ", ", MARKER.sub("", "\n".join(lines(text))))
    ends = _LOWER_END if body.islower() else _SENTENCE_END
    return [one for one in ends.split(body) if any(map(str.isalnum, one))]


def paragraphs(text: str) -> list[str]:
    blocks = [block.strip() for block in re.split(r"\n[ \t]*\n", _RULE.sub("", text))]
    return [block for block in blocks if any(map(str.isalnum, block)) and not HEADING.fullmatch(block)]


def parts(text: str, divider: str) -> list[str]:
    """What stands between dividers. An empty part counts, so a divider at either end is one too many."""
    return [part.strip() for part in text.split(divider)]


def items(text: str) -> list[str]:
    """The outermost entries of its lists. Where it has numbered headings, those are its entries."""
    if headed := re.findall(r"^(?:#{1,6} +\**|\*\*)\d{1,3}[.):] .*", text, re.MULTILINE):
        return headed
    found = list(MARKER.finditer(_RULE.sub("", text)))
    outer = [one for one in found if len(one[1]) == min(len(other[1]) for other in found[:50])]
    return [one[0] for one in [one for one in outer if not one[2]] or outer]


def bullets(text: str) -> list[str]:
    return [one[0] for one in MARKER.finditer(_RULE.sub("", text)) if one[2]]


def blanks(text: str) -> list[str]:
    return [blank for blank in BRACKETS.findall(text) if blank[1:-1].strip().lower() not in ("", "x")]


def highlights(text: str) -> list[str]:
    return [one[0] for one in _HIGHLIGHT.finditer(text)]


def capitals(text: str) -> list[str]:
    return [word for word in words(text) if word.isupper()]


def uses(text: str, used: str, *, whole: bool = False) -> list[str]:
    """Each use of a word, in any case. A single character counts wherever it stands, and a plural unless `whole`."""
    within = len(used) == 1 or _SPACELESS.search(used)
    before = r"(?<![^\W_])" if used[:1].isalnum() and not within else ""
    after = r"(?![^\W_])" if used[-1:].isalnum() and whole and not within else ""
    return re.findall(before + r"\s+".join(map(re.escape, plain(used).split())) + after, plain(text), re.IGNORECASE)


def plain(text: str) -> str:
    """With straight quotation marks, which nobody tells from curly ones."""
    return text.translate({ord("’"): "'", ord("‘"): "'", ord("“"): '"', ord("”"): '"'})


COUNTS: dict[str, tuple[Callable[[str], list[str]], str]] = {
    "words": (words, "word"),
    "characters": (lambda text: list(text.strip()), "character"),
    "sentences": (sentences, "sentence"),
    "paragraphs": (paragraphs, "paragraph"),
    "lines": (lines, "line"),
    "items": (items, "list item"),
    "bullets": (bullets, "bullet point"),
    "blanks": (blanks, "[blank]"),
    "highlights": (highlights, "*highlight*"),
    "capitals": (capitals, "CAPITALISED word"),
}
"""Each kind that needs nothing but the text, with what it calls one of them."""
