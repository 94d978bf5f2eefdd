"""Events of tuning a crow. What a run finds is an input as it is found, so a run that is stopped keeps it."""

from typing import Literal

from crows.events.event import Input, Value
from crows.events.loop import Outcome
from crows.events.text import Text

Dimension = Literal["context", "tools", "decoding", "orchestration", "memory", "output"]


class CasesAdded(Input, type="cases_added"):
    """An owner added cases for a crow from a file."""

    crow: str
    cases: tuple[Text, ...]


class CasesCleared(Input, type="cases_cleared"):
    """An owner dropped the cases that had been added for a crow."""

    crow: str


class VariantMade(Input, type="variant_made"):
    """A tuning run has a harness to try. The first is the live one."""

    job: int
    number: int
    round: int
    changes: Text
    pattern: Text = ""


class Rollout(Value):
    """How one variant did on one case."""

    case: str
    list: int | None
    held_out: bool
    task: Text
    corrections: Text
    accepted: Text
    trace: Text
    result: Text
    reward: float
    tokens: int
    dimension: Dimension | None
    diagnosis: Text
    judged: bool = True
    """False where the judge gave no usable verdict."""


class CaseScored(Input, type="case_scored"):
    """A variant was run on a case, in a scratch database, and scored."""

    job: int
    variant: int
    rollout: Rollout


class Tuned(Outcome, type="tuned"):
    """A tuning run came to its end. Its best variant, if any was better, has been run on the held-out cases."""

    best: int | None
    note: Text = ""
