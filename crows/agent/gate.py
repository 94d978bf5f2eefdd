"""What has to happen before a call may run. An item and a talk go by the same rules."""

from collections.abc import Callable

from crows.agent.approvals.approval import holds_grant
from crows.agent.approvals.doubts import may_be_done
from crows.agent.host import AskFirst, Gate, Refuse, Review, Run
from crows.agent.tools.access import OF_EVERY_CROW
from crows.agent.tools.actions import Action, tool_record
from crows.domain.flock import roster
from crows.domain.items.trail import Owner, column_of
from crows.engine.tx import Db, Tx
from crows.events.moves import UseTool

_READS_NOTHING = ("write_file", "find_tools", "open_skill")


def usual_gate(tx: Tx, owner: Owner, crow: str, call: UseTool, may_open: Callable[[str], bool]) -> Gate:
    outward = tx.setup.started.tools[call.tool].effect == "outward"
    if outward and (call.tool, call.arguments) in ((done.tool, done.arguments) for done in tool_record(tx, owner)):
        return Refuse(f"That very {call.tool} has already been carried out. Do not repeat it.")
    since = tx.now - tx.settings.approvals.cool_off_minutes * 60
    nest = "coalesce((select nest from items where id = item), (select nest from talks where id = talk))"
    refused = f"where tool = ? and arguments = ? and refused_at > ? and {nest} = ?"
    if tx.first(Action, refused, call.tool, tx.keep(call.arguments), since, owner.nest):
        return Refuse(
            f"A person has just rejected that very {call.tool}. Do not propose it again; deliver a draft instead."
        )
    if outward:
        return Review()
    if call.address and not may_open(call.address):
        return AskFirst("This address came from no person, search or page.")
    return Run() if call.tool in OF_EVERY_CROW or roster.named(tx, crow).is_at_least("fledgling") else AskFirst()


def has_read(db: Db, record: list[Action]) -> bool:
    """Whether any of these calls may have brought in words that someone else wrote."""
    tools = db.setup.started.tools
    acts = {name for name, tool in tools.items() if tool.effect == "outward" and not tool.group}
    return any(done.tool not in (*acts, *_READS_NOTHING) for done in record)


def is_granted(db: Db, owner: Owner, action: Action) -> bool:
    """Whether a standing grant covers a call, if nothing was read. It covers one try, and none after a doubt."""
    doubted = "verdict = 'approved' and (select state from actions where id = action) != 'ran'"
    own = f"action in (select id from actions where {column_of(owner)} = ?)"
    tried = f"select 1 from approvals where {own} and (action = ? or verdict = 'rejected' or {doubted})"
    return holds_grant(db, owner.nest, action.crow, action.tool) and not (
        db.rows(tried, owner.id, action.id) or may_be_done(db, action.id)
    )
