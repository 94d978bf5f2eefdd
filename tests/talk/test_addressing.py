import pytest

from crows.port import Person, Place, Said
from tests.standins.model import Fault, say


@pytest.mark.parametrize(
    ("words", "crow"),
    [
        ("@Rook which is better?", "Rook"),
        ("rook: which is better?", "Rook"),
        ("Hey Quill, got a minute?", "Quill"),
        ("@crows rook which is better?", "Rook"),
        ("what does @Sable think, or @Rook?", "Sable"),
        ("@Jackdow fix this", "Jackdaw"),
        ("@crows Corvyn: status of the move?", "Corvin"),
        ("@crows look at this", "Pica"),
        ("@crows", "Pica"),
    ],
)
async def test_one_mention_gets_one_answer_from_that_crow_in_that_thread(chat_nest, words, crow):
    message = await chat_nest.say(words, by="bo")

    assert [(seen.speaker, seen.thread) for seen in chat_nest.transcript] == [(crow, message)]


@pytest.mark.parametrize(
    "words",
    [
        "lunch, @bo?",
        "Book: a table",
        "Sale: ends Friday",
        "the rook takes the pawn",
        "rook@example.com",
        "`@Rook`",
        "stop",
    ],
)
async def test_people_talking_to_each_other_wake_nobody_and_are_not_stored(nest, words):
    await nest.command("help")
    events = nest.app.db.value("select count(*) from events")

    await nest.say(words)

    assert nest.transcript == nest.model.calls == []
    assert nest.app.db.value("select count(*) from events") == events


async def test_a_name_that_is_nobodys_is_answered_with_the_roster(nest):
    await nest.say("@crows @Gandalf help me out")

    assert "Jackdaw" in nest.post("No crow is called Gandalf").text
    assert nest.model.calls == []


async def test_a_mention_that_arrives_twice_and_again_after_a_restart_gets_one_answer(nest):
    nest.stage.workspace.events.add("app_mention")  # Slack then sends `message` and `app_mention` for one mention
    await nest.say("@crows rook which is better?")
    deliveries = list(nest.stage.slack.sockets.envelopes)
    assert {envelope.payload["event"]["type"] for envelope in deliveries} >= {"message", "app_mention"}

    await nest.restart()
    for envelope in deliveries:
        nest.stage.slack.sockets.deliver(envelope)
        await envelope.ack.wait()
    await nest.settle()

    assert len(nest.transcript) == len(nest.model.calls_by("Rook")) == 1


async def test_the_asker_can_go_on_talking_until_somebody_else_joins(chat_nest):
    chat_nest.model.queue("Rook", say("Tea."), say("It is cheaper."))
    message = await chat_nest.say("@Rook tea or coffee?")

    await chat_nest.say("why?", thread=message)
    await chat_nest.say("I prefer coffee", by="bo", thread=message)
    await chat_nest.say("so do I, really", thread=message)

    assert [seen.speaker for seen in chat_nest.transcript] == ["Rook", "Rook"]
    assert "tea or coffee?" in chat_nest.model.calls[1].prompt


async def test_a_reply_to_a_crows_post_goes_to_that_crow(nest):
    await nest.say("@Quill a rhyme for orange?")
    answer, place = nest.transcript[0], Place(platform="slack", channel=nest.app.db.value("select channel from nests"))

    # Only Discord has replies outside threads, and a stage cannot make one.
    reply = Said(key="1", place=place, person=Person(id="U9", name="bo"), message="1", text="why?", reply_to=answer.id)
    await nest.app.loop.submit(reply)
    await nest.settle()

    assert "replying to Quill" in nest.model.calls_by("Quill")[1].prompt


@pytest.mark.parametrize("any_nest", ["terminal"], indirect=True)
async def test_in_a_direct_nest_pica_answers_from_the_records(any_nest):
    any_nest.model.sortings = {2: {"kind": "yours", "note": "No phone."}}
    await any_nest.say("- write the invite\n- call Sam")

    await any_nest.say("why did nobody call Sam?")

    assert "call Sam: left to the person. No phone." in any_nest.model.calls_by("Pica")[0].prompt


async def test_a_crow_cannot_claim_a_deed_in_conversation_either(nest):
    nest.model.classify = lambda question, state: "deed" if state.endswith("I have emailed him!") else None
    nest.model.queue("Quill", say("Done, I have emailed him!"), say("I can only draft it here."))

    await nest.say("@Quill email the landlord")

    assert [seen.speaker for seen in nest.posts("only draft")] == ["Quill"] and nest.posts("emailed") == []
    assert "Nothing was sent." in nest.post("only draft").text


async def test_a_mention_that_cannot_be_answered_says_so(nest):
    nest.model.queue("Rook", Fault(401))

    message = await nest.say("@Rook hello")

    assert nest.post("Rook could not answer").thread == message
