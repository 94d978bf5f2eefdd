import pytest

from tests.standins.model import Fault, Move, asked_if, deliver, send_mail


async def prompt_for(nest, title):
    await nest.give(title)
    return next(call.prompt for call in nest.model.calls[::-1] if "deliver" in call.forms and call.task == title)


async def correct(nest, words="too formal"):
    await nest.give("write the party invite")
    await nest.reply(f"#1 {words}")
    await nest.wait(minutes=24 * 60)


@pytest.mark.parametrize("embeddings", [True, False])
async def test_a_correction_is_in_the_prompt_for_a_similar_item_the_next_day_and_gone_once_forgotten(
    any_nest, embeddings
):
    nest = any_nest
    nest.embedder.available = embeddings
    await correct(nest)
    await nest.restart()

    prompt = await prompt_for(nest, "draft an invite for the picnic")
    assert 'Do it their way next time. They said: "too formal" (ada\'s correction of L1#1' in prompt
    assert (
        nest.post("recalled M1 (ada's correction of L1#1") and "too formal" in nest.model.calls_by("Sable")[-1].prompt
    )
    assert "too formal" not in await prompt_for(nest, "compare two vans")
    assert ("too formal" in await prompt_for(nest, "a gathering")) == embeddings

    await nest.command("memory forget M1")

    assert "too formal" not in await prompt_for(nest, "write the picnic invite")
    assert nest.app.db.rows("select 1 from vectors union select 1 from memory_words") == []


@pytest.mark.parametrize(("answer", "kept"), [(Fault(400), True), (Move("lesson", {"lesson": ""}), False)])
async def test_a_correction_outlives_a_failed_distilling_but_a_one_off_is_dropped(nest, answer, kept):
    nest.model.queue("", answer, form="lesson")
    await correct(nest, "it is on the 5th")

    await nest.command("memory")

    assert ("it is on the 5th" in nest.told()) == kept


@pytest.mark.parametrize(
    "way", ["/remember that we use British spelling", "@Quill remember: we use British spelling", ""]
)
async def test_a_standing_fact_is_in_every_prompt_and_loads_no_model(chat_nest, way):
    nest = chat_nest
    nest.model.queue("Pica", asked_if(not way, Move("remember", {"fact": "we use British spelling"})))

    await (nest.command(way[1:]) if way[:1] == "/" else nest.say(way or "@crows from now on, British spelling"))

    assert "- we use British spelling (ada, " in await prompt_for(nest, "compare two vans")
    await nest.command("memory search spell")
    assert "M1" in nest.told() and nest.embedder.texts == []


async def test_remember_to_is_a_task_and_a_key_is_not_kept(nest):
    await nest.command("remember to buy milk")
    assert nest.states == ["done"]

    await nest.command("remember our key is AKIA" + "X" * 16)
    await nest.command(f"remember the token is {nest.stage.settings['bot_token']}")
    await nest.command("remember we use euros; dates are d/m/y")
    await nest.command("forget M1")
    await nest.command("memory list")
    assert "is empty" in nest.told() and len(nest.posts("List L")) == 1
    assert not nest.app.db.rows("select 1 from texts where body like '%xoxb%'")


async def test_of_many_facts_the_nearest_and_the_newest_are_recalled(nest):
    for fact in ["the car is a blue estate", *(f"rule number{n} holds" for n in range(12))]:
        await nest.command(f"remember {fact}")

    prompt = await prompt_for(nest, "sell automobile")

    assert "blue estate" in prompt and "number11" in prompt and prompt.count(" (ada, ") == 8


async def test_what_is_said_in_a_dm_is_in_no_other_nests_prompt_until_an_owner_shares_it(chat_nest):
    nest = chat_nest
    await nest.command("nest banter lively")
    for words in ("remember the code word is ZUGZWANG", "- write the ZUGZWANG invite\n- plan it", "#1 more ZUGZWANG"):
        await nest.stage.say_directly("ada", words)
        await nest.settle()
    await nest.wait(minutes=60)
    await nest.wait(minutes=60)
    nest.model.calls.clear()
    in_the_dm = len(nest.stage.told("ada"))

    await nest.give("write the invite; what is the code word")
    await nest.say("@Pica what is the code word?")
    for command in ("status", "memory", "memory search zugzwang", "memory share M1", "debate the code word"):
        await nest.command(command)
    await nest.wait(minutes=5)

    seen = [*(call.prompt for call in nest.model.calls), *(post.text for post in nest.transcript)]
    assert not [text for text in [*seen, *nest.stage.told("ada")[in_the_dm:]] if "ZUGZWANG" in text]
    await nest.stage.say_directly("ada", "memory share M1")
    await nest.settle()
    prompt = await prompt_for(nest, "write another invite")
    assert "code word is ZUGZWANG" in prompt and "more ZUGZWANG" not in prompt
    await nest.command("memory forget M1", by="bo")
    assert "Only an owner" in nest.told("bo")


async def test_outcomes_are_measured_after_a_delay_and_shown_as_lucidity(nest):
    await nest.grant_mail()
    nest.clock.time += 86_400 - nest.clock.time % 86_400
    nest.model.sortings = {n: {"owner": "Quill" if n < 4 else "Chough"} for n in range(1, 7)}
    nest.model.queue("Quill", deliver("A poster."), task="poster")
    for task in ("Sam", "Jo"):
        nest.model.queue("Chough", send_mail(f"{task}@example.com"), task=task)
    await nest.give("an invite; a poster; a toast; a plan; mail Sam; mail Jo")
    nest.model.queue("Pica", Move("feedback", {"kind": "praise", "item": 1}))
    await nest.reply("L1#1 love the rhyme, thanks!")
    await nest.react(nest.post("A poster."), "👎")
    await nest.reply("L1#3 shorter")
    await nest.press(nest.post("Sam@example.com"), "Approve")
    await nest.press(nest.post("Jo@example.com"), "Reject")
    await nest.command("status")
    assert "Lucidity" not in nest.told()

    await nest.wait(minutes=30)

    signals = nest.app.db.column("select signal from landings order by item, id")
    assert signals == ["praised", "disliked", "revised", "silence", "silence", "approved", "rejected"]
    await nest.command("status")
    assert "57% (Chough 2/3, Quill 2/4; 2 drew no response)" in nest.told()
    await nest.command("memory")
    assert "love the rhyme" in nest.told() and "shorter" in nest.told() and "M3" not in nest.told().split("`")[0]
