import pytest


@pytest.mark.parametrize("status", [400, 404, 500])
async def test_a_reply_that_its_response_url_refuses_is_posted_in_private(stage, core, status):
    core.reply = "All is well."
    stage.slack.fail("response", "invalid_blocks", status=status)
    await stage.command("ada", "status")
    assert stage.told("ada") == ["All is well."]


async def test_a_reply_whose_markdown_is_refused_comes_plain(stage, core):
    core.reply = "All is well."
    stage.slack.fail("chat.postEphemeral", "invalid_blocks")
    await stage.say("ada", "@crows status")
    assert stage.told("ada") == ["All is well."]


async def test_a_refused_reply_comes_plain_where_the_app_cannot_post(stage, core):
    stage.slack.fail("response", status=500)
    await stage.finish(stage.slack.command("U0ADA", "C0SECRET", "buy milk"))
    [told] = stage.told("ada")
    assert "/invite @crows" in told and "buy milk" in told
