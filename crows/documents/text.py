"""Turn bytes into text, in the encoding that chardet finds."""

from crows.documents.document import Unreadable


class NotText(Unreadable):
    def __init__(self, media_type: str) -> None:
        super().__init__(f"It is not text ({media_type}).")
        self.media_type = media_type


def as_text(data: bytes) -> str:
    import chardet  # its models take 35 MB

    # A list is a small sample. Given every code page to choose from, the detector picks ones that nobody saves in.
    era = chardet.EncodingEra.MODERN_WEB
    # A terminal's colour codes, and the mark with which DOS programs end a file, would pass for binary data.
    sample = data.replace(b"\x1b[", b" [").removesuffix(b"\x1a")
    found = chardet.detect(sample, encoding_era=era, max_bytes=len(data) + 1, prefer_superset=True)
    if found["encoding"] is None:
        raise NotText(found["mime_type"] or "application/octet-stream")
    return data.decode(found["encoding"], "replace")
