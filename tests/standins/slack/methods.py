"""The Web API methods that the bot token can call."""

from decimal import Decimal

from tests.standins.slack import content
from tests.standins.slack.workspace import BOT, BOT_USER, TEAM, Message, Refusal


def _on(value):
    return value in (True, 1, "1", "true")


class Methods:
    def __init__(self, workspace, announce):
        self._workspace = workspace
        self._announce = announce
        self.edits_drop_persona = False  # reports of real Slack disagree
        self.page_size = 999

    def auth_test(self, args):
        url = "https://nest.slack.example/"
        return {"url": url, "team_id": TEAM, "user": "crows", "user_id": BOT_USER, "bot_id": BOT}

    def users_info(self, args):
        self._need("users:read")
        if args["user"] not in self._workspace.users:
            raise Refusal("user_not_found")
        return {"user": self._workspace.users[args["user"]]}

    def conversations_info(self, args):
        channel = self._visible(args)
        self._need(f"{channel.family}:read")
        if channel.kind == "im":
            return {"channel": {"id": channel.id, "is_im": True}}
        about = {"id": channel.id, "name": channel.name, "is_member": channel.joined, "is_archived": channel.archived}
        return {"channel": about | {"is_private": channel.kind == "group"}}

    def conversations_join(self, args):
        self._need("channels:join")
        channel = self._visible(args)
        if channel.archived:
            raise Refusal("is_archived")
        channel.joined = True
        return self.conversations_info(args)

    def conversations_history(self, args):
        return self._page(args, [message for message in reversed(self._readable(args)) if not message.thread])

    def conversations_replies(self, args):
        messages = self._readable(args)
        if self._workspace.message(args["channel"], args["ts"]) is None:
            raise Refusal("thread_not_found")
        return self._page(args, [message for message in messages if args["ts"] in (message.ts, message.thread)])

    def chat_postMessage(self, args):
        message = self.compose(self._writable(args).id, args)
        message.bot = BOT
        if message.thread and self._workspace.message(message.channel, message.thread) is None:
            message.thread = None
        if "chat:write.customize" in self._workspace.scopes:
            message.username = args.get("username", message.username)
            message.icon = args.get("icon_emoji") or args.get("icon_url", "")
        if "." not in args.get("metadata", {}).get("event_type", "."):
            message.metadata = args["metadata"]
        message.unfurls = _on(args.get("unfurl_links", True)) or _on(args.get("unfurl_media", True))
        self._workspace.messages.append(message)
        self._announce(message.channel, message.wire())
        return {"channel": message.channel, "ts": message.ts, "message": message.wire()}

    def chat_update(self, args):
        message = self._workspace.message(self._writable(args).id, args["ts"])
        if message is None:
            raise Refusal("message_not_found")
        if message.bot != BOT:
            raise Refusal("cant_update_message")
        if len(args.get("text", "").encode()) > 4000:
            raise Refusal("msg_too_long")
        new, before = self.compose(message.channel, {"parse": "client"} | args), message.wire()
        message.text, message.blocks = new.text, new.blocks
        message.metadata = args.get("metadata", message.metadata)
        message.pinged += new.pinged
        if self.edits_drop_persona:
            message.username, message.icon = "crows", ""
        change = {"subtype": "message_changed", "hidden": True, "message": message.wire(), "previous_message": before}
        self._announce(message.channel, {"type": "message", "ts": new.ts} | change)
        return {"channel": message.channel, "ts": message.ts}

    def chat_postEphemeral(self, args):
        message = self.compose(self._writable(args).id, args)
        if args["user"] not in self._workspace.users:
            raise Refusal("user_not_in_channel")
        message.user = args["user"]
        self._workspace.ephemerals.append(message)
        return {"message_ts": message.ts}

    def reactions_add(self, args):
        self._need("reactions:write")
        message = self._workspace.message(self._joined(args).id, args["timestamp"])
        if message is None:
            raise Refusal("message_not_found")
        if (BOT_USER, args["name"]) in message.reactions:
            raise Refusal("already_reacted")
        self.react(BOT_USER, message, args["name"])
        return {}

    def reactions_remove(self, args):
        message = self._workspace.message(self._joined(args).id, args["timestamp"])
        if (BOT_USER, args["name"]) not in message.reactions:
            raise Refusal("no_reaction")
        message.reactions.remove((BOT_USER, args["name"]))
        return {}

    def react(self, user, message, name):
        message.reactions.append((user, name))
        item = {"type": "message", "channel": message.channel, "ts": message.ts}
        event = {"type": "reaction_added", "user": user, "reaction": name, "item": item}
        return self._announce(message.channel, event | {"event_ts": self._workspace.next_ts()})

    def compose(self, channel, args):
        text, blocks = args.get("text", "")[:40_000], args.get("blocks", [])
        if not text and not blocks:
            raise Refusal("no_text")
        content.check(blocks)
        link_names = _on(args.get("link_names")) or args.get("parse", "none") != "none"
        pinged = content.pings(text, blocks, link_names, self._workspace.users)
        return Message(channel, self._workspace.next_ts(), text, args.get("thread_ts"), blocks=blocks, pinged=pinged)

    def _need(self, scope):
        if scope not in self._workspace.scopes:
            raise Refusal("missing_scope")

    def _visible(self, args):
        channel = self._workspace.channels.get(args["channel"])
        if channel is None or not (channel.joined or channel.kind == "channel"):
            raise Refusal("channel_not_found")
        return channel

    def _joined(self, args):
        channel = self._visible(args)
        if not channel.joined:
            raise Refusal("not_in_channel")
        return channel

    def _writable(self, args):
        self._need("chat:write")
        channel = self._joined(args)
        if channel.archived:
            raise Refusal("is_archived")
        return channel

    def _readable(self, args):
        channel = self._joined(args)
        self._need(f"{channel.family}:history")
        oldest = Decimal(args.get("oldest", 0))
        return [m for m in self._workspace.messages if m.channel == channel.id and Decimal(m.ts) > oldest]

    def _page(self, args, messages):
        start = int(args.get("cursor", 0))
        end = start + min(int(args.get("limit", 100)), self.page_size)
        return {
            "messages": [message.wire(_on(args.get("include_all_metadata"))) for message in messages[start:end]],
            "has_more": end < len(messages),
            "response_metadata": {"next_cursor": str(end) if end < len(messages) else ""},
        }
