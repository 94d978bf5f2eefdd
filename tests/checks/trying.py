"""Write a check in a few words, and run it."""

from datetime import date

from crows.agent.checks.measuring import Grounds, measure
from crows.events.checks import Check

TODAY = date(2026, 3, 2)
"""A Monday."""


def check(kind, *more):
    """`check("words", "under", 50)`, `check("uses", "tea", 2)` or `check("has", "tea")`."""
    compares = ("exactly", "at least", "at most", "under", "over", "about")
    names = ["compare" if one in compares else "text" if isinstance(one, str) else "number" for one in more]
    return Check(kind=kind, **dict(zip(names, more, strict=True)))


def fault(one, text, sources="", computed=None):
    """What is wrong with a text, or "" if it passes."""
    found = measure(one, text, Grounds(TODAY, sources, computed))
    return "" if found.passed else found.found
