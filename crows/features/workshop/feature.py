"""What the workshop adds to crows."""

import re
from collections.abc import Awaitable, Callable
from functools import partial
from importlib.util import find_spec

from crows.agent.approvals.approval import ProposalKind
from crows.agent.tool_loop import run_tool
from crows.agent.tools.toolbox import Startup, Toolset
from crows.chat.command import Call, Command, CommandError
from crows.chat.commands.nest import NestLine, nest_command
from crows.chat.grammar import NUMBER
from crows.domain.nests.nest import Nest
from crows.engine.feature import BY_ITEM, ErasesFiles, Feature, JobKind, Rule
from crows.engine.loop import Loop
from crows.engine.runner import JobError
from crows.engine.tx import B, Db
from crows.events.loop import Outcome, Started
from crows.events.work import ItemChanged, NestStopped
from crows.features.workshop import (
    build,
    building,
    events,
    git_jobs,
    joining,
    planning,
    sandbox,
    shipping,
    steps,
    turns,
)
from crows.features.workshop.build import find_builder
from crows.features.workshop.context import BuildContext, copy_of
from crows.features.workshop.hosts import WISHES, BuildHost, TaskHost
from crows.lists.triage import Specialty
from crows.wording import join

NEEDS_EXTRA = (
    "A coding agent needs crows' `workshop` extra. In a clone: pipx install --force '.[workshop]' (or pip install)."
)
_CHANGES = re.compile(r"\b(fix|mend|repair|refactor|rename|implement|add|remove|change|update|make)\b", re.IGNORECASE)
_CODE = re.compile(r"\b(bugs?|tests?|functions?|code|repo|repository|\w+\.(py|[jt]sx?|go|rs|rb|java|sh|c|cpp))\b", re.I)


async def _run_agent(ctx: BuildContext, brief: building.AgentTurn) -> Outcome:
    if find_spec("acp") is None:
        raise JobError("fault", NEEDS_EXTRA)
    from crows.features.workshop.agent import run_agent

    return await run_agent(ctx)


def _job(
    brief: type[B], run: Callable[[BuildContext, B], Awaitable[Outcome]], failed: Rule | None = None
) -> JobKind[B]:
    return JobKind(brief, lambda ctx, given: run(BuildContext(**vars(ctx)), given), failed)


async def _try_sandbox(start: Startup) -> tuple[()]:
    if start.settings.workshop.repos:
        start.sandbox = await sandbox.is_available(start.home)
        if not start.sandbox:
            start.warnings.append("bubblewrap is missing or cannot run, so each command of a build needs a card.")
    return ()


def _offer_to_triage(db: Db, nest: int) -> tuple[str, str] | None:
    about = f"Fix, change or test code in the team's repository, {db.get(Nest, nest).repo}."
    return (about, builder.name) if (builder := find_builder(db, nest)) else None


def _set_repo(call: Call, name: str) -> None:
    call.check_owner("tie a nest to a repository")
    repos = call.tx.settings.workshop.repos
    if name != "none" and name not in repos:
        known = f"There are {join(list(repos))}" if repos else "Add one to crows.toml, as `[workshop.repos.NAME]`"
        raise CommandError(f"No repository is called {name}. {known}.")
    call.tx.update(call.nest, repo="" if name == "none" else name)


async def _erase_copies(loop: Loop, todo: int) -> None:
    for built in loop.db.column("select id from builds where item in (select id from items where list = ?)", todo):
        await copy_of(loop.home, built).remove()


WORKSHOP = Feature(
    "workshop",
    first_rules={ItemChanged: [planning.follow_person]},  # before the schedule starts an item whose plan is void
    rules={
        events.CraftDue: [steps.advance],
        events.Crafted: [steps.apply_move],
        events.PermissionAsked: [steps.ask_for_agent],
        events.Surveyed: [planning.take_survey],
        events.Prepared: [building.take_worktree],
        events.Committed: [building.take_commit],
        events.Joined: [joining.take_join],
        events.Published: [joining.take_branch],
        events.Shipped: [shipping.report],
        Started: [steps.forget_agents],
        NestStopped: [shipping.halt],
    },
    jobs=[
        _job(planning.Survey, git_jobs.survey),
        _job(planning.PlanTurn, turns.plan),
        _job(planning.Clear, git_jobs.clear),
        JobKind(build.UseInWorktree, run_tool),
        _job(building.Prepare, git_jobs.prepare),
        _job(building.BuildTurn, turns.build),
        _job(building.AgentTurn, _run_agent),
        _job(building.Commit, git_jobs.commit),
        _job(building.ReviewTask, turns.review),
        _job(joining.Join, git_jobs.join),
        _job(joining.Publish, git_jobs.publish),
        _job(shipping.Ship, git_jobs.ship, shipping.report),
    ],
    hosts={"build": BuildHost, "task": TaskHost},
    commands=[
        Command("merge", partial(shipping.offer, how="merge"), f"B{NUMBER}"),
        Command("push", partial(shipping.offer, how="push"), f"B{NUMBER}"),
        nest_command(
            "repo",
            r"(?: [\w-]+)?",
            _set_repo,
            suggest=lambda db, nest: [f"repo {name}" for name in db.settings.workshop.repos],
        ),
    ],
    tools=[Toolset("The workshop", [build.WORKSHOP], _try_sandbox)],
    proposals=[ProposalKind(shipping.Ship, shipping.follow_card)],
    erasable={build.Build: BY_ITEM, build.Task: BY_ITEM},
    hooks=[
        *WISHES,
        Specialty(
            build.WORKSHOP, "build", _offer_to_triage, lambda task: bool(_CHANGES.search(task) and _CODE.search(task))
        ),
        NestLine(lambda nest: f"Repository: {nest.repo or 'none'} (owners: `nest repo NAME`, `nest repo none`)"),
        ErasesFiles(_erase_copies),
    ],
)
