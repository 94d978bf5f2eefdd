"""Rules of the product, each broken in memory, to show that the simulation notices."""

from unittest import mock

from crows.agent.host import Run
from crows.app import REGISTRY
from crows.chat.talk.hosting import TalkHost
from crows.engine.outbox import Outbox
from crows.engine.runner import Runner
from crows.engine.tx import Tx
from crows.features.reminders import reminder
from crows.murders import resting
from crows.murders.acting import ItemHost
from crows.murders.briefs import ReviewTurn
from tests.simulation.running import run_seed


def _wrap(owner, name):
    """Make a break out of a function that gets the real one, and then its arguments."""

    def decorate(broken):
        def patch():
            real = getattr(owner, name)
            return mock.patch.object(owner, name, lambda *given, **named: broken(real, *given, **named))

        return patch

    return decorate


@_wrap(ItemHost, "queue")
def _skip_review(real, host, tx, brief, **options):
    if isinstance(brief, ReviewTurn) and brief.action is None:
        tx.update(host.row, unreviewed=False)
        resting.finish(tx, host.row)
    else:
        real(host, tx, brief, **options)


@_wrap(Runner, "_work")
async def _rerun_begun_job(real, runner, job):
    await real(runner, job.model_copy(update={"state": "queued"}))


@_wrap(Outbox, "_upload")
async def _upload_without_looking(real, outbox, adapter, post, row, file):
    outbox._unsure.discard(row.id)
    return await real(outbox, adapter, post, row, file)


@_wrap(TalkHost, "gate")
def _mail_with_no_card(real, host, tx, call):
    return Run()


def _end_talk(host, tx, action):
    tx.execute("update debts set state = 'kept' where thread = ?", host.row.thread)


@_wrap(reminder, "end")
def _fire_reminder_again(real, tx, one):
    if tx.now < one.at + 1000:
        tx.set_deadline("reminder", one.id, one.at + 1000)
    else:
        real(tx, one)


@_wrap(Tx, "set_deadline")
def _fire_reminder_early(real, tx, kind, subject, at):
    real(tx, kind, subject, at - 300 * (kind == "reminder"))


def _lose_missed_reminder():
    def fire(tx, subject):
        one = tx.get(reminder.Reminder, subject)
        if one.at < tx.value("select at from events where seq = (select seq from setup)"):
            reminder.end(tx, one)
        else:
            reminder.fire(tx, subject)

    return mock.patch.dict(REGISTRY.deadlines, reminder=fire)


BREAKS = {
    "A result is not reviewed": _skip_review,
    "A result's failed checks are ignored": lambda: mock.patch.object(resting, "tell_failures", lambda measures: ""),
    "An outward job runs again after a crash": _rerun_begun_job,
    "A talk's mail needs no card": _mail_with_no_card,
    "A mail does not wait for a missed stop": lambda: mock.patch("crows.app.find_behind", lambda db, channels: []),
    "A talk does not go on after its tool": lambda: mock.patch.object(TalkHost, "resume", _end_talk),
    "An upload is sent again without looking": _upload_without_looking,
    "A result's files are not uploaded": lambda: mock.patch.object(resting, "post_files", lambda *_, **__: None),
    "A reminder fires twice": _fire_reminder_again,
    "A reminder fires early": _fire_reminder_early,
    "A reminder that fell due in downtime is dropped": _lose_missed_reminder,
    "A tick leaves the item's work running": lambda: mock.patch("crows.murders.ticking.set_down", lambda *_: True),
    "An addition joins twice": lambda: mock.patch("crows.lists.growing._plain", lambda task: object()),
}


def first_failure(breaking, seeds):
    """The first seed that fails while a rule is broken, and how."""
    with breaking():
        failures = (failure for seed in seeds for failure in run_seed(seed).failures.items())
        return next(failures, (None, ""))
