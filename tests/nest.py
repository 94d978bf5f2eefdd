"""A whole installation, seen from one nest: people act on a stage, and the transcript is read back."""

import asyncio
import time
from contextlib import AsyncExitStack
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest
import yaml

from crows.app import REGISTRY, App
from crows.clock import Clock
from crows.domain.items.item import Item
from crows.engine.loop import Loop
from crows.errors import CrowsError
from tests.standins.core import toml
from tests.standins.embeddings import Meanings
from tests.standins.model import ModelServer
from tests.standins.smtp import MailServer

PATIENCE = 60


class MovedClock(Clock):
    """It stands still until a test moves it, and nothing waits on it."""

    def __init__(self):
        now = time.time()
        # Caps and warnings start afresh at midnight UTC, which a test that waits a few minutes must not meet by chance.
        self.time = min(now, now - now % 86_400 + 86_400 - 15 * 60)
        self.naps = []
        self.naps_pass = False

    def now(self):
        return self.time

    async def sleep(self, seconds):
        self.naps.append(seconds)
        self.time += seconds * self.naps_pass
        await asyncio.sleep(0)


@cache
def _empty_database():
    with TemporaryDirectory() as folder:
        Loop(path := Path(folder, "crows.db"), REGISTRY, Clock()).close()
        return path.read_bytes()


def start_with_empty_database(home):
    """Copy one that is already migrated, which is ten times quicker. The tests of the command still make their own."""
    if not (path := home / "crows.db").exists():
        path.touch(mode=0o600)
        path.write_bytes(_empty_database())


class Nest:
    """ada is the owner. After each action the flock works until it has nothing left to do, unless told not to wait."""

    def __init__(self, home, stage):
        self.home = home
        self.stage = stage
        self.clock = MovedClock()
        self.model = ModelServer()
        self.smtp = MailServer()
        self.settings = {}
        self.environ = {}
        self.app = self.weights = self.features = None
        self.embedder = Meanings()

    async def open(self):
        start_with_empty_database(self.home)
        await self.model.start()
        await self.smtp.start()
        await self.stage.open()
        self.environ = {"OPENAI_BASE_URL": self.model.url, "CROWS_MODEL": "stand-in"}
        self.settings = {
            "owners": [f"{self.stage.platform}:{self.stage.id_of('ada')}"],
            "room": {"banter": "off"},
            "smtp": self.smtp.settings,
            self.stage.platform: self.stage.settings,
        }
        await self.start()

    async def close(self):
        await self.kill()
        await self.stage.close()
        await self.smtp.close()
        await self.model.close()

    async def start(self, wait=True):
        (self.home / "crows.toml").write_text(toml(self.settings))
        self.app = App(self.home, self.environ, self.clock, self.embedder, self.features)
        self._running = AsyncExitStack()
        self._running.push_async_callback(self.app.close)
        await self.app.start(self.weights)
        self.adapter = await self.stage.attach(self.app.core(self.stage.platform))
        self._running.push_async_callback(self.stage.detach)
        self._tasks = await self._running.enter_async_context(self.app.working({self.stage.platform: self.adapter}))
        if wait:
            await self.settle()

    async def kill(self):
        if self.app is not None:
            self.app = None
            await self._running.aclose()

    async def restart(self, **settings):
        await self.kill()
        self.settings |= settings
        await self.start()

    async def crash(self, action, at, committed):
        """Die at the next input of this type, just before its commit or just after. Nobody hears how it went."""
        loop = self.app.loop
        commit = loop._commit

        def commit_or_die():
            if (waiting := loop._waiting) and not loop.broken and at in (event.type_name() for event, *_ in waiting):
                if committed:
                    loop._waiting = [(event, when, asyncio.Future()) for event, when, _ in waiting]
                    commit()
                loop.broken, loop._waiting = CrowsError("killed"), waiting
            commit()

        loop._commit = commit_or_die
        with pytest.raises(CrowsError, match="killed"):
            await action()
        await self.kill()

    async def until(self, condition):
        await asyncio.wait_for(self.app.loop.until(condition), PATIENCE)

    async def settle(self):
        await self.until(lambda: not self.app.busy)
        if self.app.loop.broken:
            raise self.app.loop.broken
        assert not any(task.done() for task in self._tasks)

    @property
    def posting(self):
        return bool(self.app.db.rows("select 1 from posts where state = 'waiting' and not held"))

    async def wait(self, minutes=0, seconds=0):
        self.clock.time += minutes * 60 + seconds
        await self.app.sweep()
        await self.app.beat()
        await self.settle()

    async def wait_for_model(self, most=60):
        """Let time pass for as long as work waits for a provider."""
        for _ in range(most):
            if not self.app.is_waiting:
                return
            await self.wait(seconds=10)
        raise AssertionError("work is still waiting for the model")

    async def use(self, provider, **settings):
        """Go on with another provider, given only its address, key and name. Naps now take time, as it counts it."""
        await self.kill()
        await self.model.close()
        self.model, self.clock.naps_pass = await provider.start(), True
        provider.now = self.clock.now
        self.environ = {"OPENAI_BASE_URL": provider.url, "CROWS_MODEL": provider.name}
        self.environ |= {"OPENAI_API_KEY": provider.key} if provider.key else {}
        await self.restart(**settings)
        return provider

    async def _act(self, action, wait):
        outcome = await action
        if wait:
            await self.settle()
        return outcome

    async def give(self, text, by="ada", wait=True):
        await self._act(self.stage.give(by, text), wait)

    async def command(self, text, by="ada", wait=True):
        await self._act(self.stage.command(by, text), wait)

    async def say(self, text, by="ada", thread=None, wait=True):
        return await self._act(self.stage.say(by, text, thread), wait)

    async def reply(self, text, by="ada", wait=True):
        """In the thread of the newest board."""
        return await self.say(text, by, self.board.id, wait)

    async def press(self, seen, label, by="ada", wait=True):
        await self._act(self.stage.press(by, seen, label), wait)

    async def react(self, seen, emoji, by="ada"):
        await self._act(self.stage.react(by, seen, emoji), True)

    def write_crow(self, name, **fields):
        (self.home / "flock").mkdir(exist_ok=True)
        (self.home / f"flock/{name.lower()}.yaml").write_text(yaml.safe_dump({"name": name, **fields}))

    async def grant_mail(self):
        await self.command("nest grant send_mail")

    @property
    def transcript(self):
        return self.stage.transcript()

    def posts(self, words="", by=None):
        return [seen for seen in self.transcript if words in seen.text and by in (None, seen.speaker)]

    def post(self, words, by=None):
        found = self.posts(words, by)
        assert len(found) == 1, f"{len(found)} posts hold {words!r}:\n" + "\n---\n".join(
            s.text for s in self.transcript
        )
        return found[0]

    @property
    def board(self):
        return self.posts("List L", by="Pica")[-1]

    @property
    def report(self):
        return self.posts("Report on", by="Pica")[-1]

    def card(self, code):
        return self.post(f"{code} · ")

    def told(self, person="ada"):
        """The last thing that only this person saw."""
        return self.stage.told(person)[-1]

    def item(self, number, todo=None):
        return self.app.db.first(Item, "where number = ? and list = coalesce(?, list) order by list desc", number, todo)

    @property
    def states(self):
        return self.app.db.column("select state from items where list = (select max(id) from lists) order by number")
