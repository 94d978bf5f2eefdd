"""Start and stop the embedded model's process."""

import asyncio
import json
import os
import secrets
import sys
from pathlib import Path

from crows.errors import CrowsError
from crows.settings import Embedded


class EmbeddedServer:
    def __init__(self, file: Path, settings: Embedded, log: Path) -> None:
        self.key = secrets.token_urlsafe()
        self._asked = {"file": str(file), "key": self.key, **settings.model_dump(exclude={"file"})}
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
