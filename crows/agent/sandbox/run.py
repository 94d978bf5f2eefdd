"""Run untrusted Python in pydantic-monty: one process for one run, which reaches only what it is handed."""

import ast
import asyncio
import inspect
import os
import sys
import warnings
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime
from typing import TYPE_CHECKING, Any

from crows.agent.sandbox.lacking import advise, own_modules
from crows.documents.worker import NICENESS
from crows.settings import Python

if TYPE_CHECKING:
    import pydantic_monty as monty

Functions = Mapping[str, Callable[..., object]]
"""By name. One may be a coroutine function, which the code still calls plainly. What it raises is raised there."""

_CODE = "<python-input-1>"  # the second thing that a session is fed
_ITEM_BYTES = 50
_BUILTINS = "from _builtins import next_of as next, shorten as _shorten\n"
_CATCHABLE = (ArithmeticError, LookupError, OSError, RuntimeError, TypeError, ValueError)


@dataclass(frozen=True)
class Fault:
    kind: str
    """The exception's name, such as KeyError."""
    message: str
    line: int = 0
    """The line of the code, from 1. It is 0 where that is not known."""
    source: str = ""

    def __str__(self) -> str:
        """The error and its line, with what to use instead where Monty lacks something."""
        where = f"\nat line {self.line}: {self.source}" if self.line else ""
        return f"{self.kind}: {self.message}{where}\n{advise(self.message)}".rstrip()


@dataclass(frozen=True)
class Outcome:
    printed: str
    """Its start and its end, where it is longer than `python.output_chars`."""
    value: object = None
    """That of the last expression. Past `python.output_chars` items and characters in all, the rest is left out."""
    shown: str = ""
    """The value's `repr`, cut to `python.output_chars`. Empty for None."""
    error: Fault | None = None


@dataclass(frozen=True)
class Surroundings:
    """What the code finds around it, beyond its inputs and functions."""

    before: str = ""
    after: str = ""
    """Trusted code that runs in the same globals, the second only if the code succeeded."""
    system: Functions = field(default_factory=dict)
    """Answers to file system calls, by Monty's names for them, such as `Path.exists`. All others are refused."""
    now: datetime | None = None
    """The time at which its clock stands, with the zone that it is in. Otherwise the real time, in UTC."""


async def run_code(
    code: str,
    limits: Python,
    inputs: Mapping[str, object] | None = None,
    functions: Functions | None = None,
    around: Surroundings | None = None,
) -> Outcome:
    """Run code in a process of its own, which cancelling ends. Any fault or passed limit is the outcome's `error`."""
    monty = await asyncio.to_thread(__import__, "pydantic_monty")
    run = _Run(limits, functions or {}, around or Surroundings())
    try:
        async with asyncio.timeout(limits.seconds):
            value = await run.run(code, dict(inputs or {}))
    except TimeoutError:
        return Outcome(run.printed.text, error=run.explain("TimeoutError", ""))
    except monty.MontyError as error:
        return Outcome(run.printed.text, error=run.fault(error, code))
    return Outcome(run.printed.text, value, _show(value, limits.output_chars))


def _give_way(worker: int | None) -> None:
    if worker and sys.platform != "win32":
        with suppress(OSError):  # crows itself may run at a lower priority than that
            os.setpriority(os.PRIO_PROCESS, worker, NICENESS)


def _with_short_value(code: str, most: int) -> str:
    """Have the last expression cut before it crosses: 100,000 rows would hold up the loop for seconds."""
    # Monty reports the faults, and knows newer syntax than this Python may.
    with suppress(SyntaxError, ValueError, RecursionError, MemoryError), warnings.catch_warnings(action="ignore"):
        for last in ast.parse(code).body[-1:]:
            if isinstance(last, ast.Expr):
                lines = code.encode().splitlines(keepends=True)
                at = sum(map(len, lines[: last.lineno - 1])) + last.col_offset
                return f"{code.encode()[:at].decode()}_ = {code.encode()[at:].decode()}\n_shorten(_, {most})"
    return code


def _weight(value: object, known: dict[int, int]) -> int:
    """About how many bytes a value takes once the parts that it shares are written out."""
    if isinstance(value, str | bytes):
        return _ITEM_BYTES + len(value)
    if not isinstance(value, dict | list | tuple | set | frozenset):
        return _ITEM_BYTES
    if id(value) not in known:
        parts = [*value, *value.values()] if isinstance(value, dict) else value
        known[id(value)] = _ITEM_BYTES + sum(_weight(part, known) for part in parts)
    return known[id(value)]


def _show(value: object, most: int) -> str:
    shown = ""
    with suppress(RecursionError, ValueError):  # too deep, or a number of thousands of digits
        for piece in () if value is None else _repr_in_pieces(value):
            if len(shown := shown + piece) > most:
                break
        else:
            return shown
    return f"{shown[:most]}\n[more left out (python.output_chars)]"


def _repr_in_pieces(value: object) -> Iterator[str]:
    """A value's repr, lazily, since a small value that shares its parts can have an enormous repr."""
    from pydantic_monty import MontyClassProxy

    if isinstance(value, MontyClassProxy):
        yield value.name
        value = value.attributes
    if not isinstance(value, dict | list | tuple):
        yield repr(value)
        return
    opener, closer = "{}" if isinstance(value, dict) else "[]" if isinstance(value, list) else "()"
    yield opener
    for place, part in enumerate(value):
        yield ", " * bool(place)
        yield from _repr_in_pieces(part)
        if isinstance(value, dict):
            yield ": "
            yield from _repr_in_pieces(value[part])
    yield closer


class _Printed:
    """Keeps the start of what is printed, and the end, where totals usually are."""

    def __init__(self, most: int) -> None:
        self._most, self._length = most, 0
        self._start = self._end = ""

    def add(self, stream: str, text: str) -> None:
        room = self._most - self._most // 2 - len(self._start)
        self._length += len(text)
        self._start += text[:room]
        self._end = (self._end + text[room:])[-(self._most // 2) :]

    @property
    def text(self) -> str:
        cut = self._length - self._most
        gap = f"\n[{cut:,} characters left out (python.output_chars)]\n" if cut > 0 else ""
        return self._start + gap + self._end


class _Run:
    def __init__(self, limits: Python, functions: Functions, around: Surroundings) -> None:
        self.printed = _Printed(limits.output_chars)
        self._limits, self._functions, self._around = limits, functions, around
        self._calls = 0

    async def run(self, code: str, inputs: dict[str, object]) -> object:
        import pydantic_monty as monty

        limits, now = self._limits, self._around.now
        bounds: monty.ResourceLimits = {
            "max_memory": limits.memory_bytes,
            "max_feed_duration_secs": limits.seconds,  # which ends it even if this process has died
            "max_suspensions": 10 * limits.calls + 1000,  # looking a name up is one too
        }
        policy: monty.OSPolicy = {"sleep": "zero", "datetime": now or "system"}
        async with (
            monty.AsyncMonty(min_processes=0, max_processes=1) as pool,
            pool.checkout(limits=bounds, os_policy=policy) as session,
        ):
            _give_way(session.worker_pid)
            await self._feed(session, _BUILTINS + self._around.before, inputs)
            value = await self._feed(session, _with_short_value(code, limits.output_chars), {})
            await self._feed(session, self._around.after, {})
            return value

    async def _feed(self, session: "monty.AsyncMontySession", code: str, inputs: dict[str, object]) -> Any:
        import pydantic_monty as monty

        step = await session.feed_start(
            code, inputs=inputs, external_lookup=dict(self._functions), print_callback=self.printed.add, os=self._system
        )
        while not isinstance(step, monty.MontyComplete):
            # Left to Monty, a coroutine function would have to be awaited by the code.
            if isinstance(step, monty.AsyncFunctionSnapshot) and self._is_ours(step):
                step = await step.resume(await self._answer(step))
            else:
                step = await step.resume_auto()
        return step.output

    def _is_ours(self, call: "monty.AsyncFunctionSnapshot") -> bool:
        return not call.is_os_function and call.function_name in self._functions

    async def _answer(self, call: "monty.AsyncFunctionSnapshot") -> "monty.ExternalResult":
        try:
            return {"return_value": await self._call(self._functions[call.function_name], call.args, call.kwargs)}
        except _CATCHABLE as error:
            return {"exception": error}

    def _system(self, *, name: str, args: tuple[Any, ...], kwargs: dict[str, Any], **more: Any) -> object:
        import pydantic_monty as monty

        if name == "Path.read_text" and str(args[0]) in own_modules():
            return own_modules()[str(args[0])]
        function = self._around.system.get(name)
        return self._call(function, args, kwargs) if function else monty.NOT_HANDLED

    async def _call(self, function: Callable[..., object], args: tuple[Any, ...], kwargs: dict[str, Any]) -> object:
        self._calls += 1
        if self._calls > self._limits.calls:
            raise RuntimeError(f"It made over {self._limits.calls:,} calls out of the sandbox (python.calls).")
        if _weight((args, kwargs), {}) > (most := self._limits.memory_bytes // 10):
            raise ValueError(f"One call takes up to {most:,} bytes, which is a tenth of python.memory_bytes.")
        result = function(*args, **kwargs)
        return await result if inspect.isawaitable(result) else result

    def fault(self, error: "monty.MontyError", code: str) -> Fault:
        import pydantic_monty as monty

        if isinstance(error, monty.MontyCrashedError) and error.timed_out:
            return self.explain("TimeoutError", "")
        if not isinstance(error, monty.MontyRuntimeError | monty.MontySyntaxError):
            return Fault("RuntimeError", "The interpreter stopped. Try a simpler way, or less data.")
        fault = self.explain(type(error.exception()).__name__, error.display("msg")[: self._limits.output_chars])
        for frame in reversed(error.traceback()):
            if frame.filename == _CODE:
                source = "".join(code.split("\n")[frame.line - 1 : frame.line]).strip()[:200]
                return Fault(fault.kind, fault.message, frame.line, source)
        return fault

    def explain(self, kind: str, message: str) -> Fault:
        limits = {
            "TimeoutError": f"It ran for over {self._limits.seconds:g} s (python.seconds).",
            "MemoryError": f"It needs over {self._limits.memory_bytes:,} bytes of memory (python.memory_bytes).",
        }
        return Fault(kind, limits.get(kind, message))
