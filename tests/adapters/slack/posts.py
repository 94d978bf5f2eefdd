"""Posts to send in tests."""

import time
from itertools import count

from crows.port import Board, Button, Card, Note, Person, Post, Row, Watch
from tests.stages.slack import CHANNEL
from tests.standins.core import FLOCK

ADA = Person(id="U0ADA", name="ada")
ANSWERS = (
    Button(label="Approve", action="approve A7", style="primary"),
    Button(label="Reject", action="reject A7", style="danger"),
)
_keys = count(1)


def post(view, **changes):
    view = Note(text=view) if isinstance(view, str) else view
    usual = {"key": f"p{next(_keys)}", "channel": CHANNEL, "thread": None, "speaker": FLOCK[1]}
    return Post(view=view, queued_at=time.time(), **usual | changes)


def watch(channel=CHANNEL, **changes):
    usual = {"name": "errands", "direct": False, "since": time.time() - 60, "threads": (), "cards": ()}
    return Watch(channel, **usual | changes)


def card(**changes):
    usual = {"title": "Quill asks to send mail", "text": "For **item 2**.", "details": "To: bo@example.com"}
    return Card(**usual | {"status": "ada may answer", "open": True, "at": 1_800_000_000, "buttons": ANSWERS} | changes)


def row(number, **changes):
    return Row(**{"number": number, "title": f"Errand {number}", "state": "done", "icon": "✅"} | changes)


def board(*rows, **changes):
    return Board(**{"title": "ada's list", "summary": "1 of 2 done", "rows": rows} | changes)
