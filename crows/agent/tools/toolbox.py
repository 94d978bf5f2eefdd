"""Build the core's own tools, and declare those that a feature brings."""

from collections.abc import Awaitable, Callable, Collection, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from crows.agent.skills import Skill
from crows.agent.tools.access import OF_EVERY_CROW
from crows.agent.tools.chat import ReadChat
from crows.agent.tools.earlier import ReadEarlier
from crows.agent.tools.files import ListFiles, ReadFile
from crows.agent.tools.finding import FindTools
from crows.agent.tools.mail import SendMail
from crows.agent.tools.past_work import FindWork, OpenWork
from crows.agent.tools.python import RunPython
from crows.agent.tools.search import WebSearch
from crows.agent.tools.skills import OpenSkill
from crows.agent.tools.tool import Tool
from crows.agent.tools.web import ReadPage
from crows.agent.tools.writing import WriteFile
from crows.clock import Clock
from crows.domain.flock.harness import BASICS, Harness
from crows.engine.feature import Registry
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
    names = {*BASICS, *OF_EVERY_CROW, SendMail.name, WebSearch.name, "web"}
    names |= {name for toolset in features.declared(Toolset, even_off=True) for name in toolset.names}
    return names | {server + end for server in servers for end in ("", "_*")}


def build_toolbox(settings: Settings, clock: Clock, skills: Sequence[Skill]) -> dict[str, Tool[Any]]:
    """Our own tools. Those of MCP servers are added once the servers have listed them."""
    tools: list[Tool[Any]] = [ListFiles(), ReadFile(), WriteFile(), RunPython()]
    tools += [ReadChat(), FindWork(), OpenWork(), ReadEarlier(), FindTools()]
    if skills:
        tools.append(OpenSkill(skills))
    if settings.smtp.host:
        tools.append(SendMail(settings.smtp))
    if settings.web.read:
        tools.append(ReadPage(settings.web))
    if settings.web.searxng or settings.web.brave_key:
        tools.append(WebSearch(settings.web, clock))
    return {tool.name: tool for tool in tools}
