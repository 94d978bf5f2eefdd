"""Tell thanks and praise from a request, so that a kind word does not set a crow to work again."""

import re

_PLEASANTRY = re.compile(
    r"(?:\W|:\w+:|\b(?:thanks?|thank you|welcome|hello|hi|thx|ty|cheers|great|nice|good|perfect|lovely|awesome|ok|"
    r"okay|lgtm|looks|work|job|well done|so much|a lot|love it|very|all|crows|brilliant|excellent|spot on|"
    r"(?:this|that|it)(?: is|'s) (?=\w))\b)*+",
    re.IGNORECASE,
)
_COMPLIMENT = re.compile(
    r"\s*(?:(?:I |we )?(?:really )?(?:love|loved|like|liked) (?:the|this|that|your|how) |"
    r"(?:(?:this|that)(?: is|'s) )?(?:exactly|just) (?:right|what (?:I|we) ))(?!.*\b(?:but|though|except|if|more|less|"
    r"to|and|now|just|only|better|version|first)\b)",
    re.IGNORECASE,
)
_STRONG = re.compile(r"\b(perfect|love|awesome|brilliant|excellent|spot on|well done|great (work|job))\b", re.I)


def _clauses(words: str) -> list[str]:
    return re.split(r"[,.;:!\n–—]| - ", words.replace("’", "'"))


def is_courtesy(words: str) -> bool:
    if _PLEASANTRY.fullmatch(words):
        return True
    return "?" not in words and all(_PLEASANTRY.fullmatch(part) or _COMPLIMENT.match(part) for part in _clauses(words))


def is_praise(words: str) -> bool:
    return is_courtesy(words) and bool(_STRONG.search(words) or any(map(_COMPLIMENT.match, _clauses(words))))
