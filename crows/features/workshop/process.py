"""Run a program to its end, within bounds of time and output, and leave nothing of it behind."""

import asyncio
import os
import signal
from collections.abc import AsyncIterator, Mapping, Sequence
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Ran:
    code: int
    out: str
    err: str


@asynccontextmanager
async def started(
    command: Sequence[str], folder: Path, env: Mapping[str, str], *, stdin: int = asyncio.subprocess.DEVNULL
) -> AsyncIterator[asyncio.subprocess.Process]:
    pipe = asyncio.subprocess.PIPE
    process = await asyncio.create_subprocess_exec(
        *command, cwd=folder, env=env, stdin=stdin, stdout=pipe, stderr=pipe, start_new_session=True, limit=2**24
    )
    try:
        yield process
    finally:
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(process.pid, signal.SIGKILL)
        with suppress(TimeoutError):  # a child that left the group may hold the pipes open
            await asyncio.wait_for(process.communicate() if stdin == asyncio.subprocess.DEVNULL else process.wait(), 2)


async def read_tail(stream: asyncio.StreamReader | None, most: int) -> str:
    kept, lost = b"", 0
    while stream is not None and (chunk := await stream.read(65536)):
        kept += chunk
        lost, kept = lost + max(0, len(kept) - most), kept[-most:]
    return (f"[{lost:,} earlier bytes not shown]\n" if lost else "") + kept.decode(errors="replace")


async def run(command: Sequence[str], folder: Path, env: Mapping[str, str], seconds: float, most: int) -> Ran:
    """Run a program to its end. Raises `TimeoutError`, or `OSError` where it cannot start."""
    async with started(command, folder, env) as process, asyncio.timeout(seconds):
        out, err = await asyncio.gather(read_tail(process.stdout, most), read_tail(process.stderr, most))
        return Ran(await process.wait(), out, err)
