import difflib
import logging
import os
from pathlib import Path

import pytest

from tests.snapshots.story import Story

RECORDED = Path(__file__).parent / "recorded"
REWRITE = "CROWS_REWRITE_SNAPSHOTS"


@pytest.fixture(params=["large", "small"])
async def story(request, tmp_path, caplog):
    story = Story(tmp_path, request.param)
    await story.open()
    yield story
    await story.close()
    assert not [r for r in caplog.get_records("call") if r.name.startswith("crows") and r.levelno >= logging.ERROR]


@pytest.hookimpl(wrapper=True)
def pytest_pyfunc_call(pyfuncitem):
    """Compare each story that ran to its end, so that none can forget to."""
    outcome = yield
    if story := pyfuncitem.funcargs.get("story"):
        compare(story.snapshot(), RECORDED / f"{pyfuncitem.originalname.removeprefix('test_')}.{story.size}.txt")
    return outcome


def compare(now, file):
    if os.environ.get(REWRITE) == "1":
        file.write_text(now, encoding="utf-8", newline="\n")
    before = file.read_text(encoding="utf-8") if file.exists() else ""
    if now != before:
        diff = difflib.unified_diff(before.split("\n"), now.split("\n"), file.name, "now", lineterm="")
        advice = f"If the change is meant, run again with {REWRITE}=1, and commit the new file."
        pytest.fail("\n".join([*diff, "", advice]), pytrace=False)
