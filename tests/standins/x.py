"""X's API on loopback. It checks signatures, parameters, and who may be replied to."""

import base64
import hmac
import html
import re
import time
from dataclasses import dataclass, field
from datetime import datetime
from urllib.parse import quote, unquote

from aiohttp import web

from tests.standins.loopback import OnLoopback

KEYS = {
    "consumer_key": "the-consumer-key",
    "consumer_secret": "the+consumer/secret",
    "access_token": "1-the-access-token",
    "access_secret": "the-access-secret",
}
ME, HANDLE = "1", "acme"
FEED = {"max_results", "pagination_token", "start_time", "end_time", "since_id", "until_id", "expansions"}


@dataclass
class Post:
    id: str
    handle: str
    text: str
    at: float
    reply_to: str | None = None
    versions: list = field(default_factory=list)
    likes: int = 0


class Problem(Exception):
    def __init__(self, status, detail, headers=None):
        self.response = web.json_response({"title": "Problem", "detail": detail}, status=status, headers=headers)


def encode(text):
    return quote(text, safe="")


class XServer(OnLoopback):
    def __init__(self, now=time.time):
        self.now = now
        self.noun = "tweet"  # or "post", as its specification has it
        self.posts = []
        self.users = {HANDLE: ME}
        self.requests = []
        self.faults = []  # (words in "METHOD path", status or "hang up before" or "hang up after", headers)
        self.page = 100  # it may give fewer than were asked for
        self.billed = 0
        self._nonces = set()
        self._last = 999_999_990  # so that ids grow by a digit, and cannot be compared as text

    @property
    def settings(self):
        return {"handle": HANDLE, "api_url": self.url, **KEYS}

    @property
    def own(self):
        return [post for post in self.posts if post.handle == HANDLE]

    def write(self, handle, text, reply_to=None, edits=None):
        self._last += 3
        self.users.setdefault(handle, str(len(self.users) + 1))
        post = Post(str(self._last), handle, text, self.now(), reply_to)
        post.versions = [*(edits.versions if edits else ()), post.id]
        self.posts.append(post)
        return post

    def limit(self, words, seconds):
        reset = str(int(self.now() + seconds))
        self.faults.append((words, 429, {"x-rate-limit-remaining": "0", "x-rate-limit-reset": reset}))

    def count(self, words):
        return sum(words in request for request in self.requests)

    async def start(self):
        app = web.Application()
        app.add_routes([web.route("*", "/2/{path:.*}", self._answer)])
        await self.listen(app)
        self.url = f"http://{self.host}"
        return self

    async def _answer(self, request):
        self.requests.append(line := f"{request.method} {request.match_info['path']}")
        fault = next((fault for fault in self.faults if fault and fault[0] in line), None)
        if fault:
            self.faults.remove(fault)
        how = fault and fault[1]
        try:
            self._check_signature(request)
            if isinstance(how, int):
                raise Problem(how, "Too Many Requests" if how == 429 else "Something went wrong", fault[2])
            body = {} if how == "hang up before" else await self._route(request, line)
        except Problem as problem:
            return problem.response
        if how:
            request.transport.abort()
        return web.json_response(body, status=201 if request.method == "POST" else 200)

    def _check_signature(self, request):
        given = {
            name: unquote(value)
            for name, value in re.findall(r'(\w+)="(.*?)"', request.headers.get("Authorization", ""))
        }
        signature, nonce = given.pop("oauth_signature", ""), given.get("oauth_nonce")
        pairs = sorted((encode(name), encode(value)) for name, value in [*given.items(), *request.query.items()])
        parts = request.method, self.url + request.path, "&".join(map("=".join, pairs))
        key = f"{encode(KEYS['consumer_secret'])}&{encode(KEYS['access_secret'])}"
        right = base64.b64encode(hmac.digest(key.encode(), "&".join(map(encode, parts)).encode(), "sha1")).decode()
        known = given.get("oauth_consumer_key"), given.get("oauth_token")
        if signature != right or known != (KEYS["consumer_key"], KEYS["access_token"]) or nonce in self._nonces:
            raise Problem(401, "Unauthorized")
        self._nonces.add(nonce)

    async def _route(self, request, line):
        query = request.query
        if line == "GET users/me":
            return {"data": {"id": ME, "username": HANDLE, "name": "Acme"}}
        if line == f"GET users/{ME}/mentions":
            return self._feed(query, [post for post in self.posts if f"@{HANDLE}" in post.text], FEED, 5)
        if line == f"GET users/{ME}/timelines/reverse_chronological":
            return self._feed(
                query, [post for post in self.posts if not post.text.startswith("@")], FEED | {"exclude"}, 1
            )
        if line == f"GET users/{ME}/tweets":
            return self._feed(query, self.own, FEED | {"exclude"}, 5)
        if line == "GET tweets":
            return self._look_up(query)
        if line == "POST tweets" and request.content_type == "application/json":
            return self._create(await request.json())
        raise Problem(404, "Not Found")

    def _show(self, post, author=False):
        text = re.sub(r"https?://\S+", "https://t.co/AbCdEf1234", html.escape(post.text, quote=False))
        self.billed += 1
        shown = {"id": post.id, "text": text, f"edit_history_{self.noun}_ids": post.versions}
        return shown | ({"author_id": self.users[post.handle]} if author else {})

    def _feed(self, query, posts, known, least):
        most, token = int(query.get("max_results", 10)), query.get("pagination_token", "")
        if set(query) - known or not least <= most <= 100 or not re.fullmatch(r"(before\d+)?", token):
            raise Problem(400, "One or more parameters to your request was invalid.")
        start = datetime.fromisoformat(query.get("start_time", "2010-11-06T00:00:00Z")).timestamp()
        since, before = int(query.get("since_id", 0)), int(token.removeprefix("before") or 2**63)
        fitting = [post for post in reversed(posts) if since < int(post.id) < before and post.at >= start]
        page, expand = fitting[: min(most, self.page)], query.get("expansions") == "author_id"
        body = {"meta": {"result_count": len(page)}}
        if page:
            body["data"] = [self._show(post, expand) for post in page]
            body["meta"] |= {"newest_id": page[0].id, "oldest_id": page[-1].id}
        if page and expand:
            body["includes"] = {"users": [{"id": self.users[post.handle], "username": post.handle} for post in page]}
        if len(fitting) > len(page):
            body["meta"]["next_token"] = f"before{page[-1].id}"
        return body

    def _look_up(self, query):
        if set(query) - {"ids", f"{self.noun}.fields"}:
            raise Problem(400, "One or more parameters to your request was invalid.")
        post = next((post for post in self.posts if post.id == query["ids"]), None)
        if post is None:
            return {"errors": [{"resource_id": query["ids"], "title": "Not Found Error"}]}
        counts = {"like_count": post.likes, f"re{self.noun}_count": 2, "reply_count": 1, "quote_count": 0}
        return {"data": [self._show(post) | {"public_metrics": counts | {"impression_count": 1200}}]}

    def _create(self, body):
        text, reply_to = body["text"], body.get("reply", {}).get("in_reply_to_tweet_id")
        weight = sum(1 + (ord(letter) > 0x2100) for letter in re.sub(r"https?://\S+", "x" * 23, text))
        if set(body) - {"text", "reply"} or not 0 < weight <= 280:
            raise Problem(400, "One or more parameters to your request was invalid.")
        if reply_to is not None:
            parent = next((post for post in self.posts if post.id == reply_to), None)
            if parent is None or f"@{HANDLE}" not in parent.text:
                raise Problem(403, "You may reply only to an author who mentioned you.")
            text = f"@{parent.handle} {text}"
        if any(post.text == text for post in self.own):
            raise Problem(403, "You are not allowed to create a Tweet with duplicate content.")
        post = self.write(HANDLE, text, reply_to)
        return {"data": {"id": post.id, "text": text}}
