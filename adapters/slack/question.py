"""The form that a button opens when it asks something."""

import json
from dataclasses import asdict, dataclass

from adapters.slack import limits
from adapters.slack.api import Json
from adapters.slack.controls import Control, plain

QUESTION, ANSWER = "ask", "answer"
_TITLE = 24


@dataclass(frozen=True)
class Press:
    """What was pressed, and where. A submission says none of this, so the form carries it."""

    action: str
    channel: str
    thread: str | None
    on_home: bool
    message: str = ""


def draw(press: Press, control: Control, label: str) -> Json:
    box = {"type": "plain_text_input", "multiline": True, "max_length": limits.TEXT_OBJECT}
    element = {"type": "users_select"} if control.asks_for == "person" else box
    return {
        "type": "modal",
        "callback_id": QUESTION,
        "private_metadata": json.dumps(asdict(press)),
        "title": plain(label.rstrip("… ") or "crows", _TITLE),
        "submit": plain("Send"),
        "close": plain("Cancel"),
        "blocks": [
            {
                "type": "input",
                "block_id": ANSWER,
                "label": plain(control.asks, limits.HINT),
                "element": element | {"action_id": ANSWER, "focus_on_load": True},
            }
        ],
    }


def read(view: Json) -> tuple[Press, str, str]:
    """The press, the text as it was typed, and the id of whoever was picked."""
    entered = view["state"]["values"][ANSWER][ANSWER]
    return Press(**json.loads(view["private_metadata"])), entered.get("value") or "", entered.get("selected_user") or ""
