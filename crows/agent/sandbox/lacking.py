"""What Monty lacks of the Python that models write: modules that fill in, and what to use in place of the rest."""

import re
from functools import cache
from importlib.resources import files

MODULES = (
    "math, statistics, decimal, datetime, calendar, re, string, json, csv, collections, itertools, functools, "
    "operator, random, bisect, copy, dataclasses, typing, pathlib, io, hashlib, base64, unicodedata"
)

# By the interpreter's own message. The first that matches is given.
_INSTEAD = {
    r"module named 'fractions'": "Use decimal.Decimal, or whole numbers with math.gcd.",
    r"module named '(sympy|scipy)'": "Rearrange the equation yourself, or try values in a loop; math is there.",
    r"module named '(numpy|pandas|polars)'": "There is no \\1. Use lists, dicts and loops, with math and statistics.",
    r"module named '(zoneinfo|pytz)'": "Use datetime.timezone(timedelta(hours=...)), with that date's offset.",
    r"module named 'dateutil'": "Use datetime.strptime, timedelta and calendar.monthrange.",
    r"module named 'heapq'": "Use sorted, min or bisect.insort.",
    r"module named '(requests|httpx|urllib|http|socket)'": "There is no network.",
    r"module named": f"The modules are {MODULES}.",
    r"name 'input' is not": "Nobody can type here. Put the values in the code.",
    r"name '(exit|quit)' is not|'sys' has no attribute 'exit'": "Let the code reach its end, or use return.",
    r"name '\w+' is not defined": "Define or import it in this code: nothing lasts from an earlier run.",
    r"'OrderedDict'": "Use dict, which keeps its order.",
    r"'isocalendar'": "Use int(day.strftime('%V')) for the week, and isoweekday().",
    r"'maketrans'|'translate'": "Use replace or re.sub.",
    r"type object 'str' has no attribute '(\w+)'": "Use lambda s: s.\\1().",
    r"'_io.TextIOWrapper' object": "Use print, and put any input in the code.",
    r"support yield": "Build a list and return it.",
    r"support the 'del'": "Use pop, as in d.pop(key).",
    r"support method decorators": "Use a plain method or a function.",
    r"support subclassing": "Use the built-in class itself, such as ValueError or dict.",
}


def advise(message: str) -> str:
    """What to use instead, if the error's message names something that Monty lacks."""
    return next((found.expand(advice) for said, advice in _INSTEAD.items() if (found := re.search(said, message))), "")


@cache
def own_modules() -> dict[str, str]:
    """The source of each module in `modules/`, by the path at which `import` looks for it."""
    found = (one for one in files(__package__).joinpath("modules").iterdir() if one.name.endswith(".monty"))
    return {f"/{one.name.removesuffix('.monty')}/__init__.py": one.read_text(encoding="utf-8") for one in found}
