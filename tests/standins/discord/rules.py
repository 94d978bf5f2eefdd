"""Discord's rules that simcord lacks, applied around its routes."""

import re
from collections import defaultdict
from urllib.parse import unquote

from simcord.backend import errors, serializers
from simcord.backend.access import channel_accessible
from simcord.backend.errors import BackendError
from simcord.components import walk_components
from simcord.enums import ChannelType, InteractionType
from simcord.http import dispatch
from simcord.types import HttpLogEntry

MAX_WEBHOOKS = 15
MODAL = 9
CONTAINER = 17
LAYOUT = 1 << 15
MESSAGE_CONTENT_LIMITED = 1 << 19

# "here" anywhere in a name is one of the rules that Discord has applied without publishing it.
_BANNED_NAME = re.compile(r"clyde|discord|here|^everyone$|[@#:]|```", re.IGNORECASE)


def _units(text):
    return len((text or "").encode("utf-16-le", "surrogatepass")) // 2


def _parts_of(messages):
    return [part for message in messages for part in message.get("components") or ()]


def _check_sizes(body):
    """In UTF-16 units, the stricter of the two ways in which Discord may count."""
    embedded = []
    for embed in body.get("embeds") or ():
        embedded += [(embed.get("title"), 256), (embed.get("description"), 4096)]
        embedded += [
            (field[key], most) for field in embed.get("fields", ()) for key, most in (("name", 256), ("value", 1024))
        ]
    too_long = any(_units(text) > most for text, most in [(body.get("content"), 2000), *embedded])
    if too_long or sum(_units(text) for text, _ in embedded) > 6000:
        raise errors.invalid_form_body("too long")
    components = list(walk_components(body.get("components") or []))
    options = [option for one in components for option in one.get("options", ())]
    texts = [one["content"] for one in components if "content" in one]
    names = [one.get(key) for one in (*components, *options) for key in ("custom_id", "label", "description")]
    if sum(map(_units, texts)) > 4000 or any(_units(name) > 100 for name in names):
        raise errors.invalid_form_body("a component is too long")
    if sum(len(text.encode()) + 12 for text in texts) > 10170:  # discord/discord-api-docs#8554
        raise BackendError(500, 0, "500: Internal Server Error")


class Rules:
    def __init__(self, backend):
        self.backend = backend
        self.application = {"flags": MESSAGE_CONTENT_LIMITED}  # what the developer portal sets
        self.sessions = {"total": 1000, "remaining": 1000, "reset_after": 86_400_000, "max_concurrency": 1}
        self.super_reactions = defaultdict(list)  # (message, emoji): users
        self.pictures = {}  # the application's icon and the bot's avatar, as they were uploaded
        self.containers_break_history = False  # discord/discord-api-docs#8611
        self._nonces = {}

    def archive(self, thread, archived=True, locked=False):
        changes = {"archived": archived, "locked": locked, "archive_timestamp": self.backend.now_iso()}
        self.backend.edit_channel(int(thread), {}, thread_metadata=changes)

    def add_preview(self, message, embed):
        """Discord updates a message when its link's preview is ready, and that is no edit."""
        message.embeds = [embed]
        self.backend.emit("MESSAGE_UPDATE", dict(serializers.message_payload(self.backend, message)))

    def answer(self, method, path, params, body, files=None):
        def simcord(**changed):
            return dispatch(self.backend, method, path, json=body, params=params | changed, files=files)

        match method, *path.strip("/").split("/"):
            case "GET", "oauth2", "applications", "@me":
                return simcord() | self.application
            case "GET", "gateway", "bot":
                return {"url": "wss://gateway.discord.example", "shards": 1, "session_start_limit": self.sessions}
            case "PATCH", "applications", "@me":
                self.pictures["icon"], self.application["icon"] = body["icon"], "0" * 32
                return self.answer("GET", "/oauth2/applications/@me", {}, None)
            case "PATCH", "users", "@me":
                self.pictures["avatar"] = body["avatar"]
                return serializers.user_payload(self.backend.bot_user)
            case "GET", "channels", _, "messages":
                page = simcord(limit=10**6)
                if self.containers_break_history and any(part["type"] == CONTAINER for part in _parts_of(page)):
                    raise BackendError(500, 0, "500: Internal Server Error")
                limit = int(params.get("limit", 50))
                # With `after`, Discord gives the oldest page, and simcord the newest.
                return page[-limit:] if "after" in params else page[:limit]
            case "GET", "channels", _, "messages", message:
                return self._with_super_reactions(simcord(), int(message))
            case "GET", "channels", _, "messages", message, "reactions", emoji:
                users = simcord()
                if params.get("type") == "1":
                    supers = self.super_reactions[int(message), unquote(emoji)]
                    users = [serializers.user_payload(self.backend.users[user]) for user in supers]
                return [user for user in users if int(user["id"]) > int(params.get("after", 0))]
            case "GET", "channels", _, "threads", "archived", "public":
                listing = simcord()
                listing["threads"].sort(key=lambda thread: thread["thread_metadata"]["archive_timestamp"], reverse=True)
                return listing
            case "POST", "channels", channel, "webhooks":
                self._check_name(body["name"])
                if sum(hook.channel_id == int(channel) for hook in self.backend.webhooks.values()) >= MAX_WEBHOOKS:
                    raise BackendError(400, 30007, "Maximum number of webhooks reached (15)")
            case "PATCH", "webhooks", _ if "name" in body:
                self._check_name(body["name"])
            case "POST", "channels", channel, "messages", message, "threads":
                if int(message) in self.backend.channels:
                    raise BackendError(400, 160004, "A thread has already been created for this message")
                if self.backend.get_channel(int(channel)).type not in (ChannelType.TEXT, ChannelType.NEWS):
                    raise errors.cannot_execute_on_channel_type()
                if _units(body["name"]) > 100:
                    raise errors.invalid_form_body("name is too long")
            case "PATCH", "channels", thread if body == {"archived": False}:
                # Anyone who may write in a thread may reopen it, where simcord wants Manage Channels.
                self.backend.http_requests.append(HttpLogEntry(method, path, params, body, None))
                self._wake(thread)
                return serializers.channel_payload(self.backend, self.backend.get_channel(int(thread)))
            case "POST", "channels", channel, "messages":
                _check_sizes(body)
                self._check_reply(int(channel), body)
                self._wake(channel)
                if body.get("enforce_nonce"):
                    if body["nonce"] not in self._nonces:
                        self._nonces[body["nonce"]] = simcord()
                    earlier = self._nonces[body["nonce"]]
                    self.backend.get_message(int(earlier["channel_id"]), int(earlier["id"]))  # it may have been deleted
                    return earlier
            case "POST", "interactions", interaction, _, "callback" if body["type"] == MODAL:
                if self.backend.interactions[int(interaction)].type == InteractionType.MODAL_SUBMIT:
                    raise errors.invalid_form_body("a modal cannot answer a modal")
            case "POST", "webhooks", webhook, token:
                _check_sizes(body)
                waiting = token in self.backend.interaction_tokens and self.backend.interaction_by_token(token).loading
                if waiting and body.get("flags", 0) & LAYOUT:
                    raise errors.invalid_form_body("only an edit can make a layout of a deferred response")
                hook = self.backend.webhooks.get(int(webhook))
                if "thread_id" in params:
                    self._wake(params["thread_id"])
                elif hook and self.backend.get_channel(hook.channel_id).type == ChannelType.FORUM:
                    raise BackendError(400, 220001, "Webhooks posted to forum channels must have a thread_id")
                if hook and params.get("wait") not in ("1", "true"):
                    simcord()
                    return None
            case "PATCH", "webhooks", _, _, "messages", _:
                _check_sizes(body)
                self._check_open(params.get("thread_id", 0))
            case "PATCH" | "PUT", "channels", channel, "messages", *_:
                _check_sizes(body or {})
                self._check_open(channel)
            case "POST", "guilds", guild, "roles" if "permissions" not in body:
                body["permissions"] = self.backend.get_guild(int(guild)).everyone_role.permissions
        return simcord()

    def _check_name(self, name):
        if _BANNED_NAME.search(name) or _units(name) > 80:
            raise errors.invalid_form_body("Username cannot contain that")

    def _check_reply(self, channel, body):
        may_read = channel_accessible(self.backend, channel, self.backend.bot_user.id, history=True)
        if body.get("message_reference") and not may_read:
            raise BackendError(403, 160002, "Cannot reply without permission to read message history")

    def _metadata(self, channel):
        return getattr(self.backend.channels.get(int(channel)), "thread_metadata", None)

    def _check_open(self, channel):
        if (thread := self._metadata(channel)) and thread.archived:
            raise BackendError(400, 50083, "Thread is archived")

    def _wake(self, channel):
        if (thread := self._metadata(channel)) and thread.locked:
            raise BackendError(403, 160005, "Thread is locked")
        if thread and thread.archived:
            self.archive(channel, archived=False)

    def _with_super_reactions(self, payload, message):
        for reaction in payload["reactions"]:
            supers = len(self.super_reactions[message, reaction["emoji"]["name"]])
            reaction["count"] += supers
            reaction["count_details"]["burst"] = supers
        return payload
