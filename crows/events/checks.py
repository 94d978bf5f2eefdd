"""What a task demands of its result, and what code found."""

from typing import Literal

from crows.events.event import Value
from crows.events.text import Text

Deed = Literal["send", "call", "pay", "book", "publish", "remind", "change"]
"""Something done in the world, which writing alone cannot do."""
Does = Literal[Deed, "read", ""]
"""What an outward tool does: a deed, only reading, or nobody has said."""

Counted = Literal[
    "words",
    "characters",
    "sentences",
    "paragraphs",
    "lines",
    "items",
    "bullets",
    "blanks",
    "highlights",
    "capitals",
    "parts",
    "uses",
]
Worded = Literal["has", "lacks", "starts", "ends", "wrapped", "title", "case", "format", "language", "file"]
CheckKind = Literal[Counted, Worded, "minutes", "total", "figures", "facts", "python", "judge"]
Compare = Literal["exactly", "at least", "at most", "under", "over", "about"]


class Check(Value):
    """One demand. docs/proof.md says what each kind does with `text` and `number`."""

    kind: CheckKind
    compare: Compare = "exactly"
    number: float = 0
    text: Text = ""
    quote: Text = ""
    """The words of the task, or of a standing fact, that demand it."""


class Measure(Value):
    """How one draft did on one check."""

    what: Text
    """The demand, in words."""
    passed: bool
    found: Text
    """A word or two of evidence if it passed, and otherwise what is wrong."""
    miss: float = 0
    """How far off it is, from 0 to 1."""


class Measured(Value):
    """A draft, and how it did."""

    result: Text
    left_for_person: Text = ""
    remark: Text = ""
    measures: tuple[Measure, ...]
