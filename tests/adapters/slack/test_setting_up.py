import json

import pytest
from PIL import Image

from adapters.slack import SlackAdapter, controls
from adapters.slack.manifest import MANIFEST
from crows.port import CrowsError, Enrolment, NotConfigured
from tests.adapters.slack.posts import watch
from tests.standins.core import RecordingCore
from tests.standins.slack.workspace import APP_TOKEN, BOT_TOKEN

ENROLMENT = Enrolment({"bot_token": BOT_TOKEN, "app_token": APP_TOKEN, "workspaces": ["T0NEST"]}, "U0ADA")


@pytest.fixture
def wizard(stage, tmp_path):
    return RecordingCore(tmp_path, "slack", {"bot_token": "mistyped"}, {"SLACK_API_URL": stage.slack.api_url})


async def faults(core):
    return [finding for finding in await SlackAdapter.examine(core) if finding.fix]


@pytest.mark.parametrize("owner", ["U0ADA", "@Ada"])
async def test_set_up_leads_from_a_link_to_tokens_an_owner_and_pictures(stage, wizard, owner):
    stage.slack.methods.page_size = 1
    wizard.answers = [f" {BOT_TOKEN} ", APP_TOKEN, owner]
    assert await SlackAdapter.set_up(wizard) == ENROLMENT
    assert "https://api.slack.com/apps?new_app=1&manifest_json=" in wizard.said[0]
    assert (wizard.home / "slack-emoji" / "crow_quill.png").read_bytes().startswith(b"\x89PNG")
    assert "customize/emoji" in wizard.said[-1]


async def test_set_up_gets_through_where_the_link_loses_its_manifest_and_saves_an_icon(wizard):
    wizard.answers = [BOT_TOKEN, APP_TOKEN, "ada"]
    await SlackAdapter.set_up(wizard)
    said, saved, icon = "\n".join(wizard.said), wizard.home / "slack-manifest.json", wizard.home / "slack-icon.png"
    assert json.loads(saved.read_text()) == MANIFEST
    expected = [saved.read_text(), str(saved), "paste", "Create and Install", "Install to Workspace", str(icon)]
    assert [words for words in expected if words not in said] == []
    with Image.open(icon) as picture:
        assert 512 <= picture.width == picture.height <= 2000


async def test_an_app_that_was_made_without_the_manifest_is_given_all_of_it_and_not_only_scopes(
    stage, wizard, core_with
):
    whole, stage.workspace.scopes = stage.workspace.scopes, {"chat:write", "im:history"}  # as from a template
    assert {"App Manifest page" in finding.fix for finding in await faults(core_with()) if not finding.optional} == {
        True
    }
    wizard.answers, say = [BOT_TOKEN, BOT_TOKEN, APP_TOKEN, "ada"], wizard.say

    def follow(text):
        say(text)
        if "App Manifest page" in text and str(wizard.home / "slack-manifest.json") in text:
            stage.workspace.scopes = whole

    wizard.say = follow
    assert await SlackAdapter.set_up(wizard) == ENROLMENT


async def test_set_up_asks_nothing_where_it_cannot_save(wizard):
    (wizard.home / "slack-manifest.json").mkdir()
    with pytest.raises(CrowsError, match="Cannot write to"):
        await SlackAdapter.set_up(wizard)
    assert wizard.said == []


async def test_set_up_asks_again_after_each_refused_answer_and_repeats_no_token(stage, wizard):
    stage.workspace.add_user("U0BO2", "bo")
    stage.slack.fail("auth.test", hang_up=True)
    bot_tokens, app_tokens = [APP_TOKEN, BOT_TOKEN, BOT_TOKEN + "-old", BOT_TOKEN], [APP_TOKEN + "-old", APP_TOKEN]
    wizard.answers = [*bot_tokens, *app_tokens, APP_TOKEN, "gus", "crows", "bo", "U0NOBODY", "ada"]
    assert await SlackAdapter.set_up(wizard) == ENROLMENT
    said = "\n".join(wizard.said)
    expected = ["starts with xoxb-", "Check the network", "refused the app token", "full member", "bo (U0BO2)"]
    assert [words for words in expected if words not in said] == []
    assert "stand-in-" not in said


async def test_the_doctor_finds_nothing_wrong_and_disturbs_no_running_flock(stage, core):
    stage.workspace.emoji = {"crow_pica", "crow_quill", "crow_rook"}
    core.watches = [watch()]
    assert await faults(core) == []
    assert (len(stage.slack.sockets.connected), stage.transcript()) == (1, [])


async def test_the_doctor_has_slack_judge_what_the_real_code_draws(stage, core_with, monkeypatch):
    stage.workspace.emoji = {"crow_pica", "crow_quill", "crow_rook"}
    assert "Slack accepts the layout of a board, a card" in (await SlackAdapter.examine(core_with()))[-1].text
    drawn = json.dumps(stage.slack.methods.validated)
    kinds = ("static_select", "markdown", "rich_text_preformatted", "home", "file_input", "users_select")
    assert [kind for kind in kinds if f'"{kind}"' not in drawn] == []
    assert (stage.workspace.messages, stage.workspace.homes) == ([], {})

    monkeypatch.setattr(controls, "menu", lambda board: [{"type": "static_select", "options": []}])
    [finding] = await faults(core_with())
    assert ("layout of a board (/0: must be a valid block)" in finding.text, finding.optional) == (True, False)


@pytest.mark.parametrize(
    ("method", "error"),
    [("blocks.validate", "unknown_method"), ("blocks.validate", "ratelimited"), ("emoji.list", "internal_error")],
)
async def test_what_slack_will_not_check_is_only_a_note(stage, core_with, method, error):
    stage.workspace.emoji = {"crow_pica", "crow_quill", "crow_rook"}
    stage.slack.fail(method, error)
    [finding] = await faults(core_with())
    assert (error in finding.text, "not checked" in finding.text, finding.optional) == (True, True, True)


async def test_the_doctor_names_a_nest_that_takes_no_post(stage, core):
    core.watches = [watch()]
    stage.forbid_posts("read_only")
    finding = (await faults(core))[0]
    assert "may not post in #errands" in finding.text and "Posting permissions" in finding.fix


async def test_the_doctor_names_each_missing_thing_with_its_fix(stage, core_with):
    stage.workspace.scopes -= {"chat:write.customize", "files:read"}
    stage.workspace.socket_mode = False
    stage.workspace.channels[stage.channel].joined = False
    core = core_with()
    core.watches = [watch(), watch("C0SECRET", name="secret")]
    expected = [
        ("app token", "Socket Mode", False),
        ("chat:write.customize", "reinstall", False),
        ("files:read", "reinstall", True),
        ("not in #errands", "/invite @crows", False),
        ("#secret", "/invite @crows", False),
        ("crow_rook", "customize/emoji", True),
    ]
    for finding, (text, fix, optional) in zip(await faults(core), expected, strict=True):
        assert (text in finding.text, fix in finding.fix, finding.optional) == (True, True, optional)


@pytest.mark.parametrize(
    ("changes", "expected"),
    [
        ({"bot_token": ""}, "no bot token"),
        ({"app_token": ""}, "no app token"),
        ({"bot_token": BOT_TOKEN + "-old"}, "invalid_auth"),
        ({"bot_token": APP_TOKEN}, "starts with xoxb-"),
    ],
)
async def test_the_doctor_reports_a_bad_token_and_does_not_show_it(core_with, changes, expected):
    found = await faults(core_with(**changes))
    assert expected in found[0].text
    assert "stand-in-" not in str(found)


async def test_the_doctor_notices_tokens_of_two_apps_and_a_dead_network(stage, core_with):
    stage.workspace.app = "A0OTHER"
    assert "different Slack apps" in (await faults(core_with()))[0].text
    stage.slack.fail("auth.test", hang_up=True)
    assert "network" in (await faults(core_with()))[0].fix


async def test_the_doctor_has_nothing_to_examine_without_tokens(tmp_path):
    with pytest.raises(NotConfigured):
        await SlackAdapter.examine(RecordingCore(tmp_path, "slack", {}))
