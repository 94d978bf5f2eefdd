"""The Web API methods that the bot token can call."""

import json
import re
import time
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
        self.deletes_personas = False  # the documentation says that it cannot
        self.page_size = 999
        self.scanning = []  # the ids of uploads that are complete, but not yet shared
        self.validated = []  # what blocks.validate was shown
        self.signs = 0  # how often the app has put eyes on a message

    def auth_test(self, args):
        url = "https://nest.slack.example/"
        return {"url": url, "team": "Nest", "team_id": TEAM, "user": "crows", "user_id": BOT_USER, "bot_id": BOT}

    def users_info(self, args):
        self._need("users:read")
        if args["user"] not in self._workspace.users:
            raise Refusal("user_not_found")
        return {"user": self._workspace.users[args["user"]]}

    def users_list(self, args):
        self._need("users:read")
        return self._page(args, list(self._workspace.users.values()), "members")

    def users_conversations(self, args):
        self._need("im:read")
        directs = [
            channel.id for channel in self._workspace.channels.values() if channel.kind == "im" and channel.joined
        ]
        listed = [{"id": direct, "is_im": True, "user": f"U{direct[1:]}"} for direct in directs]
        return self._page(args, listed if "im" in args.get("types", "").split(",") else [], "channels")

    def bots_info(self, args):
        self._need("users:read")
        return {"bot": {"id": BOT, "app_id": self._workspace.app}}

    def emoji_list(self, args):
        self._need("emoji:read")
        return {"emoji": {name: f"https://emoji.example/{name}.png" for name in self._workspace.emoji}}

    def files_getUploadURLExternal(self, args):
        self._need("files:write")
        if not args.get("filename") or int(args["length"]) < 1:
            raise Refusal("invalid_arguments")
        key = f"FUP{len(self._workspace.uploads)}"
        self._workspace.uploads[key] = {"name": args["filename"], "length": int(args["length"])}
        return {"file_id": key, "upload_url": f"{self.origin}/upload/{key}"}

    def files_completeUploadExternal(self, args):
        """It works once for a file, names no message, and leaves the sharing for later."""
        self._need("files:write")
        [key] = [file["id"] for file in json.loads(args["files"])]
        upload = self._workspace.uploads[key]
        if "channel" in upload or len(upload.get("data", b"")) != upload["length"]:
            raise Refusal("file_not_found")
        channel = self._postable({"channel": args["channel_id"], "thread_ts": args.get("thread_ts")}).id
        persona = args if "chat:write.customize" in self._workspace.scopes else {}
        upload |= {"channel": channel, "thread": args.get("thread_ts"), "username": persona.get("username", "crows")}
        upload["icon"] = persona.get("icon_emoji") or persona.get("icon_url", "")
        self.scanning.append(key)
        return {"files": [{"id": key, "title": upload["name"]}]}

    def share_uploads(self):
        """End the scans. How a share names its sender is not documented, so it looks like a person's message."""
        while self.scanning:
            upload = self._workspace.uploads[key := self.scanning.pop(0)]
            if self._workspace.message(upload["channel"], upload["thread"]) is None:
                upload["thread"] = None
            file = self.keep_file(key, upload["name"], upload["data"], BOT_USER)
            extras = {"subtype": "file_share", "upload": True, "username": upload["username"], "files": [file]}
            share = Message(upload["channel"], self._workspace.next_ts(), "", upload["thread"], BOT_USER, extras=extras)
            self._workspace.messages.append(share)
            self._announce(share.channel, share.wire())

    def keep_file(self, key, name, data, user="U0ADA"):
        about = {
            "id": key,
            "name": name,
            "filetype": name.rpartition(".")[2].lower() if "." in name else "text",
            "size": len(data),
            "url_private": f"{self.origin}/files/{key}",
            "url_private_download": f"{self.origin}/files/{key}/download",
            "permalink": f"https://nest.slack.example/files/{user}/{key}/{re.sub(r'[^a-z0-9.]', '_', name.lower())}",
        }
        self._workspace.files[key] = about, data
        return about

    def files_info(self, args):
        self._need("files:read")
        if args["file"] not in self._workspace.files:
            raise Refusal("file_not_found")
        return {"file": self._workspace.files[args["file"]][0]}

    def assistant_threads_setStatus(self, args):
        spot = self._writable({"channel": args["channel_id"]}).id, args["thread_ts"]
        lines = args.get("loading_messages", [])
        if self._workspace.message(*spot) is None:
            raise Refusal("invalid_thread_ts")
        if not isinstance(lines, list) or len(lines) > 10 or any(not 0 < len(line) <= 50 for line in lines):
            raise Refusal("invalid_arguments")
        self._workspace.statuses.pop(spot, None)
        if args["status"]:
            self._workspace.statuses[spot] = args
        return {}

    def blocks_validate(self, args):
        given = [name for name in ("blocks", "message", "view") if name in args]
        if len(given) != 1:
            raise Refusal("invalid_arguments")
        [kind] = given
        self.validated.append(drawn := json.loads(args[kind]) if isinstance(args[kind], str) else args[kind])
        try:
            content.check_view(drawn) if kind == "view" else content.check(
                drawn if kind == "blocks" else drawn["blocks"]
            )
        except Refusal:
            fault = {"pointer": "/0", "code": "failed_constraint", "message": "must be a valid block"}
            raise Refusal(f"invalid_{kind}", errors=[fault]) from None
        return {}

    def views_open(self, args):
        content.check_view(args["view"])
        if args["trigger_id"] not in self._workspace.triggers:
            raise Refusal("exchanged_trigger_id")
        user, expiry = self._workspace.triggers.pop(args["trigger_id"])
        if time.monotonic() >= expiry:
            raise Refusal("expired_trigger_id")
        self._workspace.forms[user] = view = args["view"] | {"id": f"V{self._workspace.next_ts()}"}
        return {"view": view}

    def views_publish(self, args):
        content.check_view(args["view"])
        self._workspace.homes[args["user_id"]] = args["view"]["blocks"]
        return {}

    def conversations_create(self, args):
        name, private = args["name"], _on(args.get("is_private"))
        self._need("groups:write" if private else "channels:manage")
        if not self._workspace.may_make_channels:
            raise Refusal("restricted_action")
        if not re.fullmatch(r"[a-z0-9_-]{1,80}", name):
            raise Refusal("invalid_name_specials")
        if any(channel.name == name for channel in self._workspace.channels.values()):
            raise Refusal("name_taken")
        channel = f"C{len(self._workspace.channels)}MADE"
        self._workspace.add_channel(channel, name, kind="group" if private else "channel")
        self.admit(channel)
        return self.conversations_info({"channel": channel})

    def conversations_invite(self, args):
        channel = self._joined(args)
        if args["users"] not in self._workspace.users:
            raise Refusal("user_not_found")
        channel.invited.append(args["users"])
        return {}

    def conversations_open(self, args):
        self._need("im:write")
        if args["users"] not in self._workspace.users:
            raise Refusal("user_not_found")
        channel = f"D{args['users'][1:]}"
        if channel in self._workspace.channels:
            return {"no_op": True, "already_open": True, "channel": {"id": channel}}
        return {"channel": {"id": self._workspace.add_channel(channel, kind="im")}}

    def conversations_info(self, args):
        channel = self._visible(args)
        self._need(f"{channel.family}:read")
        if channel.kind == "im":
            return {"channel": {"id": channel.id, "is_im": True}}
        about = {"id": channel.id, "name": channel.name, "is_member": channel.joined, "is_archived": channel.archived}
        about |= {f"is_{channel.posting}": True} if channel.posting.endswith("_only") else {}
        return {"channel": about | {"is_private": channel.kind == "group"}}

    def conversations_join(self, args):
        self._need("channels:join")
        channel = self._visible(args)
        if channel.archived:
            raise Refusal("is_archived")
        self.admit(channel.id)
        return self.conversations_info(args)

    def conversations_history(self, args):
        top = [m for m in self._readable(args) if not m.thread or m.extras.get("subtype") == "thread_broadcast"]
        from_old_end = Decimal(args.get("oldest", 0)) and "latest" not in args
        page = self._page(args, top if from_old_end else top[::-1])
        newest_first = sorted(page["messages"], key=lambda message: Decimal(message.ts), reverse=True)
        return page | {"messages": [self._show(message, args) for message in newest_first]}

    def conversations_replies(self, args):
        messages = self._readable(args)
        if (parent := self._workspace.message(args["channel"], args["ts"])) is None:
            raise Refusal("thread_not_found")
        page = self._page(args, [message for message in messages if message.thread == parent.ts])
        # However old the parent is, and on every page.
        return page | {"messages": [self._show(message, args) for message in (parent, *page["messages"])]}

    def chat_postMessage(self, args):
        if args["channel"] in self._workspace.users:  # which needs no `im:write`
            if (direct := f"D{args['channel'][1:]}") not in self._workspace.channels:
                self._workspace.add_channel(direct, kind="im")
            args = args | {"channel": direct}
        message = self.compose(self._postable(args).id, args)
        message.bot = BOT
        self._workspace.statuses.pop((message.channel, message.thread), None)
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
        if self._joined(args).archived:
            raise Refusal("is_inactive")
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
        message.pinged += [user for user in new.pinged if user not in message.pinged]
        if self.edits_drop_persona:
            message.username, message.icon = "crows", ""
        self.announce_change(message, before)
        return {"channel": message.channel, "ts": message.ts}

    def chat_delete(self, args):
        message = self._workspace.message(self._writable(args).id, args["ts"])
        if not self.deletes_personas:
            raise Refusal("cant_delete_message")
        self.delete(message)
        return {}

    def chat_postEphemeral(self, args):
        message = self.compose(self._postable(args).id, args)
        if args["user"] not in self._workspace.users:
            raise Refusal("user_not_in_channel")
        message.user = args["user"]
        self._workspace.ephemerals.append(message)
        return {"message_ts": message.ts}

    def reactions_add(self, args):
        self._need("reactions:write")
        message = self._reacted_to(args)
        if (BOT_USER, args["name"]) in message.reactions:
            raise Refusal("already_reacted")
        self.signs += args["name"] == "eyes"
        self.react(BOT_USER, message, args["name"])
        return {}

    def reactions_remove(self, args):
        self._need("reactions:write")
        message = self._reacted_to(args)
        if (BOT_USER, args["name"]) not in message.reactions:
            raise Refusal("no_reaction")
        message.reactions.remove((BOT_USER, args["name"]))
        return {}

    def reactions_get(self, args):
        self._need("reactions:read")
        message, users = self._reacted_to(args), {}
        for user, name in message.reactions:
            users.setdefault(name, []).append(user)
        reactions = [{"name": name, "users": who, "count": len(who)} for name, who in users.items()]
        return {"type": "message", "message": message.wire() | ({"reactions": reactions} if reactions else {})}

    def admit(self, channel, inviter=None):
        self._workspace.channels[channel].joined = True
        event = {"type": "member_joined_channel", "user": BOT_USER, "channel": channel}
        return self._announce(channel, event | ({"inviter": inviter} if inviter else {}))

    def announce_change(self, message, before):
        change = {"subtype": "message_changed", "hidden": True, "message": message.wire(), "previous_message": before}
        return self._announce(message.channel, {"type": "message", "ts": self._workspace.next_ts()} | change)

    def delete(self, message):
        """One that has replies leaves a tombstone, and that is announced as a change."""
        if any(other.thread == message.ts for other in self._workspace.messages):
            before = message.wire()
            message.text, message.user, message.bot, message.blocks = "This message was deleted.", "USLACKBOT", None, []
            message.extras = {"subtype": "tombstone", "hidden": True, "thread_ts": message.ts}
            return self.announce_change(message, before)
        self._workspace.messages.remove(message)
        event = {"type": "message", "subtype": "message_deleted", "hidden": True, "ts": self._workspace.next_ts()}
        before = message.wire() | {"user": message.user or BOT_USER}
        return self._announce(message.channel, event | {"deleted_ts": message.ts, "previous_message": before})

    def react(self, user, message, name):
        message.reactions.append((user, name))
        item = {"type": "message", "channel": message.channel, "ts": message.ts}
        event = {"type": "reaction_added", "user": user, "reaction": name, "item": item}
        return self._announce(message.channel, event)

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

    def _postable(self, args):
        channel, thread = self._writable(args), args.get("thread_ts")
        if channel.posting == "admins":
            raise Refusal("restricted_action")
        if channel.posting == "read_only" or (channel.posting == "thread_only" and not thread):
            raise Refusal(f"restricted_action_{channel.posting}_channel")
        if thread in channel.locked:
            raise Refusal("restricted_action_thread_locked")
        return channel

    def _readable(self, args):
        channel = self._joined(args)
        self._need(f"{channel.family}:history")
        oldest, latest = Decimal(args.get("oldest", 0)), Decimal(args.get("latest", "Infinity"))
        return [m for m in self._workspace.messages if m.channel == channel.id and oldest < Decimal(m.ts) < latest]

    def _reacted_to(self, args):
        if (message := self._workspace.message(self._joined(args).id, args["timestamp"])) is None:
            raise Refusal("message_not_found")
        return message

    def _show(self, message, args):
        replies = [other.ts for other in self._workspace.messages if other.thread == message.ts]
        thread = {"thread_ts": message.ts, "reply_count": len(replies), "latest_reply": replies[-1]} if replies else {}
        return message.wire(_on(args.get("include_all_metadata"))) | thread

    def _page(self, args, entries, field="messages"):
        start = int(args.get("cursor", 0))
        end = start + min(int(args.get("limit", 100)), self.page_size)
        return {
            field: entries[start:end],
            "has_more": end < len(entries),
            "response_metadata": {"next_cursor": str(end) if end < len(entries) else ""},
        }
