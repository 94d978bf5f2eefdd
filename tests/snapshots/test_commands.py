"""Every command, and the ways in which one is refused."""

import pytest

from tests.standins.model import SILENCE, Fault, ask, deliver, say, send_mail


@pytest.mark.parametrize("story", ["large"], indirect=True)
async def test_commands(story):
    model = story.model

    async def run(*commands, by="ada"):
        for command in commands:
            await story.command(command, by)

    await run("help", "", "status", "flock", "budget", "memory", "every", "export", "stauts", "hlep", "Please, nest!")
    await run("x", "vault", "tune", "tune Quill", "tune Sable", "tune start 1", "tune cancel 1", "merge B1", "push B1")
    await run("debate", "cancel debate", "cancel", "retry", "resume", "extend", "extend T9", "choose D1 A", "start L9")
    await run("approve A9", "reject A9 why", "retry A9", "retry P9", "cancel P9", "cancel R9", "forget L1")

    await run("nest approvers @bo", "nest approvers @gus", "nest approvers none", "nest banter light")
    await run("nest banter off", "nest watch on", "nest watch off", "nest repo shop", "nest repo none")
    await run("nest remove Rook", "nest remove Sable", "nest add Rook", "nest members Quill", "nest members all")
    await run("nest add Wren", "nest grant pay", "nest grant send_mail", "nest grant send_mail to Quill")
    await run("flock promote Quill", "nest grant send_mail to Quill", "nest revoke send_mail from Quill")
    await run("flock demote Quill", "flock pause Rook", "flock wake Rook", "flock retire Jackdaw", "flock undo")
    await run("flock pause Sable", "nest new research", "nest new a.b")

    await run("remember", "remember we use British spelling", "remember that prices are in euros", "memory list")
    await run("memory search euros", "memory edit M2 Prices are in pounds.", "memory share M1", "memory unshare M1")
    await run("memory forget M1", "forget M3", "forget M9")
    await run("every weekday 9:00 plan my day", "every weekday 9:00 plan my day", "every list", "every cancel R1")

    await story.restart(work={"confirm_above": 3})
    story.sort(("Quill", "", {}), ("Rook", "", {}), ("Chough", "", {}), ("Quill", "", {"tool": "send_mail"}))
    model.queue("Quill", deliver("Come along."), send_mail("sam@example.com"))
    model.queue("Rook", Fault(400), deliver("Rent."))
    model.queue("Chough", ask("Which week?"))
    await run("write the invite; compare vans; plan the week; mail sam@example.com", "start L1", "start L1")
    await run("status", "budget", "flock", "extend T1", "stop", "stop", "status", "resume", "retry 2", "cancel 3")
    await run("cancel 9", "export", "export csv", "export L1 json")
    await story.say("@crows status")

    await run("help", "write a poem", "approve A2", "stop", "resume", by="gus")
    await story.say("@Rook hello", by="gus")
    await run("resume", "stop all", "nest grant send_mail", "nest watch on", "flock pause Rook", "tune", by="bo")
    await run("nest new ours", "extend", "cancel L1", by="bo")
    await run("stop all", "resume", "resume all", "cancel L1", "nest revoke send_mail")

    model.queue("Rook", say("On it.", promise="a report"))
    await story.say("@Rook a report, please")
    await run("retry P2", "cancel P2")
    model.queue("Rook", SILENCE)
    await run("debate rent or buy?", "status", "cancel debate")

    await story.restart(spend={"daily_tokens": 1})
    await run("write a poem", "status", "cancel L2", "extend")
