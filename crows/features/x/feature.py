"""What the account on X adds to crows."""

from functools import partial

from crows.agent.approvals.approval import ProposalKind
from crows.agent.approvals.wishes import Wish
from crows.agent.roost.memory import MemoryKind
from crows.agent.tool_loop import Guard
from crows.agent.tools.toolbox import Toolset
from crows.chat.command import Command
from crows.chat.grammar import NUMBER
from crows.engine.feature import NEVER, Feature, JobKind
from crows.engine.step import tell_job_kind
from crows.events.operation import ClockSetBack, Restored
from crows.events.work import NestResumed, NestStopped
from crows.features.x import answering, considering, events, jobs, lessons, posting, reading, recovering
from crows.features.x.command import run_x
from crows.features.x.jobs import with_account
from crows.features.x.rows import POST_TO_X, Heard, OwnPost, ReadFeed
from crows.features.x.tool import set_up_tool
from crows.port import Menu

X = Feature(
    "x",
    rules={
        events.FeedRead: [reading.take_page],
        events.AccountThrottled: [tell_job_kind],
        events.Sifted: [answering.take_sifting],
        events.Considered: [answering.take_drafts],
        events.PostedInPublic: [posting.take_post],
        events.PostMeasured: [lessons.take_metrics],
        NestStopped: [posting.halt],
        NestResumed: [reading.catch_up, answering.consider_next],
        Restored: [recovering.doubt_all],
        ClockSetBack: [recovering.rewind],
    },
    jobs=[
        JobKind(ReadFeed, with_account(jobs.read), reading.follow_failure),
        JobKind(answering.Sift, with_account(considering.sift), answering.follow_failure),
        JobKind(answering.Consider, with_account(considering.consider), answering.follow_failure),
        JobKind(posting.SendPost, with_account(jobs.send), posting.follow_failure),
        JobKind(posting.SeekPost, with_account(jobs.seek), posting.follow_failure),
        JobKind(lessons.MeasurePost, with_account(jobs.measure)),
    ],
    deadlines={
        "mentions": partial(reading.read_when_due, "mentions"),
        "timeline": partial(reading.read_when_due, "timeline"),
        "strangers": reading.forget_strangers,
        "x-post": posting.try_again,
        "x-measure": lessons.measure_when_due,
    },
    commands=[
        Command(
            "x",
            run_x,
            takes=rf"(?:here|on|off|again a{NUMBER}|opt(?:out|in)(?: \S+)?)?",
            extra=True,
            menu=Menu("Show or oversee the account on X", "what", "here, off, or: optout NAME"),
            suggest=lambda db, nest: ["here", "off"],
            is_meant=lambda to: to.to_flock,
        )
    ],
    tools=[Toolset("X", (), set_up_tool), Guard(POST_TO_X, posting.guard)],
    proposals=[ProposalKind(answering.Consider, answering.follow_verdict, answering.add_post_to_card)],
    erasable={OwnPost: f"coalesce(list, {NEVER})", Heard: NEVER},
    hooks=[
        MemoryKind("public", "Lessons from X", stays="came of a stranger's post on X"),
        Wish(POST_TO_X, "publish a post on X"),
    ],
)
