"""A payment needs the hard rules and an owner's yes, and debits once. The transfers are real, on LiteSVM."""

import itertools
import json
from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st
from solders.keypair import Keypair

from crows.app import REGISTRY
from crows.engine.replay import replay
from crows.features.vault.tool import Pay
from crows.port import Person, Place, Pressed
from crows.settings import Vault
from tests.record.test_record import stored
from tests.standins import solana
from tests.standins.model import Move, use_tool

SOL, FEE = 10**9, 5000
PRINTER, HALL = (str(Keypair.from_seed(bytes([n] * 32)).pubkey()) for n in (1, 2))
TASKS = itertools.count(1)


@pytest.fixture
async def node(nest):
    node = await solana.Node().start()
    node.key = node.make_key(nest.home / "vault.json", 10 * SOL)
    payees = {"printer": PRINTER, "Town Hall": HALL}
    await nest.restart(vault={"payees": payees, "payment_cap": 0.5, "daily_cap": 1, "rpc_url": node.url})
    await nest.command("nest grant pay")
    nest.model.sortings = {number: {"owner": "Chough", "tool": "pay"} for number in (1, 2, 3)}
    yield node
    await node.close()


def pay(amount, payee="printer"):
    return use_tool("pay", payee=payee, sol=amount, why_needed="It is due.", more_to_do=False)


async def ask(nest, amount="0.25", payee="printer", by="ada"):
    nest.model.queue("Chough", pay(amount, payee))
    await nest.give(f"pay {payee} {amount} SOL for bill {next(TASKS)}", by)


def card(nest):
    return nest.posts("wants to pay")[-1]


async def approve(nest, by="ada"):
    await nest.press(card(nest), "Approve", by)


async def mine(nest, node, rounds=1, blocks=40):
    for _ in range(rounds):
        node.advance(blocks)
        await nest.wait(seconds=16)


def spent(node):
    return 10 * SOL - node.balance(node.key.pubkey())


async def test_a_payment_is_reviewed_approved_by_an_owner_and_paid_and_the_key_is_nowhere(nest, node):
    await ask(nest, by="bo")
    assert f"Pay 0.25 SOL to printer\nAddress: {PRINTER}\nCluster: devnet" in card(nest).text
    assert card(nest).pinged == ["ada"] and "Pay 0.25 SOL" in nest.model.calls_by("Sable")[0].prompt

    await approve(nest, by="bo")
    assert "Only an owner" in nest.told("bo") and node.received == []
    await approve(nest)
    assert nest.states == ["working"]  # it has landed, but is not yet final
    await nest.command("cancel 1")
    assert "being carried out" in nest.told()
    await mine(nest, node)

    assert nest.states == ["done"] and (node.balance(PRINTER), spent(node)) == (SOL // 4, SOL // 4 + FEE)
    assert node.received[0] in nest.post("Paid 0.25 SOL to printer", by="Chough").text
    await nest.command("vault")
    lines = "Balance: 9.749995 SOL", "0.5 SOL a payment", "with fees: 0.250005 SOL", "(L1#1, approved by ada)"
    assert all(line in nest.post("The vault").text for line in lines)

    file = (nest.home / "vault.json").read_text()
    await nest.say(f"@Rook is this mine? {node.key} {file} {json.dumps(json.loads(file))}")
    (nest.home / "vault.json").unlink(), (nest.home / "crows.toml").unlink()
    for secret in (str(node.key), file[1:40], "the-providers-key"):
        assert stored(nest.home, secret.lower()) == [] and not any(secret in call.prompt for call in nest.model.calls)
    assert replay(nest.app.db, REGISTRY).difference is None


@pytest.mark.parametrize("down_for", [0, 400], ids=["at once", "after the blockhash expired"])
async def test_a_crash_at_any_step_debits_once(nest, node, down_for):
    place, ada = Place(platform="slack", channel=nest.stage.channel), Person(id=nest.stage.id_of("ada"), name="ada")

    async def see_it_through():
        if nest.states == ["asking"]:
            yes = {"key": f"yes {next(TASKS)}", "action": f"approve {card(nest).text.partition(' · ')[0].split()[-1]}"}
            await nest.app.core("slack").submit(Pressed(place=place, person=ada, **yes))  # Slack would wait for an ack
            await nest.settle()
        for _ in range(3):
            if nest.states != ["done"]:
                await mine(nest, node, blocks=100)

    async def from_the_list():
        await ask(nest, "0.01")
        await see_it_through()

    steps = ["reviewed", "pressed", "payment_signed", "payment_checked", "deadline_passed", "last check"]
    for number, (step, committed) in enumerate(itertools.product(steps, (False, True)), 1):
        if step != "reviewed":
            await ask(nest, "0.01")
        if step == "last check":
            await approve(nest)
        action = from_the_list if step == "reviewed" else see_it_through
        await nest.crash(action, step.replace("last check", "payment_checked"), committed)
        node.advance(down_for)
        await nest.start()
        await see_it_through()

        assert (step, nest.states, spent(node)) == (step, ["done"], number * (SOL // 100 + FEE))


async def test_a_lost_transaction_is_sent_again_unchanged_and_signed_anew_only_once_its_expiry_is_final(nest, node):
    await ask(nest)
    node.drops = 2
    await approve(nest)
    await mine(nest, node, blocks=100)
    await mine(nest, node, blocks=60)  # expired, but that is not final
    assert len(node.received) == 3 and len(set(node.received)) == 1 and spent(node) == 0

    await mine(nest, node, 2)

    assert len(set(node.received)) == 2 and nest.states == ["done"] and spent(node) == SOL // 4 + FEE


async def test_a_broken_connection_and_a_lagging_node_do_not_pay_twice(nest, node):
    await ask(nest)
    node.hang_up, node.lag = True, 1000
    await approve(nest)
    await mine(nest, node, 3, blocks=100)
    node.lag = 0
    await mine(nest, node)

    assert nest.states == ["done"] and spent(node) == SOL // 4 + FEE


@pytest.mark.parametrize("trouble", ["down", "forgetful"])
async def test_a_fate_that_cannot_be_learned_is_shown_as_unknown_and_counts_against_the_cap(
    nest, node, trouble, monkeypatch
):
    monkeypatch.setattr("crows.features.vault.paying._MOST_CHECKS", 3)
    await ask(nest)
    await approve(nest)
    node.down, node.first_block = trouble == "down", 5000
    await mine(nest, node, 2, blocks=5000)
    await nest.command("vault")

    assert node.received[0] in nest.post("Outcome unknown", by="Chough").text and len(node.received) == 1
    assert "with fees: 0.250005 SOL" in nest.post("The vault").text
    await nest.command("retry 1")
    assert "may already have happened" in card(nest).text
    await approve(nest)
    assert nest.post("Nothing more was paid", by="Chough") and len(node.received) == 1


@pytest.mark.parametrize(
    ("landed", "woken", "state", "told"),
    [
        (True, False, "done", "Paid 0.25 SOL"),
        (True, "retried", "done", "Paid 0.25 SOL"),
        (True, True, "blocked", "no longer in doubt. Paid 0.25 SOL"),
        (False, False, "blocked", "It turned out that nothing was paid"),
    ],
)
async def test_a_payment_in_doubt_is_settled_once_the_node_is_back(nest, node, landed, woken, state, told, monkeypatch):
    monkeypatch.setattr("crows.features.vault.paying._MOST_CHECKS", 3)
    await ask(nest)
    node.drops = not landed
    await approve(nest)
    node.down = True
    await mine(nest, node, 2, blocks=200)
    if woken == "retried":
        await nest.command("retry 1")
        await approve(nest)
    elif woken:
        nest.model.queue("Chough", pay("0.25"))
        await nest.reply("#1 carry on")
        assert nest.post("Nothing more was paid", by="Chough")

    node.down = False
    await nest.wait(minutes=24 * 60)
    await nest.command("vault")

    assert nest.states == [state] and nest.post(told) and node.balance(PRINTER) == landed * SOL // 4
    assert nest.post("Spent today, with fees: 0 SOL")
    assert replay(nest.app.db, REGISTRY).difference is None


async def test_of_two_payments_that_race_for_the_last_of_the_cap_one_is_paid(nest, node):
    nest.model.queue("Chough", pay("0.5"), task="printer")
    nest.model.queue("Chough", pay("0.5", "town hall"), task="hall")
    await nest.give("- pay the printer\n- pay the hall")

    await nest.command("approve A1", wait=False)
    await nest.command("approve A2")
    await mine(nest, node)

    assert sorted(nest.states) == ["blocked", "done"] and spent(node) == SOL // 2 + FEE
    assert nest.post("today has 0.499995 SOL left (vault.daily_cap)", by="Chough")
    await nest.wait(minutes=24 * 60)
    await ask(nest, "0.5")
    assert nest.states == ["asking"]


async def test_two_equal_payments_are_two_debits(nest, node):
    nest.model.queue("Chough", pay("0.1"), pay("0.1"))
    await nest.give("- pay the printer for May\n- pay the printer for June")
    for code in ("A1", "A2"):
        await nest.command(f"approve {code}")
    await mine(nest, node)

    assert nest.states == ["done", "done"] and node.balance(PRINTER) == SOL // 5


async def test_an_unknown_payee_an_address_and_too_much_get_no_card(nest, node):
    for amount, payee, why in [
        ("0.1", "Sam", '"Sam" is not a payee'),
        ("0.1", PRINTER, "is not a payee"),
        ("0.500000001", "printer", "over the cap of 0.5 SOL"),
    ]:
        await ask(nest, amount, payee)
        assert nest.states == ["blocked"] and why in nest.posts("Nothing was paid", by="Chough")[-1].text

    assert nest.posts("wants to") == [] and node.received == []


async def test_an_expired_card_pays_nothing_and_no_grant_or_trust_stands_in_for_one(nest, node):
    nest.write_crow("Chough", trust="veteran")
    await nest.restart()
    await nest.command("nest grant pay to Chough")
    assert "No standing grant" in nest.told()
    await ask(nest)
    await nest.wait(minutes=10)
    await nest.command("approve A1")

    assert "expired before your answer" in nest.told() and nest.states == ["blocked"] and node.received == []


async def test_a_changed_amount_or_address_needs_a_new_card(nest, node):
    await ask(nest, "0.1")
    nest.model.queue("Chough", pay("0.4"))
    await nest.reply("#1 make it 0.4")
    await nest.command("approve A1")
    assert "was withdrawn" in nest.told() and "Pay 0.4 SOL" in nest.card("A2").text

    await nest.restart(vault=nest.settings["vault"] | {"payees": {"printer": HALL}})
    await nest.command("approve A2")

    assert nest.post("has changed since this was proposed", by="Chough") and node.received == []


async def test_stop_all_sends_nothing_more_and_the_resume_brings_a_fresh_card(nest, node):
    await ask(nest)
    node.drops = 1
    await approve(nest)
    await nest.command("stop all")
    await mine(nest, node, 3, blocks=80)
    assert len(node.received) == 1 and nest.states == ["queued"]

    await nest.command("resume all")
    assert nest.card("A2").buttons == ["Approve", "Reject"] and spent(node) == 0


async def test_a_quick_resume_does_not_revive_the_yes_that_a_stop_voided(nest, node):
    await ask(nest)
    node.drops = 1
    await approve(nest)
    await nest.command("stop all")
    await nest.command("resume all")
    await mine(nest, node, 3, blocks=80)

    assert len(node.received) == 1 and nest.card("A2").buttons == ["Approve", "Reject"] and spent(node) == 0


async def test_no_secret_gets_out_while_the_vault_is_in_trouble(nest, node):
    def refuse():
        raise solana.Refused("bad key: the-providers-key")

    node.getGenesisHash = refuse
    await nest.command("vault")
    numbers = json.loads((nest.home / "vault.json").read_text())
    (nest.home / "vault.json").chmod(0o644)
    await nest.restart()
    await nest.say(f"@Rook why is the vault off? {json.dumps(numbers, indent=2)}")

    assert "bad key: [secret removed]" in nest.post("The vault").text
    assert ",".join(map(str, numbers[:8])) not in "".join(nest.model.calls_by("Rook")[-1].prompt.split())
    with pytest.raises(ValueError, match="has a key in key_file"):
        Vault(key_file=str(node.key))


async def test_what_the_cluster_would_refuse_is_not_sent_and_costs_no_fee(nest, node):
    await nest.restart(vault=nest.settings["vault"] | {"payment_cap": 20, "daily_cap": 20})
    for amount, genesis, why in [
        ("11", solana.DEVNET, "holds 10 SOL, which is too little"),
        ("9.9999", solana.DEVNET, "an account must keep"),
        ("0.0001", solana.DEVNET, "is new, and takes at least"),
        ("1", solana.MAINNET, "is not on devnet"),
    ]:
        node.genesis = genesis
        await ask(nest, amount)
        await approve(nest)
        assert nest.states == ["failed"] and nest.post(why, by="Chough")

    assert node.received == []


async def test_a_payment_that_fails_on_the_cluster_is_not_done_and_counts_its_fee(nest, node):
    await ask(nest)
    node.drops, node.preflight = 1, False
    await approve(nest)
    account = node.svm.get_account(node.key.pubkey())
    node.svm.set_account(node.key.pubkey(), type(account)(SOL // 10, account.data, account.owner))
    await mine(nest, node, 2)
    await nest.command("vault")

    assert nest.states == ["failed"] and "with fees: 0.000005 SOL" in nest.post("The vault").text


async def test_a_small_model_pays_only_where_the_task_names_sol(nest, node):
    await nest.restart(model={"small": True, "moves": "json"})
    nest.model.takes = "payment"
    nest.model.queue("Chough", Move("pay", {"payee": "the printer", "sol": "0.2 SOL"}))
    await nest.give("- Pay the printer 0.2 SOL\n- Pay the printer 20 euros")

    assert nest.states == ["asking", "yours"] and "Pay 0.2 SOL to printer" in card(nest).text


@pytest.mark.parametrize(
    ("spoil", "told"),
    [
        (lambda key: key.chmod(0o644), "chmod 600"),
        (lambda key: key.write_text("[1, 2, 3]"), "is not a Solana key file"),
        (lambda key: key.unlink(), "`crows setup vault` makes a key"),
    ],
)
async def test_a_bad_key_turns_the_vault_off_and_says_why(nest, node, spoil, told):
    spoil(nest.home / "vault.json")
    await nest.restart()
    await nest.command("vault")

    assert told in nest.app.warnings[0] and "not set up" in nest.told()


async def test_set_up_makes_a_key_that_it_never_replaces_and_the_doctor_reads_the_balance(crows):
    node = await solana.Node().start()
    (crows.home / "crows.toml").write_text(f'[vault]\nrpc_url = "{node.url}"\n')
    first = await crows("setup", "vault", stdin=f"printer\nnonsense\n\n\nprinter\n{PRINTER}\n0.2\n\n")
    key = Keypair.from_json((crows.home / "vault.json").read_text())
    await crows("setup", "vault", stdin=f"Town Hall\n{HALL}\n\n\n")
    node.svm.airdrop(key.pubkey(), SOL)
    doctor = await crows("doctor")
    await node.close()

    assert "must be a Solana address" in first.out and f"{key.pubkey()} holds 1 SOL on devnet" in doctor.out
    assert all(words in (crows.home / "crows.toml").read_text() for words in (PRINTER, HALL, "payment_cap = 0.2"))


@given(st.integers(1, 10**17), st.text(max_size=12))
def test_an_amount_is_read_to_the_lamport_or_refused(lamports, noise):
    tool = Pay(Vault(payees={"printer": PRINTER}, payment_cap=1, daily_cap=1))
    assert tool.read({"payee": "printer", "sol": f"{Decimal(lamports) / SOL:f}"}).lamports == lamports
    for bad in ("0", "-1", "1,5", "1e3", "0.0000000001", "$5", "5 USD", None, True, f"1 {noise}?"):
        with pytest.raises(ValueError, match="above 0"):
            tool.read({"payee": "printer", "sol": bad})


async def test_a_payment_and_the_ledger_are_within_reach_on_every_platform(any_nest):
    nest, node = any_nest, await solana.Node().start()
    node.make_key(nest.home / "vault.json", SOL)
    await nest.restart(vault={"payees": {"printer": PRINTER}, "payment_cap": 1, "daily_cap": 1, "rpc_url": node.url})
    await nest.command("nest grant pay")
    nest.model.sortings = {1: {"owner": "Chough", "tool": "pay"}}
    await ask(nest)
    await approve(nest)
    await mine(nest, node)
    await nest.command("vault")
    await node.close()

    assert node.balance(PRINTER) == SOL // 4 and "0.25 SOL to printer" in nest.post("The latest payments").text
