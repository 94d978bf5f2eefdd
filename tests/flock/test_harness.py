import pytest

from crows.agent.tools.toolbox import tool_names
from crows.app import REGISTRY
from crows.domain.flock.harness import load_flock
from crows.errors import CrowsError

NEW = 'name: Raven\nshape: moon\ncolour: "#334455"\n'


async def restart_with(nest, **files):
    (nest.home / "flock").mkdir()
    for name, content in files.items():
        (nest.home / "flock" / f"{name}.yaml").write_text(content)
    await nest.restart()


def test_no_two_default_crows_look_or_sound_alike():
    flock = load_flock(None, tool_names(REGISTRY), 30)

    assert [crow.name for crow in flock] == ["Pica", "Corvin", "Rook", "Quill", "Chough", "Jackdaw", "Sable"]
    for trait in ("shape", "colour", "emoji", "voice", "job"):
        assert len({getattr(crow, trait) for crow in flock}) == 7


async def test_a_name_a_shape_and_a_colour_make_a_crow_that_works(chat_nest):
    await restart_with(chat_nest, raven=NEW)
    chat_nest.model.sortings = {1: {"owner": "Raven"}}

    await chat_nest.give("write the invite")

    assert chat_nest.post("read by Sable").speaker == "Raven"


async def test_a_file_overrides_only_the_fields_it_sets(nest):
    await restart_with(
        nest, mine="name: Rook\nmodel: bigger\noutput: [Always use a table.]\nsampling: {max_tokens: 99}"
    )

    await nest.say("@Rook hello")
    nest.model.sortings = {1: {"owner": "Rook"}}
    await nest.give("compare two vans")

    call = nest.model.calls_by("Rook")[-1]
    assert (call.body["model"], call.body["max_tokens"], call.body["temperature"]) == ("bigger", 99, 0.3)
    assert "Always use a table." in call.prompt and "careful scholar" in call.prompt


async def test_work_goes_on_when_its_crows_file_is_gone(nest):
    await restart_with(nest, raven=NEW)
    nest.model.sortings = {1: {"owner": "Raven"}}
    await nest.give("write the invite")
    (nest.home / "flock/raven.yaml").unlink()
    await nest.restart()

    await nest.reply("shorter")

    assert (nest.item(1).state, nest.item(1).owner) == ("done", "Rook")


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ("name: Raven\nshape: moon", "raven.yaml: colour is missing"),
        (NEW.replace("moon", "blob"), "raven.yaml: shape should be"),
        (NEW.replace('"', ""), "raven.yaml: colour needs quotes"),
        (NEW.replace("Raven", "Two Words"), "raven.yaml: name must be one word"),
        (NEW + "sampling: {temprature: 1}", "sampling.temprature is not a known key; did you mean temperature?"),
        (NEW + "tools: [laser]", "raven.yaml: tools names laser"),
        (NEW + "tools: [web_serch]", "raven.yaml: tools names web_serch"),
        (NEW + "job: [unclosed\n", "raven.yaml, line 5: not valid YAML"),
        ("", "raven.yaml: expected fields"),
        ("name: Sable\nrole: worker", "no crow with role: reviewer"),
    ],
)
def test_a_bad_file_is_named_with_its_field(tmp_path, content, words):
    (tmp_path / "raven.yaml").write_text(content)

    with pytest.raises(CrowsError) as error:
        load_flock(tmp_path, tool_names(REGISTRY), 30)

    assert words in str(error.value) and "\n" not in str(error.value)


def test_the_flock_has_a_limit(tmp_path):
    for number in range(24):
        (tmp_path / f"{number}.yml").write_text(NEW.replace("Raven", f"Raven{number}"))

    with pytest.raises(CrowsError, match=r"31 crows, and the limit is 30 \(limits.crows\)"):
        load_flock(tmp_path, tool_names(REGISTRY), 30)
