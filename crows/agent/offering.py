"""Which of its tools a turn is offered: those that its task calls for, and a way to find the rest."""

import json
import re
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import Any

from crows.agent.context import JobContext
from crows.agent.moves import use_tool
from crows.agent.ranking import rank
from crows.agent.skills import Skill
from crows.agent.tools.access import OF_EVERY_CROW, is_from_server
from crows.agent.tools.actions import Action
from crows.agent.tools.chat import within_reach
from crows.agent.tools.finding import best_tools
from crows.agent.tools.skills import OpenSkill
from crows.agent.tools.tool import Tool
from crows.domain.flock.harness import BASICS
from crows.events.moves import UseTool
from crows.models.forms import Form
from crows.wording import shorten

_ALWAYS = ("run_python", "write_file", "open_skill")
_WITH = {"find_work": "open_work", "web_search": "read_page", "list_files": "read_file", "read_chat": "read_file"}
_FREE_FOR_SERVERS = 1500
"""The characters of servers' tools that every turn can afford."""
_LIKELY = 5
_MOST_SKILLS = 25
_MOST_FOUND = 60  # some providers take no more than 128


def skills_of(ctx: JobContext, task: str) -> Sequence[Skill]:
    """The skills that a prompt names: all of a few, and of many, those nearest to the task."""
    tool = ctx.toolbox.get(OpenSkill.name)
    skills = tool.skills if isinstance(tool, OpenSkill) else ()
    if len(skills) <= _MOST_SKILLS:
        return skills
    nearest = rank(task, [f"{skill.name} {skill.description}" for skill in skills])
    return [skills[place] for place in [*dict.fromkeys([*nearest, *range(_MOST_SKILLS)])][:_MOST_SKILLS]]


def offer_tools(
    ctx: JobContext, held: Collection[str], task: str, wanted: Collection[str], record: Sequence[Action]
) -> list[Form[UseTool]]:
    """A form for each tool that the crow holds. Those that it is not offered are unlisted, and take no room."""
    tools = [ctx.toolbox[name] for name in within_reach(ctx, held)]
    served = [tool for tool in tools if is_from_server(ctx.db, tool.name)]
    found = list(dict.fromkeys(name for done in reversed(record) for name in (done.tool, *done.offers)))
    offered = {*_ALWAYS, *wanted, *found[:_MOST_FOUND], *(tool.name for tool in _likely(served, task, wanted))}
    offered |= {tool.name for tool in tools if tool not in served and tool.name not in (*BASICS, *OF_EVERY_CROW)}
    # An error may advise another tool, and some providers refuse a call of one that is not listed.
    offered |= {name for done in record if done.state == "failed" for name in BASICS if name in done.output}
    offered |= {_WITH[name] for name in offered if name in _WITH and name in held}
    rest = [tool for tool in tools if tool.name not in (*offered, *OF_EVERY_CROW)]

    def form(tool: Tool[Any]) -> Form[UseTool]:
        if tool.name == "find_tools":
            about = f"{tool.description}: {_describe(ctx, rest, served)}."
            return replace(use_tool(ctx, tool), description=about, listed=bool(rest))
        return replace(use_tool(ctx, tool), listed=tool.name in offered)

    return [form(tool) for tool in tools]


def _likely(served: Sequence[Tool[Any]], task: str, wanted: Collection[str]) -> Sequence[Tool[Any]]:
    """All servers' tools if they are few. Otherwise the best of each server that the task or its triage names."""
    size = 0
    if all((size := size + len(json.dumps(t.fields)) + len(t.description) + 250) <= _FREE_FOR_SERVERS for t in served):
        return served
    named = {*re.findall(r"[a-z0-9-]+", task.lower()), *(tool.group for tool in served if tool.name in wanted)}
    meant = [tool for tool in served if tool.group in named or tool.name in task]
    return best_tools(task, meant)[:_LIKELY] if meant else ()


def _describe(ctx: JobContext, rest: Sequence[Tool[Any]], served: Sequence[Tool[Any]]) -> str:
    named = [tool.name for tool in rest if tool not in served and tool.name != "open_work"]
    for server, number in Counter(tool.group for tool in rest if tool in served).items():
        about = shorten(ctx.settings.mcp[server].about, 100) if server in ctx.settings.mcp else ""
        named.append(f"{number} of the server {server}" + (f" ({about})" if about else ""))
    return ", ".join(named)
