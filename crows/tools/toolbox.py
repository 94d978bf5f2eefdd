"""The tools that exist, and which of them a crow may use where."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from crows.engine.tx import Db
from crows.flock.harness import Harness
from crows.nests.nest import EVERY_TOOL, Nest
from crows.settings import Settings
from crows.tools.files import ListFiles, ReadFile, WriteFile
from crows.tools.mail import SendMail
from crows.tools.tool import Tool

Toolbox = Mapping[str, Tool[Any]]

TOOL_NAMES = {tool.name for tool in (ListFiles, ReadFile, WriteFile, SendMail)}
"""What a harness may name, whether or not it is set up."""


def build_toolbox(settings: Settings, home: Path) -> Toolbox:
    folder, most = home / "nests", settings.limits.file_bytes
    tools: list[Tool[Any]] = [ListFiles(folder, most), ReadFile(folder, most), WriteFile(folder, most)]
    if settings.smtp.host:
        tools.append(SendMail(settings.smtp))
    return {tool.name: tool for tool in tools}


def outward_tools(db: Db) -> list[str]:
    return [name for name, effect in db.setup.started.tools.items() if effect == "outward"]


def granted(db: Db, nest: int) -> list[str]:
    grants = db.get(Nest, nest).tools
    return [name for name in outward_tools(db) if name in grants or EVERY_TOOL in grants]


def usable(db: Db, nest: int, crow: Harness) -> list[str]:
    effects, allowed = db.setup.started.tools, granted(db, nest)
    return [name for name in crow.tools if name in effects and (effects[name] != "outward" or name in allowed)]
