"""The workshop, on real git. A script stands in for bubblewrap, so that every machine gives the same snapshot."""

import os
import sys

import pytest

from tests.repos import git, make_repo
from tests.snapshots import coding_agent
from tests.snapshots.writing import long
from tests.standins.model import Move, deliver, hand_off, text, use_tool

WORKING_BWRAP = '#!/bin/sh\nwhile [ "$1" != -- ]; do shift; done\nshift\nexec "$@"\n'
BROKEN_BWRAP = "#!/bin/sh\nexit 1\n"
CHECK = "cat login.txt; grep -q fixed login.txt"


@pytest.fixture
def repo(story, tmp_path_factory, monkeypatch):
    """With fixed dates and nobody's settings, every commit has the same hash at every run."""
    folder = tmp_path_factory.mktemp("code")
    (folder / "bwrap").write_text(WORKING_BWRAP)
    (folder / "bwrap").chmod(0o755)
    monkeypatch.setenv("PATH", str(folder), prepend=os.pathsep)
    for name in [name for name in os.environ if name.startswith("GIT_")]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", os.devnull)
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")
    for who in ("AUTHOR", "COMMITTER"):
        monkeypatch.setenv(f"GIT_{who}_DATE", "2031-03-03T10:00:00Z")
    story.aliases[str(folder)] = "CODE"
    return make_repo(folder / "shop")


async def tie(story, repo, files, **settings):
    for name, content in files.items():
        (repo / name).write_text(content)
    git(repo, "add", ".")
    git(repo, "commit", "-q", "--allow-empty", "-m", "Open the shop")
    git(repo, "switch", "-q", "-c", "mine")
    await story.restart(workshop={"builders": 1, "repos": {"shop": {"path": str(repo), **settings}}})
    await story.command("nest repo shop")
    story.sort(("Jackdaw", "text", {"tool": "workshop"}))


def task(name, check, needs=()):
    return {"objective": f"Mend {name}", "paths": [f"{name}.txt"], "needs": needs, "accept": "Fixed.", "check": check}


def plan(story, *tasks):
    if story.small:
        story.model.queue("", Move("pick_file", {"file": tasks[0]["paths"][0]}), task="fix the")
    else:
        story.model.queue("Corvin", Move("propose_plan", {"summary": "Mend it.", "tasks": tasks}), task="fix the")


async def approve(story, words):
    await story.press(story.posts(words)[-1], "Approve")


async def test_workshop(story, repo):
    model = story.model
    await story.command("remember the shop is written in plain text")
    await tie(story, repo, {"login.txt": "broken\n", "cart.txt": long("broken", 9000)}, check=CHECK)
    tasks = task("login", CHECK), task("cart", "grep -q fixed cart.txt", needs=[1])
    if not story.small:
        study = use_tool("search_code", text="BROKEN"), hand_off("Rook", "What is in the cart?")
        model.queue("Corvin", *study, task="fix the")
        model.queue("Rook", use_tool("read_code", path="cart.txt"), deliver("It says broken."))
        writing = use_tool("write_code", path="login.txt", text=long("fixed, sloppily", 3100))
        editing = use_tool("edit_code", path="login.txt", old=", sloppily", new="")
        outside = use_tool("write_code", path="cart.txt", text="fixed")
        model.queue("Jackdaw", outside, writing, deliver("Mended."), editing, deliver("Tidied."), task="Mend login")
        story.send_back("Mend login", "Less sloppily.")
        doubt = Move("escalate", {"reason": "choice", "question": "Empty the cart?"})
        failing, passing = (use_tool("run_command", command=f"echo {word} | tee cart.txt") for word in ("no", "fixed"))
        model.queue("Jackdaw", doubt, failing, deliver("Emptied."), passing, deliver("Fixed."), task="Mend cart")
    plan(story, *tasks)
    await story.give("- fix the login bug\n  Nobody can get in.")
    plan(story, *tasks)
    if story.small:
        model.queue("", text("Here:\n```\nfixed, sloppily\n```"), task="fix the")
        story.send_back("fix the", "Less sloppily.")
        model.queue("", text(long("fixed", 3100)), task="fix the")
    await story.command("reject A1 keep the change small")
    await approve(story, "wants to build this plan")
    if not story.small:
        await story.reply("yes, empty it")

    await story.press(story.post("It is on the branch"), "Merge")
    await approve(story, "wants to merge")
    story.note("main", git(repo, "log", "--format=%an: %s", "--name-status", "--topo-order", "main"))


async def test_workshop_limits(story, repo):
    """Too many files to list, no check to plan with, and a file too long to rewrite."""
    files = {f"f{number}": "" for number in range(150)} | {"login.txt": long("broken", 2001)}
    await tie(story, repo, files)
    if not story.small:
        story.model.queue("Corvin", Move("give_back", {"reason": "I see no bug."}), task="fix the")
    await story.give("fix the login bug")
    if story.small:
        await story.restart(workshop={"repos": {"shop": {"path": str(repo), "check": CHECK}}})
        plan(story, task("login", CHECK))
        await story.reply("there is a check now")
        await approve(story, "wants to build this plan")


async def test_workshop_agent(story, repo):
    """An outside agent builds, and with no sandbox each program that runs takes a card."""
    (repo.parent / "bwrap").write_text(BROKEN_BWRAP)
    prompt = repo.parent / "prompt.txt"
    story.aliases |= {sys.executable: "PYTHON", coding_agent.__file__: "AGENT"}
    await story.command("remember the shop is written in plain text")
    agent = [sys.executable, coding_agent.__file__, str(prompt)]
    await tie(story, repo, {"login.txt": "broken\n"}, check="grep -q fixed login.txt", agent=agent)
    plan(story, task("login", "grep -q fixed login.txt"))
    await story.give("fix the login bug")
    await approve(story, "wants to build this plan")
    await approve(story, "There is no sandbox")
    story.note("prompt to the coding agent", prompt.read_text("utf-8"))
    for _ in range(2):
        await approve(story, "There is no sandbox")
