"""After a restore: every yes from before it is void, and what may have been done since is asked about as such."""

from crows.agent.approvals.approval import Approval, ask_again, can_ask_again, void_where
from crows.agent.approvals.doubts import RESTORED, doubt, is_doubted, is_read_again, may_be_read_again, message_of_step
from crows.agent.host import host_of, row_of
from crows.agent.tools.actions import Action
from crows.domain.items.item import ACTIVE, Item, enter
from crows.domain.nests.founding import NewChannel
from crows.domain.nests.nest import Nest, is_stopped
from crows.domain.nests.speech import announce
from crows.engine.marks import forget_copy
from crows.engine.rows import Job, of_kind
from crows.engine.tx import OPEN, Tx
from crows.events.loop import JobFailed
from crows.events.operation import Restored
from crows.events.people import Said
from crows.events.room import Answered
from crows.events.work import NestChanged
from crows.murders.claim import release
from crows.wording import join, short_moment

_CONCERNED = f"""
    where standing != '[]' or id in (
        select nest from approvals where verdict = 'pending' union select nest from jobs where {OPEN} and once
        union select nest from items where state in {ACTIVE}
    ) order by id"""


def begin_anew(tx: Tx, event: Restored) -> None:
    forget_copy(tx)
    tx.execute("insert into restores values (null, ?, ?, ?)", tx.now, event.as_of, event.first_card)
    tx.execute("delete from doubts where kind in ('told', 'posts')")
    doubt(tx, "posts", tx.value("select coalesce(max(id), 0) from posts"))
    for kind in ("list", "thread", "proposal"):
        tx.execute(f"insert or ignore into doubts select '{kind}', id from {kind}s")
    for nest in tx.all(Nest, _CONCERNED):
        tell_nest(tx, nest)
    tx.execute("update nests set standing = '[]'")
    pending = tx.all(Approval, "where verdict = 'pending' order by id")
    _take_back_approved(tx)
    for approval in pending:
        _ask_afresh(tx, approval)


def tell_nest(tx: Tx, nest: Nest) -> None:
    """Tell a nest of the last restore, unless it knows."""
    if not doubt(tx, "told", nest.id):
        return
    as_of = tx.value("select as_of from restores order by id desc limit 1")
    text = (
        f"{RESTORED} of {short_moment(as_of)}, so I do not know what was "
        "done here after that. Earlier cards and approvals no longer count, and nothing goes out without a fresh yes."
    )
    announce(tx, nest.id, f"{text} {_describe_grants(nest)}".strip())


def _describe_grants(nest: Nest) -> str:
    commands = [f"`nest grant {tool} to {crow}`" for crow, _, tool in (one.rpartition(" ") for one in nest.standing)]
    return f"Standing grants have ended too. An owner can give them again: {join(commands)}." if commands else ""


def _take_back_approved(tx: Tx) -> None:
    """What was about to act has most likely acted since. It ends as a crash in the middle of it would end it."""
    acting = f"select item from jobs where {OPEN} and once and item is not null"
    waiting = f"where id in (select item from actions where state = 'approved') and id not in ({acting}) order by id"
    for item in tx.all(Item, waiting):
        _queue_again(tx, item)
    for job in tx.open_jobs("once order by id"):
        _end_in_doubt(tx, job, f"{RESTORED} while this was under way")


def _end_in_doubt(tx: Tx, job: Job, reason: str) -> None:
    tx.update(job, state="finished")
    tx.unruled.append(JobFailed(job=job.id, cause="unknown", reason=reason))


def _queue_again(tx: Tx, item: Item) -> None:
    if release(tx, item, RESTORED) and item.state in ACTIVE:
        enter(tx, item, "queued")


def _ask_afresh(tx: Tx, approval: Approval) -> None:
    void_where(tx, "id = ?", approval.id, RESTORED)
    if approval.item:
        _queue_again(tx, tx.get(Item, approval.item))
    elif approval.action:
        host_of(tx, row_of(tx, tx.get(Action, approval.action))).proceed(tx)
    elif can_ask_again(tx, approval) and not is_stopped(tx, approval.nest):  # a resume asks again
        ask_again(tx, approval)


def doubt_old_message(tx: Tx, event: Said) -> None:
    """Catching up reads the lost time's messages again. Whatever one of them sets going may have been done."""
    if not (tx.touched and is_read_again(tx, event.message)):  # a mere remark must still leave no trace
        return
    for nest in _doubt_touched(tx):
        tell_nest(tx, tx.get(Nest, nest))
        in_nest = "select thread from lines join threads on threads.id = thread where nest = ? and lines.message = ?"
        for thread in tx.column(in_nest, nest, event.message):
            doubt(tx, "thread", thread)
        # `nest new` acts with no card, and Discord would make a second channel of the same name.
        for job in tx.open_jobs(f"nest = ? and state = 'queued' and {of_kind(NewChannel)}", nest):
            if tx.brief(job, NewChannel).name in event.text.lower():
                _end_in_doubt(tx, job, f"That was said before {RESTORED}. Say it again if the channel is missing.")


def doubt_errand(tx: Tx, event: Answered) -> None:
    """A crow may make or change a list in answer to such a message."""
    if is_doubted(tx, "thread", tx.get(Job, event.job).thread):
        _doubt_touched(tx)


def _doubt_touched(tx: Tx) -> list[int]:
    for todo in sorted(todo for _, todo in tx.touched if todo):
        doubt(tx, "list", todo)
    return sorted({nest for nest, _ in tx.touched})


def refuse_old_grant(tx: Tx, event: NestChanged) -> None:
    """A standing grant is a yes, so one that is read again from before the restore does not come back."""
    nest, message = tx.get(Nest, event.nest), message_of_step(tx)
    if nest.standing and (is_read_again(tx, message) or may_be_read_again(tx, nest.platform, message)):
        announce(tx, nest.id, f"That may have been said before {RESTORED}. {_describe_grants(nest)}")
        tx.update(nest, standing=())
