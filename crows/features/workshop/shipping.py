"""Merging and pushing. Each has a card of its own, bound to one commit, and no standing grant covers a proposal."""

from typing import Literal

from crows.agent.approvals.approval import Approval, Proposal, as_plan, ask_proposal
from crows.chat.command import Call
from crows.domain.items.item import Item, TodoList
from crows.domain.nests.nest import RESUME_FIRST, Nest, is_stopped, may_approve
from crows.domain.nests.speech import announce
from crows.engine.rows import Job, of_kind
from crows.engine.tx import Tx
from crows.events.loop import JobFailed
from crows.events.work import NestStopped
from crows.features.workshop.build import Build, WorkshopJob, repo_of
from crows.features.workshop.events import Shipped
from crows.wording import count


class Ship(WorkshopJob, kind="Ship"):
    build: int
    how: Literal["merge", "push"]
    commit: str
    remote: str
    branch: str

    @property
    def where(self) -> str:
        return f"into {self.branch}" if self.how == "merge" else f"to {self.branch} on {self.remote}"


def offer(call: Call, how: Literal["merge", "push"]) -> str | None:
    """Put up the card for `merge B3` or `push B3`."""
    tx, nest, number, person = call.tx, call.nest, int(call.rest[1:]), call.person
    build = tx.first(Build, "where id = ? and (select nest from items where id = item) = ?", number, nest.id)
    if build is None or not build.published:
        return f"There is no finished build B{number} here."
    item = tx.get(Item, build.item)
    todo = tx.get(TodoList, item.list)
    if is_stopped(tx, nest.id):
        return RESUME_FIRST
    if build.repo != nest.repo or build.repo not in tx.settings.workshop.repos:
        return f"This nest is no longer tied to the repository {build.repo}."
    if not may_approve(tx, nest, todo.requester, person):
        return f"B{number} is for {todo.requester.name}, an approver or an owner to {how}."
    repo = repo_of(tx, build)
    branch = repo.branch if how == "merge" or build.merged == build.published else build.branch
    plan = Ship(build=build.id, how=how, commit=build.published, remote=repo.remote, branch=branch)
    fields = {"nest": nest.id, "thread": item.thread, "crow": item.owner, "for_owner": False}
    details = f"Repository: {build.repo}\n{how.title()} {plan.commit}\n{plan.where}, as a fast-forward only"
    if how == "push" and build.unpushed:
        details += (
            f"\nWith it go {count(build.unpushed, 'commit')} of {repo.branch} that {repo.remote} is not known to have."
        )
    proposal = Proposal.model_validate(
        fields | {"title": f"{how} {build.code} {plan.where}", "details": details, "plan": as_plan(tx, plan)}
    )
    ask_proposal(tx, tx.add(proposal), todo.requester)
    return None


def follow_card(tx: Tx, approval: Approval, proposal: Proposal, plan: Ship) -> None:
    if approval.verdict != "approved":
        return
    build = tx.get(Build, plan.build)
    if (build.published, build.repo) != (plan.commit, tx.get(Nest, proposal.nest).repo):
        text = f"{build.code} has changed since that card, so nothing was done."
        announce(tx, proposal.nest, text, thread=proposal.thread)
    else:
        tx.queue(plan, proposal.nest, list=tx.get(Item, build.item).list, thread=proposal.thread, rank=0, once=True)


def halt(tx: Tx, event: NestStopped) -> None:
    tx.drop_jobs(f"nest = ? and {of_kind(Ship)}", event.nest)


def report(tx: Tx, event: Shipped | JobFailed) -> None:
    job, plan = tx.get(Job, event.job), tx.brief(event.job, Ship)
    what, done = f"B{plan.build} ({plan.commit[:10]})", "merged" if plan.how == "merge" else "pushed"
    if isinstance(event, Shipped):
        text = f"{what} is {done} {plan.where}."
        if plan.how == "merge":
            tx.update(tx.get(Build, plan.build), merged=plan.commit)
    else:
        text = f"{what} {'may or may not be' if event.cause == 'unknown' else 'was not'} {done}: {event.reason}"
    announce(tx, job.nest, text, thread=job.thread)
