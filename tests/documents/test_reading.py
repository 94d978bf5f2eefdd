import io
import random
from contextlib import suppress

import pytest
from PIL import Image

from crows.documents.document import Unreadable
from crows.documents.reading import draw_pages, read_content, read_document
from crows.settings import Limits
from tests.documents import hostile, samples

LIMITS = Limits()


def p(text, properties=""):
    return f"<w:p><w:pPr>{properties}</w:pPr><w:r><w:t>{text}</w:t></w:r></w:p>"


def opened(picture):
    return Image.open(io.BytesIO(picture.data))


async def test_a_pdf_has_its_pages_marked_and_its_scans_drawn(file):
    path = file(samples.pdf(["Rent is £900.", None, "", "Notice is 60 days."]))

    document = await read_document(path, "misnamed.txt", LIMITS)

    assert (document.kind, document.about, document.scans) == ("document", "PDF, 4 pages, 1 scanned", (2,))
    assert document.text.startswith("[Page 1]\nRent is £900.\n\n[Page 2: a scan")
    assert document.text.endswith("[Page 3]\n\n[Page 4]\nNotice is 60 days.")
    assert [(one.page, opened(one).height) for one in document.pictures] == [(2, 1600)]
    assert [one.page for one in await draw_pages(path, [4])] == [4]
    with pytest.raises(Unreadable, match="4 pages, and no page 5"):
        await draw_pages(path, [5])


async def test_a_pdf_gives_its_filled_fields_notes_and_links_and_a_table_row_by_row(file):
    field = "<< /Subtype /Widget /FT /Tx /T (Tenant) /V (Ada Lovelace) /Rect [0 0 99 20] >>"
    note = "<< /Subtype /Text /Contents (Too high?) /Rect [0 0 9 9] >>"
    link = "<< /Subtype /Link /A << /S /URI /URI (https://a.example/x) >> /Rect [0 0 9 9] >>"
    cells = (f"BT /Text 10 Tf {50 + 99 * x} {700 - 20 * y} Td ({x}-{y}) Tj ET" for x in range(4) for y in range(9))
    data = samples.raw_pdf(
        [" ".join(cells).encode()], page=f"/Annots [{field} {note} {link}]", catalog="/AcroForm << /Fields [] >>"
    )

    text = (await read_document(file(data), "form.pdf", LIMITS)).text

    assert "0-0 | 1-0 | 2-0 | 3-0\n0-1 | 1-1 | 2-1 | 3-1\n" in text
    assert text.endswith("[Field] Tenant: Ada Lovelace\n[Note] Too high?\n[Link] https://a.example/x")


@pytest.mark.parametrize("turn", ["1 0 0 1 0 0", "0 1 -1 0 595 0", "0 -1 1 0 0 842"])
async def test_a_pdf_table_keeps_each_figure_under_its_heading_and_prose_stays_prose(file, turn):
    rows = [["Day", "Entry", "Debit", "Credit"], ["1 May", "Rent due", "900", ""], ["2 May", "Refund", "", "40"]]
    cells = (
        f"BT /Text 10 Tf {50 + 99 * x} {400 - 20 * y} Td ({cell}) Tj ET"
        for y, row in enumerate(rows)
        for x, cell in enumerate(row)
    )
    prose = "BT /Text 10 Tf 12 TL 9 Tw 50 300 Td " + "(the rent is due now) Tj T* " * 3 + "ET"
    picture = "200 0 0 200 50 50 cm /Scan Do"
    data = samples.raw_pdf([f"{turn} cm {' '.join(cells)} {prose} {picture}".encode()])

    assert (await read_document(file(data), "statement.pdf", LIMITS)).text.split("\n") == [
        "[Page 1]",
        *(f"| {' | '.join(row)} |" for row in rows),
        *["the rent is due now"] * 3,
        "[This page also has a picture, which was not read.]",
    ]


async def test_a_word_file_is_read_as_it_shows_with_its_changes_accepted(file):
    def clause(text, depth, number=1):
        return p(text, f'<w:numPr><w:ilvl w:val="{depth}"/><w:numId w:val="{number}"/></w:numPr>')

    levels = "".join(
        f'<w:lvl w:ilvl="{at}"><w:start w:val="1"/><w:numFmt w:val="{form}"/><w:lvlText w:val="{text}"/></w:lvl>'
        for at, (form, text) in enumerate([("decimal", "%1."), ("decimal", "%1.%2"), ("lowerRoman", "(%3)")])
    )
    box = f"<w:txbxContent>{p('Sign here')}</w:txbxContent>"
    data = hostile.bare_docx(
        p("Lease", '<w:pStyle w:val="berschrift1"/>')
        + "".join(clause(*one) for one in [("Rent", 0), ("Due", 1), ("Late", 1), ("Fee", 2), ("End", 0), ("Keys", 1)])
        + clause("Annex", 0, 2)
        + "<w:p><w:del><w:r><w:delText>30</w:delText></w:r></w:del><w:ins><w:r><w:t>60</w:t></w:r></w:ins>"
        + '<w:hyperlink r:id="hyperlink"><w:r><w:t>days</w:t></w:r></w:hyperlink>'
        + '<w:r><w:footnoteReference w:id="2"/><w:commentReference w:id="0"/></w:r></w:p>'
        + f'<w:tbl><w:tr><w:tc><w:tcPr><w:gridSpan w:val="2"/></w:tcPr>{p("Costs")}</w:tc></w:tr>'
        + f"<w:tr><w:tc>{p('a|b')}</w:tc><w:sdt><w:sdtContent><w:tc>{p('5')}</w:tc></w:sdtContent></w:sdt></w:tr>"
        + "</w:tbl>"
        + f"<w:p><w:r><w:Choice><w:drawing>{box}</w:drawing></w:Choice><w:Fallback>{box}</w:Fallback></w:r></w:p>",
        styles='<w:style w:styleId="berschrift1"><w:name w:val="heading 1"/></w:style>',
        numbering=f'<w:abstractNum w:abstractNumId="0">{levels}</w:abstractNum>'
        '<w:num w:numId="1"><w:abstractNumId w:val="0"/></w:num><w:num w:numId="2"><w:abstractNumId w:val="0"/>'
        '<w:lvlOverride w:ilvl="0"><w:startOverride w:val="1"/></w:lvlOverride></w:num>',
        header=p("Draft"),
        footer=p("Acme Ltd"),
        footnotes=f'<w:footnote w:id="0"><w:p/></w:footnote><w:footnote w:id="2">{p("Working days.")}</w:footnote>',
        comments=f'<w:comment w:id="0" w:author="Sam">{p("Too long")}</w:comment>',
    )

    assert (await read_document(file(data), "lease", LIMITS)).text.split("\n\n") == [
        *("[Header] Draft", "# Lease", "1. Rent", "  1.1 Due", "  1.2 Late", "    (i) Fee", "2. End", "  2.1 Keys"),
        "1. Annex",
        "60[days](https://a.example/terms)[^2][comment 0]",
        "| Costs |  |\n| --- | --- |\n| a\\|b | 5 |",
        *("[Text box] Sign here", "[^2]: Working days.", "[comment 0] by Sam: Too long", "[Footer] Acme Ltd"),
    ]
    assert (await read_document(file(samples.docx("# Plan", "- Tea")), "a", LIMITS)).text == "# Plan\n\n- Tea"


def _marked_docx():
    def run(text, look=""):
        return f'<w:r><w:rPr>{look}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'

    struck, raised = "<w:strike/>", '<w:vertAlign w:val="superscript"/>'
    runs = [run("£", struck), run("50 ", struck), run("£40", '<w:strike w:val="0"/>'), run("1", raised)]
    return hostile.bare_docx(f"<w:p>{''.join(runs)}{run(' no', '<w:vanish/>')}{run(' 4')}{run('th', raised)}</w:p>")


def _marked_pptx():
    from pptx import Presentation

    deck = Presentation()
    line = deck.slides.add_slide(deck.slide_layouts[6]).shapes.add_textbox(0, 0, 9, 9).text_frame.paragraphs[0]
    raised = {"baseline": "30000"}
    for text, look in [("£50 ", {"strike": "sngStrike"}), ("£40", {}), ("1", raised), (" 4", {}), ("th", raised)]:
        run = line.add_run()
        run.text = text
        run.font._element.attrib.update(look)
    return samples.saved(deck)


@pytest.mark.parametrize(
    "make", [_marked_docx, _marked_pptx, lambda: "<html><strike>£50</strike> £40<sup>1</sup> 4<sup>th</sup>".encode()]
)
async def test_a_struck_price_is_marked_and_a_raised_figure_joins_no_number(file, make):
    assert (await read_document(file(make()), "a", LIMITS)).text.split("\n")[-1] == "~~£50~~ £40¹ 4th"


async def test_a_web_page_keeps_each_figure_in_its_column_and_shows_its_ticks(file):
    page = b"""<html><table><tr><th>Region<th>Month<th>Shop<th>Sales<tr><td rowspan=3>North<td>May<td rowspan=2>a|b<td>1
    <tr><td>June<td>2<tr><td colspan=2>Total<td>3<tr><td>South<td>May<td>c<td>4</table>
    <ul><li><input type=checkbox checked> Tea<li><input type=checkbox> Jam<input type=hidden value=1></ul>"""

    assert (await read_document(file(page), "a", LIMITS)).text.split("\n")[2:] == [
        *("| North | May | a\\|b | 1 |", "|  | June |  | 2 |", "|  | Total | | 3 |", "| South | May | c | 4 |"),
        *("", "- ☒ Tea", "- ☐ Jam"),
    ]


async def test_slides_come_with_their_groups_tables_charts_and_notes(file):
    from pptx import Presentation
    from pptx.chart.data import CategoryChartData
    from pptx.enum.chart import XL_CHART_TYPE

    deck = Presentation()
    slide, _ = (deck.slides.add_slide(deck.slide_layouts[5]) for _ in range(2))
    slide.shapes.title.text = "Sales"
    slide.shapes.add_table(1, 1, 0, 20, 9, 9).table.cell(0, 0).text = "North"
    slide.shapes.add_group_shape().shapes.add_textbox(0, 10, 9, 9).text = "Grouped"
    figures = CategoryChartData()
    figures.categories = ["May"]
    figures.add_series("Tea", [12.5])
    slide.shapes.add_chart(XL_CHART_TYPE.PIE, 0, 30, 9, 9, figures)
    slide.notes_slide.notes_text_frame.text = "Pause here"
    path = file(samples.saved(deck))

    document = await read_document(path, "deck", LIMITS)

    assert document.about == "presentation, 2 slides"
    assert document.text.startswith("[Slide 1]\n# Sales\nGrouped\n| North |\n")
    assert document.text.endswith("| May | 12.5 |\n[Notes] Pause here\n\n[Slide 2]")
    with pytest.raises(Unreadable, match=r"2 slides, and the limit is 1 \(limits.document_pages\)"):
        await read_document(path, "deck", Limits(document_pages=1))


async def test_a_web_page_keeps_its_links_and_tables_and_puts_its_menus_last(file):
    page = """<!-- saved --><!DOCTYPE html><meta charset="windows-1251"><title>Цены</title><base href="/v2/">
    <nav>SHOP NOW <a href="/about">About</a></nav><footer>Open 9 to 5</footer><script>track()</script>
    <main><table><tr><td>Plan<td>Price<tr><td><a href="a b.pdf">Small</a><td>5</table>
    <a href="javascript:go()">Go</a> <a href="#top">up</a></main>"""

    document = await read_content(page.encode("cp1251"), "prices", LIMITS, "https://a.example/shop/")

    assert document.text.split("\n\n") == [
        "Цены",
        "| Plan | Price |\n| --- | --- |\n| [Small](https://a.example/v2/a%20b.pdf) | 5 |",
        *("Go up", "Open 9 to 5", "Its menus: [About](https://a.example/about)"),
    ]
    assert document.links == ("https://a.example/v2/a%20b.pdf", "https://a.example/about")
    mail = b"<html><table><tr><td><h1>Bill</h1><table><tr><td>Tea<td>2</table></table></html><p>Pay by Friday"
    assert (await read_content(mail, "a", LIMITS)).text == "# Bill\n\n| Tea | 2 |\n| --- | --- |\n\nPay by Friday"
    assert (await read_content(b"<p>Logo</p>\n\n# Read me", "README.md", LIMITS)).kind == "text"
    tabs = b'<html><div style="Display: none">Returns</div><p>Prices<p hidden>Stock'
    assert (await read_content(tabs, "a", LIMITS)).text == "Prices\n\n[Hidden on the page]\n\nReturns\n\nStock"


async def test_a_picture_is_set_upright_scaled_down_and_put_on_white(file):
    turned = Image.Exif()
    turned[0x0112] = 6
    photo = samples.saved(Image.new("RGB", (2200, 110)), "JPEG", exif=turned)
    clear = samples.saved(Image.new("RGBA", (9, 9)), "WEBP", lossless=True)

    (upright,) = (await read_document(file(photo), "a.png", LIMITS)).pictures
    (flat,) = (await read_document(file(clear), "b", LIMITS)).pictures

    assert (upright.media_type, opened(upright).size) == ("image/jpeg", (100, 2000)) and not opened(upright).getexif()
    assert (flat.media_type, opened(flat).getpixel((0, 0))) == ("image/png", (255, 255, 255))


@pytest.mark.parametrize("kind", ["PNG", "JPEG", "GIF", "BMP", "WEBP", "TIFF", "AVIF"])
async def test_each_common_kind_of_picture_is_read(file, kind):
    document = await read_document(file(samples.saved(Image.new("RGB", (9, 6)), kind)), "a", LIMITS)

    assert document.about == f"{kind} picture" and opened(document.pictures[0]).size == (9, 6)


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        *(("Café für Søren – £5\r\n", encoding) for encoding in ("utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252")),
        ("名前と住所を確認する\n", "cp932"),
        ("\x1b[31mFailed\x1b[0m\n", "ascii"),
        ("Call Sam\r\n\x1a", "ascii"),
    ],
)
async def test_text_is_the_same_in_any_encoding(file, text, encoding):
    assert (await read_document(file(text.encode(encoding)), "notes.txt", LIMITS)).text == text


async def test_long_text_says_where_it_is_cut(file):
    text = (await read_document(file(b"word " * 100), "notes.txt", Limits(file_bytes=200))).text

    assert len(text) == 200 and text.endswith("cut here, at 200 characters (limits.file_bytes).]")


REFUSED = {
    "is empty": lambda: b"",
    "over 200,000 bytes .limits.document_bytes": lambda: b"a" * 200_001,
    "501 pages, and the limit is 500 .limits.document_pages": lambda: samples.raw_pdf([b""] * 501),
    "encrypted": samples.encrypted_pdf,
    "encrypted. Send": lambda: hostile.old_office("EncryptedPackage"),
    "encrypted. Send a": lambda: hostile.old_office("Workbook", b"\x09\x08\x10\0" + bytes(16) + b"\x2f\0"),
    "encrypted. Send a copy": lambda: samples.ods([], {"META-INF/manifest.xml": "<encryption-data/>"}),
    "OpenDocument text": lambda: samples.ods([], {"mimetype": "application/vnd.oasis.opendocument.text"}),
    "Outlook message": lambda: hostile.old_office("__properties_version1.0"),
    "damaged Office file": lambda: hostile.old_office("Workbook")[:100],
    "damaged PowerPoint file": lambda: samples.zipped({"[Content_Types].xml": "<Types", "ppt/presentation.xml": ""}),
    "spreadsheet is empty": lambda: samples.xlsx(A=[]),
    "625,000 XML tags": lambda: hostile.bare_docx("<w:p/>" * 625_000),
    "old Word file": lambda: hostile.old_office("WordDocument"),
    "old PowerPoint file": lambda: hostile.old_office("PowerPoint Document"),
    "damaged spreadsheet": lambda: hostile.old_office("Workbook", b"\x09\x08\xff\xff"),
    "damaged PDF": lambda: samples.pdf(["Hello"])[:200],
    "damaged or cut short": lambda: hostile.bare_docx("")[:-40],
    "damaged Word file": lambda: hostile.bare_docx("<w:p>"),
    "damaged picture": lambda: samples.png()[:70],
    "unpacks to 6,0": lambda: hostile.zip_bomb(6_000_000),
    "XML entities": hostile.entity_bomb,
    "64,000,000 pixels": lambda: hostile.pixel_bomb(9000),
    "64,000,000 pixels. Send": lambda: hostile.pixel_bomb(90_000),
    "more than 1,000,000 cells": lambda: hostile.sparse_sheet("Z40000"),
    "HEIC": lambda: b"\0\0\0\x18ftypheic\0\0\0\0mif1heic",
    "audio or video": lambda: b"\0\0\0\x18ftypmp42\0\0\0\0mp42isom",
    "an archive": lambda: b"\x1f\x8b\x08" + bytes(20),
    "zip archive": lambda: samples.zipped({"a.txt": "a"}),
    "rich-text": lambda: b"{\\rtf1 Hello}",
    "no text, document, table or picture": lambda: bytes(range(256)),
    "without a browser": lambda: b"<html><body><script>draw()</script></body></html>",
}


@pytest.mark.parametrize("cause", REFUSED)
async def test_a_file_that_cannot_be_read_is_refused_with_the_cause(file, cause):
    with pytest.raises(Unreadable, match=cause):
        await read_document(file(REFUSED[cause]()), "report.pdf", Limits(document_bytes=200_000))


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: b"<html>" + b"<p>" * 600_001, "more than 150,000 elements"),
        (lambda: samples.zipped({str(at): "" for at in range(20_001)}), "more than 20,000 files"),
    ],
)
async def test_a_flood_of_parts_is_refused(file, make, cause):
    with pytest.raises(Unreadable, match=cause):
        await read_document(file(make()), "a", LIMITS)


@pytest.mark.parametrize("corner", ["XFD1048576", "CV900000"])
async def test_a_sheet_that_would_not_fit_in_memory_ends_at_most_its_child(corner):
    with pytest.raises(Unreadable, match=r"far apart|cells|memory"):
        await read_content(hostile.sparse_sheet(corner), "a.xlsx", LIMITS)


async def test_a_file_with_bytes_changed_is_read_or_refused(file):
    chance = random.Random(1)
    for whole in (samples.pdf(["Hello"]), hostile.bare_docx(p("Hello")), samples.xlsx(A=[[1, "a"]]), samples.png()):
        for _ in range(25):
            data = bytearray(whole)
            data[chance.randrange(len(data))] = chance.randrange(256)
            with suppress(Unreadable):
                assert (await read_content(bytes(data), "file", LIMITS)).about
