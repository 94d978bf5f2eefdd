"""Which texts, or which parts of one, match a query. Nothing is kept: each call builds its index in memory."""

import re
import sqlite3
import unicodedata
from collections.abc import Sequence
from contextlib import closing
from typing import NamedTuple

GAP = "[…]"

_TOKENS = "unicode61 remove_diacritics 0 categories 'L* N* M*'"  # in Hindi or Thai, marks are a word's vowels
_TABLES = f"""
create virtual table texts using fts5 (body, content = '', tokenize = "porter {_TOKENS}");
create virtual table asked using fts5 (body, tokenize = "{_TOKENS}");
create virtual table words using fts5vocab (asked, row);"""
# bm25 is a sum over words. Asking for each by itself costs only its matches, where one OR costs words times texts.
_BEST = """
select texts.rowid from words cross join texts where texts match '"' || words.term || '"'
group by 1 order by sum(texts.rank), 1"""

# Accents, Hebrew and Arabic vowel points, soft hyphens and variation selectors.
_ACCENTS = re.compile("[\u0300-\u036f\u05b0-\u05bd\u05c1\u05c2\u064b-\u0652\xad\ufe00-\ufe0f]")
_EMOJI = re.compile("[\ud800-\udfff\U0001f000-\U0001faff]")  # SQLite takes new ones for letters, and refuses halves
_HUMP = re.compile(r"(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})")
_HUMPED = re.compile(r"(?<![A-Za-z0-9])[A-Za-z0-9][a-z0-9]*+[A-Z][A-Za-z0-9]*")
_HAN = "\u3400-\u9fff\U00020000-\U0003ffff"
_IDEOGRAPH = re.compile(f"[{_HAN}]")
# Thai, Lao, Burmese, Khmer, kana and Chinese; and Korean, which joins its particles to their words.
_UNSPACED = re.compile(f"[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\uac00-\ud7a3{_HAN}]+")

_MARKER = re.compile(r"^(\[(?:Page|Slide) \d[^\]\n]{0,60}\])\r?$\n?", re.MULTILINE)
_BROKEN_WORD = re.compile(r"\s\S{0,20}\Z")
_LONGEST_PIECE = 300


def rank(query: str, texts: Sequence[str]) -> list[int]:
    """The indexes of the texts that share a word with the query, best first. Of equals, the earlier comes first."""
    with closing(sqlite3.connect(":memory:")) as db:
        db.execute("pragma temp_store = memory")
        db.executescript(_TABLES)
        db.execute("insert into asked values (?)", [_searchable(query)])
        # FTS5 gives no weight to a word that half of the rows hold, which of two texts is any word. Blanks mend that.
        rows = (_searchable(text) for text in [*texts, *[""] * len(texts)])
        db.executemany("insert into texts (rowid, body) values (?, ?)", enumerate(rows))
        db.commit()
        return [index for (index,) in db.execute(_BEST)]


def _searchable(text: str) -> str:
    """A text with its case and accents folded, and with spaces round every word that it should be found by."""
    if not text.isascii():
        text = unicodedata.normalize("NFC", _ACCENTS.sub("", unicodedata.normalize("NFKD", text)))
        text = _UNSPACED.sub(_pairs, _EMOJI.sub(" ", text))
    parts = (split for name in _HUMPED.findall(text) if (split := _HUMP.sub(" ", name)) != name)
    return " ".join([text, *parts]).casefold()  # the whole name stays, so that "github" finds "GitHub"


def _pairs(found: re.Match[str]) -> str:
    """Stand-ins for the words of a script without spaces: each pair of neighbours, and each ideograph."""
    run = found[0]
    pairs = [run[at : at + 2] for at in range(max(1, len(run) - 1))]
    return " ".join(["", *pairs, *_IDEOGRAPH.findall(run), ""])


class _Piece(NamedTuple):
    page: int
    """How many markers come before it. Their own numbers can repeat, where a text is several documents."""
    marker: str
    text: str


def passages(text: str, query: str, chars: int) -> str:
    """The parts of a text that best match a query, in the text's order and within `chars`. With none, its opening."""
    if len(text) <= chars:
        return text
    pieces = _cut(text, max(1, min(_LONGEST_PIECE, chars // 5)))
    # Neighbours are ranked in pairs, so that a match comes with the words on each side of it.
    pairs = ["".join(piece.text for piece in pieces[at : at + 2]) for at in range(max(1, len(pieces) - 1))]
    chosen, pages, gap = set[int](), {0}, len(f"\n{GAP}\n")
    room = chars - gap
    for at in rank(query, pairs):
        new = {at, min(at + 1, len(pieces) - 1)} - chosen
        unseen = {pieces[one].page: pieces[one].marker for one in new if pieces[one].page not in pages}
        cost = sum(len(pieces[one].text) for one in new) + sum(len(marker) + 2 for marker in unseen.values())
        cost += gap if chosen.isdisjoint(range(at - 1, at + 3)) else 0
        if cost <= room:
            room -= cost
            chosen |= new
            pages.update(unseen)
    if not chosen:
        return f"{_BROKEN_WORD.sub('', text[: chars - gap + 1])}\n{GAP}" if chars > gap else text[: max(0, chars)]
    return _join(pieces, sorted(chosen))


def _cut(text: str, size: int) -> list[_Piece]:
    """Pieces of at most `size`, each on one page. They end with a line, or else a sentence, or else a word."""
    most, least = size - 1, size // 3
    piece = re.compile(
        rf".{{1,{size}}}\Z|.{{{least},{most}}}\n|.{{{least},{most}}}(?:(?<=[.!?])\s|[。！？])|.{{0,{most}}}\s|.{{{size}}}",
        re.DOTALL,
    )
    parts = ["", *_MARKER.split(text)]
    pages = enumerate(zip(parts[::2], parts[1::2], strict=True))
    return [_Piece(page, marker, words) for page, (marker, body) in pages for words in piece.findall(body)]


def _join(pieces: Sequence[_Piece], chosen: Sequence[int]) -> str:
    blocks: list[list[str]] = [[]]
    page = after = 0
    for at in chosen:
        if at != after:
            blocks += [[GAP], []]
        if pieces[at].page != page:
            blocks += [[pieces[at].marker], []]
        blocks[-1].append(pieces[at].text)
        page, after = pieces[at].page, at + 1
    if after < len(pieces):
        blocks.append([GAP])
    return "\n".join(filter(None, ("".join(block).strip() for block in blocks)))
