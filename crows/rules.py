"""One table: which rules each event runs, in order."""

from crows.approvals import approval
from crows.commands import hearing, messages
from crows.engine.step import Rules
from crows.events import loop, people, work
from crows.lists import board, report, triage
from crows.murders import acting, failures, forming, review, schedule
from crows.murders import work as turns
from crows.nests import founding
from crows.spend import cap, ledger, reach
from crows.talk import mentions

RULES: Rules = {
    people.Said: [reach.revive_on_gesture, messages.hear_message],
    people.Commanded: [reach.revive_on_gesture, founding.welcome_person, hearing.hear_command],
    people.Handed: [reach.revive_on_gesture, founding.welcome_person, hearing.hear_list],
    people.Pressed: [reach.revive_on_gesture, hearing.hear_press],
    people.Reacted: [hearing.hear_reaction],
    people.Invited: [reach.revive_on_gesture, founding.welcome_channel],
    loop.Started: [cap.lift_if_raised, board.redraw_terminal, reach.revive_on_start],
    loop.ModelCalled: [ledger.count_call],
    loop.JobFailed: [failures.fail_item, triage.fail_batch, mentions.apologise, founding.explain_no_channel],
    loop.InputSetAside: [failures.fail_item_of_input, triage.fail_batch_of_input, mentions.apologise_for_input],
    loop.PostDelivered: [approval.start_clock, board.add_link],
    loop.PostFailed: [approval.give_up, reach.follow_refusal],
    loop.DeadlinePassed: [approval.expire, cap.lift_at_midnight],
    work.Triaged: [triage.apply_sortings],
    work.Linked: [triage.apply_links],
    work.Moved: [turns.apply_move],
    work.Reviewed: [review.apply_verdict],
    work.ToolRan: [acting.note_outcome],
    work.Answered: [mentions.post_answer],
    work.ChannelMade: [founding.move_in],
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
