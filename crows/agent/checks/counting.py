"""Count the parts of a Markdown text as a reader would."""

import re
from collections.abc import Callable, Iterable

_UNSPACED = r"\u3040-\u30ff\u3400-\u9fff"  # in Chinese and Japanese, lengths are given in characters
_SPACELESS = re.compile(rf"[{_UNSPACED}\u0e00-\u0eff]")
_PIECE = re.compile(rf"[{_UNSPACED}]|[^\s{_UNSPACED}—|]+")
MARKER = re.compile(r"^([ \t]*+)(?:([-*+•](?=[ \t])|・)|\d{1,3}(?:[.)](?=[ \t])|、))[ \t]*+(?=\S)", re.MULTILINE)
RULE = re.compile(r"^[ \t]*+(?:[-*_=][ \t]*+){3,}+$", re.MULTILINE)
TABLE_RULE = re.compile(r"^(?=.*\|)(?=.*-)[ |:-]++$", re.MULTILINE)
HEADING = re.compile(r"[ \t]*+(?:#{1,6} ++(.+)|\*\*([^*\n]++)\*\*:?[ \t]*)")
BLANK_LINE = re.compile(r"\n[ \t]*+\n")
BRACKETS = re.compile(r"\[[^\[\]\n]{1,200}+\](?!\()")
_CODE = re.compile(r"```.*?```", re.DOTALL)
VERBATIM = re.compile(
    r"```(?s:.*?)```|`[^`\n]++`|\]\([^()\s]++\)|(?:https?://|\bwww\.)[^\s\"<>]*[\w/]"
    r"|(?<![\w.+-])[\w.+-]{1,64}+@[\w.-]*\w"
)
"""Code and addresses, whose case and marks are not the writer's to choose."""
_CLOSERS = r"[\"'”’»)*_]*+"
_ABBREVIATED = r"(?<!\b[^\W\dI]\.)(?<!\b[DMSJ][rst]\.)(?<!\bMrs\.)(?<!\bMme\.)(?<!\bProf\.)(?<!\bvs\.)"
_SENTENCE_END = re.compile(
    rf"(?<=[.!?…।؟]){_ABBREVIATED}(?<!\b\d\.)(?<!\b\d\d\.){_CLOSERS}\s++(?![a-z])|(?<=[。！？])|\n"
    # After a number it may be an ordinal's stop, as in "am 3. März".
    r"|(?<=\d\.)(?<!\b[a-z]m \d\.)(?<!\b[a-z]m \d\d\.)(?<!\bde[nmr] \d\.)(?<!\bde[nmr] \d\d\.) (?=[A-Z])"
    r"|(?<=\b[ap]\.m\.) (?=[A-Z][a-z]*+(?<!day)\b)",
)
_LOWER_END = re.compile(rf"(?<=[.!?])(?<!\b[^\W\d]\.){_CLOSERS}\s+|\n")
_HIGHLIGHT = re.compile(r"(\*{1,3})(?=[^\s*])[^*\n]++(?<=\S)\1|(?<!\w)(_{1,2})[^\s_][^_\n]*+\2(?!\w)")
_STRAIGHT = str.maketrans("’‘“”„\u2010\u2011\u00a0\u2009\u202f", '\'\'"""--   ')
_LONGEST_LABEL = 12


def says_something(text: str) -> bool:
    return any(map(str.isalnum, text))


def words(text: str) -> list[str]:
    return [piece for piece in _PIECE.findall(MARKER.sub("", text)) if says_something(piece)]


def lines(text: str) -> list[str]:
    """The lines that say something: no blank line, rule or heading."""
    said = [line for line in text.splitlines() if says_something(line)]
    return [line for line in said if not HEADING.fullmatch(line)] or said


def sentences(text: str) -> list[str]:
    """The sentences. A line of a list or a poem is one, but a greeting that ends in a comma runs on."""
    body = re.sub(r",[ \t]*\n", ", ", MARKER.sub("", "\n".join(lines(text))))
    ends = _LOWER_END if body.islower() else _SENTENCE_END
    return [one for one in ends.split(body) if says_something(one)]


def paragraphs(text: str) -> list[str]:
    blocks = [block.strip() for block in BLANK_LINE.split(RULE.sub("", text))]
    return [block for block in blocks if says_something(block) and not HEADING.fullmatch(block)]


def is_label(block: str) -> bool:
    """Whether it is a few words that end no sentence, as a title, a greeting or a signature is."""
    return len(words(block)) <= _LONGEST_LABEL and not block.rstrip("\"'”’)*_ ").endswith((*".!?…。！？",))


def body(text: str) -> str:
    """The text without the subject, the greeting and the signature around it."""
    blocks = paragraphs(text)
    said = [place for place, block in enumerate(blocks) if not is_label(block) or MARKER.match(block)]
    return "\n\n".join(blocks[said[0] : said[-1] + 1]) if said else text


def parts(text: str, divider: str) -> list[str]:
    """What stands between dividers. An empty part counts, so a divider at either end is one too many."""
    return [part.strip() for part in text.split(divider)]


def _markers(text: str) -> list[re.Match[str]]:
    return list(MARKER.finditer(RULE.sub("", _CODE.sub("", text))))


def entries(text: str) -> list[str]:
    """The outermost entries of its lists. Beside a numbered list, bullets are notes."""
    found = _markers(text)
    least = min((len(one[1]) for one in found), default=0)
    outer = [one for one in found if len(one[1]) <= least + 1]
    return [one[0] for one in [one for one in outer if not one[2]] or outer]


def items(text: str) -> list[str]:
    """Its numbered headings, or else the entries of its lists."""
    return re.findall(r"^(?:#{1,6} ++\**+|\*\*)\d{1,3}[.):]\** .*", text, re.MULTILINE) or entries(text)


def rows(text: str) -> list[str]:
    """The rows of its tables, without the headers."""
    tables = (one.strip().partition("\n\n")[0].splitlines() for one in TABLE_RULE.split(text)[1:])
    return [row for table in tables for row in table if "|" in row]


def headings(text: str) -> list[str]:
    """The marks of its headings, at the level that has most of them."""
    marks = re.findall(r"^#{1,6}(?= )|^\*\*", text, re.MULTILINE)
    return max(([one for one in marks if one == level] for level in set(marks)), key=len, default=[])


def bullets(text: str) -> list[str]:
    return [one[0] for one in _markers(text) if one[2]]


def blanks(text: str) -> list[str]:
    return [blank for blank in BRACKETS.findall(text) if blank[1:-1].strip().lower() not in ("", "x")]


def highlights(text: str) -> list[str]:
    return [one[0] for one in _HIGHLIGHT.finditer(text)]


def capitals(text: str) -> list[str]:
    return [word for word in words(text) if word.isupper()]


def pattern_of(used: str, *, whole: bool, between: str = r"\s++") -> str:
    """A pattern that finds these words in a `plain` text. Unless `whole`, the last may have an ending."""
    used = plain(used).strip()
    pattern = between.join(map(re.escape, used.split()))
    if len(used) == 1 or _SPACELESS.search(used):
        return pattern
    before = r"(?<![^\W_])" if used[:1].isalnum() else ""
    if used[-1:].isalnum() and (whole or used[-1].isdigit()):
        return rf"{before}{pattern}(?![^\W_])"
    is_short = len(used) <= 3 and used.isascii() and used.isalpha()  # "AI" is not used in "aim"
    return before + pattern + r"(?=(?:e?s)?(?![^\W_]))" * is_short


def uses(text: str, used: str, *, whole: bool = False) -> list[str]:
    """Each use of a word, in any case. A single character counts wherever it stands, and a plural unless `whole`."""
    pattern = pattern_of(used, whole=whole, between=r"[*_]{0,3}\s++[*_]{0,3}")  # emphasis does not part a phrase
    return re.findall(pattern, plain(text), re.IGNORECASE)


def plain(text: str) -> str:
    """The text with a keyboard's quotation marks, hyphens and spaces. Every character keeps its place."""
    for odd, usual in _STRAIGHT.items():  # `translate` would keep every other thread out for a tenth of a second a MB
        text = text.replace(chr(odd), chr(usual))
    return text


def put_in(text: str, changes: Iterable[tuple[int, int, str]]) -> str:
    """Replace what stands between each start and end. They come in order, and do not overlap."""
    pieces, at = [], 0
    for start, end, new in changes:
        pieces += [text[at:start], new]
        at = end
    return "".join([*pieces, text[at:]])


def loosely(text: str) -> str:
    return " ".join(plain(text).casefold().split())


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
