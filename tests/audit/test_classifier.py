import pytest

from crows.clock import Clock
from crows.models.classifier import Choice, Score, YesNo
from crows.models.errors import Refused
from crows.models.model import unmetered
from crows.models.roles import Models
from crows.settings import Settings
from tests.standins.jev import JevServer
from tests.standins.model import ModelServer, asked_if, deliver, say, text

QUESTIONS = {
    "late": YesNo("Is it late?"),
    "mood": Choice("The mood?", {"calm": "at ease", "angry": "cross"}),
    "size": Score("How big?", ("small", "middling", "large")),
}
LABELS = {"late": "yes", "mood": "angry", "big": "2"}


@pytest.fixture
async def jev():
    server = await JevServer().start()
    yield server
    await server.close()


@pytest.mark.parametrize("way", ["jev", "probabilities", "none given", "refused"])
async def test_every_back_end_answers_all_three_kinds_of_question(tmp_path, jev, way):
    model = await ModelServer().start()
    model.classify = lambda question, state: next(label for word, label in LABELS.items() if word in question)
    model.gives_logprobs = way == "probabilities"
    model.objection = lambda body: "logprobs is not supported" if way == "refused" and "logprobs" in body else None
    settings = Settings(model={"base_url": model.url}, classifier=jev.settings if way == "jev" else {})
    models = Models(settings, Clock(), None, tmp_path / "log")

    odds = await models.classify("It is midnight!", QUESTIONS, unmetered)
    await models.close()
    await model.close()

    assert [max(given, key=given.get) for given in odds.values()] == list(LABELS.values())
    assert all(sum(given.values()) == pytest.approx(1) for given in odds.values())
    assert (0 < odds["late"]["no"] < 0.2) == (way in ("jev", "probabilities"))
    assert (len(jev.requests), len(model.calls)) == {"jev": (1, 0), "none given": (0, 4)}.get(way, (0, 3))


async def test_one_refused_text_does_not_turn_probabilities_off(tmp_path):
    model = await ModelServer().start()
    model.classify = lambda question, state: next(label for word, label in LABELS.items() if word in question)
    model.objection = lambda body: "filtered" if "VILE" in str(body) else None
    models = Models(Settings(model={"base_url": model.url}), Clock(), None, tmp_path / "log")

    with pytest.raises(Refused):
        await models.classify("VILE", {"late": QUESTIONS["late"]}, unmetered)
    odds = await models.classify("It is midnight!", QUESTIONS, unmetered)
    await models.close()
    await model.close()

    assert 0 < odds["late"]["no"] < 0.2


@pytest.mark.parametrize("trouble", [None, "wrong key", "no answers"])
async def test_with_a_key_the_heartbeat_asks_jev_and_outlives_its_faults(nest, jev, trouble):
    jev.forgets = trouble == "no answers"
    await nest.restart(classifier=jev.settings | ({"api_key": "wrong"} if trouble == "wrong key" else {}))
    nest.model.queue("Rook", say("I'll get back to you."), asked_if(trouble is None, deliver("Rent.")))
    await nest.say("@Rook rent or buy?")

    await nest.wait(minutes=1)

    assert len(nest.posts("Rent.")) == (trouble is None) and nest.model.calls_by("") == []
    assert not nest.app.db.rows("select 1 from events where data like '%jev-stand-in%'")


async def test_a_small_model_labels_one_message_at_a_time_and_a_person_can_call_a_promise_off(nest):
    await nest.restart(model={"small": True, "moves": "json"})
    labels = {"I'll look.": "will", "Still looking.": "will", "never mind": "cancel"}
    nest.model.classify = lambda question, state: labels.get(state)
    nest.model.queue("Rook", text("I'll look."), text("Still looking."))
    thread = await nest.say("@Rook find my keys")
    await nest.wait(minutes=1)
    assert nest.post("Still looking.")

    await nest.say("never mind", by="bo", thread=thread)
    for _ in range(5):
        await nest.wait(minutes=1)

    assert len(nest.transcript) == 2
    labelled = [call for call in nest.model.audits if "\ncancel: " in call.prompt or "\nwill: " in call.prompt]
    assert [call.body["messages"][-1]["content"] for call in labelled] == list(labels)
