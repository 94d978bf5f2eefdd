"""What this part adds to the core."""

from crows.domain.items import posts
from crows.engine.feature import Feature
from crows.events.work import ItemChanged, ListAccepted
from crows.lists import report, standing

BOARD = Feature(
    "board",
    rules={ListAccepted: [standing.keep_name], ItemChanged: [posts.retire_buttons]},
    views={"report": report.draw_report},
)
