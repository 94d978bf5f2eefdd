import pytest

from crows.errors import CrowsError
from crows.settings_file import SettingsFile


def read(home, content, **environ):
    (home / "crows.toml").write_text(content)
    return SettingsFile(home, environ, ["slack"]).core


def test_the_environment_overrides_the_file_unless_it_is_empty(tmp_path):
    content = '\ufeffconcurrency = 2\n[model]\nname = "filed"\n[slack]\nanything = 1'

    settings = read(tmp_path, content, CROWS_CONCURRENCY="5", CROWS_MODEL="", OPENAI_API_KEY="sk-1\n")

    assert (settings.concurrency, settings.model.name, settings.model.api_key.get_secret_value()) == (
        5,
        "filed",
        "sk-1",
    )


@pytest.mark.parametrize(
    ("content", "environ", "words"),
    [
        ("concurrency = 0", {}, "crows.toml: concurrency should be greater than 0"),
        ("concurrency = ", {}, "not valid TOML"),
        ("[slak]", {}, "slak is not a known key"),
        ("model = 3", {"CROWS_MODEL": "x"}, "crows.toml: model should be"),
        ("[model.reviewer]\nnam = 'x'", {}, "model.reviewer.nam is not a known key; did you mean name?"),
        ("owners = ['U123']", {}, "owners.0 must be a platform and a user id"),
        ("[smtp]\nhost = 'mail.example.com'", {}, "smtp needs both host and sender"),
        ("[spend]\ndaily_dollars = nan", {}, "spend.daily_dollars should be a finite number"),
        ("", {"CROWS_DAILY_TOKENS": "2M"}, "CROWS_DAILY_TOKENS should be a valid integer"),
        ("", {"OPENAI_BASE_URL": "localhost:8080"}, "OPENAI_BASE_URL must be an address"),
        ("", {"OPENAI_BASE_URL": "http://localhost:port"}, "OPENAI_BASE_URL"),
        ("", {"OPENAI_API_KEY": "sk-“SECRET”"}, "OPENAI_API_KEY holds a character"),
    ],
)
def test_a_bad_setting_is_named_in_one_line(tmp_path, content, environ, words):
    with pytest.raises(CrowsError) as error:
        read(tmp_path, content, **environ)

    assert words in str(error.value) and "\n" not in str(error.value) and "SECRET" not in str(error.value)
