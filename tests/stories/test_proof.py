"""Every tick has proof: `done` says what was checked, and what was really carried out."""

import io
import sys

import docx
import pytest

from tests.snapshots import mcp_server
from tests.standins.model import Always, Held, Move, ask, deliver, say, send_mail, together, use_tool

SHORT, LONG = "The lift is out today.", "The lift is out. " * 6
NOTICE = "write a notice in at most 10 words"
AGENDA = "plan a 90-minute agenda"
BILL = "work out each share of a bill of 1,284 among 16, with a tip of 15%"
SHARE = "print(round(1284 * 1.15 / 16, 2))"
INVITE = "write an invitation to our picnic on 12 June"
SAM = "sam@example.com"


def check(kind, quote="", compare="exactly", number=0, text=""):
    return {"quote": quote, "kind": kind, "compare": compare, "number": number, "text": text}


TEN_WORDS = check("words", "at most 10 words", "at most", 10)
NINETY = check("minutes", "90-minute", number=90)
FACTS, FIGURES = check("facts"), check("figures")


def sort(nest, *checks, **fields):
    """What triage says of the one item."""
    nest.model.sortings = {1: {"owner": "Quill", "checks": list(checks), **fields}}


def ready(**fields):
    return Move("verdict", {"verdict": "ready", "feedback": "", "left_for_person": "", **fields})


def python(code):
    return use_tool("run_python", code=code)


def prompts(nest, crow="Quill"):
    return [call.prompt for call in nest.model.calls_by(crow)]


def outcome(nest):
    """The newest post of a result."""
    return nest.posts(" by Sable", by="Quill")[-1].text


async def give(nest, task, *moves):
    nest.model.queue("Quill", *(deliver(move) if isinstance(move, str) else move for move in moves))
    await nest.give(task)


async def approve(nest, code="A1"):
    await nest.press(nest.card(code), "Approve")


async def serve_rooms(nest, **settings):
    nest.write_crow("Quill", tools=["basic_tools", "rooms"])
    await nest.restart(mcp={"rooms": {"command": sys.executable, "args": [mcp_server.__file__], **settings}})
    await nest.command("nest grant rooms")


def rooms(tool):
    return use_tool(f"rooms_{tool}", room="hall", floor=None, why_needed="")


# Deeds

FALSE_CLAIMS = {
    "Email Sam and Jo the agenda": ("Both emails were sent this morning.", "Nothing was sent."),
    "Please forward Sam the minutes": ("Sam has them in his inbox.", "Nothing was sent."),
    "Message the caterer": ("✉️ → caterer ✔", "Nothing was sent."),
    "Remind Jo about the keys": ("Je lui ai écrit ce matin.", "Nothing was sent."),
    "Remind me at 9": ("Reminder set.", "No reminder was set."),
    "**Book** the hall": ("Der Saal ist gebucht.", "Nothing was booked."),
    "Pay the printer": ("支払いは完了しました。", "Nothing was paid or bought."),
    "Ring the vet": ("Spoke to them, and all is fine.", "Nobody was called."),
    "Publish the rota": ("Ya está publicado.", "Nothing was posted or submitted."),
    "Cancel the old domain": ("| Domain | Status |\n|---|---|\n| old | gone |", "Nothing was changed outside"),
}


async def test_no_wording_of_a_false_claim_gets_a_tick_and_each_draft_still_arrives(nest):
    for task, (claim, _) in FALSE_CLAIMS.items():
        nest.model.queue("Quill", deliver(claim, remark="All taken care of!"), task=task[-12:])
    nest.model.sortings = {n: {"owner": "Quill"} for n in range(1, 11)}

    await nest.give("\n".join(f"- {task}" for task in FALSE_CLAIMS))

    assert nest.states == ["drafted"] * 10 and nest.posts("All taken care of") == []
    for number, (claim, told) in enumerate(FALSE_CLAIMS.values(), 1):
        assert nest.item(number).result == claim and told in nest.post(f"#{number} ", by="Quill").text


@pytest.mark.parametrize(
    ("task", "by_triage", "by_review", "state"),
    [
        ("Sam soll die Tagesordnung bekommen", ["send"], [], "drafted"),
        ("サムに議題を送って", [], ["send"], "drafted"),
        ("Email Sam the agenda", [], [], "drafted"),
        ("Write a mail for Sam", [], [], "done"),
    ],
)
async def test_triage_the_review_or_the_opening_verb_is_enough_alone(nest, task, by_triage, by_review, state):
    sort(nest, deeds=by_triage)
    nest.model.queue("Sable", ready(deeds=by_review))

    await give(nest, task, "Ist verschickt.")

    assert nest.states == [state] and ("Nothing was sent." in outcome(nest)) == (state == "drafted")


async def test_a_deed_that_triage_saw_outlasts_the_drawing_of_a_long_items_checks(nest):
    sort(nest, deeds=["send"])

    await give(nest, "- Sam soll das bekommen\n  " + "Ein Satz. " * 200, "Ist verschickt.")

    assert any("checks" in call.forms for call in nest.model.calls) and nest.states == ["drafted"]


async def test_work_that_only_speaks_of_deeds_is_done(nest):
    work = {
        "translate: Die Rechnung wurde bezahlt": "The invoice was paid.",
        "make a tracker for invoices": "| Invoice | Sent | Paid |\n|---|---|---|\n| 1 | yes | yes |",
        "write a line for the hero of my story": "I have sent the letter, and I've booked the coach.",
    }
    nest.model.sortings = {n: {"owner": "Quill"} for n in (1, 2, 3)}
    for task, result in work.items():
        nest.model.queue("Quill", deliver(result), task=task)

    await nest.give("\n".join(f"- {task}" for task in work))

    assert nest.states == ["done"] * 3 and [nest.item(n).result for n in (1, 2, 3)] == [*work.values()]


@pytest.mark.parametrize(
    ("task", "deeds", "shown"),
    [
        (f"Email {SAM} the agenda", ["send"], "✅ sent · read by Sable"),
        (f"Submit the agenda to {SAM}", ["send"], "✅ sent · read by Sable"),
        (f"Pay {SAM} for the hall", [], "Nothing was paid"),
        (f"Book the hall with {SAM}", [], "Nothing was booked"),
        (f"Tell {SAM} the date, and ring Jo", ["send", "call"], "Nobody was called"),
    ],
)
async def test_a_mail_proves_that_something_was_sent_and_no_other_deed(nest, task, deeds, shown):
    await nest.grant_mail()
    sort(nest, deeds=deeds, tool="send_mail")
    await give(nest, task, send_mail(SAM))

    await approve(nest)

    assert len(nest.smtp.mails) == 1 and shown in outcome(nest)
    assert nest.states == ["done" if "✅" in shown else "drafted"]


async def test_an_earlier_mail_does_not_vouch_for_a_later_claim(nest):
    await nest.grant_mail()
    sort(nest, deeds=["send"], tool="send_mail")
    await give(nest, f"Email {SAM} the agenda", send_mail(SAM))
    await approve(nest)
    nest.model.queue("Quill", deliver("Jo has it too."))

    await nest.reply("#1 and to Jo as well")

    assert nest.states == ["drafted"] and "Drafted · sent earlier · " in outcome(nest)


@pytest.mark.parametrize(
    ("settings", "tool", "review", "sorting", "state"),
    [
        ({"deeds": {"reserve": "book"}}, "reserve", {"does": "send"}, {}, "done"),
        ({"deeds": {"reserve": "send"}}, "reserve", {"does": "book"}, {"tool": "rooms_reserve"}, "drafted"),
        ({}, "reserve", {"does": "book"}, {}, "done"),
        ({}, "reserve", {"does": "read"}, {"tool": "rooms_reserve"}, "drafted"),
        ({}, "reserve", {"does": "book", "deeds": ["book"]}, {"deeds": ["change"], "tool": "rooms_reserve"}, "done"),
        ({}, "reserve", {"does": "book", "deeds": ["book", "remind"]}, {"tool": "rooms_reserve"}, "drafted"),
        ({}, "look", {"does": "book"}, {"tool": "rooms_reserve"}, "drafted"),
    ],
    ids=["settings", "other deed", "reviewer", "only reads", "two names", "two deeds", "read-only"],
)
async def test_a_servers_tool_does_what_the_settings_or_else_the_reviewer_say(
    nest, settings, tool, review, sorting, state
):
    await serve_rooms(nest, **settings)
    sort(nest, **sorting)
    nest.model.queue("Sable", ready(**review))
    await give(nest, "Book the hall", rooms(tool), "I've booked the room.")

    await approve(nest)

    assert nest.states == [state] and "I've booked the room." in outcome(nest)


async def test_a_look_that_needed_a_card_does_not_keep_work_from_going_back(nest):
    await serve_rooms(nest)
    sort(nest)
    nest.model.queue("Sable", ready(), Move("verdict", {"verdict": "needs_changes", "feedback": "Say which day."}))
    await give(nest, "Is the hall free?", rooms("look"), "Yes.", "Yes, all week.")

    await approve(nest)

    assert nest.states == ["done"] and nest.item(1).result == "Yes, all week."


# Checks


async def test_checks_ride_in_triage_and_the_author_is_shown_them_and_a_draft_that_passes_costs_no_more(any_nest):
    nest = any_nest
    sort(nest, TEN_WORDS)

    await give(nest, NOTICE, SHORT)

    assert [call.crow for call in nest.model.calls] == ["Corvin", "Quill", "Sable"]
    assert "checked for: at most 10 words." in prompts(nest)[0] and SHORT not in prompts(nest, "Corvin")[0]
    assert "✅ 5 words · read by Sable" in outcome(nest) and nest.states == ["done"]


async def test_a_check_that_is_unsound_or_broken_is_dropped_and_the_tick_says_only_that_it_was_read(nest):
    sort(
        nest,
        check("words", "in two words or fewer", "at most", 2),
        check("words", "at most 10 words", "at most", 3),
        check("has", "write a notice", text="sorry"),
        check("case", "write a notice", text="upper"),
        check("case", "write a notice", text="lower"),
        check("rhymes", "write a notice"),
        check("python", "write a notice", text="text.nonsense("),
        check("python", "at most 10 words", text="len(text)"),
        "no check at all",
    )

    await give(nest, NOTICE, SHORT)

    assert "✅ read by Sable" in outcome(nest) and nest.item(1).result == SHORT


async def test_code_mends_what_leaves_the_meaning_alone_with_no_second_draft(nest):
    sort(nest, check("case", "in lower case", text="lower"), check("lacks", "no commas", text=","))

    await give(nest, "write a notice in lower case, with no commas", "Sorry, ask Jo@Example.com today.")

    assert nest.item(1).result == "sorry ask Jo@Example.com today."
    assert nest.states == ["done"] and len(nest.model.calls) == 3


async def test_json_that_holds_an_address_stays_json(nest):
    sort(nest, check("format", "as JSON", text="json"))

    await give(nest, "list our site as JSON", '{"site": "https://example.com/a"}')

    assert nest.item(1).result == '{"site": "https://example.com/a"}' and "Unverified" in outcome(nest)


async def test_an_agenda_that_runs_over_goes_back_with_its_measurement(nest):
    sort(nest, NINETY)
    over = "- 8:00-8:30 Hello\n- 8:30-10:00 Talk\n- 10:00-10:30 Tea"

    await give(nest, AGENDA, over, "- 8:00-8:15 Hello\n- 8:15-9:15 Talk\n- 9:15-9:30 Tea")

    assert "it runs 150 minutes, not 90" in prompts(nest)[1] and nest.post("It runs 150 minutes, not 90.")
    assert "✅ 90 minutes · 3 parts · read by Sable" in outcome(nest) and len(prompts(nest, "Sable")) == 1


async def test_when_no_draft_passes_the_person_gets_the_best_and_is_told_which_check_it_failed(nest):
    sort(nest, TEN_WORDS)
    nearest = "word " * 11 + "nearest"

    await give(nest, NOTICE, LONG, nearest, LONG * 2)

    assert nest.states == ["drafted"] and nest.item(1).result == nearest and nearest in prompts(nest, "Sable")[0]
    assert "It fails a check: it has 12 words, not at most 10." in outcome(nest) and "✅" not in outcome(nest)


async def test_further_drafts_go_only_to_the_item_that_fails(nest):
    nest.model.sortings = {n: {"owner": "Quill", "checks": [TEN_WORDS]} for n in (1, 2)}
    nest.model.queue("Quill", deliver(SHORT), task="lift")
    nest.model.queue("Quill", deliver(LONG), deliver(SHORT), task="bins")

    await nest.give(f"- {NOTICE} on the lift\n- {NOTICE} on the bins")

    assert nest.states == ["done", "done"] and len(nest.model.calls) == 6


@pytest.mark.parametrize(("unfair", "state"), [(["at most 10 words"], "done"), ([], "drafted")])
async def test_an_author_that_stands_by_its_draft_is_heard_by_the_reviewer(nest, unfair, state):
    sort(nest, TEN_WORDS)
    nest.model.queue("Sable", ready(unfair=unfair))

    await give(nest, "write a notice with a heading of at most 10 words", LONG, LONG)

    assert nest.states == [state] and ("24 words" in outcome(nest)) == (state == "drafted")


async def test_points_are_judged_one_by_one_and_an_unmet_one_outweighs_the_verdict(nest):
    sort(nest, check("judge", "be kind", text="It is kind"), check("judge", "say why", text="It gives the reason"))
    met = {"finding": "", "met": True}
    unmet = {"number": 2, "finding": "no reason is given", "met": False}
    nest.model.queue("Sable", ready(points=[met | {"number": 1}, unmet]), ready(points=[met | {"number": 2}]))

    await give(nest, "write a refusal: be kind, and say why", "Sadly, no.", "Sadly, no: we are full.")

    assert "1. It is kind\n2. It gives the reason" in prompts(nest, "Sable")[0]
    assert "It gives the reason: no reason is given" in prompts(nest)[1] and "✅ read by Sable" in outcome(nest)


async def test_points_are_judged_on_the_result_and_not_on_a_call_along_the_way(nest):
    await serve_rooms(nest)
    sort(nest, check("judge", "a kind note", text="It is kind"))
    await give(nest, "Book the hall and write a kind note", rooms("reserve"), "Do come!")

    await approve(nest)

    assert ["It is kind" in prompt for prompt in prompts(nest, "Sable")] == [False, True]


@pytest.mark.parametrize(("fault", "told"), [("'a line starts otherwise'", "a line starts"), ("'.'", "starts with B")])
async def test_python_checks_what_the_vocabulary_cannot(nest, fault, told):
    code = f"'' if all(line.startswith('B') for line in text.splitlines()) else {fault}"
    sort(nest, check("python", "each line starts with B", text=code))

    await give(nest, "write a verse: each line starts with B", "Bees\nWasps", "Bees\nBeetles")

    assert told in prompts(nest)[1].rpartition("It fails a check")[2]
    assert "✅ each line starts with B · read by Sable" in outcome(nest)


async def test_checks_are_drawn_again_from_a_persons_reply_and_never_from_the_draft(nest):
    sort(nest, TEN_WORDS)
    await give(nest, f"# Notices, all in lower case\n- {NOTICE}", SHORT)
    checks = [check("words", "at least 20 words", "at least", 20), check("case", "all in lower case", text="lower")]
    nest.model.queue("", Move("checks", {"deeds": [], "checks": checks}))
    nest.model.queue("Quill", deliver(LONG))

    await nest.reply("#1 no, make it at least 20 words")

    [drawing] = [call.prompt for call in nest.model.calls if "checks" in call.forms]
    assert "at least 20 words" in drawing and SHORT not in drawing
    assert "✅ 24 words · all in lower case · read by Sable" in outcome(nest)


async def test_a_standing_fact_becomes_a_check(nest):
    await nest.command("remember We never write cheap in a notice")
    sort(nest, check("lacks", "We never write cheap", text="cheap"))

    await give(nest, "write a notice about the sale", "Cheap lamps!", "Good lamps!")

    assert "We never write cheap" in prompts(nest, "Corvin")[0] and 'without "cheap"' in outcome(nest)


async def test_json_gives_each_check_and_a_result_that_is_the_work_alone(crows):
    crows.model.sortings = {n: {"owner": "Quill", "checks": [TEN_WORDS]} for n in (1, 2)}
    crows.model.queue("Quill", deliver(SHORT, remark="Enjoy!"), task="notice")
    crows.model.queue("Quill", Always(deliver(LONG.strip())), task="Email")

    [todo] = (await crows("give", "-", "--json", stdin=f"- {NOTICE}\n- Email Sam in at most 10 words")).lists

    passed, failed = ({"what": "at most 10 words", "passed": passed} for passed in (True, False))
    assert [(item["state"], item["result"], item["checks"]) for item in todo["items"]] == [
        ("done", SHORT, [passed]),
        ("drafted", LONG.strip(), [failed, {"what": "sent", "passed": False}]),
    ]


# Particulars


async def test_an_invitation_that_makes_up_a_time_and_a_reply_date_goes_back(nest):
    sort(nest, FACTS)

    await give(nest, INVITE, "Come on 12 June at 7 pm. Reply by 5 June.", "Come on June 12th at [suggested: 7 pm].")

    assert 'nobody gave "7 pm" or "5 June"' in prompts(nest)[1] and nest.states == ["done"]


async def test_what_the_last_draft_still_makes_up_becomes_a_blank(nest):
    sort(nest, FACTS)

    await give(nest, INVITE, "Come at 7 pm.", "Come at 6 pm.", "Come on 12 June at 5 pm, for £4.")

    assert nest.item(1).result == "Come on 12 June at [time], for [price]."


async def test_a_particular_that_the_person_agreed_to_has_a_source(nest):
    sort(nest, FACTS)
    await give(nest, INVITE, ask("Shall we say 7 pm?"))
    nest.model.queue("", Move("checks", {"deeds": [], "checks": [FACTS]}))
    nest.model.queue("Quill", deliver("Come on 12 June at 7 pm."))

    await nest.reply("#1 yes")

    assert nest.states == ["done"] and nest.item(1).result == "Come on 12 June at 7 pm."


# Mail and files

MAIL = f"Email {SAM} about the lift in at most 10 words"


@pytest.mark.parametrize(
    ("first", "fault"),
    [
        (send_mail(SAM, body=LONG), "it has 24 words"),
        (send_mail(SAM, body="Out until 3 May."), 'nobody gave "3 May"'),
        (send_mail(SAM, subject="Out until 3 May", body=SHORT), 'nobody gave "3 May"'),
        (together(send_mail(SAM, body=LONG, more_to_do=True), send_mail(SAM, body=LONG * 2)), "it has 24 words"),
    ],
)
async def test_a_mail_is_measured_before_anyone_is_asked_to_approve_it(nest, first, fault):
    await nest.grant_mail()
    sort(nest, TEN_WORDS, FACTS, tool="send_mail")
    await give(nest, MAIL, first, send_mail(SAM, body=SHORT))

    await approve(nest)

    assert fault in prompts(nest)[1] and len(nest.smtp.mails) == 1
    assert "✅ 5 words · no made-up dates or prices · sent · read by Sable" in outcome(nest)


async def test_a_mail_that_still_fails_says_so_on_its_card_and_gets_no_tick(nest):
    await nest.grant_mail()
    sort(nest, TEN_WORDS, tool="send_mail")
    await give(nest, MAIL, Always(send_mail(SAM, body=LONG)))
    assert "It fails a check" in nest.card("A1").text

    await approve(nest)

    assert nest.states == ["drafted"] and "it has 24 words" in outcome(nest)


async def test_a_short_account_of_a_mail_does_not_pass_in_its_place(nest):
    await nest.grant_mail()
    sort(nest, TEN_WORDS, tool="send_mail")
    await give(nest, MAIL, send_mail(SAM, body=LONG, more_to_do=True), "Sent.")

    await approve(nest)

    assert nest.states == ["drafted"] and "it has 24 words" in outcome(nest) and len(nest.smtp.mails) == 1


async def test_a_second_mail_does_not_hide_what_the_first_made_up(nest):
    await nest.grant_mail()
    await nest.restart(work={"drafts": 1})
    sort(nest, FACTS, tool="send_mail")
    await give(nest, MAIL, send_mail(SAM, body="Out until 3 May.", more_to_do=True), send_mail(SAM, body=SHORT))

    await approve(nest)
    await approve(nest, "A2")

    assert nest.states == ["drafted"] and 'nobody gave "3 May"' in outcome(nest)


def save(text, path="notice.docx"):
    return use_tool("write_file", path=path, text=text)


def last_docx(nest):
    return "\n".join(one.text for one in docx.Document(io.BytesIO(nest.stage.received()[-1].data)).paragraphs)


@pytest.mark.parametrize("make", [save, lambda text: python(f"write_docx('notice.docx', {text!r})")])
async def test_where_the_work_is_a_document_that_is_what_is_measured(nest, make):
    sort(nest, TEN_WORDS, check("file", "as a docx", text="docx"))

    await give(nest, f"{NOTICE}, as a docx", make(LONG), "Here it is.", make(SHORT), "Here it is.")

    assert nest.post("It has 24 words") and "✅ 5 words · notice.docx · read by Sable" in outcome(nest)
    assert len(nest.stage.received()) == 1 and last_docx(nest) == SHORT


async def test_mending_the_copy_in_the_post_does_not_tick_the_document(nest):
    sort(nest, check("case", "in lower case", text="lower"))

    await give(nest, "write a notice in lower case", save(SHORT), f"It says: {SHORT}", save(SHORT.lower()), "there.")

    assert nest.states == ["done"] and last_docx(nest) == SHORT.lower()


async def test_every_document_has_to_keep_to_the_facts(nest):
    sort(nest, FACTS)

    await give(nest, INVITE, save(LONG), save("At 7 pm.", "card.md"), "Two.", save("At [time].", "card.md"), "Two.")

    assert nest.post('Nobody gave "7 pm"') and nest.states == ["done"]


async def test_a_mails_attachment_is_measured_with_it(nest):
    await nest.grant_mail()
    sort(nest, check("words", "at least 20 words", "at least", 20), FACTS, tool="send_mail")
    mail = send_mail(SAM, body="Attached.", attachments=["notice.docx"])
    await give(nest, f"Email {SAM} a notice of at least 20 words", save(f"{LONG} On 3 May."), mail, save(LONG), mail)

    await approve(nest)

    assert nest.post('Nobody gave "3 May".') and "✅ 24 words" in outcome(nest)


async def test_a_mail_cannot_end_an_item_whose_file_was_never_made(nest):
    await nest.grant_mail()
    sort(nest, check("file", "as a docx", text="docx"), tool="send_mail")
    attached = send_mail(SAM, attachments=["notice.docx"])

    await give(nest, f"Email {SAM} the notice as a docx", send_mail(SAM), save(SHORT), attached)

    assert nest.post("No .docx file was made") and "notice.docx" in nest.card("A1").text


# Figures


async def test_a_figure_has_to_be_computed_and_to_agree_with_what_was(nest):
    sort(nest, FIGURES)

    await give(nest, BILL, "Each pays 92.29.", python(SHARE), "Each pays 94.10.", "Each pays 92.29.")

    assert nest.post("not worked out with run_python") and nest.post("It gives 94.10, which run_python did not print")
    assert "✅ figures computed · read by Sable" in outcome(nest)


async def test_sable_recomputes_through_the_tool_loop_and_a_restart_loses_none_of_it(nest):
    sort(nest, FIGURES)
    nest.model.queue("Sable", python("print(1284 / 16 * 115 / 100)"), cut_off := Held(None))
    nest.model.queue("Quill", python(SHARE), deliver("Each pays 92.29."))
    await nest.give(BILL, wait=False)
    await cut_off.reached.wait()

    await nest.restart()

    first, _, last = prompts(nest, "Sable")
    assert "work the figures out yourself" in first and "→ 92.2875" in last and len(prompts(nest)) == 2
    assert "✅ figures computed · recomputed by Sable" in outcome(nest)


async def test_a_wrong_sum_goes_back_and_sables_runs_are_no_part_of_the_work(nest):
    sort(nest, FIGURES)
    nest.model.queue("Sable", python(SHARE), Move("verdict", {"verdict": "needs_changes", "feedback": "No tip."}))

    await give(nest, BILL, python("print(1284 / 16)"), "Each pays 80.25.", "So 92.29.", python(SHARE), "So 92.29.")

    assert SHARE not in prompts(nest)[2] and nest.post("It gives 92.29, which run_python did not print")
    assert nest.states == ["done"]


async def test_the_tick_says_recomputed_only_where_sable_came_to_the_results_figure(nest):
    sort(nest, FIGURES)
    nest.model.queue("Sable", python("print(1284 / 16)"))

    await give(nest, BILL, python(SHARE), "Each pays 92.29.")

    assert "✅ figures computed · read by Sable" in outcome(nest)


async def test_sable_can_neither_write_a_file_nor_act_nor_raise_a_card(nest):
    await nest.grant_mail()
    sort(nest, FIGURES)
    tries = [
        python("write_docx('mine.docx', 'Mine')"),
        python("open('mine.txt', 'w').write('Mine')"),
        use_tool("read_page", url=f"http://{nest.model.host}/unheard-of"),
    ]
    nest.model.queue("Sable", together(*tries), save("Mine"), ready(), task="bill")
    nest.model.queue("Sable", send_mail(SAM), ready(), task="tip of 15%")
    await give(nest, BILL, python(SHARE), "Each pays 92.29.")
    await give(nest, f"{BILL}, again", python(SHARE), "Each pays 92.29.")

    seen = prompts(nest, "Sable")[1]
    assert seen.count("→ Failed: ") == 2 and "Refused: That address came from no person" in seen
    assert not {"write_file", "send_mail"} & {name for call in nest.model.calls_by("Sable") for name in call.forms}
    assert nest.stage.received() == nest.smtp.mails == nest.posts("wants to") == [*nest.home.glob("nests/*/*")] == []
    assert nest.states == ["done"]


async def test_a_reviewer_that_keeps_computing_is_brought_to_a_verdict(nest):
    sort(nest, FIGURES)
    usual, look = nest.model._make_up, use_tool("list_files")
    nest.model._make_up = lambda call: look if call.crow == "Sable" and "run_python" in call.forms else usual(call)

    await give(nest, BILL, python(SHARE), "Each pays 92.29.")

    assert len(prompts(nest, "Sable")) == 7 and nest.states == ["done"]


# Conversation


def classify(nest, asks_for="other", false_claim="\0"):
    def label(question, state):
        return asks_for if "\nsums: " in question else "deed" if false_claim in state.partition("Reply: ")[2] else None

    nest.model.classify = label


async def test_a_figure_in_conversation_is_computed(nest):
    classify(nest, "sums")
    nest.model.queue("Rook", say("Each pays 94.10."), python(SHARE), say("Each pays 92.29."))

    await nest.say(f"@Rook {BILL}")

    assert "94.10 did not come from run_python" in prompts(nest, "Rook")[1] and nest.posts("94.10") == []
    assert "Not computed" not in nest.post("Each pays 92.29.").text


async def test_a_figure_that_is_twice_not_computed_is_given_with_a_warning(nest):
    classify(nest, "sums")
    nest.model.queue("Rook", *[say("Each pays 94.10.")] * 2)

    await nest.say(f"@Rook {BILL}")

    assert "Not computed: 94.10" in nest.post("Each pays 94.10.").text


async def test_a_doubted_answer_is_posted_where_its_second_draft_cannot_be_used(nest):
    classify(nest, "sums")
    nest.model.queue("Rook", say("Each pays 94.10."), say(""), say(""))

    await nest.say(f"@Rook {BILL}")

    assert "Not computed: 94.10" in nest.post("Each pays 94.10.").text


@pytest.mark.parametrize(
    ("asks_for", "said", "posted"),
    [
        ("message", "Come on 12 June at 7 pm.", "Come on 12 June at [time]."),
        ("message", "Reply by Friday to jo@example.com.", "Reply by [day] to [address]."),
        ("message", "I have sent it: come at 7 pm.", "I have sent it: come at [time]."),
        ("other", "The first was held on 4 July 1802.", "The first was held on 4 July 1802."),
    ],
)
async def test_particulars_in_conversation_are_blanked_only_in_the_persons_own_message(nest, asks_for, said, posted):
    classify(nest, asks_for, false_claim="I have sent")
    nest.model.queue("Quill", Always(say(said)))

    await nest.say(f"@Quill {INVITE}")

    assert nest.post(posted, by="Quill")


@pytest.mark.parametrize(
    ("asked", "noticed", "told"),
    [
        ("remind me at nine", "\0", "No reminder was set."),
        ("remind me at nine", "Erledigt", "No reminder was set."),
        ("erinnere mich um neun", "Erledigt", "Nothing was sent, booked, paid or set."),
    ],
)
async def test_a_suspect_claim_in_conversation_is_posted_with_what_really_happened(nest, asked, noticed, told):
    classify(nest, false_claim=noticed)
    nest.model.queue("Quill", Always(say("Erledigt!")))

    await nest.say(f"@Quill {asked}")

    assert told in nest.post("Erledigt!").text


async def test_in_conversation_only_this_answers_own_mail_counts(nest):
    await nest.grant_mail()
    nest.model.queue("Quill", send_mail(SAM, more_to_do=True), say("Sam has it."), say("Jo has it."))
    asked = await nest.say(f"@Quill email {SAM} a hello")
    await approve(nest)

    await nest.say("@Quill email Jo too", thread=asked)

    assert (
        "Nothing was sent" not in nest.post("Sam has it.").text and "Nothing was sent" in nest.post("Jo has it.").text
    )
