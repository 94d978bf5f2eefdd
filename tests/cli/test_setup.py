import tomllib

import pytest

from tests.standins.smtp import MailServer


@pytest.fixture
def crows(crows):
    del crows.environ["OPENAI_BASE_URL"], crows.environ["CROWS_MODEL"]
    crows.environ["XDG_CACHE_HOME"] = str(crows.home / "cache")
    return crows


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
