"""A code item gets a plan, bounded builders, an independent review and a branch. git and bubblewrap are real."""

import shutil
import sys
from functools import cache
from pathlib import Path

import pytest

from crows.app import REGISTRY
from crows.engine.replay import replay
from crows.features.workshop import sandbox
from tests.record.test_record import forget, stored
from tests.repos import git, make_repo
from tests.standins import acp_agent
from tests.standins.model import Held, Move, NeverAsked, deliver, hand_off, text, use_tool, verdict

pytestmark = pytest.mark.skipif(not shutil.which("bwrap"), reason="bubblewrap is not installed")

AGENT = {
    "agent": [sys.executable, acp_agent.__file__],
    "readable": [sys.prefix, sys.base_prefix, acp_agent.__file__],
    "agent_env": {"AGENT_KEY": "the-agents-own-key"},
}


@cache
def _shop_to_copy(base):
    (folder := base / "shop-to-copy").mkdir()
    repo = make_repo(folder / "shop")
    for name in ("login.txt", "cart.txt"):
        (repo / name).write_text("broken\n")
    commit(repo)
    git(folder, "init", "-q", "--bare", "remote.git")
    git(repo, "switch", "-q", "-c", "mine")
    return folder


@pytest.fixture
def repo(tmp_path_factory):
    """The person has a branch of their own checked out, with unsaved work on it."""
    folder, samples = tmp_path_factory.mktemp("code"), shutil.ignore_patterns("*.sample")
    shutil.copytree(_shop_to_copy(tmp_path_factory.getbasetemp()), folder, ignore=samples, dirs_exist_ok=True)
    repo = folder / "shop"
    git(repo, "remote", "add", "origin", str(folder / "remote.git"))
    (repo / "cart.txt").write_text("unsaved\n")
    yield repo
    assert (repo / "cart.txt").read_text() == "unsaved\n" and (repo / "login.txt").read_text() == "broken\n"


def commit(repo):
    git(repo, "add", ".")
    git(repo, "commit", "-q", "-m", "Work")


def move_main(repo, name, content, branch="main"):
    elsewhere = repo.parent / "elsewhere"
    git(repo, "worktree", "add", "-q", str(elsewhere), branch)
    (elsewhere / name).write_text(content)
    commit(elsewhere)
    git(repo, "worktree", "remove", str(elsewhere))


async def tie(nest, repo, **more):
    await nest.restart(workshop={"repos": {"shop": {"path": str(repo), **more}}})
    await nest.command("nest repo shop")
    nest.model.sortings = {1: {"tool": "workshop"}}


def task(name, **more):
    check = f"grep -q fixed {name}.txt"
    return {
        "objective": f"Mend {name}",
        "paths": [f"{name}.txt"],
        "needs": [],
        "accept": "It works.",
        "check": check,
    } | more


def plan(*tasks):
    return Move("propose_plan", {"summary": "Mend the shop.", "tasks": list(tasks)})


def write(name, content="fixed"):
    return use_tool("write_code", path=f"{name}.txt", text=content)


async def approve(nest, words, wait=True):
    await nest.press(nest.posts(words)[-1], "Approve", wait=wait)


async def start(nest, *tasks, wait=True):
    nest.model.queue("Corvin", plan(*tasks), task="fix the shop")
    await nest.give("fix the shop")
    await approve(nest, "wants to build this plan", wait)


async def build_login(nest):
    nest.model.queue("Jackdaw", write("login"))
    await start(nest, task("login"))


def shown(repo, name, branch="crows/B1"):
    return git(repo, "show", f"{branch}:{name}")


def state(nest):
    return nest.item(1, todo=1).state


async def test_a_listing_that_is_too_long_says_how_to_see_the_rest(nest, repo):
    move_main(repo, "notes.txt", "a broken line\n" * 1000)
    await tie(nest, repo)
    nest.model.queue("Corvin", use_tool("search_code", text="broken"), plan(task("login")), task="fix the shop")

    await nest.give("fix the shop")

    prompt = nest.model.calls_by("Corvin")[-1].prompt
    assert "more characters not shown]\nSearch for more exact words." in prompt and "(page 1 of" not in prompt


async def test_two_tasks_are_built_at_once_reviewed_joined_and_pushed_only_after_approval(any_nest, repo):
    nest, model = any_nest, any_nest.model
    await tie(nest, repo, check="test -f login.txt")
    study = use_tool("search_code", text="BROKEN"), hand_off("Rook", "What is in the cart?")
    model.queue("Corvin", *study, plan(task("login"), task("cart")), task="fix the shop")
    model.queue("Rook", use_tool("read_code", path="cart.txt"), deliver("It says broken."))
    await nest.give("fix the shop")

    card = nest.post("wants to build this plan")
    assert all(words in card.text for words in (git(repo, "rev-parse", "main").strip(), "Owns: cart.txt", "grep -q"))
    assert (
        "login.txt:1:broken" in model.calls_by("Corvin")[-1].prompt and "→ broken" in model.calls_by("Rook")[-1].prompt
    )
    assert "write_code" not in {*model.calls_by("Corvin")[-1].forms, *model.calls_by("Rook")[-1].forms}
    assert model.calls_by("Jackdaw") == []

    login, cart = (
        Held(write("login", "fixed, sloppily")),
        Held(use_tool("run_command", command="echo fixed > cart.txt")),
    )
    mended = use_tool("edit_code", path="login.txt", old=", sloppily", new="")
    model.queue("Jackdaw", login, deliver("MY OWN ACCOUNT"), mended, task="Mend login")
    model.queue("Jackdaw", cart, task="Mend cart")
    model.queue("Sable", verdict("needs_changes", "Less sloppily."), task="Mend login")
    await nest.press(card, "Approve", wait=False)
    await login.reached.wait()
    await cart.reached.wait()
    login.released.set()
    cart.released.set()
    await nest.settle()

    review = model.calls_by("Sable", "Mend login")[0].prompt
    assert "+fixed, sloppily" in review and "MY OWN ACCOUNT" not in review and "write_code" not in review
    assert "builder 1" in nest.post("Less sloppily.", by="Sable").text and state(nest) == "done"
    assert (shown(repo, "login.txt"), shown(repo, "cart.txt")) == ("fixed\n", "fixed\n")
    assert list((nest.home / "workshop").iterdir()) == [] and len(nest.posts("Report on")) == 1

    remote, result = repo.parent / "remote.git", nest.post("It is on the branch")
    await nest.press(result, "Push")
    joined = git(repo, "rev-parse", "crows/B1").strip()
    assert joined in nest.post("wants to push").text and git(remote, "branch") == ""
    await approve(nest, "wants to push")
    assert git(remote, "rev-parse", "crows/B1").strip() == joined and shown(repo, "cart.txt", "main") == "broken\n"

    await nest.press(result, "Merge")
    await approve(nest, "wants to merge")
    assert git(repo, "rev-parse", "main").strip() == joined and replay(nest.app.db, REGISTRY).difference is None


async def test_a_build_goes_on_after_a_restart_and_a_stop_and_a_task_waits_for_one_that_it_overlaps(nest, repo):
    await tie(nest, repo)
    nest.model.queue("Jackdaw", write("login"), first := Held(None), second := Held(None), task="Mend login")
    nest.model.queue("Jackdaw", use_tool("run_command", command="echo again >> login.txt"), task="Extend")
    await start(nest, task("login"), task("login", objective="Extend it"), wait=False)
    await first.reached.wait()
    assert nest.model.calls_by("Jackdaw", "Extend") == []

    await nest.kill()
    await nest.start(wait=False)
    await second.reached.wait()
    await nest.command("stop")
    await nest.command("resume")

    assert state(nest) == "done" and shown(repo, "login.txt") == "fixed\nagain\n"


async def test_at_most_four_builders_work_at_once(nest, repo):
    await tie(nest, repo)
    nest.model.queue("Jackdaw", *(held := [Held(None) for _ in range(4)]), NeverAsked(Held(None)))
    await start(nest, *(task(f"part{n}") for n in range(6)), wait=False)
    for slow in held:
        await slow.reached.wait()

    assert nest.states == ["working"] * 4 + ["queued"] * 2


async def test_a_write_outside_the_paths_is_refused_by_the_tool_and_in_the_diff(nest, repo):
    await tie(nest, repo)
    outside = use_tool("run_command", command="echo sneaked | tee cart.txt new.txt; git init -q inner")
    nest.model.queue("Jackdaw", write("cart"), write("../../../x"), write("login"), outside, deliver("Done."))

    await start(nest, task("login"))

    prompt = nest.model.calls_by("Jackdaw")[-1].prompt
    assert "outside this task's paths" in prompt and "outside the worktree" in prompt
    assert "`cart.txt` and `new.txt`, outside its paths" in prompt and state(nest) == "done"
    assert git(repo, "diff", "--name-only", "main", "crows/B1") == "login.txt\n"


async def test_a_command_has_no_network_no_secrets_and_only_its_worktree_to_write(nest, repo, monkeypatch):
    monkeypatch.setenv("SOME_TOKEN", "in-our-environment")
    await tie(nest, repo, readable=[sys.prefix, sys.base_prefix])
    port = nest.model.url.split(":")[2].removesuffix("/v1")
    attempts = {
        "network": f"python -c 'import socket; socket.create_connection((\"127.0.0.1\", {port}), 2)'",
        "settings": f"cat {nest.home}/crows.toml",
        "theirs": f"ls {repo}",
        "environment": "env | grep in-our",
        "git": "git -c user.name=a -c user.email=a@b.example commit -q --allow-empty -m x",
        "link": "echo x > .git",
        "beside": "touch ../x",
        "worktree": "echo fixed > login.txt && git log -1 && python -c pass",
    }
    script = "\n".join(f"({line}) >/dev/null 2>&1 && echo could:{name}" for name, line in attempts.items())
    nest.model.queue("Jackdaw", use_tool("run_command", command=script))

    await start(nest, task("login"))

    assert nest.model.calls_by("Jackdaw")[-1].prompt.rpartition("→ ")[2].strip() == "could:worktree"


async def test_a_reviewer_cannot_edit_and_after_two_failures_the_person_decides(nest, repo):
    await tie(nest, repo)
    nest.model.queue("Jackdaw", write("login", "still bad"), deliver("Done."), write("login"))
    nest.model.queue("Sable", write("login", "fixed by Sable"), verdict("needs_changes", "No."))
    await start(nest, task("login"))

    assert list(nest.model.calls_by("Sable")[0].forms) == ["verdict"] and len(nest.model.calls_by("Sable")) == 2
    assert nest.post("grep -q fixed login.txt` failed") and nest.post("did not pass review", by="Sable")
    assert state(nest) == "blocked" and nest.post("Report on") and "crows" not in git(repo, "branch")

    await nest.reply("L2#1 it is fine as it is")

    assert state(nest) == "done" and shown(repo, "login.txt") == "fixed\n"


async def test_an_expired_plan_builds_nothing_and_of_two_changes_to_a_plan_one_wins(nest, repo):
    await tie(nest, repo)
    nest.model.queue("Corvin", plan(task("login")), slow := Held(plan(task("cart"))), task="fix the shop")
    await nest.give("fix the shop")
    await nest.wait(minutes=10)
    await nest.restart()
    await nest.command("approve A1")
    assert state(nest) == "blocked" and nest.model.calls_by("Jackdaw") == []

    await nest.reply("#1 do the cart instead", wait=False)
    await slow.reached.wait()
    await nest.reply("#1 do both", by="bo", wait=False)
    await nest.until(lambda: nest.posts("already changing"))
    slow.released.set()
    await nest.settle()

    prompt = nest.model.calls_by("Corvin")[-1].prompt
    assert "Mend login" in prompt and "cart instead" in prompt and "do both" not in prompt
    assert nest.post("ada is already changing that plan") and "Mend cart" in nest.card("A2").text


@pytest.mark.parametrize("how", ["merge", "push"])
async def test_a_commit_that_changed_since_its_card_is_neither_merged_nor_pushed(nest, repo, how):
    await tie(nest, repo)
    await build_login(nest)
    await nest.command(f"{how} B1", by="cy")
    assert "is for ada" in nest.told("cy")
    await nest.command(f"{how} B1")
    before = git(repo, "rev-parse", "main")

    later = git(repo, "commit-tree", "-p", "crows/B1", "-m", "Later", "main^{tree}").strip()
    git(repo, "branch", "-f", "crows/B1", later)
    await approve(nest, f"wants to {how}")

    assert nest.post("no longer at the commit that was approved")
    assert git(repo, "rev-parse", "main") == before and git(repo.parent / "remote.git", "branch") == ""


async def test_a_branch_that_is_checked_out_is_not_merged_into(nest, repo):
    await tie(nest, repo, branch="mine")
    await build_login(nest)
    assert nest.post("merging is yours").buttons == ["Push"]

    await nest.command("merge B1")
    await approve(nest, "wants to merge")

    assert nest.post("was not merged") and git(repo, "status", "--short") == " M cart.txt\n"


@pytest.mark.parametrize("file", ["other.txt", "login.txt"])
async def test_a_moved_base_and_a_conflict_are_put_to_the_person(nest, repo, file):
    await tie(nest, repo)
    nest.model.queue("Jackdaw", slow := Held(write("login")))
    await start(nest, task("login"), wait=False)
    await slow.reached.wait()
    move_main(repo, file, "theirs\n")
    slow.released.set()
    await nest.wait(minutes=24 * 60)
    assert state(nest) == "blocked" and nest.post("since the plan", by="Corvin").pinged == ["ada"]

    await nest.press(nest.post("since the plan", by="Corvin"), "Go on")

    if file == "login.txt":
        assert (
            nest.post("conflict in `login.txt`", by="Corvin")
            and state(nest) == "blocked"
            and "crows" not in git(repo, "branch")
        )
        nest.model.queue("Corvin", plan(task("login")), task="fix the shop")
        nest.model.queue("Jackdaw", use_tool("run_command", command="echo fixed >> login.txt"))
        await nest.say("@Pica L1#1 start again from main")
        await approve(nest, "wants to build this plan")
    assert state(nest) == "done" and "theirs" in shown(repo, file) and "fixed" in shown(repo, "login.txt")


async def test_an_escalation_stays_open_and_a_migration_that_the_plan_did_not_name_is_one(nest, repo):
    await tie(nest, repo)
    doubt = Move("escalate", {"reason": "choice", "question": "Lock them out or not?"})
    nest.model.queue("Jackdaw", doubt, write("app/migrations/001"))
    await start(nest, task("app/migrations/001", paths=["app"]))
    await nest.wait(minutes=7 * 24 * 60)
    assert nest.post("a product choice", by="Jackdaw").pinged == ["ada"] and state(nest) == "blocked"

    await nest.reply("do not lock them out")
    await nest.press(nest.post("that the plan did not name", by="Jackdaw"), "Go on")

    assert "do not lock them out" in nest.model.calls_by("Sable")[0].prompt and state(nest) == "done"


async def test_checks_run_again_on_the_joined_work_and_a_dropped_or_forgotten_build_leaves_nothing(nest, repo):
    await tie(nest, repo, check="grep -q fixed cart.txt")
    nest.model.queue("Jackdaw", write("login", "fixed QUINCE"))
    await start(nest, task("login"))
    assert nest.post("once they were joined", by="Corvin") and "crows" not in git(repo, "branch")

    await nest.command("cancel L1#1")
    assert list((nest.home / "workshop").iterdir()) == []
    await forget(nest, 1)
    assert stored(nest.home, "quince") == []


async def test_a_reply_to_a_finished_build_goes_on_from_its_branch(nest, repo):
    await tie(nest, repo)
    await build_login(nest)
    nest.model.queue("Corvin", plan(task("cart")), task="fix the shop")
    nest.model.queue("Jackdaw", write("cart"))

    await nest.reply("#1 the cart too")
    await approve(nest, "wants to build this plan")

    assert (shown(repo, "login.txt"), shown(repo, "cart.txt")) == ("fixed\n", "fixed\n")


async def test_without_bubblewrap_each_command_and_check_needs_a_card(nest, repo, monkeypatch):
    monkeypatch.setattr(sandbox, "_SYSTEM", ())
    await tie(nest, repo)
    nest.model.queue("Jackdaw", use_tool("run_command", command="echo fixed > login.txt"))
    await start(nest, task("login"))

    for command in ("echo fixed", "grep -q", "grep -q"):
        assert command in nest.posts("There is no sandbox")[-1].text and state(nest) != "done"
        await approve(nest, "There is no sandbox")

    assert state(nest) == "done" and "bubblewrap" in nest.app.warnings[0]


async def test_an_agents_request_is_a_card_and_after_a_restart_it_begins_again_from_its_worktree(nest, repo):
    await tie(nest, repo, **AGENT)
    script = "It works.\n$ echo once >> login.txt\n? echo fixed >> login.txt\n"
    script += f"$ echo ${{#AGENT_KEY}}; cat {nest.home}/crows.toml"
    await start(nest, task("login", accept=script), wait=False)
    await nest.until(lambda: nest.posts("wants to give its coding agent a permission") and not nest.posting)
    assert "echo fixed >> login.txt" in nest.card("A2").text

    await nest.kill()
    await nest.start(wait=False)
    await nest.until(lambda: nest.posts("A3 · ") and not nest.posting)
    assert "crows was restarted" in nest.card("A2").text
    await approve(nest, "A3 · ")

    assert shown(repo, "login.txt") == "broken\nonce\nonce\nfixed\n" and nest.model.calls_by("Jackdaw") == []
    assert nest.item(1).result.startswith("18\n\nCommit")  # it had its own key, and could not read ours
    assert replay(nest.app.db, REGISTRY).difference is None


@pytest.mark.parametrize("end", ["Reject", "expiry", "death"])
async def test_an_agent_that_is_refused_unanswered_or_dead_leaves_the_task_with_the_person(nest, repo, end):
    await tie(nest, repo, **AGENT)
    dying = "$ (while [ ! -e die ]; do sleep 0.05; done; kill -9 $PPID) >/dev/null 2>&1 &\n" * (end == "death")
    await start(nest, task("login", accept=f"It works.\n{dying}? echo fixed > login.txt"), wait=False)
    await nest.until(lambda: nest.posts("wants to give its coding agent a permission") and not nest.posting)

    if end == "death":
        Path(nest.home, "workshop/B1/task-1/die").touch()
    await (nest.press(nest.card("A2"), "Reject") if end == "Reject" else nest.wait(minutes=10 * (end == "expiry")))

    told = {"Reject": "Permissions block it", "expiry": "got no answer", "death": "The coding agent failed"}[end]
    assert nest.post(told, by="Jackdaw") and state(nest) == "blocked" and nest.card("A2").buttons == []


async def test_an_agent_that_wants_a_sign_in_gets_the_one_that_its_key_is_for(nest, repo):
    await tie(nest, repo, **AGENT | {"agent": [*AGENT["agent"], "--sign-in", "env_var"]})

    await start(nest, task("login", accept="It works.\n$ echo fixed > login.txt"))

    assert shown(repo, "login.txt") == "fixed\n"


async def test_an_agent_with_no_key_is_not_sent_to_a_browser_and_its_methods_are_named(nest, repo):
    await tie(nest, repo, **AGENT | {"agent": [*AGENT["agent"], "--sign-in", "env_var"], "agent_env": {}})

    await start(nest, task("login"))

    told = nest.post("needs to be signed in", by="Jackdaw").text
    assert "chatgpt, other-key (with OTHER" in told and "put a valid key in agent" in told and state(nest) == "blocked"


async def test_a_small_model_picks_one_file_and_rewrites_it(nest, repo):
    await tie(nest, repo, check="grep -q fixed login.txt")
    await nest.restart(model={"small": True, "moves": "json"})
    nest.model.queue("", Move("pick_file", {"file": "login.txt"}), text("Here:\n```\nfixed\n```"), task="fix the")

    await nest.give("fix the login bug")
    await approve(nest, "wants to build this plan")

    assert state(nest) == "done" and shown(repo, "login.txt") == "fixed\n"


@pytest.mark.parametrize(
    ("setting", "told"), [({"branch": "trunk"}, "no git branch trunk"), ({"path": "/no/such"}, "git could not run")]
)
async def test_only_an_owner_ties_a_nest_and_a_wrong_repository_is_named(nest, repo, setting, told):
    await tie(nest, repo, **setting)
    await nest.command("nest repo none", by="bo")
    assert "Only an owner" in nest.told("bo")

    await nest.give("fix the shop")

    assert nest.post(told, by="Corvin") and nest.states == ["failed"]


async def test_a_build_with_a_long_result_leaves_no_copy_behind(nest, repo):
    await tie(nest, repo)
    await nest.restart(work={"long_result_chars": 100})
    nest.model.queue("Jackdaw", write("login"))

    await start(nest, task("login"))

    assert nest.item(1, 1).file and list((nest.home / "workshop").glob("*/*")) == []


async def test_an_approved_edit_is_made_again_after_a_crash(nest, repo):
    nest.write_crow("Jackdaw", trust="nestling")
    await tie(nest, repo)
    nest.model.queue("Jackdaw", write("login"))
    await start(nest, task("login"))

    await nest.crash(lambda: approve(nest, "wants to write a file"), "tool_ran", committed=False)
    await nest.start()

    assert nest.item(1, 1).state in ("done", "drafted") and nest.posts("Outcome unknown") == []
