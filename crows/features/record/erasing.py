"""The steps that forgetting a list and forgetting conversations share. Each can be done again after an interruption."""

import asyncio
import hashlib
import json
import os
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from crows.agent.tools.actions import UNDECIDED, Action
from crows.chat.talk.debts import UNSETTLED
from crows.engine.loop import Loop
from crows.engine.store import FileStore
from crows.engine.tx import Db, Tx
from crows.errors import CrowsError
from crows.events.event import Input
from crows.features.record.references import FORGOTTEN, IN_ARRAY, as_array, downloads_of, files_in_use, files_on_record

ERASED = "(forgotten)"

_CALLS_END_SECONDS = 0.1
_WRITING_SECONDS = 5


async def end_work(loop: Loop, asked: Input) -> None:
    """Submit the request to forget, which ends what is under way. Raises `CrowsError` if it is refused."""
    if refusal := await loop.submit(asked):
        raise CrowsError(refusal)
    await asyncio.sleep(_CALLS_END_SECONDS)  # a call that has just been answered still logs its prompt


async def erase(loop: Loop, erased: Input) -> None:
    """Erase the text, and then the stored files that nothing refers to any more. Files made have to be gone by now."""
    store = FileStore(loop.home)
    store.note_recorded(files_on_record(loop.db))
    if fault := await loop.submit(erased):
        raise CrowsError(fault)
    with deleting():
        store.sweep(files_in_use(loop.db))
    await loop.compact()


@contextmanager
def deleting() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise CrowsError(f"Cannot delete {error.filename}: {error.strerror}. Mend that, and forget it again.") from None


def settle_threads(tx: Tx, threads: str) -> None:
    """Drop the undecided calls in the threads that meet this condition, and leave nothing owed or unjudged there."""
    tx.execute(f"update actions set state = 'dropped' where {threads} and {UNDECIDED}")
    tx.execute(f"update debts set state = 'cleared' where {threads} and {UNSETTLED}")
    tx.execute(f"update lines set judged = 1 where {threads} and not judged")


def erase_texts(tx: Tx, numbers: Iterable[int]) -> None:
    tx.execute(f"update texts set body = ?, digest = cast(id as blob) where id {IN_ARRAY}", ERASED, as_array(numbers))


def erase_uploads(tx: Tx, posts: str) -> None:
    """Take the files off these posts, and their links, which spell a file's name."""
    uploads = f"select id from posts where file is not null and ({posts})"
    delivered = f"type = 'post_delivered' and json_extract(data, '$.post') in ({uploads})"
    tx.execute(f"update events set data = json_set(data, '$.link', '') where {delivered}")
    state = "iif(message is null, 'dropped', state)"
    tx.execute(f"update posts set file = null, link = '', state = {state} where id in ({uploads})")


def delete_files(loop: Loop, nest: int, calls: str, more: Callable[[Path], Iterable[Path]] = lambda _: ()) -> None:
    """Delete from a nest's folder what these calls made. Where a kept call wrote too, its version comes back."""
    folder, store = (loop.home / "nests" / str(nest)).resolve(), FileStore(loop.home)
    kept = f"coalesce({loop.db.features.erasable[Action]}, 0) not in {FORGOTTEN} and ({calls}) is not true"
    here = (
        f"{nest} in (select nest from items where id = item union select nest from threads where id = actions.thread)"
    )
    own, others = _versions(loop.db, f"{here} and ({calls})"), _versions(loop.db, f"{here} and {kept}")
    stale = time.time() - _WRITING_SECONDS
    files = [*more(folder), *(file for file in folder.rglob(".*.partial") if file.stat().st_mtime < stale)]
    files += _downloads(folder, downloads_of(loop.db, f"{here} and {kept}") | {*others})
    for path, versions in own.items():
        if not (file := (folder / path).resolve()).is_file() or not file.is_relative_to(folder):
            continue
        if path not in others:
            files.append(file)
        elif _digest(file) in {*versions} - {*others[path]}:
            earlier = store.path(others[path][-1])
            _replace(file, earlier.read_bytes()) if earlier.is_file() else files.append(file)
    for file in (file for file in files if file.resolve().is_relative_to(folder)):
        if file.is_file():
            store.note_recorded([_digest(file)])
            file.unlink()
        with suppress(OSError):  # a folder's name can tell too; one that is not empty stays
            os.removedirs(file.parent)


def _digest(file: Path) -> str:
    with file.open("rb") as opened:
        return hashlib.file_digest(opened, "sha256").hexdigest()


def _downloads(folder: Path, kept: set[str]) -> list[Path]:
    """The other downloads. The name of each ends in the start of its digest, which tells it from a person's file."""
    others = (file for file in folder.glob("downloads/*") if file.is_file() and f"downloads/{file.name}" not in kept)
    return [file for file in others if file.stem.endswith(f"-{_digest(file)[:6]}")]


def _replace(file: Path, data: bytes) -> None:
    partial = file.with_name(".restored.partial")
    partial.write_bytes(data)
    partial.replace(file)


def _versions(db: Db, calls: str) -> dict[str, list[str]]:
    """The digests of what these calls wrote to each path, oldest first."""
    wrote = "(files != '[]' or tool = 'write_file' and state = 'ran')"
    versions: dict[str, list[str]] = {}
    for action in db.all(Action, f"where {wrote} and {calls} order by id"):
        made = [(file.path, file.digest) for file in action.files if not file.borrowed and file.path != ERASED]
        if not action.files and action.arguments != ERASED:  # the first release kept only the call
            written = json.loads(action.arguments)
            made = [(written["path"], hashlib.sha256(written["text"].encode()).hexdigest())]
        for path, digest in made:
            versions.setdefault(path, []).append(digest)
    return versions
