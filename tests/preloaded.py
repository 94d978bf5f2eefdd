"""What the process from which commands are forked does once, so that each command need not. None of it reads a home."""

from importlib import import_module

from crows.agent.tools.toolbox import tool_names
from crows.app import REGISTRY
from crows.domain.flock.harness import load_flock
from crows.engine.checkpoint import this_build
from crows.platforms import installed_accounts, installed_adapters

for module in ("crows.cli.terminal", "crows.cli.record", "crows.cli.doctor", "httpcore", "discord"):
    import_module(module)
for load in (*installed_adapters().values(), *installed_accounts().values()):
    load()
load_flock(None, tool_names(REGISTRY), 100)
this_build()
