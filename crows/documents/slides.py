"""A pptx file as Markdown, slide by slide, with its tables, charts' figures and speaker's notes."""

import io
from collections.abc import Iterator
from itertools import zip_longest
from typing import Any

from lxml import etree
from pptx.exc import PythonPptxError
from pptx.oxml import parse_xml
from pptx.package import Package
from pptx.shapes.group import GroupShape
from pptx.shapes.picture import Picture

from crows.documents.bounds import Bounds
from crows.documents.document import Document, Unreadable
from crows.documents.layout import markdown_link, markdown_table, struck_through, superscript
from crows.documents.worker import allow
from crows.wording import count


def read_pptx(data: bytes, bounds: Bounds) -> Document:
    parts: list[str] = []
    length = 0
    try:
        allow(8)  # python-pptx parses every slide at once, and the archive's size has been checked
        slides = Package.open(io.BytesIO(data)).presentation_part.presentation.slides
        bounds.check_pages(len(slides), "slides")
        for number, slide in enumerate(slides, 1):
            if number % 25 == 1:
                allow()
            hidden = ", hidden" if slide.element.get("show") in ("0", "false") else ""
            parts.append("\n".join(filter(None, [f"[Slide {number}{hidden}]", *_read_slide(slide)])))
            if (length := length + len(parts[-1])) > bounds.characters:
                break
    except (PythonPptxError, etree.XMLSyntaxError, LookupError, ValueError, AttributeError):
        raise Unreadable("It is a damaged PowerPoint file. Save it again.") from None
    return Document("document", f"presentation, {count(len(slides), 'slide')}", "\n\n".join(parts))


def _read_slide(slide: Any) -> Iterator[str]:
    title = slide.shapes.title
    if title is not None and title.has_text_frame and (heading := " ".join(_text(title.text_frame).split())):
        yield f"# {heading}"
    yield from _read_shapes([shape for shape in slide.shapes if shape != title])
    for relation in slide.part.rels.values():
        if relation.reltype.endswith("/diagramData"):  # SmartArt
            lines = parse_xml(relation.target_part.blob).iterfind(".//{*}p")
            yield "[Diagram] " + "; ".join(filter(None, ("".join(line.itertext("{*}t")) for line in lines)))
    notes = slide.notes_slide.notes_text_frame if slide.has_notes_slide else None
    if notes is not None and (said := _text(notes)):
        yield f"[Notes] {said}"


def _read_shapes(shapes: Any) -> Iterator[str]:
    for shape in sorted(shapes, key=lambda shape: (shape.top or 0, shape.left or 0)):
        if isinstance(shape, GroupShape):
            yield from _read_shapes(shape.shapes)
        elif isinstance(shape, Picture):
            said = " ".join(shape.element.find(".//{*}cNvPr").get("descr", "").split())
            yield f"[Picture: {said}]" if said else "[Picture]"
        elif shape.has_text_frame:
            yield _text(shape.text_frame)
        elif getattr(shape, "has_table", False):
            yield markdown_table([_text(cell.text_frame) for cell in row.cells] for row in shape.table.rows)
        elif shape.has_chart:
            yield from _read_chart(shape.chart)


def _read_chart(chart: Any) -> Iterator[str]:
    yield f"[Chart] {_text(chart.chart_title.text_frame) if chart.has_title else ''}".strip()
    try:
        for plot in chart.plots:
            columns = [[one.name, *("" if x is None else f"{x:.15g}" for x in one.values)] for one in plot.series]
            yield markdown_table(zip_longest(["", *map(str, plot.categories)], *columns, fillvalue=""))
    except (ValueError, NotImplementedError):  # python-pptx does not know every kind of chart
        yield "[Its figures could not be read.]"


def _text(frame: Any) -> str:
    lines = []
    for paragraph in frame.paragraphs:
        for run in paragraph.runs:
            _mark_look(run)
        text = paragraph.text.replace("\v", "\n")
        for run in paragraph.runs:
            if (address := run.hyperlink.address) and f"]({address})" not in text:
                text = text.replace(run.text, markdown_link(run.text, address), 1)
        if text.strip():
            lines.append("  " * paragraph.level + text.strip())
    return "\n".join(lines)


def _mark_look(run: Any) -> None:
    """Write into a run's text the formatting that changes what it says."""
    look = run.font._element
    if look.get("strike", "noStrike") != "noStrike":
        run.text = struck_through(run.text)
    elif look.get("baseline", "0")[:1] not in "-0":
        run.text = superscript(run.text)
