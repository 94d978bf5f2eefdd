"""End a stalled process, so that its supervisor starts it again. Every waiting thing is a row, so nothing is lost."""

import faulthandler
import sys


class Watchdog:
    """A timer on a C thread, which fires even while Python is stuck. It prints where, and exits with status 1."""

    def __init__(self, seconds: float) -> None:
        self._seconds = seconds

    def feed(self, extra: float = 0) -> None:
        if self._seconds and sys.__stderr__:
            faulthandler.dump_traceback_later(self._seconds + extra, exit=True, file=sys.__stderr__)

    def rest(self) -> None:
        if self._seconds:
            faulthandler.cancel_dump_traceback_later()
