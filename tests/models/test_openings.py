"""The embedded model reads each prompt's instructions and examples once, and keeps none of people's words."""

import asyncio

import httpx
import pytest

from crows.clock import Clock
from crows.models.compatible import CompatibleModel
from crows.models.embedded import server
from crows.models.messages import says
from crows.models.model import Options
from crows.models.profile import Profile
from crows.settings import Embedded
from tests.standins.slots import Slots


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setattr(server, "cache_folder", lambda: tmp_path)
    (tmp_path / "model.gguf").write_text("weights")
    (tmp_path / "prompts").mkdir()
    return tmp_path / "prompts"


async def run(folder, *systems, **settings):
    """Start the model anew, ask it once under each of these instructions, and return what it had to read."""
    embedded = server.EmbeddedServer(folder.parent / "model.gguf", Embedded(**settings), folder.parent / "log")
    slots = await Slots(folder, settings.get("slots", 1)).start()

    async def url():
        return f"http://{slots.host}/v1"

    embedded.url = url
    async with httpx.AsyncClient(trust_env=False, verify=False) as http:
        model, options = CompatibleModel(Profile(name="small"), http, Clock(), embedded), Options(0, 9, standing=1)
        asked = (model.request([says("system", system), says("user", "my secret")], (), options) for system in systems)
        assert {answer.message.text for answer in await asyncio.gather(*asked)} == {"Yes."}
    await slots.close()
    return slots.read


async def test_an_opening_is_read_once_in_a_run_and_never_in_the_next(folder):
    first = await run(folder, "Sort it", "Judge it", "Sort it")

    assert first.count("Sort it") == first.count("Judge it") == 1
    assert await run(folder, "Judge it", "Sort it") == "my secret" * 2
    assert not any("secret" in file.read_text() for file in folder.iterdir())


@pytest.mark.parametrize("spoilt", ["damaged", "saved with one slot"])
async def test_an_opening_that_cannot_be_loaded_is_read_again_by_one_slot(folder, spoilt):
    await run(folder, "Sort it", slots=4 if spoilt == "damaged" else 1)
    for file in folder.iterdir() if spoilt == "damaged" else ():
        file.write_text("half a fi")

    assert (await run(folder, *["Sort it"] * 4, slots=4)).count("Sort it") == 1
    assert "Sort it" not in await run(folder, "Sort it", slots=4)


async def test_the_folder_keeps_to_its_size(folder):
    await run(folder, *(f"Rule {number}" for number in range(9)), cache_bytes=100)

    assert 0 < sum(file.stat().st_size for file in folder.iterdir()) <= 100


async def test_the_model_answers_where_nothing_can_be_saved(folder):
    folder.rmdir()

    assert "Sort it" in await run(folder, "Sort it", "Judge it")
