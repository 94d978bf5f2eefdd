"""The one tool loop: a call, its gate, any card, its job and its outcome. Each stage is a state of an `Action`."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from crows.agent.approvals.approval import Approval, Proposal, ask_approval, find_plan, void_where
from crows.agent.context import JobContext
from crows.agent.host import AskFirst, Host, Refuse, Review, Run, host_of, row_of
from crows.agent.tools.actions import (
    IN_DOUBT,
    UNDECIDED,
    Action,
    UseOfTool,
    WaitingCall,
    drop_waiting_calls,
    open_action,
    waiting_calls,
)
from crows.agent.tools.attachments import attach, of_list
from crows.agent.tools.tool import OutcomeUnknown, ToolError
from crows.domain.items.item import Item
from crows.domain.items.trail import Owner, add_step
from crows.domain.nests.speech import announce
from crows.domain.nests.talks import Talk
from crows.engine.rows import Job, of_kind
from crows.engine.runner import JobError
from crows.engine.tx import OPEN, Tx
from crows.events.loop import JobFailed
from crows.events.moves import UseTool
from crows.events.work import ApprovalClosed, GuardCalled, NestStopped, ToolRan
from crows.redaction import redact


@dataclass(frozen=True)
class Guard:
    """The rule that checks a guarded tool's call before its review, and that carries it out after the yes."""

    tool: str
    rule: Callable[[Tx, Action], None]


def call_tool(tx: Tx, row: Owner, crow: str, call: UseTool, then: Sequence[UseTool] = ()) -> None:
    """Put a call to its gate. Those that came with it wait, and its host takes them up with `call_next`."""
    host, owner = (
        host_of(tx, row),
        {"item": row.id} if isinstance(row, Item) else {"talk": row.id, "thread": row.thread},
    )
    for later in then:
        tx.add(WaitingCall(crow=crow, move=later, **owner))
    facts = host.tools(tx, crow).get(call.tool)
    gate = host.gate(tx, call) if facts else Refuse(f"You cannot use {call.tool} here.")
    if isinstance(gate, Refuse):
        host.refused(tx, call, gate.reason)
        return
    fields = call.model_dump(exclude={"move"}) | owner
    fields |= {"why": gate.why} if isinstance(gate, AskFirst) and gate.why else {}
    state = {Run: "running", Review: "proposed", AskFirst: "cleared"}[type(gate)]
    fields |= {"deed": facts and facts.deed, "checking": isinstance(row, Item) and row.is_with_reviewer}
    action = tx.add(Action(crow=crow, effect=facts and facts.effect, state=state, **fields))
    host.review(tx, action) if isinstance(gate, Review) else host.proceed(tx)


def call_next(tx: Tx, row: Owner) -> bool:
    """Take up the next call of the last answer. False if there is none."""
    for waiting in waiting_calls(tx, row)[:1]:
        tx.execute("delete from calls where id = ?", waiting.id)
        call_tool(tx, row, waiting.crow, waiting.move)
        return True
    return False


def warn_of_last_turns(tx: Tx, row: Owner, left: int, ending: str) -> None:
    """Have a crow hand in what it has before its turns run out. `left` counts the turn that is about to be taken."""
    if row.turns and left in (3, 1):
        turns = "This is your last turn, with no more tools" if left == 1 else "You have three turns left"
        add_step(tx, row, "notice", "", f"{turns}, so {ending} with what you have, and say what is missing.")


def advance(tx: Tx, host: Host, action: Action) -> None:
    """Put an open call to a person, or have it run. An approved one runs at most once."""
    if action.state == "cleared":
        host.asked(
            tx, ask_approval(tx, host.row, action, host.requester(tx), granted=host.has_standing_grant(tx, action))
        )
    elif action.state == "approved" and host.tools(tx, action.crow)[action.tool].guarded:
        tx.update(action, state="underway")
        tx.record(GuardCalled(action=action.id))
    elif action.state in ("approved", "running"):
        host.queue(
            tx, host.brief(tool=action.tool, arguments=action.arguments, talk=action.talk), once=host.runs_once(action)
        )


def call_guard(tx: Tx, event: GuardCalled) -> None:
    action = tx.get(Action, event.action)
    [guard] = [guard for guard in tx.features.declared(Guard) if guard.tool == action.tool]
    guard.rule(tx, action)


def follow_verdict(tx: Tx, event: ApprovalClosed) -> None:
    """Hand a closed card to the host of its action, or to the feature that made its proposal."""
    approval = tx.get(Approval, event.approval)
    if approval.action is None:
        if found := find_plan(tx, proposal := tx.get(Proposal, approval.proposal)):
            found[0].closed(tx, approval, proposal, found[1])
        return
    action = tx.get(Action, approval.action)
    host = host_of(tx, row_of(tx, action))
    if approval.verdict == "approved" and action.tool in host.tools(tx, action.crow):
        tx.update(action, state="approved")
        host.approved(tx, action, approval)
    else:
        host.declined(tx, action, approval)


def _is_hosted(job: Job) -> bool:
    """Whether a job has an item or a talk. An earlier release queued some with neither, to copy an attachment."""
    return bool(job.item or job.brief.get("talk"))


async def run_tool(ctx: JobContext, brief: UseOfTool) -> ToolRan:
    job, secrets = ctx.job, ctx.secrets
    toolbox = host_of(ctx.db, row_of(ctx.db, job)).toolbox(ctx) if _is_hosted(job) else ctx.toolbox
    try:
        if (tool := toolbox.get(brief.tool)) is None:
            raise ToolError(f"{brief.tool} is no longer set up.")
        done = await tool.run(ctx, tool.arguments.model_validate_json(brief.arguments))
    except ToolError as error:
        return ToolRan(job=job.id, ok=False, output=redact(str(error), secrets))
    except OutcomeUnknown as error:
        raise JobError("unknown", redact(str(error), secrets)) from None
    details = {name: value for name, value in vars(done).items() if name != "text"}
    return ToolRan(job=job.id, ok=True, output=redact(done.text, secrets), **details)


def note_outcome(tx: Tx, event: ToolRan) -> None:
    if _is_hosted(job := tx.get(Job, event.job)):
        row = row_of(tx, job)
        for picture in event.pictures:
            add_step(tx, row, "picture", "", picture)
        todo = job.list if job.item else None
        held = of_list(tx, todo) if todo else []  # a talk's prompt holds each file once
        known = {(file.name, file.digest, file.fault) for file in held}
        fresh = [file for file in event.attached if (file.name, file.digest, file.fault) not in known]
        attach(tx, fresh, todo=todo, thread=job.thread)
        conclude(tx, row, **event.model_dump(exclude={"job", "pictures", "attached"}))


def follow_failure(tx: Tx, event: JobFailed) -> None:
    """Fail a talk's call when its job gives up. An item needs no such rule: it fails with any job that holds it."""
    if talk := tx.get(Job, event.job).brief.get("talk"):
        doubt = f"{IN_DOUBT}, so it may have happened: " * (event.cause == "unknown")
        conclude(tx, tx.get(Talk, talk), False, doubt + event.reason)


def conclude(tx: Tx, row: Owner, ok: bool, output: str, **details: object) -> None:
    """Put an open call's outcome on record, and let its host go on."""
    if action := open_action(tx, row):
        tx.update(action, state="ran" if ok else "failed", output=output, **details)
        host_of(tx, row).resume(tx, action)


def halt_talks(tx: Tx, event: NestStopped) -> None:
    """At a stop, end the calls of the nest's conversations, as their turns end, but for any that has begun to act."""
    tx.drop_jobs(f"nest = ? and thread is not null and {of_kind(UseOfTool)}", event.nest)
    agreed = "action in (select id from actions where talk is not null and state = 'approved')"
    cards = tx.all(Approval, f"where nest = ? and card is not null and {agreed} order by id", event.nest)
    _end_calls(tx, "select id from talks where nest = ?", event.nest, why := f"{event.by} stopped the flock")
    for card in cards:  # an item asks afresh after the resume, but here the card's "Approved" would be the last word
        if card.verdict == "approved" and tx.get(Action, card.action).state == "dropped":
            announce(tx, event.nest, f"{card.code} was approved, but not carried out: {why}. Ask for it again.")


def halt_talk(tx: Tx, talk: Talk, why: str) -> None:
    tx.drop_jobs("thread = ? and json_extract(brief, '$.talk') = ?", talk.thread, talk.id)
    _end_calls(tx, "?", talk.id, why)


def _end_calls(tx: Tx, talks: str, parameter: int, why: str) -> None:
    acting = (
        f"select 1 from jobs where {OPEN} and {of_kind(UseOfTool)} and json_extract(brief, '$.talk') = actions.talk"
    )
    idle = f"talk in ({talks}) and {UNDECIDED} and not exists ({acting})"
    for action in tx.all(Action, f"where {idle} and state != 'underway' order by id", parameter):
        void_where(tx, "action = ?", action.id, why)
        tx.update(action, state="dropped")
        drop_waiting_calls(tx, row_of(tx, action))
