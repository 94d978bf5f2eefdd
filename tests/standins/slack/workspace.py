"""What the stand-in's workspace holds. The app in it is installed from the real manifest."""

import time
from dataclasses import dataclass, field

from adapters.slack.manifest import MANIFEST

TEAM, BOT_USER, BOT = "T0NEST", "U0CROWS", "B0CROWS"
BOT_TOKEN, APP_TOKEN = "xoxb-stand-in-bot", "xapp-1-A0CROWS-stand-in-app"


class Refusal(Exception):
    """Answered as `{"ok": false, "error": ...}`, with any further fields."""

    def __init__(self, code, **fields):
        super().__init__(code)
        self.fields = fields


@dataclass
class Channel:
    id: str
    name: str = ""
    kind: str = "channel"  # or "group", which is private, or "im"
    joined: bool = True
    archived: bool = False
    posting: str = ""  # "admins", which conversations.info does not tell a bot, or "read_only" or "thread_only"
    locked: set = field(default_factory=set)  # threads
    invited: list = field(default_factory=list)  # by the app

    @property
    def family(self):
        """As in the names of scopes and events."""
        return {"channel": "channels", "group": "groups", "im": "im"}[self.kind]


@dataclass
class Message:
    channel: str
    ts: str
    text: str
    thread: str | None = None
    user: str | None = None
    bot: str | None = None
    blocks: list = field(default_factory=list)
    username: str = "crows"
    icon: str = ""
    metadata: dict | None = None
    unfurls: bool = False
    pinged: list = field(default_factory=list)  # user ids, or "everyone"
    reactions: list = field(default_factory=list)  # (user, name)
    extras: dict = field(default_factory=dict)  # of a person's message: files, attachments, blocks, subtype

    def wire(self, all_metadata=False):
        body = {"type": "message", "ts": self.ts, "text": self.text}
        if self.bot:
            body |= {"subtype": "bot_message", "bot_id": self.bot, "username": self.username, "blocks": self.blocks}
        else:
            body |= {"user": self.user} | self.extras
        if self.thread:
            body["thread_ts"] = self.thread
        if self.metadata:
            body["metadata"] = self.metadata if all_metadata else {"event_type": self.metadata["event_type"]}
        return body


class Workspace:
    def __init__(self):
        self.scopes = set(MANIFEST["oauth_config"]["scopes"]["bot"])
        self.events = set(MANIFEST["settings"]["event_subscriptions"]["bot_events"])
        self.users = {}
        self.channels = {}
        self.messages = []
        self.ephemerals = []  # each a Message whose user is its one reader
        self.emoji = set()
        self.files = {}  # by id: what files.info says, and the bytes
        self.uploads = {}  # by id: the app's own files
        self.statuses = {}  # by channel and thread: the arguments of the status line that shows
        self.forms = {}  # by user: the modal that is open
        self.homes = {}  # by user: the blocks of their Home tab
        self.triggers = {}  # each unused one, with its user and when it expires
        self.app = "A0CROWS"
        self.revoked = False
        self.socket_mode = True
        self.may_make_channels = True
        self._micros = 0
        self.add_user(BOT_USER, "crows", is_bot=True)

    def add_user(self, user, name, **flags):
        profile = {"display_name": name, "real_name": name.title()}
        self.users[user] = {"id": user, "name": name, "team_id": TEAM, "profile": profile} | flags
        return user

    def add_channel(self, channel, name="", **traits):
        self.channels[channel] = Channel(channel, name, **traits)
        return channel

    def next_ts(self):
        self._micros = max(self._micros + 1, time.time_ns() // 1000)
        return f"{self._micros // 10**6}.{self._micros % 10**6:06d}"

    def skip(self, seconds):
        """Put Slack's own clock forward."""
        self._micros += seconds * 10**6

    def message(self, channel, ts):
        return next((message for message in self.messages if (message.channel, message.ts) == (channel, ts)), None)
