"""A small site on loopback, which also answers as SearXNG and as Brave."""

import asyncio
import gzip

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

    async def start(self):
        app = web.Application()
        app.add_routes([web.get("/search", self._searxng), web.get("/web/search", self._brave)])
        app.add_routes([web.get("/{path:.*}", self._page)])
        await self.listen(app)
        self.url = f"http://{self.host}"
        return self

    def redirect(self, path, to):
        self.pages[path] = lambda: web.Response(status=302, headers={"Location": to})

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
        return web.json_response({"type": "search", "web": {"type": "search", "results": self._hits("description")}})
