"""Find a model's quote in its source, whatever it did to spacing, case, accents, punctuation and markup."""

import re
import unicodedata
from functools import cache

from crows.wording import shorten

_TELLING_BYTES = 6
_LONGEST = 1000


@cache
def _fold(character: str) -> str:
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", character).casefold()))


def bare(text: str) -> str:
    """A text's letters and digits."""
    return "".join(map(_fold, text))


def _clings(character: str, categories: tuple[str, ...]) -> bool:
    """Whether a mark beside a quote's first or last letter belongs to it, as a bracket or a currency does."""
    return character in "@%" or unicodedata.category(character).startswith(categories)


class Quotable:
    def __init__(self, text: str) -> None:
        self.text = text
        self._bare = bare(text)
        self._places = [at for at, character in enumerate(text) for _ in _fold(character)]
        self._lines = {bare(cell) for cell in re.split(r"[\n\t|,;]", text)}

    def find(self, quote: str) -> str:
        """The source's own words for a quote, or none. A word as short as "the" counts only where it stands alone."""
        wanted = bare(quote)
        if not wanted or (len(wanted.encode()) < _TELLING_BYTES and wanted not in self._lines):
            return ""
        at = self._bare.find(wanted)
        while at >= 0:
            start, end = self._places[at], self._places[at + len(wanted) - 1] + 1
            if not (self._splits_word(start) or self._splits_word(end)):
                while start and _clings(self.text[start - 1], ("Ps", "Sc")):
                    start -= 1
                while end < len(self.text) and _clings(self.text[end], ("M", "Pe", "Sc")):
                    end += 1
                return shorten(self.text[start:end], _LONGEST)
            at = self._bare.find(wanted, at + 1)
        return ""

    def _splits_word(self, at: int) -> bool:
        """Whether a place is inside a word. Only Latin letters count, since some scripts put no space between words."""
        pair = self.text[max(0, at - 1) : at + 1]
        return len(pair) == 2 and pair.isascii() and pair.isalnum()
