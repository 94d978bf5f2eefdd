import pytest

from crows.errors import CrowsError
from crows.lists.reading import Entry, Unsure, is_marked_list, read_list
from crows.settings import Limits

PLAIN = {
    "one task": "Ring the vet about Friday",
    "one long task": "Write to the landlord. Say that the boiler is broken. Keep it polite.",
    "semicolons": "book the hall; order cups; the poster",
    "typed lines": "dentist at 3\nthe site is down\nbirthday present for Jo",
    "typed sentences": "Ruf Sam an.\nZahl die Miete.",
    "bullets": "- The login is slow.\n- Exports time out.",
    "an introduction": "Hey flock, a few things for today. No rush!\n- milk\n- a card for Jo",
    "typed headings": "Arbeit:\n- Rechnung an Frau Berg schicken\nZuhause:\n- den Keller endlich mal aufräumen",
    "a named list": "# TODO\n## Parser\n- it is slow on big files\n## Docs\n- the index has gaps",
    "instructions under headings": "# Shop\n- Order more paper bags\n# Site\n- Fix the link to the menu",
    "boxes beside a sentence": "# Fete\nAll that is left.\n## Stalls\n- [ ] cakes\n- [x] books",
    "todo.txt": "x 2027-01-02 milk\nx call Sam\ntea",
    "a bare heading after a gap": "milk\n\nDone\ntea",
    "a task column": "Task,Owner\nmilk,Al",
    "a title with a status": "Title,Status\nmilk,Waiting on Al\ntea,Done",
    "json with ticks": '[{"text": "milk", "done": false}]',
}
GUESSED = {
    "a paragraph": "Thanks for coming. The hall looked lovely. Tom has the keys, so ask him.",
    "prose with a semicolon": "It went well; nobody left early. Tom has the keys.",
    "sentences": "We met on Tuesday.\nSales were flat.\nTom will send the deck.",
    "mail": "Hallo Tom,\n\nschickst du mir die Zahlen?\n\nGrüße\nAnna",
    "mail with bullets": "From: Al\nSubject: Fete\n\nIt went well.\n- 80 came\n- no rain\n\nCan you thank the band?",
    "speech": "Al: morning all\nJo: did the van come",
    "discussion": "# Team\n## Budget\n- spending is over by a tenth\n## Hiring\n- two offers went out on Monday",
    "dated notes": "# Sitzung 4.5.2027\n- Kasse stimmt\n- Dach undicht",
    "notes above actions": "## Roof\n- leaks over the stage again\n## Action items\n- Call a roofer\n- Buy buckets",
    "a task in prose beside boxes": "# Fete\n- [ ] cakes\n\nTom will bring the urn.",
    "a readme": "# tally\nA small counter for the terminal",
    "a question with options": "Which suits us better?\n- the hall\n- the park",
    "an instruction with requirements": "Write a post about the fete\n- under 200 words\n- friendly",
    "an unknown done mark": "- cakes\n- [v] books\n- FIXED the urn",
    "an x that may be a word": "x ray for the dog\ncall Sam",
    "a bare word that may head what is done": "Buy milk\nArchive\nCall Sam",
    "a box at the end": "- cakes\n- books [x]",
    "a heading that may mean done": "# TODO\n- cakes\n## Completed in May\n- books",
    "yaml": "tasks:\n  - title: milk\n    done: true\n  - title: tea\n    done: false",
    "a log": "2027-01-02 10:00 started\n2027-01-02 10:01 stopped",
    "expenses": "Date,Description,Amount\n2027-01-02,Corner shop,4.50\n2027-01-03,Rail fare,12.00",
    "expenses with no header": "Corner shop,4.50\nRail fare,12.00",
    "invoices": "Name,Total,Status\nAcme,120.00,open\nBolt,80.00,closed",
    "a timesheet": "Task,Hours\nDesign,3\nTesting,2",
    "a markdown table of data": "| Name | Wingspan |\n|---|---|\n| Rook | 90 |",
    "statuses of its own": "Task,Status\nmilk,Bought\ntea,Wanted",
    "json of people": '[{"name": "Al", "phone": "123", "deleted": false}]',
}


@pytest.mark.parametrize("name", PLAIN)
def test_what_is_plainly_a_list_is_sure(name):
    assert read_list(PLAIN[name], Limits()).sure


@pytest.mark.parametrize("name", GUESSED)
def test_a_guess_is_not_sure(name):
    assert not read_list(GUESSED[name], Limits()).sure


@pytest.mark.parametrize(
    ("text", "unsure"),
    [
        ("We talked it over. Nothing came of it.\n" * 501, True),
        ('{"name": "app", "version": "1"}', True),
        ("Task,Status\nmilk,2", True),
        ("- milk\n" * 501, False),
        ("- [x] milk", False),
    ],
    ids=["long prose", "unknown json", "a code for a status", "long list", "all done"],
)
def test_a_refusal_says_whether_a_model_might_do_better(text, unsure):
    with pytest.raises(CrowsError) as refusal:
        read_list(text, Limits())

    assert isinstance(refusal.value, Unsure) == unsure


def test_a_task_that_was_opened_again_is_open():
    text = '[{"title": "milk", "completed": false, "completedAt": "2027-01-02T10:00:00Z"}]'

    assert read_list(text, Limits()).items == (Entry("milk"),)


@pytest.mark.parametrize("lead", ["Write a post about the fete", "Compare these two offers:", "Was passt besser?"])
def test_bullets_under_a_request_are_a_list_only_if_they_are_tasks_themselves(lead):
    assert not is_marked_list(f"{lead}\n- short\n- friendly")
    assert is_marked_list(f"{lead}\n- [ ] short\n- [ ] friendly")
    assert is_marked_list(f"{lead}\n- call Sam\n- book the hall")
