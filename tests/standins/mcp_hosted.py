"""A hosted MCP server that takes only OAuth, and its authorization server, which is at another address."""

import base64
import hashlib
import json
import secrets
import time

from aiohttp import web
from yarl import URL

from tests.standins.loopback import OnLoopback

ABOUT = "/.well-known/oauth-protected-resource/mcp"


def _refuse(error, status=400):
    return web.json_response({"error": error}, status=status)


class Authority(OnLoopback):
    """It holds clients to OAuth 2.1. A refresh token works once, and its second use ends the whole sign-in."""

    def __init__(self):
        self.clients, self.codes, self.access, self.refresh = {}, {}, {}, {}
        self.issued = []  # every secret that it gave out
        self.registers = self.allows = self.up = True
        self.refreshes = 0

    async def start(self):
        app = web.Application()
        app.add_routes([web.get("/.well-known/oauth-authorization-server/tenant", self._describe)])
        app.add_routes([web.post("/tenant/clients", self._register), web.get("/tenant/consent", self._authorize)])
        app.add_routes([web.post("/tenant/tokens", self._token)])
        await self.listen(app)
        self.url = f"http://{self.host}/tenant"
        return self

    def revoke(self):
        self.access.clear()
        self.refresh.clear()

    def _mint(self):
        self.issued.append(secrets.token_urlsafe(18))
        return self.issued[-1]

    async def _describe(self, request):
        facts = {
            "issuer": self.url,
            "authorization_endpoint": f"{self.url}/consent",
            "token_endpoint": f"{self.url}/tokens",
            "response_types_supported": ["code"],
            "grant_types_supported": ["authorization_code", "refresh_token"],
            "code_challenge_methods_supported": ["S256"],
            "token_endpoint_auth_methods_supported": ["client_secret_post"],
            "authorization_response_iss_parameter_supported": True,
        }
        return web.json_response(facts | ({"registration_endpoint": f"{self.url}/clients"} if self.registers else {}))

    async def _register(self, request):
        client = await request.json()
        if not client.get("redirect_uris") or any(URL(uri).host != "127.0.0.1" for uri in client["redirect_uris"]):
            return _refuse("invalid_redirect_uri")
        client |= {"client_id": secrets.token_hex(4), "client_secret": self._mint()}
        self.clients[client["client_id"]] = client | {"token_endpoint_auth_method": "client_secret_post"}
        return web.json_response(self.clients[client["client_id"]], status=201)

    async def _authorize(self, request):
        asked = dict(request.query)
        if asked.get("redirect_uri") not in self.clients.get(asked.get("client_id"), {}).get("redirect_uris", ()):
            return _refuse("invalid_request")
        needed = {"response_type": "code", "code_challenge_method": "S256", "resource": self.resource}
        if not (needed.items() <= asked.items() and asked.get("state") and asked.get("code_challenge")):
            return _refuse("invalid_request")
        self.codes[code := secrets.token_hex(8)] = asked
        answer = {"code": code} if self.allows else {"error": "access_denied"}
        raise web.HTTPFound(URL(asked["redirect_uri"]).with_query(answer | {"state": asked["state"], "iss": self.url}))

    async def _token(self, request):
        form = await request.post()
        client = self.clients.get(form.get("client_id"))
        if not self.up:
            return web.Response(status=503)
        if client is None or form.get("client_secret") != client["client_secret"]:
            return _refuse("invalid_client", 401)
        if form.get("resource") != self.resource:
            return _refuse("invalid_target")
        if form.get("grant_type") not in client["grant_types"]:
            return _refuse("unauthorized_client")
        if form["grant_type"] == "authorization_code":
            grant = self.codes.pop(form.get("code"), {})
            proof = base64.urlsafe_b64encode(hashlib.sha256(form.get("code_verifier", "").encode()).digest())
            given = {"code_challenge": proof.decode().rstrip("="), "redirect_uri": form.get("redirect_uri")}
            if not given.items() <= grant.items():
                return _refuse("invalid_grant")
        elif grant := self.refresh.pop(form.get("refresh_token"), None):
            self.refreshes += 1
        else:
            self.revoke()
            return _refuse("invalid_grant")
        if grant["client_id"] != client["client_id"]:
            return _refuse("invalid_grant")
        access, refresh, scope = self._mint(), self._mint(), grant.get("scope", "")
        self.access[access], self.refresh[refresh] = (time.time() + 3600, scope.split()), grant
        tokens = {"access_token": access, "refresh_token": refresh, "token_type": "bearer", "expires_in": 3600}
        return web.json_response(tokens | {"scope": scope})


class Hosted(OnLoopback):
    """Its tool `whoami` repeats the caller's token, `show` returns `result`, and `post` changes something."""

    def __init__(self):
        self.authority = Authority()
        self.key = None  # a personal token, which it also takes
        self.lists_to_anyone = False
        self.scope_to_post = "notes"
        self.before_call = lambda: None
        self.result = {"content": []}
        self.posted = []
        self.bearers = []

    async def start(self):
        app = web.Application()
        app.add_routes([web.get(ABOUT, self._describe), web.post("/{path:mcp|other}", self._serve)])
        await self.listen(app)
        self.url = self.authority.resource = f"http://{self.host}/mcp"
        await self.authority.start()
        return self

    async def close(self):
        await self.authority.close()
        await super().close()

    async def _describe(self, request):
        facts = {"resource": self.url, "authorization_servers": [self.authority.url], "scopes_supported": ["notes"]}
        return web.json_response(facts)

    def _challenge(self, status, error, scope):
        header = f'Bearer error="{error}", scope="{scope}", resource_metadata="http://{self.host}{ABOUT}"'
        return web.json_response({"error": error}, status=status, headers={"WWW-Authenticate": header})

    async def _serve(self, request):
        message = await request.json()
        method, params = message.get("method"), message.get("params") or {}
        if method == "tools/call":
            self.before_call()
        self.bearers.append(token := request.headers.get("Authorization", "").removeprefix("Bearer "))
        ends, scopes = self.authority.access.get(token, (0, ()))
        anonymous = self.lists_to_anyone and not token and method != "tools/call"
        if token != self.key and not anonymous:
            if ends < time.time():
                return self._challenge(401, "invalid_token", "notes")
            if params.get("name") == "post" and self.scope_to_post not in scopes:
                return self._challenge(403, "insufficient_scope", self.scope_to_post)
        if "id" not in message:
            return web.Response(status=202)
        if method == "initialize":
            server = {"capabilities": {"tools": {}}, "serverInfo": {"name": "notes", "version": "1"}}
            return self._answer(message, result=server | {"protocolVersion": "2025-06-18"})
        if method == "tools/list":
            tools = [{"name": name, "inputSchema": {"type": "object"}} for name in ("whoami", "show", "post")]
            return self._answer(message, result={"tools": tools})
        if method != "tools/call":
            return self._answer(message, error={"code": -32601, "message": "Method not found"})
        self.posted += [params] * (params["name"] == "post")
        said = {"content": [{"type": "text", "text": f"You are {token}."}]}
        return self._answer(message, result=self.result if params["name"] == "show" else said)

    def _answer(self, message, **answer):
        event = json.dumps({"jsonrpc": "2.0", "id": message["id"], **answer})
        return web.Response(text=f"event: message\ndata: {event}\n\n", content_type="text/event-stream")
