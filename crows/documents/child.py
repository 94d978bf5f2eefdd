"""Run a function in a child process, with limits on time and memory."""

import asyncio
import logging
import os
import pickle
import subprocess
import sys
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import IO, Any, ParamSpec, TypeVar, cast

import psutil

from crows.documents.document import Unreadable
from crows.documents.worker import MOST_MEMORY, MOST_SECONDS

P = ParamSpec("P")
T = TypeVar("T")

log = logging.getLogger(__name__)

AT_ONCE = 4
_OUT_OF_MEMORY = f"It needs more than {MOST_MEMORY // 1_000_000:,} MB of memory."
_CRASHED = "It is damaged or needs too much memory: the process for it crashed."
_COMMAND = ("-P", "-c", "from crows.documents.worker import main; main()")
_INHERITED = (
    *("PATH", "HOME", "TMPDIR", "LANG", "LC_ALL", "LC_CTYPE", "TZ", "XDG_CACHE_HOME", "MPLCONFIGDIR"),
    *("PYTHONHOME", "PYTHONUTF8", "PYTHONPYCACHEPREFIX", "LD_LIBRARY_PATH"),
    *("SYSTEMROOT", "WINDIR", "USERPROFILE", "APPDATA", "LOCALAPPDATA", "TEMP", "TMP"),
)
# Each thread of numpy's BLAS, and each arena of malloc, reserves address space that counts against the limit.
_FRUGAL = {"OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1", "MALLOC_ARENA_MAX": "2"}

_threads = ThreadPoolExecutor(AT_ONCE, "child")


async def in_child(function: Callable[P, T], *arguments: P.args, **named: P.kwargs) -> T:
    """Call an importable function, whose arguments and result can be pickled, in a fresh process.

    A `CrowsError` arrives as itself. Any other error, a crash and a passed limit raise `Unreadable`.
    """
    child = _Child()
    call = asyncio.get_running_loop().run_in_executor(_threads, child.run, (function, arguments, named))
    try:
        while not (await asyncio.wait([call], timeout=0.05))[0]:
            child.check_limits()
        return cast(T, call.result())
    finally:
        call.cancel()
        child.end()


class _Child:
    """One process. `run` blocks a thread, and the rest is called from the loop."""

    def __init__(self) -> None:
        self._process: subprocess.Popen[bytes] | None = None
        self._ended = False
        self._began = 0.0
        self._deadline = float("inf")
        """The processor time at which its present step has taken too long."""

    def run(self, call: object) -> object:
        environment = {name: os.environ[name] for name in _INHERITED if name in os.environ}
        environment |= _FRUGAL | {"PYTHONPATH": os.pathsep.join(filter(None, sys.path))}
        self._began = time.monotonic()
        try:
            process = subprocess.Popen(
                [sys.executable, *_COMMAND],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
                env=environment,
            )
        except OSError as error:
            raise Unreadable(f"No process could be started for it: {error.strerror}.") from None
        with process:
            self._process = process
            try:
                assert process.stdin and process.stdout
                if self._ended:
                    return None
                with suppress(OSError), process.stdin:  # if it has died, listening finds that out
                    pickle.dump(call, process.stdin)
                return self._listen(process.stdout)
            finally:
                process.kill()

    def _listen(self, reports: IO[bytes]) -> object:
        cause = ""
        while True:
            value: Any
            try:
                kind, value = pickle.load(reports)  # it reads in frames, between which the loop gets its turn
            except (EOFError, pickle.UnpicklingError):
                raise Unreadable(cause or _CRASHED) from None
            match kind:
                case "step":
                    self._deadline, cause = value
                case "result":
                    return value
                case "refusal":
                    raise value
                case "memory":
                    raise Unreadable(_OUT_OF_MEMORY)
                case _:
                    log.debug("A child process failed:\n%s", value[1])
                    raise Unreadable(f"It is damaged, or has something that crows cannot handle ({value[0]}).")

    def check_limits(self) -> None:
        if self._process is None:  # it waits for its turn
            return
        if time.monotonic() - self._began > MOST_SECONDS:
            raise Unreadable(f"It takes more than {MOST_SECONDS} s.")
        with suppress(psutil.Error):
            process = psutil.Process(self._process.pid)
            if sys.platform == "win32":  # where a virtual environment's python.exe only launches the real one
                process = next(iter(process.children()), process)
            if process.memory_info().rss > MOST_MEMORY:
                raise Unreadable(_OUT_OF_MEMORY)
            if sum(process.cpu_times()[:2]) > self._deadline:
                raise Unreadable("It takes far too long for its size, so it is damaged or too complex.")

    def end(self) -> None:
        self._ended = True
        if self._process:
            self._process.kill()
