"""crows as a whole process against the stand-ins, and what that process used."""

import asyncio
import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from pathlib import Path

from tests.standins.core import toml
from tests.standins.model import ModelServer
from tests.standins.slack import Slack
from tests.standins.slack.workspace import APP_TOKEN, BOT_TOKEN

THIS_CHECKOUT = (sys.executable, "-m", "crows")
OWNER = "U0000"

_ROOT = Path(__file__).parent.parent


@dataclass
class Run:
    home: Path
    process: subprocess.Popen[bytes]
    began: float = field(default_factory=time.perf_counter)
    done: int = 0
    """How many items it finished."""
    seconds: float = 0
    cpu_seconds: float = 0
    """In user and system mode, from its start to its exit, with every thread and child."""
    megabytes: float = 0

    async def wait(self) -> None:
        _, status, used = await asyncio.to_thread(os.wait4, self.process.pid, 0)
        self.process.returncode = os.waitstatus_to_exitcode(status)
        self.seconds, self.cpu_seconds = time.perf_counter() - self.began, used.ru_utime + used.ru_stime
        self.megabytes = used.ru_maxrss / (1024**2 if sys.platform == "darwin" else 1024)


def plain_list(size: int) -> str:
    return "\n".join(f"- Write a short note about topic number {number}" for number in range(size))


def _start(crows: Sequence[str], arguments: Sequence[str], home: Path, model: ModelServer, **streams: object) -> Run:
    environ = os.environ | {"OPENAI_BASE_URL": model.url, "OPENAI_API_KEY": model.key or "", "CROWS_MODEL": model.name}
    environ |= {"CROWS_HOME": str(home), "PYTHONPATH": str(_ROOT) if crows[0] == sys.executable else ""}
    return Run(home, subprocess.Popen([*crows, *arguments], env=environ, cwd=home, stdin=subprocess.DEVNULL, **streams))


async def give(model: ModelServer, size: int, settings: str = "", crows: Sequence[str] = THIS_CHECKOUT) -> Run:
    """Have `crows give` work a list of so many items, in a new home."""
    await model.start()
    with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryFile() as out:
        home = Path(folder)
        (home / "crows.toml").write_text(settings)
        (home / "list.md").write_text(plain_list(size))
        run = _start(crows, ["give", "list.md", "--yes", "--json"], home, model, stdout=out, stderr=subprocess.DEVNULL)
        await run.wait()
        out.seek(0)
        run.done = sum(item["state"] == "done" for item in json.load(out)["items"])
    await model.close()
    return run


@asynccontextmanager
async def serving(slack: Slack, model: ModelServer, crows: Sequence[str] = THIS_CHECKOUT) -> AsyncIterator[Run]:
    """`crows run` in a new home, connected to the Slack stand-in. What it used is known once the block is left."""
    await slack.start()
    await model.start()
    # The stand-in has no rate limits. Slack's own would allow about one post a second in each channel.
    settings = {"bot_token": BOT_TOKEN, "app_token": APP_TOKEN, "api_url": slack.api_url, "pace_seconds": 0}
    with tempfile.TemporaryDirectory() as folder:
        home = Path(folder)
        (home / "crows.toml").write_text(toml({"owners": [f"slack:{OWNER}"], "slack": settings}))
        run = _start(crows, ["run"], home, model, stdout=subprocess.DEVNULL)
        try:
            await asyncio.wait_for(slack.sockets.greeted.wait(), 60)
            yield run
        finally:
            run.process.terminate()
            await run.wait()
    await slack.stop()
    await model.close()
