"""The tool record: every use of a tool, from proposal to outcome, and the job that carries it out."""

from typing import ClassVar, Literal

from crows.engine.rows import Brief, Job, Lane
from crows.engine.runner import JobError
from crows.engine.tx import Db
from crows.events.text import Text
from crows.events.work import ToolRan
from crows.items.item import Item
from crows.store.db import Stored
from crows.tools.tool import Effect, OutcomeUnknown, PartlyDone, ToolError
from crows.tools.toolbox import Toolbox


class Action(Stored):
    """Its tool and arguments never change, so an approval of it is an approval of exactly those."""

    table = "actions"

    item: int
    crow: str
    tool: str
    effect: Effect
    arguments: Text
    shown: Text
    why: Text
    more_to_do: bool
    state: Literal["proposed", "cleared", "approved", "running", "ran", "failed", "dropped"]
    """Proposed awaits review, and cleared awaits a yes. Running is a use that needed neither."""
    output: Text = ""
    shortfall: Text = ""
    """What it left undone although it ran."""
    recent: bool = True
    """False once a person has asked for more: what was done before says nothing about that."""
    refused_at: float | None = None


def open_action(db: Db, item: Item) -> Action | None:
    return db.first(Action, "where item = ? and state in ('proposed', 'cleared', 'approved', 'running')", item.id)


def tool_record(db: Db, item: Item) -> list[Action]:
    return db.all(Action, "where item = ? and state = 'ran' order by id", item.id)


def recent_record(db: Db, item: Item) -> list[Action]:
    return [action for action in tool_record(db, item) if action.recent]


def last_outward(db: Db, item: Item) -> Action | None:
    """Whether or not it ran."""
    return db.first(Action, "where item = ? and effect = 'outward' order by id desc", item.id)


class UseOfTool(Brief):
    lane: ClassVar[Lane] = "tool"

    tool: str
    arguments: Text


async def run_tool(toolbox: Toolbox, job: Job, brief: UseOfTool) -> ToolRan:
    try:
        if brief.tool not in toolbox:
            raise ToolError(f"{brief.tool} is no longer set up.")
        tool = toolbox[brief.tool]
        output = await tool.run(job.nest, tool.arguments.model_validate_json(brief.arguments))
    except ToolError as error:
        return ToolRan(job=job.id, ok=False, output=str(error))
    except PartlyDone as partly:
        return ToolRan(job=job.id, ok=True, output=str(partly), shortfall=partly.shortfall)
    except OutcomeUnknown as error:
        raise JobError("unknown", str(error)) from None
    return ToolRan(job=job.id, ok=True, output=output)
