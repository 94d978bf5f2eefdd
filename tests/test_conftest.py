"""What conftest.py does for every test, seen from a run of pytest of its own."""

import re
import signal
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[1]
SAMPLES = """
import signal
import socket
import subprocess
import sys
from contextlib import suppress

from tests.standins.model import Always, ModelServer, NeverAsked, say


async def test_used(nest):
    nest.model.queue("Rook", say("Tea."), NeverAsked(say("Coffee.")))
    nest.model.queue("Quill", Always(say("Cocoa.")))
    for crow in ("Rook", "Quill", "Quill"):
        await nest.say(f"@{crow} what shall I drink?")
    assert len(nest.posts("Cocoa.")) == 2


async def test_left_in_a_nest(nest):
    nest.model.queue("Rook", say("Tea."), task="drinks")


async def test_left_in_a_shell(crows):
    crows.model.queue("Rook", say("Tea."), say("Tea."))


def test_left_in_a_server_of_its_own():
    ModelServer().queue("Rook", Always(say("Tea.")))


async def test_reached(nest):
    nest.model.queue("Rook", NeverAsked(say("Tea.")))
    await nest.say("@Rook what shall I drink?")


async def test_failed_already(nest):
    nest.model.queue("Rook", say("Tea."))
    raise ValueError("its own fault")


def test_beyond_loopback():
    assert socket.getaddrinfo.__name__ == "look_up_loopback"
    with suppress(OSError):
        socket.getaddrinfo("example.invalid", 443)


def test_signals():
    ask = "import signal; print(signal.SIG_IGN in map(signal.getsignal, (signal.SIGINT, signal.SIGHUP)))"
    assert subprocess.check_output([sys.executable, "-c", ask], text=True) == "False\\n"
    signal.raise_signal(signal.SIGINT)  # which the run itself still ignores
"""


def as_with_nohup_in_the_background():
    for ending in (signal.SIGINT, signal.SIGHUP):
        signal.signal(ending, signal.SIG_IGN)


def test_an_unused_answer_fails_its_test_and_children_hear_signals_that_the_run_ignores(tmp_path):
    (tmp_path / "pytest.ini").write_text("[pytest]\nasyncio_mode = auto")
    (tmp_path / "test_samples.py").write_text(SAMPLES)
    options = "-p", "tests.conftest", "-rA", "-vv", "--tb=no", "--basetemp", tmp_path / "temp"

    run = subprocess.run(
        [sys.executable, "-m", "pytest", *options, tmp_path],
        cwd=ROOT,
        capture_output=True,
        text=True,
        timeout=120,
        preexec_fn=as_with_nohup_in_the_background,
    )

    tea = "Move(name='say', fields={'text': 'Tea.', 'promise': '', 'corrects': False})"
    unused = "Failed: No call used the answer scripted for Rook"
    assert re.findall(r"^(?:PASSED|FAILED|ERROR) \S*::test_(\w+)(?: - (.*))?", run.stdout, re.M) == [
        ("used", ""),
        ("signals", ""),
        ("left_in_a_nest", f"{unused} on 'drinks': {tea}"),
        ("left_in_a_shell", f"{unused}: {tea} (2 times)"),
        ("left_in_a_server_of_its_own", f"{unused}: Always(answer={tea})"),
        ("reached", f"Failed: A call reached the answer scripted for Rook: NeverAsked(answer={tea})"),
        ("failed_already", "ValueError: its own fault"),
        ("beyond_loopback", "Failed: Tests reach loopback only, and this one looked up example.invalid."),
    ], run.stdout + run.stderr
