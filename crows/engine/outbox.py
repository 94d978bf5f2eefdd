"""The only way to a platform: one paced queue for each nest, and no message twice."""

import asyncio
import logging
import re
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import count
from typing import cast

from crows.engine.loop import Loop
from crows.engine.pieces import cut_to_fit, without_buttons
from crows.engine.rows import WITHDRAWN, PostRow, Thread
from crows.engine.scope import Scope
from crows.engine.store import FileStore
from crows.engine.tx import OPEN, Db
from crows.errors import CrowsError
from crows.events.files import StoredFile
from crows.events.loop import PostDelivered, PostFailed
from crows.port import (
    Adapter,
    Board,
    Gone,
    Note,
    Part,
    Persona,
    Place,
    Post,
    Receipt,
    SendsFiles,
    TryLater,
    Undeliverable,
    Unreachable,
    Upload,
    View,
)

log = logging.getLogger(__name__)

_POST_LINK = re.compile(r"\[([^\[\]\n]*)\]\(post:(\d{1,12})\)")
_LONGEST_WAIT = 60
_REST_A_ROW, _MOST_RESTS = 0.001, 5
_BRIEF_WAIT = 5

# A reply waits for the post that it hangs from. If that one failed, the reply goes to the channel instead.
SENDABLE = f"""
    state = 'waiting' and not held and {Scope.nest_clause("posts")} and {Scope.list_clause("posts")}
    and not exists (
        select 1 from threads join posts as root on root.id = threads.root
        where threads.id = posts.thread and threads.message is null and root.state = 'waiting'
    )"""


def link_to(label: str, post: int | None) -> str:
    """A Markdown link to a post that may not be delivered yet. It gets its address as it leaves."""
    return label if post is None else f"[{label}](post:{post})"


def resolve_links(db: Db, nest: int, text: str) -> str:
    def address(found: re.Match[str]) -> str:
        link = db.value("select link from posts where id = ? and nest = ?", int(found[2]), nest)
        if link and re.search(r"[\s()]", link):  # in the terminal, a file's link is its path
            link = f"<{link}>"
        return f"[{found[1]}]({link})" if link else found[1]

    return _POST_LINK.sub(address, text)


def resolve_parts(db: Db, nest: int, parts: Iterable[Part]) -> tuple[Part, ...]:
    return tuple(part.model_copy(update={"text": resolve_links(db, nest, part.text)}) for part in parts)


def _explain(error: Exception, where: str, row: PostRow) -> PostFailed:
    failed = partial(PostFailed, post=row.id, version=row.version, reason=str(error))
    match error:
        case Unreachable():
            log.warning("Work in %s is parked until somebody acts there, or crows restarts: %s", where, error)
            return failed(lost="channel")
        case Gone() if row.message is None:
            log.warning("A thread in %s is gone, so any work in it is parked until a resume: %s", where, error)
            return failed(lost="thread")
        case Gone() if row.note is not None:  # it has said its piece, and whoever deleted it does not want it back
            return failed()
        case Gone():
            return failed(lost="message")
        case Undeliverable():
            log.warning("A post in %s was not delivered: %s", where, error)
            return failed()
    log.error("A post in %s was not delivered.", where, exc_info=error)
    return failed(reason="something went wrong inside crows")


class Outbox:
    def __init__(
        self, loop: Loop, scope: Scope, adapters: Mapping[str, Adapter], persona: Callable[[Db, str], Persona]
    ) -> None:
        self._loop = loop
        self._db = loop.db
        self._scope = scope
        self._adapters = adapters
        self._persona = persona
        self._senders: dict[int, asyncio.Task[None]] = {}
        self._put_off: dict[int, asyncio.Task[None]] = {}
        """The edits and uploads that wait apart from their queues."""
        # The last process may have died between sending one of these and recording it.
        self._unsure = {
            number
            for state in ("waiting", "failed")
            for number in self._db.column(f"select id from posts where state = '{state}' and message is null")
        }

    @property
    def busy(self) -> bool:
        return bool(self._nests_with_posts())

    def _nests_with_posts(self) -> list[int]:
        return self._db.column(f"select distinct nest from posts where {SENDABLE}", *self._scope.parameters)

    async def run(self) -> None:
        try:
            while True:
                for nest in self._nests_with_posts():
                    if nest not in self._senders or self._senders[nest].done():
                        self._senders[nest] = asyncio.create_task(self._send_queue(nest), name=f"outbox {nest}")
                await self._loop.changed()
        finally:
            for task in (tasks := [*self._senders.values(), *self._put_off.values()]):
                task.cancel()
            await asyncio.gather(*tasks, return_exceptions=True)

    async def _bring_back(self, post: int, seconds: float) -> None:
        await self._loop.clock.sleep(seconds)
        del self._put_off[post]
        self._loop.wake()

    async def _send_queue(self, nest: int) -> None:
        [(platform, channel, name)] = self._db.rows("select platform, channel, name from nests where id = ?", nest)
        adapter = self._adapters[platform]
        clause = f"where nest = ? and id not in (select value from json_each(?)) and {SENDABLE} order by rank, turn"
        failures = count()
        with suppress(CrowsError):  # a broken database ends `run`
            while row := self._db.first(PostRow, clause, nest, str([*self._put_off]), *self._scope.parameters):
                pause = adapter.pace
                try:
                    outcome: PostDelivered | PostFailed | None = await self._deliver(adapter, channel, row)
                    failures = count()
                except TryLater as error:
                    outcome, pause = None, error.after or min(2 ** min(next(failures), 10), _LONGEST_WAIT)
                    log.warning("Posting in %s failed (%s). Trying again in %.0f s.", channel, error, pause)
                    if pause > _BRIEF_WAIT and (row.message or row.file):  # their limits are not those of new posts
                        self._put_off[row.id] = asyncio.create_task(self._bring_back(row.id, pause))
                        pause = adapter.pace
                except Exception as error:
                    outcome = _explain(error, f"{platform} channel {name or channel}", row)
                if outcome is not None:
                    await self._loop.submit(outcome)
                if isinstance(outcome, PostDelivered):  # a failed post may come back, with some pieces already out
                    self._unsure.discard(row.id)
                await self._loop.clock.sleep(pause)

    async def _deliver(self, adapter: Adapter, channel: str, row: PostRow) -> PostDelivered | PostFailed:
        if row.file is not None:
            return await self._upload(adapter, self._draw(channel, row), row, row.file)
        pieces = cut_to_fit(self._draw(channel, row), adapter.fits)
        if row.item is not None and row.live is None and row.version > 1:
            # An item's note is redrawn only when its buttons are spent. They go after the cut, which must not move.
            pieces = [without_buttons(piece) for piece in pieces]
        if row.message is not None:
            # A note that ran on into a thread of its own has its buttons in the first message, which is not kept.
            if len(pieces) == 1 or row.note is None or pieces[0].thread is not None:
                await adapter.edit(row.message, pieces[-1])
            if isinstance(view := pieces[-1].view, Board) and view.busy and not adapter.pace:
                await self._rest(row.nest, view)
            return PostDelivered(post=row.id, version=row.version, messages=(row.message,), link=row.link)
        unsure = row.id in self._unsure
        self._unsure.add(row.id)
        receipts: list[Receipt] = []
        version = 1 if row.live and row.note else row.version
        for piece in pieces:
            if receipts:
                if piece.thread is None and row.note:  # a long post takes one place in the channel
                    piece = replace(piece, thread=receipts[0].message, topic=piece.topic or "Continued")
                await self._loop.clock.sleep(adapter.pace)
            found = await adapter.find(piece) if unsure else None
            if found is None and row.rank == WITHDRAWN:
                return PostFailed(post=row.id, version=row.version, reason="it was withdrawn")
            unsure = found is not None  # pieces go in order, so none follows a missing one
            receipts.append(found or await adapter.send(piece))
        if unsure and row.live and not row.note:
            version -= 1  # what was found may be an older drawing
        messages = tuple(receipt.message for receipt in receipts)
        return PostDelivered(post=row.id, version=version, messages=messages, link=receipts[0].link)

    async def _rest(self, nest: int, board: Board) -> None:
        """Let changes gather, or drawing a long board would crowd out the work. A card or an answer cuts it short."""
        sql = f"""select exists (select 1 from jobs where {OPEN} and nest = ?1) and not exists (
            select 1 from posts where state = 'waiting' and nest = ?1 and rank = 0 and message is null)"""
        for _ in range(_MOST_RESTS):
            await self._loop.clock.sleep(len(board.rows) * _REST_A_ROW)
            if not self._db.value(sql, nest):
                return

    async def _upload(self, adapter: Adapter, post: Post, row: PostRow, file: StoredFile) -> PostDelivered:
        try:
            data = await asyncio.to_thread(FileStore(self._loop.home).path(file.digest).read_bytes)
        except OSError as error:
            raise Undeliverable(f"the file is no longer in the store ({error.strerror})") from None
        unsure, receipt = row.id in self._unsure, Receipt(post.key)
        self._unsure.add(row.id)
        if hasattr(adapter, "send_file"):
            sender, upload = cast(SendsFiles, adapter), Upload(file.name, data)
            receipt = (await sender.find_file(post, upload) if unsure else None) or await sender.send_file(post, upload)
        elif hasattr(adapter, "upload"):
            platform = self._db.value("select platform from nests where id = ?", row.nest)
            await adapter.upload(Place(platform=platform, channel=post.channel, thread=post.thread), file.name, data)
        else:
            raise Undeliverable("this chat takes no files")
        return PostDelivered(post=row.id, version=row.version, messages=(receipt.message,), link=receipt.link)

    def _draw(self, channel: str, row: PostRow) -> Post:
        view: View
        # A live note first goes out as it was queued, since a platform may find it again only by its words.
        if row.note is not None and (row.live is None or row.message is None):
            view = row.note
        else:
            view = self._db.features.views[row.live or ""](self._db, row.subject or 0)
        if isinstance(view, Note):
            text, parts = resolve_links(self._db, row.nest, view.text), resolve_parts(self._db, row.nest, view.parts)
            view = view.model_copy(update={"text": text, "parts": parts})
        thread = self._db.first(Thread, "where id = ?", row.thread)
        return Post(
            key=f"{int(row.at):x}-{row.id:x}",  # the time keeps it apart from the keys of an earlier database
            channel=channel,
            thread=thread.message if thread else None,
            topic=thread.topic if thread else "",
            speaker=self._persona(self._db, row.speaker),
            view=view,
            queued_at=row.at,
            ping=row.ping,
        )
