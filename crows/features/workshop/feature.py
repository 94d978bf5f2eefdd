"""Which job each of the workshop's briefs runs."""

from collections.abc import Awaitable, Callable, Mapping
from importlib.util import find_spec
from typing import Any

from crows.engine.rows import Brief
from crows.engine.runner import JobError
from crows.events.loop import Outcome
from crows.features.workshop import build, building, git_jobs, joining, planning, shipping, tools, turns
from crows.features.workshop.context import Shop

NEEDS_EXTRA = "A coding agent needs crows' `workshop` extra: pip install '.[workshop]'."


async def _run_agent(shop: Shop, brief: building.AgentTurn) -> Outcome:
    if find_spec("acp") is None:
        raise JobError("fault", NEEDS_EXTRA)
    from crows.features.workshop.agent import run_agent

    return await run_agent(shop)


HANDLERS: Mapping[type[Brief], Callable[[Shop, Any], Awaitable[Outcome]]] = {
    planning.Survey: git_jobs.survey,
    planning.PlanTurn: turns.plan,
    planning.Clear: git_jobs.clear,
    build.UseInShop: tools.use_tool,
    building.Prepare: git_jobs.prepare,
    building.BuildTurn: turns.build,
    building.AgentTurn: _run_agent,
    building.Commit: git_jobs.commit,
    building.ReviewTask: turns.review,
    joining.Join: git_jobs.join,
    joining.Publish: git_jobs.publish,
    shipping.Ship: git_jobs.ship,
}
