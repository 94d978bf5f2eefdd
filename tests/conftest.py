import gc
import logging
import os
import re
import shutil
import socket
import ssl

import certifi
import pytest
from hypothesis import settings

from tests.nest import Nest
from tests.shell import Shell, let_children_hear_signals
from tests.stages.discord import DiscordStage
from tests.stages.slack import SlackStage
from tests.stages.terminal import TerminalStage
from tests.standins.model import ModelServer
from tests.standins.provider import Provider
from tests.standins.web import Site

# Every step is synced to disk, which is a third of the tests' time where the disk is real.
if os.access("/dev/shm", os.W_OK) and shutil.disk_usage("/dev/shm").free > 1_000_000_000:
    os.environ.setdefault("PYTEST_DEBUG_TEMPROOT", "/dev/shm")


@pytest.fixture(scope="session", autouse=True)
def own_state_folder(tmp_path_factory):
    """crows notes outside each home how far its log has come."""
    os.environ["XDG_STATE_HOME"] = str(tmp_path_factory.mktemp("state"))


gc.set_threshold(20_000)  # as the command does
let_children_hear_signals()

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

STAGES = {"terminal": TerminalStage, "slack": SlackStage, "discord": DiscordStage}
LOOKED_UP = []


@pytest.hookimpl(wrapper=True)
def pytest_collection():
    """What is imported stays for the whole run, so the garbage collector need never look at it."""
    gc.disable()
    try:
        return (yield)
    finally:
        gc.freeze()
        gc.enable()


@pytest.fixture(scope="session", autouse=True)
def loopback_only(request, tmp_path_factory):
    """Unless the run is one that downloads, no other host is looked up, and no child process fetches a model."""
    if any(item.get_closest_marker(mark) for item in request.session.items for mark in ("real_model", "install")):
        return
    look_up = socket.getaddrinfo

    def look_up_loopback(host, *more, **named):
        if not re.fullmatch(r"localhost|127\.[\d.]+|::1|", name := os.fsdecode(host or "")):
            LOOKED_UP.append(name)
            raise socket.gaierror(socket.EAI_NONAME, "Tests reach loopback only")
        return look_up(host, *more, **named)

    socket.getaddrinfo, os.environ["HF_HUB_OFFLINE"] = look_up_loopback, "1"
    # Every HTTP client loads the certificates that it trusts, at 50 ms for all of them. On loopback none is used.
    first, footer, _ = certifi.contents().partition(ssl.PEM_FOOTER)
    (file := tmp_path_factory.mktemp("trust") / "one.pem").write_text(f"{first}{footer}\n")
    os.environ["SSL_CERT_FILE"] = str(file)


@pytest.hookimpl(tryfirst=True)
def pytest_runtest_setup():
    Provider.scripted.clear()
    LOOKED_UP.clear()


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call():
    """Fail a test that looks beyond loopback, or leaves a scripted answer unused and so is not what it describes."""
    outcome = yield  # raises if the test has failed already
    if LOOKED_UP:  # the product may have taken the refusal calmly
        pytest.fail(f"Tests reach loopback only, and this one looked up {LOOKED_UP[0]}.", pytrace=False)
    if faults := [fault for provider in Provider.scripted for fault in provider.find_script_faults()]:
        advice = "Script only what is asked for, or say what you mean with NeverAsked, asked_if or Always."
        pytest.fail("\n".join([*faults, advice]), pytrace=False)
    return outcome


async def open_nest(home, platform, caplog):
    nest = Nest(home, STAGES[platform]())
    await nest.open()
    yield nest
    await nest.close()
    # The loop survives a broken rule or job, so without this a test could pass over one.
    errors = [r for r in caplog.get_records("call") if r.name.startswith("crows") and r.levelno >= logging.ERROR]
    assert bool(errors) == getattr(nest, "expects_errors", False), caplog.text


@pytest.fixture
async def nest(tmp_path, caplog):
    """On Slack, which has threads, several people and guests."""
    async for opened in open_nest(tmp_path, "slack", caplog):
        yield opened


@pytest.fixture
async def site(nest):
    """A site that the nest's crows may read and search, although it is on loopback."""
    site = await Site().start()
    await nest.restart(web={"allow": [site.host], "searxng": site.url, "timeout_seconds": 5})
    await nest.command("nest grant web_search")
    nest.model.sortings = {1: {"owner": "Rook"}}
    yield site
    await site.close()


@pytest.fixture(params=["slack", "discord"])
async def chat_nest(request, tmp_path, caplog):
    async for opened in open_nest(tmp_path, request.param, caplog):
        yield opened


@pytest.fixture(params=list(STAGES))
async def any_nest(request, tmp_path, caplog):
    async for opened in open_nest(tmp_path, request.param, caplog):
        yield opened


@pytest.fixture
async def crows(tmp_path):
    shell = Shell(tmp_path, await ModelServer().start())
    yield shell
    await shell.close()
    await shell.model.close()
