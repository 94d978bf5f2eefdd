import asyncio
import csv
import io

import pytest
from yarl import URL

from adapters.slack.files import is_slacks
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


async def test_a_form_with_a_fault_stays_open_and_hands_over_nothing(stage, core):
    assert "no list" in (await stage.give_by_form("ada", " "))["errors"]["text"]
    photo = stage.slack.upload("cat.png", b"\x89PNG\r\n\x1a\n\0\0\0\r")
    assert "cat.png" in (await stage.give_by_form("ada", "buy milk", [photo]))["errors"]["files"]
    assert core.gestures == []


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


@pytest.mark.parametrize("flattened", ["@crows today", "@crows today\n• a < b\n• old\n1. ask"])
async def test_list_structure_is_read_from_the_blocks_and_counts_once(stage, core, flattened):
    parts = [
        section({"type": "user", "user_id": "U0CROWS"}, " today\n"),
        listing(section("a < b"), section({"type": "text", "text": "old", "style": {"strike": True}})),
        listing(section("ask ", {"type": "user", "user_id": "U0BO"}), style="ordered", indent=1),
    ]
    await stage.say("ada", flattened, blocks=[{"type": "rich_text", "elements": parts}])
    assert (core.gestures[0].text, core.gestures[0].to_app) == ("today\n- a < b\n- ~old~\n    1. ask @bo", True)


async def test_a_stub_is_looked_up_and_a_guests_file_is_left_alone(stage, core):
    stub = {"id": stage.slack.upload("a.html", b"<html>buy milk")["id"], "file_access": "check_file_info"}
    for person in ("ada", "gus"):
        await stage.say(person, "@crows", files=[stub])
    assert [brought(gesture) for gesture in core.gestures] == ["<html>buy milk", ""]


async def test_a_sign_in_page_is_answered_once_with_the_missing_scope(stage, core):
    stage.workspace.scopes.remove("files:read")
    await stage.give_file("ada", "todo.txt", b"buy milk")
    stage.slack.sockets.deliver(envelope := stage.slack.sockets.envelopes[0])
    await stage.finish(envelope)
    [told] = stage.told("ada")
    assert ("files:read" in told, "todo.txt" in told, core.gestures) == (True, True, [])


async def test_a_file_past_the_limit_is_refused_and_the_words_beside_it_are_heard(stage, core):
    core.file_bytes, sizes, decode = 1_000, [], core.decode
    core.decode = lambda data: sizes.append(len(data)) or decode(data)
    await stage.say("ada", "@crows stop", files=[stage.slack.upload("big.txt", b"a" * 50_000)])
    assert (sizes, [(said.text, said.attached) for said in core.gestures]) == ([1_001], [("stop", "")])
    assert "big.txt" in stage.told("ada")[0]


@pytest.mark.parametrize(
    ("url", "trusted"),
    [
        ("https://files.slack.com/a", True),
        ("http://127.0.0.1:8000/files/a", True),
        ("http://127.0.0.1:8001/files/a", False),
        ("http://files.slack.com/a", False),
        ("https://notslack.com/a", False),
        ("https://files.slack.com.example/a", False),
        ("https://files.slack.com@docs.example/a", False),
        ("", False),
    ],
)
def test_the_token_is_for_slacks_hosts_only(url, trusted):
    assert is_slacks(URL(url), URL("http://127.0.0.1:8000/api/")) is trusted


async def test_a_file_kept_elsewhere_is_not_fetched(stage, core):
    file = stage.slack.upload("doc", b"buy milk")
    elsewhere = file | {"url_private": file["url_private"].replace("127.0.0.1", "localhost")}
    await stage.say("ada", "@crows", files=[elsewhere])
    assert (stage.slack.downloads, "not stored in Slack" in stage.told("ada")[0]) == ([], True)


async def test_a_slow_download_is_not_acknowledged_and_holds_up_no_stop(stage, core):
    stage.slack.gates["download"] = gate = asyncio.Event()
    _, [slow] = stage.slack.write("U0ADA", stage.channel, "<@U0CROWS>", files=[stage.slack.upload("a", b"buy milk")])
    await stage.command("ada", "stop")
    assert (slow.ack.is_set(), len(core.gestures)) == (False, 1)
    gate.set()
    await stage.finish(slow)
    assert brought(core.gestures[1]) == "buy milk"


async def test_the_home_tab_shows_a_member_their_concerns_and_a_guest_nothing(stage, core):
    needs = (Entry("Approve <!here> mail", "https://a.example/1"),) * 200
    core.concerns = Overview(needs, (Entry("L1: 2 of 5", ""),))
    for user in ("U0ADA", "U0GUS"):
        await stage.finish(stage.slack.notify({"type": "app_home_opened", "user": user, "tab": "home"}))
    ada, gus = (content.read("", stage.workspace.homes[user], {}) for user in ("U0ADA", "U0GUS"))
    shown = ["Approve <!here> mail", "and 185 more", "L1: 2 of 5", "Quill"]
    assert [(words in ada, words in gus) for words in shown] == [(True, False)] * 4
