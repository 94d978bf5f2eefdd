import itertools
import time
from functools import cache

import pytest

from crows.domain.flock.avatar import draw_avatar
from crows.port import Post, Watch
from tests.conftest import open_nest
from tests.stages.discord import DiscordStage
from tests.standins.core import FLOCK, RecordingCore

draw_once = cache(draw_avatar)


@pytest.fixture
async def server():
    """The stage, with no adapter on it yet."""
    stage = DiscordStage()
    await stage.open()
    yield stage
    await stage.close()


@pytest.fixture
async def nest(tmp_path, caplog):
    async for opened in open_nest(tmp_path, "discord", caplog):
        yield opened


@pytest.fixture
def core(server, tmp_path):
    core = RecordingCore(tmp_path, "discord", server.settings)
    core.avatar = lambda crow: draw_once(crow.shape, crow.colour)
    return core


@pytest.fixture
async def stage(server, core):
    await server.attach(core)
    return server


@pytest.fixture
def post(server):
    keys = itertools.count()

    def build(view, speaker=FLOCK[0], **fields):
        defaults = {"key": f"p{next(keys)}", "channel": str(server.channel.id), "thread": None}
        return Post(speaker=speaker, view=view, **defaults | {"queued_at": time.time()} | fields)

    return build


@pytest.fixture
def watch(server, core):
    """Make a channel a nest from now on, in place of any earlier watch on it."""

    def add(channel=server.channel, **fields):
        defaults = {"name": "general", "direct": False, "since": time.time(), "threads": (), "cards": ()}
        others = [watch for watch in core.watches if watch.channel != str(channel.id)]
        core.watches = [*others, Watch(str(channel.id), **defaults | fields)]

    return add
