"""One table: which rules each event runs, in order."""

from crows.approvals import approval
from crows.commands import hearing
from crows.engine.step import Rules
from crows.events import loop, people, work
from crows.lists import board, report, triage
from crows.murders import acting, failures, forming, review, schedule
from crows.murders import work as turns
from crows.nests import reach
from crows.spend import cap, ledger
from crows.talk import mentions

RULES: Rules = {
    people.Said: [hearing.hear_message, reach.resend_on_gesture],
    people.Commanded: [hearing.hear_command, reach.resend_on_gesture],
    people.Handed: [hearing.hear_list, reach.resend_on_gesture],
    people.Pressed: [hearing.hear_press, reach.resend_on_gesture],
    people.Reacted: [hearing.hear_reaction],
    loop.Started: [cap.lift_if_raised, board.redraw_terminal, reach.resend_on_start],
    loop.ModelCalled: [ledger.count_call],
    loop.JobFailed: [failures.fail_item, triage.fail_batch, mentions.apologise],
    loop.InputSetAside: [failures.fail_item_of_input, triage.fail_batch_of_input, mentions.apologise_for_input],
    loop.PostDelivered: [approval.start_clock],
    loop.PostFailed: [approval.give_up, reach.try_the_channel],
    loop.DeadlinePassed: [approval.expire, cap.lift_at_midnight],
    work.Triaged: [triage.apply_sortings],
    work.Linked: [triage.apply_links],
    work.Moved: [turns.apply_move],
    work.Reviewed: [review.apply_verdict],
    work.ToolRan: [acting.note_outcome],
    work.Answered: [mentions.post_answer],
    work.ListAccepted: [triage.begin],
    work.ListSorted: [forming.form_murders],
    work.ItemChanged: [
        board.redraw_for_item,
        schedule.follow_needs,
        triage.take_up_again,
        schedule.start_ready,
        report.report_when_resting,
    ],
    work.ApprovalClosed: [acting.follow_verdict],
    work.NestStopped: [schedule.put_back, board.redraw_for_nest],
    work.NestResumed: [triage.go_on, schedule.go_on, board.redraw_for_nest],
    work.CapLifted: [schedule.unpark],
}
