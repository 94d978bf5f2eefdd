"""The account: its mentions and timeline from a cursor, its posts, and their metrics."""

import html
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from datetime import UTC, datetime
from typing import Any

from pydantic import BaseModel

from adapters.x import text as texts
from adapters.x.api import Api, BadRequest, check_extra
from adapters.x.settings import ENVIRONMENT, KEYS, XSettings
from crows.port import (
    CrowsError,
    Feed,
    Finding,
    Installation,
    Metrics,
    NotConfigured,
    Page,
    PublicPost,
    Throttled,
    TryLater,
    Undeliverable,
    Wizard,
)

_PATHS: dict[Feed, str] = {"mentions": "mentions", "timeline": "timelines/reverse_chronological"}
_FAULTS = (Throttled, TryLater, Undeliverable)
_CLOCKS_DIFFER = 120
_STEPS = """\
1. At https://console.x.com, make an app for the account, with the read and write permission.
2. Under its keys and tokens, make an API key, and then an access token. X bills for what is read and posted.
3. In the account's own settings, give it the Automated label.
"""


class _Cursor(BaseModel):
    """X gives the newest first, so `since` moves only when the last page has been read."""

    user: str = ""
    since: str = ""
    newest: str = ""
    token: str = ""


class XAccount:
    def __init__(self, installation: Installation) -> None:
        settings = installation.settings(XSettings, ENVIRONMENT)
        missing = [key for key in KEYS if not settings.secret(key)] + ["handle"] * (not settings.handle)
        if len(missing) > len(KEYS):
            raise NotConfigured("Run `crows setup x`.")
        if missing:
            raise CrowsError(f"x.{missing[0]} is missing. Run `crows setup x`.")
        self.handle = (settings.handle or "").removeprefix("@")
        self._api = Api(settings)
        self._id = ""

    @classmethod
    async def set_up(cls, wizard: Wizard) -> Mapping[str, str]:
        check_extra()
        known = wizard.settings(XSettings, ENVIRONMENT)
        wizard.say(_STEPS)
        while True:
            keys = {key: wizard.ask(label, secret=True, default=known.secret(key)) for key, label in KEYS.items()}
            try:
                _, handle = await _identify(Api(XSettings.model_validate(keys | {"api_url": known.api_url})))
            except _FAULTS as error:
                wizard.say(str(error))
            else:
                wizard.say(
                    f"These are the keys of @{handle}. To have its mentions answered, say `/crows x here` in a nest."
                )
                return keys | {"handle": handle}

    async def examine(self) -> Finding:
        try:
            await self._user()
        except _FAULTS as error:
            return Finding(f"X: {error}", "Run `crows setup x`.")
        return Finding(f"X: the keys are those of @{self.handle}.")

    async def _user(self) -> str:
        """Cards name the account, so keys that belong to another are not used."""
        if not self._id:
            number, handle = await _identify(self._api)
            if handle.casefold() != self.handle.casefold():
                raise Undeliverable(f"The keys are those of @{handle}, and x.handle is {self.handle}.")
            self._id = number
        return self._id

    def excess(self, text: str) -> int:
        return max(0, texts.length(text) - texts.MOST)

    def link(self, post: str) -> str:
        return f"https://x.com/{self.handle}/status/{post}"

    async def read(self, feed: Feed, cursor: str, since: float, most: int) -> Page:
        user, at = await self._user(), _Cursor.model_validate_json(cursor or "{}")
        at = at if at.user == user else _Cursor(user=user)
        query = {"max_results": str(min(most, 100)), "expansions": "author_id"}
        query |= {"since_id": at.since} if at.since else {"start_time": _instant(since)}
        query |= {"pagination_token": at.token} if at.token else {}
        query |= {"exclude": "replies,retweets"} if feed == "timeline" else {}
        try:
            answer = await self._api(f"users/{user}/{_PATHS[feed]}", query)
        except BadRequest:
            if not at.token:
                raise
            return Page((), _Cursor(user=user, since=at.since).model_dump_json(), more=True)  # the token has lapsed
        with _readable():
            if "meta" not in answer.body:
                raise TryLater("X gave only errors.")
            handles = {one["id"]: one["username"] for one in answer.body.get("includes", {}).get("users", ())}
            posts = tuple(_as_post(one, handles) for one in answer.body.get("data", ()))
            newest = max([at.newest or at.since or "0", *(post.id for post in posts)], key=int).lstrip("0")
            token = answer.body["meta"].get("next_token", "") if feed == "mentions" else ""  # the timeline is sampled
        after = (
            _Cursor(user=user, since=at.since, newest=newest, token=token)
            if token
            else _Cursor(user=user, since=newest)
        )
        return Page(posts, after.model_dump_json(), bool(token), answer.rest_until)

    async def post(self, text: str, reply_to: str = "") -> str:
        try:
            await self._user()
        except TryLater as error:  # the post itself has not left
            raise Throttled(str(error)) from None
        reply = {"reply": {"in_reply_to_tweet_id": reply_to}} if reply_to else {}
        answer = await self._api("tweets", body={"text": text, **reply})
        with _readable():
            return _number(answer.body["data"]["id"])

    async def find(self, text: str, since: float) -> str | None:
        query = {"max_results": "5", "start_time": _instant(since - _CLOCKS_DIFFER)}
        answer = await self._api(f"users/{await self._user()}/tweets", query)
        with _readable():
            return next(
                (_number(one["id"]) for one in answer.body.get("data", ()) if texts.is_same(text, one["text"])), None
            )

    async def measure(self, post: str) -> Metrics | None:
        """X's guides and its specification name the same things differently, so both names are tried."""
        for fields in ("tweet.fields", "post.fields"):
            try:
                answer = await self._api("tweets", {"ids": post, fields: "public_metrics"})
            except BadRequest:
                continue
            with _readable():
                if not answer.body.get("data"):
                    return None
                if counts := answer.body["data"][0].get("public_metrics"):
                    reposts = counts.get("repost_count", counts.get("retweet_count", 0)) + counts.get("quote_count", 0)
                    likes, replies, views = (counts.get(f"{name}_count", 0) for name in ("like", "reply", "impression"))
                    return Metrics(likes=likes, reposts=reposts, replies=replies, views=views)
        raise Undeliverable("X gives no metrics.")


async def _identify(api: Api) -> tuple[str, str]:
    answer = await api("users/me")
    with _readable():
        return _number(answer.body["data"]["id"]), str(answer.body["data"]["username"])


def _as_post(post: dict[str, Any], handles: dict[str, str]) -> PublicPost:
    versions = post.get("edit_history_tweet_ids") or post.get("edit_history_post_ids") or [post["id"]]
    author = _number(post["author_id"])
    handle = re.sub(r"\W", "", handles.get(author, author), flags=re.ASCII)[:20]
    text = html.unescape(post["text"]).encode(errors="replace").decode()  # JSON can carry half an emoji
    return PublicPost(_number(post["id"]), _number(versions[0]), author, handle, text)


def _number(given: str) -> str:
    return str(int(given))


def _instant(at: float) -> str:
    return datetime.fromtimestamp(at, UTC).strftime("%Y-%m-%dT%H:%M:%SZ")


@contextmanager
def _readable() -> Iterator[None]:
    try:
        yield
    except (ValueError, LookupError, TypeError, AttributeError):
        raise TryLater("X gave an answer that cannot be read.") from None
