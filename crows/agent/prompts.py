"""Prompts are templates beside the feature that uses them."""

from functools import cache
from pathlib import Path

from jinja2 import FileSystemLoader, StrictUndefined
from jinja2.sandbox import SandboxedEnvironment

from crows.wording import excerpt


@cache
def _environment() -> SandboxedEnvironment:
    loader = FileSystemLoader(Path(__file__).parent.parent)
    environment = SandboxedEnvironment(
        loader=loader, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True, auto_reload=False
    )
    environment.filters["excerpt"] = excerpt
    return environment


def render(template: str, block: str, **values: object) -> str:
    """A template has a `system` block, which stays the same from item to item so that caches hit, and a `user` one."""
    loaded = _environment().get_template(template)
    return "".join(loaded.blocks[block](loaded.new_context(values))).strip()
