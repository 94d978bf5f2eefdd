import pytest

from crows.port import Note, Place, TryLater, Undeliverable, Unreachable, Upload
from tests.stages.stage import Received
from tests.standins.core import FLOCK

NOTE = Note(text="@everyone the upload was refused")
SHEET = Upload("totals.xlsx", b"PK one")


async def test_a_file_arrives_under_its_crows_name_in_a_thread_in_a_dm_and_without_a_webhook(stage, core, post):
    asked = await stage.say("ada", "total this")
    direct = await stage.adapter.open_direct(stage.id_of("ada"))

    receipt = await stage.adapter.send_file(post(NOTE, FLOCK[1], thread=asked, ping=core.gestures[0].person), SHEET)
    await stage.adapter.send_file(post(NOTE, FLOCK[1], channel=direct.channel), SHEET)
    await stage.deny("manage_webhooks")
    await stage.adapter.send_file(post(NOTE, FLOCK[2], thread=asked), Upload("Q3\n(final).csv", b"a,b"))

    assert stage.received() == [
        Received("totals.xlsx", b"PK one", "Quill", asked),
        Received("totals.xlsx", b"PK one", "Quill", None),
        Received("Q3_final.csv", b"a,b", "Rook", asked),
    ]
    assert receipt.link == f"https://discord.com/channels/{stage.guild.id}/{asked}/{receipt.message}"
    sent = stage.stored(receipt.message)
    spoken = stage.stored((await stage.adapter.send(post(NOTE, FLOCK[1]))).message)
    assert sent.webhook_id == spoken.webhook_id and stage.transcript()[0].avatar
    stage.backend.delete_message(spoken.channel_id, spoken.id)
    assert (bool(sent.webhook_id), sent.content, sent.ping_user_ids, stage.transcript()) == (True, "", [], [])


@pytest.mark.parametrize("denied", [(), ("manage_webhooks",)])
async def test_a_file_that_arrived_despite_a_fault_is_found_after_a_restart_and_its_namesake_is_not(
    stage, core, post, denied
):
    await stage.deny(*denied)
    asked = await stage.say("ada", "total this")
    first, second, namesake = post(NOTE, thread=asked), post(NOTE, thread=asked), Upload(SHEET.name, b"PK two")
    assert await stage.adapter.find_file(first, SHEET) is None

    stage.fail_next_post(502, accepted=True)
    with pytest.raises(TryLater):
        await stage.adapter.send_file(first, SHEET)
    await stage.detach()
    await stage.attach(core)
    found = await stage.adapter.find_file(first, SHEET)

    assert stage.stored(found.message).attachments[0]["filename"] == SHEET.name and found.message in found.link
    assert await stage.adapter.find_file(second, namesake) is None
    await stage.adapter.send_file(second, namesake)
    assert [file.data for file in stage.received()] == [b"PK one", b"PK two"]


async def test_a_file_is_whole_when_its_webhook_has_to_be_made_again(stage, post):
    await stage.adapter.send_file(post(NOTE), SHEET)
    stage.backend.delete_webhook(next(iter(stage.backend.webhooks)))

    await stage.adapter.send_file(post(NOTE), SHEET)

    assert stage.received()[-1] == Received(SHEET.name, SHEET.data, "Pica")


async def test_a_refused_file_has_its_cause_and_leaves_the_nest_in_reach(stage, post):
    async def refusal(sending):
        with pytest.raises(Undeliverable) as refused:
            await sending
        assert not isinstance(refused.value, Unreachable)
        return str(refused.value)

    huge, here = Upload("a.bin", bytes((10 << 20) + 1)), Place(platform="discord", channel=str(stage.channel.id))
    assert "10 MiB" in await refusal(stage.adapter.send_file(post(NOTE), huge))
    assert "10 MiB" in await refusal(stage.adapter.upload(here, huge.name, huge.data))
    stage.server.upload_limit = 10
    assert "upload limit" in await refusal(stage.adapter.send_file(post(NOTE), SHEET))
    await stage.deny("attach_files")
    assert "Attach Files" in await refusal(stage.adapter.send_file(post(NOTE), SHEET))

    await stage.adapter.send(post(Note(text="no file")))
    assert (stage.received(), [seen.text for seen in stage.transcript()]) == ([], ["no file"])


@pytest.mark.parametrize("denied", [(), ("send_messages", "send_messages_in_threads"), ("manage_webhooks",)])
async def test_an_export_goes_under_the_first_crows_name_by_whatever_way_is_open(nest, denied):
    await nest.stage.deny(*denied)
    await nest.give("write the invite")

    await nest.command("export L1 csv")
    await nest.reply("@crows export L1 md")

    assert [(file.speaker, file.thread) for file in nest.stage.received()] == [("Pica", None), ("Pica", nest.board.id)]
