"""A newcomer understands every post: cards, the welcome, help, banter and debates."""

import pytest

from crows.chat.talk.address import find_address
from crows.domain.flock import roster
from crows.port import Person, Place, Said
from tests.standins.model import Always, Held, Move, deliver, hand_off, say, send_mail, use_tool, verdict


async def give_mails(nest, *names, by="ada", more=()):
    nest.model.sortings = {n: {"owner": "Quill", "tool": "send_mail"} for n, _ in enumerate(names, 1)}
    for name in names:
        nest.model.queue("Quill", send_mail(f"{name}@example.com"), task=f"email {name}")
    await nest.grant_mail()
    await nest.give("; ".join([*(f"email {name}" for name in names), *more]), by=by)


def open_cards(nest):
    return [seen for seen in nest.posts("wants to") if "Approve" in seen.buttons]


def remarks_asked(nest):
    return [call for call in nest.model.calls if "has just posted" in call.prompt]


# Cards


async def test_a_cards_title_counts_every_recipient_and_names_the_site_that_would_really_be_opened(nest):
    await nest.grant_mail()
    nest.model.queue("Quill", send_mail("sam@example.com, bo@example.com", cc="eve@example.com"))
    nest.model.queue("Rook", use_tool("read_page", url="https://bank.example@other.example/x"))

    await nest.say("@Quill mail Sam")
    await nest.say("@Rook look it up")

    assert "Cc: eve@example.com" in nest.post("Quill wants to send a mail to sam@example.com and 2 others").text
    assert "bank.example@other.example/x" in nest.post("Rook wants to open a web page on other.example").text


async def test_renew_brings_back_a_lists_expired_cards_for_nothing_and_each_needs_its_own_yes(nest):
    await give_mails(nest, "sam", "kim", "lee")
    await nest.press(nest.post("mail to lee"), "Reject")
    await nest.wait(minutes=10)
    calls = len(nest.model.calls)

    await nest.command("renew L1")
    assert "2 cards" in nest.told()
    await nest.command("renew L1")
    assert "No expired card" in nest.told()

    assert (len(open_cards(nest)), nest.smtp.mails, len(nest.model.calls)) == (2, [], calls)
    await nest.press(nest.posts("wants to send a mail to kim")[-1], "Approve")
    assert (nest.smtp.recipients, nest.states) == (["kim@example.com"], ["asking", "done", "blocked"])


async def test_a_bare_renew_is_for_ones_own_cards_of_any_kind(nest):
    await give_mails(nest, "sam", by="bo")
    await give_mails(nest, "kim")
    change = {"change": "promote", "name": "Rook", "job": "", "voice": "", "rule": ""}
    nest.model.queue("Corvin", Move("change_flock", change))
    await nest.say("@Corvin it is time that Rook moved up")
    await nest.wait(minutes=10)
    await nest.command("renew L9")
    assert "no list L9" in nest.told()

    await nest.command("renew")

    cards = "\n".join(seen.text for seen in open_cards(nest))
    assert "kim@" in cards and "wants to trust Rook with more" in cards and "sam@" not in cards


async def test_a_choice_loses_its_buttons_once_its_item_has_moved_on(nest):
    options = {"options": ["Warm", "Formal"]}
    nest.model.queue("Sable", Move("verdict", verdict("needs_decision", "Which tone?").fields | options))
    await nest.give("write the invite")
    choice = nest.post("Sable recommends A")

    await nest.command("cancel 1")
    await nest.press(choice, "B")

    assert choice.buttons == ["A", "B"] and nest.post("Sable recommends A").buttons == []
    assert "no longer needs deciding" in nest.told() and nest.states == ["cancelled"]


# The welcome and help


async def test_the_welcome_is_three_lines_and_help_a_short_page_for_this_platform(chat_nest):
    nest, on_discord = chat_nest, chat_nest.stage.platform == "discord"
    await nest.command("help")
    welcome = nest.told().partition("Hand the flock")[0].strip("*\n ")
    assert len(welcome.splitlines()) == 3 and "read that thread" in welcome and "model's provider" in welcome

    await nest.command("help")

    page = nest.told()
    assert ("/crows add" in welcome, "/crows add" in page) == (on_discord, on_discord)
    assert len(page.splitlines()) <= 6 and "status" in page and "stop" in page and "approve" not in page


# The budget, banter and catchphrases


async def test_the_budget_shows_only_once_it_runs_low(nest):
    await nest.restart(room={"exchanges": 6, "banter": "off"})
    nest.model.queue("Rook", Always(say("Over to you, @Quill.")))
    nest.model.queue("Quill", Always(say("No, you, @Rook.")))

    await nest.say("@Rook go on")

    posts = [seen for seen in nest.transcript if seen.speaker != "Pica"]
    assert ["left" in seen.text for seen in posts] == [False] * 3 + [True] * 4


@pytest.mark.parametrize(("level", "remarks"), [("off", 0), ("light", 1), ("lively", 4)])
async def test_banter_keeps_to_its_level_and_to_threads_while_a_list_is_open(nest, level, remarks):
    await nest.restart(concurrency=1)
    await nest.command(f"nest banter {level}")

    await give_mails(nest, "sam", more=[f"note {n}" for n in range(4)])

    assert len(remarks_asked(nest)) == remarks
    assert [seen.thread for seen in nest.posts("Start small")] == [nest.board.id] * remarks
    moves = {call.prompt.rpartition("\n")[2].split()[0] for call in remarks_asked(nest)}
    assert len(moves) >= min(remarks, 3) and not nest.posts("exchanges left")

    await nest.press(nest.card("A1"), "Approve")
    assert len(remarks_asked(nest)) == remarks


async def test_banter_never_takes_the_last_four_exchanges(nest):
    await nest.restart(room={"exchanges": 2, "banter": "lively"})

    await give_mails(nest, "sam", more=["note a", "note b", "note c"])

    assert len(remarks_asked(nest)) == 2


async def test_a_remark_that_is_not_out_by_the_report_is_dropped(nest):
    await nest.command("nest banter lively")
    await nest.command("nest members Quill Rook")
    nest.model.sortings = {1: {"owner": "Quill"}, 2: {"owner": "Quill"}}
    nest.model.queue("Quill", last := Held(deliver("The menu.")), task="menu")
    nest.model.queue("Corvin", None, remark := Held(say("A late word.")))
    await nest.give("write the invite; write the menu", wait=False)
    await remark.reached.wait()

    last.released.set()
    await nest.until(lambda: nest.states == ["done", "done"])
    remark.released.set()
    await nest.settle()

    assert len(remarks_asked(nest)) == 1 and not nest.posts("A late word")


async def test_a_remark_that_finds_a_fault_is_dropped(nest):
    await nest.command("nest banter lively")
    await nest.command("nest members Quill")
    nest.model.queue("Pica", say("You forgot the snack break.", corrects=True))

    await give_mails(nest, "sam", more=["plan the day"])

    assert len(remarks_asked(nest)) == 1 and not nest.posts("snack break")


async def test_a_small_model_is_not_shown_the_work_that_it_remarks_on(nest):
    await nest.restart(model={"small": True}, room={"banter": "lively"})
    await nest.command("nest banter lively")

    await nest.give("write the invite; write the menu; write the toast")

    assert remarks_asked(nest) and not [call for call in remarks_asked(nest) if "first version" in call.prompt]


async def test_no_catchphrase_comes_twice_in_a_thread(nest):
    nest.model.sortings = {1: {"owner": "Quill"}}
    nest.model.queue("Quill", *[hand_off("Rook", f"Find date {n}.") for n in range(3)])

    await nest.give("write the invite")

    assert len(nest.posts("Helping Quill with #1", by="Rook")) == 3
    assert [len(nest.posts(phrase)) for phrase in roster.named(nest.app.db, "Rook").catchphrases] == [1, 1]


# Debates


@pytest.mark.parametrize("way", ["slash", "message"])
async def test_a_debate_that_is_asked_for_in_the_channel_ends_there_with_a_link(nest, way):
    await (nest.command("debate rent or buy? 1 round") if way == "slash" else nest.say("@crows debate rent or buy?"))

    outcome = nest.post("The debate is over")
    assert outcome.thread is None and nest.post("Still disputed").thread is not None
    assert all(words in outcome.text for words in ("A draw.", "It matters.", "Read how it ended"))


async def test_a_debate_that_is_asked_for_in_a_thread_ends_in_that_thread(nest):
    thread = await nest.say("@Rook hello")

    await nest.say("@crows debate rent or buy? 1 round", thread=thread)

    assert {seen.thread for seen in nest.transcript} == {thread} and nest.post("Still disputed")


# Calling a crow


async def test_a_name_in_a_sentence_without_spaces_reaches_that_crow(chat_nest):
    message = await chat_nest.say("请@Rook看一下", by="bo")

    assert [(seen.speaker, seen.thread) for seen in chat_nest.transcript] == [("Rook", message)]


async def test_names_are_found_in_any_script_and_never_in_addresses_or_code(nest):
    crows = list(roster.everyone(nest.app.db))
    crows.append(crows[2].model_copy(update={"name": "小乌"}))
    place, bo = Place(platform="slack", channel="C1"), Person(id="U2", name="bo")

    def called(text):
        address = find_address(Said(key="1", place=place, person=bo, message="1", text=text), crows, False)
        return address and (address.crow and address.crow.name)

    for text in (
        "＠Rookさん、お願い",
        "@Rook님 봐주세요",
        "ช่วยดูที่@Rookหน่อย",
        "Rook，看一下",
        "Rook：好",
        "请＠Ｒｏｏｋ。谢谢",
    ):
        assert called(text) == "Rook", text
    for text in ("و@Rook", "спроси @Rookа", "@Rook's view?", "ok Rook, go", "（@Rook）"):
        assert called(text) == "Rook", text
    assert (called("请@小乌看一下"), called("@Jackdow看一下")) == ("小乌", "Jackdaw")
    for text in (
        "张三@rook.cn",
        "请发到sam@rook.com",
        "sam＠rook",
        "иван@rook.ru",
        "josé@rook",
        "a+@rook.com",
        "请`@Rook`",
    ):
        assert called(text) is None, text
    for text in ("看@Rookery吧", "问@Rook-bot吧", "Rook很好", "x.com/@Rook", "Ask Rook, he knows"):
        assert called(text) is None, text
