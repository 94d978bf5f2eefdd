import csv
import io

import pytest

from crows.port import Commanded, Entry, Handed, Overview
from tests.adapters.brought import brought
from tests.standins.slack import content


def section(*elements):
    parts = [{"type": "text", "text": part} if isinstance(part, str) else part for part in elements]
    return {"type": "rich_text_section", "elements": parts}


def listing(*entries, **traits):
    return {"type": "rich_text_list", "style": "bullet", "elements": list(entries)} | traits


async def test_a_bare_command_opens_a_form_that_takes_text_and_files(stage, core):
    core.reply = "2 open items"
    await stage.give_by_form("ada", "pay R&D <today>", [stage.slack.upload("more.txt", "café".encode("utf-16"))])
    [handed] = core.gestures
    assert (type(handed), handed.place.channel, brought(handed)) == (Handed, stage.channel, "pay R&D <today>\n\ncafé")
    assert stage.told("ada") == [core.reply]


async def test_a_form_stays_open_only_where_nothing_in_it_can_be_read(stage, core):
    assert "no list" in (await stage.give_by_form("ada", " "))["errors"]["text"]
    junk, tasks = stage.slack.upload("a.bin", b"\x89\0\0\0\r"), stage.slack.upload("b.txt", b"buy eggs")
    assert "I could not read a.bin. " in (await stage.give_by_form("ada", None, [junk]))["errors"]["files"]
    assert core.gestures == []
    assert await stage.give_by_form("ada", "buy milk", [junk]) is None
    assert await stage.give_by_form("ada", None, [junk, tasks]) is None
    assert [[bool(file.fault) for file in handed.files] for handed in core.gestures] == [[True], [True, False]]
    assert ([brought(handed) for handed in core.gestures], stage.told("ada")) == (["buy milk", "buy eggs"], [])


async def test_where_the_form_will_not_open_the_core_hears_the_bare_command(stage, core):
    stage.slack.fail("views.open", "expired_trigger_id")
    await stage.command("ada", "")
    assert [(type(gesture), gesture.text) for gesture in core.gestures] == [(Commanded, "")]


async def test_the_shortcut_hands_over_a_message_and_its_files_as_whoever_used_it(stage, core):
    message = stage.message(await stage.say("bo", "call @cy", files=[stage.slack.upload("a.txt", b"buy milk")]))
    assert stage.slack.downloads == []  # so far it was not for the flock
    await stage.finish(stage.slack.shortcut("U0ADA", message))
    handed = core.gestures[-1]
    assert (type(handed), handed.person.name, brought(handed)) == (Handed, "ada", "call @cy\n\nbuy milk")


async def test_pasted_cells_arrive_as_tab_separated_values(stage, core):
    rows = [["Task", "Notes"], ['Say "hi" & <go>', "two\nlines\tand a tab"], ["", "last"]]
    await stage.give_cells("ada", rows)
    assert list(csv.reader(io.StringIO(brought(core.gestures[0])), delimiter="\t")) == rows


async def test_a_forwarded_message_is_attached_but_a_links_preview_is_not(stage, core):
    shared = {"is_share": True, "text": "ask <@U0BO>", "files": [stage.slack.upload("a.txt", b"buy milk")]}
    await stage.say("ada", "@crows", attachments=[shared, {"title": "A page", "text": "Its blurb"}])
    assert brought(core.gestures[0]) == "ask @bo\n\nbuy milk"


async def test_an_apps_blocks_arrive_when_its_message_is_forwarded_or_handed_over(stage, core):
    message = stage.message(await stage.post_as_app("Tracker", "- call @bo\n- pay R&D"))
    shared = {"is_share": True, "text": "2 tasks", "message_blocks": [{"message": message.extras}]}
    await stage.say("ada", "@crows", attachments=[shared])
    await stage.finish(stage.slack.shortcut("U0ADA", message))
    assert [brought(gesture) for gesture in core.gestures] == ["- call @bo\n- pay R&D"] * 2


@pytest.mark.parametrize("flattened", ["@crows today", "@crows today\n• a < b\n• old\n1. ask"])
async def test_list_structure_is_read_from_the_blocks_and_counts_once(stage, core, flattened):
    parts = [
        section({"type": "user", "user_id": "U0CROWS"}, " today\n"),
        listing(section("a < b"), section({"type": "text", "text": "old", "style": {"strike": True}})),
        listing(section("ask ", {"type": "user", "user_id": "U0BO"}), style="ordered", indent=1),
    ]
    await stage.say("ada", flattened, blocks=[{"type": "rich_text", "elements": parts}])
    assert (core.gestures[0].text, core.gestures[0].to_app) == ("today\n- a < b\n- ~old~\n    1. ask @bo", True)


async def test_the_home_tab_shows_a_member_their_concerns_and_a_guest_nothing(stage, core):
    needs = (Entry("Approve <!here> mail", "https://a.example/1"),) * 200
    core.concerns = Overview(needs, (Entry("L1: 2 of 5", ""),))
    for user in ("U0ADA", "U0GUS"):
        await stage.finish(stage.slack.notify({"type": "app_home_opened", "user": user, "tab": "home"}))
    ada, gus = (content.read("", stage.workspace.homes[user], {}) for user in ("U0ADA", "U0GUS"))
    shown = ["Approve <!here> mail", "and 185 more", "L1: 2 of 5", "Quill"]
    assert [(words in ada, words in gus) for words in shown] == [(True, False)] * 4
