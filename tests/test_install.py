"""`make test-install`: crows works when it is installed away from its checkout."""

import asyncio
import json
import os
import subprocess
import sys

import pytest

from tests.reference import ROOT
from tests.standins.model import ModelServer

pytestmark = pytest.mark.install


@pytest.mark.parametrize("source", ["wheel", "git"])
async def test_give_works_outside_the_checkout(tmp_path, source):
    subprocess.run([sys.executable, "-m", "venv", tmp_path / "env"], check=True)
    requirement = f"git+{ROOT.as_uri()}"
    if source == "wheel":
        subprocess.run([sys.executable, "-m", "build", "--wheel", "--outdir", tmp_path, ROOT], check=True)
        [requirement] = tmp_path.glob("*.whl")
    subprocess.run([tmp_path / "env/bin/pip", "install", "--quiet", requirement], check=True)
    (tmp_path / "list.md").write_text("- write the invite\n- plan the week\n")
    model = await ModelServer().start()
    environ = os.environ | {"CROWS_HOME": str(tmp_path / "home"), "OPENAI_BASE_URL": model.url, "CROWS_MODEL": "any"}

    command = [tmp_path / "env/bin/crows", "give", "list.md", "--json"]
    run = await asyncio.to_thread(subprocess.run, command, cwd=tmp_path, env=environ, capture_output=True, check=True)
    await model.close()

    assert [item["state"] for item in json.loads(run.stdout)["items"]] == ["done", "done"]
