"""Every module of a release still imports under the path that it had there."""

import subprocess
import sys
from pathlib import Path

RELEASED = Path(__file__).with_name("released_modules.txt").read_text().split()


def python(code):
    return subprocess.run([sys.executable, "-W", "always", "-c", code], capture_output=True, text=True)


def test_every_released_module_imports():
    run = python("\n".join(f"import {name}" for name in RELEASED))

    assert run.returncode == 0 and len(RELEASED) > 200, run.stderr[-2000:]


def test_an_old_path_gives_the_very_same_module_and_warns_at_the_line_that_used_it():
    run = python(
        "import crows.features.vault.events as new\n"
        "from crows.events.vault import Signed\n"
        "from crows.flock import roster\n"
        "import crows.events.vault\n"
        "assert crows.events.vault is new and Signed is new.Signed and roster.__name__ == 'crows.domain.flock.roster'"
    )

    assert run.returncode == 0, run.stderr
    assert "<string>:2: DeprecationWarning: crows.events.vault has moved to crows.features.vault.events." in run.stderr


def test_every_name_that_a_release_offered_still_imports():
    offered = Path(__file__).with_name("released_names.txt").read_text()

    run = python(f"{offered}import crows.events.work\nassert not hasattr(crows.events.work, 'Debated')")

    assert run.returncode == 0 and "crows.events.room.Debated has moved" in run.stderr, run.stderr
