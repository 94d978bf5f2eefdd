"""Tuning, X and the vault."""

from solders.keypair import Keypair

from tests.snapshots.writing import long
from tests.standins import solana
from tests.standins.model import Move, use_tool
from tests.standins.x import XServer


def score(still_needed):
    return Move("score", {"why": "It is stiff.", "still_needed": still_needed, "dimension": "output"})


async def test_tuning(story):
    model, topics = story.model, ("bins", "lifts", "keys", "desks")
    await story.restart(tuning={"least_cases": 4, "rounds": 2})
    story.sort(*[("Quill", "text", {})] * 4)
    model.queue("Quill", *[story.delivers("Take notice.")] * 4, *[story.delivers(long("Dear all,", 3100))] * 4)
    await story.give(
        "\n".join(f"- {long(f'A notice on {topic}', 550)}\n  {long('Be brief.', 2100)}" for topic in topics)
    )
    for number in range(1, 5):
        await story.reply(f"#{number} {long('less stiff', 1100)}")

    def propose(rule):
        harness = {"pattern": "It is cold.", "prompt": "", "output": [rule], "drop_tools": [], "temperature": 0.2}
        model.queue("", Move("rule", {"rule": rule}) if story.small else Move("harness", harness))

    def roll_out(result, still_needed):
        model.queue("Quill", *[story.delivers(result)] * 2)
        model.queue("", *[score(still_needed)] * 2)

    if not story.small:  # so that the first rollout has a trace
        model.queue("Quill", *(use_tool("write_file", path=f"{n}.md", text=long("Draft.", 600)) for n in range(3)))
    roll_out(long("Take notice.", 6100), "all")
    propose("Keep it short.")
    roll_out("Notice.", "all")
    propose("Keep it warm.")
    roll_out("Hello, all.", "none")
    roll_out("Take notice.", "some")  # and now the two cases that were held out
    roll_out("Hello, all.", "none")
    await story.command("tune Quill")
    await story.press(story.post("Tuning 1"), "Go ahead")
    await story.command("memory")
    await story.command("tune trial 1")
    await story.command("tune")
    await story.command("tune end Quill")
    await story.press(story.post("wants to tune Quill"), "Approve")
    story.note("flock/quill.yaml", (story.home / "flock/quill.yaml").read_text())


async def test_x(story):
    model, x = story.model, await XServer(story.clock.now).start()
    await story.restart(x=x.settings, checks={"candidates": 2})
    story.classify(
        ("answerable:", "no bots", "leave"),
        ("answerable:", "?", "answerable"),
        ("how much it adds", "Maybe", "1"),
        ("how much it adds", "", "2"),
    )
    await story.command("remember a parcel takes five days")
    await story.command("x here")

    x.write("sam", long("@acme do you ship to Norway?", 1100))
    x.write("spammer", "@acme win a free phone today")
    x.write("kim", "@acme I want no bots in my life")
    model.queue("Quill", story.says("It takes about six days."), story.says("@sam We do, in five days."))
    await story.wait(minutes=15)
    model.queue("Quill", story.says("Yes, gladly, in five days."), story.says("Maybe, and gladly."))
    await story.command("reject A1 sound glad")
    await story.press(story.card("A2"), "Approve")
    await story.command("x")

    x.own[0].likes = 7
    await story.wait(minutes=30)
    x.write("lee", "How do you pack glass for shipping?")
    model.queue("Quill", story.says("Glass travels best in a padded box."), story.says("Buy $ACME before it soars."))
    await story.wait(minutes=6 * 60)
    await story.wait(minutes=10)
    await story.command("retry A3")
    await story.command("approve A4")

    story.sort(("Rook", "message", {"tool": "post_to_x"}))
    for words in (long("Version 2!", 300), "Version 2 is out."):
        model.queue("Quill", use_tool("post_to_x", text=words, why_needed="News.", more_to_do=False))
    await story.give("Announce the release on X")
    await story.command("approve A5")
    await story.wait(minutes=24 * 60)
    await story.command("memory")
    for command in ("x optout lee", "x optin lee", "x again A2", "x off"):
        await story.command(command)
    story.note("on X", "\n".join(f"{post.id} answers {post.reply_to}: {post.text}" for post in x.own))
    await x.close()


async def test_vault(story):
    node = await solana.Node().start()
    key = node.make_key(story.home / "vault.json", 10**10)
    story.aliases[str(key.pubkey())] = "VAULT"
    printer = str(Keypair.from_seed(bytes([1] * 32)).pubkey())
    await story.restart(vault={"payees": {"printer": printer}, "payment_cap": 0.5, "daily_cap": 1, "rpc_url": node.url})
    await story.command("nest grant pay")

    async def give(sol):
        story.sort(("Chough", "payment", {"tool": "pay"}))
        story.model.queue("Chough", use_tool("pay", payee="printer", sol=sol, why_needed="Due.", more_to_do=False))
        await story.give(f"Pay the printer {sol} SOL", by="bo")

    await give("0.25")
    await story.press(story.card("A1"), "Approve", by="bo")
    await story.press(story.card("A1"), "Approve")
    node.advance(40)
    await story.wait(seconds=16)
    await give("0.75")
    await story.command("vault")
    await node.close()
