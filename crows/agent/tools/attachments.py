"""Files that people attach to a list or a thread, for its crows to read."""

import re
from collections.abc import Sequence

from crows.documents.document import Kind
from crows.engine.db import Stored
from crows.engine.tx import Db, Tx
from crows.events.files import StoredPicture
from crows.events.people import Attachment
from crows.events.text import Text

_IN_NEST = """
    list in (select id from lists where nest = ?1 and state != 'forgotten')
    or (list is null and thread in (select id from threads where nest = ?1))"""


class Attached(Stored):
    table = "attachments"
    json_columns = ("pictures",)

    list: int | None
    thread: int | None
    line: int
    """The newest line of any thread when the file came."""
    path: Text = ""
    name: Text = ""
    text: Text
    kind: Kind = "text"
    about: str = ""
    digest: str = ""
    """Where the file store holds its bytes. Empty for what came as text alone."""
    pictures: tuple[StoredPicture, ...] = ()
    fault: Text = ""
    unseen: bool = False
    """Whether the person has been told that the model cannot see its pictures."""

    @property
    def attachment(self) -> Attachment:
        fields = self.model_dump(include={"text", "kind", "about", "digest", "pictures", "fault"})
        return Attachment(name=self.name or self.path, material=True, **fields)


def attach(tx: Tx, files: Sequence[Attachment], *, todo: int | None, thread: int | None = None) -> None:
    line = tx.value("select max(id) from lines") or 0
    for file in files:
        row = tx.add(Attached(list=todo, thread=thread, line=line, **file.model_dump(exclude={"material", "as_list"})))
        tx.update(row, path=f"attached/{row.id}-{safe_name(file.name)}")


def safe_name(name: str) -> str:
    return re.sub(r"[^\w.-]+", "-", re.split(r"[/\\]", name)[-1])[-50:]


def of_list(db: Db, todo: int) -> list[Attached]:
    return db.all(Attached, "where list = ? order by id", todo)


def of_thread(db: Db, thread: int, since_line: int) -> list[Attached]:
    return db.all(Attached, "where thread = ? and line >= ? order by id", thread, since_line - 1)


def paths_in_nest(db: Db, nest: int) -> dict[str, int]:
    """Each attachment's path with its row, oldest first."""
    rows = db.rows(f"select path, id from attachments where {_IN_NEST} order by id", nest)
    return {db.recall(path): number for path, number in rows}
