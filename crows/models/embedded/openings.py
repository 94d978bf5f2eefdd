"""Keep on disk what the embedded model has made of each prompt's opening: its instructions and its examples.

Reading one takes up to a minute, and loading it a fraction of a second. No file holds a word of people's own.
"""

import asyncio
import hashlib
import json
import logging
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from contextlib import asynccontextmanager, suppress
from functools import cached_property
from importlib.metadata import version
from pathlib import Path
from typing import Any

from crows.models.errors import ModelError
from crows.settings import Embedded

log = logging.getLogger(__name__)

NO_THINKING = {"chat_template_kwargs": {"enable_thinking": False}}

Post = Callable[[str, dict[str, Any]], Awaitable[None]]


class Openings:
    def __init__(self, folder: Path, weights: Path, template: str, settings: Embedded) -> None:
        self.folder = folder
        self._weights, self._template, self._most_bytes = weights, template, settings.cache_bytes
        self._slots, self._free = settings.slots, list(range(settings.slots))
        self._taking = asyncio.Semaphore(settings.slots)
        self._loaded: dict[int, Path] = {}
        self._making = asyncio.Lock()

    def forget_loaded(self) -> None:
        self._loaded.clear()

    @asynccontextmanager
    async def slot_with(self, opening: Sequence[dict[str, Any]], post: Post) -> AsyncIterator[int]:
        """Lend a slot of the server that holds this opening. If it cannot be kept, the whole prompt is simply read."""
        async with self._taking:
            file = self._file_for(opening) if opening and self._most_bytes else None
            self._free.remove(slot := min(self._free, key=lambda slot: (self._loaded.get(slot) != file, slot)))
            try:
                if self._loaded.pop(slot, None) == file or file is None or await self._load(slot, file, opening, post):
                    self._loaded |= {slot: file} if file else {}
                yield slot
            finally:
                self._free.append(slot)

    async def _load(self, slot: int, file: Path, opening: Sequence[dict[str, Any]], post: Post) -> bool:
        try:
            if not await self._restore(slot, file, post):
                async with self._making:  # or every slot would read the same one
                    if not await self._restore(slot, file, post):
                        await self._make(slot, file, opening, post)
        except (ModelError, OSError) as error:
            log.debug("A prompt's opening was not kept in %s: %s", self.folder, error)
            return False
        return True

    @cached_property
    def _made_by(self) -> list[object]:
        with suppress(OSError):  # the server will say what is wrong with the file
            weights = self._weights.stat()
            return [version("xllamacpp"), self._weights.name, weights.st_size, weights.st_mtime, self._template]
        return []

    def _file_for(self, opening: Sequence[dict[str, Any]]) -> Path:
        made_of = json.dumps([self._made_by, self._slots, opening]).encode()
        return self.folder / f"{hashlib.blake2b(made_of, digest_size=16).hexdigest()}.kv"

    async def _restore(self, slot: int, file: Path, post: Post) -> bool:
        if not file.exists():
            return False
        try:
            await post(f"../slots/{slot}?action=restore", {"filename": file.name})
        except ModelError:  # it is damaged, and is made again
            file.unlink(missing_ok=True)
            return False
        file.touch()
        return True

    async def _make(self, slot: int, file: Path, opening: Sequence[dict[str, Any]], post: Post) -> None:
        """The opening is read by itself, so that what is saved ends before the person's words begin."""
        messages = [*opening, {"role": "user", "content": ""}]
        await post("chat/completions", {"messages": messages, "max_tokens": 1, "id_slot": slot, **NO_THINKING})
        partial = file.with_suffix(".partial")
        await post(f"../slots/{slot}?action=save", {"filename": partial.name})
        partial.replace(file)
        self._prune()

    def _prune(self) -> None:
        """Delete those that have gone unused for longest."""
        size = 0
        for file in sorted(self.folder.iterdir(), key=lambda file: -file.stat().st_mtime):
            if (size := size + file.stat().st_size) > self._most_bytes:
                with suppress(FileNotFoundError):
                    file.unlink()
