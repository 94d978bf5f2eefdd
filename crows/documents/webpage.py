"""HTML as Markdown: its main part first, then the rest of the page, then the links of its menus."""

import re
from urllib.parse import quote, urljoin, urlsplit

from bs4 import BeautifulSoup, Tag
from lxml import etree, html
from markdownify import MarkdownConverter

from crows.documents.document import WEB_PAGE, Document, Unreadable
from crows.documents.layout import markdown_link, struck_through, superscript
from crows.documents.worker import allow

_MOST_ELEMENTS = 150_000
_UNSEEN = ("script", "style", "template", "svg", "iframe", "datalist", etree.Comment, etree.ProcessingInstruction)
_ENDS = re.compile(r"</(?:body|html)\s*>", re.IGNORECASE)  # a browser shows what follows them, and lxml drops it
_MENUS = "//*[self::nav or @role='navigation' or self::header[count(.//a) > 20]][not(.//main or .//article)]"
_MARGINS = "//*[self::header or self::footer or self::aside][not(ancestor::article or ancestor::section)]"
_HIDDEN = (
    "//body//*[@hidden or contains(translate(@style, 'DISPLAYNOE ', 'displaynoe'), 'display:none')]"
    "[not(.//main or self::main)]"
)


class _Converter(MarkdownConverter):
    def convert_img(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        said = " ".join(str(el.get("alt", "")).split())
        if "a" in parent_tags or not said:
            return said
        return markdown_link(f"Picture: {said}", str(el.get("src", "")))

    def convert_dt(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        return f" {text.strip()}: " if "_inline" in parent_tags else f"\n\n{text.strip()}\n"

    def convert_sup(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        return superscript(text)

    def convert_strike(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        return struck_through(text)

    def convert_input(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        if str(el.get("type")).lower() not in ("checkbox", "radio"):
            return ""
        return "☒" if el.has_attr("checked") else "☐"

    def convert_td(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        return str(super().convert_td(el, text.replace("|", "\\|"), parent_tags))  # type: ignore[misc]

    convert_th = convert_td


def read_webpage(source: str, address: str) -> Document:
    allow()
    if source.count("<") > 4 * _MOST_ELEMENTS:
        raise _too_large()
    page = _parse(source)
    etree.strip_elements(page, *_UNSEEN, with_tail=False)
    title = " ".join(page.findtext(".//title", "").split())
    _resolve_links(page, address)
    etree.strip_elements(page, "title", with_tail=False)  # not the head, where lxml leaves a page with no <body>
    if (elements := sum(1 for _ in page.iter())) > _MOST_ELEMENTS:
        raise _too_large()
    allow(3 + elements / 5000)
    _untangle(page)
    for rows in page.xpath("//*[tr/*[@rowspan]]"):
        _fill_row_spans(rows)

    menus: dict[str, str] = {}
    for menu in _take(page, _MENUS):
        for link in menu.iterfind(".//a[@href]"):
            menus.setdefault(link.get("href"), " ".join(link.text_content().split()))
    hidden = _take(page, _HIDDEN)  # a closed tab is worth reading, but a filing's machine data must not come first
    main = _take(page, "//main | //*[@role='main']")
    margins = _take(page, _MARGINS)
    parts = [*main, page, *margins]
    text = "\n\n".join(filter(None, map(_convert, parts)))
    if unseen := "\n\n".join(filter(None, map(_convert, hidden))):
        text = f"{text}\n\n[Hidden on the page]\n\n{unseen}".lstrip()
    if not text and not menus:
        raise _no_text()
    if title and title not in text[:500]:
        text = f"{title}\n\n{text}"
    links = dict.fromkeys(link.get("href") for part in parts + hidden for link in part.iterfind(".//a[@href]"))
    if others := [markdown_link(label or link, link) for link, label in menus.items() if link not in links]:
        text += "\n\nIts menus: " + " · ".join(others)
    return Document("document", WEB_PAGE, text, links=tuple(x for x in {**links, **menus} if x.startswith("http")))


def _parse(source: str) -> html.HtmlElement:
    parser = html.HTMLParser(encoding="utf-8", huge_tree=True)
    try:
        page = html.document_fromstring(_ENDS.sub("", source).encode(), parser)
    except etree.ParserError:
        raise _no_text() from None
    if parser.error_log.filter_from_fatals():  # lxml would leave out the rest without a word
        raise Unreadable("It is a web page that is damaged, or nested too deeply.")
    return page


def _untangle(page: html.HtmlElement) -> None:
    """Mail and old sites lay a page out in tables, which Markdown cannot nest. Controls would run together."""
    for table in page.xpath("//table[.//table or @role='presentation']"):
        for element in table.xpath(". | ./tr | ./tr/* | ./*/tr | ./*/tr/*"):
            element.tag = "div"
    for control in page.iter("option", "button", "label"):
        control.tail = f" {control.tail or ''}"


def _fill_row_spans(rows: html.HtmlElement) -> None:
    """Put empty cells under one that spans several rows, or the figures beside it would move to the wrong columns."""
    covered_until: dict[int, int] = {}
    for number, row in enumerate(rows.findall("tr")):
        column = 0
        for cell in row.xpath("td | th"):
            while covered_until.get(column, 0) > number:
                cell.addprevious(row.makeelement("td"))
                column += 1
            width, height = _span(cell, "colspan"), _span(cell, "rowspan")
            if height > 1:
                covered_until |= dict.fromkeys(range(column, column + width), number + height)
            column += width


def _span(cell: html.HtmlElement, name: str) -> int:
    found = re.fullmatch(r"[1-9][0-9]{0,3}", cell.get(name, "").strip())
    return int(found[0]) if found else 1


def _too_large() -> Unreadable:
    return Unreadable(f"It is a web page of more than {_MOST_ELEMENTS:,} elements.")


def _no_text() -> Unreadable:
    return Unreadable("It has no text that can be read without a browser.")


def _resolve_links(page: html.HtmlElement, address: str) -> None:
    """Make each link absolute. One that leads nowhere else, or not to the web, is left as its text."""
    base = page.find(".//base[@href]")
    start = address if base is None else _absolute(address, base.get("href")) or address
    for element in page.iter("a", "img"):
        key = "href" if element.tag == "a" else "src"
        target = element.attrib.pop(key, "").strip()
        element.attrib.pop("title", None)
        if target and not target.startswith("#") and (found := _absolute(start, target)):
            element.set(key, found)


def _absolute(base: str, target: str) -> str:
    try:
        whole = urljoin(base, target)
        usable = urlsplit(whole).scheme in ("http", "https", "mailto", "tel") and len(whole) <= 2000
    except ValueError:
        return ""
    return re.sub(r'[\s<>"|`]', lambda found: quote(found[0]), whole) if usable else ""


def _take(page: html.HtmlElement, path: str) -> list[html.HtmlElement]:
    """Remove the outermost elements that match, and return them."""
    taken = []
    for element in page.xpath(path):
        if page in element.iterancestors():
            element.drop_tree()
            taken.append(element)
    return taken


def _convert(element: html.HtmlElement) -> str:
    soup = BeautifulSoup(html.tostring(element, encoding="unicode", with_tail=False), "lxml")
    converter = _Converter(
        heading_style="ATX",
        bullets="-",
        escape_asterisks=False,
        escape_underscores=False,
        table_infer_header=True,
        wrap=True,
        wrap_width=None,
    )
    try:
        text = converter.convert_soup(soup)
    except RecursionError:  # old pages leave hundreds of tags open
        text = soup.get_text(" ")
    return re.sub(r"\n\s*\n", "\n\n", text).strip()
