import asyncio
import os
import runpy
import time

import psutil
import pytest

from crows.documents import child
from crows.documents.child import in_child
from crows.documents.document import Unreadable
from crows.errors import CrowsError


async def run(folder, code):
    """Run code in a child, and return what it calls `result`."""
    script = folder / "script.py"
    script.write_text(code)
    return await in_child(eval, f"__import__('{runpy.__name__}').run_path({str(script)!r}).get('result')", {})


async def test_a_child_has_no_secrets_and_gives_back_a_large_result_whatever_it_prints(tmp_path, monkeypatch):
    monkeypatch.setenv("SLACK_BOT_TOKEN", "xoxb-secret")

    pid, names, data = await run(tmp_path, "import os; print(1); result = os.getpid(), [*os.environ], bytes(10**7)")

    assert pid != os.getpid() and "SLACK_BOT_TOKEN" not in names and data == bytes(10**7)


@pytest.mark.parametrize(
    ("code", "kind", "cause"),
    [
        ("from crows.errors import CrowsError; raise CrowsError('No rows.')", CrowsError, "^No rows.$"),
        ("open('/no/such/file')", Unreadable, r"^[^/]*\(FileNotFoundError\)"),
        ("import os; os._exit(3)", Unreadable, "crashed"),
        ("from crows.documents.worker import allow\nallow(0.01)\nwhile True: pass", Unreadable, "far too long"),
        ("import time; held = b'x' * 70_000_000; time.sleep(60)", Unreadable, "MB of memory"),
    ],
)
async def test_what_ends_a_child_is_named(tmp_path, monkeypatch, code, kind, cause):
    monkeypatch.setattr(child, "MOST_MEMORY", 60_000_000)

    with pytest.raises(CrowsError, match=cause) as raised:
        await run(tmp_path, code)

    assert raised.type is kind


async def test_only_so_many_run_at_once_and_none_outlives_a_cancel_or_a_time_out(monkeypatch):
    before = set(psutil.Process().children())

    async def until_there_are(count):
        async with asyncio.timeout(30):
            while len(set(psutil.Process().children()) - before) != count:
                await asyncio.sleep(0.01)

    calls = [asyncio.create_task(in_child(time.sleep, 60)) for _ in range(child.AT_ONCE + 2)]
    await until_there_are(child.AT_ONCE)
    for call in calls:
        call.cancel()
    await until_there_are(0)

    monkeypatch.setattr(child, "MOST_SECONDS", 0)
    with pytest.raises(Unreadable, match="more than 0 s"):
        await in_child(time.sleep, 60)
    await until_there_are(0)
