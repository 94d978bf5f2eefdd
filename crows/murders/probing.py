"""The reviewer's own tool calls. They go through the item's tool loop, and can read and compute but change nothing."""

from crows.agent.tool_loop import call_tool
from crows.agent.tools.access import usable
from crows.agent.tools.python import RunPython
from crows.domain.flock import roster
from crows.domain.items.item import Item
from crows.engine.rows import Job
from crows.engine.tx import Db, Tx
from crows.events.loop import ToolFacts
from crows.events.work import Probed

RECOMPUTE = RunPython(makes_files=False)


def reviewers_tools(db: Db, item: Item) -> dict[str, ToolFacts]:
    """The sandbox and the author's read-only tools, so that the reviewer never knows more than the author could."""
    tools, held = db.setup.started.tools, usable(db, item.nest, roster.named(db, item.owner))
    return {name: tools[name] for name in held if tools[name].effect == "read" or name == RECOMPUTE.name}


def make_calls(tx: Tx, event: Probed) -> None:
    call_tool(tx, tx.get(Item, tx.get(Job, event.job).item), event.crow, event.calls[0], event.calls[1:])
