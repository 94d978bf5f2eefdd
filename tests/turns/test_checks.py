"""The check before a post."""

import pytest

from tests.standins.model import Fault, Held, ask, deliver, hand_off, say, send_mail, verdict

KEY = "sk-proj-" + "a1B2" * 8


@pytest.mark.parametrize(
    ("words", "why"),
    [
        (f"Use {KEY}.", "password, key or token"),
        ("The password is correct-horse.", "password, key or token"),
        ("A real **Game**\u200b changer!", "checks.banned_phrases"),
        ("On the LAYOFF plans", "checks.banned_topics"),
    ],
)
@pytest.mark.parametrize(
    "move", [deliver, ask, lambda words: hand_off("Rook", words), lambda words: send_mail("a@b.example", body=words)]
)
@pytest.mark.parametrize("any_nest", ["terminal"], indirect=True)
async def test_no_move_gets_past_a_hard_rule(any_nest, move, words, why):
    nest = any_nest
    nest.environ["OPENAI_API_KEY"] = "correct-horse"
    await nest.restart(checks={"banned_phrases": ["game-changer"], "banned_topics": ["layoffs"]})
    nest.model.queue("Quill", move(words), move(words))

    await nest.give("write the invite")

    assert nest.states == ["blocked"] and why in nest.item(1).reason
    assert not [
        seen for seen in nest.transcript for word in ("a1B2", "horse", "changer", "LAYOFF") if word in seen.text
    ]


async def test_a_draft_that_broke_a_rule_is_written_again_and_a_longer_word_is_no_breach(nest):
    await nest.restart(checks={"banned_phrases": ["ass"]})
    nest.model.queue("Quill", deliver("Kick ass!"), deliver("Pass the assets."))

    await nest.give("write the invite")

    assert nest.post("Pass the assets.") and nest.states == ["done"]


async def test_an_answer_is_judged_by_a_call_of_its_own_and_written_again_once(nest):
    nest.model.classify = lambda question, text: "promise" if "I'll book" in text else None
    nest.model.queue("Rook", say("I'll book it."), say("You could book it."), *[say("I'll book it.")] * 2)

    await nest.say("@Rook a table for two?")
    assert [seen.speaker for seen in nest.transcript] == ["Rook"] and nest.post("You could book it.")
    assert "held back, because it promises" in nest.model.calls_by("Rook")[1].prompt
    assert "You are Rook" not in nest.model.calls[1].prompt

    await nest.say("@Rook and for three?")
    assert nest.posts("I'll book") == [] and "Retry" in nest.post("Two drafts were held back").buttons


async def test_with_the_judge_down_a_person_is_answered_but_nothing_is_said_unasked(nest):
    await nest.command("nest watch on")
    nest.model.classify = lambda question, text: "open" if "Colleagues" in question else Fault(500)

    await nest.say("how many ounces are in a pound?")
    await nest.wait(minutes=1)
    await nest.say("@Quill hello")

    assert [seen.speaker for seen in nest.transcript] == ["Pica", "Quill"]


async def test_an_item_has_one_review_and_banter_no_judge(nest):
    await nest.command("nest banter lively")

    nest.model.queue("Chough", later := Held(deliver("A plan.")), task="plan the week")

    await nest.give("write the invite; plan the week", wait=False)
    await nest.until(lambda: len(nest.transcript) > 3 and not nest.posting)

    assert [call.crow for call in nest.model.calls if "plan the week" not in call.task][1:3] == ["Quill", "Sable"]
    assert later.reached.is_set() and len(nest.model.calls) == 5 and nest.model.calls_by("") == []


async def test_only_an_owner_turns_watching_on_and_until_then_nothing_is_read(nest):
    await nest.command("nest watch on", by="bo")
    await nest.say("how many ounces are in a pound?")
    await nest.wait(minutes=5)
    assert "Only an owner" in nest.told("bo") and nest.model.calls == []

    await nest.command("nest watch on")
    for words, by in (("how many ounces are in a pound?", "gus"), ("ok", "bo"), ("@cy have you seen my keys?", "bo")):
        await nest.say(words, by=by)
    await nest.wait(minutes=5)
    assert nest.model.calls == []


async def test_a_local_servers_placeholder_is_no_secret_and_a_reviewer_can_object_to_a_banned_topic(nest):
    nest.environ["OPENAI_API_KEY"] = "ollama"
    await nest.restart(checks={"banned_topics": ["politics"], "banned_phrases": ["—"]})
    nest.model.queue("Quill", deliver("Vote!"), deliver("Run—now."), deliver("Run ollama pull."))
    nest.model.queue("Sable", *[verdict("needs_changes", "It strays into politics.")] * 2)

    await nest.give("write the guide")

    assert nest.post("Run ollama pull.") and nest.posts("politics") == [] and nest.states == ["done"]
