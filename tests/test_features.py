"""The core runs without any one feature, and names none of the extras."""

import re
from dataclasses import replace

import pytest

from crows.app import FEATURES
from crows.features.record.forgetting import forget
from tests.reference import ROOT
from tests.repos import make_repo
from tests.standins.model import Held, Move, say, send_mail

COMMANDS = {
    "debates": "debate rent or buy",
    "routines": "every",
    "reminders": "remind",
    "staff": "flock pause Rook",
    "watching": "nest watch on",
    "record": "export",
    "workshop": "merge B1",
    "tuning": "tune",
    "x": "x",
    "vault": "vault",
}


def without(name):
    return [feature for feature in FEATURES if feature.name != name]


@pytest.mark.parametrize("name", [feature.name for feature in FEATURES])
async def test_without_one_feature_the_rest_still_works(nest, name):
    nest.features = without(name)
    await nest.restart()
    await nest.grant_mail()
    nest.model.queue("Quill", send_mail("sam@example.com"), task="mail")
    nest.model.queue("Rook", say("Tea."))

    await nest.give("mail Sam; plan the week")
    await nest.command("stop")
    await nest.command("resume")
    await nest.press(nest.card("A2"), "Approve")
    await nest.say("@Rook tea or coffee?")
    await nest.wait(minutes=60)

    assert nest.states == ["done", "done"] and len(nest.smtp.mails) == 1 and nest.post("Tea.", by="Rook")
    for command in ("status", "nest", "memory", "help"):
        await nest.command(command)
    assert "`status` shows" in nest.told() and f"`{COMMANDS[name]}" not in nest.told()
    await nest.command(COMMANDS[name])
    assert re.match("Got it: 1 open item|Did you mean", nest.told()), "its command is now only words"


async def test_a_routine_waits_while_its_feature_is_off(nest):
    await nest.command("every day 9:00 UTC plan my day")
    nest.features = without("routines")
    await nest.restart()
    await nest.wait(minutes=24 * 60)
    assert nest.posts("List L") == []

    nest.features = None
    await nest.restart()

    assert nest.states == ["done"]


async def test_an_item_whose_feature_is_off_is_handed_to_the_person_and_goes_on_when_it_is_back(nest, tmp_path_factory):
    await nest.restart(workshop={"repos": {"shop": {"path": str(make_repo(tmp_path_factory.mktemp("r") / "shop"))}}})
    await nest.command("nest repo shop")
    nest.model.sortings = {1: {"tool": "workshop"}}
    nest.model.queue("Corvin", slow := Held(None), task="fix the bug")
    await nest.give("fix the bug", wait=False)
    await slow.reached.wait()

    nest.features = without("workshop")
    await nest.restart()
    await nest.command("retry 1")
    assert nest.post("this work needs is off.", by="Corvin") and nest.post("works this item is off.", by="Corvin")

    nest.features = None
    nest.model.queue("Corvin", Move("escalate", {"reason": "choice", "question": "Which bug?"}), task="fix the bug")
    await nest.restart()
    await nest.command("retry 1")
    assert nest.post("Which bug?", by="Corvin")


async def test_an_errand_that_no_feature_runs_is_not_offered(nest):
    nest.features = [replace(feature, hooks=()) if feature.name == "debates" else feature for feature in FEATURES]
    await nest.restart()

    await nest.say("@Pica have them argue about vans")

    offered = nest.model.calls_by("Pica")[0].forms
    assert "relay" in offered and "debate" not in offered


def test_the_core_names_none_of_the_extras():
    allowed = ("features", "cli", "migrations", "app.py", "settings.py", "settings_file.py")
    core = [file for file in (ROOT / "crows").rglob("*") if file.suffix in (".py", ".j2")]
    core = [file for file in core if file.relative_to(ROOT / "crows").parts[0] not in allowed]
    names = re.compile(r"\bX\b(?![-\]])|\bSOL\b|(?i:vault|(?<!hour )workshop|tuning|solana|post_to_x)")

    assert len(core) > 100 and [file.name for file in core if names.search(file.read_text("utf-8"))] == []
    assert len(list(ROOT.glob("crows/*/__init__.py"))) <= 12


async def test_with_a_feature_off_a_crow_may_still_name_its_tool_and_forget_spares_its_rows(nest):
    nest.write_crow("Rook", tools=["read_file", "workshop"])
    await nest.command("every day 9:00 UTC plan my zebra day")
    await nest.wait(minutes=24 * 60)
    nest.features = [one for one in without("workshop") if one.name != "routines"]
    await nest.restart()

    await forget(nest.app.loop, 1)

    nest.features = None
    await nest.restart()
    await nest.command("every")
    assert "zebra" in nest.told()
