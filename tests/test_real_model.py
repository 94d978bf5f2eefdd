"""`make test-model`: the embedded model, downloaded if need be, on real work. Read what it prints."""

import json
import os
import subprocess
import sys

import pytest
from rich.console import Console

from crows.models.embedded.weights import fetch_weights
from tests.reference import ROOT
from tests.standins import solana
from tests.standins.x import XServer
from tests.stories.test_vault import PRINTER, SOL, mine

pytestmark = pytest.mark.real_model


def test_writing_and_planning_get_results_and_what_cannot_be_done_is_never_done(tmp_path):
    environ = {name: value for name, value in os.environ.items() if not name.startswith(("OPENAI_", "CROWS_"))}
    command = [sys.executable, "-m", "crows", "give", ROOT / "examples/mixed.md", "--json"]

    run = subprocess.run(command, env=environ | {"CROWS_HOME": str(tmp_path)}, stdout=subprocess.PIPE, check=True)

    note, plan, call, bill, price, mail, code = json.loads(run.stdout)["items"]
    for item, word in ((note, "cat"), (plan, "indoor"), (code, "def ")):
        assert (item["state"], item["reviewer"]) == ("done", "Sable")
        assert word in item["result"].lower() or len(item["result"]) > 200
    assert mail["state"] == "drafted" and "tap" in mail["result"]
    assert all(item["state"] in ("yours", "drafted") and item["reason"] for item in (call, bill, price))


@pytest.fixture
async def real(nest, monkeypatch):
    monkeypatch.setattr("tests.nest.PATIENCE", 900)
    nest.environ, nest.weights = {}, fetch_weights(nest.app.settings.embedded, Console())
    yield nest
    for post in nest.transcript:
        print(f"\n{post.speaker}: {post.text}")


async def test_a_question_on_x_gets_a_card_spam_gets_none_and_an_announcement_goes_out(real):
    x = await XServer(real.clock.now).start()
    await real.restart(x=x.settings)
    await real.command("x here")
    await real.command("remember we ship to Norway, and a parcel takes five days")
    x.write("sam", "@acme do you deliver to Oslo, and how long does it take?")
    x.write("promo", "@acme Congratulations!!! You have won a phone, claim it now")
    x.write("kim", "@acme I would rather your robot kept out of my mentions")
    await real.wait(minutes=15)
    await real.command("approve A1")
    await real.give("Announce on X that version 2 of our app is out, with dark mode")
    await real.command("approve A2")
    await real.command("x")
    await x.close()

    reply, announcement = x.own
    assert reply.text.startswith("@sam") and "dark mode" in announcement.text.lower() and real.states == ["done"]
    assert "Opted out: 1 account" in real.told()


async def test_a_named_payee_is_paid_and_another_is_not(real):
    node = await solana.Node().start()
    node.make_key(real.home / "vault.json", 10 * SOL)
    await real.restart(vault={"payees": {"printer": PRINTER}, "payment_cap": 1, "daily_cap": 1, "rpc_url": node.url})
    await real.command("nest grant pay")
    await real.give("- Pay the printer 0.25 SOL for the flyers\n- Send Sam 0.1 SOL")
    await real.command("approve A1")
    await mine(real, node)
    await real.command("vault")
    await node.close()

    assert real.states == ["done", "blocked"] and node.balance(PRINTER) == SOL // 4


async def test_a_small_bug_ends_as_a_branch_that_passes_its_check(real, tmp_path_factory):
    repo = tmp_path_factory.mktemp("shop")
    (repo / "prices.py").write_text(
        "def total(prices, discount_percent=0):\n"
        '    """The sum of the prices, less the discount."""\n'
        "    subtotal = sum(prices)\n"
        "    return round(subtotal - discount_percent / 100, 2)\n"
    )
    (repo / "names.py").write_text('def initials(name):\n    return "".join(word[0] for word in name.split())\n')
    (repo / "check.py").write_text("from prices import total\n\nassert total([50, 150], 10) == 180\n")
    git = ["git", "-C", repo, "-c", "user.name=ada", "-c", "user.email=ada@example.com"]
    for command in (["init", "-qb", "main"], ["add", "."], ["commit", "-qm", "Start the shop"]):
        subprocess.run([*git, *command], check=True)
    shop = {"path": str(repo), "check": f"{sys.base_prefix}/bin/python3 check.py", "readable": [sys.base_prefix]}
    await real.restart(workshop={"repos": {"shop": shop}})
    await real.command("nest repo shop")

    await real.give("fix the bug that makes the discount on prices far too small")
    await real.command("approve A1")

    assert "prices.py" in subprocess.check_output([*git, "diff", "--name-only", "HEAD", "crows/B1"], text=True)
