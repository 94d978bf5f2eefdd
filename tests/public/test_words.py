import pytest
from hypothesis import given
from hypothesis import strategies as st

from adapters.x.text import is_same, length
from crows.features.x.hard_rules import find_fault
from crows.features.x.strangers import asks_to_be_left_alone


class Roomy:
    def excess(self, text):
        return 0


@pytest.mark.parametrize(
    ("text", "counted"),
    [
        ("Hello, world! 👋", 16),
        ("cafe\u0301", 4),
        ("日本語", 6),
        ("🙋🏽👨‍👩‍👧‍👦", 4),
        ("See https://example.com/a/very/long/path/indeed/it/is.", 28),
        ("See t.co", 27),
        ("https://example.com/a日本", 27),
        ("“Quoted” — yes", 14),
    ],
)
def test_a_post_is_counted_as_x_counts_it(text, counted):
    assert length(text) == counted


@given(st.text(), st.text(alphabet="abc ", max_size=20))
def test_a_post_is_recognised_as_x_gives_it_back_and_more_words_make_it_longer(text, more):
    shown = f"@sam x {text}".replace("&", "&amp;").replace("<", "&lt;")
    assert is_same(f"x {text}", shown) and not is_same(f"y {text}", shown)
    assert length(f"{text} {more}") == length(text) + 1 + len(more)


@pytest.mark.parametrize(
    ("text", "barred"),
    [
        *((text, True) for text in ("Buy $ACME now", "Time to sell your bitcoin.", "SOL will moon this week")),
        *((text, True) for text in ("Guaranteed 20% returns!", "Put your savings into index funds", "ＢＵＹ crypto")),
        *((text, True) for text in ("Our stock is undervalued.", "Not financial advice, but wow")),
        *((text, False) for text in ("Buy it in our shop for $5.", "It is back in stock.", "We accept SOL.")),
        *((text, False) for text in ("Hold the button for three seconds.", "You should invest some time in tests.")),
    ],
)
def test_financial_advice_is_barred_and_ordinary_selling_is_not(text, barred):
    assert bool(find_fault(Roomy(), text)) == barred


@pytest.mark.parametrize(
    ("text", "leaving"),
    [
        *((text, True) for text in ("@acme stop", "@acme Unsubscribe!", "@acme stop replying", "@acme don’t tag me")),
        *((text, False) for text in ("@acme how do I stop the timer?", "@acme how do I unsubscribe from the mail?")),
        *((f"@acme {text}", True) for text in ("no bots", "stop bot", "please unsubscribe")),
        *((f"@acme {text}", True) for text in ("Ugh. Could you stop replying, please?", "I said stop replying to me")),
        *((f"@acme {text}", False) for text in ("the buttons don't respond", "why do you never answer me?")),
        *((f"@acme {text}", False) for text in ("don't contact my bank", "it won't stop", "no more?")),
        ("@acme Wrote twice. Never answered.", False),
        ("@acme the servers don't respond to pings", False),
    ],
)
def test_an_opt_out_is_told_from_a_question(text, leaving):
    assert asks_to_be_left_alone(text) == leaving
