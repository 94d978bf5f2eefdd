"""One list, from hand-over to report, on every adapter and through the real SDKs."""

from tests.standins.model import Held, deliver, hand_off, say, send_mail, verdict

LIST = """\
- [ ] Write the launch post
- [ ] Plan the launch day
- [ ] Mail the printer
- [ ] Mail the caterer
- [ ] Mail the mayor
- [ ] Mail the landlord
- [x] Pick a date
"""


async def test_a_list_from_hand_over_to_report(any_nest):
    nest, model = any_nest, any_nest.model
    mails = {3: "printer", 4: "caterer", 5: "mayor", 6: "landlord"}
    model.sortings = {1: {"owner": "Quill"}, 2: {"owner": "Chough"}}
    for number, who in mails.items():
        model.sortings[number] = {"owner": "Quill", "tool": "send_mail"}
        model.queue("Quill", send_mail(f"{who}@example.com", body=f"Hello, {who}."), task=who)
    model.queue("Quill", hand_off("Rook", "Find the one fact that sells it."), task="launch post")
    model.queue("Rook", deliver("It halves the paperwork."))
    model.queue("Quill", deliver("Launching today: half the paperwork."), task="launch post")
    second_plan = Held(deliver("A plan that is cut off by the stop."))
    model.queue("Chough", deliver("Doors, speech, cake."), second_plan, deliver("9:00 doors, 9:30 speech, 10:00 cake."))
    model.queue("Sable", verdict("needs_changes", "It has no times."), task="launch day")
    await nest.grant_mail()

    # The list is acknowledged and triaged, and work goes on until only Chough's revision is under way.
    await nest.give(LIST, wait=False)
    assert "6 open items, 1 already done" in nest.told()
    await second_plan.reached.wait()
    await nest.until(lambda: nest.states == ["done", "working", *["asking"] * 4] and not nest.posting)
    assert "#2" in nest.post("checks the work", by="Corvin").text

    # A hand-off is asked, claimed and returned in public, and its part reaches the owner.
    assert "→ Rook" in nest.post("Find the one fact", by="Quill").text
    assert nest.post("Helping Quill with #1", by="Rook")
    assert "→ Quill" in nest.post("It halves the paperwork.", by="Rook").text
    assert "It halves the paperwork." in model.calls_by("Quill", "launch post")[-1].prompt
    assert "read by Sable" in nest.post("Launching today", by="Quill").text
    assert nest.post("It has no times.", by="Sable")

    # Stop cuts the call off and voids the cards. Resume brings fresh ones.
    await nest.press(nest.board, "Stop")
    second_plan.released.set()
    assert nest.states == ["done", *["queued"] * 5]
    assert all("Withdrawn" in nest.card(f"A{n}").text and not nest.card(f"A{n}").buttons for n in (1, 2, 3, 4))
    await nest.command("resume")
    assert nest.states == ["done", "done", *["asking"] * 4]
    assert nest.posts("cut off by the stop") == nest.posts("Doors, speech, cake.") == []
    assert "read by Sable" in nest.post("9:00 doors", by="Chough").text

    # One yes by button, one by reaction, one no, and one silence.
    assert nest.smtp.mails == []
    printer, caterer, mayor = nest.card("A5"), nest.card("A6"), nest.card("A7")
    assert "printer@example.com" in printer.text and "Hello, printer." in printer.text
    await nest.press(printer, "Approve")
    await nest.react(caterer, "👍")
    await nest.press(mayor, "Reject")
    assert "Approved by ada" in nest.card("A5").text and "Approved by ada" in nest.card("A6").text
    assert "Rejected by ada" in nest.card("A7").text

    calls_for_the_list = len(model.calls)  # one that was stopped counts, and none for the mention does
    model.queue("Rook", say("On balance, Tuesday."))
    await nest.say("@Rook which weekday is best for a launch?")
    assert nest.post("On balance, Tuesday.").speaker == "Rook"

    await nest.wait(minutes=9, seconds=59)
    assert nest.item(6).state == "asking"
    assert nest.posts("Report on") == []
    await nest.wait(seconds=1)
    assert "expired" in nest.card("A8").text
    assert nest.card("A8").buttons == ["Ask again"]

    # The report comes unprompted, once, with what needs the person first.
    assert nest.states == ["done", "done", "done", "done", "blocked", "blocked"]
    report = nest.post("Report on", by="Pica").text
    assert report.index("Needs you") < report.index("Mail the mayor") < report.index("Write the launch post")
    assert f"{calls_for_the_list} model calls" in report
    assert nest.smtp.recipients == ["caterer@example.com", "printer@example.com"]

    avatars = {seen.speaker: seen.avatar for seen in nest.transcript}
    assert set(avatars) == {"Pica", "Corvin", "Quill", "Rook", "Chough", "Sable"}
    assert len(set(avatars.values())) == len(avatars)
