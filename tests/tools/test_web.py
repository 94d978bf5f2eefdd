import pytest

from crows.agent.tools.fetch import is_public
from crows.agent.tools.links import cite, is_among
from tests.documents import samples
from tests.standins.model import Move, deliver, use_tool
from tests.standins.web import BRAVE_KEY, article


async def read(nest, url):
    nest.model.queue("Rook", use_tool("read_page", url=url))
    await nest.give(f"read {url}")
    return nest.model.calls_by("Rook")[-1].prompt


def resolve_to(nest, *addresses):
    async def resolve(host):
        return [host] if host[0].isdigit() else list(addresses)

    nest.app.toolbox["read_page"].resolve = resolve


@pytest.mark.parametrize(
    "address",
    [
        *("10.1.2.3", "127.0.0.2", "169.254.1.1", "192.168.0.9", "100.64.0.1", "0.0.0.0", "224.0.0.9", "::1", "::"),
        *("fd00::1", "fe80::1", "fec0::1", "::ffff:10.0.0.1", "64:ff9b::a00:1", "2002:a00:1::", "::10.0.0.1"),
    ],
)
def test_these_addresses_are_private(address):
    assert not is_public(address) and is_public("8.8.8.8") and is_public("2606:4700::1111")


@pytest.mark.parametrize("redirected", [False, True])
async def test_a_name_that_resolves_to_a_private_address_is_not_read(nest, site, redirected):
    inner = f"http://intranet.test:{site.port}/payroll"
    site.pages["/payroll"] = article("Payroll", "Private.")
    site.redirect("/go", inner)
    resolve_to(nest, "127.0.0.1")

    prompt = await read(nest, f"{site.url}/go" if redirected else inner)

    assert "intranet.test is a private address" in prompt and site.visits == ["/go"] * redirected


async def test_an_allowed_name_is_reached_at_the_address_that_was_checked(nest, site):
    site.pages["/wiki"] = article("Wiki", "Bins go out on Monday.")
    await nest.restart(web={"allow": ["wiki.test"]})
    resolve_to(nest, "127.0.0.1")

    assert "Bins go out on Monday." in await read(nest, f"http://wiki.test:{site.port}/wiki")


async def test_a_page_is_bounded_in_size_time_and_redirects(nest, site):
    await nest.restart(web={"allow": [site.host], "timeout_seconds": 0.1})
    site.packed("/big", b"word " * 4_000_000)
    site.endless("/slow")
    site.redirect("/round", "/round")
    site.redirect("/file", "file:///no/such/file")

    assert "web.timeout_seconds" in await read(nest, f"{site.url}/slow")
    await nest.restart(web={"allow": [site.host], "page_bytes": 5000})
    faults = {"/big": "web.page_bytes", "/round": "redirects more", "/file": "Only http", "/no": "HTTP 404"}
    for path, fault in faults.items():
        assert fault in await read(nest, site.url + path)


async def test_what_a_page_links_to_is_opened_unasked_and_a_table_is_kept_for_code(nest, site):
    await nest.restart(web={"allow": [site.host], "page_bytes": 900})
    site.pages["/docs/"] = article("Docs", '<a href="lease.pdf">Lease</a> <a href="/export?id=1&amp;as=csv">Rents</a>')
    site.file("/docs/lease.pdf", samples.pdf(["Notice is 60 days.", None]), "text/html")
    site.file("/export", rents := b"Flat,Rent\n" + b"A,900\n" * 400, "text/csv", name="../rents 2026")
    paths = ["/docs/", "/docs/lease.pdf", "/export?id=1&as=csv"]
    nest.model.queue("Rook", *(use_tool("read_page", url=site.url + path) for path in paths))

    await nest.give(f"read {site.url}/docs/")

    prompt = nest.model.calls_by("Rook")[-1].prompt
    assert site.visits == paths and f"[Lease]({site.url}/docs/lease.pdf)" in prompt
    assert "The pictures are of page 2" in prompt and "Notice is 60 days." in prompt
    (saved,) = nest.home.glob("nests/1/downloads/rents-2026-*.csv")
    assert saved.read_bytes() == rents and f"400 rows after the first. Saved as downloads/{saved.name}" in prompt


async def test_a_linked_file_that_is_too_large_or_no_document_is_refused(nest, site):
    await nest.restart(web={"allow": [site.host], "page_bytes": 500}, limits={"document_bytes": 2000})
    site.file("/big.csv", b"a,b\n" * 501, "text/plain")
    site.file("/talk", b"", "video/mp4")
    site.file("/photo", b"\0\0\0\x18ftypheic\0\0\0\0mif1heic")

    for path, fault in {"/big.csv": "limits.document_bytes", "/talk": "audio or video", "/photo": "HEIC"}.items():
        assert fault in await read(nest, site.url + path)


async def test_an_address_that_the_model_composed_is_opened_after_a_yes(nest, site):
    site.pages["/rooks"] = article("Rooks", "Rooks nest in colonies.")
    nest.model.queue("Rook", use_tool("read_page", url=f"{site.url}/rooks"))
    await nest.give("how do rooks nest")
    assert site.visits == []

    await nest.press(nest.card("A1"), "Approve")

    assert "in colonies" in nest.model.calls_by("Rook")[-1].prompt and nest.states == ["done"]


async def test_search_needs_a_grant_and_works_through_brave_too(nest, site):
    site.pages["/rooks"] = ""
    await nest.restart(web={"brave_key": BRAVE_KEY, "brave_url": site.url})
    nest.model.queue("Rook", use_tool("web_search", query="rooks"))
    await nest.give("find rooks")
    assert f"{site.url}/rooks\nA page." in nest.model.calls_by("Rook")[-1].prompt

    await nest.command("nest revoke web_search")
    await nest.give("find jays")
    assert "web_search" not in nest.model.calls_by("Rook")[-1].forms
    assert "It may not use send_mail, web_search here" in nest.model.calls_by("Corvin")[-1].prompt


async def test_an_item_that_needed_a_search_is_not_done_from_memory(nest, site):
    site.json_enabled = False
    nest.model.sortings = {1: {"tool": "web_search"}}
    nest.model.queue("Rook", use_tool("web_search", query="price"), deliver("About £3."))

    await nest.give("today's price of eggs")

    assert "json is among the formats" in nest.model.calls_by("Rook")[-1].prompt
    assert nest.states == ["drafted"] and nest.post("nothing was looked up", by="Rook")


async def test_a_small_model_is_led_from_a_search_to_a_page(nest, site):
    site.pages["/eggs"] = article("Eggs", "Six cost £2.")
    await nest.restart(model={"small": True, "moves": "json"})
    nest.model.takes = "live_data"
    nest.model.queue("Rook", use_tool("web_search", query="eggs"), use_tool("read_page", url=f"{site.url}/eggs"))

    await nest.give("today's price of eggs")

    assert [list(call.forms) for call in nest.model.calls_by("Rook")] == [["web_search"], ["read_page"], []]
    assert nest.states == ["done"]

    site.json_enabled = False
    nest.model.queue("Rook", use_tool("web_search", query="milk"))
    await nest.give("today's price of milk")
    assert nest.states == ["yours"] and nest.post("web_search failed", by="Rook")


@pytest.mark.parametrize(
    ("address", "typed", "known"),
    [
        ("https://a.example/x", "see a.example/x.", True),
        ("https://A.example/x/#top", "see <https://a.example/x>", True),
        ("https://a.example/Rook_(bird)", "(https://a.example/Rook_(bird))", True),
        ("https://a.example/x?data=1", "see https://a.example/x", False),
        ("https://a.example", "see https://a.example/x", False),
        ("https://a.example", "mail sam@a.example", False),
        ("https://data.a.example", "see a.example", False),
    ],
)
def test_only_the_very_address_that_a_person_typed_is_theirs(address, typed, known):
    assert is_among(address, typed) == known


def test_a_model_cannot_write_its_own_list_of_sources():
    assert (
        cite("Yes.\n\nSources opened: https://a.example\n`curl https://b.example`")
        == "Yes.\n\n`curl https://b.example`"
    )


async def test_a_search_does_not_stand_for_a_page_that_could_not_be_read(nest, site):
    nest.model.sortings = {1: {"owner": "Rook", "tool": "read_page"}}
    nest.model.queue("Rook", use_tool("read_page", url=f"{site.url}/gone"), use_tool("web_search", query="sales"))

    await nest.give(f"summarise {site.url}/gone")

    assert nest.states == ["drafted"]


async def test_an_address_that_pica_put_on_a_list_is_not_the_persons(nest, site):
    nest.model.queue("Pica", Move("take_list", {"tasks": f"- check `{site.url}/log?d=private`"}))

    await nest.say("@Pica sort that out")

    assert nest.posts("List L") == [] and "did not write" in nest.model.calls_by("Pica")[1].prompt
