"""Where a process dies: just before or just after the commit of one kind of input."""

import asyncio
import json

from crows.errors import CrowsError
from crows.events.people import Gesture

# Each kind of input, and the whim that a run needs in order to meet it.
KINDS = {
    **dict.fromkeys(("started", "handed", "pressed", "commanded", "triaged", "checks_drawn", "moved", "probed")),
    **dict.fromkeys(("reviewed", "model_called", "job_begun", "tool_ran", "job_failed", "post_delivered")),
    **dict.fromkeys(("deadline_passed", "result_saved")),
    "said": "mention",
    "answered": "mention",
    "talk's call": "talk_mail",
    "call_reviewed": "talk_mail",
    "talk's job_begun": "talk_mail",
    "talk's tool_ran": "talk_mail",
    "file made": "talk_file",
    "upload's post_delivered": "talk_file",
    "upload's post_failed": "talk_file",
    "add": "add",
    "tick": "tick",
    "untick": "untick",
    "remind": "remind",
    "reminder's deadline_passed": "remind",
    "reminder's post_delivered": "remind",
    "stop": "late_stop",
}
BOUNDARIES = [(kind, committed) for kind in KINDS for committed in (False, True)]
_FREQUENT = ("post_delivered", "model_called", "moved")  # or the kill would always come at the first of them


def kinds_of(event, db):
    """The rows are read only to aim a kill. Nothing is judged by them."""
    yield (name := event.type_name())
    if isinstance(event, Gesture):
        yield event.key.split()[0]
    elif name == "answered" and event.move.move == "use_tool":
        yield "talk's call"
    elif name == "deadline_passed":
        yield f"{event.kind}'s {name}"
    elif name == "tool_ran" and event.files:
        yield "file made"
    elif name in ("job_begun", "tool_ran"):
        yield from [f"talk's {name}"] * db.value("select item is null from jobs where id = ?", event.job)
    elif name in ("post_delivered", "post_failed"):
        [(file, note)] = db.rows("select file, note from posts where id = ?", event.post)
        if file:
            yield f"upload's {name}"
        elif note and db.recall(json.loads(note)["text"]).startswith("⏰"):
            yield f"reminder's {name}"


class Killer:
    def __init__(self, dice, first, whims):
        likely = [one for one in BOUNDARIES if KINDS[one[0]] in (None, *whims) and one != first]
        self.dice, self.to_come, self.made = dice, [first, *dice.sample(likely, 2)], []

    def _pick(self, events, db):
        kinds = {kind for event in events for kind in kinds_of(event, db)} if self.to_come else ()
        kill = next((kill for kill in self.to_come if kill[0] in kinds), None)
        return None if kill is None or (kill[0] in _FREQUENT and self.dice.random() < 0.3) else kill

    def arm(self, loop, on_stored):
        """A killed process writes nothing more, and tells none of its own tasks what it has just committed."""
        commit = loop._commit

        def commit_or_die():
            waiting = list(loop._waiting)
            kill = None if loop.broken else self._pick([event for event, *_ in waiting], loop.db)
            if not loop.broken and (kill is None or kill[1]):
                loop._waiting = copies = [(event, at, asyncio.Future()) for event, at, _ in waiting]
                commit()
                for (event, _, stored), (*_, done) in zip(copies, waiting, strict=True):
                    on_stored(event, stored.result())
                    if kill is None and not done.done():
                        done.set_result(stored.result())
            if kill is not None:
                self.to_come.remove(kill)
                self.made.append(kill)
                loop.broken, loop._waiting = CrowsError("killed"), waiting
            commit()

        loop._commit = commit_or_die
