"""A backup's format: a gzipped tar of a home's folders and files, and last a manifest with the hash of each file."""

import gzip
import hashlib
import io
import os
import tarfile
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path, PurePosixPath
from typing import IO

from pydantic import BaseModel, ValidationError

from crows.errors import CrowsError

FORMAT = 1
_ROOT, _MANIFEST = "home", "crows-backup.json"
_CHUNK = 1 << 20
_LONGEST_MANIFEST = 200 << 20


class _Header(BaseModel):
    format: int


class Manifest(_Header):
    made_at: float
    files: dict[str, str]
    """Each file's SHA-256, by its path in the home. Bytes that are no UTF-8 are escaped."""


class Shrank(Exception):
    """A file became shorter while it was being read."""


class _Hashing:
    def __init__(self, file: IO[bytes]) -> None:
        self.digest = hashlib.sha256()
        self._file = file

    def read(self, size: int = -1, /) -> bytes:
        if len(data := self._file.read(size)) < size:
            raise Shrank
        self.digest.update(data)
        return data


def _key(name: str) -> str:
    return os.fsencode(name).decode(errors="backslashreplace")


class Packer:
    def __init__(self, tar: tarfile.TarFile, manifest: Manifest) -> None:
        self._tar, self._manifest = tar, manifest

    def add_folder(self, name: str) -> None:
        entry = tarfile.TarInfo(f"{_ROOT}/{name}")
        entry.type, entry.mode, entry.mtime = tarfile.DIRTYPE, 0o700, int(self._manifest.made_at)
        self._tar.addfile(entry)

    def add_file(self, name: str, file: IO[bytes]) -> None:
        stat, entry, hashing = os.fstat(file.fileno()), tarfile.TarInfo(f"{_ROOT}/{name}"), _Hashing(file)
        entry.size, entry.mtime, entry.mode = stat.st_size, int(stat.st_mtime), 0o600 | stat.st_mode & 0o100
        self._tar.addfile(entry, hashing)
        self._manifest.files[_key(name)] = hashing.digest.hexdigest()


@contextmanager
def packing(target: Path, made_at: float) -> Iterator[Packer]:
    """Write a private archive, which is on disk when this ends."""
    manifest = Manifest(format=FORMAT, made_at=made_at, files={})
    with open(target, "wb", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
        with tarfile.open(fileobj=file, mode="w:gz", compresslevel=3) as tar:
            yield Packer(tar, manifest)
            entry, data = tarfile.TarInfo(_MANIFEST), manifest.model_dump_json().encode()
            entry.size, entry.mtime, entry.mode = len(data), int(made_at), 0o600
            tar.addfile(entry, io.BytesIO(data))
        file.flush()
        os.fsync(file.fileno())


def unpack(archive: Path, into: Path | None) -> Manifest:
    """Check an archive to its last byte, and unpack it into an empty folder if one is given."""
    found: dict[str, str] = {}
    written = b""
    try:
        with gzip.open(archive) as stream, tarfile.open(fileobj=stream, mode="r|") as tar:
            for entry in tar:
                content = tar.extractfile(entry) if entry.isreg() else None
                if entry.name.removeprefix("./") == _MANIFEST and content:
                    written = content.read(_LONGEST_MANIFEST)
                    continue
                name = _place_of(archive, entry)
                if content:
                    found[_key(name)] = _copy(content, entry, into and into / name)
                elif into:
                    (into / name).mkdir(mode=0o700, parents=True, exist_ok=True)
            while stream.read(_CHUNK):  # gzip's own checksum is at the very end
                pass
    except (gzip.BadGzipFile, tarfile.TarError, EOFError, zlib.error, FileExistsError, NotADirectoryError):
        raise CrowsError(f"{archive} is damaged, or is no archive that `crows backup` made.") from None
    manifest = _read_manifest(archive, written)
    if differing := sorted(name for name, _ in found.items() ^ manifest.files.items()):
        raise CrowsError(f"{archive} is damaged: {differing[0]!r} is not as it was backed up.")
    return manifest


def _read_manifest(archive: Path, written: bytes) -> Manifest:
    try:
        if _Header.model_validate_json(written).format > FORMAT:
            raise CrowsError(f"{archive} was made by a newer crows. Upgrade crows to restore it.")
        return Manifest.model_validate_json(written)
    except ValidationError:
        raise CrowsError(f"{archive} is no archive that `crows backup` made.") from None


def _place_of(archive: Path, entry: tarfile.TarInfo) -> str:
    """Where in a home an entry belongs."""
    parts = PurePosixPath(entry.name).parts
    steers_windows = os.name == "nt" and any(mark in entry.name for mark in "\\:")
    if entry.name.startswith("/") or ".." in parts or steers_windows:
        raise CrowsError(f"{archive} is refused: {entry.name!r} leads out of the home.")
    if not (entry.isreg() or entry.isdir()):
        raise CrowsError(f"{archive} is refused: {entry.name!r} is a link or a device, which no backup holds.")
    if parts[:1] != (_ROOT,) and (parts or entry.isreg()):  # `tar` adds the folder "." when it packs one anew
        raise CrowsError(f"{archive} is no archive that `crows backup` made.")
    return "/".join(parts[1:])


def _copy(content: IO[bytes], entry: tarfile.TarInfo, target: Path | None) -> str:
    digest, file = hashlib.sha256(), None
    with ExitStack() as stack:
        if target:
            target.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            mode = 0o600 | entry.mode & 0o100
            file = stack.enter_context(open(target, "xb", opener=lambda name, flags: os.open(name, flags, mode)))
        while chunk := content.read(_CHUNK):
            digest.update(chunk)
            if file:
                file.write(chunk)
        if file:
            file.flush()
            os.fsync(file.fileno())
    return digest.hexdigest()
