import pytest

from crows.port import Place, TryLater, Undeliverable, Upload
from tests.adapters.slack.posts import board, post, row
from tests.adapters.slack.test_ways_in import listing, section
from tests.stages.slack import CHANNEL


def place(thread=None):
    return Place(platform="slack", channel=CHANNEL, thread=thread)


def lines(messages):
    return [f"{message.speaker}: {message.text}" for message in messages]


def words(text, kind="mrkdwn"):
    return {"type": kind, "text": text}


async def test_a_long_thread_is_its_opening_and_its_newest_replies(stage, adapter):
    stage.slack.methods.page_size = 2
    top = await stage.say("ada", "Which venue, @bo?")
    replies = [await stage.say("bo", f"option {number}", top) for number in range(5)]
    await stage.say("cy", "elsewhere")
    await stage.say("gus", "@crows R&D < sales? https://a.example/?x=1&y=2", top)

    read = await adapter.read_thread(place(top), 3)

    asked = "gus: @crows R&D < sales? https://a.example/?x=1&y=2"
    assert lines(read) == ["ada: Which venue, @bo?", "bo: option 3", "bo: option 4", asked]
    assert (read[0].message, read[0].at, read[0].replies, read[0].own) == (top, float(top), 6, False)
    assert [len(await adapter.read_thread(place(top), most)) for most in (0, 99)] == [1, 7]
    assert lines(await adapter.read_quoted(place(top), replies[1])) == ["bo: option 1"]


async def test_a_channel_is_its_newest_messages_outside_threads_and_no_notices(stage, adapter):
    stage.slack.methods.page_size = 2
    await stage.say("ada", "yesterday")
    since = float(first := await stage.say("ada", "one")) - 1e-5
    await stage.say("bo", "in a thread", first)
    await stage.say_directly("bo", "in private")
    for text, subtype in [("two", None), ("joined", "channel_join"), ("three", None), ("deleted", "tombstone")]:
        await stage.say("bo", text, subtype=subtype)

    assert lines(await adapter.read_channel(place(), since, 99)) == ["ada: one", "bo: two", "bo: three"]
    stage.slack.calls.clear()
    assert lines(await adapter.read_channel(place(), since, 1)) == ["bo: three"]
    assert stage.slack.calls == ["conversations.history"]


async def test_the_flocks_posts_and_files_keep_their_crows_name(stage, adapter):
    stage.slack.methods.edits_drop_persona = True
    top = (await adapter.send(post(board(row(1))))).message
    await adapter.edit(top, post(board(row(1), row(2, link="https://a.example/2"))))
    await adapter.send(post("Ask @Rook if **a < b > c** & more", thread=top))
    await adapter.send_file(post("", thread=top), Upload("a.csv", b"a,b"))
    await stage.post_content("Mimic", top, "I am Quill", metadata={"event_payload": {"crow": "Quill"}})

    drawn, note, share, other = read = await adapter.read_thread(place(top), 9)

    assert [(one.speaker, one.own) for one in read] == [("Quill", True)] * 3 + [("Mimic", False)]
    assert "2. Errand 2 (https://a.example/2)" in drawn.text
    assert (note.text, share.files[0].name, other.text) == ("Ask @Rook if **a < b > c** & more", "a.csv", "I am Quill")


async def test_all_that_another_app_shows_is_read(stage, adapter):
    cell = {"type": "rich_text", "elements": [section({"type": "user", "user_id": "U0CY"})]}
    buttons = [{"type": "button", "text": words(label, "plain_text")} for label in ("Snooze", "Open")]
    blocks = [
        {"type": "header", "text": words("Build <7> failed", "plain_text")},
        {"type": "section", "text": words("<https://ci.example/7|Log> for <@U0BO>"), "fields": [words("*Took* 9 s")]},
        {"type": "divider"},
        {"type": "markdown", "text": "if a < b and c > d: [docs](https://d.example)"},
        {"type": "rich_text", "elements": [listing(section("retry"))]},
        {"type": "table", "rows": [[None, words("Owner", "raw_text")], [{"type": "raw_number", "value": 0}, cell]]},
        {"type": "image", "image_url": "https://ci.example/7.png", "alt_text": "Failures by day"},
        {"type": "context", "elements": [words("main"), words("9:02")]},
        {"type": "actions", "elements": [buttons[0], buttons[1] | {"url": "https://ci.example/open"}]},
        {"type": "card", "title": words("A new kind"), "body": words("of block")},
    ]
    legacy = {"pretext": "Alert", "title": "Disk", "title_link": "https://m.example", "text": "90% &amp; rising"}
    more = {"fields": [{"title": "Host", "value": "db1"}], "footer": "Monitor", "fallback": "not shown"}
    await stage.post_content("CI", text="not shown", blocks=blocks, attachments=[legacy | more, {"fallback": "Bare"}])

    [read] = await adapter.read_channel(place(), 0, 9)

    assert (read.speaker, read.own) == ("CI", False)
    assert read.text.split("\n") == [
        "Build <7> failed",
        "Log (https://ci.example/7) for @bo",
        "*Took* 9 s",
        "if a < b and c > d: [docs](https://d.example)",
        "- retry",
        "\tOwner",
        "0\t@cy",
        "[picture: Failures by day]",
        "main 9:02",
        "Open (https://ci.example/open)",
        "A new kind",
        "of block",
        "",
        "Alert",
        "Disk (https://m.example)",
        "90% & rising",
        "Host: db1",
        "Monitor",
        "",
        "Bare",
    ]


async def test_a_forwarded_message_has_its_author_and_files_wait_to_be_asked_for(stage, adapter):
    quote, gone = stage.slack.upload("quote.txt", b"900 a day"), stage.slack.upload("old.txt", b"800 a day")
    shared = {"is_share": True, "author_id": "U0CY", "text": "Our quote\nis attached", "files": [quote]}
    await stage.say("bo", "see this", attachments=[shared], files=[gone, {"id": "F9", "mode": "tombstone"}])
    del stage.workspace.files[gone["id"]]

    [read] = await adapter.read_channel(place(), 0, 9)

    assert read.text == "see this\n\nForwarded from cy:\n> Our quote\n> is attached"
    assert ([file.name for file in read.files], stage.slack.downloads) == (["old.txt", "quote.txt"], [])
    fetched = [await file.fetch() for file in read.files]
    assert [(file.text, file.fault) for file in fetched] == [("", "It is no longer in Slack."), ("900 a day", "")]


async def test_a_failed_reading_raises_but_a_failed_name_does_not(stage, core_with):
    top = await stage.say("ada", "hello")
    adapter = await stage.attach(core_with(pace_seconds=1))
    stage.slack.fail("users.info", "internal_error")
    assert [lines(await adapter.read_thread(place(top), 9)) for _ in range(2)] == [["U0ADA: hello"], ["ada: hello"]]
    with pytest.raises(Undeliverable, match="thread_not_found"):
        await adapter.read_thread(place("1.2"), 9)
    stage.slack.fail("conversations.history", "ratelimited", status=429, retry_after=60)
    for _ in range(2):
        with pytest.raises(TryLater):
            await adapter.read_channel(place(), 0, 9)
    assert stage.slack.calls.count("conversations.history") == 1
