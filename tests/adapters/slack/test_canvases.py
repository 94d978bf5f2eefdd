"""Canvases as lists and as material. Their HTML has the shape that other projects have recorded from Slack."""

import asyncio

import pytest

from adapters.slack import canvas
from tests.standins.model import Move, say

SAM = '<control data-remapped="true"><a>@U0BO</a></control>'


def line(words):
    return f"<p id='temp:C:p' class='line'>{words}</p>\n\n"


def entry(words, kind=""):
    return f"<li id='temp:C:i' class='{kind}' style=''><span id='temp:C:i'>{words}</span>\n\n<br/></li>"


def under(*entries):
    return f"<ul>{''.join(entries)}</ul>"


def section(style, *entries):
    return f'<div data-section-style=\'{style}\' class="" style="">{under(*entries)}</div>'


def table(*rows):
    return "<table>" + "".join(f"<tr>{''.join(f'<td>{line(c)}</td>' for c in row)}</tr>" for row in rows) + "</table>"


TASKS = section(7, entry("Write the invite"), entry("Book the hall", "checked"), entry(f"Thank {SAM}"), entry("\u200b"))
NOTES = line("The barn sleeps twenty.")


@pytest.fixture(autouse=True)
def quick(request, monkeypatch):
    """A child process takes a second to start, so only one test has it."""
    if "outside_the_process" not in request.node.name:
        monkeypatch.setattr("crows.installation.in_child", asyncio.to_thread)


def titles(nest):
    return [nest.item(number).title for number in range(1, len(nest.states) + 1)]


async def test_a_canvas_reads_as_a_person_sees_it(stage, core):
    emoji = '<control><img src="https://e.example/t.png" alt="tada" data-is-slack>:tada:</img></control>'
    body = [
        line(f"<b>R&amp;D</b> by {SAM}, due <control>May 4th</control> {emoji}") + line("\u200b"),
        section(7, entry("Plan", "parent"), under(entry("Ask", "checked parent"), under(entry("a_b"))), entry("Go")),
        section(6, entry("One", "parent"), under(entry("Inner")), entry("Two<br>lines")),
        line("<lnk href='https://a.example/'>the form</lnk>"),
        section(5, entry("Tea")),
        table(["Task", "Who"], ["a | b", SAM], ["", ""]),
        "<p class='embedded-link'>Link URL: https://b.example/</p>",
        "<pre class='prettyprint'>x = 1<br>y = 2</pre><img src='/collab-slack-blob/a/F1' alt='IMG_1.jpg'>",
    ]
    await stage.say("ada", "@crows", files=[stage.slack.canvas("Fair &amp; fête", "".join(body))])
    [file] = core.gestures[0].files
    assert file.name == "Fair & fête.md"
    assert [part.splitlines() for part in file.text.split("\n\n")] == [
        ["# Fair & fête"],
        ["**R&D** by @bo, due May 4th :tada:"],
        ["- [ ] Plan", "  - [x] Ask", "    - [ ] a_b", "- [ ] Go"],
        ["1. One", "   1. Inner", "2. Two", "   lines"],
        ["[the form](https://a.example/)"],
        ["- Tea"],
        ["| Task | Who |", "| --- | --- |", "| a \\| b | @bo |", "|  |  |"],
        ["https://b.example/"],
        ["```", "x = 1", "y = 2", "```"],
        ["[picture]"],
    ]


@pytest.mark.parametrize("way", ["attached", "linked", "both", "command", "form", "shortcut"])
async def test_a_checklist_is_worked_less_what_is_ticked(nest, way):
    stage = nest.stage
    file = stage.slack.canvas("Saturday", TASKS, user="U0CY", shared_in=[stage.channel])
    link = f"{file['permalink']}?focus_section_id=temp:C:a0"
    match way:
        case "attached" | "linked" | "both":
            await stage.say("ada", "@crows " + link * (way != "attached"), files=[file] * (way != "linked"))
        case "command":
            await stage.command("ada", link)
        case "form":
            await stage.give_by_form("ada", link)
        case "shortcut":
            await stage.give_by_shortcut("ada", link)
    await nest.settle()
    assert titles(nest) == ["Write the invite", "Thank @bo"] and nest.post("Report on")


@pytest.mark.parametrize("written", ["<{}|Fair (R&amp;D)>", "<{}#temp:C:a0>", "<{}/>", "<{}?a=1#b|Fair (R&amp;D)>"])
async def test_a_link_alone_is_the_list_however_it_was_pasted(nest, written):
    link = nest.stage.slack.canvas("Fair (R&amp;D)", TASKS)["permalink"]
    await nest.stage.finish(nest.stage.slack.command("U0ADA", nest.stage.channel, written.format(link)))
    await nest.settle()
    assert titles(nest) == ["Write the invite", "Thank @bo"]


async def test_a_table_of_tasks_is_a_list_and_is_read_outside_the_process(nest, monkeypatch):
    monkeypatch.setattr(canvas, "MOST_TAGS", 0)  # which only this process sees
    rows = table(["Task", "Notes"], ["Write the invite", "Keep it short"], ["Plan the week", ""])
    await nest.give(nest.stage.slack.canvas("Saturday", rows)["permalink"])
    assert titles(nest) == ["Write the invite", "Plan the week"]


async def test_a_canvas_that_comes_as_a_whole_page_is_told_from_the_sign_in_page(stage, core):
    boxes = "<li><input type=checkbox checked> Book the hall</li><li><input type=checkbox>Write the invite</li>"
    page = f"<!DOCTYPE html><html><head><title>Slack</title></head><body><ul>{boxes}</ul></body></html>"
    file = stage.slack.upload("Saturday", page.encode())
    file |= {"filetype": "canvas", "size": 48}

    await stage.say("ada", "@crows", files=[file])
    stage.workspace.scopes.remove("files:read")
    await stage.say("ada", "@crows", files=[file])

    read, refused = (gesture.files[0] for gesture in core.gestures)
    assert read.text.splitlines() == ["- [x] Book the hall", "- [ ] Write the invite"]
    assert "files:read" in refused.fault


async def test_a_canvas_that_a_task_links_is_its_material(nest):
    link = nest.stage.slack.canvas("Barn notes", NOTES + TASKS)["permalink"]
    await nest.give(f"- summarise {link}\n- plan the week")
    assert titles(nest) == ["summarise Barn notes.md", "plan the week"]
    assert "The barn sleeps twenty." in next(call for call in nest.model.calls if call.task == titles(nest)[0]).prompt


async def test_words_beside_a_canvas_are_for_a_crow_to_understand(nest):
    nest.model.queue("Pica", Move("take_list", {"tasks": "translate this"}))
    await nest.stage.say("ada", "@crows translate this", files=[nest.stage.slack.canvas("Barn", NOTES)])
    await nest.settle()
    assert "The barn sleeps twenty." in next(call for call in nest.model.calls if call.task == "translate this").prompt


@pytest.mark.parametrize("linked", [True, False])
async def test_a_canvas_in_a_thread_is_read_back(nest, linked):
    file = nest.stage.slack.canvas("Barn", NOTES, user="U0BO")
    opening = await nest.stage.say("bo", "Notes " + file["permalink"] * linked, files=[file] * (not linked))
    assert nest.stage.slack.downloads == []
    nest.model.queue("Pica", say("Twenty."))
    await nest.say("@crows how many fit?", thread=opening)
    assert "The barn sleeps twenty." in nest.model.calls_by("Pica")[-1].prompt


@pytest.mark.parametrize("whose", ["another private channel's", "nobody's"])
async def test_a_link_opens_no_canvas_that_is_not_shared_here(nest, whose):
    file = nest.stage.slack.canvas("Salaries", TASKS, user="U0CY", shared_in=["C0SECRET"])
    if whose == "nobody's":
        del nest.stage.workspace.files[file["id"]]
    await nest.give(file["permalink"])
    assert "not shared here" in nest.told() and "Salaries" not in nest.told()
    assert (nest.stage.slack.downloads, nest.model.calls, nest.states) == ([], [], [])


@pytest.mark.parametrize("words", ["remember the plan is at", "change L1#2: follow", "reject A7"])
async def test_a_link_in_a_command_stays_a_link(nest, words):
    await nest.command(f"{words} {nest.stage.slack.canvas('Plan', TASKS)['permalink']}")
    assert nest.told() and (nest.stage.slack.downloads, nest.states) == ([], [])


@pytest.mark.parametrize("words", ["book 2 rooms per", "budget the trip in"])
async def test_a_link_in_a_task_that_only_opens_like_a_command_is_read(nest, words):
    await nest.command(f"{words} {nest.stage.slack.canvas('Barn', NOTES)['permalink']}")
    assert any("The barn sleeps twenty." in call.prompt for call in nest.model.calls)


@pytest.mark.parametrize(
    ("body", "fault"),
    [(line("a") * canvas.MOST_TAGS, "too long"), ("<b>" * 3000 + "a", "too deeply")],
    ids=["long", "deep"],
)
async def test_a_canvas_that_cannot_be_read_says_why(stage, core, body, fault):
    core.document_bytes = 25_000_000
    await stage.say("ada", "@crows read this", files=[stage.slack.canvas("Plan", body)])
    assert fault in core.gestures[0].files[0].fault
