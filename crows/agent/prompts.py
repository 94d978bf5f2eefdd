"""Prompts are templates beside the code that uses them. For a small model, `name.small.j2` overrides `name.j2`."""

from collections.abc import Mapping
from functools import cache
from pathlib import Path

from jinja2 import FileSystemLoader, StrictUndefined
from jinja2.sandbox import SandboxedEnvironment

from crows.models.messages import Material, Part, Text
from crows.wording import excerpt

_ROOT = Path(__file__).parent.parent
_MARK = "\ufdd0"  # which Unicode keeps for a program's own use


def _as_material(text: str, length: int | None = None) -> str:
    """The filter `excerpt`. It also marks the text as one that may be cut further, where the window is small."""
    shown = (text if length is None else excerpt(text, length)).replace(_MARK, "")
    kept = shown.strip()
    return shown.replace(kept, f"{_MARK}{kept}{_MARK}", 1) if kept else shown


class _PreferringSmall(SandboxedEnvironment):
    def join_path(self, template: str, parent: str) -> str:
        return _small_name(template)


@cache
def _small_name(template: str) -> str:
    small = template.replace(".j2", ".small.j2")
    return small if (_ROOT / small).exists() else template


@cache
def _environment(small: bool) -> SandboxedEnvironment:
    environment = (_PreferringSmall if small else SandboxedEnvironment)(
        loader=FileSystemLoader(_ROOT),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    environment.filters["excerpt"] = _as_material
    return environment


def compile_ahead(*folders: str) -> None:
    for file in (file for folder in folders for file in (_ROOT / folder).glob("*.j2") if ".small." not in file.name):
        _environment(False).get_template(file.relative_to(_ROOT).as_posix())


def render(template: str, block: str, values: Mapping[str, object], *, small: bool = False) -> str:
    return _render(template, block, values, small).replace(_MARK, "")


def render_parts(template: str, block: str, values: Mapping[str, object], *, small: bool = False) -> list[Part]:
    pieces = _render(template, block, values, small).split(_MARK)
    paired = len(pieces) % 2  # or the mark stood in somebody's text, and nothing is taken for material
    return [(Material if place % 2 and paired else Text)(piece) for place, piece in enumerate(pieces) if piece]


def _render(template: str, block: str, values: Mapping[str, object], small: bool) -> str:
    """Render `system`, which stays the same from item to item so that caches hit, or `user`.

    A small model's template needs only the blocks that differ. One that is included is replaced whole.
    """
    context = _environment(small).get_template(_small_name(template) if small else template).new_context(dict(values))
    for name, usual in _environment(small).get_template(template).blocks.items():
        context.blocks.setdefault(name, []).append(usual)
    return "".join(context.blocks[block][0](context)).strip()
