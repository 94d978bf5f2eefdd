"""A crow's harness: the YAML file that is the whole crow."""

import re
import zlib
from functools import cache
from pathlib import Path
from typing import Annotated, Any, Literal, get_args

import yaml
from pydantic import AfterValidator, Field, NonNegativeInt, PositiveInt, ValidationError

from crows.domain.flock.avatar import Shape
from crows.errors import CrowsError
from crows.port import Persona
from crows.settings import Section
from crows.settings_file import explain

CrowRole = Literal["assistant", "triager", "worker", "reviewer"]
Trust = Literal["nestling", "fledgling", "flier", "veteran"]

LADDER: tuple[Trust, ...] = get_args(Trust)
NO_JOB = "Anything that no other crow covers"
BASICS = ("list_files", "read_file", "write_file", "run_python", "read_page", "read_chat", "find_work", "open_work")
"""The tools that need no set-up and no grant. A crow's file can name them all as `basic_tools`."""
DEFAULT_FLOCK = Path(__file__).parent / "default"

_SPARE_EMOJI = ("bird", "owl", "eagle", "duck", "parrot", "swan", "peacock", "flamingo", "penguin", "dodo", "rooster")


def _check_name(name: str) -> str:
    if not re.fullmatch(r"[^\W\d_][\w-]{1,23}", name):
        raise ValueError("must be one word of 2 to 24 letters, digits or hyphens, starting with a letter")
    if name.lower() in ("crows", "everyone", "here", "channel"):
        raise ValueError("is a word that chat platforms keep for themselves")
    return name


def _check_colour(colour: str) -> str:
    if not re.fullmatch(r"#[0-9a-fA-F]{6}", colour):
        raise ValueError('must look like "#2fa36b"')
    return colour


def _spell_out(tools: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(one for name in tools for one in (BASICS if name == "basic_tools" else (name,))))


class Sampling(Section):
    temperature: Annotated[float, Field(ge=0, le=2)] = 0.6
    max_tokens: PositiveInt | None = None


class CrowLimits(Section):
    turns: PositiveInt | None = None
    reviews: PositiveInt | None = None


class Context(Section):
    thread_messages: PositiveInt | None = None
    excerpt_chars: PositiveInt = 50_000
    facts: NonNegativeInt = 8
    lessons: NonNegativeInt = 3


class Harness(Section):
    name: Annotated[str, AfterValidator(_check_name)]
    shape: Shape
    colour: Annotated[str, AfterValidator(_check_colour)]
    emoji: Annotated[str, Field(pattern=r"^[a-z0-9_+-]+$")] | None = None
    role: CrowRole = "worker"
    job: str = NO_JOB
    voice: str = "Plain, brief and helpful."
    prompt: str = ""
    output: tuple[str, ...] = ()
    tools: Annotated[tuple[str, ...], AfterValidator(_spell_out)] = BASICS
    trust: Trust = "fledgling"
    status: Literal["active", "paused", "retired"] = "active"
    model: str | None = None
    sampling: Sampling = Sampling()
    limits: CrowLimits = CrowLimits()
    context: Context = Context()
    samples: dict[str, str] = Field(default_factory=dict)
    catchphrases: tuple[str, ...] = ()

    @property
    def persona(self) -> Persona:
        emoji = self.emoji or _SPARE_EMOJI[zlib.crc32(self.name.encode()) % len(_SPARE_EMOJI)]
        return Persona(self.name, self.colour, self.shape, emoji, self.job)

    def is_at_least(self, level: Trust) -> bool:
        return LADDER.index(self.trust) >= LADDER.index(level)

    def catchphrase(self, occasion: int) -> str:
        """Something in character for a post that code writes, varied without a model call or a random number."""
        return self.catchphrases[occasion % len(self.catchphrases)] if self.catchphrases else ""


def load_flock(folder: Path | None, tools: set[str], most: int) -> list[Harness]:
    """The default crows and the owner's. A file that bears a default crow's name changes only the fields it sets."""
    flock: dict[str, Harness] = {}
    for source in filter(None, (DEFAULT_FLOCK, folder)):
        seen: dict[str, Path] = {}
        for path, fields in _default_files() if source == DEFAULT_FLOCK else read_files(source):
            key = str(fields.get("name")).casefold()
            if key in seen:
                raise CrowsError(f"{path}: name is also the name in {seen[key]}")
            seen[key] = path
            if source == DEFAULT_FLOCK:  # it may name the tool of a feature that is off
                fields = fields | {"tools": [name for name in fields["tools"] if name in (*tools, "basic_tools")]}
            flock[key] = _check(path, merge(flock[key].model_dump(), fields) if key in flock else fields, tools)
    if (size := sum(crow.status != "retired" for crow in flock.values())) > most:
        raise CrowsError(f"{folder} makes {size} crows, and the limit is {most} (limits.crows).")
    for role in get_args(CrowRole):
        if not any(crow.role == role and crow.status == "active" for crow in flock.values()):
            raise CrowsError(f"The files in {folder} leave no crow with role: {role}, and the flock needs one.")
    return list(flock.values())


@cache
def _default_files() -> list[tuple[Path, dict[str, Any]]]:
    return read_files(DEFAULT_FLOCK)


def read_files(folder: Path) -> list[tuple[Path, dict[str, Any]]]:
    return [(file, _read(file)) for file in sorted(folder.glob("[!.]*")) if file.suffix.lower() in (".yaml", ".yml")]


def _read(path: Path) -> dict[str, Any]:
    try:
        fields = yaml.safe_load(path.read_bytes())
    except OSError as error:
        raise CrowsError(f"Cannot read {path}: {error.strerror}.") from None
    except (yaml.YAMLError, ValueError) as error:
        mark, problem = getattr(error, "problem_mark", None), getattr(error, "problem", None) or "unreadable text"
        raise CrowsError(f"{path}{f', line {mark.line + 1}' if mark else ''}: not valid YAML ({problem})") from None
    if not isinstance(fields, dict):
        raise CrowsError(f"{path}: expected fields, at least name, shape and colour")
    if "colour" in fields and fields["colour"] is None:
        raise CrowsError(f'{path}: colour needs quotes, as in "#2fa36b", because # starts a comment')
    return fields


def merge(under: dict[str, Any], over: dict[str, Any]) -> dict[str, Any]:
    nested = {key for key, value in over.items() if isinstance(value, dict) and isinstance(under.get(key), dict)}
    return under | over | {key: under[key] | over[key] for key in nested - {"samples"}}


def _check(path: Path, fields: dict[str, Any], tools: set[str]) -> Harness:
    try:
        harness = Harness.model_validate(fields)
    except ValidationError as error:
        field, fault = explain(error, Harness)
        raise CrowsError(f"{path}: {field} {fault}") from None
    if unknown := sorted(name for name in harness.tools if not {name, f"{name.partition('_')[0]}_*"} & tools):
        raise CrowsError(f"{path}: tools names {unknown[0]}, but the tools are {', '.join(sorted(tools))}")
    return harness
