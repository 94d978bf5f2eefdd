"""A nest that writes down, for each thing that happens to it, what the model was asked and what people were shown."""

import re
from datetime import UTC, datetime

from tests.nest import Nest
from tests.snapshots.stage import MemoryStage
from tests.snapshots.writing import Requests, fold, quote, write_post
from tests.standins.model import Move, deliver, say, text, verdict

MODELS = {"large": {}, "small": {"small": True, "moves": "json"}, "json": {"moves": "json"}}
START = datetime(2031, 3, 3, 10, tzinfo=UTC).timestamp()  # a Monday

# The heartbeat runs on real time, so it is put out of reach, and `wait` beats in its place.
ROOM = {"banter": "off", "heartbeat_seconds": 86_400}

_VARYING = {
    r"127\.0\.0\.1:\d+": "127.0.0.1:PORT",
    # Tokens are as the stand-in counts them, but for the daily cap and the budget of a tuning.
    r"(?<![\d,])(?!2,000,000 |400,000 )\d[\d,]*(?=( of (the day's )?[\d,]+)? tokens)": "N",
    r'(?<=put_tokens": )\d+': "N",
    r"\d+(?=% of the daily cap on)": "N",
    r"\b[1-9A-HJ-NP-Za-km-z]{80,90}\b": "SIGNATURE",
}


class Story(Nest):
    def __init__(self, home, size):
        super().__init__(home, MemoryStage(self.begin))
        self.clock.time = START
        # A count that looks like a window's size brings a padded request, and counts vary with the port and the folder.
        count = self.model._count_prompt
        self.model._count_prompt = lambda call: count(call) // 100 * 100 + 71
        self.size, self.small = size, size == "small"
        self.aliases = {str(home): "HOME"}  # what differs from run to run, and what to write in its place
        self._lines = []
        self._requests = Requests()
        self._shown = {}
        self._written = {}

    async def start(self, wait=True):
        self.settings = {"concurrency": 1, "model": MODELS[self.size]} | self.settings
        self.settings["room"] |= ROOM
        await super().start(wait)

    async def wait(self, minutes=0, seconds=0):
        self.begin(f"{minutes * 60 + seconds:,} s pass")
        await super().wait(minutes, seconds)

    async def act(self, action):
        """For a gesture that only this stage has."""
        outcome = await action
        await self.settle()
        return outcome

    # Scripts that mean the same to either size of model

    def sort(self, *items):
        """For each item: its owner, what a small model says that it takes, and the fields that a large one gives."""
        self.model.sortings = {n: {"owner": owner, **fields} for n, (owner, _, fields) in enumerate(items, 1)}
        if self.small:
            moves = (Move("takes", {"takes": takes, "then": "nothing", "owner": owner}) for owner, takes, _ in items)
            self.model.queue("", *moves, form="takes")

    def delivers(self, words, **more):
        return text(words) if self.small else deliver(words, **more)

    def says(self, words, **more):
        return text(words) if self.small else say(words, **more)

    def send_back(self, task, feedback):
        if self.small:
            self.model.queue("", Move("finding", {"finding": "too_few", "fix": feedback}), task=task, form="finding")
        else:
            self.model.queue("Sable", verdict("needs_changes", feedback), task=task)

    def classify(self, *rules):
        """Each rule is words of the classifier's question, words of the text, and the label that they get."""
        self.model.classify = lambda question, state: next(
            (label for asked, about, label in rules if asked in question and about in state), None
        )

    # The record

    def begin(self, title):
        self._catch_up()
        first, *rest = fold(title).split("\n")
        self._lines += ["", "", f"## {first}".rstrip(), *(quote("\n".join(rest)) if rest else [])]

    def note(self, title, words):
        """Record what left by some other way than the chat."""
        self._catch_up()
        self._add([title, *quote(words)])

    def _add(self, lines):
        self._lines += ["", *lines]

    def _new(self, name, entries):
        start, self._written[name] = self._written.get(name, 0), len(entries)
        return entries[start:]

    def _catch_up(self):
        """Within a step each kind keeps its own order. Between kinds it is a race, so they are not interleaved."""
        for person, reply in self._new("replies", self.stage.replies):
            self._add([f"privately to {person}", *quote(reply)])
        for call in self._new("calls", self.model.calls):
            self._add(self._requests.write(call.body))
        if signs := self._new("signs", self.stage.signs):
            self._add([f"signs of work: {', '.join(signs)}"])
        for seen in self.transcript:
            if self._shown.get(seen.id) != seen:
                self._add(write_post(seen, edited=seen.id in self._shown))
                self._shown[seen.id] = seen
        for name, data in self._new("uploads", self.stage.uploads):
            self._add([f"upload {name}", *quote(data.decode())])
        for mail in self._new("mails", self.smtp.mails):
            self._add([f"mail to {mail['To']}: {mail['Subject']}", *quote(mail.get_content().replace("\r", ""))])

    def snapshot(self):
        self._catch_up()
        written = "\n".join(self._lines).strip() + "\n"
        labels = {message: f"post{number}" for number, message in enumerate(self._shown, 1)}
        written = re.sub(r"\b[0-9a-f]{8}-[0-9a-f]+\b", lambda key: labels.get(key[0], key[0]), written)
        for varying, alias in self.aliases.items():
            written = written.replace(varying, alias)
        for pattern, alias in _VARYING.items():
            written = re.sub(pattern, alias, written)
        return written
