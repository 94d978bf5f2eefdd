"""A small site on loopback, which also answers as SearXNG and as Brave."""

import asyncio
import gzip
import time

from aiohttp import web

from tests.standins.loopback import OnLoopback

BRAVE_KEY = "BSA-brave-key-0123"


def article(title, text):
    filler = "It has been so for as long as anyone here can remember, and nobody expects that to change soon. " * 3
    body = f"<nav>Home | SHOP NOW</nav><article><h1>{title}</h1><p>{text}</p><p>{filler}</p></article>"
    return f"<html><head><title>{title}</title></head><body>{body}</body></html>"


class Site(OnLoopback):
    def __init__(self):
        self.pages = {}  # path -> HTML, or a function that makes the response
        self.visits = []
        self.json_enabled = True
        self.now = time.monotonic
        self.per_second, self.per_month = 1, 2000  # Brave's free plan. A paid one gives 0 for no monthly limit
        self.searches = []  # when Brave answered each
        self.refusals = 0

    async def start(self):
        app = web.Application()
        app.add_routes([web.get("/search", self._searxng), web.get("/web/search", self._brave)])
        app.add_routes([web.get("/{path:.*}", self._page)])
        await self.listen(app)
        self.url = f"http://{self.host}"
        return self

    def redirect(self, path, to):
        self.pages[path] = lambda: web.Response(status=302, headers={"Location": to})

    def file(self, path, data, kind="application/octet-stream", name=""):
        """A download, whose length is not said beforehand."""

        def respond():
            headers = {"Content-Disposition": f'attachment; filename="{name}"'} if name else {}
            response = web.Response(body=data, content_type=kind, headers=headers)
            response.enable_chunked_encoding()
            return response

        self.pages[path] = respond

    def endless(self, path):
        self.pages[path] = asyncio.Event().wait

    def packed(self, path, data):
        headers = {"Content-Encoding": "gzip", "Content-Type": "text/plain"}
        self.pages[path] = lambda: web.Response(body=gzip.compress(data, 1), headers=headers)

    async def _page(self, request):
        self.visits.append(request.path_qs)
        page = self.pages.get(request.path)
        if page is None:
            raise web.HTTPNotFound
        response = page() if callable(page) else web.Response(text=page, content_type="text/html")
        return await response if asyncio.iscoroutine(response) else response

    def _hits(self, snippet):
        return [{"url": self.url + path, "title": path, snippet: "A <strong>page</strong>."} for path in self.pages]

    async def _searxng(self, request):
        if request.query.get("format") != "json" or not self.json_enabled:
            raise web.HTTPForbidden
        return web.json_response({"query": request.query["q"], "results": self._hits("content")})

    async def _brave(self, request):
        if request.headers.get("X-Subscription-Token") != BRAVE_KEY or not request.query.get("q"):
            return web.json_response({"type": "ErrorResponse"}, status=422)
        recent = sum(at > self.now() - 1 for at in self.searches)
        spent = 0 < self.per_month <= len(self.searches)
        refused = spent or recent >= self.per_second
        self.searches += [self.now()] * (not refused)
        self.refusals += refused
        left = self.per_second - recent - (not refused), self.per_month - len(self.searches)
        headers = {
            "X-RateLimit-Limit": f"{self.per_second}, {self.per_month}",
            "X-RateLimit-Policy": f"{self.per_second};w=1, {self.per_month};w=2592000",
            "X-RateLimit-Remaining": ", ".join(str(max(count, 0)) for count in left),
            "X-RateLimit-Reset": "1, 1419704",
        }
        if refused:
            meta = {"plan": "Free", "rate_limit": self.per_second, "quota_limit": self.per_month}
            error = {"status": 429, "code": "QUOTA_LIMITED" if spent else "RATE_LIMITED", "meta": meta}
            return web.json_response({"type": "ErrorResponse", "error": error}, status=429, headers=headers)
        found = {"type": "search", "results": self._hits("description")}
        return web.json_response({"type": "search", "web": found}, headers=headers)
