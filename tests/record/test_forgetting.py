"""Forgetting files, what was read back, and conversations."""

import hashlib
import json
import os
import time

import pytest
from aiohttp import web

from crows.app import REGISTRY
from crows.engine import store
from crows.engine.replay import replay
from crows.engine.store import FileStore
from tests.documents import samples
from tests.record.test_record import ask, forget, stored
from tests.standins.model import Held, Move, deliver, say, send_mail, together, use_tool
from tests.standins.model import ask as question
from tests.stories.test_hands import attach, last_prompt, open_site, results

TAKE = Move("take_list", {"tasks": "- summarise the lease"})


def write(path, text):
    return use_tool("write_file", path=path, text=text)


def files(nest):
    """What the store and the nests' folders hold. A marker does not show in a zip or a picture."""
    found = [*nest.home.glob("files/*"), *nest.home.glob("nests/**/*")]
    return {file.read_bytes() for file in found if file.is_file()}


def anywhere(nest, word):
    return stored(nest.home, word) + [path.name for path in nest.home.rglob("*") if word in path.name.lower()]


def replays(nest):
    return replay(nest.app.db, REGISTRY).difference is None


async def look(nest, *calls):
    nest.model.queue("Rook", *calls, say("Seen."))
    await nest.say("@Rook look round")
    return results(nest, "Rook")


async def test_forgetting_a_list_takes_every_file_that_came_in_or_went_out(any_nest, tmp_path_factory):
    nest, site = any_nest, await open_site(any_nest)
    site.pages = {"/quince-rates.csv": lambda: web.Response(text="rate,of\n3,QUINCE", content_type="text/csv")}
    await nest.grant_mail()
    (nest.home / "nests/1").mkdir(parents=True)
    (nest.home / "nests/1/own.txt").write_text("The owner put this here.")
    code = "write_xlsx('out/quince.xlsx', [['QUINCE']])\nhand_back('own.txt')"
    reading = use_tool("read_page", url=f"{site.url}/quince-rates.csv"), use_tool("read_file", path="quince.csv")
    mail = use_tool("send_mail", to="sam@example.com", subject="Hi", body="Here.", attachments=["out/quince.xlsx"])
    tasks = f"- sum up {site.url}/quince-rates.csv\n- mail it"
    nest.model.queue("Pica", write("note.md", "A QUINCE note"), Move("take_list", {"tasks": tasks}))
    nest.model.sortings = {1: {"owner": "Quill"}, 2: {"owner": "Quill"}}
    nest.model.queue("Quill", *reading, use_tool("run_python", code=code), deliver("QUINCE " * 900), task="sum up")
    given = {"quince.docx": samples.docx("QUINCE lease"), "quince.csv": b"a,b\nQUINCE,1"}
    await attach(nest, f"@crows see to this, and {site.url}/quince-rates.csv for sam@example.com", given)
    await site.close()
    nest.model.queue("Quill", mail, task="mail it")
    await nest.say("@Pica L1#2 send it to sam@example.com")
    made = {path.name for path in nest.home.glob("nests/1/*")}
    assert made == {"own.txt", "note.md", "downloads", "out", "results"} and len(files(nest)) == 7
    assert nest.post("wants to send a mail").buttons and replays(nest)
    assert "QUINCE lease" in (await look(nest, use_tool("read_file", path="quince.docx")))[0]

    await forget(nest, 1)

    assert anywhere(nest, "quince") == [] and files(nest) == {b"The owner put this here."}
    listing, found, *read = await look(
        nest,
        *(use_tool("list_files"), use_tool("find_work", query="lease"), use_tool("open_work", ref="L1#1")),
        *(use_tool("read_file", path=path) for path in ("quince.docx", "results/L1-1.md", "note.md")),
    )
    assert listing.split() == ["own.txt"] and "L1" not in found and "has no L1#1" in read[0]
    assert all("There is no file" in one for one in read[1:]) and replays(nest)


@pytest.mark.parametrize("waits", [False, True], ids=["finished", "with a failed draft kept"])
async def test_forgetting_a_list_takes_its_checks_its_measures_and_what_its_reviewer_ran(nest, waits):
    def has(word):
        return {"kind": "has", "text": word, "quote": f"say {word}"}

    nest.model.sortings = {1: {"owner": "Quill", "checks": [has("QUINCEA")]}}
    nest.model.queue("Quill", deliver("QUINCEB"), deliver("QUINCEA"), deliver("QUINCEC", remark="QUINCED"))
    nest.model.queue("Quill", question("Which QUINCE?") if waits else deliver("QUINCEE"))
    nest.model.queue("Sable", use_tool("run_python", code="print('quinc' + 'ef', 'QUINCEG')"))
    nest.model.queue("", Move("checks", {"deeds": [], "checks": [has("QUINCEE")]}), form="checks")
    await nest.give("write the label, and say QUINCEA")
    await nest.reply("#1 no, say QUINCEE")
    assert nest.item(1).checks[0].text == "QUINCEE" and bool(nest.item(1).best) == waits
    assert anywhere(nest, "quincef") and nest.app.db.rows("select 1 from steps where kind = 'checked'")

    await forget(nest, 1)

    assert anywhere(nest, "quince") == [] and replays(nest)


async def test_what_was_read_of_the_thread_that_led_to_a_list_goes_with_it(chat_nest):
    nest = chat_nest
    opening = await nest.say("The QUINCE barn sleeps twenty.", by="bo")
    await nest.stage.attach_files("bo", "Their offer", {"offer.docx": samples.docx("A QUINCE price.")}, opening)
    other = await nest.say("The MEDLAR hall is free.", by="bo")
    await nest.say("@Rook is it?", thread=other)
    await nest.say("@Rook is it big?", thread=opening)
    nest.model.queue("Pica", TAKE)
    await nest.say("@crows can you write this up?", thread=opening)
    await nest.say("@Rook and the price?", thread=opening)
    assert "A QUINCE price." in last_prompt(nest, "Rook")

    await forget(nest, 1)

    assert anywhere(nest, "quince") == [] and files(nest) == set()
    await nest.say("@Rook which hall?", thread=other)
    assert "bo (not to the flock): The MEDLAR hall" in last_prompt(nest, "Rook") and replays(nest)


async def test_a_file_stays_until_the_last_thing_that_uses_it_is_forgotten(nest):
    lease, picture = samples.docx("QUINCE lease"), samples.png()
    for text in ("first", "second"):
        nest.model.queue("Quill", write("plan.md", f"The {text} plan"), deliver("Done."), task="lease")
        await attach(nest, f"@crows\n- read the {text} lease\n- rest", {"lease.docx": lease, "shot.png": picture})
    asked = await attach(nest, "@Rook what is this?", {"lease.docx": lease, "shot.png": picture})

    await forget(nest, 2)
    assert (nest.home / "nests/1/plan.md").read_text() == "The first plan" and stored(nest.home, "second plan") == []
    await forget(nest, 1)

    await nest.say("@Rook and again?", thread=asked)
    call = nest.model.calls_by("Rook")[-1]
    assert "QUINCE lease" in call.prompt and call.images and {lease, picture} <= files(nest)
    await ask(nest, {"forget_talk": 1})
    assert anywhere(nest, "quince") == [] and files(nest) == set()


async def test_a_download_stays_for_the_conversation_that_fetched_it(nest):
    site = await open_site(nest)
    site.pages = {"/rates.csv": lambda: web.Response(text="rate,of\n3,QUINCE", content_type="text/csv")}
    await nest.give("write the invite")
    nest.model.queue("Rook", use_tool("read_page", url=f"{site.url}/rates.csv"))
    await nest.say(f"@Rook read {site.url}/rates.csv")
    await site.close()
    (nest.home / "nests/1/downloads/mine.csv").write_text("Mine")

    await forget(nest, 1)
    assert files(nest) == {b"rate,of\n3,QUINCE", b"Mine"}
    await ask(nest, {"forget_talk": 1})
    assert files(nest) == {b"Mine"} and anywhere(nest, "quince") == []


async def test_a_mail_that_waits_for_its_yes_keeps_its_attachment(nest):
    await nest.grant_mail()
    await nest.give("write the invite")
    (nest.home / "nests/1").mkdir(parents=True, exist_ok=True)
    (nest.home / "nests/1/own.txt").write_text("As it was.")
    mail = use_tool(
        "send_mail", to="sam@example.com", subject="Hi", body="On: write the invite", attachments=["own.txt"]
    )
    nest.model.queue("Quill", mail)
    await nest.say("@Quill mail sam@example.com the file")

    await forget(nest, 1)
    await nest.press(nest.card("A1"), "Approve")

    assert len(nest.smtp.mails) == 1 and "Sent to" in results(nest, "Quill")[0]


async def test_files_that_nothing_refers_to_go_but_not_one_that_is_on_its_way_in(nest, monkeypatch):
    await nest.give("write the invite")
    kept = FileStore(nest.home)
    kept.put(b"An old orphan")
    monkeypatch.setattr(store, "_arriving", {})  # as after a restart
    kept.put(b"Still being read")
    (nest.home / "files" / f"{hashlib.sha256(b'Half').hexdigest()}.partial-x").write_bytes(b"Ha")
    (nest.home / "nests/1").mkdir(parents=True)
    (half := nest.home / "nests/1/.0a.partial").write_bytes(b"Half")
    os.utime(half, (time.time() - 60,) * 2)

    await forget(nest, 1)

    assert files(nest) == {b"Still being read"}


async def test_forgetting_a_nests_talk_leaves_its_lists_its_memories_and_other_nests(nest):
    await nest.grant_mail()
    nest.model.queue("Quill", write("plan.md", "A MEDLAR plan"), deliver("A MEDLAR result."), task="read the lease")
    await attach(nest, "@crows\n- read the lease\n- rest", {"lease.docx": samples.docx("A MEDLAR lease")})
    await nest.command("remember that the office is in Leeds")
    await nest.stage.say_directly("bo", "@Rook hello there")
    await nest.settle()
    before = files(nest)
    opening = await nest.say("The QUINCE barn sleeps twenty.", by="bo")
    await nest.stage.attach_files("bo", "Theirs", {"quince.csv": b"a,b\nQUINCE,1", "q.png": samples.png()}, opening)
    calls = use_tool("read_chat", hours="24"), write("quince.docx", "QUINCE"), write("plan.md", "A QUINCE plan")
    nest.model.queue("Rook", together(*calls))
    await nest.say("@Rook what of the QUINCE?", thread=opening)
    assert (nest.home / "nests/1/plan.md").read_text() == "A QUINCE plan" and "QUINCE barn" in results(nest, "Rook")[0]
    await nest.say("@Rook hello there")
    nest.model.queue("Quill", send_mail("sam@example.com", body="QUINCE"))
    await nest.say("@Quill mail sam@example.com about it")
    await nest.command("nest watch on")
    await nest.say("An overheard QUINCE.", by="cy")
    assert replays(nest)
    nest.model.queue("Rook", slow := Held(None))
    await nest.command("debate is a QUINCE worth it? Rook and Chough", wait=False)
    await slow.reached.wait()

    await ask(nest, {"forget_talk": 1}, then=slow.released.set)

    await nest.command("approve A1")
    await nest.wait(minutes=60)
    assert anywhere(nest, "quince") == [] and files(nest) == before and nest.smtp.mails == []
    assert not nest.posts("(forgotten)") and nest.item(1).result == "A MEDLAR result."
    found, lease = await look(nest, use_tool("find_work"), use_tool("read_file", path="lease.docx"))
    assert "L1#1" in found and "\nC" not in found and "MEDLAR" in lease and "Leeds" in last_prompt(nest, "Rook")
    await nest.stage.say_directly("bo", "@Rook again?")
    await nest.settle()
    assert "hello there" in last_prompt(nest, "Rook") and replays(nest)


@pytest.mark.parametrize("committed", [False, True])
@pytest.mark.parametrize("request_, at", [({"forget": 1}, "list_erased"), ({"forget_talk": 1}, "talk_erased")])
async def test_a_forget_that_is_killed_is_finished_at_the_next_start(nest, request_, at, committed):
    nest.model.queue("Quill", write("quince.md", "QUINCE"), deliver("Done.") if "forget" in request_ else say("Done."))
    words = "@crows\n- read it\n- rest" if "forget" in request_ else "@Quill read it"
    await attach(nest, words, {"lease.docx": samples.docx("QUINCE lease")})
    serve = REGISTRY.requests[next(iter(request_))]
    nest.app.loop.tx.execute("insert into inbox (request) values (?)", json.dumps(request_))

    await nest.crash(lambda: serve(nest.app.loop, request_), at, committed)
    assert files(nest)
    await nest.start()
    await nest.wait()

    assert anywhere(nest, "quince") == [] and files(nest) == set() and replays(nest)


async def test_the_shell_shows_replays_and_forgets_a_conversation_with_files(nest, crows):
    opening = await nest.say("The QUINCE barn sleeps twenty.\nIt has a loft.", by="bo")
    nest.model.queue("Rook", together(use_tool("read_file", path="shot.png"), write("a.md", "QUINCE")))
    await attach(nest, "@Rook what is this?", {"shot.png": samples.png()}, opening)
    nest.model.queue("Quill", write("b.md", "A plan"), deliver("Done."))
    await nest.give("write the plan")
    await nest.kill()

    log = (await crows("log", "--full")).out
    assert "        It has a loft.\n" in log and "files.1.path=a.md" in log and "(a picture, image/png)" in log
    assert "gives the same" in (await crows("replay")).out and "File: http" in (await crows("export")).out
    for arguments in [(), ("L1", "--talk", "1"), ("--talk", "")]:
        assert (await crows("forget", *arguments)).code == 2
    unknown = await crows("forget", "--talk", "nowhere")
    name = unknown.err.partition("nest 1 (")[2].partition(" on slack")[0]

    assert "Its lists and memories stay" in (await crows("forget", "--talk", f"#{name.lstrip('#')}")).out

    assert anywhere(nest, "quince") == stored(nest.home, ";base64,") == []
    assert files(nest) == {b"A plan"} and (await crows("replay")).code == 0


async def test_forgetting_a_list_erases_a_name_that_was_only_typed(nest):
    await nest.give("write the invite; plan the week")
    await nest.command("give #1 to Quincey")
    await nest.command("give #2 to @bo")
    assert nest.item(1).assignee.name == "Quincey"

    await forget(nest, 1)

    assert stored(nest.home, "quincey") == [] and nest.item(2).assignee.name == "bo" and replays(nest)
