"""Take secrets out of what tools and models return, before a prompt, the log or a post can hold them."""

import re
from collections.abc import Collection
from functools import cache

REMOVED = "[secret removed]"

_SHORTEST = 6  # anything shorter would turn up in ordinary words
_SHAPES = re.compile(
    r"""(?=[xsgAMNOh-])  # the first letters of those below, which spares trying each at every place
    (?:\b(?:xox[abeprs]|xapp)-\d[\w-]{10,}
    | \bsk[-_](?=[\w-]{0,200}\d)(?=[\w-]{0,200}[A-Za-z0-9]{16})[\w-]{20,}
    | \b(?:gh[pousr]|github_pat)_\w{30,}
    | \bAKIA[0-9A-Z]{16}\b
    | \bAIza[\w-]{35}
    | \b[MNO][\w-]{23,27}\.[\w-]{6}\.[\w-]{27,}
    | https://(?:hooks\.slack\.com/services|discord(?:app)?\.com/api/webhooks)/[\w/-]{30,}
    | -----BEGIN[A-Z ]{0,20}PRIVATE\ KEY-----[\w+/=\s\\]{40,}(?:-----END[A-Z ]{0,20}PRIVATE\ KEY-----)?)""",
    re.VERBOSE,
)


def redact(text: str, known: Collection[str]) -> str:
    """Take secrets out of a text. `known` are this installation's own, and others are found by their shape."""
    return _SHAPES.sub(REMOVED, redact_own(text, known))


def redact_own(text: str, known: Collection[str]) -> str:
    for secret in sorted(known, key=len, reverse=True):
        if len(secret) >= _SHORTEST:
            text = _spaced_anyhow(secret).sub(REMOVED, text)
    return text


@cache
def _spaced_anyhow(secret: str) -> re.Pattern[str]:
    """A pattern for a secret with any spacing after its commas: a list of numbers is the same key in any layout."""
    return re.compile(re.escape(secret).replace(",", r",(?:\s|\\n)*"))
