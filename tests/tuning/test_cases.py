"""What a case is scored by, and what of it may never reach a harness."""

import pytest
from pydantic import ValidationError

from crows.domain.flock.harness import Harness
from crows.events.checks import Check
from crows.features.tuning.bank import Standing
from crows.features.tuning.cases import Case, Written
from crows.features.tuning.privacy import Leak, Privacy

LIVE = Harness(name="Quill", shape="diamond", colour="#e0569b")


@pytest.mark.parametrize(
    ("task", "rule"),
    [
        ("Write to: Okafor about pay", "Greet Okafor."),
        ("Okafor is leaving, draft the letter", "Okafor needs a gentle tone."),
        ('a note for "Okafor"', "Greet okafor."),
        ("a note to Émile about pay", "Greet Émile."),
        ("письмо для Иванова об увольнении", "Помни Иванова."),
        ("给王小明写一封关于裁员的信", "写一封关于裁员的信要温和"),
        ("the wifi password is hunter2x", "Use hunter2x."),
        ("mail it to ann@firm.example", "Copy in ann@firm.example."),
    ],
)
def test_a_detail_of_a_case_is_a_leak(task, rule):
    with pytest.raises(Leak):
        Privacy([Case(key="a", task=task)], LIVE).check(rule)


def test_what_people_keep_asking_for_may_be_learned_but_never_a_number_to_ring():
    wish = "Always use British spelling and keep it under 50 words. Ask on 07700 900123"
    privacy = Privacy(
        [Case(key=str(n), task=f"Keep notice {n}. Numbers first", corrections=[wish]) for n in range(3)], LIVE
    )

    privacy.check("Always use British spelling and keep it under 50 words. Keep numbers exact.")
    with pytest.raises(Leak):
        privacy.check("Ring 07700 900123.")


@pytest.mark.parametrize(
    ("checks", "result", "passed"),
    [
        ({"min_words": 2, "max_words": 3}, "- one\n- two", [False]),
        ({"min_words": 2, "max_words": 3}, "one two", [True]),
        ({"contains": ["STRASSE", "lift"]}, "Hauptstraße", [True, False]),
        ({"excludes": ["apolog"], "matches": "out$"}, "Unapologetically out\n", [False, True]),
    ],
)
def test_a_case_files_checks_mean_what_they_did_in_the_first_release(checks, result, passed):
    case = Written.model_validate({"task": "a notice", "checks": checks})

    assert [one.passed for one in case.checks.measure(result)] == passed


def test_a_rollout_is_shown_only_the_tasks_own_checks_and_is_not_scored_on_a_standing_fact():
    own, length = Check(kind="format", text="table", quote="as a table"), {"kind": "words", "compare": "under"}
    later, facts = Check(**length, number=20, quote="under 20 words"), Check(kind="facts")
    standing = Check(kind="lacks", text="cheap", quote="we never write cheap")
    task, drawn = "a rota as a table, under 200 words", (own, later, facts, standing)

    case = Case(key="a", task=task, corrections=["No apology", "Under 20 words!"], drawn=drawn)

    assert case.shown == (own,) and case.scored == (own, later, facts) and case.for_the_judge == ("No apology",)
    assert Case(key="a", task=task, drawn=(own, facts, standing)).shown == (own, facts)


@pytest.mark.parametrize(
    "fields", [{"checks": {"min_words": 50, "max_words": 10}}, {"corrections": [" "]}, {"checks": {"excludes": [""]}}]
)
def test_a_case_that_nothing_could_pass_is_refused(fields):
    with pytest.raises(ValidationError):
        Written.model_validate({"task": "a notice"} | fields)


def test_half_marks_do_not_make_up_for_a_case_that_was_right():
    assert not Standing(0.5, 100, perfect=0, cases=3).beats(Standing(0.33, 100, perfect=1, cases=3))
