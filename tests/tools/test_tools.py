import pytest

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
    assert nest.posts("asks to use") == []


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
