"""Tell people about files: those that crows made, and those that crows could not read."""

from collections.abc import Iterable, Sequence

from crows.agent.tools.actions import Action
from crows.agent.tools.attachments import Attached
from crows.domain.nests.nest import is_stopped
from crows.domain.nests.speech import announce
from crows.engine.rows import PostRow
from crows.engine.tx import Tx
from crows.events.files import StoredFile
from crows.events.loop import PostFailed
from crows.events.views import Note
from crows.wording import shorten


def files_made(record: Iterable[Action]) -> list[StoredFile]:
    """The last version of each file that these calls made."""
    return list({file.path: file for action in record for file in action.files}.values())


def post_files(tx: Tx, like: PostRow, files: Iterable[StoredFile], instead: str = "") -> None:
    """Upload files after a post, under the same name. `instead` is posted if the platform refuses one."""
    where = like.model_dump(include={"nest", "speaker", "thread", "list", "item", "rank"})
    for file in files:
        tx.post(PostRow(file=file, note=Note(text=instead), held=is_stopped(tx, like.nest), **where))


def explain_refused_file(tx: Tx, event: PostFailed) -> None:
    post = tx.get(PostRow, event.post)
    if post.file is None or post.note is None or post.state != "failed":
        return
    text = f"I could not hand over {post.file.name}: {event.reason.rstrip('.')}."
    text += (
        f" Here is all of it:\n\n{post.note.text}" if post.note.text else " It is kept, so you can ask me for it again."
    )
    tx.update(post, state="dropped")
    tx.post(post.model_copy(update={"id": 0, "file": None, "note": Note(text=text), "state": "waiting"}))


def tell_of_unseen(tx: Tx, nest: int, thread: int | None, files: Sequence[int]) -> None:
    for file in (tx.get(Attached, number) for number in files):
        if not file.unseen:
            tx.update(file, unseen=True)
            what = "it is a picture" if file.kind == "picture" else "it has scanned pages"
            part = "read" if file.kind == "picture" else "read all of"
            text = f"I could not {part} {shorten(file.name)}: {what}, and this model cannot see pictures."
            announce(tx, nest, f"{text} Paste its text, or have an owner choose a model that can.", thread=thread)
