"""The `crows` command, run as people run it."""

import asyncio
import json
import os
import signal
import sys
from dataclasses import dataclass
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory

from crows.cli import main

FORKS = get_context("forkserver")
FORKS.set_forkserver_preload(["tests.preloaded", "tests.shell"])


def let_children_hear_signals():
    """Make every child start with the default handling of the signals that end a process.

    A shell starts a background job with SIGINT and SIGQUIT ignored, and nohup ignores SIGHUP. An ignored signal stays
    ignored in a child, and a handled one does not. So this process goes on ignoring them, by a handler.
    """
    for ending in (signal.SIGINT, signal.SIGQUIT, signal.SIGHUP, signal.SIGTERM):
        if signal.getsignal(ending) == signal.SIG_IGN:
            signal.signal(ending, lambda number, frame: None)


def _run(arguments, environ, streams, folder):
    os.chdir(folder)
    os.environ.clear()
    os.environ.update(environ)
    for number, stream in enumerate(streams):
        os.dup2(os.open(stream, os.O_RDWR | os.O_CREAT), number)
    sys.stdin, sys.argv = os.fdopen(0), ["crows", *arguments]
    main()


@dataclass
class Run:
    code: int
    out: str
    err: str

    @property
    def lists(self):
        return [json.loads(line) for line in self.out.splitlines()]

    @property
    def states(self):
        return [item["state"] for todo in self.lists for item in todo["items"]]


class Shell:
    """Runs the real command in a process of its own, with its home as the working directory."""

    def __init__(self, home, model):
        self.home, self.model = home, model
        ours = ("OPENAI_", "CROWS_", "SLACK_", "DISCORD_", "PYTHONDONTWRITEBYTECODE")  # or each start compiles it all
        self.environ = {name: value for name, value in os.environ.items() if not name.startswith(ours)}
        self.environ |= {"CROWS_HOME": str(home), "OPENAI_BASE_URL": model.url, "CROWS_MODEL": "stand-in"}
        self.environ |= dict.fromkeys(("OLLAMA_HOST", "LMSTUDIO_BASE_URL"), f"{model.url}/nothing")
        self._started = []

    async def start(self, *arguments, stdio=asyncio.subprocess.PIPE, preexec_fn=None, **environ):
        command = (sys.executable, "-m", "crows", *arguments)
        streams = dict.fromkeys(("stdin", "stdout", "stderr"), stdio) | {"preexec_fn": preexec_fn, "cwd": self.home}
        self._started.append(await asyncio.create_subprocess_exec(*command, env=self.environ | environ, **streams))
        return self._started[-1]

    async def __call__(self, *arguments, stdin="", **environ):
        """Forked from a process that has crows imported, since importing is most of a short command's time."""
        with TemporaryDirectory() as folder:
            streams = [Path(folder, name) for name in ("in", "out", "err")]
            streams[0].write_text(stdin)
            process = FORKS.Process(target=_run, args=(arguments, self.environ | environ, streams, self.home))
            process.start()
            await asyncio.to_thread(process.join, 60)
            process.kill()
            out, err = (stream.read_bytes().decode() for stream in streams[1:])
        assert process.exitcode is not None and "Traceback" not in err, err
        return Run(process.exitcode, out, err)

    async def close(self):
        for process in self._started:
            if process.returncode is None:
                process.kill()
                await process.wait()
