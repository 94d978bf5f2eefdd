"""Jev's one route, on loopback."""

from aiohttp import web

from tests.standins.loopback import OnLoopback

KEY = "jev-stand-in"


class JevServer(OnLoopback):
    def __init__(self):
        self.requests = []
        self.yes = 0.9
        self.forgets = False  # answers no question at all

    @property
    def settings(self):
        return {"api_key": KEY, "base_url": self.url}

    async def start(self):
        app = web.Application()
        app.add_routes([web.post("/v1/systemone", self._answer)])
        await self.listen(app)
        self.url = f"http://{self.host}"
        return self

    async def _answer(self, request):
        if request.headers.get("Authorization") != f"Bearer {KEY}":
            return web.json_response({"detail": "Invalid API key"}, status=401)
        body = await request.json()
        if not (body.get("model") and body.get("state") and body.get("questions")):
            return web.json_response({"detail": "model, state and questions are required"}, status=422)
        self.requests.append(body)
        answers = {} if self.forgets else {name: self._one(question) for name, question in body["questions"].items()}
        usage = {"input_tokens": len(str(body)) // 4, "output_tokens": len(answers)}
        return web.json_response({"model": body["model"], "answers": answers, "usage": usage})

    def _one(self, question):
        """For a choice or a score, the last option, but no fault is found with a reply."""
        if question["type"] == "noul":
            return {"type": "noul", "noul": self.yes}
        criteria = question["criteria"]
        options = list(criteria) if question["type"] == "choice" else [str(n) for n in range(len(criteria))]
        options = options[::-1] if "good" in options else options
        answer = {"confidence": 1, "probabilities": {option: float(option == options[-1]) for option in options}}
        if question["type"] == "choice":
            return answer | {"type": "choice", "choice": options[-1]}
        return answer | {
            "type": "score",
            "score": len(options) - 1,
            "legend": dict(zip(options, criteria, strict=True)),
        }
