"""The child's side of `in_child`. It imports little, since every call pays for that."""

import faulthandler
import os
import pickle
import sys
import time
from typing import BinaryIO, Literal

from crows.errors import CrowsError

MOST_SECONDS = 90
STEP_SECONDS = 2.5
MOST_MEMORY = 1_000_000_000
NICENESS = 10
"""A child gives way to the loop, which has to acknowledge messages meanwhile."""

Report = tuple[Literal["step", "result", "refusal", "memory", "fault"], object]

_parent: BinaryIO | None = None


def allow(seconds: float = STEP_SECONDS, *, if_it_crashes: str = "") -> None:
    """Begin a step: this child is ended after so much more processor time, unless it has begun another by then.

    Outside a child it does nothing.
    """
    _report(("step", (time.process_time() + seconds, if_it_crashes)))


def _report(report: Report) -> None:
    if _parent:
        _parent.write(pickle.dumps(report))
        _parent.flush()


def main() -> None:
    global _parent
    _parent = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # what a library prints must not get among the reports
    faulthandler.dump_traceback_later(MOST_SECONDS + 10, exit=True)  # in case the parent has died
    if sys.platform != "win32":
        os.nice(NICENESS)
    if sys.platform == "linux":
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        # The parent only samples what is in use. This also stops a sudden leap.
        if not 0 <= resource.getrlimit(resource.RLIMIT_AS)[0] <= 2 * MOST_MEMORY:
            resource.setrlimit(resource.RLIMIT_AS, (2 * MOST_MEMORY, 2 * MOST_MEMORY))
    try:
        function, arguments, named = pickle.load(sys.stdin.buffer)
        _report(("result", function(*arguments, **named)))
    except CrowsError as error:
        _report(("refusal", error))
    except MemoryError:
        _report(("memory", None))
    except BaseException as error:  # a Rust panic is no Exception
        import traceback

        _report(("fault", (type(error).__name__, traceback.format_exc())))
