"""Sending, editing and finding the flock's posts."""

import time

from adapters.slack.api import Api, Identity, Json, Refused, Vanished
from adapters.slack.avatars import Avatars
from adapters.slack.blocks import ERRORS, render
from adapters.slack.logs import log
from adapters.slack.threads import Threads
from crows.port import Card, Gone, Person, Post, Receipt, TryLater

_EVENT_TYPE = "crows_post"  # with a dot in it, Slack would drop the metadata in silence
_CLOCK_SKEW_SECONDS = 300
_SEED_SECONDS = 2


class Outbound:
    def __init__(self, api: Api, me: Identity, avatars: Avatars, threads: Threads) -> None:
        self._api = api
        self._me = me
        self._avatars = avatars
        self._threads = threads

    async def send(self, post: Post) -> Receipt:
        if post.thread:
            await self._threads.check(post.channel, post.thread)
        arguments = {
            "channel": post.channel,
            "metadata": {"event_type": _EVENT_TYPE, "event_payload": {"key": post.key}},
            "unfurl_links": False,
            "unfurl_media": False,
            "username": post.speaker.name,
            **self._avatars.icon(post.speaker),
            **({"thread_ts": post.thread} if post.thread else {}),
        }
        answer = await self._write("chat.postMessage", arguments, post, post.ping)
        if post.thread and "message" in answer and not answer["message"].get("thread_ts"):
            return await self._take_back(post, answer["ts"])
        return await self._finish(post, answer["ts"], post.thread)

    async def edit(self, message: str, post: Post) -> None:
        # chat.update takes no persona, and reports differ on whether the message keeps the one it had.
        await self._write("chat.update", {"channel": post.channel, "ts": message}, post, byline=post.speaker.name)

    async def find(self, post: Post) -> Receipt | None:
        thread = post.thread
        try:
            message = await self._search(post, thread)
        except Vanished:
            thread = None  # a reply to a deleted message may land at the top level
            if (message := await self._search(post, thread)) is None:
                raise
        return None if message is None else await self._finish(post, message, thread)

    async def _take_back(self, post: Post, stray: str) -> Receipt:
        """The thread was deleted a moment ago, and the reply landed at the top level."""
        self._threads.forget(post.channel, post.thread)
        try:
            await self._api.call("chat.delete", {"channel": post.channel, "ts": stray})
        except Refused:  # Slack may not delete a post under a persona, and to send it elsewhere would make two
            return await self._finish(post, stray, None)
        raise Gone("its thread was deleted")

    async def _write(
        self, method: str, arguments: Json, post: Post, ping: Person | None = None, byline: str = ""
    ) -> Json:
        try:
            return await self._api.call(method, arguments | render(post.view, ping, byline))
        except Refused as error:
            if error.code not in ERRORS:
                raise
        # Slack expands Markdown into blocks of its own, and may then find too many. Nothing was posted.
        return await self._api.call(method, arguments | render(post.view, ping, byline, formatted=False))

    async def _search(self, post: Post, thread: str | None) -> str | None:
        method = "conversations.replies" if thread else "conversations.history"
        oldest = max(0, min(post.queued_at, time.time()) - _CLOCK_SKEW_SECONDS)
        arguments = {"channel": post.channel, "oldest": f"{oldest:.6f}", "include_all_metadata": True}
        async for message in self._api.pages(method, arguments | ({"ts": thread} if thread else {}), "messages"):
            key = message.get("metadata", {}).get("event_payload", {}).get("key")
            if key == post.key and message.get("bot_id") == self._me.bot:
                return str(message["ts"])
        return None

    async def _finish(self, post: Post, message: str, thread: str | None) -> Receipt:
        self._threads.note(post.channel, message, thread)
        if isinstance(post.view, Card) and post.view.open:
            await self._seed(post.channel, message)
        link = f"{self._me.url}/archives/{post.channel}/p{message.replace('.', '')}"
        return Receipt(message, f"{link}?thread_ts={thread}&cid={post.channel}" if thread else link)

    async def _seed(self, channel: str, message: str) -> None:
        for name in ("white_check_mark", "x"):
            arguments = {"channel": channel, "timestamp": message, "name": name}
            try:
                await self._api.call("reactions.add", arguments, seconds=_SEED_SECONDS)
            except (TryLater, Refused) as error:
                if not (isinstance(error, Refused) and error.code == "already_reacted"):
                    log.warning("%s. The card goes without its ready-made reactions.", error)
                    return
