"""Small files that ask for far too much, for the tests and the benchmark."""

import struct
import zlib

from tests.documents import samples

_RELATIONS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
_WORD = f'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main" xmlns:r="{_RELATIONS}"'


def relations(**targets):
    rows = (f'<Relationship Id="{kind}" Type="{_RELATIONS}/{kind}" Target="{to}"/>' for kind, to in targets.items())
    return f"<Relationships>{''.join(rows)}</Relationships>"


def bare_docx(body, start="", **parts):
    """A docx file from its XML. Each other part goes by its kind, such as `footnotes`."""
    return samples.zipped(
        {
            "[Content_Types].xml": "<Types/>",
            "_rels/.rels": relations(officeDocument="word/document.xml"),
            "word/document.xml": f"{start}<w:document {_WORD}><w:body>{body}</w:body></w:document>",
            "word/_rels/document.xml.rels": relations(
                hyperlink="https://a.example/terms", **{kind: f"{kind}.xml" for kind in parts}
            ),
            **{f"word/{kind}.xml": f"<w:{kind} {_WORD}>{xml}</w:{kind}>" for kind, xml in parts.items()},
        }
    )


def zip_bomb(size):
    return bare_docx(" " * size)


def entity_bomb():
    entities = "".join(f'<!ENTITY e{at + 1} "{f"&e{at};" * 10}">' for at in range(9))
    return bare_docx("<w:p><w:r><w:t>&e9;</w:t></w:r></w:p>", f'<!DOCTYPE d [<!ENTITY e0 "ha">{entities}]>')


def pixel_bomb(side):
    header = b"IHDR" + struct.pack(">IIBBBBB", side, side, 8, 2, 0, 0, 0)
    whole = samples.png()
    return whole[:12] + header + struct.pack(">I", zlib.crc32(header)) + whole[33:]


def sparse_sheet(corner):
    cells = f'<row r="1"><c r="A1"><v>1</v></c></row><row><c r="{corner}"><v>1</v></c></row>'
    sheet = f"<worksheet><sheetData>{cells}</sheetData></worksheet>"
    return samples.zipped({"xl/worksheets/sheet1.xml": sheet}, onto=samples.xlsx(Sheet=[[1]]))


def old_office(stream, start=b""):
    """A compound file, as Office saved before 2007 and still does under a password, with one stream."""
    end, free = 0xFFFFFFFE, 0xFFFFFFFF

    def entry(name, kind, child, sector, size):
        named = f"{name}\0".encode("utf-16-le")
        return struct.pack("<64sHBBIII36xIQ", named, len(named), kind, 1, free, free, child, sector, size)

    header = struct.pack("<16x5H6x9I", 62, 3, 0xFFFE, 9, 6, 0, 1, 1, 0, 4096, end, 0, end, 0)
    header = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + header + bytes(4)
    table = struct.pack("<10I", 0xFFFFFFFD, end, *range(3, 10), end)
    folder = entry("Root Entry", 5, 1, end, 0) + entry(stream, 2, free, 2, 4096)
    return header.ljust(512, b"\xff") + table.ljust(512, b"\xff") + folder.ljust(512, b"\0") + start.ljust(4096, b"\0")
