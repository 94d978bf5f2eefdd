"""A chat platform in memory: an adapter written against `crows.port` alone, which keeps every post as it was given."""

import re
from contextlib import asynccontextmanager
from dataclasses import dataclass
from itertools import count

from crows.port import Attachment, Board, Card, Commanded, Handed, Person, Place, Pressed, Reacted, Receipt, Said
from tests.stages.stage import Seen, Stage

PEOPLE = {
    name: Person(id=f"U0{name.upper()}", name=name, guest=name == "gus", zone="Europe/London")
    for name in ("ada", "bo", "cy", "gus")
}
CHANNEL = "errands"


@dataclass
class Posted(Seen):
    channel: str = CHANNEL
    topic: str = ""
    view: object = None

    @property
    def queued(self):
        """Its place in the order of queueing, which ends its key. The order of sending is a race with the next job."""
        return int(self.id.split("-")[1], 16)


def read(view):
    """Every field of a view but its buttons."""
    if isinstance(view, Board):
        rows = [
            " | ".join(filter(None, [f"#{row.number} {row.icon} {row.state}", row.title, row.crow, row.note, row.link]))
            for row in view.rows
        ]
        named = {"hidden": view.hidden, "question": view.question, "busy": view.busy}
        parts = [view.title, view.summary, *rows]
    elif isinstance(view, Card):
        named = {"details": view.details, "status": view.status, "open": view.open, "at": view.at}
        parts = [view.title, view.text]
    else:
        named, parts = {"footer": view.footer}, [view.text]
    return "\n".join([*parts, *(f"({name}) {value}" for name, value in named.items() if value)])


class MemoryStage(Stage):
    """It is its own adapter. `begin` is called with a line on each thing that a person does, before they do it."""

    platform = "slack"
    settings = {}  # noqa: RUF012
    pace = 0

    def __init__(self, begin):
        self.begin = begin
        self.posts = {}
        self.replies = []  # (person, text)
        self.signs = []
        self.uploads = []  # (name, data)
        self._keys = count(1)
        self._messages = count(1)

    async def open(self):
        pass

    async def close(self):
        pass

    def id_of(self, person):
        return PEOPLE[person].id

    async def attach(self, core):
        self._core = core
        return self

    async def detach(self):
        pass

    # What people do

    async def _submit(self, kind, person, title, thread=None, **fields):
        self.begin(f"{person} {title}")
        place = Place(platform=self.platform, channel=CHANNEL, name=CHANNEL, thread=thread)
        gesture = kind(key=str(next(self._keys)), place=place, person=PEOPLE[person], **fields)
        if reply := await self._core.submit(gesture):
            self.replies.append((person, reply))

    async def command(self, person, text):
        await self._submit(Commanded, person, f"types /crows {text}", text=text, mentions=_mentioned(text))

    give = command

    async def hand_over(self, person, text, files):
        title = f"hands over, with {', '.join(files)}: {text}"
        await self._submit(Handed, person, title, text=text, files=_attached(files))

    async def say(self, person, text, thread=None, reply_to=None, files=None):
        message = f"said{next(self._messages)}"
        about = {"in": thread, "replying to": reply_to, "with": ", ".join(files or ())}
        title = " ".join([f"writes {message}", *(f"{word} {what}" for word, what in about.items() if what)])
        await self._submit(
            Said,
            person,
            f"{title}: {text}",
            thread,
            message=message,
            text=text.replace("@crows", "").strip(),
            to_app="@crows" in text,
            reply_to=reply_to,
            mentions=_mentioned(text),
            files=_attached(files or {}),
        )
        return message

    async def press(self, person, seen, label):
        [action] = [button.action for button in seen.view.buttons if button.label == label]
        await self._submit(Pressed, person, f"presses {label} on {seen.id}", seen.thread, action=action)

    async def react(self, person, seen, emoji):
        title = f"puts {emoji} on {seen.id}"
        await self._submit(Reacted, person, title, seen.thread, message=seen.id, yes=emoji in "👍✅")

    def transcript(self):
        return sorted(self.posts.values(), key=lambda seen: seen.queued)

    def told(self, person):
        return [text for who, text in self.replies if who == person]

    # What the core does

    def fits(self, post):
        return True

    async def send(self, post):
        assert post.key not in self.posts, f"{post.key} was sent twice"
        self._show(post.key, post, [post.ping.name] if post.ping else [])
        return Receipt(post.key, f"https://chat.example/{post.key}")

    async def edit(self, message, post):
        self._show(message, post, self.posts[message].pinged)

    def _show(self, message, post, pinged):
        crow, view = post.speaker, post.view
        labels = [button.label for button in view.buttons]
        self.posts[message] = Posted(
            message, crow.name, crow.emoji, read(view), post.thread, labels, pinged, post.channel, post.topic, view
        )

    async def find(self, post):
        return Receipt(post.key, f"https://chat.example/{post.key}") if post.key in self.posts else None

    @asynccontextmanager
    async def working(self, activity):
        self.signs.append(activity.crow.name + (f" on {activity.message}" if activity.message else ""))
        yield

    async def create_channel(self, name, beside, member):
        return Place(platform=self.platform, channel=name, name=name)

    async def upload(self, place, name, data):
        self.uploads.append((name, data))


def _mentioned(text):
    return [PEOPLE[name] for name in re.findall(r"@(\w+)", text) if name in PEOPLE]


def _attached(files):
    return [Attachment(name=name, text=text) for name, text in files.items()]
