"""Files that a person names at the prompt, and the folder that takes the files which crows hand back."""

import os
import re
import shlex
from contextlib import suppress
from itertools import count
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname

from crows.port import CrowsError, Undeliverable, Upload

DEFAULT_FOLDER = Path("crows-files")

_MOST_NAME_BYTES = 200  # of a file system's 255, with room for a number
# What Windows forbids, controls, and the marks that could make one ending look like another.
_NOT_IN_A_NAME = re.compile('[<>:"/\\\\|?*\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]')
_DEVICE = re.compile(r"(?=(con|conin\$|conout\$|prn|aux|nul|(com|lpt)[0-9¹²³]) *(\.|$))", re.IGNORECASE)
_ENDING = re.compile(r"(.+?)(\.\w{1,10})?")


def _stem_and_ending(name: str) -> tuple[str, str]:
    """Of a name that is safe on every system. It is never a hidden one, since shells and editors run some of those."""
    name = _NOT_IN_A_NAME.sub("_", name).strip(". ") or "file"
    parts = _ENDING.fullmatch(f"_{name}" if _DEVICE.match(name) else name)
    assert parts is not None
    return parts[1].encode()[:_MOST_NAME_BYTES].decode(errors="ignore").rstrip(". "), parts[2] or ""


def _holds(path: Path, data: bytes) -> bool:
    with suppress(OSError):
        return path.is_file() and path.stat().st_size == len(data) and path.read_bytes() == data
    return False


def save(folder: Path, file: Upload, key: str) -> Path:
    """Write a file under the first name that is free. Where one already holds these bytes, that is the file."""
    stem, ending = _stem_and_ending(file.name)
    paths = (folder / f"{stem}{f'-{number}' if number > 1 else ''}{ending}" for number in count(1))
    partial = folder / f".crows-{key}.partial"  # a crash leaves half a file only here, where the next attempt takes it
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with partial.open("wb") as stream:
            stream.write(file.data)
            stream.flush()
            os.fsync(stream.fileno())
        path = next(path for path in paths if not os.path.lexists(path) or _holds(path, file.data))
        return path if path.exists() else partial.rename(path)
    except OSError as error:
        cause = "it is a file" if isinstance(error, FileExistsError) else error.strerror
        raise Undeliverable(f"The folder {folder} cannot be written ({cause}). Name another with --out.") from None
    finally:
        with suppress(OSError):
            partial.unlink()


def _expanded(word: str) -> str:
    return url2pathname(urlsplit(word).path) if word.startswith("file:///") else os.path.expanduser(word)


def paths_in(typed: str) -> list[str]:
    """One path as it stands, or any number as a terminal writes them when files are dropped on it."""
    whole = [_expanded(typed)]
    if os.path.exists(whole[0]):
        return whole
    try:
        words = shlex.split(typed, posix=os.name != "nt")  # on Windows, a backslash escapes nothing
    except ValueError:
        return whole
    paths = [_expanded(word.strip("\"'") if os.name == "nt" else word) for word in words]
    return paths if len(paths) == 1 or any(map(os.path.exists, paths)) else whole


def load(path: str, most: int) -> Upload:
    """A file, cut one byte past the limit."""
    shown = path.encode(errors="replace").decode()
    if not os.path.isfile(path):  # a pipe or a device might never end
        raise CrowsError(f"Cannot attach {shown}: {'it is not a file' if os.path.exists(path) else 'no such file'}.")
    try:
        with open(path, "rb") as stream:
            return Upload(Path(shown).name, stream.read(most + 1))
    except OSError as error:
        raise CrowsError(f"Cannot attach {shown}: {error.strerror}.") from None
