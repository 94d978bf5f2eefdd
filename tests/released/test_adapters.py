"""An adapter that was written against a released `crows.port` runs unchanged."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

import crows.app

RELEASE = "8adbe3c"
ROOT = Path(__file__).parents[2]
# A warning is put down to the module that caused it, which for a moved name is the adapter that imports it.
STRICTLY = r"""
import runpy, warnings
warnings.filterwarnings("error", category=DeprecationWarning, module=r"(crows|adapters)(\.|$)")
warnings.filterwarnings("error", category=DeprecationWarning, message=r".*\bcrows\b")
runpy.run_module("tests.released.adapter_story", run_name="__main__")
"""


@pytest.fixture
def released(tmp_path):
    """A folder that holds the release's `adapters` package, and nothing else."""
    try:
        archive = subprocess.run(["git", "-C", ROOT, "archive", RELEASE, "adapters"], capture_output=True, check=True)
    except (FileNotFoundError, subprocess.CalledProcessError):
        pytest.skip(f"the commit {RELEASE} is not here, as in an sdist or a shallow clone")
    (folder := tmp_path / "released").mkdir()
    subprocess.run(["tar", "-x", "-f", "-", "-C", folder], input=archive.stdout, check=True)
    return folder


def test_the_released_adapters_work_a_list_with_a_card_and_post_on_x(released, tmp_path):
    environ = os.environ | {"PYTHONPATH": os.pathsep.join([str(released), str(ROOT)])}
    environ.pop("PYTHONDONTWRITEBYTECODE", None)  # or it compiles everything that it imports

    command = [sys.executable, "-c", STRICTLY, tmp_path]
    run = subprocess.run(command, cwd=released, env=environ, capture_output=True, text=True, timeout=120)

    # The loop survives a broken rule, job or post, and only logs it.
    assert run.returncode == 0 and "logged crows" not in run.stderr and "logged adapters" not in run.stderr, run.stderr
    outcome = json.loads(run.stdout)
    assert {Path(file).relative_to(released).parts[1] for file in outcome["files"]} == {
        "discord",
        "slack",
        "terminal",
        "x",
    }
    assert Path(outcome["core"]).samefile(crows.app.__file__)
    worked = {"asked": ["done", "asking"], "ended": ["done", "done"], "mailed": ["sam@example.com"], "reported": True}
    assert [outcome[platform] for platform in ("slack", "discord", "terminal")] == [worked] * 3
    assert outcome["x"] == ["We open today."]
