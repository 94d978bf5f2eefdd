"""A key goes only to the host that it was given for, and into no record."""

import pytest

from crows.models.profile import build_profile
from crows.settings_file import SettingsFile
from tests.standins import chat_requests
from tests.standins.model import ModelServer, deliver

A, B, OPENAI = "https://a.example/v1", "https://b.example/v1", "https://api.openai.com/v1"
AT_A = f'base_url = "{A}"\n'
OWN, GATE = 'api_key = "saved-key-1"\n', 'headers = { X-Gate = "gate-0123456789" }\n'
KEY = {"OPENAI_API_KEY": "exported-key-1"}


def read(home, content, environ):
    (home / "crows.toml").write_text(content)
    return SettingsFile(home, environ, [])


@pytest.mark.parametrize(
    ("saved", "environ", "sent"),
    [
        ("", KEY | {"OPENAI_BASE_URL": B}, [B, "exported-key-1"]),
        (AT_A, KEY, [A, "exported-key-1"]),
        (AT_A + GATE, KEY, [A, "exported-key-1", "gate-0123456789"]),
        (OWN, {"OPENAI_BASE_URL": B}, [B, "saved-key-1"]),
        (f'base_url = "{OPENAI}"\n{OWN}', KEY, [OPENAI, "exported-key-1"]),
        (AT_A + OWN, KEY | {"OPENAI_BASE_URL": A}, [A, "exported-key-1"]),
        (AT_A + OWN, {"OPENAI_BASE_URL": "https://A.example:443/v2"}, ["https://A.example:443/v2", "saved-key-1"]),
        # An exported key stays away from a host that has its own, or none.
        (AT_A + OWN, KEY, [A, "saved-key-1"]),
        (AT_A + 'api_key = ""', KEY, [A, ""]),
        (AT_A + 'headers = { Api-Key = "in-a-header" }', KEY, [A, "", "in-a-header"]),
        (f'base_url = "https://api.openai.com.example"\n{OWN}', KEY, ["https://api.openai.com.example", "saved-key-1"]),
        (f"[model.triage]\n{AT_A}", KEY | {"OPENAI_BASE_URL": B}, [A, ""]),
        (f"{AT_A}[model.triage]\n{OWN}", KEY, [A, "saved-key-1"]),
        (f"{AT_A}{OWN}[model.triage]\n{AT_A}", KEY, [A, "saved-key-1"]),
        # What is saved stays away from another host.
        (AT_A + OWN + GATE, {"OPENAI_BASE_URL": B}, [B, ""]),
        (AT_A + OWN + GATE, KEY | {"OPENAI_BASE_URL": B}, [B, "exported-key-1"]),
        (AT_A + OWN, {"OPENAI_BASE_URL": "http://a.example/v1"}, ["http://a.example/v1", ""]),
        (AT_A + OWN, {"OPENAI_BASE_URL": "https://a.example:8443"}, ["https://a.example:8443", ""]),
        (f"{AT_A}[model.triage]\n{OWN}{GATE}", {"OPENAI_BASE_URL": B}, [B, ""]),
        (f'{AT_A}{OWN}{GATE}[model.triage]\nbase_url = "{B}"', {"OPENAI_BASE_URL": B}, [B, ""]),
        (f"{AT_A}[model.triage]\n{AT_A}{OWN}", KEY | {"OPENAI_BASE_URL": B}, [A, "saved-key-1"]),
    ],
)
def test_which_host_gets_which_key(tmp_path, saved, environ, sent):
    file = read(tmp_path, f"[model]\n{saved}", environ)
    profile = build_profile(file.core.model.of("triage"))

    assert [profile.base_url, profile.api_key, *profile.headers.values()] == sent
    given = [secret for secret in ("exported-key-1", "gate-0123456789") if secret in f"{saved}{environ}"]
    assert file.secrets >= set(given)  # whether or not it is used


def test_the_classifiers_key_stays_with_its_host_too(tmp_path):
    saved = f"[classifier]\n{AT_A}{OWN}"

    exported = read(tmp_path, saved, {"TYPESAFE_API_KEY": "exported-key-1"}).core.classifier
    moved = read(tmp_path, saved, {"TYPESAFE_BASE_URL": B}).core.classifier

    assert (exported.api_key.get_secret_value(), moved.api_key) == ("saved-key-1", None)


def test_a_header_is_a_secret_unless_it_only_names_the_caller(tmp_path):
    headers = 'X-Title = "Town Hall Flock", HTTP-Referer = "https://hall.example", X-Gate = "Basic dXNlcjpwYXNz"'

    assert read(tmp_path, f"[model.reviewer]\nheaders = {{ {headers} }}", {}).secrets == {"dXNlcjpwYXNz"}


async def test_a_saved_host_with_its_own_key_never_gets_the_exported_one(nest):
    other = await ModelServer().start()
    nest.environ = {"OPENAI_API_KEY": "exported-key-1"}
    await nest.restart(model={"base_url": other.url, "api_key": "saved-key-1"})

    await nest.give("write the invite")
    await other.close()

    assert nest.item(1).state == "done" and {call.key for call in other.calls} == {"saved-key-1"}


async def test_headers_reach_no_record_and_the_other_settings_come_back_from_the_log(nest, crows, monkeypatch):
    extra = {"seed": 7, "provider": {"order": ["a", "b"], "allow_fallbacks": False}}
    monkeypatch.setattr(chat_requests, "KNOWN_FIELDS", chat_requests.KNOWN_FIELDS | set(extra))
    await nest.restart(model={"headers": {"X-Gate": "gate-0123456789"}, "extra_body": extra})
    nest.model.queue("Quill", deliver("The gate takes gate-0123456789."))

    await nest.give("write down gate-0123456789")
    export, replay = await crows("export"), await crows("replay")

    logged = nest.app.db.settings.model
    assert logged.extra_body == extra and logged.headers["X-Gate"].get_secret_value() == "**********"
    assert replay.code == 0 and "write down [secret removed]" in export.out
    assert "gate-0123" not in export.out + str([call.body for call in nest.model.calls])
    files = [file for file in nest.home.rglob("*") if file.is_file() and b"gate-0123" in file.read_bytes()]
    assert files == [nest.home / "crows.toml"]
