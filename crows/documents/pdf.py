"""A PDF's text, page by page, with its filled fields, notes and links. Scanned pages are drawn."""

import ctypes
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager

import pypdfium2 as pdfium
from pypdfium2 import raw

from crows.documents.bounds import Bounds
from crows.documents.document import ENCRYPTED, Document, Picture, Unreadable
from crows.documents.pdf_text import UNPRINTABLE, page_text
from crows.documents.worker import STEP_SECONDS, allow
from crows.wording import count

MOST_DRAWN = 10
_DRAWN_SIDE = 1600
_STAMP = 80
"""The most characters that a scanner or a page number adds to a scan."""
_LOGO = 0.03
"""Pictures that cover less of a page than this are not worth a mention."""


@contextmanager
def _opened(data: bytes) -> Iterator[pdfium.PdfDocument]:
    allow()
    try:
        with closing(pdfium.PdfDocument(data)) as pdf:
            pdf.init_forms()
            yield pdf
    except pdfium.PdfiumError as error:
        if error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
            raise Unreadable(ENCRYPTED) from None
        raise Unreadable("It is a damaged PDF, or was cut short. Save it again.") from None


def read_pdf(data: bytes, bounds: Bounds) -> Document:
    parts: list[str] = []
    scans: list[int] = []
    length = broken = 0
    with _opened(data) as pdf:
        bounds.check_pages(pages := len(pdf))
        # Each page earns time by its text and its share of the bytes, so a small file of slow pages is stopped early.
        due, earned = time.process_time() + STEP_SECONDS, 0.05 + 2e-6 * len(data) / pages
        for number in range(1, pages + 1):
            allow(min(STEP_SECONDS, due + number * earned + 2e-5 * length - time.process_time()))
            try:
                text, scanned = _read_page(pdf, number)
            except pdfium.PdfiumError:
                if (broken := broken + 1) == pages:
                    raise
                text, scanned = "[This page is damaged.]", False
            scans += [number] * scanned
            parts.append(f"[Page {number}{': a scan or picture, with no text to read' * scanned}]\n{text}".strip())
            if (length := length + len(parts[-1])) > bounds.characters:
                break
        pictures = tuple(_draw(pdf, number) for number in scans[:MOST_DRAWN])
    about = f"PDF, {count(pages, 'page')}" + (f", {len(scans):,} scanned" if scans else "")
    return Document("document", about, "\n\n".join(parts), pictures, tuple(scans))


def draw_pdf(data: bytes, pages: Sequence[int]) -> list[Picture]:
    with _opened(data) as pdf:
        for number in pages:
            if not 1 <= number <= len(pdf):
                raise Unreadable(f"It has {count(len(pdf), 'page')}, and no page {number}.")
        return [_draw(pdf, number) for number in pages]


def _draw(pdf: pdfium.PdfDocument, number: int) -> Picture:
    from crows.documents.picture import encode

    allow(4)
    with closing(pdf[number - 1]) as page:
        return encode(page.render(scale=_DRAWN_SIDE / max(page.get_size())).to_pil().convert("RGB"), True, number)


def _read_page(pdf: pdfium.PdfDocument, number: int) -> tuple[str, bool]:
    with closing(pdf[number - 1]) as page:
        text = page_text(page)
        notes = list(dict.fromkeys(_annotations(pdf, page)))
        pictured = _picture_share(page)
        if text:
            scanned = len(text) <= _STAMP and pictured > 1 / 3
        else:  # letters may also have been turned into outlines
            scanned = any(one.type != raw.FPDF_PAGEOBJ_TEXT for one in page.get_objects())
        if pictured > _LOGO and not scanned:
            notes.append("[This page also has a picture, which was not read.]")
        return "\n".join(filter(None, [text, *notes])), scanned


def _picture_share(page: pdfium.PdfPage) -> float:
    """The share of the page that its pictures cover."""
    boxes = (one.get_bounds() for one in page.get_objects([raw.FPDF_PAGEOBJ_IMAGE]))
    covered = sum((right - left) * (top - bottom) for left, bottom, right, top in boxes)
    return float(covered / max(page.get_width() * page.get_height(), 1))


def _annotations(pdf: pdfium.PdfDocument, page: pdfium.PdfPage) -> Iterator[str]:
    for index in range(raw.FPDFPage_GetAnnotCount(page)):
        note = raw.FPDFPage_GetAnnot(page, index)
        kind = raw.FPDFAnnot_GetSubtype(note)
        if kind == raw.FPDF_ANNOT_WIDGET:
            yield _field(pdf.formenv, note)
        elif kind == raw.FPDF_ANNOT_LINK:
            yield _link(pdf, note)
        elif kind != raw.FPDF_ANNOT_POPUP and (said := _string(raw.FPDFAnnot_GetStringValue, note, b"Contents")):
            yield f"[Note] {said}"
        raw.FPDFPage_CloseAnnot(note)


def _field(form: object, note: object) -> str:
    if form is None:  # tools that merge PDFs keep the fields and drop the form
        name, value = (_string(raw.FPDFAnnot_GetStringValue, note, key) for key in (b"T", b"V"))
    else:
        label = _string(raw.FPDFAnnot_GetFormFieldAlternateName, form, note)
        name = label or _string(raw.FPDFAnnot_GetFormFieldName, form, note)
        value = _string(raw.FPDFAnnot_GetFormFieldValue, form, note)
    return f"[Field] {name}: {value}" if value not in ("", "Off") else ""


def _link(pdf: pdfium.PdfDocument, note: object) -> str:
    action = raw.FPDFLink_GetAction(raw.FPDFAnnot_GetLink(note))
    buffer = ctypes.create_string_buffer(2000)
    raw.FPDFAction_GetURIPath(pdf, action, buffer, len(buffer))
    return f"[Link] {buffer.value.decode(errors='replace')}" if buffer.value else ""


def _string(getter: Callable[..., int], *arguments: object) -> str:
    """Read a string from pdfium, which gives its size at the first call and its UTF-16 at the second."""
    buffer = ctypes.create_string_buffer(size := getter(*arguments, None, 0))
    getter(*arguments, ctypes.cast(buffer, ctypes.POINTER(raw.FPDF_WCHAR)), size)
    return " ".join(UNPRINTABLE.sub(" ", buffer.raw.decode("utf-16-le", "replace")).split())
