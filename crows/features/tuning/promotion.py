"""What becomes of a run's winner: a card, perhaps a trial, and withdrawal once the ground has shifted under it."""

from crows.agent.approvals.approval import Approval, Proposal, as_plan, ask_proposal, lapse
from crows.agent.roost.feedback import BADLY
from crows.agent.roost.memory import Memory
from crows.domain.flock import roster
from crows.domain.flock.trials import Trial, is_on_trial
from crows.domain.nests.speech import announce
from crows.engine.tx import Db, Tx
from crows.events.loop import Started
from crows.events.room import FlockSaved
from crows.events.work import ApprovalClosed
from crows.features.record.events import ListForgotten
from crows.features.staff.changes import SaveCrow, count_versions, fingerprint
from crows.features.tuning.bank import Run, compare_held_out, diff, standings, variant_of

_STANDING = "proposal in (select id from proposals where not lapsed)"


def is_outdated(db: Db, run: Run) -> bool:
    return (run.basis, run.live) != (count_versions(db, run.crow), roster.find(db, run.crow))


def propose(tx: Tx, run: Run, winner: int) -> None:
    variant, searched = variant_of(tx, run, winner), standings(tx, run)
    live, best = compare_held_out(tx, run, winner)
    details = [
        diff(run.live, variant.fields),
        "",
        "On cases that the tuning never saw:",
        f"  now: {live}",
        f"  new: {best}",
    ]
    details += ["On the cases that it learned from:", f"  now: {searched[0]}", f"  new: {searched[winner]}"]
    was = fingerprint(run.live, variant.fields)
    plan = SaveCrow(name=run.crow, what="tune", changes=variant.changes, basis=run.basis, was=was)
    proposal = Proposal(
        nest=run.nest,
        thread=run.thread,
        crow=roster.first(tx, "triager").name,
        title=f"tune {run.crow}",
        details="\n".join(details),
        plan=as_plan(tx, plan),
    )
    tx.update(run, winner=winner, proposal=tx.add(proposal).id)
    ask_proposal(tx, proposal, run.requester)


def has_winner(db: Db, run: Run) -> bool:
    return db.first(Run, f"where id = ? and {_STANDING}", run.id) is not None


def start_trial(tx: Tx, run: Run) -> None:
    if not tx.first(Trial, "where run = ?", run.id):
        tx.execute("delete from trials where crow = ?", run.crow)
        last, changes = tx.value("select max(id) from items") or 0, variant_of(tx, run, run.winner).fields
        tx.add(Trial(crow=run.crow, run=run.id, changes=changes, after_item=last))


def describe_trial(db: Db, trial: Trial) -> str:
    well = f"min(signal not in {BADLY})"
    sql = f"select item, {well} from landings where crow = ? and item > ? and measured group by item"
    rows = db.rows(sql, trial.crow, trial.after_item)
    live, new = ([good for item, good in rows if is_on_trial(db, trial, item) == side] for side in (False, True))
    return f"{trial.crow}'s items that landed well: {sum(live)} of {len(live)} live, and {sum(new)} of {len(new)} new."


def end_trial(tx: Tx, trial: Trial, why: str = "") -> str:
    tx.execute("delete from trials where id = ?", trial.id)
    return f"{describe_trial(tx, trial)} That trial is over{f', since {why}' if why else ''}."


def _call_off_trial(tx: Tx, run: Run, why: str) -> None:
    if trial := tx.first(Trial, "where run = ?", run.id):
        announce(tx, run.nest, end_trial(tx, trial, why), thread=run.thread)


def follow_rejection(tx: Tx, event: ApprovalClosed) -> None:
    if event.verdict == "rejected" and (proposal := tx.get(Approval, event.approval).proposal):
        for run in tx.all(Run, "where proposal = ?", proposal):
            _call_off_trial(tx, run, "the new version was rejected")


def withdraw_outdated(tx: Tx, event: Started | FlockSaved) -> None:
    """Withdraw a winner whose crow has changed. It replaces whole fields, so it would undo that change."""
    for run in tx.all(Run, f"where {_STANDING} order by id"):
        if is_outdated(tx, run):
            lapse(tx, tx.get(Proposal, run.proposal), f"{run.crow} has changed since. Say `tune {run.crow}` again")
            _call_off_trial(tx, run, f"{run.crow} has changed")


def withdraw_forgotten(tx: Tx, event: ListForgotten) -> None:
    """Withdraw what runs learned from a forgotten list, since it may hold the list's words."""
    for run in tx.all(Run, "where id in (select run from scores where list = ?) order by id", event.list):
        for note in tx.all(Memory, "where kind = 'note' order by id"):
            if note.source.startswith(run.source):
                tx.update(note, list=event.list)
        if has_winner(tx, run):
            lapse(tx, tx.get(Proposal, run.proposal), "a list that it learned from was forgotten")
            _call_off_trial(tx, run, "a list that it learned from was forgotten")
