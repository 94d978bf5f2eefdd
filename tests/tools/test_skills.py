import random
import shutil

import pytest

from crows.agent.skills import load_skills
from crows.agent.tools.actions import Action
from crows.cli.doctor import _examine_skills
from tests.reference import ROOT
from tests.standins.provider import together, use_tool

ABOUT = "Use when: a café asks in #sales for its “menu”"
CLEAN = f"---\nname: menus\ndescription: '{ABOUT}'\n---\nList the soups first.\n\n---\nThen the rest.\n"
PLAIN = CLEAN.replace("'", "")


def write(home, path, content):
    (file := home / "skills" / path).parent.mkdir(parents=True, exist_ok=True)
    file.write_bytes(content.encode() if isinstance(content, str) else content)
    return file


@pytest.mark.parametrize(
    ("path", "content"),
    [
        ("menus/SKILL.md", CLEAN),
        ("menus/SKILL.md", PLAIN),
        ("menus/skill.md", "\ufeff" + CLEAN.replace("\n", "\r\n")),
        ("menus/SKILL.md", CLEAN.encode("utf-16")),
        ("menus/SKILL.md", CLEAN.encode("cp1252")),
        ("menus/SKILL.md", "\n" + CLEAN.replace("---\n", "--- \n", 2)),
        ("menus/SKILL.md", PLAIN.replace("description: ", "description: >-\n  ").replace(" asks", "\n  asks")),
        ("menus/SKILL.md", PLAIN.replace(" asks", "\n\tasks").replace("menus", "menus  # a comment\n# another")),
        ("menus/SKILL.md", CLEAN.replace("name: menus", "argument-hint: [a] [b]\nmetadata:\n  name: other")),
        ("Menus (2)/SKILL.md", CLEAN),
        ("collection/skills/menus/SKILL.md", CLEAN),
    ],
    ids=lambda value: "",
)
def test_a_skill_is_the_same_however_it_was_saved(tmp_path, path, content):
    file = write(tmp_path, path, content)
    write(tmp_path, "README.md", "Our skills")
    write(tmp_path, "__MACOSX/menus/._SKILL.md", b"\0")

    [skill], faults = load_skills(tmp_path)

    assert (skill.name, skill.description, skill.folder, faults) == ("menus", ABOUT, file.parent.resolve(), [])
    assert skill.instructions == "List the soups first.\n\n---\nThen the rest."


def test_each_unusable_skill_is_named_with_its_cause_and_the_others_load(tmp_path):
    assert load_skills(tmp_path) == ([], [])
    write(tmp_path, "../elsewhere/SKILL.md", CLEAN)
    write(tmp_path, "bare/SKILL.md", "# Just words")
    write(tmp_path, "empty/notes.md", "")
    write(tmp_path, "huge/SKILL.md", CLEAN + "x" * 1_000_000)
    write(tmp_path, "mute/SKILL.md", "---\nname: mute\ndescription:\n---\nWords")
    write(tmp_path, "packed.zip", b"PK")
    write(tmp_path, "SKILL.md", CLEAN)
    write(tmp_path, "twin/SKILL.md", CLEAN)
    (tmp_path / "skills/gone").symlink_to(tmp_path / "nothing")
    (tmp_path / "skills/linked").symlink_to(tmp_path / "elsewhere")
    (tmp_path / "skills/out").mkdir()
    (tmp_path / "skills/out/SKILL.md").symlink_to(tmp_path / "elsewhere/SKILL.md")

    [skill], faults = load_skills(tmp_path)

    assert skill.folder == (tmp_path / "elsewhere").resolve()
    causes = {
        "SKILL.md": "a folder of its own",
        "bare": "two lines of ---",
        "empty": "no SKILL.md",
        "gone": "leads nowhere",
        "huge": "over 1,000,000 bytes",
        "mute": "no description",
        "out": "link out of the folder",
        "packed.zip": "Unzip",
        "twin": "taken by skills/linked",
    }
    for fault, (folder, cause) in zip(faults, causes.items(), strict=True):
        assert fault.startswith(f"skills/{folder} is not used. ") and cause in fault and str(tmp_path) not in fault


def test_any_front_matter_gives_one_skill_or_one_fault(tmp_path):
    dice = random.Random(1)
    bits = [
        "\ndescription: ",
        "\nname: ",
        *"\n\t\"'|>[{&*!#:-\0é",
        "  ",
        "word",
        '"\\ud83d"',
        '"\\U99999999"',
        "x" * 600,
    ]
    for _ in range(200):
        write(tmp_path, "any/SKILL.md", f"---\ndescription: {''.join(dice.choices(bits, k=8))}\n---\n")
        skills, faults = load_skills(tmp_path)
        assert len(skills) + len(faults) == 1
        assert all(0 < len(one.name) <= 64 and 0 < len(one.description.encode().decode()) <= 1024 for one in skills)


async def test_a_crow_opens_a_skill_and_its_files_and_nothing_beyond_them(nest):
    assert "open_skill" not in nest.app.toolbox
    shutil.copytree(ROOT / "examples/skills", nest.home / "skills")
    write(nest.home, "broken/SKILL.md", "no front matter")
    write(nest.home, "mailer/SKILL.md", "---\ndescription: Mails\nallowed-tools: send_mail\n---\n" + "Go on. " * 4000)
    write(nest.home, "meeting-minutes/.env", "KEY=hidden")
    (nest.home / "skills/meeting-minutes/settings.txt").symlink_to(nest.home / "crows.toml")
    (nest.home / "skills/meeting-minutes/home").symlink_to(nest.home)
    nest.write_crow("Quill", tools=["open_skill", "send_mail"])
    await nest.restart()
    beyond = ["../../crows.toml", str(nest.home / "crows.toml"), "settings.txt", "home/crows.toml", ".env"]
    opens = [("meeting-minutes", "", 1), ("Meeting-Minutes", ".\\assets\\TEMPLATE.md", 1), ("mailer", "none", 2)]
    opens += [("minutes", "", 1), *(("meeting-minutes", path, 1) for path in beyond)]
    calls = [use_tool("open_skill", name=name, file=file, page=str(page)) for name, file, page in opens]
    nest.model.sortings = {1: {"owner": "Quill"}}
    nest.model.queue("Quill", together(*calls))

    await nest.give("write up the minutes")

    opened, template, long, unknown, *refused = nest.app.db.all(Action, "order by id")
    assert "grants no tool" in opened.output and "cannot be run" in opened.output and "one owner" in opened.output
    assert opened.output.endswith("reads:\nassets/template.md") and "## Open questions" in template.output
    assert "Go on.\n(page 2 of" in long.output.replace(" \n", "\n")
    assert unknown.output == "There is no skill minutes. There are: mailer, meeting-minutes."
    assert [(one.state, "has no file" in one.output) for one in refused] == [("failed", True)] * len(beyond)
    assert nest.states == ["done"] and not any("send_mail" in call.forms for call in nest.model.calls_by("Quill"))
    [warning] = nest.app.warnings
    counted, fault = _examine_skills(nest.app.home)
    assert counted.text == "2 skills: mailer, meeting-minutes" and not counted.fix
    assert fault.text == warning and "skills/broken" in warning and fault.fix and not fault.optional
