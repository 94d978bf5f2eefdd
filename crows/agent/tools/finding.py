"""`find_tools`: the way to the tools that a turn was not offered."""

from collections.abc import Sequence
from typing import Any

from pydantic import BaseModel, Field

from crows.agent.context import JobContext
from crows.agent.host import host_of, row_of
from crows.agent.ranking import rank
from crows.agent.tools.access import OF_EVERY_CROW
from crows.agent.tools.actions import open_action
from crows.agent.tools.chat import within_reach
from crows.agent.tools.tool import Output, Tool
from crows.wording import shorten

_FOUND = 6


class Need(BaseModel):
    query: str = Field(min_length=1)


def best_tools(query: str, tools: Sequence[Tool[Any]]) -> list[Tool[Any]]:
    """The tools that a query names, and then those that share words with it, the best first."""
    named = [tool for tool in tools if tool.name in query.replace(",", " ").split()]
    ranked = (tools[place] for place in rank(query, [f"{tool.name} {tool.name} {tool.description}" for tool in tools]))
    return named + [tool for tool in ranked if tool not in named]


class FindTools(Tool[Need]):
    name = "find_tools"
    description = "Get more tools, by name or purpose"
    effect = "read"
    arguments = Need

    def show(self, arguments: Need) -> str:
        return f"Find tools for: {arguments.query}"

    async def run(self, ctx: JobContext, arguments: Need) -> Output:
        row = row_of(ctx.db, ctx.job)
        action = open_action(ctx.db, row)
        held = host_of(ctx.db, row).tools(ctx.db, action.crow) if action else {}
        tools = [ctx.toolbox[name] for name in within_reach(ctx, held) if name not in OF_EVERY_CROW]
        found = best_tools(arguments.query, tools)[:_FOUND]
        lines = [f"{tool.name}: {shorten(tool.description, 100)}" for tool in found]
        lines[:0] = ["You can now call:" if found else "No tool fits those words."]
        if rest := [tool.name for tool in tools if tool not in found]:
            lines.append(f"Before you call any other, give its name to find_tools: {', '.join(rest)}")
        return Output("\n".join(lines), offers=tuple(tool.name for tool in found))
