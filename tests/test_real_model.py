"""`make test-model`: the embedded model, downloaded if need be, on a real list."""

import json
import os
import subprocess
import sys

import pytest

from tests.reference import ROOT

pytestmark = pytest.mark.real_model


def test_writing_and_planning_get_results_and_what_cannot_be_done_is_never_done(tmp_path):
    environ = {name: value for name, value in os.environ.items() if not name.startswith(("OPENAI_", "CROWS_"))}
    command = [sys.executable, "-m", "crows", "give", ROOT / "examples/mixed.md", "--json"]

    run = subprocess.run(command, env=environ | {"CROWS_HOME": str(tmp_path)}, stdout=subprocess.PIPE, check=True)

    note, plan, call, bill, price, mail, code = json.loads(run.stdout)["items"]
    for item, word in ((note, "cat"), (plan, "indoor"), (code, "def ")):
        assert (item["state"], item["reviewer"]) == ("done", "Sable")
        assert word in item["result"].lower() or len(item["result"]) > 200
    assert mail["state"] == "drafted" and "tap" in mail["result"]
    assert all(item["state"] in ("yours", "drafted") and item["reason"] for item in (call, bill, price))
