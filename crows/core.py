"""The core, declared as any feature is: which rules each event runs, in order, and its jobs, deadlines and views."""

from crows.agent import handing_back, tool_loop
from crows.agent.approvals import approval, card, choice
from crows.agent.roost import distilling, feedback
from crows.agent.roost.memory import Memory, MemoryKind
from crows.agent.tools.actions import Action, UseOfTool, WaitingCall
from crows.agent.tools.attachments import Attached
from crows.chat import commands, errands, gestures, obeying, retracting, reviving, router
from crows.chat.audit import heartbeat, judging
from crows.chat.talk import banter, conversing, debts, hosting, reading, reviewing, speaking, turn
from crows.domain import rewinding
from crows.domain.flock import roster
from crows.domain.items import posts
from crows.domain.items.item import Item, TodoList
from crows.domain.items.trail import Step
from crows.domain.nests import founding, waiting
from crows.domain.nests.nest import Nest
from crows.domain.nests.talks import Talk
from crows.domain.nests.threads import Line, ReadBack
from crows.domain.spend import cap, ledger, parking, stop, warnings
from crows.engine.feature import BY_ITEM, BY_THREAD, NEVER, Feature, JobKind
from crows.engine.rows import PostRow, Thread
from crows.engine.step import meet_deadline, tell_job_kind
from crows.events import loop, operation, people, room, work
from crows.lists import board, report, standing, triage, triage_turn
from crows.lists.picking import events as picked
from crows.lists.picking import preview, progress
from crows.lists.picking import turn as picking
from crows.murders import (
    acting,
    briefs,
    drawing,
    failures,
    forming,
    probing,
    restoring,
    review,
    review_turn,
    schedule,
    waking,
    work_turn,
)
from crows.murders import work as moves

CORE = Feature(
    "core",
    rules={
        people.Said: [reviving.try_channel, router.hear_message, restoring.doubt_old_message],
        people.Commanded: [founding.welcome_person, reviving.try_channel, gestures.hear_command],
        people.Handed: [founding.welcome_person, reviving.try_channel, gestures.hear_list],
        people.Pressed: [reviving.try_channel, gestures.hear_press],
        people.Retracted: [retracting.hear_retraction],
        people.Reacted: [gestures.hear_reaction, feedback.hear_reaction],
        people.Invited: [founding.welcome_channel, reviving.try_channel],
        loop.Started: [
            roster.take_from_start,
            cap.lift_if_raised,
            board.redraw_terminal,
            parking.revive_on_start,
            waiting.end_waits,
            progress.go_on_in_terminal,
        ],
        operation.Restored: [restoring.begin_anew],
        operation.ClockSetBack: [rewinding.rewind, approval.rewind_cards],
        loop.ModelCalled: [ledger.count_call, cap.warn_near_cap, waiting.note_answer],
        loop.JobDelayed: [waiting.hold_jobs],
        loop.JobHeld: [stop.tell_of_hold],
        loop.JobFailed: [failures.fail_item, tell_job_kind, progress.outlast_outage],
        loop.DeadlinePassed: [meet_deadline],
        loop.InputSetAside: [failures.fail_item_of_input],
        loop.PostDelivered: [approval.start_clock, board.add_link, parking.note_arrival],
        loop.PostFailed: [
            approval.give_up,
            parking.follow_refusal,
            handing_back.explain_refused_file,
            board.unlist_refused_file,
        ],
        picked.HandoverUnderstood: [preview.follow_meaning],
        picked.PictureRead: [preview.take_transcript],
        picked.TasksPicked: [preview.take_picks],
        work.ListAccepted: [triage.begin, standing.keep_name],
        work.Triaged: [triage.apply_sortings],
        work.Linked: [triage.apply_links],
        work.ListSorted: [forming.form_murders],
        work.ChecksDrawn: [drawing.take_checks],
        work.Moved: [moves.apply_move],
        work.SummedUp: [moves.take_summary],
        work.Probed: [probing.make_calls],
        work.Reviewed: [review.apply_verdict],
        work.ResultSaved: [moves.post_saved],
        work.ApprovalClosed: [tool_loop.follow_verdict],
        work.GuardCalled: [tool_loop.call_guard],
        work.ToolRan: [tool_loop.note_outcome],
        work.ItemChanged: [
            board.redraw_for_item,
            schedule.follow_needs,
            triage.take_up_again,
            schedule.start_ready,
            banter.remark_on_result,
            report.report_when_resting,
            preview.close_when_emptied,
            posts.retire_buttons,
        ],
        work.NestStopped: [schedule.put_back, tool_loop.halt_talks, approval.void_proposals, board.redraw_for_nest],
        work.NestResumed: [
            triage.go_on,
            schedule.go_on,
            approval.renew_proposals,
            board.redraw_for_nest,
            progress.go_on,
        ],
        work.NestChanged: [restoring.refuse_old_grant],
        work.CapLifted: [schedule.unpark, debts.unpark, progress.go_on],
        work.DirectOpened: [warnings.warn_in_new_direct],
        work.ChannelMade: [founding.move_in],
        room.Answered: [speaking.apply_talk, errands.follow_answer, restoring.doubt_errand],
        room.ThreadRead: [reading.keep_thread],
        room.TalkSummedUp: [hosting.take_summary],
        room.CallReviewed: [reviewing.apply_review],
        room.Chosen: [waking.follow_choice, speaking.take_up_choice],
        room.Heartbeat: [heartbeat.beat],
        room.Judged: [heartbeat.apply_judgement],
        room.DebtOverdue: [heartbeat.nudge],
        room.Distilled: [feedback.take_lesson],
        room.FlockSaved: [roster.take_from_change],
    },
    jobs=[
        JobKind(picked.Picking, picking.read_on, progress.tell_of_failure, picking.sign),
        JobKind(triage.TriageBatch, triage_turn.sort_batch, triage.fail_batch),
        JobKind(triage.LinkPass, triage_turn.find_links, triage.fail_batch),
        JobKind(briefs.DrawChecks, drawing.draw_checks),
        JobKind(briefs.WorkTurn, work_turn.take_turn, sign=briefs.sign),
        JobKind(briefs.ReviewTurn, review_turn.review, sign=briefs.sign),
        JobKind(briefs.SaveResult, work_turn.save_result),
        JobKind(UseOfTool, tool_loop.run_tool, tool_loop.follow_failure),
        JobKind(turn.TalkTurn, conversing.converse, speaking.apologise, turn.sign),
        JobKind(hosting.ReviewCall, reviewing.review_call, reviewing.fail_review),
        JobKind(judging.JudgeThread, judging.judge, heartbeat.go_on_unjudged),
        JobKind(feedback.Distil, distilling.distil),
        JobKind(
            warnings.OpenDirect,
            lambda ctx, brief: warnings.open_direct(ctx.adapters, ctx.clock, ctx.job, brief),
            warnings.warn_without_direct,
        ),
        JobKind(parking.TellPerson, lambda ctx, brief: parking.tell_person(ctx.adapters, ctx.job, brief)),
        JobKind(
            founding.NewChannel,
            lambda ctx, brief: founding.make_channel(ctx.adapters, ctx.job, brief),
            founding.explain_no_channel,
        ),
    ],
    deadlines={
        "approval": approval.expire,
        "midnight": cap.lift_at_midnight,
        "landing": feedback.measure,
        "wait": waiting.try_again,
    },
    views={
        "board": board.draw_board,
        "report": report.draw_report,
        "card": card.draw_card,
        "choice": choice.draw_choice,
    },
    hosts={"": acting.ItemHost, "talk": hosting.TalkHost},
    commands=commands.discover(),
    erasable={
        **dict.fromkeys((Item, Thread, Talk, feedback.Feedback), "list"),
        **dict.fromkeys((Line, ReadBack, debts.Debt, choice.Choice), BY_THREAD),
        TodoList: "id",
        Step: f"coalesce({BY_ITEM}, (select list from talks where talks.id = talk))",
        **dict.fromkeys((Action, WaitingCall), f"coalesce({BY_ITEM}, {BY_THREAD})"),
        approval.Approval: f"coalesce({BY_ITEM}, (select {BY_THREAD} from actions where actions.id = action))",
        approval.Proposal: f"coalesce({BY_THREAD}, {NEVER})",
        **dict.fromkeys((PostRow, Attached), f"coalesce(list, {BY_THREAD})"),
        Memory: f"coalesce(list, {NEVER})",
        Nest: NEVER,
    },
    hooks=[*errands.ERRANDS, *obeying.ERRANDS, MemoryKind("fact", "Standing facts"), MemoryKind("lesson", "Lessons")],
)
