"""Lists: triage, work, review, tools, cards and memory."""

import sys

import pytest

from tests.snapshots import mcp_server
from tests.snapshots.writing import long
from tests.standins.model import Move, Raw, ask, deliver, give_back, hand_off, send_mail, text, use_tool, verdict
from tests.standins.web import Site

FAIR = f"""\
# {long("Spring fair", 110)}

{long("The fair is held in the town hall.", 1100)}

- [ ] Write the invite
  {long("It goes to every household.", 700)}
- [ ] Plan the day around #1, urgent
- [ ] Pick a slogan from #2
- [ ] Book the hall
- [ ] {long("Water the plants", 1050)}
- [ ] Draft the invitation
- [x] Pick a date
"""


@pytest.mark.parametrize("story", ["large", "small", "json"], indirect=True)
async def test_list(story):
    model = story.model
    story.write_crow("Chough", prompt="The town hall shuts at five.", context={"excerpt_chars": 2000})
    story.write_crow("Quill", context={"excerpt_chars": 2500})
    story.write_crow("Sable", prompt="Mind the dates.", output=["Name one fault at a time."])
    await story.restart(model=story.settings["model"] | {"triage_batch": 4}, work={"one_murder_up_to": 2})
    story.sort(
        ("Quill", "text", {"topic": "words"}),
        ("Chough", "text", {"needs": [1], "priority": "urgent", "topic": "day"}),
        ("Quill", "text", {"needs": [2], "topic": "words"}),
        ("Chough", "text", {"kind": "prepare", "note": "Book it.", "topic": "day"}),
        ("Chough", "in_person", {"kind": "yours", "note": "It takes hands."}),
        ("Quill", "phone", {"same_as": 1}),
    )
    if not story.small:
        model.queue("Quill", hand_off("Rook", long("Find the one fact that sells it.", 3100)), task="the invite")
        model.queue("Rook", deliver(long("It is the hundredth fair.", 3200)))
    invites = story.delivers("Come along."), story.delivers(long("Come to the hundredth fair.", 3300), remark="Ta-da.")
    model.queue("Quill", *invites, task="the invite")
    story.send_back("the invite", long("Say which fair.", 3100))
    model.queue("Chough", story.delivers(long("9:00 doors, 10:00 cake.", 2600)), task="Plan the day")
    model.queue("Quill", story.delivers("A century of cake."), task="slogan")
    model.queue("Chough", story.delivers("Ask for the hall on [date].", left_for_person="Book it."), task="the hall")
    await story.give(FAIR)

    model.queue("Quill", story.delivers("A hundred years of cake."))
    await story.reply("#3 use plainer words")


async def test_questions(story):
    """A small model can neither ask nor give back, so there only the failed reviews lead to the person."""
    model = story.model
    story.sort(("Quill", "text", {}))
    model.queue("Quill", *map(story.delivers, ("One tip.", "One tip, again.", "Three tips.")))
    story.send_back("tips", "Add two more.")
    story.send_back("tips", long("It is still one.", 120))
    await story.give("give three tips for sleep")
    await story.say("@Pica why is it stuck?")
    await story.reply("try once more")
    if story.small:
        return

    story.sort(("Quill", "", {}), ("Chough", "", {"kind": "ask", "note": "Which week?"}), ("Rook", "", {}))
    model.queue("Quill", ask("Who is it for?"), deliver("To Mia!"), deliver("To dear Mia!"))
    decision = Move("verdict", verdict("needs_decision", "Which tone?").fields | {"options": ["Warm", "Formal"]})
    model.queue("Sable", decision, task="toast")
    model.queue("Rook", give_back("Only you know that."))
    await story.give("write a toast; plan the week; find my keys")
    await story.reply("#1 for Mia")
    await story.press(story.post("Sable recommends A"), "A")
    model.queue("Chough", deliver("Monday: rest."))
    await story.press(story.post("Which week?", by="Chough"), "Use your judgement")


async def test_files(story):
    model = story.model
    story.sort(("Rook", "text", {}))
    reading = [] if story.small else [use_tool("read_file", path="attached/3-march.txt", page=1)]
    model.queue("Rook", *reading, story.delivers("Sales rose."))
    files = {"january.txt": "Ten sold.", "february.txt": "Twelve sold.", "march.txt": long("Twenty sold.", 6500)}
    await story.act(story.stage.hand_over("ada", "- Summarise the attached reports", files))

    story.sort(("Quill", "text", {}), ("Rook", "text", {}), ("Chough", "text", {}))
    saving = use_tool("write_file", path="motto.md", text=long("Onward.", 7600))
    if story.small:  # code makes its calls
        model.classify = lambda question, state: "yes" if "Task: Save a motto" in state else None
        model.queue("Quill", text("Onward."))
    else:
        model.queue("Quill", use_tool("list_files"), saving, deliver("It is in motto.md."))
        model.queue("Rook", use_tool("read_file", path="motto.md"), deliver("It is long."))
        model.queue("Chough", use_tool("read_file", path="missing.md"), deliver("There is no such file."))
    await story.give("- Save a motto as motto.md\n- Judge motto.md\n- Sum up missing.md")


async def test_web(story):
    model, site = story.model, await Site().start()
    site.pages = {"/rooks": f"<html><title>Rooks</title><p>{long('Rooks nest in colonies.', 9000)}</p></html>"}
    await story.restart(web={"allow": [site.host], "searxng": site.url})
    await story.command("nest grant web_search")

    story.sort(("Rook", "live_data", {"tool": "web_search"}))
    result = story.delivers(f"In colonies: {site.url}/rooks and https://birds.example/owls")
    model.queue("Rook", use_tool("web_search", query="rooks"), use_tool("read_page", url=f"{site.url}/rooks"), result)
    await story.give("find out how rooks nest")

    story.sort(("Rook", "text", {"tool": "read_page"}))
    if not story.small:
        model.queue("Rook", use_tool("read_page", url=f"{site.url}/gone"))
        model.queue("Rook", use_tool("read_page", url=f"{site.url}/guessed"))
    await story.give(f"summarise {site.url}/gone")
    if not story.small:
        await story.press(story.card("A1"), "Reject")
    await site.close()


async def test_mcp(story):
    server = {"command": sys.executable, "args": [mcp_server.__file__], "trusted": True}
    story.write_crow("Chough", tools=["rooms"])
    await story.restart(mcp={"rooms": server})
    await story.command("nest grant rooms")
    arguments = {"room": "hall"} if story.small else {"room": "hall", "floor": None}

    story.sort(("Chough", "text", {"tool": "rooms_look"}))
    story.model.queue("Chough", use_tool("rooms_look", **arguments), story.delivers("The hall is free."))
    await story.give("look in rooms for the hall")

    story.sort(("Chough", "paperwork", {"tool": "rooms_reserve"}))
    story.model.queue("Chough", use_tool("rooms_reserve", **arguments), story.delivers("The hall is ours."))
    await story.give("reserve the hall in rooms")
    await story.press(story.card("A1"), "Approve")


async def test_mail(story):
    model = story.model

    async def give(who, *answers):
        story.sort(("Quill", "message", {"tool": "send_mail"}))
        model.queue("Quill", *answers)
        await story.give(f"tell {who}@example.com that we open at nine")

    await story.grant_mail()
    await give("printer", send_mail("printer@example.com", body=long("We open at nine.", 600), why_needed="To print."))
    await story.press(story.card("A1"), "Approve", by="cy")
    await story.press(story.card("A1"), "Approve")

    await give("mayor", send_mail("mayor@example.com", body="Dear [name]"), send_mail("mayor@example.com", body="Hi."))
    model.queue("Quill", send_mail("mayor@example.com", body="Dear Mayor, we open at nine.", more_to_do=True))
    await story.command("reject A2 be more formal")
    await story.react(story.card("A3"), "👍")

    story.smtp.unknown.add("nobody@example.com")
    await give("nobody", send_mail("nobody@example.com"))
    await story.wait(minutes=10)
    await story.press(story.card("A4"), "Ask again")
    await story.command("approve A5")

    await give("sam", send_mail("sam@example.com"))
    await story.press(story.card("A6"), "Reject")
    story.sort(("Quill", "message", {"tool": "send_mail"}))
    model.queue("Quill", send_mail("sam@example.com"), story.delivers("Sam: we open at nine."))
    await story.give("do tell sam@example.com after all")

    story.sort(("Quill", "message", {"tool": "send_mail"}))
    model.queue("Quill", story.delivers("Dear Sam, we open at nine."))
    await story.give("tell Sam that we open at nine")


async def test_repairs(story):
    model = story.model
    await story.restart(checks={"banned_phrases": ["synergy"], "banned_topics": ["lawsuit"]})
    story.model.queue("" if story.small else "Corvin", text(long("I would rather chat.", 700)))
    story.sort(("Quill", "text", {}), ("Rook", "text", {}), ("Chough", "text", {}))
    cut_off = Raw({"content": "It began well, but"}, "length")
    model.queue("Quill", cut_off, story.delivers("A notice."))
    model.queue("Rook", story.delivers("Pure synergy."), story.delivers("Vans are cheaper."))
    model.queue("" if story.small else "Sable", Move("finding" if story.small else "verdict", {}), task="vans")
    model.queue("Chough", text(""), text(""))
    await story.give("write a notice; compare vans; plan the week")

    model.queue("Chough", story.delivers("Monday: rest."))
    await story.press(story.board, "Retry failed")


async def test_memory(story):
    model = story.model
    await story.command("remember we use British spelling")
    story.sort(("Quill", "text", {}))
    model.queue("Quill", story.delivers(long("Come to the party.", 1600)), story.delivers("Do come to the party."))
    await story.give("write the party invite")
    await story.reply("#1 too blunt")
    await story.wait(minutes=30)
    await story.command("memory")

    story.sort(("Quill", "text", {}))
    model.queue("Quill", story.delivers("Do come to the gathering."))
    await story.give("write the invitation to the gathering")
    await story.reply("#1 perfect, thanks")
    await story.wait(minutes=30)
    await story.say("@Quill how should a party invite sound?")


async def test_routine(story):
    await story.command("every weekday 9:00 plan my day", by="bo")
    story.sort(("Chough", "text", {}))
    story.model.queue("Chough", story.delivers("9:00 mail, 10:00 work."))
    await story.wait(minutes=22 * 60 + 59)
    await story.wait(minutes=1)
    await story.command("every")
    await story.command("cancel R1", by="bo")
    await story.wait(minutes=24 * 60)
