"""A build while things change around it: replies, outages, settings, and the person's own work in git."""

import subprocess

import pytest

from crows.domain.spend.ledger import usage_of_list
from crows.errors import CrowsError
from tests.record.test_record import forget
from tests.repos import git, make_repo
from tests.standins.model import Fault, Held, Move, deliver, use_tool
from tests.stories import test_workshop
from tests.stories.test_workshop import approve, build_login, commit, plan, shown, start, state, task, tie, write

pytestmark = test_workshop.pytestmark
repo = test_workshop.repo

DOUBT = Move("escalate", {"reason": "choice", "question": "Which?"})


def run(command):
    return use_tool("run_command", command=command)


async def test_a_revision_holds_though_another_task_was_built_on_the_first_version(nest, repo):
    await tie(nest, repo)
    first = run("echo fixed > login.txt; echo oops > debug.txt"), deliver("Mended.")
    nest.model.queue("Jackdaw", *first, run("rm debug.txt"), task="Mend login")
    nest.model.queue("Jackdaw", write("cart"), task="Mend cart")
    nest.model.queue("Jackdaw", DOUBT, write("till"), task="Mend till")
    await start(nest, task("login", paths=["login.txt", "debug.txt"]), task("cart", needs=[1]), task("till"))

    await nest.say("@Pica L2#1 remove debug.txt")
    await nest.say("@Pica L2#3 either")

    assert git(repo, "ls-tree", "--name-only", "crows/B1").split() == ["cart.txt", "login.txt", "till.txt"]
    assert usage_of_list(nest.app.db, 1).calls == len(nest.model.calls)


async def test_loose_words_beside_a_build_are_answered_and_leave_its_plan_alone(nest, repo):
    await tie(nest, repo)
    nest.model.queue("Corvin", plan(task("login")), task="fix the shop")
    nest.model.queue("Jackdaw", slow := Held(write("login")))
    await nest.give("fix the shop")
    board = nest.board
    await approve(nest, "wants to build this plan", wait=False)
    await slow.reached.wait()

    nest.model.queue("Pica", Move("status", {}))
    await nest.say("how is it going?", thread=board.id, wait=False)
    await nest.until(lambda: nest.posts("1 in progress", by="Pica"))
    slow.released.set()
    await nest.settle()

    assert state(nest) == "done" and len(nest.posts("wants to build this plan")) == 1


@pytest.mark.parametrize("step", ["Join", "Publish"])
async def test_a_reply_to_a_task_in_the_last_moment_is_built_in(nest, repo, monkeypatch, step):
    await tie(nest, repo)
    nest.model.queue("Jackdaw", write("login"), deliver("Mended."), write("login", "fixed better"))
    perform, slow = nest.app._perform, Held(None)

    async def linger(job):
        outcome = await perform(job)
        if job.kind == step and not slow.reached.is_set():
            slow.reached.set()
            await slow.released.wait()
        return outcome

    monkeypatch.setattr(nest.app._parts[0], "_perform", linger)
    await start(nest, task("login"), wait=False)
    await slow.reached.wait()
    await nest.say("@Pica L2#1 better, please")

    assert state(nest) == "done" and shown(repo, "login.txt") == "fixed better\n"


@pytest.mark.parametrize("what", ["L1", "L1#1", "L2"])
async def test_after_an_outage_any_retry_takes_the_build_up_again(nest, repo, what):
    await tie(nest, repo)
    nest.model.queue("Jackdaw", Fault(401), write("login"))
    await start(nest, task("login"))
    assert state(nest) == "failed"

    await nest.command(f"retry {what}")

    assert state(nest) == "done"


async def test_a_no_to_a_migration_is_not_a_yes_to_the_next(nest, repo):
    await tie(nest, repo)
    nest.model.queue("Jackdaw", write("app/migrations/1"), deliver("Done."), write("app/migrations/1", "fixed, again"))
    await start(nest, task("app/migrations/1", paths=["app"]))

    await nest.reply("No, do not touch migrations")

    assert len(nest.posts("that the plan did not name", by="Jackdaw")) == 2 and state(nest) == "blocked"


async def test_going_ahead_names_every_task_that_is_left_out_and_tasks_are_not_forgotten_alone(nest, repo):
    await tie(nest, repo)
    nest.model.queue("Jackdaw", DOUBT, task="Mend login")
    await start(nest, task("login"), task("cart", needs=[1]))
    assert '"L2#1 …"' in nest.post("Which?", by="Jackdaw").text and "Which?" not in nest.post("Report on").text
    with pytest.raises(CrowsError, match="Forgetting L1 takes both"):
        await forget(nest, 2)

    await nest.press(nest.post("leaves out L2#1 and L2#2", by="Corvin"), "Go ahead anyway")

    assert nest.post("No task was finished", by="Corvin").buttons == ["Drop it"]


async def test_a_second_round_keeps_the_persons_commit_and_the_first_can_still_be_pushed(nest, repo):
    await tie(nest, repo)
    await build_login(nest)
    nest.model.queue("Corvin", plan(task("cart")), task="fix the shop")
    nest.model.queue("Jackdaw", write("cart"))
    await nest.reply("#1 the cart too")
    await nest.command("push B1")
    assert "2 commits of main that origin is not known to have" in nest.post("wants to push").text

    test_workshop.move_main(repo, "notes.txt", "theirs\n", branch="crows/B1")
    await approve(nest, "wants to build this plan")

    assert (shown(repo, "notes.txt"), shown(repo, "cart.txt")) == ("theirs\n", "fixed\n")


async def test_a_branch_that_is_being_rebased_is_not_merged_into(nest, repo):
    await tie(nest, repo)
    await build_login(nest)
    git(repo, "worktree", "add", "-q", str(elsewhere := repo.parent / "elsewhere"), "main")
    with pytest.raises(subprocess.CalledProcessError):
        git(elsewhere, "rebase", "--exec", "false", "HEAD~1")

    await nest.command("merge B1")
    await approve(nest, "wants to merge")

    assert nest.post("was not merged") and shown(repo, "login.txt", "main") == "broken\n"


async def test_line_ends_are_left_as_committed_and_an_ignored_file_that_the_plan_names_is_kept(nest, tmp_path_factory):
    other = make_repo(tmp_path_factory.mktemp("code") / "my shop")
    (other / "run.bat").write_bytes(b"one\r\ntwo\r\n")
    (other / ".gitignore").write_text("login.txt\n")
    commit(other)
    (other / ".gitattributes").write_text("*.bat text eol=crlf\n")
    git(other, "add", ".gitattributes")
    git(other, "commit", "-q", "-m", "Line ends")
    await tie(nest, other)

    await build_login(nest)

    assert git(other, "diff", "--name-only", "main", "crows/B1") == "login.txt\n"


async def test_a_plan_approved_after_the_nest_was_untied_says_so_and_goes_on_once_it_is_tied(nest, repo):
    await tie(nest, repo)
    nest.model.queue("Corvin", plan(task("login")), plan(task("login")), task="fix the shop")
    nest.model.queue("Jackdaw", write("login"))
    await nest.give("fix the shop")
    await nest.command("nest repo none")
    await approve(nest, "wants to build this plan")
    assert nest.post("no longer tied to the repository shop", by="Corvin")

    await nest.command("nest repo shop")
    await nest.command("retry 1")
    await approve(nest, "wants to build this plan")

    assert state(nest) == "done"
