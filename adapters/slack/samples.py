"""One of each thing that the flock shows, drawn by the real code, for Slack to judge in `crows doctor`."""

import json
import time
from collections.abc import Sequence

from adapters.slack import blocks, form, home, question
from adapters.slack.api import Json
from adapters.slack.avatars import Avatars
from adapters.slack.controls import Control
from crows.port import Board, Button, Card, Entry, Note, Overview, Part, Person, Persona, Row, View

_LINK = "https://slack.com/archives/C0/p1"
_TEXT = (
    "# Saturday\n\n- **Book** the [hall](https://example.com/)\n- Pay `R&D` <today>\n\n| a | b |\n|---|---|\n| 1 | 2 |"
)
_BUTTONS = (
    Button(label="Approve", action="approve A1", style="primary"),
    Button(label="Reject", action="reject A1", style="danger"),
    Button(label="Change…", action="change L1#1:", asks="What should change?"),
)
_ROWS = (
    Row(number=1, title="Write the invitation", state="done", icon="✅", crow="Quill", link=_LINK, action="item L1#1"),
    Row(number=2, title="Send it", state="asking", icon="✋", note="needs you", depth=1, action="item L1#2"),
)


def draw_all(flock: Sequence[Persona], avatars: Avatars, user: str) -> dict[str, Json]:
    """The arguments of `blocks.validate`, by what a person would call each."""
    card = Card(
        title="A1 · Quill asks to send mail",
        text=_TEXT,
        details="To: sam@example.com",
        status="An owner may answer",
        open=True,
        at=time.time(),
        buttons=_BUTTONS,
    )
    messages: dict[str, View] = {
        "a board": Board(title="List L1", summary="1 of 2 done", rows=_ROWS, hidden=1, buttons=_BUTTONS, menu="Items"),
        "a card": card,
        "a report": Note(text=_TEXT, footer="Checked", parts=(Part(text=_TEXT, buttons=_BUTTONS), Part(text="Done."))),
    }
    entries = (Entry("Send it", _LINK, _BUTTONS, "C0"),)
    press = question.Press("give L1#1", "C0", None, on_home=False)
    views = {
        "the Home tab": home.draw(Overview(entries, entries), flock, avatars),
        "the form": form.draw("C0"),
        "a button's question": question.draw(press, Control(press.action, "Who should do it?", "person"), "Assign…"),
    }
    ping = Person(id=user, name="")
    return {
        **{name: {"blocks": json.dumps(blocks.render(view, ping)["blocks"])} for name, view in messages.items()},
        **{name: {"view": json.dumps(view)} for name, view in views.items()},
    }
