"""The examples of docs/extending.md, as they are printed there."""

import json
import re
import shutil
import subprocess
import sys
from functools import cache

from aiohttp import web

from crows.app import FEATURES
from tests.reference import ROOT
from tests.standins.loopback import OnLoopback
from tests.standins.model import use_tool

PAGE = (ROOT / "docs/extending.md").read_text("utf-8")
EXAMPLES = {path: code for code, path in re.findall(r"```python\n(# (\S+)\n.*?)```", PAGE, re.S)}


@cache
def feature(name):
    exec(compile(EXAMPLES[f"crows/features/{name}.py"], name, "exec"), names := {"__name__": f"example_{name}"})
    return names["FEATURE"]


def test_every_example_is_run_here():
    assert [path.rpartition("/")[2] for path in EXAMPLES] == ["open.py", "counting.py", "disk.py", "plain.py"]


async def test_a_new_command_is_one_file(crows, tmp_path_factory):
    tree, path = tmp_path_factory.mktemp("tree"), "crows/chat/commands/open.py"
    shutil.copytree(ROOT / "crows", tree / "crows")
    (tree / path).write_text(EXAMPLES[path])
    menu = "from crows.app import built_in_menu; print(built_in_menu()['open'].description)"

    def run(*arguments, **more):
        command = [sys.executable, *arguments]
        return subprocess.run(command, cwd=tree, env=crows.environ, capture_output=True, text=True, **more).stdout

    chat = run("-m", "crows", "chat", input="/crows open\nhelp all\n")

    assert "Open items here: 0." in chat and "counts what is unfinished" in chat
    assert run("-c", menu) == "Count what is unfinished\n"


async def test_a_crow_uses_a_new_tool(nest):
    nest.features = [*FEATURES, feature("counting")]
    nest.write_crow("Quill", tools=["count_words"])
    await nest.restart()
    nest.model.queue("Quill", use_tool("count_words", text="one for sorrow"))

    await nest.give("count the words of the rhyme")

    assert "→ 3 words." in nest.model.calls_by("Quill")[1].prompt and nest.states == ["done"]


async def test_a_new_feature_keeps_its_deadline_across_a_restart(nest):
    nest.features = [*FEATURES, feature("disk")]
    await nest.restart()

    await nest.command("disk 5")
    await nest.restart()
    await nest.wait(minutes=4)
    assert nest.posts("MB are free") == []
    await nest.wait(minutes=1)

    assert nest.post("MB are free", by="Pica")


async def test_a_list_is_worked_through_a_new_provider(nest):
    answers = [
        {"items": [{"number": 1, "kind": "do", "owner": "Quill"}]},
        {"move": {"move_name": "deliver", "result": "Do come."}},
        {"verdict": "ready"},
    ]

    async def generate(request):
        assert (await request.text()).startswith("[system]")
        return web.Response(text=json.dumps(answers.pop(0)))

    service, app = OnLoopback(), web.Application()
    app.add_routes([web.post("/generate", generate)])
    await service.listen(app)
    nest.features = [*FEATURES, feature("plain")]
    nest.environ["OPENAI_BASE_URL"] = f"http://localhost:{service.port}"
    await nest.restart()

    await nest.give("write the invite")
    await service.close()

    assert "read by Sable" in nest.post("Do come.").text and "3 model calls" in nest.post("Report on").text
