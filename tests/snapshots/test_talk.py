"""Conversation: answers, errands, banter, what is owed, debates and watching."""

from tests.snapshots.writing import long
from tests.standins.model import SILENCE, Move, give_back, say, send_mail

INTENT = "what a person wants"


async def test_mention(story):
    model = story.model
    model.queue("Rook", *map(story.says, (long("On balance, rent.", 4100), "A week.", "Forty pounds.", "Yes.")))
    thread = await story.say(long("@Rook rent or buy?", 4200))
    await story.act(story.stage.say("ada", "@Rook for how long?", thread, files={"quote.txt": long("Vans.", 2100)}))
    await story.say("and at what price?", thread=thread)
    await story.act(story.stage.say("bo", "are you sure?", thread, reply_to=story.post("On balance").id))

    story.classify(("astray", "Whisk", "astray"), ("astray", "Reply: I have sent", "deed"))
    model.queue("Chough", story.says("Whisk the eggs."), story.says("On the 5th."))
    await story.say("@Chough when is the fair?")
    model.queue("Chough", story.says("Whisk the cream."), story.says("Whisk it more."))
    await story.say("@Chough where is the fair?")
    model.queue("Quill", story.says("I have sent the mail."), story.says("I cannot send mail here."))
    await story.say("@Quill any news of the mayor?")

    model.gives_logprobs = False
    await story.say("@Jackdaw tabs or spaces?")


async def test_errands(story):
    model = story.model

    async def errand(words, intent, move, crow="Pica"):
        story.classify((INTENT, "", intent))
        if not story.small:
            model.queue(crow, move)
        return await story.say(f"@{crow} {words}")

    story.sort(("Quill", "text", {}))
    await errand("I need an invite", "work", Move("take_list", {"tasks": "- an invite"}))
    await story.say("@Pica where are we?")
    await errand("is my list finished?", "status", Move("status", {}))
    await errand("we always give prices in euros", "fact", Move("remember", {"fact": "Prices are in euros."}))
    relay = Move("relay", {"to": "Rook", "request": "What is a leasehold?", "nest": ""})
    await errand("ask Rook what a leasehold is", "relay", relay)
    offer = {"question": "Which van?", "recommended": "Rent", "other": "Buy", "why": "Cheaper.", "dissent": ""}
    await errand("help me decide", "chat", Move("offer_choice", offer))
    if not story.small:
        await story.press(story.post("Which van?"), "B")

    reshape = {"change": "reshape", "name": "Rook", "job": "", "voice": "", "rule": "Answer in a table."}
    await errand("Rook should answer in a table", "change", Move("change_flock", reshape))
    await story.press(story.card("A1"), "Approve")
    hatch = {"change": "hatch", "name": "Moss", "job": "Gardening", "voice": "Calm.", "rule": ""}
    await errand("we need a gardener", "hatch", Move("change_flock", hatch), crow="Corvin")
    model.queue("Moss", story.says("Hello, I am Moss."))
    await story.press(story.card("A2"), "Approve")
    if story.small:  # it can neither ask for a room nor name another nest
        return

    room = {"task": "Find a van", "crows": ["Rook", "Chough"], "channel": ""}
    await errand("make a room for finding a van", "", Move("form_room", room), crow="Corvin")
    await story.press(story.card("A3"), "Approve")
    await story.command("nest new research")
    await errand("ask Rook in research", "", Move("relay", relay.fields | {"nest": "#research"}))


async def test_banter(story):
    await story.command("nest banter lively")
    await story.grant_mail()  # its card keeps the list open, and there is no banter after the report
    story.sort(("Quill", "message", {"tool": "send_mail"}), ("Quill", "text", {}))
    story.model.queue("Quill", send_mail("sam@example.com"), task="sam@")
    story.model.queue("Quill", story.delivers(long("Come to the fair.", 1300)), task="invite")
    story.model.queue("Chough", story.says("What a fair. I shall wear a hat. Or two."))
    await story.give("tell sam@example.com that we open; write the invite")


async def test_promises(story):
    model = story.model

    async def pass_minutes(minutes):
        for _ in range(minutes):
            await story.wait(minutes=1)

    # One that only the classifier finds.
    story.classify(("still owe", "get back", "yes"), ("kind of chat message", "get back", "will"))
    model.queue("Rook", story.says(long("I'll get back to you.", 1600)))
    thread = await story.say("@Rook a report on vans, please")
    await story.say("thanks", thread=thread)
    model.queue("Rook", story.delivers("Still working on it."), story.delivers("Vans: rent."))
    await pass_minutes(2)
    story.classify()
    await pass_minutes(3)
    if story.small:  # it writes plain text, and so declares nothing
        return

    # One that is declared, claimed twice, stalls, and is withdrawn.
    poster = long("the poster", 320)
    model.queue("Rook", say("I'll do the poster. @Quill agreed?", promise=poster), say("Blue."), SILENCE, SILENCE)
    model.queue("Quill", say("I'll do the poster too!", promise=poster), say("I can check it over."))
    thread = await story.say("@Rook a poster, please")
    await story.say("@Rook in which colour?", thread=thread)
    await pass_minutes(4)
    model.queue("Rook", give_back("I cannot draw."))
    await story.press(story.post("Stalled: Rook"), "Retry")


async def test_conduct(story):
    """The audit finds a claim with no source, a correction with no answer, and a crow out of its role."""
    model = story.model
    story.classify(
        ("second message", "Then we rent.", "relies"),
        ("second message", "It is the 5th.", "corrects"),
        ("role is", "I rewrote it", "yes"),
    )
    for words, answers in {
        "@Rook rent or buy?": [
            ("Rook", long("Vans lose 40% a year, @Chough.", 600)),
            ("Chough", "Then we rent."),
            ("Rook", "That figure is unverified."),
        ],
        "@Quill when is the fair?": [
            ("Quill", "On the 3rd, @Jackdaw."),
            ("Jackdaw", long("It is the 5th.", 1100)),
            ("Quill", "I stand corrected."),
        ],
        "@Sable fix my poem": [("Sable", "Here, I rewrote it."), ("Sable", "That was for Quill to write.")],
    }.items():
        for crow, answer in answers:
            model.queue(crow, story.says(answer))
        await story.say(words)
        await story.wait(minutes=1)
        await story.wait(minutes=1)


async def test_debate(story):
    model = story.model
    story.classify(("role is", "I quite agree", "yes"), (INTENT, "", "debate"))
    if not story.small:
        model.queue("Pica", Move("debate", {}))
    rambling = "Renting costs far less. It needs no garage. It can be ended. Nothing more need be said."
    model.queue("Rook", *map(story.says, (long("Rent it", 1600), rambling, "Rent it, third time.", rambling)))
    strayed = [] if story.small else ["I quite agree with Rook."]
    model.queue("Quill", *map(story.says, (*strayed, "Buy it.", "Buy it, again.", "Buy it, third time.")))
    silent = [] if story.small else [SILENCE]
    model.queue("Quill", *silent, story.says("Buy it, finally."))
    await story.say("@Pica have them argue about renting or buying a van, three rounds")
    await story.wait(minutes=1)


async def test_watching(story):
    await story.command("remember we weigh in pounds")
    await story.command("nest watch on")
    story.classify(("Colleagues", "?", "open"), ("how much it adds", "Sixteen", "2"), ("astray", "Whisk", "astray"))
    story.model.queue("Rook", *map(story.says, ("Whisk the eggs.", "Look in a book.", "Sixteen.")))
    await story.say("The talk went really well today", by="cy")
    await story.say(long("how many ounces are in a pound?", 700), by="bo")
    await story.wait(minutes=1)

    await story.wait(minutes=10)
    story.model.queue("Rook", story.says("PASS") if story.small else SILENCE)
    await story.say("and what is a firkin?", by="bo")
    await story.wait(minutes=1)
