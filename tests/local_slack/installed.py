"""The `crows` console script, with a home of its own and nothing of the developer's environment."""

import asyncio
import json
import os
import sys
from pathlib import Path

import tomlkit

from tests.local_slack.processes import PATIENCE_SECONDS, kill, launch

SCRIPT = Path(sys.executable).with_name("crows")


class Installed:
    def __init__(self, folder):
        self.home = folder / "home"
        self.home.mkdir(mode=0o700)
        self._output = folder / "output"
        self._environ = {name: os.environ[name] for name in ("PATH", "PYTHONPATH") if name in os.environ}
        self._environ |= {"HOME": str(folder), "CROWS_HOME": str(self.home)}
        self._started = []

    def configure(self, **tables):
        file = self.home / "crows.toml"
        file.touch(mode=0o600)
        file.write_text(tomlkit.dumps(tomlkit.parse(file.read_text()).unwrap() | tables))

    @property
    def output(self):
        """What every `crows run` has printed."""
        return self._output.read_text() if self._output.exists() else ""

    @property
    def errors(self):
        """The lines of that which are errors, or are no part of the log, as a traceback is not."""
        lines = self.output.splitlines()
        return [line for line in lines if line[:1] != "{" or json.loads(line)["level"] not in ("info", "warning")]

    async def run(self):
        with self._output.open("a") as output:
            self._running = await self._launch("run", stdout=output)

    async def kill(self):
        await kill(self._running)

    async def stop(self):
        """As a supervisor does. Return the exit code."""
        self._running.terminate()
        return await asyncio.wait_for(self._running.wait(), PATIENCE_SECONDS)

    async def __call__(self, *arguments, typed=()):
        """Run a command to its end. Return its exit code and what it printed."""
        pipes = dict.fromkeys(("stdin", "stdout"), asyncio.subprocess.PIPE)
        process = await self._launch(*arguments, **pipes)
        lines = "".join(f"{line}\n" for line in typed).encode()
        printed, _ = await asyncio.wait_for(process.communicate(lines), PATIENCE_SECONDS)
        return process.returncode, printed.decode()

    async def close(self):
        for process in self._started:
            await kill(process)

    async def _launch(self, *arguments, **streams):
        self._started.append(await launch(SCRIPT, *arguments, env=self._environ, cwd=self.home, **streams))
        return self._started[-1]
