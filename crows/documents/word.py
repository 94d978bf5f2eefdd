"""A docx file as Markdown.

It walks the XML, since python-docx leaves out tracked insertions, text boxes, footnotes and the numbers of clauses.
"""

import io
import posixpath
import re
import zipfile
from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import Literal

from lxml import etree

from crows.documents.bounds import Bounds
from crows.documents.document import Document, Unreadable
from crows.documents.layout import markdown_link, markdown_table, struck_through, superscript
from crows.documents.word_numbering import Element, Numbering, value_at
from crows.documents.worker import allow
from crows.wording import count

_LEFT_OUT = {"del", "moveFrom", "Fallback", "pPr", "rPr", "sdtPr", "tblPr", "tcPr", "trPr", "sectPr"}
_TELLING = ("{*}vanish", "{*}strike", "{*}dstrike", "{*}vertAlign")
_SIGNS = {"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_NOTES = {"footnote": "^", "endnote": "^end ", "comment": "comment "}
_FORMULAS = {"f": "/", "sSup": "^", "sSub": "_"}
_HYPERLINK = re.compile(r'HYPERLINK\s+"([^"]+)"')


def read_docx(data: bytes, bounds: Bounds) -> Document:
    allow()
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            text, pictures = _read(archive)
    except (etree.XMLSyntaxError, LookupError, ValueError):
        raise Unreadable("It is a damaged Word file. Save it again.") from None
    about = f"Word document, {count(len(text.split()), 'word')}"
    return Document("document", about + (f", {count(pictures, 'picture')} not read" if pictures else ""), text)


def _read(archive: zipfile.ZipFile) -> tuple[str, int]:
    main = _Part(archive, _related(archive, "", "officeDocument")[0])

    def parts(kind: str) -> list[_Part]:
        return [_Part(archive, name) for name in _related(archive, main.name, kind)]

    numbering = Numbering([part.root for part in parts("styles")], [part.root for part in parts("numbering")])
    body = _Writer(main, numbering)
    blocks = list(body.blocks(main.root))
    edges = {
        kind: [f"[{kind.title()}] {text}" for part in parts(kind) if (text := _Writer(part, numbering).text(part.root))]
        for kind in ("header", "footer")
    }
    for kind, mark in _NOTES.items():
        for part in parts(f"{kind}s"):
            writer = _Writer(part, numbering)
            for note in part.root:
                if text := writer.text(note):
                    author = f" by {name}" if (name := _attribute(note, "author")) else ""
                    blocks.append(f"[{mark}{_attribute(note, 'id')}]{author}: {text}")
    return "\n\n".join([*dict.fromkeys(edges["header"]), *blocks, *dict.fromkeys(edges["footer"])]), body.pictures


def _parse(archive: zipfile.ZipFile, name: str) -> Element:
    parser = etree.XMLParser(resolve_entities=False, remove_comments=True, remove_pis=True)
    return etree.fromstring(archive.read(name), parser)


def _relations(archive: zipfile.ZipFile, part: str) -> list[Element]:
    name = posixpath.join(posixpath.dirname(part), "_rels", f"{posixpath.basename(part)}.rels")
    return list(_parse(archive, name)) if name in archive.namelist() else []


def _related(archive: zipfile.ZipFile, part: str, kind: str) -> list[str]:
    targets = (one.get("Target", "") for one in _relations(archive, part) if one.get("Type", "").endswith(f"/{kind}"))
    names = (posixpath.normpath(posixpath.join(posixpath.dirname(part), target)).lstrip("/") for target in targets)
    return [name for name in dict.fromkeys(names) if name in archive.namelist()]


def _name(element: Element) -> str:
    """The tag without its namespace, which differs between Word's usual format and its strict one."""
    return str(element.tag).rpartition("}")[2]


def _attribute(element: Element, name: str) -> str:
    return next((str(value) for key, value in element.items() if str(key).rpartition("}")[2] == name), "")


def _within(element: Element, *names: str) -> Iterator[Element]:
    """The nearest elements of these names, through whatever wraps them, such as a content control."""
    for child in element:
        if (name := _name(child)) in names:
            yield child
        elif name not in _LEFT_OUT:
            yield from _within(child, *names)


def _look(element: Element) -> Literal["hidden", "struck", "raised", ""]:
    """The formatting of a run, where it changes what the run says."""
    if len(element) < 2 or not (found := list(element[0].iterchildren(_TELLING))):  # a run's properties come first
        return ""
    values = {_name(one): _attribute(one, "val") for one in found}
    switched_on = {name for name, value in values.items() if value not in ("0", "false", "off")}
    if "vanish" in switched_on:
        return "hidden"
    if switched_on & {"strike", "dstrike"}:
        return "struck"
    return "raised" if values.get("vertAlign") == "superscript" else ""


class _Part:
    def __init__(self, archive: zipfile.ZipFile, name: str) -> None:
        self.name = name
        self.root = _parse(archive, name)
        self.links = {one.get("Id"): one.get("Target", "") for one in _relations(archive, name)}


class _Writer:
    def __init__(self, part: _Part, numbering: Numbering) -> None:
        self._part = part
        self._numbering = numbering
        self._field_link = ""
        self._length = self._allowed_at = self.pictures = 0

    def text(self, element: Element) -> str:
        return "\n".join(self.blocks(element))

    def blocks(self, element: Element) -> Iterator[str]:
        for block in _within(element, "p", "tbl"):
            if text := self._paragraph(block) if _name(block) == "p" else self._table(block):
                yield text

    def _paragraph(self, paragraph: Element) -> str:
        text = self._inline(paragraph).strip()
        self._length += len(text)
        if self._length > self._allowed_at + 50_000:  # a long document earns time as its text comes
            self._allowed_at = self._length
            allow()
        if not text and paragraph.find("{*}pPr/{*}rPr/{*}del") is not None:
            return ""
        mark = self._numbering.mark(paragraph)
        return mark + text if text else ""

    def _table(self, table: Element) -> str:
        rows = (row for row in _within(table, "tr") if row.find("{*}trPr/{*}del") is None)
        return markdown_table(map(self._cells, rows))

    def _cells(self, row: Element) -> Iterator[str]:
        yield from [""] * min(int(value_at(row, "trPr/gridBefore") or 0), 63)
        for cell in _within(row, "tc"):
            yield self.text(cell)
            yield from [""] * (min(int(value_at(cell, "tcPr/gridSpan") or 1), 63) - 1)

    def _inline(self, elements: Iterable[Element]) -> str:
        pieces = []
        for look, runs in groupby(elements, _look):  # Word splits a word into runs at will
            text = "" if look == "hidden" else "".join(map(self._piece, runs))
            pieces.append(struck_through(text) if look == "struck" else superscript(text) if look == "raised" else text)
        return "".join(pieces)

    def _piece(self, element: Element) -> str:
        name = _name(element)
        if name == "t":
            return element.text or ""
        if name in _LEFT_OUT:
            return ""
        if name in _SIGNS:
            return _SIGNS[name]
        if name in _FORMULAS:
            sides = filter(None, map(self._piece, element))
            return _FORMULAS[name].join(side if side.isalnum() else f"({side})" for side in sides)
        match name:
            case "hyperlink":
                return markdown_link(self._inline(element), self._part.links.get(_attribute(element, "id"), ""))
            case "instrText" if found := _HYPERLINK.search(element.text or ""):
                self._field_link = found[1]
            case "fldChar" if self._field_link and _attribute(element, "fldCharType") == "end":
                link, self._field_link = self._field_link, ""
                return f" ({link})"
            case "footnoteReference" | "endnoteReference" | "commentReference":
                return f"[{_NOTES[name.removesuffix('Reference')]}{_attribute(element, 'id')}]"
            case "txbxContent":
                return f"\n[Text box] {text}\n" if (text := self.text(element)) else ""
            case "checkBox":
                ticked = value_at(element, "checked") or value_at(element, "default")
                return "☐" if ticked in ("", "0", "false") else "☒"
            case "drawing" if element.find(".//{*}txbxContent") is None:
                self.pictures += 1
                label = element.find(".//{*}docPr")
                said = "" if label is None else " ".join(label.get("descr", "").split())
                return f"[Picture: {said}]" if said else "[Picture]"
        return self._inline(element)
