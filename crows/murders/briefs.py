"""The jobs that work an item."""

from typing import ClassVar

from crows.engine.rows import Brief, Job, Lane
from crows.engine.tx import Db
from crows.events.text import Text
from crows.events.views import Button


class DrawChecks(Brief, kind="DrawChecks"):
    """Read from an item's task what its result has to pass, where triage did not, or a person has said more."""


class WorkTurn(Brief, kind="WorkTurn"):
    crow: str
    last: bool = False
    """Whether it is the item's last, in which a tool's result could no longer be used."""


class ReviewTurn(Brief, kind="ReviewTurn"):
    crow: str
    action: int | None
    """The outward action to judge, or None for the item's result."""


class SaveResult(Brief, kind="SaveResult"):
    """Write a long result, or a helper's long part, to a file before it is posted."""

    lane: ClassVar[Lane] = "tool"
    text: Text
    buttons: tuple[Button, ...]


def sign(db: Db, job: Job, brief: WorkTurn | ReviewTurn) -> tuple[str, int | None, None]:
    return brief.crow, db.value("select thread from items where id = ?", job.item), None
