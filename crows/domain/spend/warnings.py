"""Warn each owner in their own DM, once a day when the shared cap nears and once when it is reached."""

from collections.abc import Mapping
from typing import ClassVar, cast

from crows.clock import Clock
from crows.domain.nests.naming import describe_place
from crows.domain.nests.nest import TERMINAL, Nest, ensure_nest
from crows.domain.nests.speech import announce
from crows.domain.spend.ledger import day_of, find_cap_reached, shared_cap, spenders_today, usage_today
from crows.engine.rows import Brief, Job, Lane
from crows.engine.runner import JobError
from crows.engine.tx import Db, Tx
from crows.events.loop import JobFailed
from crows.events.people import Person
from crows.events.views import Button
from crows.events.work import DirectOpened
from crows.port import Adapter, OpensDirect, TryLater, Undeliverable
from crows.wording import short_date

_SECONDS_BETWEEN_TRIES = (2, 10)


class OpenDirect(Brief, kind="OpenDirect"):
    """Open the DM of an owner who has a warning due, and has never written to the flock in private."""

    lane: ClassVar[Lane] = "tool"

    platform: str
    user: str
    warned: int
    """The nest whose call set the warning off, and which has a notice of its own."""


def is_news(tx: Tx, about: str) -> bool:
    """Whether this warning has not been given today. From here on it counts as given."""
    day = day_of(tx.now)
    if tx.rows("select 1 from warnings where day = ? and about = ?", day, about):
        return False
    tx.execute("delete from warnings where day < ?", day)
    tx.execute("insert into warnings values (?, ?)", day, about)
    return True


def warn_owners(tx: Tx, spending: Nest) -> bool:
    """Give any warning that is due, and say whether there was one."""
    stage = _find_stage(tx)
    owners = [owner for owner in tx.settings.owners if stage and is_news(tx, f"{owner} {stage}")]
    for owner in owners:
        platform, _, user = owner.partition(":")
        brief = OpenDirect(platform=platform, user=user, warned=spending.id)
        direct = next((nest for nest in _nests_used(tx, brief) if find_direct_owner(tx, nest) == user), None)
        if direct is None:
            # A job runs in the process that serves its nest's platform.
            beside = tx.value("select min(id) from nests where platform = ? and parked = 0", platform)
            tx.queue(brief, beside or spending.id, rank=0)
        elif direct.parked:
            _warn_in_public(tx, brief)
        else:
            _warn(tx, direct, private=True)
    return bool(owners)


def find_direct_owner(db: Db, nest: Nest) -> str | None:
    """The id of the owner whose DM this is."""
    if not nest.direct or nest.platform == TERMINAL:
        return None
    people = db.column("select person from presence where nest = ? limit 2", nest.id)
    return people[0] if len(people) == 1 and f"{nest.platform}:{people[0]}" in db.settings.owners else None


async def open_direct(adapters: Mapping[str, Adapter], clock: Clock, job: Job, brief: OpenDirect) -> DirectOpened:
    adapter, pauses = cast(OpensDirect, adapters.get(brief.platform)), list(_SECONDS_BETWEEN_TRIES)
    if not hasattr(adapter, "open_direct"):
        raise JobError("fault", f"No DM can be opened on {brief.platform}.")
    while True:
        try:
            return DirectOpened(job=job.id, place=await adapter.open_direct(brief.user))
        except (TryLater, Undeliverable) as error:
            if isinstance(error, Undeliverable) or not pauses:
                raise JobError("fault", str(error)) from None
            await clock.sleep(max(pauses.pop(0), error.after or 0))


def warn_in_new_direct(tx: Tx, event: DirectOpened) -> None:
    owner = Person(id=tx.brief(event.job, OpenDirect).user, name="")
    _warn(tx, ensure_nest(tx, event.place, owner), private=True)


def warn_without_direct(tx: Tx, event: JobFailed) -> None:
    _warn_in_public(tx, tx.brief(event.job, OpenDirect))


def _warn_in_public(tx: Tx, brief: OpenDirect) -> None:
    """Warn an owner whom no DM reaches in the nest that they used last, unless that nest has had a notice."""
    nest = next((nest for nest in _nests_used(tx, brief) if not nest.parked), None)
    if nest is not None and nest.id != brief.warned and is_news(tx, f"N{nest.id} {_find_stage(tx)}"):
        _warn(tx, nest, private=False)


def _nests_used(db: Db, brief: OpenDirect) -> list[Nest]:
    """The nests that the owner has used, the latest first, and of two as late the one that has a notice."""
    sql = """select nest from nests cross join presence on nest = id
        where platform = ? and person = ? order by presence.at desc, nest != ?, nest"""
    return [db.get(Nest, nest) for nest in db.column(sql, brief.platform, brief.user, brief.warned)]


def _find_stage(tx: Tx) -> str | None:
    if find_cap_reached(tx, tx.now):
        return "reached"
    return "near" if shared_cap(tx, tx.now).share(usage_today(tx, tx.now)) >= tx.settings.spend.warn_at else None


def _warn(tx: Tx, nest: Nest, *, private: bool) -> None:
    if (stage := _find_stage(tx)) is None:  # midnight or an extension came first
        return
    cap, day = shared_cap(tx, tx.now), short_date(tx.now)  # dated, since a post can wait for its platform
    if stage == "near":
        share = cap.share(usage_today(tx, tx.now))
        lines, buttons = [f"For owners: {share:.0%} of the shared cap for {day} ({cap}) is spent."], []
    else:
        lines = [f"For owners: the shared cap for {day} ({cap}) is spent. Every nest waits for midnight UTC."]
        buttons = [Button(label="Extend", action="extend", style="primary")]
    for top, spent in spenders_today(tx, tx.now)[:1]:
        lines.append(f"{describe_place(tx, tx.get(Nest, top), private=private)} spent most: {spent}.")
        lines.append(f"`nest cap N{top} AMOUNT` caps that nest, and `nest cap all` shows every nest.")
    announce(tx, nest.id, " ".join(lines), buttons)
