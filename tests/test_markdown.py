import re

from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from crows.markdown import fence, split_markdown

WORDS = st.text("abc🐦 .", min_size=1, max_size=150).filter(str.strip).map(str.strip)
PROSE = st.lists(WORDS, min_size=1, max_size=4).map("\n".join)
DOCUMENTS = st.lists(PROSE | PROSE.map(lambda code: f"```py\n{code}\n```"), min_size=1, max_size=6).map("\n\n".join)


def code_in(markdown):
    return re.sub(r"\s", "", "".join(t.content for t in MarkdownIt().parse(markdown) if t.type == "fence"))


@given(DOCUMENTS, st.integers(40, 200))
def test_every_piece_fits_nothing_is_lost_and_code_stays_code(text, limit):
    pieces = split_markdown(text, lambda piece: len(piece) <= limit)

    assert all(0 < len(piece) <= limit for piece in pieces)
    assert re.sub(r"```(py)?|\s", "", "\n".join(pieces)) == re.sub(r"```(py)?|\s", "", text)
    assert "".join(map(code_in, pieces)) == code_in(text)


@given(st.text("`~a \n", max_size=300))
def test_any_tangle_of_fences_is_split_without_losing_a_letter(text):
    pieces = split_markdown(text, lambda piece: len(piece) <= 80)

    assert all(len(piece) <= 80 for piece in pieces if piece.strip())
    assert sum(piece.count("a") for piece in pieces) >= text.count("a")


def test_a_paragraph_break_is_the_preferred_cut():
    assert split_markdown("one two three\n\nfour five six", lambda piece: len(piece) <= 22) == [
        "one two three",
        "four five six",
    ]


@given(st.text("`a\n", min_size=1, max_size=30))
def test_nothing_escapes_a_fence(text):
    assert [token.content for token in MarkdownIt().parse(fence(text))] == [f"{text}\n"]
