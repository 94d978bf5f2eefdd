"""The file store: what people attach and what crows hand back, each kept once under the hash of its content."""

import hashlib
import os
import tempfile
from pathlib import Path


class FileStore:
    def __init__(self, home: Path) -> None:
        self.folder = home / "files"

    def put(self, data: bytes) -> str:
        """Keep these bytes, and return their digest. They are on disk before any row can refer to them."""
        digest = hashlib.sha256(data).hexdigest()
        if self.path(digest).exists():
            self.path(digest).touch()  # which tells `forget` that a row may be on its way
            return digest
        self.folder.mkdir(mode=0o700, exist_ok=True)
        with tempfile.NamedTemporaryFile(dir=self.folder, prefix="partial-", delete=False) as partial:
            partial.write(data)
            partial.flush()
            os.fsync(partial.fileno())
        Path(partial.name).replace(self.path(digest))
        return digest

    def path(self, digest: str) -> Path:
        return self.folder / Path(digest).name
