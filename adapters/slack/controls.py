"""Buttons and menus as Block Kit. Each carries all that its press needs, so it still works after a restart."""

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass

from adapters.slack import limits
from adapters.slack.api import Json
from adapters.slack.escaping import escape_text
from crows.port import Board, Button

_OPTION_BYTES = 45  # a menu repeats the board's rows, and counts against the same message


@dataclass(frozen=True)
class Control:
    action: str
    asks: str = ""
    asks_for: str = "text"
    channel: str = ""
    """Set on the Home tab, where a press names none."""

    @property
    def value(self) -> str:
        return json.dumps(asdict(self), ensure_ascii=False) if self.asks or self.channel else self.action


def read_control(used: Json) -> Control:
    """From one of a payload's `actions`."""
    value = (used.get("selected_option") or used)["value"]
    return Control(**json.loads(value)) if value.startswith("{") else Control(value)


def plain(text: str, limit: int = limits.LABEL) -> Json:
    return {"type": "plain_text", "text": limits.clip(escape_text(text), limit)}


def buttons(offered: Sequence[Button], group: str = "button", channel: str = "") -> list[Json]:
    """`group` keeps their ids apart from those of a message's other buttons."""
    return [
        {
            "type": "button",
            "action_id": f"{group}-{index}",
            "text": plain(button.label),
            "value": Control(button.action, button.asks, button.asks_for, channel).value,
        }
        | ({} if button.style == "plain" else {"style": button.style})
        for index, button in enumerate(offered)
    ]


def menu(board: Board) -> list[Json]:
    labels = {row.action: f"{row.number}. {row.title}" for row in board.rows if row.action}
    options = [{"text": plain(label, _OPTION_BYTES), "value": action} for action, label in labels.items()]
    if not (board.menu and options):
        return []
    select = {"type": "static_select", "action_id": "menu", "placeholder": plain(board.menu)}
    return [select | {"options": options[: limits.OPTIONS]}]


def actions(elements: list[Json]) -> list[Json]:
    starts = range(0, len(elements), limits.BUTTONS)
    return [{"type": "actions", "elements": elements[start : start + limits.BUTTONS]} for start in starts]
