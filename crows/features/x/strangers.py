"""Strangers' words. They stay outside the log, where no rule, export or tuning run reads, and are soon gone."""

import re

from crows.engine.tx import Db, Tx

KEPT_SECONDS = 22 * 3600
"""How long words are kept. X has a removed post dropped within 24 hours, and this saves asking, which is billed."""
WITHHELD = "(Not kept: it held a post from X.)"

_NOT_WORDS = re.compile(r"https?://\S+|[@#]\w+")
_SHORTEST, _MOST_NAMED = 10, 4
_SOFTLY = r"(?:(?:please|pls|just|now|(?:can|could|will|would) you)\W+)*"
# Only an order to the account: "the buttons don't respond" is a report, and the classifier takes what is left.
_VERB = r"(?:reply|respond|answer|mention|tag|message|contact|tweet|talk)"
_DOING = r"(?:replying|responding|answering|mentioning|tagging|messaging|contacting|tweeting|talking)"
_ME = r"(?: (?:to|at))? (?:me|us|my (?:posts|tweets|replies))\b"
_OPT_OUT = re.compile(
    rf"^\W*{_SOFTLY}(?:stop|go away|unsubscribe|opt[ -]?out|no bots?)(?:\W+(?:it|now|please|pls|bot|thanks))*\W*$"
    rf"|\b(?:leave me alone|opt me out|unsubscribe me)\b|\b(?:stop|quit) {_DOING}{_ME}"
    rf"|(?:^\W*|[.!?,;:\n]\s{{0,80}}){_SOFTLY}(?:(?:stop|quit) {_DOING}|(?:never|do not|don['’]?t) (?:ever )?{_VERB})"
    rf"(?:{_ME}|(?:\W+(?:please|again))*\W*$)",
    re.IGNORECASE,
)


def keep_words(writer: Tx, post: str, at: float, text: str) -> None:
    writer.execute("insert or ignore into stranger_words values (?, ?, ?)", post, at, text)


def words_of(db: Db, post: str) -> str:
    return db.value("select body from stranger_words where post = ?", post) or ""


def drop_words(tx: Tx, until: float) -> None:
    tx.must_scrub |= tx.execute("delete from stranger_words where at <= ?", until) > 0


def asks_to_be_left_alone(text: str) -> bool:
    """Whether a post plainly opts out. The classifier looks for other wording; this holds where it is down or wrong."""
    return bool(_OPT_OUT.search(_NOT_WORDS.sub("", text).strip()))


def is_plainly_noise(text: str) -> bool:
    return text.startswith("RT @") or text.count("@") > _MOST_NAMED or len(_NOT_WORDS.sub("", text).strip()) < _SHORTEST
