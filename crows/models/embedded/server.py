"""Start and stop the embedded model's process."""

import asyncio
import json
import os
import secrets
import sys
from contextlib import suppress
from pathlib import Path

from crows.errors import CrowsError
from crows.models.embedded.openings import Openings
from crows.models.embedded.weights import cache_folder
from crows.settings import Embedded

_TEMPLATE = Path(__file__).with_name("smollm3.jinja")


class EmbeddedServer:
    def __init__(self, file: Path, settings: Embedded, log: Path) -> None:
        self.key = secrets.token_urlsafe()
        template = _TEMPLATE.read_text() if settings.file is None else ""  # another model brings its own
        self.openings = Openings(cache_folder() / "prompts", file, template, settings)
        self._asked = {
            "file": str(file),
            "key": self.key,
            "template": template,
            **settings.model_dump(exclude={"file"}),
        }
        self._log = log
        self._process: asyncio.subprocess.Process | None = None
        self._url = ""
        self._starting = asyncio.Lock()

    async def url(self) -> str:
        """The base URL. The model is loaded at its first use, and again if its process died."""
        async with self._starting:
            if not self._url or self._process is None or self._process.returncode is not None:
                await self.close()
                self._url = await self._start()
            return self._url

    async def _start(self) -> str:
        self.openings.forget_loaded()
        with suppress(OSError):
            self.openings.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        saves = self._asked["cache_bytes"] and os.access(self.openings.folder, os.W_OK)
        self._asked["openings"] = f"{self.openings.folder}{os.sep}" if saves else ""
        with self._log.open("wb") as log:
            self._process = process = await asyncio.create_subprocess_exec(
                *(sys.executable, "-P", "-m", "crows.models.embedded.serve"),
                stdin=asyncio.subprocess.PIPE,
                stdout=asyncio.subprocess.PIPE,
                stderr=log,
                env={"OMP_WAIT_POLICY": "passive", **os.environ},
                start_new_session=True,  # Ctrl-C is for the parent
            )
        assert process.stdin is not None and process.stdout is not None
        process.stdin.write(json.dumps(self._asked).encode() + b"\n")
        address = (await process.stdout.readline()).decode().strip()
        if not address:
            raise CrowsError(f"The embedded model did not start; it needs about 3 GB of memory. See {self._log}.")
        return f"{address}/v1"

    async def close(self) -> None:
        process, self._process, self._url = self._process, None, ""
        if process is not None and process.returncode is None:
            process.kill()
            await process.wait()
