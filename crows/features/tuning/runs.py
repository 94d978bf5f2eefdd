"""A tuning run's rules: from an estimate to its ending. Nothing here touches the live file."""

from importlib.util import find_spec
from typing import ClassVar

from crows.agent.context import JobContext
from crows.agent.roost.memory import Memory, keep
from crows.domain.flock import roster
from crows.domain.flock.harness import Harness
from crows.domain.nests.nest import Nest
from crows.domain.nests.speech import announce
from crows.domain.spend.ledger import money
from crows.engine.rows import Brief, Lane, PostRow, Thread
from crows.engine.runner import JobError
from crows.engine.tx import Db, Tx
from crows.events.loop import JobFailed, ModelCalled, Started
from crows.events.people import Person
from crows.events.views import Board, Button
from crows.events.work import NestStopped
from crows.features.record.events import ListForgotten
from crows.features.staff.changes import count_versions
from crows.features.tuning.bank import Run, Score, Variant, compare_held_out
from crows.features.tuning.cases import Case, split
from crows.features.tuning.events import CaseScored, Tuned, VariantMade
from crows.features.tuning.promotion import is_outdated, propose
from crows.wording import count, short_date

NEEDS_EXTRA = "Tuning needs crows' `tune` extra. In a clone: pipx install --force '.[tune]' (or pip install)."
_TOKENS_A_ROLLOUT, _TOKENS_A_ROUND = 1500, 2500
_BAR = 12


class Tune(Brief, kind="Tune"):
    lane: ClassVar[Lane] = "shop"
    long: ClassVar[bool] = True

    run: int


async def tune(ctx: JobContext, brief: Tune) -> Tuned:
    if find_spec("gepa") is None:
        raise JobError("fault", NEEDS_EXTRA)
    from crows.features.tuning.search import Search

    return await Search(ctx, ctx.db.get(Run, brief.run)).tune()


def offer(tx: Tx, nest: int, person: Person, crow: Harness, cases: list[Case], budget: int) -> None:
    rounds, rate = tx.settings.tuning.rounds, tx.setup.started.models.dollars_per_token
    searched, held = map(len, split(cases, tx.settings.tuning.held_out))
    planned = searched * (1 + rounds) + 2 * held
    needed = planned * _TOKENS_A_ROLLOUT + rounds * _TOKENS_A_ROUND
    tokens, tight = min(budget, needed), " That budget may end it early." * (needed > budget)
    question = (
        f"{count(rounds, 'round')} on {searched} cases, with {held} held out, will take up to about {tokens:,} tokens "
        f"({'cost unknown' if rate is None else money(tokens * rate)}), and never over {budget:,}.{tight} Go ahead?"
    )
    fields = {"crow": crow.name, "live": crow, "basis": count_versions(tx, crow.name), "budget": budget}
    run = tx.add(
        Run.model_validate(fields | {"nest": nest, "requester": person, "question": question, "planned": planned})
    )
    board = tx.post(PostRow(nest=nest, speaker=roster.first(tx, "triager").name, live="tuning", subject=run.id))
    tx.update(run, board=board.id, thread=tx.add(Thread(nest=nest, root=board.id, topic=f"Tuning {crow.name}")).id)


def start(tx: Tx, run: Run) -> None:
    tx.queue(Tune(run=run.id), run.nest, rank=9)
    tx.update(run, state="running", job=tx.value("select max(id) from jobs"))
    tx.redraw(run.board)


def draw_run(db: Db, number: int) -> Board:
    run = db.get(Run, number)
    done = db.value("select count(*) from scores where run = ?", run.id)
    filled = (
        _BAR if run.state == "finished" else min(_BAR, max(_BAR * done // run.planned, _BAR * run.spent // run.budget))
    )
    progress = f"{'█' * filled}{'░' * (_BAR - filled)} {count(done, 'rollout')}, {run.spent:,} of {run.budget:,} tokens"
    stop = Button(label="Drop it" if run.state == "waiting" else "Stop", action=f"tune cancel {run.id}")
    buttons = {
        "waiting": (Button(label="Go ahead", action=f"tune start {run.id}", style="primary"), stop),
        "running": (stop,),
    }
    return Board(
        title=f"Tuning {run.id} · {run.crow}",
        summary="Nothing is posted or sent in a run." if run.state == "waiting" else f"{progress} · {run.state}",
        rows=(),
        question=run.question if run.state == "waiting" else "",
        busy=run.state == "running",
        buttons=buttons.get(run.state, ()),
    )


def _run_of(tx: Tx, job: int | None) -> Run | None:
    return tx.first(Run, "where job = ?", job)


def count_spend(tx: Tx, event: ModelCalled) -> None:
    tx.execute("update runs set spent = spent + ? where job = ?", event.input_tokens + event.output_tokens, event.job)


def keep_variant(tx: Tx, event: VariantMade) -> None:
    if (run := _run_of(tx, event.job)) is None:
        return
    tx.add(Variant(run=run.id, number=event.number, round=event.round, changes=event.changes, pattern=event.pattern))
    if event.pattern:
        _keep_note(tx, run, event.pattern)


def _keep_note(tx: Tx, run: Run, pattern: str) -> None:
    """Keep a pattern as a note. Memory stays in its nest, so one across nests goes only where just the owner reads."""
    nests = tx.column("select distinct nest from lists where id in (select list from scores where run = ?)", run.id)
    if len(nests) > 1 and not tx.get(Nest, run.nest).direct:
        return
    nest = nests[0] if len(nests) == 1 else run.nest
    if not tx.first(Memory, "where nest = ? and kind = 'note' and text = ?", nest, tx.keep(pattern)):
        source = f"{run.source} {short_date(tx.now)}"
        keep(tx, Memory(nest=nest, kind="note", text=pattern, about=run.crow, source=source))


def keep_score(tx: Tx, event: CaseScored) -> None:
    if run := _run_of(tx, event.job):
        tx.touch_lists([event.rollout.list or 0])
        tx.add(Score(run=run.id, variant=event.variant, list=event.rollout.list, rollout=event.rollout))
        tx.redraw(run.board)


def _end(tx: Tx, run: Run, state: str, text: str, *buttons: Button) -> None:
    tx.update(run, state=state)
    tx.redraw(run.board)
    announce(tx, run.nest, " ".join(text.split()), buttons, run.thread)


def conclude(tx: Tx, event: Tuned) -> None:
    [run] = tx.all(Run, "where job = ?", event.job)
    variants = tx.value("select count(*) - 1 from variants where run = ?", run.id)
    tried = count(variants, "variant")
    ending = f"{event.note} `crows tune --report` shows the whole run."
    if event.best is None:
        why = f": of {tried}, none was shown to be better" if variants else ""
        _end(tx, run, "finished", f"{run.crow} stays as it is{why}. {ending}")
        return
    live, best = compare_held_out(tx, run, event.best)
    if not best.beats(live):
        text = f"{run.crow} stays as it is: a variant won only on the cases that it was fitted to."
        held = f"On held-out cases the live harness has {live}, and that variant {best}."
        _end(tx, run, "finished", f"{text} {held} {ending}")
    elif is_outdated(tx, run):
        text = f"A variant won, but {run.crow} was changed during the run, and it would undo that."
        _end(tx, run, "finished", f"{text} Say `tune {run.crow}` again. {ending}")
    else:
        text = f"Of {tried}, one beats {run.crow}'s harness on cases that the search never saw."
        _end(tx, run, "finished", f"{text} {ending}", Button(label="Trial it first", action=f"tune trial {run.id}"))
        propose(tx, run, event.best)


def report_failure(tx: Tx, event: JobFailed) -> None:
    if (run := _run_of(tx, event.job)) and run.state == "running":
        _end(tx, run, "failed", f"Tuning {run.crow} failed, and nothing was changed. {event.reason}")


def drop(tx: Tx, run: Run) -> None:
    """Close a run that was offered and never started."""
    tx.update(run, state="stopped")
    tx.redraw(run.board)


def stop(tx: Tx, run: Run, why: str = "") -> None:
    tx.drop_jobs("id = ?", run.job)
    kept = "What it found is kept, and `crows tune --report` shows it."
    _end(tx, run, "stopped", f"Tuning {run.crow} was stopped{why}. {kept}")


def stop_runs(tx: Tx, event: NestStopped | Started | ListForgotten) -> None:
    """Stop the runs under way. A search lives in memory, so it can neither outlive the process nor forget a case."""
    nest = event.nest if isinstance(event, NestStopped) else None
    why = {Started: " by a restart", ListForgotten: ", since a list was forgotten"}.get(type(event), "")
    for run in tx.all(Run, "where state = 'running' and nest = coalesce(?, nest) order by id", nest):
        stop(tx, run, why)
