"""Tell thanks and praise from a request, so that a kind word does not set a crow to work again."""

import re

_PLEASANTRY = re.compile(
    r"(?:\W|:\w+:|\b(?:thanks?|thank you|welcome|hello|hi|thx|ty|cheers|great|nice|good|perfect|lovely|awesome|ok|"
    r"okay|lgtm|looks|work|job|well done|so much|a lot|love it|very|all|crows|brilliant|excellent|spot on|"
    r"(?:this|that|it)(?: is|'s) (?=\w))\b)*+",
    re.IGNORECASE,
)
# The whole clause has to be the compliment. In doubt it is a request, since a swallowed one is never answered.
_COMPLIMENT = re.compile(
    r"\W*(?:(?:(?:I|we) (?:really )?like|(?:I |we )?(?:really )?love)d? (?:the|this|that|your)"
    r"(?: (?!first|old|last|other|previous|original|earlier)\w+){,2}(?<! more)(?<! better)(?<! less)|"
    r"(?:(?:this|that)(?: is|'s) )?(?:exactly|just) (?:right|what (?:I|we) (?:wanted|needed|meant)))\W*$",
    re.IGNORECASE,
)
_OBJECTION = re.compile(
    r"\W*(no\b(?! (problem|worries|idea))|nope|wrong|actually)|.*\b(wrong|incorrect|not (true|right))\b", re.I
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


def is_objection(words: str) -> bool:
    return bool(_OBJECTION.match(words))
