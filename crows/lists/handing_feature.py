"""What handing over adds to the core."""

from crows.engine.feature import Feature, JobKind
from crows.events.loop import JobFailed, Started
from crows.events.work import CapLifted, ItemChanged, NestResumed
from crows.lists.picking import events, preview, progress, turn

HANDING = Feature(
    "handing",
    rules={
        Started: [progress.go_on_in_terminal],
        JobFailed: [progress.outlast_outage],
        NestResumed: [progress.go_on],
        CapLifted: [progress.go_on],
        ItemChanged: [preview.close_when_emptied],
        events.HandoverUnderstood: [preview.follow_meaning],
        events.PictureRead: [preview.take_transcript],
        events.TasksPicked: [preview.take_picks],
    },
    jobs=[JobKind(events.Picking, turn.read_on, progress.tell_of_failure, turn.sign)],
)
