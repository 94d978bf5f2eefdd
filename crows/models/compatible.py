"""The model behind an OpenAI-compatible endpoint, with retries, and with its quirks learned from its refusals."""

import asyncio
import json
import random
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import httpx
from pydantic import ValidationError

from crows.clock import Clock
from crows.errors import CrowsError
from crows.models.embedded.server import EmbeddedServer
from crows.models.errors import ModelError, Passing, Refused, ToolsRefused, explain, read_error
from crows.models.messages import Message
from crows.models.model import Options, Response, ToolSpec
from crows.models.profile import Profile
from crows.models.wire import read_completion, write_message

_LONGEST_WAIT = 120


@dataclass(frozen=True)
class Dialect:
    """The form in which an endpoint takes a request."""

    tool_choice: str = "required"
    response_format: str = "json_schema"
    limit_field: str = "max_tokens"
    temperature: bool = True

    def encode(self, messages: Sequence[Message], tools: Sequence[ToolSpec], options: Options) -> dict[str, Any]:
        body: dict[str, Any] = {self.limit_field: options.max_tokens} if self.limit_field else {}
        if self.temperature:
            body["temperature"] = options.temperature
        if tools:
            functions = [{"name": one.name, "description": one.description, "parameters": one.schema} for one in tools]
            body["tools"] = [{"type": "function", "function": function} for function in functions]
            body["tool_choice"] = self.tool_choice
        if options.answer and self.response_format:
            schema = {"json_schema": {"name": options.answer.name, "strict": True, "schema": options.answer.schema}}
            body["response_format"] = {"type": self.response_format} | (
                schema if self.response_format in schema else {}
            )
        if options.logprobs:
            body |= {"logprobs": True, "top_logprobs": 20}
        return body | {"messages": [one for message in messages for one in write_message(message)]}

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
        if re.search(r"response.format|json.schema", objection) and "response_format" in sent:
            return replace(self, response_format="json_object" if self.response_format == "json_schema" else "")
        return self


class CompatibleModel:
    def __init__(self, profile: Profile, http: httpx.AsyncClient, clock: Clock, embedded: EmbeddedServer | None):
        self.profile = profile
        self.dialect = Dialect()
        self._http = http
        self._clock = clock
        self._embedded = embedded
        self._name = profile.name
        self._has_answered = False
        self._where = f"The model endpoint {profile.base_url}" if embedded is None else "The embedded model"

    async def request(self, messages: Sequence[Message], tools: Sequence[ToolSpec], options: Options) -> Response:
        if options.logprobs:  # it needs its limit and its temperature, so the classifier goes another way if refused
            return await self._complete(Dialect().encode(messages, tools, options), options.model)
        dialect = self.dialect
        while True:
            try:
                response = await self._complete(body := dialect.encode(messages, tools, options), options.model)
            except Refused as refusal:
                if (plainer := dialect.without(said := refusal.objection, body)) == dialect:
                    of_tools = tools and re.search(r"\btool|function.call", said) and "context" not in said
                    raise (ToolsRefused(str(refusal), said) if of_tools else refusal) from None
                dialect = plainer
            else:
                self.dialect = dialect
                return response

    async def _complete(self, body: dict[str, Any], model: str | None) -> Response:
        attempt = 0
        while True:
            try:
                return await self._complete_once(body, model)
            except Passing as error:
                if attempt == self.profile.retries:
                    raise
                backoff = 0.5 * 2**attempt * random.uniform(0.5, 1)
                await self._clock.sleep(min((error.after or 0) + backoff, _LONGEST_WAIT))
                attempt += 1

    async def _complete_once(self, body: dict[str, Any], model: str | None) -> Response:
        if self._embedded is not None:
            body, model = body | {"chat_template_kwargs": {"enable_thinking": False}}, None
        model = model or self._name or await self._find_only_model()
        content = json.dumps(body | {"model": model})
        answer = await self._send("POST", "/chat/completions", content, model)
        try:
            return read_completion(answer, model, content)
        except ValidationError:
            raise Passing(f"{self._where} sent something that is not a chat completion.") from None

    async def _find_only_model(self) -> str:
        """A local server usually has one model, and then nobody needs to name it."""
        listing = await self._send("GET", "/models", None, "")
        try:
            [only] = listing["data"]
            self._name = str(only["id"])
        except (LookupError, TypeError, ValueError):
            raise ModelError(f"{self._where} needs a model's name. Set CROWS_MODEL.", outage=True) from None
        return self._name

    async def _send(self, method: str, path: str, content: str | None, model: str) -> Any:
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
            raise Passing(f"{self._where} cannot be reached ({cause}). {advice}", outage=True) from None
        except TimeoutError:
            limit = f"{self.profile.timeout_seconds:g} s (model.timeout_seconds)"
            raise Passing(f"{self._where} did not answer within {limit}.") from None
        except httpx.HTTPError as error:
            raise Passing(f"{self._where} broke off its answer ({type(error).__name__}).") from None
        try:
            body = response.json()
        except ValueError:
            body = None
        if response.is_success and read_error(body) is None:
            self._has_answered |= method == "POST"
            return body
        status, now = response.status_code, self._clock.now()
        named = replace(self.profile, name=self._name)
        raise explain(named, status, response.headers, body, model=model, now=now, has_answered=self._has_answered)
