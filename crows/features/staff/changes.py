"""Managing the flock by talking: a request becomes a card, and an owner's yes becomes a new version of a file."""

import hashlib
from typing import Any, ClassVar, get_args

import yaml
from pydantic import ValidationError

from crows.agent.approvals.approval import Proposal, as_plan, ask_proposal
from crows.agent.context import JobContext
from crows.agent.tools.access import named_by
from crows.agent.tools.toolbox import tool_names
from crows.chat.talk.errands import ErrandCall
from crows.chat.talk.turn import TalkTurn, give_turn
from crows.domain.flock import roster
from crows.domain.flock.avatar import Shape
from crows.domain.flock.harness import LADDER, Harness, load_flock
from crows.domain.flock.versions import save_crow
from crows.domain.nests.members import is_fixture
from crows.domain.nests.nest import Nest
from crows.domain.nests.speech import announce
from crows.engine.rows import Brief, Job, Lane, Thread, of_kind
from crows.engine.runner import JobError
from crows.engine.tx import Db, Tx
from crows.errors import CrowsError
from crows.events.loop import JobFailed
from crows.events.moves import ChangeFlock
from crows.events.room import FlockSaved
from crows.events.text import Text
from crows.settings_file import explain

_COLOURS = ("#94d82d", "#e03131", "#a9744f", "#63e6be", "#faa2c1", "#868e96", "#3b5bdb")
_STATUS = {"pause": "paused", "wake": "active", "retire": "retired"}


class Refusal(Exception):
    """Why a change cannot even be proposed."""


class SaveCrow(Brief, kind="SaveCrow"):
    lane: ClassVar[Lane] = "tool"

    name: str
    what: str
    changes: Text
    """The fields to set, as YAML. Empty undoes the crow's last change."""
    basis: int
    """How many changes the crow had had when this one was drawn up."""
    was: str
    """The fingerprint of the fields that it replaces, by which an edit by hand is noticed."""
    by: str = ""


def count_versions(db: Db, name: str) -> int:
    return int(db.value("select count(*) + coalesce(sum(undone), 0) from versions where crow = ?", name))


def fingerprint(crow: Harness | None, changes: dict[str, Any] | None) -> str:
    held = crow.model_dump_json(include=set(changes or ())) if crow and changes else ""
    return hashlib.blake2b(held.encode(), digest_size=8).hexdigest()


def draw_up(db: Db, move: ChangeFlock) -> SaveCrow:
    name = move.name.strip().lstrip("@")
    if move.change == "undo" and not name:
        name = db.value("select crow from versions where not undone order by id desc limit 1") or ""
    crow = roster.find(db, name)
    if move.change == "hatch":
        name = name[:1].upper() + name[1:]
        changes = _hatch(db, name, move, crow)
    elif crow is None:
        raise Refusal(f"No crow is called {name}." if name else "Which crow? Name one.")
    else:
        name, changes = crow.name, _change(db, crow, move)
    text = yaml.safe_dump(changes, sort_keys=False, allow_unicode=True).strip() if changes else ""
    basis, was = count_versions(db, name), fingerprint(crow, changes)
    return SaveCrow(name=name, what=move.change, changes=text, basis=basis, was=was)


def _hatch(db: Db, name: str, move: ChangeFlock, taken: Harness | None) -> dict[str, Any]:
    crows = roster.everyone(db)
    if taken is not None:
        raise Refusal(f"There is already a crow called {taken.name} ({taken.status}).")
    if sum(crow.status != "retired" for crow in crows) >= db.settings.limits.crows:
        raise Refusal(f"The flock is at its limit of {db.settings.limits.crows} crows (limits.crows).")
    shape = min(get_args(Shape), key=[crow.shape for crow in crows].count)
    colour = min(_COLOURS, key=[crow.colour for crow in crows].count)
    given = {"job": move.job, "voice": move.voice, "output": [move.rule] if move.rule else []}
    fields = {"name": name, "shape": shape, "colour": colour, "trust": "fledgling"} | {
        k: v for k, v in given.items() if v
    }
    try:
        Harness.model_validate(fields)
    except ValidationError as error:
        raise Refusal("A crow's " + " ".join(explain(error, Harness)) + ".") from None
    return fields


def _change(db: Db, crow: Harness, move: ChangeFlock) -> dict[str, Any]:
    if move.change == "undo":
        if not db.rows("select 1 from versions where crow = ? and not undone", crow.name):
            raise Refusal(f"{crow.name} has no change to undo.")
        return {}
    changes: dict[str, Any] = {"job": move.job, "voice": move.voice}
    if move.rule and move.rule not in crow.output:
        changes["output"] = [*crow.output, move.rule]
    if move.change in _STATUS:
        if move.change != "wake" and (is_fixture(db, crow) or roster.with_role(db, "worker") == [crow]):
            raise Refusal(f"The flock cannot work without {crow.name}, its only {crow.role}.")
        changes = {"status": _STATUS[move.change]}
    elif move.change in ("promote", "demote"):
        step = LADDER.index(crow.trust) + (1 if move.change == "promote" else -1)
        changes = {"trust": LADDER[min(max(step, 0), len(LADDER) - 1)]}
    changes = {field: value for field, value in changes.items() if value and value != getattr(crow, field)}
    if not changes:
        now = "works that way already" if move.change == "reshape" else f"is {crow.status}, and a {crow.trust}"
        raise Refusal(f"That would change nothing: {crow.name} {now}.")
    return changes


_WISHES = {
    "hatch": "add a new crow, {}",
    "reshape": "change how {} works",
    "pause": "pause {}",
    "wake": "bring {} back to work",
    "retire": "retire {}",
    "promote": "trust {} with more",
    "demote": "trust {} with less",
    "undo": "undo the last change to {}",
}


def propose_change(tx: Tx, call: ErrandCall, move: ChangeFlock) -> None:
    thread = tx.get(Thread, call.turn.thread)
    try:
        plan = draw_up(tx, move)
    except Refusal as refusal:
        announce(tx, thread.nest, str(refusal), thread=thread.id)
        return
    last = tx.value("select what from versions where crow = ? and not undone order by id desc limit 1", plan.name)
    proposal = Proposal(
        nest=thread.nest,
        thread=thread.id,
        crow=roster.first(tx, "triager").name,
        title=_WISHES[move.change].format(plan.name),
        details=plan.changes or f"{plan.name}'s file goes back to what it was before: {last}",
        plan=as_plan(tx, plan),
    )
    ask_proposal(tx, tx.add(proposal), call.said.person)


def carry_out(tx: Tx, nest: int, thread: int | None, plan: SaveCrow, by: str) -> None:
    if _gains_a_tool(tx, plan) or plan.basis != count_versions(tx, plan.name) or tx.open_jobs(of_kind(SaveCrow)):
        announce(tx, nest, f"The flock has changed meanwhile, so {plan.name} is as it was. Ask again.", thread=thread)
    else:
        tx.queue(plan.model_copy(update={"by": by}), nest, thread=thread, rank=0, once=True)


def _gains_a_tool(db: Db, plan: SaveCrow) -> bool:
    """Whether a tuned version names a tool that the crow has lost since. Only tuning changes a crow's tools."""
    if plan.what != "tune":
        return False
    held = roster.named(db, plan.name).tools
    return not set((yaml.safe_load(plan.changes) or {}).get("tools", ())) <= {*held, *named_by(db, held)}


async def save(ctx: JobContext, plan: SaveCrow) -> FlockSaved:
    folder, changes = ctx.loop.home / "flock", yaml.safe_load(plan.changes)
    tools, most = tool_names(ctx.db.features, ctx.settings.mcp), ctx.settings.limits.crows
    try:
        on_disk = {crow.name.casefold(): crow for crow in load_flock(folder, tools, most)} if changes else {}
        if fingerprint(on_disk.get(plan.name.casefold()), changes) != plan.was:
            raise CrowsError("Its file was edited, and this would undo the edit. Restart crows, and ask again.")
        flock = save_crow(folder, plan.name, changes, tools, most)
    except (CrowsError, OSError) as error:
        raise JobError("fault", str(error)) from None
    return FlockSaved(job=ctx.job.id, harnesses=[crow.model_dump(mode="json") for crow in flock])


def note_change(tx: Tx, event: FlockSaved) -> None:
    job = tx.get(Job, event.job)
    plan = tx.brief(job, SaveCrow)
    if not plan.changes:
        last = "select max(id) from versions where crow = ? and not undone"
        tx.execute(f"update versions set undone = 1 where id = ({last})", plan.name)
        announce(tx, job.nest, f"The last change to {plan.name} is undone.", thread=job.thread)
        return
    item = tx.value("select coalesce(max(id), 0) from items")
    tx.execute("insert into versions values (null, ?, ?, ?, ?, ?, 0)", plan.name, plan.what, plan.by, tx.now, item)
    crow = roster.named(tx, plan.name)
    if plan.what == "hatch":  # a nest whose crows were chosen stays as it was chosen
        for nest in tx.all(Nest, "where id != ? and absent != '[]' order by id", job.nest):
            tx.update(nest, absent=[*nest.absent, crow.name])
    if plan.what == "hatch" and job.thread is not None:
        give_turn(tx, TalkTurn(crow=crow.name, thread=job.thread, cue="introduce"))
        return
    trust = f"a {crow.trust}"
    now = {"reshape": "changed", "tune": "changed", "promote": trust, "demote": trust}.get(plan.what, crow.status)
    announce(tx, job.nest, f"{crow.name} is now {now}. `flock undo {crow.name}` takes that back.", thread=job.thread)


def explain_failure(tx: Tx, event: JobFailed) -> None:
    job = tx.get(Job, event.job)
    how = "may or may not be changed; `flock` shows" if event.cause == "unknown" else "is unchanged"
    announce(tx, job.nest, f"{tx.brief(job, SaveCrow).name} {how}. {event.reason}", thread=job.thread)
