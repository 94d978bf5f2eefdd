import asyncio

import aiohttp
import pytest
from yarl import URL

from adapters.slack import backfill, downloads, inbound
from adapters.slack.downloads import is_slacks
from crows.port import Attachment
from tests.adapters.brought import brought
from tests.adapters.slack.posts import watch

PAGE = b"<!DOCTYPE html><html><body>buy milk</body></html>"


def faults(core):
    return [file.fault for gesture in core.gestures for file in gesture.files]


@pytest.fixture
def taken(core):
    """The core keeps documents, and these are the ones that it was given."""
    taken = {}

    async def take_file(name, data):
        taken[name] = data
        return Attachment(name=name, text="read")

    core.take_file, core.document_bytes = take_file, 25_000_000
    return taken


async def test_every_way_in_gives_the_core_a_files_bytes(stage, core, taken):
    files = {"lease.pdf": b"%PDF" + bytes(24_999_996), "cat.png": b"\x89PNG", "a.html": PAGE, "empty.txt": b""}
    await stage.attach_files("ada", "@crows read these", files)
    await stage.give_by_form("ada", "read these", [stage.slack.upload(name, b"PK") for name in ("a.docx", "b.xlsx")])
    message = stage.message(await stage.attach_files("bo", "", {"c.pdf": b"%PDF"}))
    await stage.finish(stage.slack.shortcut("U0ADA", message))
    assert taken == files | {"a.docx": b"PK", "b.xlsx": b"PK", "c.pdf": b"%PDF"}
    names = [[file.name for file in gesture.files] for gesture in core.gestures]
    assert names == [list(files), ["a.docx", "b.xlsx"], [], ["c.pdf"]]


async def test_a_file_past_the_limit_is_refused_by_its_stated_size_or_else_cut_short(stage, core, taken):
    core.document_bytes = 1_000
    honest, unsized = (stage.slack.upload(name, b"a" * 50_000) for name in ("big.txt", "unsized.txt"))
    del unsized["size"]
    await stage.say("ada", "@crows read these", files=[honest, unsized])
    assert (stage.slack.downloads, len(taken["unsized.txt"])) == ([unsized["id"]], 1_001)
    assert (core.gestures[0].text, faults(core)[0]) == ("read these", "It is over 1,000 bytes (limits.document_bytes).")


async def test_a_stub_is_looked_up_and_a_guests_file_is_left_alone(stage, core):
    stub = {"id": stage.slack.upload("a.txt", b"buy milk")["id"], "file_access": "check_file_info"}
    for person in ("ada", "gus"):
        await stage.say(person, "@crows", files=[stub])
    assert [brought(gesture) for gesture in core.gestures] == ["buy milk", ""]


async def test_a_web_page_is_told_from_slacks_sign_in_page(stage, core):
    page, tasks = (stage.slack.upload(name, PAGE) for name in ("a.html", "todo.txt"))
    canvas = stage.slack.canvas("Plan", "")
    await stage.say("ada", "@crows", files=[page, canvas, tasks, page])
    assert [file.text for file in core.gestures.pop().files] == [PAGE.decode(), "# Plan\n", PAGE.decode()]
    stage.slack.fail("download", location="/?redir=%2Ffiles%2FF0")
    await stage.say("ada", "@crows", files=[page])
    stage.workspace.scopes.remove("files:read")
    await stage.say("ada", "@crows", files=[page, canvas, tasks])
    assert ["files:read" in fault for fault in faults(core)] == [True] * 4


async def test_a_file_that_cannot_be_had_goes_to_the_core_with_its_cause(stage, core, monkeypatch):
    gone, elsewhere, broken = (stage.slack.upload(name, b"buy milk") for name in "abc")
    del stage.workspace.files[gone["id"]], elsewhere["url_private_download"]
    elsewhere["url_private"] = elsewhere["url_private"].replace("127.0.0.1", "localhost")
    for file in (gone, elsewhere, {"id": "F0HIDDEN", "mode": "hidden_by_limit"}):
        await stage.say("ada", "@crows", files=[file])
    stage.slack.fail("download", status=502, body="Bad gateway")
    await stage.say("ada", "@crows", files=[broken])
    assert (stage.slack.downloads, stage.told("ada")) == ([gone["id"], broken["id"]], [])
    monkeypatch.setattr(downloads, "TRANSFER", aiohttp.ClientTimeout(sock_read=0.01))
    stage.slack.gates["download"] = gate = asyncio.Event()
    await stage.say("ada", "@crows", files=[broken])
    gate.set()
    causes = ["no longer in Slack", "not stored in Slack", "file_not_found", "did not send", "too long"]
    assert [cause in fault for cause, fault in zip(causes, faults(core), strict=True)] == [True] * 5


@pytest.mark.parametrize(
    ("url", "trusted"),
    [
        ("https://files.slack.com/a", True),
        ("http://127.0.0.1:8000/files/a", True),
        ("http://127.0.0.1:8001/files/a", False),
        ("http://files.slack.com/a", False),
        ("https://notslack.com/a", False),
        ("https://files.slack.com.example/a", False),
        ("https://files.slack.com@docs.example/a", False),
        ("", False),
    ],
)
def test_the_token_is_for_slacks_hosts_only(url, trusted):
    assert is_slacks(URL(url), URL("http://127.0.0.1:8000/api/")) is trusted


async def test_a_slow_download_holds_up_no_stop_and_is_made_once_however_often_slack_delivers_it(stage, core):
    stage.slack.gates["download"] = gate = asyncio.Event()
    _, [slow] = stage.slack.write("U0ADA", stage.channel, "<@U0CROWS>", files=[stage.slack.upload("a", b"buy milk")])
    stage.slack.sockets.deliver(slow)
    await stage.command("bo", "stop")
    assert (slow.ack.is_set(), len(core.gestures)) == (False, 1)
    gate.set()
    await stage.finish(slow)
    stage.slack.sockets.deliver(slow)
    await stage.finish(slow)
    assert ([brought(gesture) for gesture in core.gestures[1:]], stage.slack.downloads) == (["buy milk"], ["F0"])


async def test_a_download_cut_off_by_a_restart_is_made_again_behind_a_missed_stop(stage, core, monkeypatch):
    monkeypatch.setattr(backfill, "DOWNLOAD_HEAD_START_SECONDS", 0.01)
    core.watches, stage.slack.gates["download"] = [watch()], (gate := asyncio.Event())
    stage.slack.write("U0ADA", stage.channel, "<@U0CROWS> read", files=[stage.slack.upload("a", b"buy milk")])
    await stage.say("bo", "hello")
    await stage.detach()
    await stage.say("bo", "@crows stop")
    record = core.submit
    core.submit = lambda gesture: gate.set() or record(gesture)
    await stage.attach(core)
    assert [(said.text, brought(said)) for said in core.gestures] == [("hello", ""), ("stop", ""), ("read", "buy milk")]


async def test_a_form_or_shortcut_that_slack_will_not_wait_for_is_taken_once_or_explained(stage, core, monkeypatch):
    monkeypatch.setattr(inbound, "ANSWER_SECONDS", 0.01)
    slack, message = stage.slack, stage.message(await stage.attach_files("cy", "", {"c.txt": b"buy tea"}))
    for person in ("ada", "bo"):
        await stage.command(person, "")
    core.gestures.clear()
    slack.gates["download"] = gate = asyncio.Event()
    tasks, junk = slack.upload("a.txt", b"buy milk"), slack.upload("b.bin", b"\x89\0\0\0")
    forms = [slack.submit(user, None, [file]) for user, file in [("U0ADA", tasks), ("U0ADA", tasks), ("U0BO", junk)]]
    for envelope in (*forms, slack.shortcut("U0CY", message)):
        await envelope.acked()
    assert (["still reading" in form.answer["errors"]["files"] for form in forms], core.gestures) == ([True] * 3, [])
    gate.set()
    await stage.finish()
    await stage.finish()  # for the reply that the reading led to
    assert (sorted(map(brought, core.gestures)), len(slack.downloads)) == (["buy milk", "buy tea"], 3)
    assert stage.told("ada") == [] and "b.bin" in stage.told("bo")[0] and "still reading" in stage.told("cy")[0]
