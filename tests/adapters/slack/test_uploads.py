import pytest

from adapters.slack import uploads
from crows.port import Gone, Place, TryLater, Undeliverable, Unreachable, Upload
from tests.adapters.slack.posts import post
from tests.stages.stage import Received

FILE = Upload("totals.xlsx", b"PK totals")
COMPLETE = "files.completeUploadExternal"


@pytest.fixture
async def reply(adapter):
    return post("Not shown", thread=(await adapter.send(post("The list"))).message)


async def restart(stage, core):
    await stage.detach()
    return await stage.attach(core)


async def test_a_file_arrives_in_the_thread_under_its_crows_name_and_leaves_nothing_behind(stage, core, adapter, reply):
    stage.slack.fail("users.info", "internal_error")  # by which the app itself would pass for a guest
    file = Upload("<!channel> R&D é?a=1#.xlsx", bytes(2_000_000))
    assert await adapter.find_file(reply, file) is None
    receipt = await adapter.send_file(reply, file)
    await stage.finish(*stage.slack.sockets.envelopes)

    share = stage.message(receipt.message)
    assert stage.received() == [Received(file.name, file.data, "Quill", reply.thread)]
    assert (stage.workspace.uploads["FUP0"]["icon"], share.pinged) == (":black_nib:", [])
    assert receipt.link == share.extras["files"][0]["permalink"]
    assert (core.gestures, len(stage.transcript()), "xlsx" in str(core.store)) == ([], 1, False)
    assert await (await restart(stage, core)).find_file(reply, file) == receipt
    core.delivered.add((stage.channel, receipt.message))
    await restart(stage, core)
    assert "uploads" not in core.store


async def test_an_export_goes_under_the_first_crows_name(stage, adapter, reply):
    await adapter.upload(Place(platform="slack", channel=stage.channel, thread=reply.thread), "L1.csv", b"a,b")
    assert stage.received() == [Received("L1.csv", b"a,b", "Pica", reply.thread)]


@pytest.mark.parametrize(
    ("step", "fault"),
    [
        ("files.getUploadURLExternal", {"error": "internal_error", "accepted": True}),
        ("upload", {"status": 503}),
        (COMPLETE, {"error": "ratelimited", "status": 429, "retry_after": 7}),
        (COMPLETE, {"hang_up": True}),
        (COMPLETE, {"hang_up": True, "accepted": True}),
    ],
)
async def test_a_file_arrives_once_wherever_an_attempt_broke_off(stage, core, adapter, reply, step, fault):
    stage.workspace.scopes.remove("files:read")
    stage.slack.fail(step, **fault)
    with pytest.raises(TryLater) as caught:
        await adapter.send_file(reply, FILE)
    adapter = await restart(stage, core)
    receipt = await adapter.find_file(reply, FILE) or await adapter.send_file(reply, FILE)
    assert (len(stage.received()), caught.value.after) == (1, fault.get("retry_after"))
    assert stage.message(receipt.message).thread == reply.thread


async def test_a_slow_scan_is_waited_for_but_a_discarded_file_is_sent_afresh(stage, adapter, reply, monkeypatch):
    stage.slack.slow_scans = True
    unseen = await adapter.send_file(reply, FILE)
    assert (unseen.message, unseen.link) == ("FUP0", "https://nest.slack.example/files/U0CROWS/FUP0")
    assert await adapter.find_file(reply, FILE) == unseen

    slow, discarded = post("", thread=reply.thread), post("", thread=reply.thread)
    for one in (slow, discarded):
        stage.slack.fail(COMPLETE, "fatal_error", accepted=one is slow)
        with pytest.raises(TryLater):
            await adapter.send_file(one, FILE)
    del stage.workspace.uploads["FUP2"]["data"]
    for one in (slow, discarded):
        assert await adapter.find_file(one, FILE) is None
        with pytest.raises(TryLater, match="scanning"):
            await adapter.send_file(one, FILE)
    stage.slack.methods.share_uploads()
    monkeypatch.setattr(uploads, "SCAN_SECONDS", 0)
    assert [bool(await adapter.find_file(one, FILE)) for one in (slow, discarded)] == [True, False]
    await adapter.send_file(discarded, FILE)
    assert len(stage.received()) == 3


async def test_a_refused_file_names_the_cause_and_parks_nothing(stage, core, adapter, reply):
    async def refusal(file=FILE):
        with pytest.raises(Undeliverable) as caught:
            await adapter.send_file(reply, file)
        assert not isinstance(caught.value, Unreachable | Gone)
        return str(caught.value)

    stage.slack.fail("files.getUploadURLExternal", "file_upload_size_restricted")
    assert "larger than the workspace allows" in await refusal()
    stage.slack.fail("upload", status=413)
    assert "HTTP 413" in await refusal()
    stage.slack.fail(COMPLETE, "restricted_action")
    assert "restricted_action" in await refusal()
    stage.slack.fail(COMPLETE, "blocked_file_type")
    assert "no file of this type" in await refusal()
    assert "empty" in await refusal(Upload("a.txt", b""))
    for _ in range(5):
        stage.slack.fail("upload", hang_up=True)
    for _ in range(4):
        with pytest.raises(TryLater):
            await adapter.send_file(reply, FILE)
    assert "5 times" in await refusal()
    stage.forbid_uploads()
    assert "missing_scope" in await refusal()
    assert (stage.received(), core.recall("uploads")) == ([], None)


async def test_a_lost_thread_or_channel_is_reported_as_for_any_post(stage, adapter, reply):
    stage.slack.fail(COMPLETE, "internal_error")
    with pytest.raises(TryLater):
        await adapter.send_file(reply, FILE)
    await stage.delete_thread(stage.transcript()[0])
    assert await adapter.find_file(reply, FILE) is None
    with pytest.raises(Gone):
        await adapter.send_file(reply, FILE)
    await stage.close_channel()
    with pytest.raises(Unreachable):
        await adapter.send_file(post(""), FILE)
    assert stage.received() == []
