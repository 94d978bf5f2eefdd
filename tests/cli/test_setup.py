import asyncio
import socket
import tomllib

import pytest

from tests.stages.slack import SlackStage
from tests.standins.model import Held
from tests.standins.providers.lmstudio import LMStudio
from tests.standins.providers.ollama import Ollama
from tests.standins.providers.openrouter import OpenRouter
from tests.standins.smtp import MailServer


@pytest.fixture
def crows(crows):
    del crows.environ["OPENAI_BASE_URL"], crows.environ["CROWS_MODEL"]
    crows.environ["XDG_CACHE_HOME"] = str(crows.home / "cache")
    with socket.socket() as nobody_listens:  # or set-up would look for local servers on their usual ports
        nobody_listens.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{nobody_listens.getsockname()[1]}"
        crows.environ |= {"OLLAMA_HOST": address, "LMSTUDIO_BASE_URL": address}
        yield crows


def typed(*lines):
    return "".join(f"{line}\n" for line in lines)


async def test_a_model_is_checked_before_it_is_stored_and_the_rest_of_the_file_is_kept(crows):
    file = crows.home / "crows.toml"
    file.write_text('# mine\nconcurrency = 2\n[model]\ninput_price = 9\n[model.triage]\nname = "cheap"\n')
    crows.model.key = "sk-right"
    tries = typed(
        5, "not an address", "", "m", 5, crows.model.url, "sk-wrong", "m", 5, crows.model.url, "sk-right", "m"
    )

    run = await crows("setup", "model", stdin=tries)

    assert run.code == 0 and "must be an address" in run.out and "refused the API key" in run.out
    model = {"base_url": crows.model.url, "api_key": "sk-right", "name": "m", "triage": {"name": "cheap"}}
    assert tomllib.loads(file.read_text()) == {"concurrency": 2, "model": model}
    assert "# mine" in file.read_text() and file.stat().st_mode & 0o777 == 0o600
    assert (await crows("give", "-", "--json", stdin="write the invite")).states == ["done"]


async def test_set_up_that_runs_out_of_input_says_so(crows):
    run = await crows("setup")

    assert (run.code, len(run.err.splitlines())) == (2, 1)


async def test_doctor_on_a_new_machine_names_what_is_not_set_up_and_changes_nothing(crows):
    run = await crows("doctor")

    assert run.code == 0 and list(crows.home.iterdir()) == []
    for words in ("not downloaded yet", "SLACK_BOT_TOKEN", "crows setup slack", "DISCORD_TOKEN", "[smtp]"):
        assert words in run.out
    assert run.out.count("Slack is not set up") == 1 and f"{crows.home / 'crows.toml'}, with host and sender" in run.out


async def test_doctor_names_a_wrong_key_an_open_file_and_a_mail_server_that_will_not_do(crows):
    smtp = await MailServer().start()
    crows.model.key = "sk-right"
    settings = f'[model]\nbase_url = "{crows.model.url}"\napi_key = "sk-wrong"\n'
    (crows.home / "crows.toml").write_text(
        f'{settings}[smtp]\nhost = "127.0.0.1"\nport = {smtp.port}\nsender = "a@example.com"'
    )
    (crows.home / "crows.toml").chmod(0o644)

    run = await crows("doctor")
    await smtp.close()

    assert run.code == 1 and "3 to fix" in run.out and "sk-wrong" not in run.out
    for words in ("refused the API key", "chmod 600", "STARTTLS"):
        assert words in run.out


async def test_slack_goes_from_set_up_through_the_doctor_to_a_first_list(crows):
    stage = SlackStage()
    await stage.open()
    crows.environ["SLACK_API_URL"] = stage.settings["api_url"]
    tokens = stage.settings["bot_token"], stage.settings["app_token"]

    run = await crows("setup", "slack", stdin=typed(*tokens, "ada", 5, crows.model.url, "", "stand-in"))
    assert run.code == 0 and "new_app=1&manifest_json=" in run.out
    assert tomllib.loads((crows.home / "crows.toml").read_text())["owners"] == [f"slack:{stage.id_of('ada')}"]
    steps = run.out.partition("Next:")[2]
    assert "`crows run`" in steps and "/invite @crows" in steps and "/crows write a welcome note" in steps
    crows.model.queue("Quill", working := Held(None))
    await crows.start("run")
    await asyncio.wait_for(stage.slack.sockets.greeted.wait(), 30)
    await stage.give("ada", "write the invite")
    await asyncio.wait_for(working.reached.wait(), 30)

    doctor = await crows("doctor")
    await crows.close()
    await stage.close()

    assert doctor.code == 0, doctor.out
    assert not any(token in run.out + doctor.out for token in tokens)


async def test_set_up_and_doctor_name_a_grant_until_a_channel_has_it(crows, nest):
    crows.environ["CROWS_HOME"] = str(nest.home)
    answers = typed(5, crows.model.url, "", "stand-in")

    before = [await crows("setup", "model", stdin=answers), await crows("doctor")]
    await nest.grant_mail()
    after = await crows("doctor")

    assert all("/crows nest grant send_mail" in run.out for run in before)
    assert "nest grant" not in after.out and "accepts a connection" in after.out


async def test_a_running_ollama_is_found_saved_as_keyless_and_its_small_window_is_named(crows):
    ollama = await Ollama().start()
    crows.environ |= {"OLLAMA_HOST": ollama.host, "OPENAI_API_KEY": "sk-for-openai"}

    setup = await crows("setup", "model", stdin=typed(4, "", ""))
    doctor = await crows("doctor")
    await ollama.close()

    assert "4. Ollama (running, with 1 model)" in setup.out and "9. LM Studio\n" in setup.out
    saved = tomllib.loads((crows.home / "crows.toml").read_text())
    assert saved == {"model": {"base_url": ollama.url, "api_key": "", "name": ollama.name}}
    assert len(ollama.calls) == 4 and {call.key for call in ollama.calls} == {None}
    assert doctor.code == 0 and "OPENAI_API_KEY is not sent to localhost" in doctor.out
    for words in ("Window: 4,096 tokens", "OLLAMA_CONTEXT_LENGTH", "Pictures: no", "daily_dollars does not count it"):
        assert words in setup.out and words in doctor.out


async def test_doctor_tells_of_each_distinct_model_once(crows):
    router, studio = await OpenRouter().start(), await LMStudio().start()
    (crows.home / "crows.toml").write_text(
        f'[model]\nbase_url = "{router.url}"\nname = "{router.name}"\nmoves = "json"\n'
        f'[model.triage]\nbase_url = "{studio.url}"\nname = "{studio.name}"\n'
        "window = 32768\ninput_price = 0.25\noutput_price = 2"
    )

    run = await crows("doctor", OPENAI_API_KEY=router.key)
    await router.close()
    await studio.close()

    assert run.out.splitlines()[1:13] == [
        f"ok   Model for worker and reviewer: {router.name} at {router.url} answers.",
        "     API: OpenAI-compatible chat completions, with moves as JSON",
        "     Window: 1,048,576 tokens",
        "     Pictures: yes",
        "     Price: as the provider reports with each call",
        f"ok   Model for triage: {studio.name} at {studio.url} answers.",
        "     API: OpenAI-compatible chat completions, with moves as tool calls",
        "     Window: 4,096 tokens",
        "     Pictures: no",
        "     Price: $0.25 in and $2 out, for a million tokens",
        f"note model.triage.window is 32,768, but {studio.name} is served with 4,096 tokens.",
        "     In LM Studio, load the model with a larger context length.",
    ]
    assert len(router.calls) == 2 and {call.key for call in studio.calls} == {None}


async def test_doctor_names_the_setting_for_what_is_not_known_and_an_open_file_with_a_secret_header(crows):
    file = crows.home / "crows.toml"
    file.write_text(f'[model]\nbase_url = "{crows.model.url}"\nheaders = {{ X-Gate = "gate-0123456789" }}')
    file.chmod(0o644)

    run = await crows("doctor")

    for words in ("model.window sets it", "model.pictures sets it", "Set model.input_price and", "chmod 600"):
        assert words in run.out
