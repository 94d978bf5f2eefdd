"""What making a file takes and gives."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, time, timedelta
from decimal import Decimal

from crows.errors import CrowsError

Value = str | int | float | bool | Decimal | date | time | timedelta | None
Rows = Sequence[Sequence[Value]]
"""The first is the header."""


class CannotMake(CrowsError):
    """A file cannot be made from what was given. The message says what to change."""


@dataclass(frozen=True)
class Made:
    data: bytes
    about: str
    """What it holds, such as "400 rows", and anything else that its author should know."""
