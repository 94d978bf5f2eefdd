"""What tuning adds to crows."""

from typing import Any

from crows.agent.approvals.approval import Proposal
from crows.agent.roost.memory import MemoryKind
from crows.chat.command import Command
from crows.chat.grammar import NUMBER
from crows.domain.flock import roster
from crows.engine.feature import BY_THREAD, NEVER, Feature, JobKind
from crows.engine.loop import Loop
from crows.events.loop import ModelCalled, Started
from crows.events.room import FlockSaved
from crows.events.work import ApprovalClosed, NestStopped
from crows.features.record.events import ListForgotten
from crows.features.tuning import cases, events, promotion, runs
from crows.features.tuning.bank import Score, Variant
from crows.features.tuning.command import run_tune
from crows.port import Menu


async def _change_cases(loop: Loop, asked: dict[str, Any]) -> str | None:
    return await loop.submit(events.CasesAdded(**asked) if "cases" in asked else events.CasesCleared(**asked))


_LEARNED_FROM = "select list from scores join lists on lists.id = list where lists.state = 'forgotten' and scores.run"

TUNING = Feature(
    "tuning",
    rules={
        events.CasesAdded: [cases.add_cases],
        events.CasesCleared: [cases.clear_cases],
        events.VariantMade: [runs.keep_variant],
        events.CaseScored: [runs.keep_score],
        events.Tuned: [runs.conclude],
        Started: [runs.stop_runs, promotion.withdraw_outdated],
        ModelCalled: [runs.count_spend],
        FlockSaved: [promotion.withdraw_outdated],
        ApprovalClosed: [promotion.follow_rejection],
        NestStopped: [runs.stop_runs],
        ListForgotten: [runs.stop_runs, promotion.withdraw_forgotten],
    },
    jobs=[JobKind(runs.Tune, runs.tune, runs.report_failure)],
    views={"tuning": runs.draw_run},
    requests={"crow": _change_cases},
    commands=[
        Command(
            "tune",
            run_tune,
            takes=rf"(?:(?:start|cancel|trial) {NUMBER}|(?:end )?@?[\w-]+(?: budget {NUMBER})?)?",
            extra=True,
            menu=Menu("Improve a crow from its own record (owners)", "crow", "Such as: Quill"),
            suggest=lambda db, nest: [crow.name for crow in roster.with_role(db, "worker")],
        )
    ],
    erasable={
        Score: f"coalesce(list, {NEVER})",
        cases.Added: NEVER,
        Variant: f"coalesce(({_LEARNED_FROM} = variants.run), {NEVER})",
        Proposal: f"coalesce({BY_THREAD}, ({_LEARNED_FROM} in (select id from runs where proposal = proposals.id)), 0)",
    },
    hooks=[MemoryKind("note", "Notes from tuning")],
)
