"""A Word document from Markdown."""

import io
import re
import unicodedata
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
_CELL_POINTS, _SMALLEST_POINTS, _CELL_MARGINS = 10, 7, Pt(12)
_FIGURE = re.compile(r"[-+−(]?[$€£¥₹]? ?\d[\d.,\s]*[%$€£¥₹)]?")
_AFTER_BIDI = ("w:spacing", "w:ind", "w:contextualSpacing", "w:jc")  # Word insists on the order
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
        styles["Normal"].font.name, styles["Normal"].font.size = "Arial", Pt(10.5)  # LibreOffice has a twin of it
        styles["Normal"].paragraph_format.space_after = Pt(8)
        styles["Normal"].paragraph_format.line_spacing = 1.1
        for level, size in enumerate((20, 15, 13, 11, 11, 11), 1):
            heading = styles[f"Heading {level}"]
            heading.element.rPr.remove(heading.element.rPr.rFonts)  # which names the theme's font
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
        cell.font.size, cell.paragraph_format.space_before, cell.paragraph_format.space_after = (
            Pt(_CELL_POINTS),
            Pt(3),
            Pt(3),
        )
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
        ticked = node.type == "bullet_list" and all(f"{_words(item)[:3]} " in _BOXES for item in node.children)
        number = self._numbering(node, level, place.indent)
        for item in node.children:
            paragraph, blocks = self._paragraph("List Paragraph", _Place()), item.children
            if ticked:  # its boxes are its bullets
                paragraph.paragraph_format.left_indent = Pt((place.indent - _STEP) / 20)
            else:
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
        columns = [[_words(cell) for cell in column] for column in zip(*rows, strict=True)]
        points, widths = _fit(columns)
        for column, width in zip(table.columns, widths, strict=True):
            column.width = Emu(int(width))
        figures = [WD_ALIGN_PARAGRAPH.RIGHT if _are_figures(column[1:]) else None for column in columns]
        for cells in rows:
            row, is_header = table.add_row(), cells is rows[0]
            row._tr.get_or_add_trPr().extend([_element("cantSplit"), *[_element("tblHeader")] * is_header])
            for cell, source, usual in zip(row.cells, cells, figures, strict=True):
                paragraph = cell.paragraphs[0]
                self._set_style(paragraph, "Table Text")
                paragraph.alignment = _ALIGNED.get(str(source.attrs["style"])) if source.attrs else usual
                for run in self._inline(paragraph, source, frozenset(["strong"] * is_header), cell.width - Mm(4)):
                    if points < _CELL_POINTS:
                        run.font.size = Pt(points)
                if is_header:
                    paragraph.paragraph_format.keep_with_next = True
                    cell._tc.get_or_add_tcPr().append(_element("shd", val="clear", color="auto", fill="E7ECF2"))
        self._after_table = True

    def _inline(
        self, paragraph: Any, node: Node, marks: frozenset[str] = frozenset(), room: int = _TEXT_WIDTH
    ) -> list[Any]:
        if node.type in ("heading", "paragraph", "th", "td") and _is_right_to_left(_words(node)):
            paragraph._p.get_or_add_pPr().insert_element_before(_element("bidi"), *_AFTER_BIDI)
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
            if _is_right_to_left(text):
                run.font.rtl, run.font.cs_bold, run.font.cs_italic = True, run.font.bold, run.font.italic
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


def _is_right_to_left(text: str) -> bool:
    """Whether the text runs from the right. Its first letter decides, as in Unicode."""
    return next((way for way in map(unicodedata.bidirectional, text) if way in ("L", "R", "AL")), "L") != "L"


def _are_figures(texts: list[str]) -> bool:
    return any(texts) and all(_FIGURE.fullmatch(text) for text in texts if text)


def _ems(text: str) -> float:
    """About how wide it is in bold Arial."""
    return sum(1 if char in "MWmw@%" or char >= "\u2e80" else 0.72 if char.isupper() else 0.6 for char in text)


def _fit(columns: list[list[str]]) -> tuple[float, list[float]]:
    """A font size and widths at which no word or figure is broken, if the page allows. Long cells share the rest."""
    words = ([word for text in texts for word in re.findall("[^ \u2e80-\u9fff]+", text)] for texts in columns)
    needs = [min(max([2, *map(_ems, column)]), 14) for column in words]
    room = max(_TEXT_WIDTH - _CELL_MARGINS * len(columns), _TEXT_WIDTH // 2)
    points = max(_SMALLEST_POINTS, min(_CELL_POINTS, 2 * room // Pt(sum(needs)) / 2))
    wishes = [1 + max(0, min(max(map(_ems, texts)), 50) - need) for texts, need in zip(columns, needs, strict=True)]
    spare = max(0, room - Pt(points) * sum(needs)) / sum(wishes)
    widths = [_CELL_MARGINS + Pt(points) * need + spare * wish for need, wish in zip(needs, wishes, strict=True)]
    return points, [width * _TEXT_WIDTH / sum(widths) for width in widths]
