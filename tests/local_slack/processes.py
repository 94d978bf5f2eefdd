"""Programs that end with the test, or with pytest however that ends."""

import asyncio
import ctypes
import os
import signal
from contextlib import suppress

PATIENCE_SECONDS = 90  # for any one thing. It is spent only on a failure.
_SET_PARENT_DEATH_SIGNAL = 1  # PR_SET_PDEATHSIG


async def launch(*command, **options):
    prctl = ctypes.CDLL(None).prctl
    return await asyncio.create_subprocess_exec(
        *command,
        **{"stdin": asyncio.subprocess.DEVNULL, "stderr": asyncio.subprocess.STDOUT, **options},
        start_new_session=True,
        preexec_fn=lambda: prctl(_SET_PARENT_DEATH_SIGNAL, signal.SIGKILL),
    )


async def kill(process):
    """`kill -9`, for it and for what it has started."""
    if process.returncode is None:
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        await process.wait()
