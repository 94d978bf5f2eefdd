"""The tools that exist, and which of them a crow may use where."""

from collections.abc import Awaitable, Callable, Collection, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from crows.agent.skills import Skill
from crows.agent.tools.files import ListFiles, ReadFile
from crows.agent.tools.mail import SendMail
from crows.agent.tools.past_work import FindWork, OpenWork
from crows.agent.tools.python import RunPython
from crows.agent.tools.search import WebSearch
from crows.agent.tools.skills import OpenSkill
from crows.agent.tools.tool import Tool
from crows.agent.tools.web import ReadPage
from crows.agent.tools.writing import WriteFile
from crows.clock import Clock
from crows.domain.flock.harness import Harness
from crows.domain.nests.members import workers
from crows.domain.nests.nest import EVERY_TOOL, Nest
from crows.engine.feature import Registry
from crows.engine.tx import Db
from crows.port import Installation
from crows.settings import Settings


@dataclass
class Startup:
    """What a feature has to hand while crows starts."""

    home: Path
    settings: Settings
    flock: Sequence[Harness]
    secrets: set[str]
    installation: Callable[[str], Installation]
    """What the adapter or account of this name may read."""
    warnings: list[str]
    sandbox: bool = False


@dataclass(frozen=True)
class Toolset:
    """The tools that a feature brings."""

    label: str
    names: Collection[str]
    """The tool names that a crow's file may list, whether or not they are set up."""
    build: Callable[[Startup], Awaitable[Sequence[Tool[Any]]]]
    """Builds the tools that are set up. A `CrowsError` leaves them off, with a warning."""


def tool_names(features: Registry, servers: Collection[str] = ()) -> set[str]:
    """The names of the tools and groups that a crow's file may list."""
    names = {tool.name for tool in (ListFiles, ReadFile, WriteFile, SendMail, ReadPage, WebSearch)} | {"web"}
    names |= {FindWork.name, OpenWork.name, OpenSkill.name, RunPython.name}
    names |= {name for toolset in features.declared(Toolset, even_off=True) for name in toolset.names}
    return names | {server + end for server in servers for end in ("", "_*")}


def build_toolbox(
    settings: Settings, home: Path, clock: Clock | None = None, skills: Sequence[Skill] = ()
) -> dict[str, Tool[Any]]:
    """Our own tools. Those of MCP servers are added once the servers have listed them."""
    tools: list[Tool[Any]] = [ListFiles(), ReadFile(), WriteFile(), RunPython()]
    tools += [FindWork(), OpenWork()]
    if skills:
        tools.append(OpenSkill(skills))
    if settings.smtp.host:
        tools.append(SendMail(settings.smtp))
    if settings.web.read:
        tools.append(ReadPage(settings.web))
    if settings.web.searxng or settings.web.brave_key:
        tools.append(WebSearch(settings.web, clock))
    return {tool.name: tool for tool in tools}


def named_by(db: Db, names: Collection[str]) -> list[str]:
    """The tools that these names of tools and groups stand for."""
    return [name for name, tool in db.setup.started.tools.items() if name in names or tool.group in names]


def is_from_server(db: Db, tool: str) -> bool:
    facts = db.setup.started.tools.get(tool)
    return facts is not None and facts.group not in ("", "web")


def grantable(db: Db) -> list[str]:
    """What `nest grant` offers: a server as a whole, and any other tool by itself."""
    tools = db.setup.started.tools.items()
    return list(dict.fromkeys(t.group if is_from_server(db, name) else name for name, t in tools if t.needs_grant))


def granted(db: Db, nest: int) -> list[str]:
    grants, tools = db.get(Nest, nest).tools, db.setup.started.tools
    return [name for name in (tools if EVERY_TOOL in grants else named_by(db, grants)) if tools[name].needs_grant]


def usable(db: Db, nest: int, crow: Harness) -> list[str]:
    tools, allowed = db.setup.started.tools, granted(db, nest)
    held = named_by(db, [*crow.tools, *(name for name, tool in tools.items() if tool.crow == crow.name)])
    return [name for name in held if name in allowed or not tools[name].needs_grant]


def is_owners_alone(db: Db, tool: str) -> bool:
    facts = db.setup.started.tools.get(tool)
    return facts is not None and facts.for_owner


def tools_in_reach(db: Db, nest: int) -> dict[str, list[str]]:
    """Each tool that goes beyond the nest's own files and that can really be used here, with the crows that can."""
    tools, users = db.setup.started.tools, dict[str, list[str]]()
    for crow in workers(db, nest):
        for name in usable(db, nest, crow):
            if tools[name].group or tools[name].effect == "outward":
                users.setdefault(name, []).append(crow.name)
    return users
