"""Finished tasks are joined, checked again, and left as a branch in the person's repository."""

from crows.agent.tools.actions import Action
from crows.domain.flock import roster
from crows.domain.items.item import Item, items_of
from crows.engine.rows import Job
from crows.engine.tx import Db, Tx
from crows.events.views import Button
from crows.features.workshop.build import Build, Task, WorkshopJob, build_of, call_by_rule, queue, repo_of
from crows.features.workshop.building import describe_failure, name_files
from crows.features.workshop.events import Joined, Published
from crows.features.workshop.plan import Plan
from crows.features.workshop.planning import Clear, close_tasks
from crows.markdown import fence
from crows.murders.claim import proceed
from crows.murders.resting import block, finish


class Join(WorkshopJob, kind="Join"):
    pass


class Publish(WorkshopJob, kind="Publish"):
    pass


def finished_tasks(db: Db, build: Build) -> list[Task]:
    done = "select id from items where list = ? and state = 'done'"
    return db.all(Task, f"where item in ({done}) order by id", build.tasks)


def advance(tx: Tx, item: Item, build: Build) -> None:
    tasks = finished_tasks(tx, build)
    if not tasks:
        _escalate(tx, item, "No task was finished.", go_on="")
    elif build.phase == "building":
        queue(tx, item, Join())
    elif build.phase == "checking":
        call_by_rule(tx, item, "check", _chain([*(task.check for task in tasks), repo_of(tx, build).check]))
    else:
        tx.update(build, phase="building", offered=build.commit)  # after a pause or a fault, it is joined afresh
        queue(tx, item, Publish())


def _chain(commands: list[str]) -> str:
    checks = list(dict.fromkeys(filter(None, commands)))
    closed = [f"({one}\n)" if "#" in one else f"({one})" for one in checks]  # a comment would swallow the bracket
    return checks[0] if len(checks) == 1 else " && ".join(closed)


def take_join(tx: Tx, event: Joined) -> None:
    item = tx.get(Item, tx.get(Job, event.job).item)
    build = build_of(tx, item)
    if event.tip != build.tip:
        moved = f"`{repo_of(tx, build).branch}` has moved from {build.tip[:10]} to {event.tip[:10]} since the plan."
        tx.update(build, tip=event.tip)
        _escalate(tx, item, f"{moved} To go on merges that in, and runs the checks again.", "Go on")
    elif event.conflicts:
        _escalate(
            tx, item, f"The work cannot be joined: there is a conflict in {name_files(event.conflicts)}.", "Join again"
        )
    else:
        tx.update(build, phase="checking", commit=event.commit)
        proceed(tx, item)


def _escalate(tx: Tx, item: Item, reason: str, go_on: str) -> None:
    block(tx, item, "escalated", reason, crow=item.owner, go_on=go_on)


def take_check(tx: Tx, item: Item, check: Action) -> None:
    tx.update(build_of(tx, item), phase="checked" if check.state == "ran" else "building")
    if check.state == "ran":
        proceed(tx, item)
    else:
        _escalate(tx, item, f"Each task passed, but once they were joined, {describe_failure(check)}", "Check again")


def take_branch(tx: Tx, event: Published) -> None:
    item = tx.get(Item, tx.get(Job, event.job).item)
    build = build_of(tx, item)
    target, left_out = repo_of(tx, build).branch, [one for one in items_of(tx, build.tasks or 0) if one.state != "done"]
    summary = Plan.model_validate_json(build.plan).summary
    parts = [
        "" if summary == item.title else summary,
        f"It is on the branch `{build.branch}`, at `{build.commit[:10]}`"
        ", where the checks pass. Nothing is merged or pushed.",
        fence(event.stat),
        "" if event.can_merge else f"`{target}` is checked out, so merging is yours: `git merge {build.branch}`.",
    ]
    left = f"Left out: {'; '.join(task.title for task in left_out)}" if left_out else ""
    close_tasks(tx, item, build, "the person")
    tx.update(build, phase="published", published=build.commit, unpushed=event.unpushed)
    tx.queue(Clear(build=build.id), item.nest, rank=0)  # not sooner: until now, a reply to a task needs its worktree
    reviewer = roster.first(tx, "reviewer").name
    tx.update(item, result="\n\n".join(filter(None, parts)), reviewer=reviewer, left_for_person=left)
    offers = {"merge": event.can_merge, "push": event.can_push}
    finish(tx, item, [Button(label=word.title(), action=f"{word} {build.code}") for word in offers if offers[word]])
