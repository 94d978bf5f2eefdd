"""A crow gets better from its own record."""

import json
import re
from collections import Counter

import pytest
import yaml

from crows.agent.tools.access import usable
from crows.app import REGISTRY
from crows.domain.flock import roster
from crows.engine.replay import replay
from crows.features.tuning.bank import Run, Standing, front, rollouts_of
from crows.features.tuning.cases import find_cases, split
from crows.features.tuning.events import CasesAdded
from crows.features.tuning.report import write_report
from tests.record.test_record import forget, stored
from tests.standins.model import Fault, Held, Move, deliver, send_mail, use_tool

RULE = "Never use over twenty words."
UNDER_20 = {"quote": "under 20 words please", "kind": "words", "compare": "under", "number": 20}
TOPICS = [
    "bins",
    "lifts",
    "keys",
    "desks",
    "badges",
    "kettles",
    "bikes",
    "plants",
    "stairs",
    "QUINCE <script>x()</script>",
]


def harness(*output, **more):
    return Move("harness", {"pattern": "It runs on.", "prompt": "", "output": list(output), **more})


def behave(model, *proposals, obeys=lambda call: RULE in call.prompt):
    """Quill is long-winded unless told otherwise. The last proposal is made again and again."""
    make_up, proposals = model._make_up, list(proposals)

    def answer(call):
        if "harness" in call.forms:
            return proposals.pop(0) if proposals[1:] else proposals[0]
        if "deliver" in call.forms and (obeys(call) or "(a person) says" in call.prompt):
            return deliver("A short notice.")
        if "checks" in call.forms and UNDER_20["quote"] in call.prompt:
            return Move("checks", {"deeds": [], "checks": [UNDER_20]})
        if "score" in call.forms:
            needed = "none" if call.prompt.endswith("A short notice.") else "all"
            return Move("score", {"why": "It is stiff.", "still_needed": needed, "dimension": "context"})
        return make_up(call)

    model._make_up = answer


async def record_history(nest, correction="under 20 words please"):
    nest.model.sortings = {n: {"owner": "Quill"} for n in range(1, 11)}
    await nest.give("\n".join(f"- a notice to Marsh about {topic}" for topic in TOPICS))
    for number in range(1, 11):
        await nest.say(f"@Pica L1#{number} {correction}", wait=number == 10)
    nest.model.calls.clear()


async def add_cases(nest, correction="under 20 words please"):
    """The same cases as from a file, which is quicker."""
    nest.model.sortings = {n: {"owner": "Quill"} for n in range(1, 11)}
    ending = {"corrections": [correction], "accepted": "A short notice."}
    cases = [{"task": f"a notice to Marsh about {topic}"} | ending for topic in TOPICS]
    await nest.app.loop.submit(CasesAdded(crow="Quill", cases=map(json.dumps, cases)))


async def tune(nest, rest="", wait=True):
    await nest.command(f"tune Quill {rest}".strip())
    await nest.press(nest.posts("Tuning 1")[0], "Go ahead", wait=wait)


def run_of(nest):
    return nest.app.db.get(Run, 1)


async def test_from_a_recorded_history_to_a_promoted_variant_and_back(any_nest):
    nest, file = any_nest, any_nest.home / "flock/quill.yaml"
    overreach = {"tools": ["web"], "drop_tools": ["read_file"], "trust": "veteran", "temperature": 0.2, "turns": 500}
    behave(nest.model, harness("Be nice."), harness(RULE, **overreach))
    await record_history(nest)
    before = len(nest.transcript)

    await nest.command("tune Quill")
    assert "7 cases, with 3 held out" in nest.post("Tuning 1").text and nest.model.calls == []
    await nest.press(nest.post("Tuning 1"), "Go ahead")

    card = nest.post("wants to tune Quill")
    assert f"+- {RULE}" in card.text and "0 of 3 cases right" in card.text and "3 of 3 cases right" in card.text
    assert not file.exists() and len(nest.transcript) == before + 3 and nest.model.calls_by("Sable") == []
    assert not [call for call in nest.model.calls_by("Quill") if "20 words" in call.prompt]
    assert not [call for call in nest.model.calls if {"score", "checks"} & set(call.forms)]
    held_out = split(find_cases(nest.app.db, "Quill"), 0.3)[1]
    reflections = [call.prompt for call in nest.model.calls if "harness" in call.forms]
    assert len(reflections) == 2 and not [case for case in held_out for prompt in reflections if case.task in prompt]

    await nest.press(card, "Approve")
    saved = yaml.safe_load(file.read_text())
    assert saved == {"name": "Quill", "output": [RULE], "sampling": {"temperature": 0.2}, "limits": {"turns": 40}}
    await nest.give("a notice about the roof")
    assert nest.item(1).result == "A short notice."

    page = write_report(nest.app.db, run_of(nest))
    assert "ada approved the new version" in page and "(temperature): from 0.7 to 0.2" in page

    await nest.command("flock undo Quill")
    await nest.give("a notice about the drains")
    assert not file.exists() and "first version" in nest.item(1).result
    assert replay(nest.app.db, REGISTRY).difference is None


async def test_a_judge_scores_what_code_cannot_and_the_bank_the_notes_and_the_report_hold_it_all(nest):
    behave(nest.model, harness(RULE))
    await record_history(nest, "less stiff")
    await nest.command("tune Quill", by="bo")
    assert "Only an owner" in nest.told("bo")

    await tune(nest)

    judged = [call.prompt for call in nest.model.calls if "score" in call.forms]
    assert len(judged) == 20 and all("Their correction: less stiff" in prompt for prompt in judged)
    page = write_report(nest.app.db, run_of(nest))
    assert "<script" not in page and "&lt;script&gt;" in page and not re.search("https?://", page)
    assert (
        "<td>Its instructions lacked something</td><td>10</td>" in page
        and f"<ins>+- {RULE}</ins>" in page
        and "It is stiff." in page
    )
    opening = " ".join(re.sub("<[^>]+>", " ", page.partition("<h1>")[2].partition("<hr>")[0]).split())
    for words in (f"A new rule for its results: “{RULE}”", "Wholly right 0 of 3 3 of 3", "Not sure yet", "1 time in 8"):
        assert words in opening
    assert "an owner says approve A1" in opening and not re.search("harness|reward|variant|rollout", opening)
    await nest.command("memory edit M1 It runs on, mostly in notices.")
    await nest.command("memory")
    assert "mostly in notices. (tuning 1 of Quill" in nest.told()

    await nest.command("tune trial 1")
    await forget(nest, 1)
    assert stored(nest.home, "quince") == stored(nest.home, "twenty words") == []
    assert nest.app.db.rows("select * from memories") == []
    assert "learned from was forgotten" in nest.post("That trial is over").text
    assert nest.post("wants to tune").buttons == [] and "(forgotten)" in write_report(nest.app.db, run_of(nest))


async def test_no_promotion_where_the_held_out_cases_do_not_improve(nest):
    fitted = []
    behave(nest.model, harness(RULE), obeys=lambda call: RULE in call.prompt and call.task in fitted)
    await add_cases(nest)
    fitted += [case.task for case in split(find_cases(nest.app.db, "Quill"), 0.3)[0]]

    await tune(nest)

    assert nest.post("only on the cases that it was fitted to") and nest.posts("wants to tune") == []


@pytest.mark.parametrize("budget", [5000, 16_000, 24_000])
async def test_the_budget_is_held(nest, budget):
    behave(nest.model, *(harness(f"Be nice {n} times.") for n in range(9)))
    await add_cases(nest)
    await nest.give("a note that is no part of the run")
    before = nest.app.db.value("select input_tokens + output_tokens from spend")

    await tune(nest, f"budget {budget}")

    assert nest.app.db.value("select input_tokens + output_tokens from spend") - before == run_of(nest).spent <= budget
    assert nest.post("The budget ended the search early")


async def test_the_budget_allows_for_the_longest_answer_of_whichever_crow_is_asked(nest):
    nest.write_crow("Sable", sampling={"max_tokens": 60_000})
    await nest.restart()
    behave(nest.model, harness(RULE))
    await add_cases(nest)

    await tune(nest, "budget 45000")

    assert nest.post("The budget ended the search early") and not any(
        "harness" in one.forms for one in nest.model.calls
    )


@pytest.mark.parametrize(("restart", "told"), [(False, "would undo the edit"), (True, "Quill has changed since")])
async def test_a_winner_never_undoes_an_edit_by_hand(nest, restart, told):
    behave(nest.model, harness(RULE))
    await add_cases(nest)
    await tune(nest)
    await nest.command("tune trial 1")
    nest.write_crow("Quill", output=["Never promise a refund."])

    await (nest.restart() if restart else nest.command("approve A1"))

    assert nest.post(told) and RULE not in (nest.home / "flock/quill.yaml").read_text()
    assert bool(nest.posts("That trial is over, since Quill has changed")) == restart


async def test_rejecting_a_winner_ends_its_trial(nest):
    behave(nest.model, harness(RULE))
    await add_cases(nest)
    await tune(nest)
    await nest.command("tune trial 1")

    await nest.command("reject A1")
    nest.model.calls.clear()
    await nest.give("note a; note b")

    assert nest.post("since the new version was rejected") and not [c for c in nest.model.calls if RULE in c.prompt]


async def test_one_word_is_not_what_a_person_means_by_shorter(nest):
    behave(nest.model, harness("Answer with one word."))
    await add_cases(nest)
    usual = nest.model._make_up
    nest.model._make_up = lambda c: deliver("Yes.") if "deliver" in c.forms and "one word" in c.prompt else usual(c)

    await tune(nest)

    assert nest.post("none was shown to be better")


async def test_a_run_that_is_dropped_or_has_nothing_to_mend_says_no_more_than_that(nest):
    behave(nest.model, obeys=lambda call: True)
    await add_cases(nest)
    await nest.command("tune Quill")

    await nest.press(nest.post("Tuning 1"), "Drop it")
    assert nest.told() == "Tuning 1 is dropped." and not nest.post("Tuning 1").buttons and not nest.posts("was stopped")

    await nest.command("tune Quill")
    await nest.press(nest.post("Tuning 2"), "Go ahead")
    assert nest.post("Quill stays as it is. It is already right on every case")


@pytest.mark.parametrize(("spoilt", "ending"), [(1, "2 of 2 cases right"), (10, "no usable verdict on 7 of 7")])
async def test_a_case_that_the_judge_fumbles_counts_for_neither_side(nest, spoilt, ending):
    behave(nest.model, harness(RULE))
    await add_cases(nest, "less stiff")
    searched, held_out = split(find_cases(nest.app.db, "Quill"), 0.3)
    tasks, usual = [case.task for case in held_out + searched][:spoilt], nest.model._make_up
    nest.model._make_up = lambda call: (
        Move("score", {}) if "score" in call.forms and any(task in call.prompt for task in tasks) else usual(call)
    )

    await tune(nest)

    assert nest.post(ending)


@pytest.mark.parametrize("answer", [Fault(500), Move("harness", {"output": 7})])
async def test_a_failing_reflection_model_is_reported_as_a_failure(nest, answer):
    behave(nest.model, answer)
    await add_cases(nest)

    await tune(nest)

    assert "The model that proposes changes failed" in nest.post("Tuning Quill failed").text
    assert run_of(nest).state == "failed" and nest.posts("stays as it is") == []


async def test_private_text_stays_out_of_a_variant(nest):
    behave(nest.model, harness(RULE, "Greet Marsh warmly."))
    await add_cases(nest)

    await tune(nest)

    assert nest.post("6 of 6 proposals were thrown out") and nest.app.db.value("select count(*) from variants") == 1


@pytest.mark.parametrize("how", ["stop", "restart"])
async def test_a_stopped_run_keeps_what_it_found(nest, how):
    behave(nest.model, slow := Held(harness(RULE)))
    await add_cases(nest)
    await tune(nest, wait=False)
    await slow.reached.wait()

    await (nest.command("stop") if how == "stop" else nest.restart())

    assert nest.post("What it found is kept") and "0 of 7 cases right" in write_report(nest.app.db, run_of(nest))


async def test_a_rollout_uses_recorded_tool_results_and_never_acts(nest):
    (nest.home / "nests/1").mkdir(parents=True)
    await nest.grant_mail()
    (nest.home / "nests/1/facts.md").write_text("THE OLD FACTS")
    nest.model.queue("Quill", use_tool("read_file", path="facts.md"), task="bins")
    behave(nest.model, harness(RULE))
    await record_history(nest)
    (nest.home / "nests/1/facts.md").write_text("THE NEW FACTS")
    moves = (
        use_tool("read_file", path="facts.md"),
        use_tool("write_file", path="x.md", text="x"),
        send_mail("a@b.example"),
    )
    nest.model.queue("Quill", *moves, task="bins")

    await tune(nest)

    assert "THE OLD FACTS" in nest.model.calls_by("Quill", "bins")[1].prompt
    assert nest.smtp.mails == nest.posts("send_mail") == [] and not (nest.home / "nests/1/x.md").exists()


async def test_a_trial_splits_new_items_between_two_versions(nest):
    behave(nest.model, harness(RULE))
    await add_cases(nest)
    await tune(nest)

    await nest.press(nest.post("that the search never saw"), "Trial it first")
    await nest.give("note a; note b; note c; note d")
    await nest.reply("#1 shorter")
    await nest.wait(minutes=30)

    assert [RULE in nest.model.calls_by("Quill", f"note {n}")[0].prompt for n in "abcd"] == [False, True, False, True]
    await nest.command("tune end Quill")
    assert "1 of 2 live, and 2 of 2 new" in nest.told() and not (nest.home / "flock").exists()


async def test_from_a_shell_with_cases_from_a_file(crows):
    behave(crows.model, harness(RULE))
    lines = [json.dumps({"task": f"a notice about {topic}", "checks": {"max_words": 20}}) for topic in TOPICS]
    few, bad = await crows("tune", "quill", "-y"), await crows("tune", "Quill", "--add", "-", stdin='{"tsak": "x"}')
    assert (few.code, bad.code) == (2, 2) and "has 0 cases" in few.err and "line 1: " in bad.err

    await crows("tune", "Quill", "--add", "-", stdin="\n".join(lines))
    run = await crows("tune", "Quill", "--yes")
    await crows("tune", "--report", "-o", str(crows.home / "page.html"))

    assert run.code == 0 and "3 of 3 cases right" in run.err and not (crows.home / "flock").exists()
    assert "`retry A1`" in " ".join(run.err.split())
    await crows("tune", "Quill", "--clear")
    assert "has 0 cases" in (await crows("tune", "Quill", "-y")).err
    assert "version 1 did better than Quill as it was" in (crows.home / "page.html").read_text()


def test_the_front_is_what_nothing_beats_on_both_and_tokens_break_ties():
    points = [(0.5, 100), (0.9, 300), (0.9, 200), (0.4, 150), (0.2, 50)]

    assert front({n: Standing(reward, tokens, 0, 5) for n, (reward, tokens) in enumerate(points)}) == [2, 0, 4]


async def test_a_rollout_neither_reads_nor_writes_a_real_nests_files(nest):
    await nest.grant_mail()
    await add_cases(nest)
    (nest.home / "nests/1").mkdir(parents=True)
    (nest.home / "nests/1/wages.txt").write_text("MEDLAR earns 9.")
    behave(nest.model, harness(RULE))
    make_up, mail = nest.model._make_up, {"to": "sam@example.com", "subject": "Hi", "body": "Here."}
    calls = [use_tool("write_file", path="new.md", text="New."), use_tool("list_files")]
    calls += [use_tool("read_file", path="wages.txt")]
    calls += [use_tool("send_mail", **mail, attachments=["new.md", "wages.txt"])]

    def answer(call):
        is_next = "deliver" in call.forms and "bins" in call.task and "no file" not in call.prompt
        return calls[len(call.tool_results)] if is_next and len(call.tool_results) < len(calls) else make_up(call)

    nest.model._make_up = answer
    await tune(nest)

    prompts = "\n".join(call.prompt for call in nest.model.calls)
    assert "There is no file wages.txt" in prompts and "MEDLAR" not in prompts and nest.smtp.mails == []
    assert not (nest.home / "files").exists() and [file.name for file in nest.home.glob("nests/*/*")] == ["wages.txt"]


async def test_a_case_is_scored_on_its_items_checks_and_none_that_it_was_not_shown_is_mended(nest):
    await nest.restart(tuning={"least_cases": 4, "rounds": 1})
    own = {"quote": "in one line", "kind": "lines", "number": 1}
    lower = Move("checks", {"deeds": [], "checks": [own, {"quote": "lower case", "kind": "case", "text": "lower"}]})
    nest.model.sortings = {n: {"owner": "Quill", "checks": [own]} for n in range(1, 5)}
    behave(nest.model, harness(RULE))
    await nest.give("\n".join(f"- a notice on {topic}, in one line" for topic in TOPICS[:4]))
    nest.model.queue("", *[lower] * 4)
    for number in range(1, 5):
        await nest.reply(f"#{number} lower case, and warmer")
    nest.model.calls.clear()

    await tune(nest)

    assert all("checked for: exactly 1 line. " in call.prompt for call in nest.model.calls_by("Quill"))
    first = rollouts_of(nest.app.db, run_of(nest), 0, held_out=False)[0]
    assert (first.reward, first.diagnosis) == (1 / 3, "It is not all lower case. It is stiff.")


async def test_the_length_in_a_case_files_correction_is_drawn_once_and_then_checked_by_code(nest):
    behave(nest.model, harness(RULE))
    await add_cases(nest)

    await tune(nest)

    forms = Counter(name for call in nest.model.calls for name in call.forms)
    assert (forms["checks"], forms["score"]) == (10, 0) and "3 of 3 cases right" in nest.post("wants to tune").text


@pytest.mark.parametrize(
    ("tools", "move"),
    [
        (["basic_tools"], use_tool("run_python", code="1")),
        (["basic_tools", "web"], use_tool("read_page", url="https://example.invalid/")),
    ],
)
async def test_a_variant_can_drop_one_tool_of_a_group(nest, tools, move):
    nest.write_crow("Quill", tools=tools)
    await nest.restart(tuning={"rounds": 1}, web={"searxng": nest.model.url})
    behave(nest.model, harness(drop_tools=[move.name]), obeys=lambda call: move.name not in call.forms)
    usual = nest.model._make_up
    nest.model._make_up = lambda call: move if move.name in call.forms and not call.tool_results else usual(call)
    cases = [{"task": f"calculate with Python, and read https://example.invalid/ on {topic}"} for topic in TOPICS]
    checked = [json.dumps(case | {"checks": {"max_words": 20}}) for case in cases]
    await nest.app.loop.submit(CasesAdded(crow="Quill", cases=checked))
    await tune(nest)

    await nest.press(nest.post("wants to tune Quill"), "Approve")

    held = usable(nest.app.db, 1, crow := roster.named(nest.app.db, "Quill"))
    assert move.name not in held and "read_file" in held and ("web_search" in crow.tools) == ("web" in tools)
