"""A Word document from Markdown."""

import io
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from typing import Any
from urllib.parse import unquote

import docx
from docx.enum.style import WD_STYLE_TYPE
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.image.exceptions import InvalidImageStreamError, UnexpectedEndOfFileError, UnrecognizedImageError
from docx.opc.constants import RELATIONSHIP_TYPE
from docx.oxml import OxmlElement
from docx.oxml.ns import qn
from docx.shared import Emu, Mm, Pt, RGBColor
from markdown_it.tree import SyntaxTreeNode as Node

from crows.documents.making.made import CannotMake, Made
from crows.documents.making.markdown import parse
from crows.wording import count

_TEXT_WIDTH, _TALLEST = Mm(160), Mm(200)
_STEP = 400
"""One level of indent, in twentieths of a point."""
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_LINKABLE = ("http://", "https://", "mailto:", "tel:")
_ALIGNED = {"text-align:right": WD_ALIGN_PARAGRAPH.RIGHT, "text-align:center": WD_ALIGN_PARAGRAPH.CENTER}
_BOXES = {"[ ] ": "☐ ", "[x] ": "☑ ", "[X] ": "☑ "}


@dataclass(frozen=True)
class _Place:
    """Where a block stands."""

    depth: int = 0
    """How many lists are around it."""
    quotes: int = 0

    @property
    def indent(self) -> int:
        return _STEP * (self.depth + self.quotes)


def make_word(markdown: str, pictures: Mapping[str, bytes]) -> Made:
    writer, out = _Writer(pictures), io.BytesIO()
    tree = parse(markdown)
    for node in tree.children:
        writer.block(node, _Place())
    about = writer.document.core_properties
    about.title = next((_words(node)[:200] for node in tree.children if node.type == "heading"), "")
    about.author = about.comments = about.last_modified_by = ""
    about.created = about.modified = datetime.now(UTC)
    writer.document.save(out)
    return Made(out.getvalue(), count(len(re.findall(r"\w\S*", _words(tree))), "word"))


def _words(node: Node) -> str:
    leaves = (one.content for one in node.walk() if one.type in ("text", "code_inline", "fence", "code_block"))
    return " ".join(_NOT_XML.sub("", " ".join(leaves)).split())


def _element(tag: str, *children: Any, **attributes: object) -> Any:
    element = OxmlElement(f"w:{tag}", {qn(f"w:{name}"): str(value) for name, value in attributes.items()})
    element.extend(children)
    return element


def _border(side: str, size: int, space: int) -> Any:
    return _element("pBdr", _element(side, val="single", sz=size, space=space, color="BFC5CC"))


class _Writer:
    def __init__(self, pictures: Mapping[str, bytes]) -> None:
        self.document: Any = docx.Document()
        self._pictures = pictures
        self._set_styles()
        page = self.document.sections[0]
        page.page_width, page.page_height = Mm(210), Mm(297)
        page.left_margin = page.right_margin = page.top_margin = page.bottom_margin = Mm(25)
        self._after_table = False

    def _set_styles(self) -> None:
        styles = self.document.styles
        styles["Normal"].font.name, styles["Normal"].font.size = "Calibri", Pt(11)
        styles["Normal"].paragraph_format.space_after = Pt(8)
        styles["Normal"].paragraph_format.line_spacing = 1.1
        for level, size in enumerate((20, 15, 13, 11, 11, 11), 1):
            heading = styles[f"Heading {level}"]
            heading.font.size, heading.font.color.rgb = Pt(size), RGBColor(0x1F, 0x38, 0x64)
            heading.paragraph_format.space_before, heading.paragraph_format.space_after = Pt(14), Pt(5)
        link = styles.add_style("Hyperlink", WD_STYLE_TYPE.CHARACTER)
        link.font.underline, link.font.color.rgb = True, RGBColor(0x05, 0x63, 0xC1)
        for name in ("Code", "Table Text", "Block Quote", "Rule"):
            styles.add_style(name, WD_STYLE_TYPE.PARAGRAPH).base_style = styles["Normal"]
        # Word wants a style's border and shading before its spacing.
        styles["Code"].element.get_or_add_pPr().append(_element("shd", val="clear", color="auto", fill="F2F4F6"))
        styles["Block Quote"].element.get_or_add_pPr().append(_border("left", 18, 8))
        styles["Rule"].element.get_or_add_pPr().append(_border("bottom", 6, 1))
        styles["Code"].font.name, styles["Code"].font.size = "Courier New", Pt(9.5)
        styles["Block Quote"].font.color.rgb = RGBColor(0x44, 0x4B, 0x54)
        styles["Rule"].font.size = Pt(4)
        cell = styles["Table Text"]
        cell.font.size, cell.paragraph_format.space_before, cell.paragraph_format.space_after = Pt(10), Pt(3), Pt(3)
        self._style_ids = {style.name: style.style_id for style in styles}

    def _set_style(self, paragraph: Any, name: str) -> None:
        paragraph._p.style = self._style_ids[name]  # by name, python-docx would search every style each time

    def _paragraph(self, style: str, place: _Place) -> Any:
        paragraph = self.document.add_paragraph()
        self._set_style(paragraph, style)
        if place.indent:
            paragraph.paragraph_format.left_indent = Pt(place.indent / 20)
        if self._after_table:
            paragraph.paragraph_format.space_before, self._after_table = Pt(14), False
        return paragraph

    def block(self, node: Node, place: _Place) -> None:
        match node.type:
            case "heading":
                self._inline(self._paragraph(f"Heading {node.tag[1]}", place), node)
            case "paragraph":
                self._inline(self._paragraph("Block Quote" if place.quotes else "Normal", place), node)
            case "bullet_list" | "ordered_list":
                self._list(node, replace(place, depth=place.depth + 1))
            case "blockquote":
                for child in node.children:
                    self.block(child, replace(place, quotes=place.quotes + 1))
            case "fence" | "code_block":
                self._paragraph("Code", place).add_run(_NOT_XML.sub("", node.content.rstrip("\n")))
            case "table":
                self._table(node)
            case "hr":
                self._paragraph("Rule", place)

    def _list(self, node: Node, place: _Place) -> None:
        level = min(place.depth - 1, 8)
        number = self._numbering(node, level, place.indent)
        for item in node.children:
            paragraph, blocks = self._paragraph("List Paragraph", _Place()), item.children
            marker = paragraph._p.get_or_add_pPr().get_or_add_numPr()
            marker.get_or_add_ilvl().val, marker.get_or_add_numId().val = level, number
            if blocks and blocks[0].type in ("paragraph", "heading"):
                self._inline(paragraph, blocks[0])
                blocks = blocks[1:]
                if (runs := paragraph.runs) and (box := _BOXES.get(runs[0].text[:4])):
                    runs[0].text = box + runs[0].text[4:]
            if item is node.children[-1] and place.depth == 1 and not blocks:  # keeps the next list apart
                paragraph._p.pPr.append(_element("contextualSpacing", val=0))
            for block in blocks:
                self.block(block, place)

    def _numbering(self, node: Node, level: int, indent: int) -> int:
        """A definition for one list alone, so that its numbers start afresh."""
        numbering, ordered = self.document.part.numbering_part.element, node.type == "ordered_list"
        levels = [
            _element(
                "lvl",
                _element("start", val=node.attrs.get("start", 1)),
                _element("numFmt", val="decimal" if ordered else "bullet"),
                _element("lvlText", val=f"%{one + 1}." if ordered else "•–"[one % 2]),
                _element("lvlJc", val="left"),
                _element("pPr", _element("ind", left=indent, hanging=_STEP - 40)),
                ilvl=one,
            )
            for one in range(level + 1)
        ]
        definition = 1000 + len(numbering)
        numbering.find(qn("w:num")).addprevious(_element("abstractNum", *levels, abstractNumId=definition))
        return int(numbering.add_num(definition).numId)

    def _table(self, node: Node) -> None:
        rows = [row.children for part in node.children for row in part.children]
        if self._after_table:  # two tables that touch are one
            self._paragraph("Normal", _Place())
        table = self.document.add_table(0, len(rows[0]), "Table Grid")
        table.autofit = False
        shares = [_share([_words(cell) for cell in column]) for column in zip(*rows, strict=True)]
        for column, share in zip(table.columns, shares, strict=True):
            column.width = Emu(int(_TEXT_WIDTH * share / sum(shares)))
        for cells in rows:
            row, is_header = table.add_row(), cells is rows[0]
            row._tr.get_or_add_trPr().extend([_element("cantSplit"), *[_element("tblHeader")] * is_header])
            for cell, source in zip(row.cells, cells, strict=True):
                paragraph = cell.paragraphs[0]
                self._set_style(paragraph, "Table Text")
                paragraph.alignment = _ALIGNED.get(str(source.attrs.get("style")))
                self._inline(paragraph, source, frozenset(["strong"] * is_header), cell.width - Mm(4))
                if is_header:
                    paragraph.paragraph_format.keep_with_next = True
                    cell._tc.get_or_add_tcPr().append(_element("shd", val="clear", color="auto", fill="E7ECF2"))
        self._after_table = True

    def _inline(
        self, paragraph: Any, node: Node, marks: frozenset[str] = frozenset(), room: int = _TEXT_WIDTH
    ) -> list[Any]:
        return [run for child in node.children for run in self._runs(paragraph, child, marks, room)]

    def _runs(self, paragraph: Any, node: Node, marks: frozenset[str], room: int) -> Iterator[Any]:
        source = str(node.attrs.get("href") or node.attrs.get("src") or "")
        if node.type == "image" and unquote(source) in self._pictures:
            yield self._picture(paragraph, unquote(source), _words(node), room)
        elif node.type in ("link", "image"):
            runs = self._inline(paragraph, node, marks, room) or [paragraph.add_run(source)]
            if source.lower().startswith(_LINKABLE) and "link" not in marks:
                link = _element("hyperlink")
                link.set(qn("r:id"), paragraph.part.relate_to(source, RELATIONSHIP_TYPE.HYPERLINK, is_external=True))
                paragraph._p.append(link)
                for run in runs:
                    run._r.style = self._style_ids["Hyperlink"]
                    link.append(run._r)
            yield from runs
        elif node.type in ("inline", "strong", "em", "s"):
            yield from self._inline(paragraph, node, marks | {node.type}, room)
        elif text := "\n" if node.type.endswith("break") else _NOT_XML.sub("", node.content):
            run = paragraph.add_run(text if node.type == "code_inline" else re.sub(r"<br ?/?>", "\n", text))
            for mark, look in (("strong", "bold"), ("em", "italic"), ("s", "strike")):
                if mark in marks:
                    setattr(run.font, look, True)
            if node.type == "code_inline":
                run.font.name, run.font.size = "Courier New", Pt(10)
            yield run

    def _picture(self, paragraph: Any, path: str, description: str, room: int) -> Any:
        run = paragraph.add_run()
        try:
            shape = run.add_picture(io.BytesIO(self._pictures[path]))
        except (UnrecognizedImageError, InvalidImageStreamError, UnexpectedEndOfFileError):
            raise CannotMake(f"{path} is not a PNG, JPEG or GIF picture.") from None
        scale = min(1, max(room, Mm(5)) / shape.width, _TALLEST / shape.height)
        shape.width, shape.height = int(shape.width * scale), int(shape.height * scale)
        shape._inline.docPr.set("descr", description)
        return run


def _share(texts: list[str]) -> float:
    """A column's claim on the page: room for its longest word, and more for long cells."""
    longest_word = max((len(word) for text in texts for word in text.split()), default=0)
    return 4 + max(min(longest_word, 24), min(max(map(len, texts)), 90) / 2)
