"""Where a gesture stands among the flock's threads and posts."""

from dataclasses import dataclass

from crows.domain.nests.nest import Nest, find_nest
from crows.domain.nests.threads import find_post, find_thread
from crows.engine.rows import PostRow, Thread
from crows.engine.tx import Db
from crows.events.people import Gesture, Said


@dataclass(frozen=True)
class Surroundings:
    nest: Nest | None = None
    thread: Thread | None = None
    quoted: PostRow | None = None
    list: int | None = None

    @classmethod
    def of(cls, db: Db, gesture: Gesture) -> "Surroundings":
        nest = find_nest(db, gesture.place)
        if nest is None:
            return cls()
        thread, root = find_thread(db, nest, gesture.place.thread), find_post(db, nest, gesture.place.thread)
        quoted = find_post(db, nest, gesture.reply_to) if isinstance(gesture, Said) else None
        if quoted is None and thread is None:
            quoted = root  # opening a thread under a post is how Slack replies to it
        return cls(
            nest, thread, quoted, next((near.list for near in (quoted, thread, root) if near and near.list), None)
        )

    @property
    def among_crows(self) -> bool:
        return self.thread is not None or self.quoted is not None
