"""Events of the account on X. None holds a stranger's words."""

from typing import Literal

from crows.events.event import Value
from crows.events.loop import Outcome
from crows.events.room import Draft
from crows.port import Feed as Feed  # offered here, under `crows.events.public`
from crows.port import Metrics


class Sighting(Value):
    """A post, without its words."""

    post: str
    origin: str
    author: str
    handle: str
    kind: Literal["words", "noise", "opt_out"]
    """What kind of post it is, as far as code alone can tell."""


class FeedRead(Outcome, type="feed_read"):
    """A page of mentions, or of the timeline, was read."""

    sightings: tuple[Sighting, ...]
    cursor: str
    more: bool
    rest_until: float


class AccountThrottled(Outcome, type="account_throttled"):
    """X did not carry a request out, for a rate limit or for want of a connection."""

    reason: str
    until: float


class Sifted(Outcome, type="sifted"):
    """The classifier read a stranger's post."""

    kind: Literal["answerable", "leave", "noise"]


class Considered(Outcome, type="considered"):
    """The crow may have drafted something on a stranger's post."""

    drafts: tuple[Draft, ...] = ()


class PostedInPublic(Outcome, type="posted_in_public"):
    """A post is on X. With no id, one of unknown fate was looked for and not found."""

    id: str
    link: str = ""


class PostMeasured(Outcome, type="post_measured"):
    """A post's metrics were read, unless it was deleted."""

    metrics: Metrics | None
