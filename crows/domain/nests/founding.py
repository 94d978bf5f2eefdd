"""New nests: the welcome, and channels that the flock is asked to make."""

from collections.abc import Mapping
from typing import ClassVar, cast

from crows.domain.flock import roster
from crows.domain.nests.nest import Nest, ensure_nest, find_nest
from crows.domain.nests.speech import announce
from crows.engine.rows import Brief, Job, Lane
from crows.engine.runner import JobError
from crows.engine.tx import Db, Tx
from crows.events.loop import JobFailed
from crows.events.people import Commanded, Handed, Invited, Person, Place
from crows.events.text import Text
from crows.events.views import Button, Part, Reply
from crows.events.work import ChannelMade
from crows.port import Adapter, Platform, TryLater, Undeliverable

_READS = "When you call on us, we read that thread or channel, which goes to the model's provider."
ON_READING = f"{_READS} An owner can say `nest reading off`."
_HOW = Button(label="How it works", action="help")


def command_for_a_list(platform: str) -> str:
    """What hands over a list. A Discord command that has subcommands cannot be used bare."""
    return "/crows add" if platform == "discord" else "/crows"


def _welcome(db: Db, nest: Nest) -> str:
    host = roster.first(db, "assistant").name
    return (
        f"Hello! I'm {host}, and this channel is now a nest for a flock of AI crows.\n"
        f"Give us a to-do list with `{command_for_a_list(nest.platform)}`. We ask before we send anything.\n{_READS}"
    )


def welcome_channel(tx: Tx, event: Invited) -> None:
    if find_nest(tx, event.place) is None and not event.person.guest:
        nest = ensure_nest(tx, event.place, event.person)
        announce(tx, nest.id, _welcome(tx, nest), [_HOW])


def welcome_person(tx: Tx, event: Commanded | Handed) -> None:
    """Make the nest at a first use, and welcome the person privately, since the channel is about to see a board."""
    if find_nest(tx, event.place) is None and not (event.place.direct or event.person.guest or event.barred):
        tx.reply(Reply([Part(text=_welcome(tx, ensure_nest(tx, event.place, event.person)), buttons=(_HOW,))]))


class NewChannel(Brief, kind="NewChannel"):
    lane: ClassVar[Lane] = "tool"

    name: str
    beside: Place
    person: Person
    thread: int | None
    crew: tuple[str, ...] = ()
    """Its workers, if not the whole flock."""
    task: Text = ""


async def make_channel(adapters: Mapping[str, Adapter], job: Job, brief: NewChannel) -> ChannelMade:
    try:
        platform = cast(Platform, adapters[brief.beside.platform])
        return ChannelMade(job=job.id, place=await platform.create_channel(brief.name, brief.beside, brief.person))
    except Undeliverable as error:
        raise JobError("fault", str(error)) from None
    except TryLater as error:
        raise JobError("unknown", str(error)) from None


def move_in(tx: Tx, event: ChannelMade) -> None:
    job = tx.get(Job, event.job)
    brief = tx.brief(job, NewChannel)
    nest = ensure_nest(tx, event.place, brief.person)
    if brief.crew:
        tx.update(nest, absent=[crow.name for crow in roster.with_role(tx, "worker") if crow.name not in brief.crew])
    announce(tx, nest.id, _welcome(tx, nest) + (f"\n\nThis nest is for: {brief.task}" if brief.task else ""), [_HOW])
    announce(tx, job.nest, f"The new nest #{event.place.name} is ready, {brief.person.name}.", thread=brief.thread)


def explain_no_channel(tx: Tx, event: JobFailed) -> None:
    job = tx.get(Job, event.job)
    brief = tx.brief(job, NewChannel)
    how = "may or may not have been made" if event.cause == "unknown" else "is not ready"
    announce(tx, job.nest, f"#{brief.name} {how}: {event.reason}", thread=brief.thread)
