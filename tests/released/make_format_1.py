"""Make `format_1/`: a home that release 8adbe3c left in the middle of its work, and what the services around it held.

It runs only from a checkout of 8adbe3c, whose code and test helpers it imports. No test imports it.

    git worktree add ../released 8adbe3c
    cd ../released && PYTHONPATH=. python ../crows/tests/released/make_format_1.py

Run it again only to put more in the home. A test that fails on the home shows what an upgrade would do to people.
"""

import asyncio
import json
import os
import shutil
import sqlite3
import time
from contextlib import AsyncExitStack, closing
from dataclasses import asdict
from datetime import UTC, datetime
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import AsyncMock, patch

from solders.keypair import Keypair

import crows
from tests.nest import Nest
from tests.record.test_record import forget
from tests.repos import git, make_repo
from tests.stages.slack import SlackStage
from tests.standins import solana
from tests.standins.model import Held, deliver, say, send_mail, use_tool
from tests.standins.x import XServer
from tests.stories.test_room import change
from tests.stories.test_vault import PRINTER, SOL, pay
from tests.stories.test_workshop import commit, plan, task, write
from tests.stories.test_x import ANSWER, QUESTION, judge

RELEASE = "8adbe3c"
OUT = Path(__file__).parent / "format_1"
MORNING = datetime(2025, 6, 2, 8, 10, tzinfo=UTC).timestamp()
VAULT_SEED = 7
LIST = """\
- note down the quince recipe
- write the quince leaflet
- mail Sam about the quince harvest
- plan the quince picking
- word the quince labels
- draw up the quince rota"""


async def settle_in(nest, x):
    """What is over by the time of the crash: a forgotten list, two memories, a routine and a hatched crow."""
    for command in ("nest grant send_mail", "nest grant pay", "nest repo shop"):
        await nest.command(command)
    await nest.give("count the medlars")
    await forget(nest, 1)  # which leaves erased texts, and the tables of a checkpoint
    await nest.command("remember we sign as the Orchard Club")
    await nest.give("write the party invite")
    await nest.reply("#1 too formal")
    await nest.wait(minutes=30)  # after which the correction is kept as a lesson
    await nest.command("every day 9:00 UTC water the seedlings")
    nest.model.queue("Corvin", change("hatch", "Moss", job="Gardening", voice="Slow and calm."))
    await nest.say("@Corvin hatch a gardener called Moss")
    await nest.press(nest.card("A1"), "Approve")

    await nest.command("x here")
    x.write("sam", QUESTION)
    nest.model.classify = judge
    nest.model.queue("Quill", say(ANSWER))
    await nest.wait(minutes=15)
    nest.model.queue("Pica", change("reshape", "Rook", rule="Always answer in a table."))
    await nest.say("@Pica Rook should always answer in a table")


async def start_post_and_payment(nest, x):
    nest.model.sortings = {1: {"owner": "Quill", "tool": "post_to_x"}}
    nest.model.queue("Quill", use_tool("post_to_x", text="The orchard opens today.", why_needed="", more_to_do=False))
    await nest.give("announce the opening on X")
    x.limit("POST", 120)
    await nest.press(nest.card("A4"), "Approve")

    nest.model.sortings = {1: {"owner": "Chough", "tool": "pay"}}
    nest.model.queue("Chough", pay("0.25"))
    await nest.give("pay the printer 0.25 SOL")
    await nest.press(nest.card("A5"), "Approve")


async def start_work_and_crash(nest):
    model = nest.model

    async def reach(*held):
        await asyncio.wait_for(asyncio.gather(*(answer.reached.wait() for answer in held)), 30)

    model.sortings = {1: {"tool": "workshop"}}
    login = task("login", paths=["login.txt", "logout.txt"], objective="Mend the turnstile")
    model.queue("Corvin", plan(login, task("cart")), task="fix the shop")
    await nest.give("fix the shop")

    model.sortings = {number: {"owner": "Quill"} for number in range(1, 7)}
    model.sortings[3] |= {"tool": "send_mail"}
    model.sortings[6] |= {"needs": [4]}
    recipe = use_tool("write_file", path="recipe.txt", text="Simmer the quince for an hour.\n")
    model.queue("Quill", recipe, deliver("The quince recipe is in recipe.txt."), task="recipe")
    model.queue("Quill", deliver("A quince keeps until spring.\n" * 120), task="leaflet")
    model.queue("Quill", send_mail("sam@example.com", "The harvest", "The quince is ripe."), task="mail Sam")
    ladders = use_tool("write_file", path="ladders.txt", text="Two ladders reach the quince.\n")
    model.queue("Quill", ladders, working := Held(None), task="picking")
    model.queue("Quill", deliver("Quince jelly, June."), task="labels")
    model.queue("Sable", reviewing := Held(None), task="labels")
    await nest.give(LIST, wait=False)
    await reach(working, reviewing)
    await nest.until(lambda: nest.states[:3] == ["done", "done", "asking"])

    model.queue("Rook", say("Renting keeps us free."), rebutting := Held(None))
    model.queue("Quill", say("Buying pays in ten years."), answering := Held(None))
    await nest.command("debate should we rent or buy?", wait=False)
    await nest.until(lambda: rebutting.reached.is_set() or answering.reached.is_set())

    model.queue("Jackdaw", write("login"), last := Held(write("logout")), task="turnstile")
    model.queue("Jackdaw", use_tool("run_command", command="echo fixed > cart.txt"), task="Mend cart")
    await nest.press(nest.card("A6"), "Approve", wait=False)
    await reach(last)
    await nest.until(lambda: nest.states == ["working", "asking"] and not nest.posting)

    async def answer():
        last.released.set()
        await nest.settle()

    await nest.crash(answer, "crafted", committed=True)


def dump(database):
    """As SQL. `iterdump` would give a full-text index as its inner tables, which do not load everywhere."""
    with closing(sqlite3.connect(database)) as db:
        schema = db.execute("select type, name, sql from sqlite_master where sql is not null order by rowid").fetchall()
        schema = [row for row in schema if not row[1].startswith(("memory_words_", "sqlite_"))]
        lines = ["pragma journal_mode = wal;", "begin;", *(f"{sql};" for _, _, sql in schema)]
        for table in [*(name for kind, name, _ in schema if kind == "table"), "sqlite_sequence"]:
            columns = [f'"{column[1]}"' for column in db.execute(f"pragma table_info({table})")]
            into = table
            if table == "memory_words":
                columns, into = ["rowid", "body"], "memory_words (rowid, body)"
            elif table == "sqlite_sequence":
                lines.append("delete from sqlite_sequence;")
            rows = db.execute(f"select {', '.join(f'quote({column})' for column in columns)} from {table}")
            lines += [f"insert into {into} values ({', '.join(row)});" for row in rows]
    return "\n".join([*lines, "commit;", ""])


def save(nest, repo, x, node):
    shutil.rmtree(OUT, ignore_errors=True)
    left_out = shutil.ignore_patterns("crows.db*", "*.lock", "vault.json", "repo.git", ".git")
    shutil.copytree(nest.home, OUT / "home", ignore=left_out)
    (OUT / "crows.sql").write_text(dump(nest.home / "crows.db"))
    (OUT / "shop.fast-export").write_text(git(repo, "fast-export", "main"))
    with closing(sqlite3.connect(nest.home / "crows.db")) as db:
        [(signed,)] = db.execute("select signed from payments")
    assert node.received == [json.loads(signed)["signature"]] and x.own == [] and nest.smtp.mails == []
    world = {
        "now": nest.clock.now(),
        "vault_seed": VAULT_SEED,
        "transaction": json.loads(signed)["raw"],
        "x": [{"handle": post.handle, "text": post.text} for post in x.posts],
        "slack": [asdict(message) for message in nest.stage.workspace.messages],
    }
    (OUT / "world.json").write_text(json.dumps(world, indent=1, ensure_ascii=False) + "\n")


async def make(folder):
    repo = make_repo(folder / "shop")
    for name in ("login.txt", "cart.txt"):
        (repo / name).write_text("broken\n")
    commit(repo)
    (home := folder / "home").mkdir()
    nest = Nest(home, SlackStage())
    nest.clock.time = MORNING
    async with AsyncExitStack() as stack:
        x, node = await XServer(nest.clock.now).start(), await solana.Node().start()
        for server in (x, node, nest):
            stack.push_async_callback(server.close)
        key = Keypair.from_seed(bytes([VAULT_SEED] * 32))
        (home / "vault.json").write_text(key.to_json())
        (home / "vault.json").chmod(0o600)
        node.svm.airdrop(key.pubkey(), 10 * SOL)
        await nest.open()
        await nest.restart(
            checks={"candidates": 1},
            x=x.settings,
            vault={"payees": {"printer": PRINTER}, "payment_cap": 0.5, "daily_cap": 1, "rpc_url": node.url},
            workshop={"repos": {"shop": {"path": "~/shop"}}},
        )
        await settle_in(nest, x)
        await start_post_and_payment(nest, x)
        await start_work_and_crash(nest)
        save(nest, repo, x, node)


def main():
    checkout = Path(crows.__file__).parent.parent
    if not git(checkout, "rev-parse", "HEAD").startswith(RELEASE) or git(checkout, "diff", "HEAD"):
        raise SystemExit(f"crows was imported from {checkout}, which is not a clean checkout of {RELEASE}.")
    real, back = time.time, time.time() - MORNING
    with (
        TemporaryDirectory() as folder,
        patch.dict(os.environ, HOME=folder, TZ="UTC"),  # so that the repository's path, ~/shop, names no machine
        patch("time.time", lambda: real() - back),  # Slack's stamps and cursors are as old as the home
        patch("time.time_ns", lambda: int((real() - back) * 1e9)),
        patch("crows.workshop.sandbox.is_available", AsyncMock(return_value=False)),  # so that a command gets a card
    ):
        asyncio.run(make(Path(folder)))


if __name__ == "__main__":
    main()
