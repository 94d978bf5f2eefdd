"""The limits on a document, each with its refusal. A child gets these, since the settings are slow to import."""

from dataclasses import dataclass, replace

from crows.documents.document import Document, Unreadable


@dataclass(frozen=True)
class Bounds:
    size: int
    pages: int
    characters: int

    @property
    def cells(self) -> int:
        return max(self.size // 5, 1_000_000)

    def check_size(self, size: int) -> None:
        if size > self.size:
            raise Unreadable(f"It is over {self.size:,} bytes (limits.document_bytes).")

    def check_pages(self, count: int, noun: str = "pages") -> None:
        if count > self.pages:
            raise Unreadable(f"It has {count:,} {noun}, and the limit is {self.pages:,} (limits.document_pages).")

    def check_cells(self, count: int) -> None:
        if count > self.cells:
            raise Unreadable(f"It spans more than {self.cells:,} cells (limits.document_bytes).")

    def fit(self, document: Document) -> Document:
        if len(document.text) <= self.characters:
            return document
        note = f"\n[The text is cut here, at {self.characters:,} characters (limits.file_bytes).]"
        text = document.text[: max(self.characters - len(note), 0)] + note
        return replace(document, text=text, verbatim=document.text[: self.characters + 1])
