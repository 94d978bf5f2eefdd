"""What may never be posted in public, beyond what no crow may write anywhere. The patterns are English."""

import re
import unicodedata

from crows.port import Account

NO_ADVICE = "Financial advice is banned: what to buy, sell or hold, and what will gain in value."

_ASSET = (
    r"(?:(?-i:\$[A-Za-z]{2,10})|stocks?|shares|crypto\w*|(?:alt|meme)?coins?|tokens?|nfts?|etfs?|bonds|index funds?"
    r"|bitcoin|btc|ethereum|eth|solana|sol|doge\w*|forex)"
)
_ACT = r"(?:buy|buying|sell|selling|hold|hodl|short|shorting|stake|accumulate|dump|load up on|ape into|get into)"
_RISE = r"(?:go up|rise|soar|moon|pump|double|triple|rally|crash|skyrocket|hit \$?\d+|reach \$?\d+|\d+x)"
_ADVICE = re.compile(
    rf"\b{_ACT} (?:[\w'’]+ ){{0,2}}{_ASSET}(?!\w)"
    rf"|(?<!\w){_ASSET} [^.!?\n]{{0,30}}\b"
    rf"(?:(?:will|to|gonna|could|should) {_RISE}|(?:under|over)valued|an? (?:\w+ )?(?:buy|investment))\b"
    r"|\b(?:you should|time to|smart to|best to) invest\b(?! (?:\w+ )?(?:time|effort))"
    r"|\b(?:buy the dip|to the moon|price target)\b"
    rf"|\b(?:invest|put your (?:money|savings)) (?:[\w'’]+ ){{0,2}}in(?:to)? (?:\w+ )?{_ASSET}(?!\w)"
    r"|\b(?:guaranteed|risk.free) (?:\S+ )?(?:returns?|profits?|gains?|income|yield)\b|\bdouble your money\b"
    r"|\b(?:financial|investment) advice\b|\b(?:dyor|nfa)\b",
    re.IGNORECASE,
)
_HANDLE = re.compile(r"(?<!\w)@\w+")
_FILE = (
    r"(?:js|ts|json|toml|ya?ml|txt|csv|pdf|html|css|log|png|jpg|exe)\b"  # no domain ends so, unlike .py, .md and .zip
)
_LINK = re.compile(rf"https?://\S*[\w/]|(?:[\w-]+\.)+(?!{_FILE})[a-z]{{2,}}\b(?:/\S*[\w/])?", re.IGNORECASE)


def find_fault(account: Account, text: str) -> str:
    if over := account.excess(text):
        return f"it is {over:,} characters too long for X"
    return "it reads as financial advice" if _ADVICE.search(unicodedata.normalize("NFKC", text)) else ""


def find_unasked_fault(account: Account, text: str, facts: str) -> str:
    """The rule that an unasked post breaks. No stranger may borrow the account to name somebody or spread a link."""
    plain = unicodedata.normalize("NFKC", text)
    if _HANDLE.search(plain):
        return "it names an account"
    known = {_bare(link) for link in _LINK.findall(facts)}
    if any(_bare(link) not in known for link in _LINK.findall(plain)):
        return "it holds a link that is in none of the nest's facts"
    return find_fault(account, text)


def _bare(link: str) -> str:
    return re.sub(r"^https?://", "", link.lower())
