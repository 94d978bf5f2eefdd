"""local-slack: what people do there, and what it holds afterwards.

Where it departs from Slack in ways that these tests meet:

- It drops a message's metadata, by which crows finds a post whose fate is unknown, and an upload's name and picture.
- It has no `reactions.get`, invitations, canvases or message shortcuts, and lists no scopes.
- A press never says that it came from a private reply or from Home.
- History ignores `oldest` and `limit`, and includes private replies. It checks no token and no block.
"""

import asyncio
import json
from contextlib import suppress
from dataclasses import dataclass

import aiohttp

from tests.local_slack import PACKAGE, namespace
from tests.local_slack.processes import PATIENCE_SECONDS, kill, launch

ADA, BO, BOT, APP, CHANNEL = "U0ADA", "U0BO", "U0CROWS", "A0CROWS", "C0PARTY"
BOT_TOKEN, APP_TOKEN = "xoxb-local-slack", f"xapp-1-{APP}-local-slack"
CROWS = f"<@{BOT}>"
_WORKSPACE = {
    "app": {"appId": APP, "botUserId": BOT, "botName": "crows", "botToken": BOT_TOKEN, "appToken": APP_TOKEN},
    "users": [{"id": ADA, "name": "ada"}, {"id": BO, "name": "bo"}],
    "channels": [{"id": CHANNEL, "name": "party", "members": [ADA, BO, BOT]}],
}


def _within(node):
    """Every object in some JSON, in the order in which it is shown."""
    if isinstance(node, dict):
        yield node
        node = list(node.values())
    for child in node if isinstance(node, list) else ():
        yield from _within(child)


@dataclass
class Shown:
    """A message, a form or a Home tab."""

    held: dict

    @property
    def ts(self):
        return self.held.get("ts") or self.held["id"]  # a view has no time

    @property
    def thread(self):
        return self.held.get("thread_ts")

    @property
    def speaker(self):
        return self.held.get("username")

    @property
    def files(self):
        return self.held.get("files", [])

    @property
    def text(self):
        """What a client draws: the blocks if there are any, less their controls."""
        if not (blocks := self.held.get("blocks")):
            return self.held["text"]
        drawn = [_within(block) for block in blocks if block["type"] != "actions"]
        return "\n".join("".join(one["text"] for one in block if isinstance(one.get("text"), str)) for block in drawn)

    @property
    def links(self):
        return {one["text"]: one["url"] for one in _within(self.held.get("blocks")) if one.get("type") == "link"}

    @property
    def buttons(self):
        return [element["text"]["text"] for element in self.controls("button")]

    def controls(self, kind):
        rows = [block for block in self.held.get("blocks") or () if block["type"] == "actions"]
        # Slack gives an id to a block that has none, and names it in a press.
        return [
            element | {"block_id": row.get("block_id", f"row-{number}")}
            for number, row in enumerate(rows)
            for element in row["elements"]
            if element["type"] == kind
        ]

    def __repr__(self):
        extras = [*self.buttons, *(file["name"] for file in self.files), *filter(None, [self.held.get("subtype")])]
        where = f"{self.ts} in {self.thread}" if self.thread else self.ts
        return f"{where} {self.speaker or self.held.get('user', '')}: {self.text!r} {extras or ''}"


class Workspace:
    """All that local-slack holds at one moment."""

    def __init__(self, state):
        self.messages = [Shown(message) for message in state["messages"][CHANNEL]]
        self.connected = state["apps"][0]["connected"]
        self.form = next(map(Shown, reversed(state["modalStack"])), None)
        self.homes = {user: Shown(views[APP]) for user, views in state["homeViews"].items()}

    def posts(self, words=""):
        """The app's messages that everyone can see."""
        public = [one for one in self.messages if one.held["user"] == BOT and "ephemeral_to" not in one.held]
        return [one for one in public if words in one.text]

    def post(self, words):
        """The only post with these words, or None if there is none yet."""
        found = self.posts(words)
        assert len(found) <= 1, f"{words!r} was posted {len(found)} times"
        return found[0] if found else None

    def told(self, user, words):
        """The newest private reply to someone that has these words."""
        private = [one for one in self.messages if one.held.get("ephemeral_to") == user]
        return next((one for one in reversed(private) if words in one.text), None)

    def now(self, message):
        return next(one for one in self.messages if one.ts == message.ts)


class LocalSlack:
    url = "http://127.0.0.1:3000"  # the namespace is ours, so the port is free

    async def start(self, folder):
        assert namespace.is_sealed()
        (config := folder / "workspace.json").write_text(json.dumps(_WORKSPACE))
        options = ["--config", config, "--port", "3000", "--base-host", "127.0.0.1", "--files-dir", folder / "files"]
        self._http = aiohttp.ClientSession(raise_for_status=True)
        self._process = await launch(PACKAGE / "bin/local-slack", *options, stdout=asyncio.subprocess.PIPE, env={})
        async with asyncio.timeout(PATIENCE_SECONDS):
            await self._process.stdout.readuntil(b"is running")

    async def close(self):
        await self._http.close()
        await kill(self._process)

    async def look(self):
        return await self.until(lambda workspace: workspace)

    async def until(self, find):
        """Return the first true thing that `find` makes of the workspace. It looks again after each change."""
        with suppress(TimeoutError):
            async with asyncio.timeout(PATIENCE_SECONDS):
                while True:
                    async with self._client() as client:
                        if found := find(Workspace((await client.receive_json())["state"])):
                            return found
                        await client.receive()
        raise AssertionError(f"It did not happen in {PATIENCE_SECONDS} seconds. The channel and the log are below.")

    async def posted(self, words):
        return await self.until(lambda workspace: workspace.post(words))

    async def shows(self, message, words):
        """Wait until a message has these words, and return it as it then is."""
        return await self.until(lambda workspace: words in (now := workspace.now(message)).text and now)

    async def say(self, user, text, thread=None):
        return Shown((await self._control("message", user=user, text=text, thread_ts=thread))["message"])

    async def attach(self, user, text, name, data):
        form = aiohttp.FormData({"channel": CHANNEL, "user": user, "text": text})
        form.add_field("file", data, filename=name)
        async with self._http.post(f"{self.url}/_control/upload", data=form) as response:
            return Shown((await response.json())["message"])

    async def command(self, user, text):
        await self._control("command", user=user, command="/crows", text=text)

    async def press(self, user, message, label):
        [button] = [one for one in message.controls("button") if one["text"]["text"] == label]
        await self._control("interact", user=user, messageTs=message.ts, action=button)

    async def pick(self, user, message, words):
        [menu] = message.controls("static_select")
        [option] = [one for one in menu["options"] if words in one["text"]["text"]]
        await self._control("interact", user=user, messageTs=message.ts, action=menu | {"selected_option": option})

    async def react(self, user, message, emoji):
        await self._control("reaction", user=user, ts=message.ts, name=emoji)

    async def open_home(self, user):
        await self._control("open-home", user=user)

    async def fill_in(self, user, text):
        """Wait for a form, type into its first field and submit it. Only the web client's socket can."""
        field = (await self.until(lambda workspace: workspace.form)).held["blocks"][0]
        values = {field["block_id"]: {field["element"]["action_id"]: {"type": "plain_text_input", "value": text}}}
        async with self._client() as client:
            await client.send_json({"t": "view_submit", "user": user, "values": values})
            await self.until(lambda workspace: not workspace.form)

    async def download(self, file):
        async with self._http.get(file["url_private"], headers={"Authorization": f"Bearer {BOT_TOKEN}"}) as response:
            return await response.read()

    def _client(self):
        """The web client's socket. Its first message is the whole state, and each later one is a change."""
        return self._http.ws_connect(f"{self.url}/ui", max_msg_size=0)

    async def _control(self, what, **fields):
        """It answers when crows has acknowledged, or after five seconds."""
        async with self._http.post(f"{self.url}/_control/{what}", json={"channel": CHANNEL, **fields}) as response:
            return await response.json()
