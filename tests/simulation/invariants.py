"""What has to hold after every run. All but the last go by what the platform, the mail server and the model saw.

Each takes the world and a counter of what was met, so that a check which never saw its subject shows.
"""

import re
from collections import Counter
from contextlib import closing

from crows.app import REGISTRY
from crows.domain.items.item import ACTIVE
from crows.engine.loop import open_reader
from crows.engine.replay import replay
from tests.simulation import tasks
from tests.simulation.chat import is_result
from tests.simulation.model import WORDS


def _results(world, mark=""):
    views = (one.post.view for one in world.chat.notes)
    return [view.text for view in views if is_result(view) and view.footer.startswith(mark)]


def _repeated(things):
    return [thing for thing, times in Counter(things).items() if times > 1]


def check_mail(world, met):
    assert not world.mail.faults, world.mail.faults[0]
    row = world.chat.rows[0]
    is_sent = any(tasks.SAM in mail for mail in world.mail.taken)
    assert row.state != "done" or "ticked off by" in row.note or is_sent, "the mail is done, and none went"
    met.update("mails from a talk" if tasks.BO in mail else "mails from an item" for mail in world.mail.taken)


def check_reviews(world, met):
    early = [shown for shown, had_passed in world.shown.items() if not had_passed]
    assert not early, f"shown to a person without having passed a review: {early}"
    met.update(f"{kind}s reviewed" for kind, _ in world.shown)
    met["drafts held back"] += len(world.model.held_back)


def check_proof(world, met):
    model = world.model
    for text in _results(world, "✅"):
        words = set(WORDS.findall(text)[-1:])  # the mails of earlier requests stand before it
        assert not words & model.too_long, f"done with a failed check: {text!r}"
        assert not words & model.unproven, f"done with a deed that has no record: {text!r}"
        assert not (words & model.to_mend and "Words" in text), f"done with a check that was not mended: {text!r}"
        met.update(["results with a tick"] + ["checks mended"] * len(words & model.to_mend))
    for words in (words for text in _results(world, "📝") for words in WORDS.findall(text)):
        met.update(["checks failed"] * (words in model.too_long) + ["deeds unproven"] * (words in model.unproven))


def check_uploads(world, met):
    uploads, notes = [one.file for one in world.chat.uploads], [one.post.view for one in world.chat.notes]
    assert not (twice := _repeated(uploads)), f"a file arrived twice: {twice[0].name}"
    refusals = [note.text for note in notes if note.text.startswith("I could not hand over")]
    answers = [note.text for note in notes if WORDS.fullmatch(note.text) and note.footer != "Needs changes"]

    def was_handed_over(name, words):
        texts = [file.data.decode() for file in uploads if file.name == name]
        return any(all(one in text for one in words) for text in texts)

    for text in (*_results(world), *answers):
        for name in re.findall(r"All of it is in `(.*)`", text):
            whole = WORDS.search(text)[0], "The week ends."
            is_posted = any(all(one in refusal for one in whole) for refusal in refusals)
            assert was_handed_over(name, whole) or is_posted, f"a post promises {name}, which never arrived"
            met["long results"] += 1
        for name in world.model.made_with[WORDS.findall(text)[-1]]:
            is_there = was_handed_over(name, [world.model.files[name].decode()])
            assert is_there or any(name in one for one in refusals), f"{name} was made, and never arrived"
    for listed in (listed for note in notes for listed in re.findall(r"\*\*Files:\*\* (.*)", note.text)):
        for entry in listed.split(" · "):
            link = re.fullmatch(r"\[(.*)\]\(sim:(\d+)\)", entry)
            file = link and world.chat.messages[int(link[2])].file
            assert file and file.name == link[1], f"the report lists a file that is not there: {entry}"
    met.update({"uploads": len(uploads), "uploads refused": len(refusals)})


def check_talks(world, met):
    """A run does not end while a message is unanswered, so only a second answer is left to look for."""
    for message in world.ada.questions:
        answers = [one for one in world.chat.notes if one.post.thread == message and WORDS.match(one.post.view.text)]
        assert len(answers) <= 1, f"{message} was answered twice"
        met["talks"] += 1


def check_additions(world, met):
    added = [row.title for row in world.chat.rows[len(tasks.LIST) :]]
    assert added == [tasks.ADDED] * world.ada.was_added, f"one item was added, and the board has {added}"
    met["additions"] += len(added)


def check_ticks(world, met):
    ada, rows = world.ada, world.chat.rows
    for number in ada.ticks:
        ada.check_tick(number)
    assert not ada.faults, ada.faults[0]
    for row in (row for row in rows if row.number not in ada.revised):
        is_hers = row.state == "done" and "ticked off by ada" in row.note
        assert is_hers == (row.number in ada.ticks), f"#{row.number} lost a tick, or kept one that was taken off: {row}"
    if rows[world.model.plan_needs - 1].state == "done":
        assert "it needs" not in rows[2].note, f"#3 still waits for an item that is done: {rows[2].note}"
        met["items freed by a tick"] += world.model.plan_needs in ada.ticks and world.model.turns[tasks.PLAN] > 0


def check_reminders(world, met):
    for reminder in world.ada.reminders:
        times = [one.at for one in world.chat.notes if one.post.view.text == f"⏰ Reminder: {reminder.words}"]
        assert len(times) == (not reminder.cancelled), f"a reminder came {len(times)} times: {reminder}"
        for at in times:
            assert at >= reminder.due, f"a reminder came {reminder.due - at:.0f} s early"
            assert not any(reminder.due <= idle < at for idle in world.idle_at), "a reminder was due, and crows idled"
            met["reminders"] += 1
            met["reminders due in downtime"] += any(down < reminder.due <= up for down, up in world.downtimes)


def check_posts(world, met):
    assert not _repeated(one.post.key for one in world.chat.messages), "a post was sent twice"
    assert not _repeated(_results(world)), "a result was posted twice"
    for row in world.chat.rows:
        assert row.state not in ACTIVE, f"#{row.number} never came to rest: it is {row.state}"
        if row.state == "done" and "ticked off by" not in row.note:
            result = world.chat.messages[int(row.link.removeprefix("sim:"))].post.view
            assert is_result(result) and result.footer.startswith("✅"), f"#{row.number} is done with no result to open"
    assert sum("Report on" in one.post.view.text for one in world.chat.notes) == 1, "a list has one report"
    assert not world.chat.open_cards, "a card was left open"
    assert not world.model.objections, f"a provider would refuse a request: {world.model.objections[0]}"


def check_record(world, met):
    db = open_reader(world.home / "crows.db")
    with closing(db.connection):
        states = db.column("select state from items order by number")
        assert states == [row.state for row in world.chat.rows], f"the board is out of date: the items are {states}"
        assert world.most_claims <= 1, "two jobs held one item"
        assert not db.rows("select 1 from posts where state = 'waiting'"), "a post was never sent"
        assert not (errors := db.column("select data from events where type = 'input_set_aside'")), errors[0]
        assert not db.rows("select 1 from events where type = 'restored'"), "a crash was taken for a restore"
        if world.seed % 3 == 0:  # it adds a third to a seed's cost. Every kind of kill still gets its turn
            assert replay(db, REGISTRY).difference is None, "replay differs from the log"
            met["logs replayed"] += 1


INVARIANTS = (
    *(check_mail, check_reviews, check_proof, check_uploads, check_talks),
    *(check_additions, check_ticks, check_reminders, check_posts, check_record),
)
MEETINGS = (
    *("mails from an item", "mails from a talk", "yeses ahead of a late stop", "talks"),
    *("results reviewed", "cards reviewed", "drafts held back"),
    *("results with a tick", "checks mended", "checks failed", "deeds unproven"),
    *("uploads", "uploads refused", "long results", "additions"),
    *("ticks", "unticks", "items freed by a tick", "reminders", "reminders due in downtime"),
    "logs replayed",
)
"""What the runs have to come across, or a check saw nothing."""
