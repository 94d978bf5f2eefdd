"""Files, as rows and events refer to them. Their bytes are in the file store."""

from pathlib import PurePosixPath

from crows.events.event import Value
from crows.events.text import Text


class StoredFile(Value):
    """A file as it was at one moment."""

    path: Text
    """What the crows call it among the nest's files."""
    digest: str
    size: int
    borrowed: bool = False
    """Whether it was only passed on as it was found, so that `forget` leaves the original."""

    @property
    def name(self) -> str:
        return PurePosixPath(self.path).name


class StoredPicture(Value):
    digest: str
    media_type: str
    page: int = 0
    """The scanned page that it shows, or 0 for a file that is itself a picture."""
