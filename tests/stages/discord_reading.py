"""The flock's messages in the Discord stand-in, as a person would read them."""

import re
from collections import defaultdict
from dataclasses import dataclass, field

import discord
from simcord.components import walk_components

from tests.stages.stage import Received, Seen

ORDINARY = (discord.MessageType.default.value, discord.MessageType.reply.value)


BUTTON, SELECT, TEXT = 2, 3, 10


@dataclass(frozen=True)
class Control:
    """A button, or one option of a menu."""

    label: str
    beside: str  # the text that it stands beside or under
    data: dict  # what using it sends


@dataclass
class SeenOnDiscord(Seen):
    controls: list[Control] = field(default_factory=list, repr=False)
    options: list[Control] = field(default_factory=list, repr=False)


def _texts(components):
    return [one["content"] for one in walk_components(components or []) if one["type"] == TEXT]


class Reader:
    def __init__(self, backend):
        self.backend = backend
        self._pinged = defaultdict(list)
        backend.subscribers.append(self._note_pings)

    def transcript(self, channel):
        """Of a channel with its threads."""
        rooms = {room.id for room in self.backend.channels.values() if channel in (room.id, room.parent_id)}
        public = (m for m in self._flock_messages() if m.channel_id in rooms and not m.is_ephemeral)
        return [self._seen(message) for message in public if not message.attachments]

    def received(self):
        return [
            Received(file["filename"], self.backend.cdn.get(file["url"]), self._speaker(message), self._thread(message))
            for message in self._flock_messages()
            for file in message.attachments
        ]

    def told(self, user):
        return [seen.text for seen in self.private(user)]

    def private(self, user):
        return [
            self._seen(message)
            for message in self._flock_messages()
            if (message.visible_to(user) if message.is_ephemeral else self._dm_partner(message) == user)
        ]

    def _flock_messages(self):
        bot = self.backend.bot_user.id
        foreign = {id for id, webhook in self.backend.webhooks.items() if webhook.creator_id != bot}
        ours = (
            message
            for messages in self.backend.messages.values()
            for message in messages.values()
            if message.author_id == bot or (message.webhook_id and message.webhook_id not in foreign)
        )
        return sorted((m for m in ours if m.is_ephemeral or m.type in ORDINARY), key=lambda message: message.id)

    def _dm_partner(self, message):
        return next((user for user, dm in self.backend.dm_channels.items() if dm == message.channel_id), None)

    def _seen(self, message):
        buttons, options, above = [], [], message.content
        for one in walk_components(message.components):
            data = {"custom_id": one.get("custom_id"), "component_type": one["type"]}
            if one["type"] == TEXT:
                above = one["content"]
            elif one["type"] == BUTTON and not one.get("disabled"):
                buttons.append(Control(one["label"], self._readable(above), data))
            elif one["type"] == SELECT:
                options += [
                    Control(o["label"], one["placeholder"], data | {"values": [o["value"]]}) for o in one["options"]
                ]
        return SeenOnDiscord(
            id=str(message.id),
            speaker=self._speaker(message),
            avatar=self._avatar(message),
            text=self._text(message),
            thread=self._thread(message),
            buttons=[button.label for button in buttons],
            pinged=list(self._pinged[message.id]),
            controls=buttons,
            options=options,
        )

    def _thread(self, message):
        return str(message.channel_id) if self.backend.channels[message.channel_id].is_thread else None

    def _speaker(self, message):
        """Where the bot speaks for a crow, the crow's name stands in front."""
        signed = None if message.webhook_id else re.match(r"\*\*(.+?):\*\*", self._text(message))
        return signed[1] if signed else message.author_name or self.backend.users[message.author_id].name

    def _avatar(self, message):
        """simcord discards uploaded pictures, so this is a digest of the last upload under the webhook's name."""
        name, own = self.backend.users[message.author_id].name, f"/webhooks/{message.webhook_id}"
        for request in reversed(self.backend.http_requests):
            if request.path == own or (request.path.endswith("/webhooks") and (request.json or {}).get("name") == name):
                return f"{hash(request.json['avatar']):x}" if request.json.get("avatar") else ""
        return ""

    shows_embeds = False  # as for somebody who has link previews off

    def _text(self, message):
        parts = [message.content, *_texts(message.components)]
        for embed in message.embeds if self.shows_embeds else ():
            parts += [embed.get("title"), embed.get("description")]
            parts += [f"{field['name']}\n{field['value']}" for field in embed.get("fields", ())]
        return "\n".join(self._readable(part) for part in parts if part)

    def _readable(self, markdown):
        def undo(match):
            code, escaped, user = match.groups()
            return code or escaped or f"@{self._name(user)}"

        return re.sub(r"(?s)(```.*?```|`[^`]+`)|\\([^0-9A-Za-z\s])|<@(\d+)>", undo, markdown).replace("\u200b", "")

    def _name(self, id):
        return getattr(self.backend.users.get(int(id)), "name", id)

    def _note_pings(self, event, payload):
        """Apply Discord's rule to the request behind a write. With no `allowed_mentions`, everything pings."""
        if event not in ("MESSAGE_CREATE", "MESSAGE_UPDATE") or not payload.get("author", {}).get("bot"):
            return
        body = self.backend.http_requests[-1].json if self.backend.http_requests else None
        if not isinstance(body, dict):
            return
        content = "\n".join([body.get("content") or "", *_texts(body.get("components"))])
        allowed = body.get("allowed_mentions")
        parse = ["everyone", "roles", "users"] if allowed is None else allowed.get("parse", [])
        users = {str(user) for user in (allowed or {}).get("users", [])}
        names = [self._name(id) for id in re.findall(r"<@!?(\d+)>", content) if "users" in parse or id in users]
        if ("everyone" in parse and re.search("@everyone|@here", content)) or ("roles" in parse and "<@&" in content):
            names.append("everyone")
        pinged = self._pinged[int(payload["id"])]
        pinged += [name for name in dict.fromkeys(names) if name not in pinged]
