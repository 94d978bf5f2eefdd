"""The `crows` command, run as people run it."""

import asyncio
import json
import os
import sys
from dataclasses import dataclass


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
    """Runs the real command in a process of its own."""

    def __init__(self, home, model):
        self.home, self.model = home, model
        ours = ("OPENAI_", "CROWS_", "SLACK_", "DISCORD_", "PYTHONDONTWRITEBYTECODE")  # or each start compiles it all
        self.environ = {name: value for name, value in os.environ.items() if not name.startswith(ours)}
        self.environ |= {"CROWS_HOME": str(home), "OPENAI_BASE_URL": model.url, "CROWS_MODEL": "stand-in"}
        self._started = []

    async def start(self, *arguments, stdio=asyncio.subprocess.PIPE, preexec_fn=None, **environ):
        command = (sys.executable, "-m", "crows", *arguments)
        streams = dict.fromkeys(("stdin", "stdout", "stderr"), stdio) | {"preexec_fn": preexec_fn}
        self._started.append(await asyncio.create_subprocess_exec(*command, env=self.environ | environ, **streams))
        return self._started[-1]

    async def __call__(self, *arguments, stdin="", **environ):
        process = await self.start(*arguments, **environ)
        out, err = await asyncio.wait_for(process.communicate(stdin.encode()), 60)
        assert b"Traceback" not in err, err.decode()
        return Run(process.returncode, out.decode(), err.decode())

    async def close(self):
        for process in self._started:
            if process.returncode is None:
                process.kill()
                await process.wait()
