"""Sending, editing and finding the flock's posts."""

from adapters.slack.api import Api, Identity, Json
from adapters.slack.avatars import Avatars
from adapters.slack.blocks import ERRORS, render
from adapters.slack.chores import Chores
from adapters.slack.refusals import Refused
from adapters.slack.threads import Threads
from crows.port import Card, Gone, Post, Receipt

_EVENT_TYPE = "crows_post"  # with a dot in it, Slack would drop the metadata in silence
_SEEDS = ("white_check_mark", "x")


def mark_on(message: Json) -> Json:
    """What `send` left in a message's metadata."""
    return message.get("metadata", {}).get("event_payload") or {}


class Outbound:
    def __init__(self, api: Api, me: Identity, avatars: Avatars, threads: Threads, chores: Chores) -> None:
        self._api = api
        self._me = me
        self._avatars = avatars
        self._threads = threads
        self._chores = chores

    async def send(self, post: Post) -> Receipt:
        if post.thread:
            await self._threads.check(post.channel, post.thread)
        arguments = {
            "channel": post.channel,
            "metadata": {"event_type": _EVENT_TYPE, "event_payload": {"key": post.key, "crow": post.speaker.name}},
            "unfurl_links": False,
            "unfurl_media": False,
            **self._avatars.persona(post.speaker),
            **({"thread_ts": post.thread} if post.thread else {}),
        }
        answer = await self._write("chat.postMessage", arguments, post)
        if post.thread and "message" in answer and not answer["message"].get("thread_ts"):
            return await self._take_back(post, answer["ts"])
        return self._finish(post, answer["ts"], post.thread)

    async def edit(self, message: str, post: Post) -> None:
        # chat.update takes no persona, and reports differ on whether the message keeps the one it had.
        await self._write("chat.update", {"channel": post.channel, "ts": message}, post, post.speaker.name)
        if isinstance(post.view, Card) and not post.view.open:
            clearing = self._react("reactions.remove", post.channel, message)  # a tick left on it would read as a yes
            self._chores.start(clearing, "A closed card keeps its ready-made reactions.", lane=(post.channel, message))

    async def find(self, post: Post) -> Receipt | None:
        def is_it(message: Json) -> bool:
            return mark_on(message).get("key") == post.key and message.get("bot_id") == self._me.bot

        if (found := await self._threads.find(post.channel, post.thread, post.queued_at, is_it)) is None:
            return None
        return self._finish(post, found["ts"], self._threads.thread_of(post.channel, found["ts"]))

    async def _take_back(self, post: Post, stray: str) -> Receipt:
        """The thread was deleted a moment ago, and the reply landed at the top level."""
        self._threads.forget(post.channel, post.thread)
        try:
            await self._api.call("chat.delete", {"channel": post.channel, "ts": stray})
        except Refused:  # Slack may not delete a post under a persona, and to send it elsewhere would make two
            return self._finish(post, stray, None)
        raise Gone("its thread was deleted")

    async def _write(self, method: str, arguments: Json, post: Post, byline: str = "") -> Json:
        """An edit keeps the post's mention, which does not notify again."""
        try:
            return await self._api.call(method, arguments | render(post.view, post.ping, byline))
        except Refused as error:
            if error.code not in ERRORS:
                raise
        # Slack expands Markdown into blocks of its own, and may then find too many. Nothing was posted.
        return await self._api.call(method, arguments | render(post.view, post.ping, byline, formatted=False))

    def _finish(self, post: Post, message: str, thread: str | None) -> Receipt:
        self._threads.note(post.channel, message, thread)
        if isinstance(post.view, Card) and post.view.open:
            seeding = self._react("reactions.add", post.channel, message)
            self._chores.start(seeding, "A card goes without its ready-made reactions.", lane=(post.channel, message))
        link = f"{self._me.url}/archives/{post.channel}/p{message.replace('.', '')}"
        return Receipt(message, f"{link}?thread_ts={thread}&cid={post.channel}" if thread else link)

    async def _react(self, method: str, channel: str, message: str) -> None:
        for name in _SEEDS:
            arguments = {"channel": channel, "timestamp": message, "name": name}
            try:
                await self._api.call(method, arguments, patient=True, sparing=True)
            except Refused as error:
                if error.code not in ("already_reacted", "no_reaction"):
                    raise
