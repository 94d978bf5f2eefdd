"""Who oversees the account, what it heard and posted, and what it has used today."""

from typing import ClassVar, Literal

from crows.domain.nests.speech import announce
from crows.domain.spend.ledger import day_of
from crows.engine.db import Stored
from crows.engine.rows import Brief, Lane
from crows.engine.tx import Db, Tx
from crows.events.people import Person
from crows.events.text import Text
from crows.port import Feed, Metrics

POST_TO_X = "post_to_x"
LEAST_READS = 5
"""The fewest posts that one read can ask for. X gives no smaller page."""


class Oversight(Stored):
    """The one nest and owner that oversee the account. Without it nothing is read, and only list items are posted."""

    table = "oversight"
    json_columns = ("owner", "cursors")

    nest: int
    owner: Person
    since: float
    cursors: dict[Feed, str]
    paging: bool = False
    """Whether pages are unread. One may hold an opt-out, so no grant holds, and drafting waits while reads are left."""
    told: str = ""
    """The day, and each kind of trouble that the nest was told of on it."""


class Heard(Stored):
    """A stranger's post. Its words are elsewhere, outside the log."""

    table = "heard"

    post: str
    origin: str
    author: str
    handle: str
    feed: Feed
    nest: int
    at: float
    state: Literal["new", "asked", "over"] = "new"
    sifted: bool = False
    """The classifier has read it."""
    not_before: float = 0
    """When to try it again. Set where the model failed on it, so that the others go ahead."""
    feedback: Text = ""
    """Why a person rejected the last draft."""
    proposal: int | None = None
    forgotten: bool = False


class OwnPost(Stored):
    """A post of the account's own, from its approval onwards."""

    table = "public_posts"
    json_columns = ("metrics",)

    nest: int
    list: int | None = None
    item: int | None = None
    heard: int | None = None
    text: Text
    at: float
    day: str
    state: Literal["sending", "seeking", "posted", "unsent", "unknown"] = "sending"
    post: str = ""
    looks: int = 0
    metrics: Metrics | None = None


class AccountJob(Brief):
    lane: ClassVar[Lane] = "tool"


class ReadFeed(AccountJob, kind="ReadFeed"):
    feed: Feed
    cursor: str
    since: float
    most: int


def oversight(db: Db) -> Oversight | None:
    return db.first(Oversight, "")


def speaker(db: Db) -> str:
    """The crow that runs the account. Empty where none is set up."""
    tool = db.setup.started.tools.get(POST_TO_X)
    return tool.crow if tool else ""


def count_use(tx: Tx, *, reads: int = 0, drafts: int = 0) -> None:
    more = "reads = reads + excluded.reads, drafts = drafts + excluded.drafts"
    tx.execute(
        f"insert into public_days values (?, ?, ?) on conflict do update set {more}", day_of(tx.now), reads, drafts
    )


def used_today(db: Db, now: float, what: Literal["reads", "drafts", "posts"]) -> int:
    posts = "select count(*) from public_posts where day = ? and state != 'unsent'"
    return int(
        db.value(posts if what == "posts" else f"select {what} from public_days where day = ?", day_of(now)) or 0
    )


def left_today(db: Db, now: float, what: Literal["reads", "drafts", "posts"]) -> int:
    return max(0, int(getattr(db.settings.public, f"daily_{what}")) - used_today(db, now, what))


def has_opted_out(db: Db, heard: Heard) -> bool:
    return bool(db.rows("select 1 from opt_outs where who in (?, ?)", heard.author, f"@{heard.handle.lower()}"))


def tell_once(tx: Tx, trouble: str) -> None:
    """Tell the overseeing nest of a trouble, once a day for each kind, however often it comes round."""
    if (overseer := oversight(tx)) is None:
        return
    day, *known = overseer.told.split("\n")
    known, kind = known if day == day_of(tx.now) else [], "".join(filter(str.isalpha, trouble))[:40]
    if kind not in known:
        tx.update(overseer, told="\n".join([day_of(tx.now), *known, kind]))
        announce(tx, overseer.nest, trouble, rank=1)
