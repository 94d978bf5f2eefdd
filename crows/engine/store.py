"""The file store: what people attach and what crows hand back, each kept once under the hash of its content."""

import hashlib
import os
import re
import tempfile
import threading
import time
from collections.abc import Collection
from pathlib import Path

DIGEST = re.compile(r"[0-9a-f]{64}")

_ARRIVING_SECONDS = 600
_arriving: dict[Path, float] = {}
"""When each file was last put. Only the process that runs the loop puts or deletes any, so it knows of them all."""
_lock = threading.Lock()


class FileStore:
    def __init__(self, home: Path) -> None:
        self.folder = home.resolve() / "files"

    def put(self, data: bytes) -> str:
        """Keep these bytes, and return their digest. They are on disk before any row can refer to them."""
        digest = hashlib.sha256(data).hexdigest()
        with _lock:
            _drop_stale()
            _arriving[self.path(digest)] = time.monotonic()
        if self.path(digest).exists():
            return digest
        self.folder.mkdir(mode=0o700, exist_ok=True)
        with tempfile.NamedTemporaryFile(dir=self.folder, prefix=f"{digest}.partial-", delete=False) as partial:
            partial.write(data)
            partial.flush()
            os.fsync(partial.fileno())
        Path(partial.name).replace(self.path(digest))
        return digest

    def path(self, digest: str) -> Path:
        return self.folder / Path(digest).name

    def note_recorded(self, digests: Collection[str]) -> None:
        """Say that these files' rows are no longer on their way, so that a sweep may take them."""
        with _lock:
            for digest in digests:
                _arriving.pop(self.path(digest), None)

    def sweep(self, in_use: Collection[str]) -> None:
        """Delete every other file, half-written ones too, but for any that was just put and whose row may yet come."""
        with _lock:
            _drop_stale()
            for file in self.folder.glob("*"):
                if file.name not in in_use and self.path(file.name.partition(".")[0]) not in _arriving:
                    file.unlink(missing_ok=True)


def _drop_stale() -> None:
    since = time.monotonic() - _ARRIVING_SECONDS
    for path in [path for path, at in _arriving.items() if at < since]:
        del _arriving[path]
