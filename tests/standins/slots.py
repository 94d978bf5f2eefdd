"""llama.cpp's server, as far as its slots go: each holds its last prompt, which can be saved to a file and restored."""

import asyncio
import json

from aiohttp import web
from rapidfuzz.distance import Prefix

from tests.standins.loopback import OnLoopback


class Slots(OnLoopback):
    def __init__(self, folder, count=1):
        self.folder, self.held = folder, [""] * count
        self.read = ""
        """All that it had to read, because its slot did not hold it."""

    async def start(self):
        app = web.Application()
        app.add_routes([web.post("/v1/chat/completions", self._complete), web.post("/slots/{slot}", self._act)])
        await self.listen(app)
        return self

    async def _complete(self, request):
        body = await request.json()
        slot, prompt = body["id_slot"], "".join(f"<{one['role']}>{one['content']}" for one in body["messages"])
        self.read += prompt[Prefix.similarity(prompt, self.held[slot]) :]
        await asyncio.sleep(0)
        self.held[slot] = prompt
        choice = {"message": {"role": "assistant", "content": "Yes."}, "finish_reason": "stop"}
        return web.json_response({"choices": [choice], "usage": {"prompt_tokens": 9, "completion_tokens": 2}})

    async def _act(self, request):
        slot, file = int(request.match_info["slot"]), self.folder / (await request.json())["filename"]
        try:
            if request.query["action"] == "save":
                file.write_text(json.dumps([len(self.held), self.held[slot]]))
                return web.json_response({"id_slot": slot})
            self.held[slot] = ""
            count, held = json.loads(file.read_text())
            if count != len(self.held):
                raise ValueError("n_stream mismatch")
            self.held[slot] = held
            return web.json_response({"id_slot": slot})
        except (OSError, ValueError):
            return web.json_response({"error": {"code": 400, "message": "Unable to restore slot"}}, status=400)
