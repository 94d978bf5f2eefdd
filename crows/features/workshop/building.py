"""One task: its worktree, its builder's turns, crows' commit, the check, and then the review."""

import shlex
from typing import ClassVar

from crows.agent.tools.actions import Action
from crows.domain.flock import roster
from crows.domain.items.item import Item, enter
from crows.engine.rows import Brief, Job
from crows.engine.tx import Tx
from crows.events.moves import Deliver
from crows.features.workshop.build import Build, WorkshopJob, call_by_rule, how_to_replan, queue, repo_of, task_of
from crows.features.workshop.events import Committed, Prepared
from crows.markdown import fence
from crows.murders.claim import proceed
from crows.murders.resting import block
from crows.murders.review import send_back
from crows.wording import join

_NAMED = 10
_TAIL = 1500


class Prepare(WorkshopJob, kind="Prepare"):
    pass


class BuildTurn(Brief, kind="BuildTurn"):
    crow: str


class AgentTurn(WorkshopJob, kind="AgentTurn"):
    long: ClassVar[bool] = True


class Commit(WorkshopJob, kind="Commit"):
    pass


class ReviewTask(Brief, kind="ReviewTask"):
    crow: str


def advance(tx: Tx, item: Item, build: Build) -> None:
    task, most, agent = task_of(tx, item), tx.settings.workshop.builder_turns, repo_of(tx, build).agent
    if item.list != build.tasks:
        enter(tx, item, "cancelled", reason="Its plan is no longer in force.", merged_into=build.item)
    elif not task.start:
        queue(tx, item, Prepare())
    elif item.unreviewed and task.stage == "delivered":
        queue(tx, item, Commit())
    elif item.unreviewed and task.stage == "committed":
        call_by_rule(tx, item, "check", task.check)
    elif item.unreviewed:
        enter(tx, item, "reviewing")
        queue(tx, item, ReviewTask(crow=roster.first(tx, "reviewer").name))
    elif item.turns >= most:
        block(tx, item, "stall", f"It used {most} turns (workshop.builder_turns) without finishing.", crow=item.owner)
    else:
        tx.update(item, turns=item.turns + 1)
        if agent:
            call_by_rule(tx, item, "agent", shlex.join(agent))
        else:
            queue(tx, item, BuildTurn(crow=item.owner))


def name_files(files: tuple[str, ...] | list[str]) -> str:
    more = [f"{len(files) - _NAMED} more"] if len(files) > _NAMED else []
    return join([*(f"`{file}`" for file in files[:_NAMED]), *more])


def take_worktree(tx: Tx, event: Prepared) -> None:
    item = tx.get(Item, tx.get(Job, event.job).item)
    if event.conflicts:
        reason = f"The tasks that it depends on conflict in {name_files(event.conflicts)}. {how_to_replan(tx, item)}"
        block(tx, item, "escalated", reason, crow=item.owner, go_on="")
        return
    tx.update(task_of(tx, item), start=event.start)
    proceed(tx, item)


def take_delivery(tx: Tx, item: Item, move: Deliver) -> None:
    tx.update(task_of(tx, item), stage="delivered")
    tx.update(item, result=move.result, unreviewed=True, reviewer="")
    proceed(tx, item)


def take_commit(tx: Tx, event: Committed) -> None:
    item = tx.get(Item, tx.get(Job, event.job).item)
    task, most = task_of(tx, item), tx.settings.workshop.diff_chars
    if event.refusal:
        _send_back(tx, item, event.refusal)
        return
    if not event.files or len(event.diff) > most:
        tx.update(item, unreviewed=False)
        large = f"Its change is over {most:,} characters (workshop.diff_chars), which is too much to review."
        fault = large if event.files else "Its builder changed nothing."
        block(
            tx,
            item,
            "escalated",
            f"{fault} {how_to_replan(tx, item)}",
            crow=item.owner,
            draft=item.result,
            go_on="Retry",
        )
        return
    tx.update(task, stage="committed", commit=event.commit, diff=event.diff)
    tx.update(item, result=f"{item.result}\n\nCommit `{event.commit[:10]}` changes {name_files(event.files)}.")
    if event.unwarned:  # only "Go on" takes this commit further: a reply makes a new one, which is looked at afresh
        reason = f"It changes a migration or a deployment that the plan did not name: {name_files(event.unwarned)}."
        block(tx, item, "escalated", reason, crow=item.owner, draft=fence(event.diff))
    else:
        proceed(tx, item)


def describe_failure(check: Action) -> str:
    return f"`{check.shown}` failed:\n{fence(check.output[-_TAIL:])}"


def take_check(tx: Tx, item: Item, check: Action) -> None:
    if check.state == "failed":
        _send_back(tx, item, f"The check {describe_failure(check)}")
        return
    tx.update(task_of(tx, item), stage="checked")
    tx.update(item, result=f"{item.result} `{check.shown}` passes.")
    proceed(tx, item)


def _send_back(tx: Tx, item: Item, fault: str) -> None:
    tx.update(item, unreviewed=False)
    send_back(tx, item, roster.first(tx, "reviewer").name, fault)
