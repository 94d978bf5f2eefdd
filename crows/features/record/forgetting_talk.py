"""Forget a nest's conversations, with their files and what was read of its channel, and leave its lists."""

from collections.abc import Iterator

from crows.agent.approvals.approval import void_where
from crows.agent.tools.actions import Action, UseOfTool, WaitingCall
from crows.agent.tools.attachments import Attached
from crows.chat.audit.judging import JudgeThread
from crows.chat.talk.hosting import ReviewCall
from crows.chat.talk.turn import TalkTurn
from crows.domain.items.trail import Step
from crows.domain.nests.nest import Nest
from crows.domain.nests.threads import ReadBack
from crows.engine.checkpoint import write_checkpoint
from crows.engine.db import Stored
from crows.engine.loop import Loop
from crows.engine.rows import PostRow, of_kind
from crows.engine.tx import Db, Tx
from crows.features.record import erasing
from crows.features.record.events import ForgetTalkAsked, TalkErased, TalkForgotten
from crows.features.record.references import FORGOTTEN, first_stored_in, kept_texts, texts_of

_NEST_BY_FIELD = {
    "nest": "nest",
    "thread": "(select nest from threads where threads.id = thread)",
    "talk": "(select nest from talks where talks.id = talk)",
}
_DELETED = (Attached, ReadBack, Step, WaitingCall)


def _in_threads(nest: int) -> str:
    return f"thread in (select id from threads where nest = {nest} and list is null)"


def _conversation(db: Db, nests: str) -> Iterator[tuple[type[Stored], str]]:
    """The rows that belong to no list, in the nests that meet this condition."""
    for row, todo in db.features.erasable.items():
        if nest := next((sql for field, sql in _NEST_BY_FIELD.items() if field in row.model_fields), None):
            yield row, f"{todo} is null and {nest} {nests}"


def _texts_in_conversation(db: Db, nests: str) -> set[int]:
    return set[int]().union(*(texts_of(db, row, condition) for row, condition in _conversation(db, nests)))


def end_talk(tx: Tx, event: ForgetTalkAsked) -> None:
    threads = _in_threads(event.nest)
    if tx.first(Nest, "where id = ?", event.nest) is None:
        tx.reply(f"There is no nest {event.nest}.")
    elif tx.open_jobs(f"{threads} and {of_kind(UseOfTool)} and state = 'begun'"):
        tx.reply("An approved action there has no outcome yet. Let crows run for a moment, and try again.")
    else:
        tx.record(TalkForgotten(nest=event.nest))
        asked = f"nest = ? and action in (select id from actions where {threads})"
        void_where(tx, asked, event.nest, "its conversation was forgotten")
        _silence(tx, event.nest)


def _silence(tx: Tx, nest: int) -> None:
    threads = _in_threads(nest)
    tx.drop_jobs(f"{threads} and {of_kind(TalkTurn, ReviewCall, JudgeThread, UseOfTool)}")
    erasing.settle_threads(tx, threads)
    unsent = "message is null and live is null"
    tx.execute(f"update posts set state = 'dropped' where {dict(_conversation(tx, f'= {nest}'))[PostRow]} and {unsent}")
    landings = "select id from landings where nest = ? and list is null"
    tx.execute(f"delete from deadlines where kind = 'landing' and subject in ({landings})", nest)


def _steps(db: Db, nest: Nest) -> list[int]:
    """The steps in a nest that concern no list that is kept. A gesture that got only a reply touches nothing."""
    here = "json_extract(data, '$.place.platform') = ?2 and json_extract(data, '$.place.channel') = ?3"
    return db.column(
        f"""select seq from touches where nest = ?1 and list = 0 union select seq from events where {here}
        except select seq from touches where list != 0 and list not in {FORGOTTEN}""",
        *(nest.id, nest.platform, nest.channel),
    )


class _Blanking(Db):
    """Reads rows with every text erased."""

    def recall(self, number: int) -> str:
        return erasing.ERASED if number else ""


def erase_talk(tx: Tx, event: TalkErased) -> None:
    """Erase a nest's conversations. It records no fact, so its checkpoint stands at the end of its step."""
    nest = tx.get(Nest, event.nest)
    _silence(tx, nest.id)  # somebody may have spoken since
    own = first_stored_in(tx, _steps(tx, nest)) | _texts_in_conversation(tx, f"= {nest.id}")
    erasing.erase_texts(tx, own - kept_texts(tx) - _texts_in_conversation(tx, f"!= {nest.id}"))
    rows = dict(_conversation(tx, f"= {nest.id}"))
    erasing.erase_uploads(tx, rows[PostRow])
    tx.execute(f"update actions set files = '[]' where {rows[Action]}")
    tx.execute("update threads set summary = 0, summed_to = 0 where nest = ? and list is null", nest.id)
    for gone in _DELETED:
        tx.execute(f"delete from {gone.table} where {rows.pop(gone)}")
    # A text that something else holds too has stayed. These rows must neither show it, nor keep it from a later forget.
    for row, condition in rows.items():
        for blank in _Blanking(tx.connection, tx.features).all(row, f"where {condition}"):
            tx.update(blank, **{name: value for name, value in blank if name != "id"})
    write_checkpoint(tx)


async def forget_talk(loop: Loop, nest: int) -> None:
    await erasing.end_work(loop, ForgetTalkAsked(nest=nest))
    attached = loop.db.all(Attached, f"where list is null and {_in_threads(nest)}")
    with erasing.deleting():  # the first release kept a copy of each attachment in the folder
        erasing.delete_files(loop, nest, _in_threads(nest), lambda folder: [folder / one.path for one in attached])
    await erasing.erase(loop, TalkErased(nest=nest))
