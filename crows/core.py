"""One table: which rules each event runs, in order."""

from crows.agent.approvals import approval
from crows.agent.roost import feedback as landings
from crows.chat import errands
from crows.chat import gestures as hearing
from crows.chat import router as messages
from crows.chat.audit import heartbeat
from crows.chat.talk import banter, debts, speaking
from crows.domain.flock import roster
from crows.domain.nests import founding
from crows.domain.spend import cap, ledger
from crows.domain.spend import parking as reach
from crows.engine.step import Rules
from crows.events import loop, people, room, work
from crows.features.debates import debate
from crows.features.record import export, forgetting
from crows.features.routines import routine
from crows.features.staff import changes, rooms
from crows.features.tuning import cases, promotion, runs
from crows.features.tuning import events as tuning
from crows.features.vault import events as vault
from crows.features.vault import paying, statement
from crows.features.watching import listening
from crows.features.workshop import building, joining, planning, shipping, steps
from crows.features.workshop import events as workshop
from crows.features.x import answering, lessons, posting, reading
from crows.features.x import events as public
from crows.lists import board, report, triage
from crows.murders import acting, failures, forming, review, schedule, waking
from crows.murders import work as turns

RULES: Rules = {
    people.Said: [reach.revive_on_gesture, messages.hear_message],
    people.Commanded: [reach.revive_on_gesture, founding.welcome_person, hearing.hear_command],
    people.Handed: [reach.revive_on_gesture, founding.welcome_person, hearing.hear_list],
    people.Pressed: [reach.revive_on_gesture, hearing.hear_press],
    people.Reacted: [hearing.hear_reaction, landings.hear_reaction],
    people.Invited: [reach.revive_on_gesture, founding.welcome_channel],
    loop.Started: [
        roster.take_from_start,
        cap.lift_if_raised,
        steps.forget_agents,
        runs.stop_runs,
        promotion.withdraw_outdated,
        board.redraw_terminal,
        reach.revive_on_start,
    ],
    loop.ModelCalled: [ledger.count_call, cap.warn_near_cap, runs.count_spend],
    loop.JobFailed: [
        failures.fail_item,
        triage.fail_batch,
        speaking.apologise,
        heartbeat.go_on_unjudged,
        debate.follow_failure,
        changes.explain_failure,
        founding.explain_no_channel,
        export.explain_no_file,
        shipping.report,
        runs.report_failure,
        paying.follow_failure,
        statement.report,
        reading.follow_failure,
        answering.follow_failure,
        posting.follow_failure,
    ],
    loop.InputSetAside: [failures.fail_item_of_input],
    loop.PostDelivered: [approval.start_clock, board.add_link],
    loop.PostFailed: [approval.give_up, reach.follow_refusal],
    loop.DeadlinePassed: [
        approval.expire,
        cap.lift_at_midnight,
        landings.measure,
        listening.read_along,
        routine.fire,
        paying.check_again,
        reading.forget_strangers,
        reading.read_when_due,
        posting.try_again,
        lessons.measure_when_due,
    ],
    work.Triaged: [triage.apply_sortings],
    work.Linked: [triage.apply_links],
    work.Moved: [turns.apply_move],
    work.Reviewed: [review.apply_verdict],
    work.ResultSaved: [turns.post_saved],
    work.ToolRan: [acting.note_outcome, steps.note_outcome],
    room.Answered: [speaking.apply_talk, errands.run_errand],
    room.Watched: [listening.speak_up],
    room.Distilled: [landings.take_lesson],
    room.Heartbeat: [heartbeat.beat],
    room.Judged: [heartbeat.apply_judgement],
    room.DebtOverdue: [heartbeat.nudge, debate.move_on],
    room.DebatePlanned: [debate.open_debate],
    room.Debated: [debate.take_turn],
    room.FlockSaved: [roster.take_from_change, changes.note_change, promotion.withdraw_outdated],
    room.Chosen: [waking.follow_choice, speaking.take_up_choice],
    work.ChannelMade: [founding.move_in, rooms.start_in_new_nest],
    work.ForgetAsked: [forgetting.end_work, runs.stop_runs, promotion.withdraw_forgotten],
    work.ListErased: [forgetting.erase],
    work.ListAccepted: [triage.begin],
    work.ListSorted: [forming.form_murders],
    work.ItemChanged: [
        board.redraw_for_item,
        planning.follow_person,
        schedule.follow_needs,
        triage.take_up_again,
        schedule.start_ready,
        banter.remark_on_result,
        report.report_when_resting,
    ],
    work.ApprovalClosed: [
        acting.follow_verdict,
        errands.follow_verdict,
        answering.follow_verdict,
        promotion.follow_rejection,
    ],
    work.NestStopped: [
        schedule.put_back,
        approval.void_proposals,
        runs.stop_runs,
        posting.halt,
        paying.halt,
        board.redraw_for_nest,
    ],
    work.NestResumed: [
        triage.go_on,
        schedule.go_on,
        debate.go_on,
        approval.renew_proposals,
        reading.catch_up,
        answering.consider_next,
        board.redraw_for_nest,
    ],
    workshop.CraftDue: [steps.advance],
    workshop.CraftAnswered: [steps.follow_card],
    workshop.Crafted: [steps.apply_move],
    workshop.PermissionAsked: [steps.ask_for_agent],
    workshop.Surveyed: [planning.take_survey],
    workshop.Prepared: [building.take_worktree],
    workshop.Committed: [building.take_commit],
    workshop.Joined: [joining.take_join],
    workshop.Published: [joining.take_branch],
    workshop.Shipped: [shipping.report],
    tuning.CasesAdded: [cases.add_cases],
    tuning.CasesCleared: [cases.clear_cases],
    tuning.VariantMade: [runs.keep_variant],
    tuning.CaseScored: [runs.keep_score],
    tuning.Tuned: [runs.conclude],
    work.GuardCalled: [paying.guard, posting.guard],
    public.FeedRead: [reading.take_page],
    public.AccountThrottled: [reading.follow_failure, posting.follow_failure],
    public.Sifted: [answering.take_sifting],
    public.Considered: [answering.take_drafts],
    public.PostedInPublic: [posting.take_post],
    public.PostMeasured: [lessons.take_metrics],
    vault.PaymentSigned: [paying.take_signature],
    vault.PaymentChecked: [paying.take_finding],
    vault.BalanceRead: [statement.report],
    work.CapLifted: [schedule.unpark, debts.unpark],
}
