"""Files that people attach to a list or a thread, for its crows to read."""

import re
from collections.abc import Sequence

from crows.agent.tools.actions import save_file
from crows.engine.db import Stored
from crows.engine.tx import Db, Tx
from crows.events.people import Attachment
from crows.events.text import Text


class Attached(Stored):
    table = "attachments"

    list: int | None
    thread: int | None
    line: int
    """The newest line of any thread when the file came."""
    path: Text = ""
    text: Text


def attach(tx: Tx, nest: int, files: Sequence[Attachment], *, todo: int | None, thread: int | None = None) -> None:
    for file in files:
        row = tx.add(
            Attached(list=todo, thread=thread, line=tx.value("select max(id) from lines") or 0, text=file.text)
        )
        name = re.sub(r"[^\w.-]+", "-", re.split(r"[/\\]", file.name)[-1])[-50:]
        tx.update(row, path=f"attached/{row.id}-{name}")
        save_file(tx, nest, todo, row.path, file.text)


def of_list(db: Db, todo: int) -> list[Attached]:
    return db.all(Attached, "where list = ? order by id", todo)


def of_thread(db: Db, thread: int, since_line: int) -> list[Attached]:
    return db.all(Attached, "where thread = ? and line >= ? order by id", thread, since_line - 1)
