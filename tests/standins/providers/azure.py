"""Azure OpenAI: the address names a deployment and an API version, and the key goes in `api-key`."""

from aiohttp import web

from tests.standins.chat_requests import KNOWN_FIELDS, LONGEST_CALL_ID
from tests.standins.provider import Fault
from tests.standins.providers.service import CREATED, Refusal, Service

VERSION = "2024-10-21"
FIELDS = KNOWN_FIELDS | {"top_p", "stop", "seed", "n", "user", "stream", "presence_penalty", "frequency_penalty"}
SAFE = {kind: {"filtered": False, "severity": "safe"} for kind in ("hate", "self_harm", "sexual", "violence")}
NOT_FOUND = Refusal(404, body={"error": {"code": "404", "message": "Resource not found"}})
NO_DEPLOYMENT = Fault(404, "The API deployment for this resource does not exist.", "DeploymentNotFound")


def content_filtered():
    """A prompt that the content filter stopped, to be queued like any answer."""
    said = "The response was filtered due to the prompt triggering Azure OpenAI's content management policy."
    found = SAFE | {"violence": {"filtered": True, "severity": "medium"}}
    inner = {"code": "ResponsibleAIPolicyViolation", "content_filter_result": found}
    error = {"message": said, "type": None, "param": "prompt", "code": "content_filter", "innererror": inner}
    return Refusal(400, said, "content_filter", body={"error": error})


def rate_limited(seconds):
    """A 429, to be queued like any answer."""
    said = (
        f"Requests to the ChatCompletions_Create Operation under Azure OpenAI API version {VERSION} have exceeded "
        f"token rate limit of your current OpenAI S0 pricing tier. Please retry after {seconds} seconds."
    )
    return Refusal(429, said, "429", {"Retry-After": str(seconds)}, {"error": {"code": "429", "message": said}})


class Azure(Service):
    """`url` is a deployment's address, with its query. `v1_url` is the newer one, which also takes a bearer key."""

    NAME, KEY, PATH = "team-chat", "azureStandInKey", "/openai/v1"
    window = 128_000
    deployed = "gpt-4o-2024-11-20"  # the model behind the deployment, which only an answer names
    reasons = False  # whether that model refuses `max_tokens`, `temperature` and `logprobs`

    async def start(self, port=0):
        await super().start(port)
        self.v1_url = self.url
        self.url = f"http://{self.host}/openai/deployments/{self.name}?api-version={VERSION}"
        return self

    def _routes(self):
        return [
            *super()._routes(),
            self._page("/openai/models", lambda: {"object": "list", "data": [self._listing()]}),
            web.post("/openai/deployments/{deployment}/chat/completions", self._complete_deployed),
            web.route("*", "/{rest:.*}", self._not_found),
        ]

    def _listing(self):
        """A model that could be deployed. Deployments are not listed."""
        able = {"fine_tune": False, "inference": True, "completion": False, "chat_completion": True}
        return {"id": self.deployed, "object": "model", "created_at": CREATED, "capabilities": able}

    async def _not_found(self, request):
        return self._fail(NOT_FOUND)

    async def _complete_deployed(self, request):
        return await self._take(request, await request.json() | {"model": request.match_info["deployment"]})

    def _key_of(self, request):
        bearer = super()._key_of(request) if request.path.startswith(self.PATH) else None
        return request.headers.get("api-key", bearer)

    def _check_key(self, request):
        if not request.path.startswith(self.PATH) and not request.query.get("api-version", "").startswith("20"):
            return NOT_FOUND
        return super()._check_key(request)

    def _wrong_key(self, given):
        said = "Access denied due to invalid subscription key or wrong API endpoint."
        return Refusal(401, said, body={"error": {"code": "401", "message": said}})

    def _refusals(self, call):
        body = call.body
        if body["model"] != self.name:
            yield NO_DEPLOYMENT
        for name in sorted(set(body) - FIELDS - ({"reasoning_effort"} if self.reasons else set())):
            yield Fault(400, f"Unrecognized request argument supplied: {name}")
        if self.reasons:
            yield from _refused_while_reasoning(body)
        for each in call.tool_calls:
            if len(each["id"]) > LONGEST_CALL_ID:
                said = f"Invalid 'id': string too long. Expected a string with maximum length {LONGEST_CALL_ID}."
                yield Fault(400, said, "string_above_max_length")
        if call.images and not self.sees:
            yield Fault(400, "Invalid content type. image_url is only supported by certain models.")
        if (read := self._count_prompt(call)) > self.window:
            said = f"This model's maximum context length is {self.window} tokens. However, your messages resulted in"
            yield Fault(400, f"{said} {read} tokens.", "context_length_exceeded")

    def _dress(self, call, body, message):
        body.update(model=self.deployed, prompt_filter_results=[{"prompt_index": 0, "content_filter_results": SAFE}])
        body["choices"][0]["content_filter_results"] = SAFE
        message.update(refusal=None, annotations=[])


def _refused_while_reasoning(body):
    for name, advice in (("max_tokens", " Use 'max_completion_tokens' instead."), ("logprobs", "")):
        if name in body:
            said = f"Unsupported parameter: '{name}' is not supported with this model.{advice}"
            yield Fault(400, said, "unsupported_parameter")
    if (given := body.get("temperature", 1)) != 1:
        said = f"Unsupported value: 'temperature' does not support {given} with this model."
        yield Fault(400, f"{said} Only the default (1) value is supported.", "unsupported_value")
