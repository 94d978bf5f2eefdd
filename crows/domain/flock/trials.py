"""An A/B trial: every other new item of a crow is worked by a variant of its harness."""

from typing import Any

from crows.domain.flock.harness import Harness, merge
from crows.engine.db import Stored
from crows.engine.tx import Db


class Trial(Stored):
    table = "trials"
    json_columns = ("changes",)

    crow: str
    run: int
    changes: dict[str, Any]
    after_item: int


def _group_of(tool: str) -> str:
    return "web" if tool == "read_page" else tool.partition("_")[0]


def changed(crow: Harness, changes: dict[str, Any]) -> Harness:
    """A harness with these changes applied. Whatever they say, it keeps its trust and gains no tool."""
    tools = [tool for tool in changes.get("tools", crow.tools) if {tool, _group_of(tool)} & set(crow.tools)]
    return Harness.model_validate(merge(crow.model_dump(), changes) | {"trust": crow.trust, "tools": tools})


def is_on_trial(db: Db, trial: Trial, item: int) -> bool:
    """Whether the variant works an item: by the parity of item plus list, so one-item lists and rotas split evenly."""
    return item > trial.after_item and bool(db.value("select (number + list) % 2 from items where id = ?", item))


def for_item(db: Db, crow: Harness, item: int) -> Harness:
    trial = db.first(Trial, "where crow = ?", crow.name)
    return changed(crow, trial.changes) if trial and is_on_trial(db, trial, item) else crow
