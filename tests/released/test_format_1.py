"""A home that release 8adbe3c left in the middle of its work opens whole. `make_format_1.py` made it.

    L1      forgotten
    L2      done, and corrected: the lesson M2. M1 is a fact, R1 a daily routine, and Moss a hatched crow
    L3      an approved post, which waits for X's rate limit to lift
    L4      an approved payment, signed and sent but not yet final
    L5, L7  the build B1 and its tasks: one has a tool use queued, and the other a command on the card A8
    L6      two items done, one on the card A7, one in work, one in review, and one that waits for another
    A2, A3  open proposals: a reply on X, and a rule for Rook

A debate is in its second round. The modules of crows may move, so these tests import none of them.
"""

import asyncio
import base64
import json
import re
import shutil
import sqlite3
import subprocess
import tomllib
from contextlib import closing
from pathlib import Path

import pytest
from solders.keypair import Keypair
from solders.transaction import Transaction

from tests.repos import git
from tests.standins import solana
from tests.standins.slack.workspace import Message
from tests.standins.x import XServer

STORED = Path(__file__).parent / "format_1"
WORLD = json.loads((STORED / "world.json").read_text("utf-8"))
SETTINGS = tomllib.loads((STORED / "home/crows.toml").read_text("utf-8"))
VAULT = Keypair.from_seed(bytes([WORLD["vault_seed"]] * 32))
PAYMENT = Transaction.from_bytes(base64.b64decode(WORLD["transaction"]))
SOL, FEE = 10**9, 5000


def unpack_home(home):
    shutil.copytree(STORED / "home", home, dirs_exist_ok=True)
    with closing(sqlite3.connect(home / "crows.db")) as db:
        db.executescript((STORED / "crows.sql").read_text("utf-8"))
    (home / "vault.json").write_text(VAULT.to_json())
    (home / "vault.json").chmod(0o600)


def unpack_repository(repo, build):
    """The person's repository, and the build's copy of it with a worktree for each task, as 8adbe3c laid them out."""
    git(repo.parent, "init", "-q", "-b", "main", repo.name)
    history = (STORED / "shop.fast-export").read_bytes()
    subprocess.run(["git", "-C", repo, "fast-import", "--quiet"], input=history, check=True)
    git(repo, "reset", "-q", "--hard")
    shutil.rmtree(build)  # git makes a worktree only in an empty folder
    git(repo, "clone", "-q", "--bare", "--template=", repo, build / "repo.git")
    for stored in sorted((STORED / "home/workshop/B1").iterdir()):
        git(build / "repo.git", "worktree", "add", "-q", "--detach", build / stored.name, "main")
        shutil.copytree(stored, build / stored.name, dirs_exist_ok=True)


@pytest.fixture
def repo(tmp_path_factory, monkeypatch):
    """Where the stored settings have it: at ~/shop."""
    monkeypatch.setenv("HOME", str(folder := tmp_path_factory.mktemp("person")))
    return folder / "shop"


@pytest.fixture
async def x(nest):
    x = await XServer(nest.clock.now).start()
    for post in WORLD["x"]:
        x.write(**post)
    yield x
    await x.close()


@pytest.fixture
async def node():
    node = await solana.Node().start()
    node.svm.airdrop(VAULT.pubkey(), 10 * SOL)
    yield node
    await node.close()


@pytest.fixture
async def upgraded(nest, repo, x, node):
    """The present crows on the stored home, at the moment of the crash. Only the services' addresses are new."""
    await nest.kill()
    shutil.rmtree(nest.home)
    unpack_home(nest.home)
    unpack_repository(repo, nest.home / "workshop/B1")
    nest.clock.time = WORLD["now"]
    nest.stage.workspace.messages[:] = [Message(**message) for message in json.loads(json.dumps(WORLD["slack"]))]
    nest.settings = SETTINGS | {
        "slack": SETTINGS["slack"] | {"api_url": nest.stage.settings["api_url"]},
        "smtp": SETTINGS["smtp"] | {"port": nest.smtp.port},
        "x": SETTINGS["x"] | {"api_url": x.url},
        "vault": SETTINGS["vault"] | {"rpc_url": node.url},
    }
    await nest.start()
    return nest


def states(nest, todo):
    return [state for (state,) in nest.app.db.rows(f"select state from items where list = {todo} order by number")]


def files_holding(home, word):
    files = [file for file in home.rglob("*") if file.is_file()]
    return sorted(file.name for file in files if word.encode() in file.read_bytes().lower())


async def test_the_list_goes_on_where_it_was_and_its_card_sends_one_mail(upgraded):
    nest, card = upgraded, upgraded.card("A7")
    assert states(nest, 6) == ["done", "done", "asking", "done", "done", "done"] and nest.smtp.mails == []
    assert "ladders.txt" in nest.model.calls_by("Quill", "picking")[0].prompt
    assert "Quince jelly, June." in nest.model.calls_by("Sable", "labels")[0].prompt
    assert [nest.model.calls_by("Quill", task) for task in ("recipe", "leaflet", "mail Sam", "labels")] == [[]] * 4

    await nest.press(card, "Approve")
    await nest.press(card, "Approve")

    [mail] = nest.smtp.mails
    assert (mail["To"], mail["Subject"]) == ("sam@example.com", "The harvest")
    assert "The quince is ripe." in mail.get_content() and "Approved by ada" in nest.card("A7").text
    assert "6 done" in nest.post("List L6").text and nest.report.pinged == ["ada"]

    await nest.say("#1 shorter", thread=nest.post("List L6").id)

    assert "The quince recipe is in recipe.txt." in nest.model.calls_by("Quill", "recipe")[0].prompt


async def test_the_debate_reports_with_what_was_said_before(upgraded):
    nest = upgraded

    assert nest.post("Still disputed", by="Pica").pinged == ["ada"]
    assert [len(nest.posts(words)) for words in ("Round 1 ·", "Round 2 ·", "Final position ·")] == [2, 2, 2]
    [report] = [call for call in nest.model.calls_by("Pica") if "report" in call.forms]
    assert "Renting keeps us free." in report.prompt and "Buying pays in ten years." in report.prompt


async def test_the_routine_fires_and_a_card_left_unanswered_expires_each_at_its_time(upgraded):
    nest = upgraded
    await nest.wait(minutes=4)
    assert nest.posts("Routine R1") == []

    await nest.wait(minutes=2)
    assert "water the seedlings" in nest.post("Routine R1](", by="Pica").text and states(nest, 8) == ["done"]
    assert "Approve" in nest.card("A7").buttons

    await nest.wait(minutes=5)
    assert nest.card("A7").buttons == ["Ask again"] and nest.smtp.mails == []


async def test_the_memories_reach_a_prompt_by_meaning_and_by_words(upgraded):
    nest = upgraded
    for title, by_meaning in (("a gathering", True), ("draft an invite", False)):
        nest.embedder.available = by_meaning

        await nest.give(title)

        [prompt] = [call.prompt for call in nest.model.calls if "deliver" in call.forms and call.task == title]
        assert "we sign as the Orchard Club" in prompt and "too formal" in prompt


async def test_the_hatched_crow_answers_and_the_open_proposal_reshapes_another(upgraded):
    nest = upgraded

    thread = await nest.say("@Moss when do I sow?")
    await nest.press(nest.card("A3"), "Approve")
    await nest.say("@Rook tea or coffee?")

    assert nest.posts(by="Moss")[-1].thread == thread and "Slow and calm." in nest.model.calls_by("Moss")[-1].prompt
    assert "Always answer in a table." in nest.model.calls_by("Rook")[-1].prompt


@pytest.mark.skipif(not shutil.which("bwrap"), reason="bubblewrap is not installed")
async def test_the_build_goes_on_to_its_branch(upgraded, repo):
    nest = upgraded
    assert states(nest, 7) == ["done", "asking"]

    await nest.press(nest.card("A8"), "Approve")

    # One was written before the crash, one by the queued tool use, and one by the command on the card.
    for name in ("login.txt", "logout.txt", "cart.txt"):
        assert git(repo, "show", f"crows/B1:{name}") == "fixed\n"
    assert states(nest, 5) == ["done"] and nest.post("It is on the branch")


async def test_the_waiting_post_and_the_proposed_reply_each_go_out_on_x_once(upgraded, x):
    nest, [mention] = upgraded, x.posts
    assert x.own == []

    await nest.wait(minutes=3)
    await nest.press(nest.card("A2"), "Approve")
    await nest.restart()
    await nest.wait(minutes=30)

    assert [(post.text, post.reply_to) for post in x.own] == [
        ("The orchard opens today.", None),
        ("@sam We do, in about five days & at no charge.", mention.id),
    ]
    assert x.count("POST") == 2 and states(nest, 3) == ["done"] and len(nest.posts("wants to reply")) == 1


@pytest.mark.parametrize("landed", [True, False], ids=["it had landed", "it was lost"])
async def test_the_payment_is_paid_once(upgraded, node, landed):
    nest, signature = upgraded, str(PAYMENT.signatures[0])
    if landed:
        node.sendTransaction(WORLD["transaction"], {"encoding": "base64", "preflightCommitment": "confirmed"})

    for _ in range(3):
        await nest.wait(seconds=16)
        node.advance(40)

    assert node.received == [signature] and states(nest, 4) == ["done"]
    assert node.balance(SETTINGS["vault"]["payees"]["printer"]) == SOL // 4
    assert node.balance(VAULT.pubkey()) == 10 * SOL - SOL // 4 - FEE
    assert signature in nest.post("Paid 0.25 SOL to printer", by="Chough").text


async def test_log_export_and_forget_work_on_a_home_that_has_not_run_since(crows):
    unpack_home(crows.home)
    with closing(sqlite3.connect(crows.home / "crows.db")) as db:
        stored = db.execute("select seq, type, data from events order by seq").fetchall()
    assert files_holding(crows.home, "quince") == ["L6-2.md", "crows.db", "ladders.txt", "recipe.txt"]

    log = await crows("log", "--json")  # alone, since it is the one that migrates
    of_list, exported = await asyncio.gather(crows("log", "L6", "--full"), crows("export", "L6", "--json"))

    assert [(event["seq"], event["type"]) for event in log.lists] == [(seq, kind) for seq, kind, _ in stored]
    unread = {
        (kind, field)
        for (_, kind, data), event in zip(stored, log.lists, strict=True)
        for field in json.loads(data).keys() - event.keys()
    }
    assert unread == set()
    assert "Task: note down the quince recipe" in of_list.out and "Task: fix the shop" not in of_list.out
    items = json.loads(exported.out)["items"]
    assert [item["state"] for item in items] == ["done", "done", "asking", "working", "reviewing", "queued"]
    assert items[1]["title"] == "write the quince leaflet" and "A quince keeps until spring." in items[1]["result"]

    assert (await crows("forget", "L6")).code == 0

    assert files_holding(crows.home, "quince") == [] and files_holding(crows.home, "seedlings") == ["crows.db"]


async def test_replay_agrees_with_what_followed_the_upgrade_and_forget_erases_text_old_and_new(upgraded, crows):
    nest = upgraded
    for code in ("A2", "A3", "A7", "A8"):
        await nest.press(nest.card(code), "Approve")
    await nest.wait(minutes=6)
    await nest.kill()

    replayed = await crows("replay")

    assert replayed.code == 0 and int(re.search(r"the same ([\d,]+) events", replayed.out)[1].replace(",", "")) > 100
    for todo, word in (("L6", "quince"), ("L5", "turnstile"), ("L3", "the orchard opens")):
        assert "crows.db" in files_holding(nest.home, word)
        assert (await crows("forget", todo)).code == 0
        assert files_holding(nest.home, word) == []
