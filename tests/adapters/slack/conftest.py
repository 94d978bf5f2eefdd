import pytest

from tests.stages.slack import SlackStage
from tests.standins.core import RecordingCore


@pytest.fixture
async def stage():
    stage = SlackStage()
    await stage.open()
    yield stage
    await stage.close()


@pytest.fixture
def core_with(stage, tmp_path):
    return lambda **changes: RecordingCore(tmp_path, "slack", stage.settings | changes)


@pytest.fixture
async def core(stage, core_with):
    core = core_with()
    await stage.attach(core)
    return core


@pytest.fixture
def adapter(stage, core):
    return stage.adapter
