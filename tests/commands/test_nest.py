import pytest

from crows.port import Person
from tests.standins.model import ask, hand_off, send_mail


async def test_the_first_use_of_a_channel_welcomes_that_person_privately(chat_nest):
    await chat_nest.give("write the invite")
    assert "this channel is now a nest" in chat_nest.told() and "1 open item" in chat_nest.told()

    await chat_nest.command("status")

    assert "now a nest" not in chat_nest.told() and chat_nest.posts("now a nest") == []


async def test_a_crow_that_is_not_a_member_gets_no_item_no_hand_off_and_no_question(nest):
    await nest.command("nest members Quill and Chough", by="bo")
    assert "Crows: Pica, Corvin, Quill, Chough, Sable" in nest.told("bo")
    nest.model.sortings = {1: {"owner": "Rook"}}
    nest.model.queue("Quill", hand_off("Rook", "Find a date."))

    await nest.give("write the invite")
    await nest.say("@Rook hello")

    assert nest.item(1).owner == "Quill" and nest.model.calls_by("Rook") == []
    assert nest.post("Rook is not in this nest")
    await nest.command("nest add rook")
    await nest.say("@Rook hello")
    assert nest.posts(by="Rook")


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ("remove Sable", "Every nest needs Sable"),
        ("members Pica", "no crow here to do the work"),
        ("add Gandalf", "No crow is called Gandalf"),
        ("new Bad!Name", "letters, digits"),
        ("approvers @gus", "A guest cannot"),
    ],
)
async def test_a_change_that_cannot_hold_is_refused(nest, change, words):
    await nest.command(f"nest {change}")

    assert words in nest.told()


async def test_banter_is_kept_for_the_nest(any_nest):
    await any_nest.command("nest banter off")
    await any_nest.restart()

    await any_nest.command("nest")

    assert "Banter: off" in any_nest.told()


async def test_a_persons_overview_holds_only_what_is_theirs_and_completions_only_what_fits(nest):
    nest.model.sortings = {1: {"owner": "Quill", "tool": "send_mail"}, 2: {"owner": "Chough"}}
    nest.model.queue("Quill", send_mail("sam@example.com"))
    nest.model.queue("Chough", ask("Which week?"))
    await nest.grant_mail()
    await nest.give("email Sam; plan the week; compare vans", by="bo")
    core = nest.app.core("slack")

    his, hers = (core.overview(Person(id=nest.stage.id_of(name), name=name)) for name in ("bo", "cy"))

    assert "a yes or no" in his.needs[0].text and "Which week?" in his.needs[1].text and len(his.running) == 1
    assert all(entry.link for entry in his.needs) and hers.needs == hers.running == ()
    [watch] = core.watched()
    assert (watch.threads, [card.message for card in watch.cards]) == ((nest.board.id,), [nest.card("A1").id])
    assert [value for _, value in core.suggest(watch.channel, "cancel", "")] == ["L1#1", "L1#2"]
    assert [value for _, value in core.suggest(watch.channel, "retry", "PLAN")] == ["L1#2"]
    assert core.suggest("another channel", "cancel", "") == []
