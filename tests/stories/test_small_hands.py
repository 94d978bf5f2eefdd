"""A small model sees and does what a large one does, by steps that code chooses."""

import csv
import io
from datetime import date

import docx
import icalendar
import openpyxl
import pytest
from PIL import Image

from tests.documents import samples
from tests.standins.model import Move, Raw, text
from tests.standins.web import article
from tests.stories.test_hands import CLAUSE, EXPENSES, attach, contract, last_prompt, open_site
from tests.test_real_model import real  # noqa: F401

KINDS = ("Food", "Travel", "Rent")
TOTALS = {kind: round(sum(row[2] for row in EXPENSES if row[1] == kind), 2) for kind in KINDS}
TOTAL = f"{sum(TOTALS.values()):,.2f}"
NOTICE = "how much notice is needed to end the lease?"


def as_csv(rows):
    csv.writer(table := io.StringIO()).writerows(rows)
    return table.getvalue().encode()


def expenses():
    return {"expenses.csv": as_csv([("Shop", "Category", "Amount"), *EXPENSES])}


@pytest.fixture
async def small(nest):
    await nest.restart(model={"small": True, "moves": "json"})
    return nest


def answers(nest, labels):
    """Have the classifier give a label to the questions that hold these words."""
    nest.model.classify = lambda question, _: next((labels[words] for words in labels if words in question), None)


def plan(do, *of, per="", where=(), file=""):
    tests = [dict(zip(("column", "is", "value"), test, strict=True)) for test in where]
    return Move("figure", {"where": tests, "per": per, "do": do, "of": of, "file": file})


async def test_a_plain_item_costs_three_calls_whatever_there_is_to_read(small):
    (folder := small.home / "skills/minutes").mkdir(parents=True)
    (folder / "SKILL.md").write_text("---\nname: minutes\ndescription: How to write a record.\n---\nDecisions first.")
    await small.restart()
    await small.give("write a poem")
    first = [call.prompt for call in small.model.calls]

    await small.give("write a song")

    assert len(first) == 3 and "minutes" not in "".join(first)
    assert [call.prompt.replace("song", "poem") for call in small.model.calls] == first * 2


@pytest.mark.parametrize("opening", ["@Rook", "@crows add:"])
async def test_a_question_gets_the_passages_of_a_long_pdf_that_fit_it(small, opening):
    await attach(small, f"{opening} {NOTICE}", {"lease.pdf": contract()})

    assert CLAUSE in last_prompt(small, "Rook") and len(last_prompt(small, "Rook")) < 3000
    assert small.post("From the passages of lease.pdf", by="Rook") and "drafted" not in small.states


async def test_a_summary_of_what_was_read_only_in_part_says_so(small):
    answers(small, {"need all": "yes"})

    await attach(small, "@crows add: summarise the lease", {"lease.pdf": contract()})

    assert "Clause 1. " in last_prompt(small, "Rook") and small.states == ["drafted"]
    assert "read only part of lease.pdf" in small.item(1).left_for_person


@pytest.mark.parametrize(
    ("words", "files", "told"),
    [
        ("what does it say?", {"scan.pdf": samples.scanned_pdf()}, "could not read scan.pdf, so"),
        ("what does it say?", {"locked.pdf": samples.encrypted_pdf()}, "could not read locked.pdf, so"),
        ("sum up plan.md", {}, "I do not have plan.md"),
    ],
)
async def test_with_nothing_to_go_on_it_is_not_asked_to_answer(small, words, files, told):
    answers(small, {"written in the file": "yes"})

    await (attach(small, f"@Rook {words}", files) if files else small.say(f"@Rook {words}"))

    assert small.post(told, by="Rook") and small.model.calls_by("Rook") == []


async def test_400_rows_are_totalled_by_code_and_a_chart_and_a_workbook_arrive(small):
    small.model.queue("", plan("total", "Amount", per="Category", file="chart and spreadsheet"), task="by category")
    answers(small, {"has sent a file": "work"})

    await attach(small, "@crows total this by category, with a chart and a spreadsheet", expenses())

    chart, book = small.stage.received()
    assert dict(list(openpyxl.load_workbook(io.BytesIO(book.data)).active.values)[1:]) == TOTALS
    assert Image.open(io.BytesIO(chart.data)).format == "PNG" and small.states == ["done"]
    assert TOTAL in small.item(1).result and "all 400 rows" in small.item(1).result
    assert small.model.calls_by("Rook") == [] and not any("Shop 399" in call.prompt for call in small.model.calls)


SALES = [
    ("Sales, spring",),
    (),
    ("Day", "Town", "Units", "Price"),
    ("2026-03-02", "Leeds", 2, "£1,000.50"),
    ("2026-03-09", "York", 1, "£20.00"),
    ("2026-04-01", "leeds", 4, "£10.00"),
    ("2026-04-07", "York", 6, "n/a"),
    ("Total", "", 13, ""),
]


@pytest.mark.parametrize(
    ("planned", "said"),
    [
        (plan("total", "Units"), ["Total Units: 13", "last row is a total"]),
        (plan("total", "Units", "Price"), ["2,061", "3 of the 4 rows", "left out: 1"]),
        (plan("average", "Units", where=[("Town", "=", "Leeds")]), ["Leeds: 3"]),
        (plan("count", where=[("Day", "=", "2026-04"), ("Units", ">", "4")]), ["Units > 4: 1"]),
        (plan("total", "Units", per="month"), ["2026-03", "2026-04", "10"]),
        (plan("highest", "Price"), ["1,000.50", "2026-03-02"]),
    ],
)
async def test_a_plan_is_carried_out_on_a_table_as_people_save_it(small, planned, said):
    small.model.queue("", planned, task="work it out")

    await attach(small, "@Rook work it out", {"sales.csv": as_csv(SALES)})

    [post] = small.posts(by="Rook")
    assert [words for words in said if words not in post.text] == []


async def test_a_plan_that_fails_is_tried_once_more_and_no_figure_is_made_up(small):
    wrong = plan("total", "Amount", where=[("Category", "=", "Hats')")])
    small.model.queue("", wrong, wrong, task="hats")

    await attach(small, "@Rook what went on hats?", expenses())

    assert "It has: food, rent, travel" in small.post("I could not work that out", by="Rook").text
    assert small.model.calls_by("Rook") == []


@pytest.mark.parametrize(("note", "kept"), [(f"Dear Bo, we spent {TOTAL}.", True), ("Dear Bo, we spent 12.", False)])
async def test_words_around_the_figures_stand_only_if_they_keep_to_them(small, note, kept):
    sent_back = Move("finding", {"finding": "not_done", "fix": "Write the note."})
    small.model.queue("", plan("total", "Amount"), sent_back, plan("total", "Amount"), task="note")
    small.model.queue("Rook", text(note))
    answers(small, {"has sent a file": "work"})

    await attach(small, "@crows draft a note with the total", expenses())

    assert TOTAL in small.item(1).result and (note in small.item(1).result) == kept


async def test_a_docx_an_xlsx_and_an_ics_open_in_their_own_libraries(small):
    answers(small, {"make a file": "yes"})
    small.model.queue("Rook", text("# Offsite\n\nCome **early**."), text("| Who | Job |\n|---|---|\n| Bo | =Tea |"))
    event = {"title": "Offsite", "date": "2027-03-01", "time": "", "minutes": 0, "place": "The barn"}
    small.model.queue("", Raw({"content": "yes"}, odds={"yes": 1}), Move("event", event), task="day.ics")

    await small.give("write an invitation in Word")
    await small.say("@Rook make a rota in Excel")
    await small.say("@Rook put the offsite, on 1 March 2027, in day.ics")

    invite, rota, day = (io.BytesIO(one.data) for one in small.stage.received())
    assert [one.text for one in docx.Document(invite).paragraphs] == ["Offsite", "Come early."]
    assert list(openpyxl.load_workbook(rota).active.values) == [("Who", "Job"), ("Bo", "=Tea")]
    [entry] = icalendar.Calendar.from_ical(day.read()).walk("VEVENT")
    assert entry["dtstart"].dt == date(2027, 3, 1) and small.post("Monday 1 March 2027, all day")
    assert small.states == ["done"]


async def test_a_format_that_is_only_mentioned_makes_no_file(small):
    await small.give("explain what Excel is good for")

    assert small.stage.received() == [] and small.states == ["done"]


async def test_a_thread_is_read_from_its_opening(small):
    opening = await small.say("Where shall we hold the offsite?", by="bo")
    for number in range(8):
        await small.say(f"Hall {number} is free.", by="cy", thread=opening)

    await small.say("@Rook sum this up", thread=opening)

    assert [last_prompt(small, "Rook").count(words) for words in ("Where shall", "Hall 0", "Hall 7")] == [1, 1, 1]


async def test_the_channel_is_read_only_on_request(small):
    await small.say("We agreed to ship on Friday.", by="bo")
    await small.say("@Rook is oak hard?")
    answers(small, {"has to be read": "channel"})

    await small.say("@Rook what did we agree?")

    assert ["ship on Friday" in call.prompt for call in small.model.calls_by("Rook")] == [False, True]


@pytest.mark.parametrize(
    ("words", "crow"),
    [("@crows what did the policy you wrote say?", "Pica"), ("@crows add: compare L1#1 with the law", "Rook")],
)
async def test_earlier_work_is_found_from_a_description_or_opened_by_its_ref(small, words, crow):
    small.model.queue("Rook", text("Everyone gets 28 days, and may carry five over."), task="leave")
    await small.give("- write the leave policy\n- write a poem")
    answers(small, {"wants from a team": "recall", "has to be read": "earlier", "message does": "question"})

    await small.say(words)

    assert "may carry five over" in last_prompt(small, crow)


async def test_earlier_work_is_revised_from_a_description(small):
    await small.give("- write a poem\n- write the leave policy")
    poem = small.item(1).result
    answers(small, {"wants from a team": "recall", "message does": "change"})
    small.model.queue("", Move("which", {"tasks": ["2"]}), form="which")
    small.model.queue(small.item(2).owner, text("Everyone gets 28 days."), task="leave")

    await small.say("@crows shorten the policy you wrote")

    assert [small.item(number).result for number in (1, 2)] == [poem, "Everyone gets 28 days."]


@pytest.mark.parametrize("opening", ["@Rook", "@crows add:"])
async def test_three_linked_pages_are_read_with_no_card(small, opening):
    site = await open_site(small)
    prices = {"oak": "£10", "ash": "£20", "elm": "£30"}
    site.pages = {f"/{name}": article(name, f"The {name} plan costs {price}.") for name, price in prices.items()}

    await small.say(f"{opening} compare " + " and ".join(f"{site.url}/{name}" for name in prices))
    await site.close()

    [call] = small.model.calls_by("Rook")
    assert all(price in call.prompt for price in prices.values()) and small.post("Sources opened:")


async def test_a_skill_that_the_task_names_is_followed(small):
    (folder := small.home / "skills/minutes").mkdir(parents=True)
    (folder / "SKILL.md").write_text("---\nname: minutes\ndescription: How we write minutes.\n---\nDecisions first.")
    await small.restart()
    answers(small, {"guide meant": "yes"})

    await small.give("write the minutes")

    assert "Decisions first." in last_prompt(small, "Rook") and small.states == ["done"]


@pytest.mark.real_model
async def test_the_embedded_model_answers_a_question_about_a_pdf(real):  # noqa: F811
    await real.restart()
    await attach(real, f"@Rook {NOTICE}", {"lease.pdf": contract()})

    assert "eleven weeks" in real.post("From the passages of lease.pdf", by="Rook").text


@pytest.mark.real_model
async def test_the_embedded_model_has_a_csv_totalled(real):  # noqa: F811
    await real.restart()
    await attach(real, "@crows total this by category, with a chart", expenses())
    await attach(real, "@Rook how much did we spend on travel?", expenses())

    assert f"{TOTALS['Travel']:,.2f}" in real.posts(by="Rook")[-1].text
    assert all(f"{total:,.2f}" in real.item(1).result for total in TOTALS.values()) and TOTAL in real.item(1).result
    assert real.states == ["done"] and real.stage.received()[0].name.endswith(".png")


async def test_a_reviewer_that_has_lost_the_task_does_not_send_the_author_after_another(small):
    astray = Move("finding", {"finding": "off_topic", "fix": "The task is to describe a hike."})
    small.model.queue("", astray, form="finding")

    await small.give("write the invite")

    assert "something other than the task" in small.model.calls_by(small.item(1).owner)[-1].prompt
    assert small.states == ["done"] and small.posts("hike") == []
