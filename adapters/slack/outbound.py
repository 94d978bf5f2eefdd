"""Sending, editing and finding the flock's posts."""

import time
from urllib.parse import quote

from adapters.slack.api import Api, Identity, Json, Refused
from adapters.slack.blocks import render
from adapters.slack.logs import log
from crows.port import Card, Person, Persona, Post, Receipt, TryLater

_EVENT_TYPE = "crows_post"  # with a dot in it, Slack would drop the metadata in silence
_BLOCK_ERRORS = ("invalid_blocks", "msg_blocks_too_long")
_CLOCK_SKEW_SECONDS = 300
_SEED_SECONDS = 2
_THREADS_KEPT = 5_000


class Outbound:
    def __init__(self, api: Api, me: Identity, avatar_url: str | None) -> None:
        self._api = api
        self._me = me
        self._avatar_url = avatar_url
        self._threads: dict[tuple[str, str], str] = {}

    def thread_of(self, channel: str, message: str) -> str | None:
        """The thread of a recent post, which a reaction's event leaves out."""
        return self._threads.get((channel, message))

    async def send(self, post: Post) -> Receipt:
        arguments = {
            "channel": post.channel,
            "metadata": {"event_type": _EVENT_TYPE, "event_payload": {"key": post.key}},
            "unfurl_links": False,
            "unfurl_media": False,
            **self._persona(post.speaker),
            **({"thread_ts": post.thread} if post.thread else {}),
        }
        answer = await self._write("chat.postMessage", arguments, post, post.ping)
        return await self._finish(post, answer["ts"])

    async def edit(self, message: str, post: Post) -> None:
        await self._write("chat.update", {"channel": post.channel, "ts": message}, post, ping=None)
        self._note_thread(post, message)

    async def find(self, post: Post) -> Receipt | None:
        try:
            message = await self._search(post, post.thread)
        except Refused as error:
            if error.code != "thread_not_found":
                raise
            message = await self._search(post, None)  # a reply to a deleted message may land at the top level
        return None if message is None else await self._finish(post, message)

    async def _write(self, method: str, arguments: Json, post: Post, ping: Person | None) -> Json:
        try:
            return await self._api.call(method, arguments | render(post.view, ping))
        except Refused as error:
            if error.code not in _BLOCK_ERRORS:
                raise
        # Slack expands Markdown into blocks of its own, and may then find too many. Nothing was posted.
        return await self._api.call(method, arguments | render(post.view, ping, formatted=False))

    async def _search(self, post: Post, thread: str | None) -> str | None:
        method = "conversations.replies" if thread else "conversations.history"
        oldest = max(0, min(post.queued_at, time.time()) - _CLOCK_SKEW_SECONDS)
        arguments = {"channel": post.channel, "oldest": f"{oldest:.6f}", "include_all_metadata": True, "limit": 200}
        if thread:
            arguments["ts"] = thread
        while True:
            page = await self._api.call(method, arguments)
            for message in page["messages"]:
                key = message.get("metadata", {}).get("event_payload", {}).get("key")
                if key == post.key and message.get("bot_id") == self._me.bot:
                    return str(message["ts"])
            if not (cursor := page.get("response_metadata", {}).get("next_cursor")):
                return None
            arguments["cursor"] = cursor

    async def _finish(self, post: Post, message: str) -> Receipt:
        self._note_thread(post, message)
        if isinstance(post.view, Card) and post.view.open:
            await self._seed(post.channel, message)
        link = f"{self._me.url}/archives/{post.channel}/p{message.replace('.', '')}"
        return Receipt(message, f"{link}?thread_ts={post.thread}&cid={post.channel}" if post.thread else link)

    async def _seed(self, channel: str, message: str) -> None:
        for name in ("white_check_mark", "x"):
            arguments = {"channel": channel, "timestamp": message, "name": name}
            try:
                await self._api.call("reactions.add", arguments, seconds=_SEED_SECONDS)
            except (TryLater, Refused) as error:
                if not (isinstance(error, Refused) and error.code == "already_reacted"):
                    log.warning("%s. The card goes without its ready-made reactions.", error)
                    return

    def _note_thread(self, post: Post, message: str) -> None:
        if post.thread:
            self._threads[post.channel, message] = post.thread
            if len(self._threads) > _THREADS_KEPT:
                del self._threads[next(iter(self._threads))]

    def _persona(self, crow: Persona) -> Json:
        if self._avatar_url:  # never with an emoji, which would win
            icon = self._avatar_url.replace("{name}", quote(crow.name.lower(), safe=""))
            return {"username": crow.name, "icon_url": icon}
        return {"username": crow.name, "icon_emoji": f":{crow.emoji}:"}
