"""Skills: folders in the Agent Skills format, under `skills/` in the home."""

import os
import re
import textwrap
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import yaml

from crows.documents.text import NotText, as_text
from crows.wording import shorten

_NAME_CHARS, _DESCRIPTION_CHARS = 64, 1024  # the format's own limits
_MOST_BYTES = 1_000_000
_DEPTH = 4  # a cloned collection keeps its skills a few folders down
_CLUTTER = ("__MACOSX", "__pycache__", "node_modules")
_FRONT = re.compile(r"\s*---+[ \t]*\n(.*?)^(?:---+|\.\.\.)[ \t]*$", re.DOTALL | re.MULTILINE)
_FIELD = re.compile(r"""^["']?([\w-]+)["']? ?:""", re.MULTILINE)
_COMMENT = re.compile(r"(?:^#|[ \t]#(?!\S)).*", re.MULTILINE)  # unlike YAML, which would take "#sales" for one


@dataclass(frozen=True)
class Skill:
    name: str
    description: str
    folder: Path
    instructions: str = ""

    def files(self) -> dict[str, Path]:
        """Its other files by their paths within it, the nearest first. None is hidden or leads out of its folder."""
        found = {}
        for parent, folders, names in os.walk(self.folder):
            folders[:] = filter(_is_wanted, folders)
            for file in (Path(parent, name) for name in filter(_is_wanted, names)):
                real = Path(os.path.realpath(file))
                inside = real.is_relative_to(self.folder) and all(map(_is_wanted, real.relative_to(self.folder).parts))
                if inside and os.path.isfile(real):
                    found[file.relative_to(self.folder).as_posix()] = real
        paths = sorted(found, key=lambda path: (path.count("/"), path))
        return {path: found[path] for path in paths if not is_main_file(path)}


class _Unusable(Exception):
    """The message is the cause."""


def is_main_file(name: str) -> bool:
    return name.lower() == "skill.md"


def load_skills(home: Path) -> tuple[list[Skill], list[str]]:
    """The usable skills, and a line for each that is not, with its folder and the cause."""
    skills, places, faults = list[Skill](), dict[str, str](), list[str]()
    root = home / "skills"
    for path, found in _search(root, 0) if os.path.lexists(root) else ():
        place = path.relative_to(home).as_posix()
        if isinstance(found, str):
            faults.append(f"{place} is not used. {found}")
        elif (first := places.setdefault(found.name.casefold(), place)) != place:
            faults.append(f"{place} is not used. Its name, {found.name}, is taken by {first}.")
        else:
            skills.append(found)
    return skills, faults


def _is_wanted(name: str) -> bool:
    return not name.startswith(".") and name not in _CLUTTER


def _search(path: Path, depth: int) -> Iterator[tuple[Path, Skill | str]]:
    """Each skill at or under a path, or why it cannot be used."""
    try:
        entries = sorted(entry for entry in path.iterdir() if _is_wanted(entry.name))
        if depth and (main := next((entry for entry in entries if is_main_file(entry.name)), None)):
            yield path, _read(main)
            return
    except _Unusable as error:
        yield path, str(error)
        return
    except OSError as error:
        yield path, f"It cannot be read: {error.strerror}."
        return
    for entry in entries:
        if os.path.isdir(entry) and depth < _DEPTH:
            found = list(_search(entry, depth + 1))
            yield from found if found or depth else [(entry, "It has no SKILL.md.")]
        elif depth == 0 and (cause := _why_stray(entry)):
            yield entry, cause


def _why_stray(file: Path) -> str:
    """What is wrong with a file that was meant as a skill. Any other, such as a README, is let be."""
    if not os.path.exists(file):
        return "It is a link that leads nowhere."
    if file.suffix.lower() in (".zip", ".skill"):
        return "It is an archive. Unzip it there."
    return "A skill needs a folder of its own, as in skills/my-skill/SKILL.md." if is_main_file(file.name) else ""


def _read(file: Path) -> Skill:
    folder = file.parent.resolve()
    if not Path(os.path.realpath(file)).is_relative_to(folder):
        raise _Unusable(f"Its {file.name} is a link out of the folder. Link the whole folder instead.")
    if not file.is_file():
        raise _Unusable(f"Its {file.name} is not a file.")
    if file.stat().st_size > _MOST_BYTES:
        raise _Unusable(f"Its {file.name} is over {_MOST_BYTES:,} bytes. Move most of it to other files beside it.")
    text = re.sub(r"\r\n?", "\n", _decode(file))
    if (front := _FRONT.match(text)) is None:
        raise _Unusable(f"Its {file.name} must open with a name and a description, between two lines of ---.")
    _, *parts = _FIELD.split(textwrap.dedent(front[1]))
    fields = {key.lower(): value for key, value in zip(parts[::2], parts[1::2], strict=True)}
    if not (description := _scalar(fields.get("description", ""))):
        raise _Unusable(f"Its {file.name} has no description, by which a crow would know when to use it.")
    name = _scalar(fields.get("name", "")) or file.parent.name
    return Skill(
        name[:_NAME_CHARS].strip(), shorten(description, _DESCRIPTION_CHARS), folder, text[front.end() :].strip()
    )


def _decode(file: Path) -> str:
    try:
        return as_text(file.read_bytes())
    except NotText:
        raise _Unusable(f"Its {file.name} is not text in a known encoding. Save it as UTF-8.") from None


def _scalar(written: str) -> str:
    """One field's value, on one line. Each is read by itself, since much front matter is not quite YAML."""
    if written.lstrip().startswith(("'", '"', "|", ">")):
        with suppress(yaml.YAMLError, ValueError, OverflowError, RecursionError):
            value = yaml.load(f"value: {written}", yaml.BaseLoader)["value"]
            if isinstance(value, str):
                return " ".join(value.encode("utf-16", "surrogatepass").decode("utf-16", "replace").split())
    return " ".join(_COMMENT.sub("", written).split())
