"""Small files of each kind, as bytes."""

import io
import struct
import textwrap
import zipfile
import zlib


def pdf(pages):
    """A page for each text. Long lines are wrapped, and 60 lines of 100 letters fit. None makes a scanned page."""
    return raw_pdf([_SCAN if text is None else _typeset(text) for text in pages])


def scanned_pdf(pages=1):
    return pdf([None] * pages)


def encrypted_pdf():
    """Its keys match no password."""
    keys = f"/Encrypt << /Filter /Standard /V 1 /R 2 /P -44 /O <{'ab' * 32}> /U <{'cd' * 32}> >> /ID [<00> <00>]"
    return raw_pdf([_typeset("Secret")], trailer=keys)


_SCAN = b"q 595 0 0 842 0 0 cm /Scan Do Q"


def _typeset(text):
    lines = [line for paragraph in text.split("\n") for line in textwrap.wrap(paragraph, 100) or [""]]
    shown = "".join(f"<{line.encode('cp1252').hex()}> Tj T*\n" for line in lines)
    return f"BT /Text 10 Tf 12 TL 50 790 Td\n{shown}ET".encode()


def raw_pdf(contents, *, page="", catalog="", trailer=""):
    """A page for each content stream. The other arguments add entries to those dictionaries."""

    def stream(data, more=""):
        packed = zlib.compress(data)
        return f"<< {more} /Filter /FlateDecode /Length {len(packed)} >>\nstream\n".encode() + packed + b"\nendstream"

    kids = " ".join(f"{5 + 2 * at} 0 R" for at in range(len(contents)))
    resources = "/Resources << /Font << /Text 3 0 R >> /XObject << /Scan 4 0 R >> >>"
    objects = [
        f"<< /Type /Catalog /Pages 2 0 R {catalog} >>".encode(),
        f"<< /Type /Pages /Kids [{kids}] /Count {len(contents)} /MediaBox [0 0 595 842] >>".encode(),
        b"<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica /Encoding /WinAnsiEncoding >>",
        stream(b"\0\xff\xff\0", "/Subtype /Image /Width 2 /Height 2 /ColorSpace /DeviceGray /BitsPerComponent 8"),
    ]
    for content in contents:
        objects.append(f"<< /Type /Page /Parent 2 0 R {resources} /Contents {len(objects) + 2} 0 R {page} >>".encode())
        objects.append(stream(content))
    out, places = bytearray(b"%PDF-1.4\n"), ""
    for number, body in enumerate(objects, 1):
        places += f"{len(out):010} 00000 n \n"
        out += b"%d 0 obj\n%b\nendobj\n" % (number, body)
    size = len(objects) + 1
    end = f"xref\n0 {size}\n0000000000 65535 f \n{places}trailer\n<< /Size {size} /Root 1 0 R {trailer} >>\n"
    return bytes(out) + f"{end}startxref\n{len(out)}\n%%EOF\n".encode()


def docx(*paragraphs):
    """One that starts with "# " is a heading, and one that starts with "- " is in a list."""
    import docx

    document = docx.Document()
    for text in paragraphs:
        style = {"# ": "Heading 1", "- ": "List Bullet"}.get(text[:2])
        document.add_paragraph(text[2:] if style else text, style)
    return saved(document)


def xlsx(**sheets):
    """Each sheet's rows, by its name."""
    import xlsxwriter

    out = io.BytesIO()
    with xlsxwriter.Workbook(out, {"in_memory": True, "default_date_format": "yyyy-mm-dd"}) as workbook:
        for name, rows in sheets.items():
            sheet = workbook.add_worksheet(name)
            for at, row in enumerate(rows):
                sheet.write_row(at, 0, row)
    return out.getvalue()


def ods(rows, parts=None):
    """One sheet of text and numbers. `parts` replace the archive's own."""

    def cell(value):
        kind = '"string"' if isinstance(value, str) else f'"float" office:value="{value}"'
        return f"<table:table-cell office:value-type={kind}><text:p>{value}</text:p></table:table-cell>"

    body = "".join(f"<table:table-row>{''.join(map(cell, row))}</table:table-row>" for row in rows)
    own = {
        "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
        "META-INF/manifest.xml": "<manifest:manifest/>",
        "content.xml": f'<office:spreadsheet><table:table table:name="A">{body}</table:table></office:spreadsheet>',
    }
    return zipped(own | (parts or {}))


def xls(rows):
    """The Workbook stream of an xls file with one sheet of text and numbers."""

    def record(kind, data=b""):
        return struct.pack("<HH", kind, len(data)) + data

    def cell(y, x, value):
        if isinstance(value, str):
            return record(0x204, struct.pack("<4HB", y, x, 0, len(value), 1) + value.encode("utf-16-le"))
        return record(0x203, struct.pack("<3Hd", y, x, 0, value))

    book, sheet = (record(0x809, struct.pack("<HH12x", 0x600, kind)) for kind in (5, 16))
    cells = b"".join(cell(y, x, value) for y, row in enumerate(rows) for x, value in enumerate(row))
    return book + record(0x85, struct.pack("<IHBB", 37, 0, 1, 0) + b"A") + record(10) + sheet + cells + record(10)


def png(width=64, height=48, colour="red"):
    from PIL import Image

    return saved(Image.new("RGB", (width, height), colour), "PNG")


def saved(thing, *arguments, **named):
    out = io.BytesIO()
    thing.save(out, *arguments, **named)
    return out.getvalue()


def zipped(parts, onto=None):
    """An archive of these parts, with the other parts of `onto`."""
    if onto:
        with zipfile.ZipFile(io.BytesIO(onto)) as old:
            parts = {name: old.read(name) for name in old.namelist()} | parts
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, part in parts.items():
            archive.writestr(name, part)
    return out.getvalue()
