import json

import openpyxl
import pytest

from crows.agent.tools.actions import Action
from crows.agent.tools.mail import SendMail
from crows.engine.store import FileStore
from crows.settings import Smtp
from tests.standins.model import send_mail, use_tool


async def last_prompt_after(nest, *moves):
    nest.model.sortings = {1: {"owner": "Quill"}}
    nest.model.queue("Quill", *moves)
    await nest.give("tidy the notes")
    return nest.model.calls_by("Quill")[-1].prompt


async def test_a_crow_lists_and_reads_what_it_wrote(nest):
    written = use_tool("write_file", path="a/b.md", text="hello")

    prompt = await last_prompt_after(nest, written, use_tool("list_files"), use_tool("read_file", path="a/b.md"))

    assert "→ a/b.md" in prompt and "→ hello" in prompt


async def test_an_optional_argument_that_is_left_empty_gets_its_default(nest):
    written = use_tool("write_file", path="a.md", text="hello")

    prompt = await last_prompt_after(nest, written, use_tool("read_file", path="a.md", page="", find=""))

    assert "→ hello" in prompt


@pytest.mark.parametrize("path", ["../../crows.toml", "../2/secret.md", "link/secret.md", "{home}/crows.toml"])
async def test_no_path_leaves_the_nests_folder(nest, path):
    for number in "12":
        (nest.home / "nests" / number).mkdir(parents=True)
    (nest.home / "nests/2/secret.md").write_text("owners only")
    (nest.home / "nests/1/link").symlink_to(nest.home / "nests/2")
    path = path.format(home=nest.home)

    prompt = await last_prompt_after(
        nest, use_tool("read_file", path=path), use_tool("write_file", path=path, text="x")
    )

    assert prompt.count("outside this nest's files") == 2 and "owners" not in prompt
    assert "owners" in (nest.home / "nests/1" / path).read_text()


@pytest.mark.parametrize("path", ["missing.md", ".", "nul\0.md", "x" * 5000])
async def test_a_path_that_cannot_be_read_fails_that_call_and_no_more(nest, path):
    assert "Failed: " in await last_prompt_after(nest, use_tool("read_file", path=path))
    assert nest.states == ["done"]


@pytest.mark.parametrize("to", ["the landlord", "[address]", "a@example.com\r\nBcc: b@example.com", ""])
async def test_a_mail_without_plain_addresses_is_sent_back_for_repair(nest, to):
    await nest.grant_mail()

    assert "must be mail addresses" in await last_prompt_after(nest, send_mail(to))
    assert nest.posts("wants to") == []


async def test_a_mail_keeps_its_text_and_goes_only_where_the_card_says(nest):
    await nest.grant_mail()
    body = "Grüße 🐦\n.\nFrom here on, nothing changes."
    await last_prompt_after(
        nest, send_mail('"boss@example.com" <a@example.com>; b@example.com', "Hé\nBcc: c@example.com", body)
    )
    assert "To: a@example.com, b@example.com\n" in nest.card("A1").text

    await nest.press(nest.card("A1"), "Approve")

    [mail] = nest.smtp.mails
    assert (mail["To"], mail["Bcc"], mail["Subject"]) == ("a@example.com, b@example.com", None, "Hé Bcc: c@example.com")
    assert mail.get_content().splitlines() == body.splitlines()


async def test_a_server_without_starttls_gets_no_mail_by_default(nest):
    await nest.restart(smtp=nest.smtp.settings | {"security": "starttls"})
    await nest.grant_mail()
    await last_prompt_after(nest, send_mail("a@example.com"))

    await nest.press(nest.card("A1"), "Approve")

    assert nest.smtp.mails == [] and "STARTTLS" in nest.item(1).reason


async def test_a_mail_carries_the_files_and_addresses_that_its_card_showed(nest):
    await nest.grant_mail()
    nest.smtp.unknown = {"gone@example.com"}
    (folder := nest.home / "nests/1").mkdir(parents=True, exist_ok=True)
    names = ["Übersicht für März 🐦.pdf", "a\nBcc: x@example.com =?utf-8?q?x?=.eml"]
    for name, data in zip(names, (bytes(range(256)) * 10, b"From x\n"), strict=True):
        (folder / name).write_bytes(data)
    others = {"cc": "Bo <bo@example.com>; gone@example.com", "reply_to": "ada@example.com", "attachments": names}
    await last_prompt_after(nest, send_mail("a@example.com", **others))
    card = nest.card("A1").text
    assert "Cc: bo@example.com, gone@example.com\nReply-To: ada@example.com\n" in card
    assert f"Attachment: {names[0]} (3 KB)\n" in card and ".eml (7 bytes)" in card

    (folder / names[0]).write_text("changed after the card")
    await nest.restart()
    await nest.press(nest.card("A1"), "Approve")

    [mail] = nest.smtp.mails
    assert (mail["Cc"], mail["Reply-To"], mail["Bcc"]) == ("bo@example.com, gone@example.com", "ada@example.com", None)
    assert nest.smtp.envelopes == [["a@example.com", "bo@example.com"]]
    first, second = mail.iter_attachments()
    assert (first.get_filename(), first.get_content_type()) == (names[0], "application/pdf")
    assert (first.get_content(), second.get_content()) == (bytes(range(256)) * 10, b"From x\n")
    assert f"Attachment: {second.get_filename()} (" in card
    assert "gone@example.com, which the mail server refused" in nest.item(1).reason


@pytest.mark.parametrize(
    ("more", "words"),
    [
        ({"cc": "b@example.com\r\nBcc: c@example.com"}, "cc: must be mail addresses"),
        ({"attachments": ["../../crows.toml"]}, "outside this nest's files"),
        ({"attachments": ["a.txt", "b.txt"]}, "are 120 bytes, and a mail takes 100 (smtp.attachment_bytes)"),
    ],
)
async def test_a_mail_that_cannot_go_as_written_gets_no_card(nest, more, words):
    await nest.restart(smtp=nest.smtp.settings | {"attachment_bytes": 100})
    await nest.grant_mail()
    written = [use_tool("write_file", path=name, text="x" * 60) for name in ("a.txt", "b.txt")]

    assert words in await last_prompt_after(nest, *written, send_mail("a@example.com", **more))
    assert nest.posts("A1 · ") == []


async def test_a_model_cannot_attach_by_digest_and_a_plain_mail_is_stored_as_it_always_was(nest):
    await nest.grant_mail()
    stored = [{"path": "x.txt", "digest": FileStore(nest.home).put(b"another nest's"), "size": 14}]
    await last_prompt_after(nest, send_mail("a@example.com", pinned=stored, cc=None, reply_to="", attachments=None))

    await nest.press(nest.card("A1"), "Approve")

    assert not nest.smtp.mails[0].is_multipart()
    assert list(json.loads(nest.app.db.first(Action, "").arguments)) == ["to", "subject", "body"]
    assert SendMail(Smtp()).read({"to": "a@example.com", "subject": "s", "body": "b", "pinned": stored}).pinned == ()


async def test_write_file_makes_the_kind_of_file_that_its_name_says(nest):
    table, text = "| Who | Owes |\n|---|--:|\n| **Bo** | -5 |\n| =cmd | 1,200 |", "\ufeffa\r\n=1 \n\n"
    texts = {"a.csv": table, "a.xlsx": table, "a.txt": text, "a.pdf": "x", "a.docx": "![](../../crows.toml)"}

    prompt = await last_prompt_after(nest, *(use_tool("write_file", path=p, text=t) for p, t in texts.items()))

    folder = nest.home / "nests/1"
    assert (folder / "a.csv").read_bytes().decode() == '\ufeffWho,Owes\r\nBo,-5\r\n\'=cmd,"1,200"\r\n'
    assert list(openpyxl.load_workbook(folder / "a.xlsx").active.values)[1:] == [("Bo", -5), ("=cmd", 1200)]
    assert (folder / "a.txt").read_bytes() == text.encode()
    assert "Saved a.xlsx (2 rows" in prompt and "What can be made: .docx" in prompt and "outside this nest" in prompt
    assert not (folder / "a.pdf").exists() and not (folder / "a.docx").exists()
