"""One endpoint's chat completions, with retries, and with its quirks learned from its refusals."""

import asyncio
import json
import random
import re
from dataclasses import dataclass, replace
from email.utils import parsedate_to_datetime
from typing import Any

import httpx
from pydantic import ValidationError

from crows.clock import Clock
from crows.errors import CrowsError
from crows.models.embedded.server import EmbeddedServer
from crows.models.profile import Profile
from crows.models.wire import Completion, read_completion, read_error

_LONGEST_WAIT = 120
_NO_CREDIT = re.compile(r"insufficient_quota|insufficient (credit|balance|funds)|credit balance", re.IGNORECASE)
_NO_MODEL = re.compile(r"model_not_found|(invalid|unknown) model|model\b.*\b(not found|not exist)", re.IGNORECASE)
_BAD_KEY = re.compile(r"(invalid|incorrect).api.key|api.key not valid|valid api key", re.IGNORECASE)


class ModelError(Exception):
    """One line for a person. In an outage, no other call to this endpoint would work either."""

    def __init__(self, message: str, *, outage: bool = False) -> None:
        super().__init__(message)
        self.outage = outage


class Refused(ModelError):
    """The endpoint objects to something in this request."""

    def __init__(self, message: str, objection: str) -> None:
        super().__init__(message)
        self.objection = objection.lower()


class _Passing(ModelError):
    after: float | None = None


@dataclass(frozen=True)
class Dialect:
    tools: bool
    tool_choice: str = "required"
    response_format: str = "json_schema"
    limit_field: str = "max_tokens"
    temperature: bool = True

    def without(self, objection: str, sent: dict[str, Any]) -> "Dialect":
        """The next plainer dialect that drops what the endpoint objected to, or this one if there is none."""
        if "max_completion_tokens" in objection and "max_tokens" in sent and "context" not in objection:
            return replace(self, limit_field="max_completion_tokens")
        if re.search(r"max_(completion_)?tokens", objection) and self.limit_field:
            return replace(self, limit_field="")
        if "temperature" in objection and "temperature" in sent:
            return replace(self, temperature=False)
        if re.search(r"tool.choice", objection) and sent.get("tool_choice") == "required":
            return replace(self, tool_choice="auto")
        if re.search(r"\btool|function.call", objection) and "tools" in sent and "context" not in objection:
            return replace(self, tools=False)
        if re.search(r"response.format|json.schema", objection) and "response_format" in sent:
            return replace(self, response_format="json_object" if self.response_format == "json_schema" else "")
        return self


class Chat:
    def __init__(self, profile: Profile, http: httpx.AsyncClient, clock: Clock, embedded: EmbeddedServer | None):
        self.profile = profile
        self.dialect = Dialect(tools=profile.moves == "tools")
        self.logprob_misses = 0
        """How often running the classifier has got no usable probabilities. It soon stops asking."""
        self._http = http
        self._clock = clock
        self._embedded = embedded
        self._name = profile.name
        self._has_answered = False
        self._where = f"The model endpoint {profile.base_url}" if embedded is None else "The embedded model"

    async def complete(self, body: dict[str, Any], model: str | None = None) -> Completion:
        attempt = 0
        while True:
            try:
                return await self._complete_once(body, model)
            except _Passing as error:
                if attempt == self.profile.retries:
                    raise
                backoff = 0.5 * 2**attempt * random.uniform(0.5, 1)
                await self._clock.sleep(min((error.after or 0) + backoff, _LONGEST_WAIT))
                attempt += 1

    async def _complete_once(self, body: dict[str, Any], model: str | None) -> Completion:
        if self._embedded is not None:
            body, model = body | {"chat_template_kwargs": {"enable_thinking": False}}, None
        model = model or self._name or await self._find_only_model()
        content = json.dumps(body | {"model": model})
        answer = await self._request("POST", "/chat/completions", content, model)
        try:
            return read_completion(answer, model, content)
        except ValidationError:
            raise _Passing(f"{self._where} sent something that is not a chat completion.") from None

    async def _find_only_model(self) -> str:
        """A local server usually has one model, and then nobody needs to name it."""
        listing = await self._request("GET", "/models", None, "")
        try:
            [only] = listing["data"]
            self._name = str(only["id"])
        except (LookupError, TypeError, ValueError):
            raise ModelError(f"{self._where} needs a model's name. Set CROWS_MODEL.", outage=True) from None
        return self._name

    async def _request(self, method: str, path: str, content: str | None, model: str) -> Any:
        url, key = self.profile.base_url, self.profile.api_key
        try:
            if self._embedded is not None:
                url, key = await self._embedded.url(), self._embedded.key
            headers = {"Content-Type": "application/json"} | ({"Authorization": f"Bearer {key}"} if key else {})
            async with asyncio.timeout(self.profile.timeout_seconds):
                response = await self._http.request(method, f"{url}{path}", content=content, headers=headers)
        except CrowsError as error:
            raise ModelError(str(error), outage=True) from None
        except (httpx.ConnectError, httpx.ConnectTimeout, httpx.ProxyError, httpx.InvalidURL) as error:
            cause = str(error).rstrip(".") or "no answer"
            advice = "Check OPENAI_BASE_URL, and that the server is running."
            raise _Passing(f"{self._where} cannot be reached ({cause}). {advice}", outage=True) from None
        except TimeoutError:
            limit = f"{self.profile.timeout_seconds:g} s (model.timeout_seconds)"
            raise _Passing(f"{self._where} did not answer within {limit}.") from None
        except httpx.HTTPError as error:
            raise _Passing(f"{self._where} broke off its answer ({type(error).__name__}).") from None
        try:
            body = response.json()
        except ValueError:
            body = None
        if response.is_success and read_error(body) is None:
            self._has_answered |= method == "POST"
            return body
        raise self._explain(response, *(read_error(body) or ("", "")), model)

    def _explain(self, response: httpx.Response, code: str, message: str, model: str) -> ModelError:
        status = int(code) if response.is_success and code.isdecimal() else response.status_code
        said = " ".join(message.replace(self.profile.api_key or "\0", "…").split())[:200].rstrip(".")
        heard = f"{code} {message}"
        detail = f"HTTP {status}: {said}" if said else f"HTTP {status}"
        if status == 401 or _BAD_KEY.search(heard):
            problem = "refused the API key" if self.profile.api_key else "needs an API key"
            return ModelError(f"{self._where} {problem} (HTTP {status}). Check OPENAI_API_KEY.", outage=True)
        if status == 402 or _NO_CREDIT.search(heard):
            return ModelError(f"{self._where} says that the account has no credit left ({detail}).", outage=True)
        if status == 403 and not self._has_answered:  # later, it is more likely about this one prompt
            return ModelError(f"{self._where} denied access ({detail}). Check OPENAI_API_KEY.", outage=True)
        if status < 500 and _NO_MODEL.search(heard) and model != self._name:
            return ModelError(f'{self._where} has no model "{model}". Check `model` in this crow\'s file.')
        if status < 500 and _NO_MODEL.search(heard):
            return ModelError(f'{self._where} has no model "{model}". Check CROWS_MODEL.', outage=True)
        if status in (404, 405) or response.is_redirect:
            advice = "Check CROWS_MODEL, and OPENAI_BASE_URL, which usually ends in /v1."
            return ModelError(f"{self._where} answered {detail}. {advice}", outage=True)
        if 400 <= status < 500 and status not in (408, 409, 429):
            return Refused(f"{self._where} refused the request ({detail}).", heard)
        error = _Passing(f"{self._where} kept failing ({detail}).")
        error.after = self._retry_after(response.headers.get("Retry-After", ""))
        return error

    def _retry_after(self, header: str) -> float | None:
        try:
            if re.fullmatch(r"\d+(\.\d+)?", header):
                return float(header)
            return max(0, parsedate_to_datetime(header).timestamp() - self._clock.now())
        except ValueError:
            return None
