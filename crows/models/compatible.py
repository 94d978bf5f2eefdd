"""The model behind an OpenAI-compatible endpoint, with its quirks learned from its refusals."""

import json
import logging
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any
from urllib.parse import urljoin

import httpx
from pydantic import ValidationError

from crows.clock import Clock
from crows.errors import CrowsError
from crows.models.embedded.openings import NO_THINKING
from crows.models.embedded.server import EmbeddedServer
from crows.models.errors import ModelError, Passing, Refused, ToolsRefused, Unanswered, broken_off, unreachable
from crows.models.messages import Message
from crows.models.model import Options, Response, ToolSpec
from crows.models.profile import Profile
from crows.models.refusals import explain, read_error
from crows.models.wire import BrokenOff, read_completion, write_message

log = logging.getLogger(__name__)

_parsed = lru_cache(httpx.URL)


@dataclass(frozen=True)
class Dialect:
    """The form in which an endpoint takes a request."""

    tool_choice: str = "required"
    response_format: str = "json_schema"
    limit_field: str = "max_tokens"
    temperature: bool = True
    reasoning_effort: str | None = None
    user_after_tool: bool = True
    """Whether a user's message may follow a tool's. Mistral wants the assistant's in between."""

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
        if self.reasoning_effort:
            body["reasoning_effort"] = self.reasoning_effort
        written: list[dict[str, Any]] = []
        for one in (one for message in messages for one in write_message(message)):
            if not self.user_after_tool and one["role"] == "user" and written and written[-1]["role"] == "tool":
                written.append({"role": "assistant", "content": "Noted."})
            written.append(one)
        return body | {"messages": written}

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
        if re.search(r"role .user. after role .tool", objection):
            return replace(self, user_after_tool=False)
        if re.search(r"reasoning.?effort|not support thinking", objection) and "reasoning_effort" in sent:
            log.warning("The model takes no reasoning_effort of %s, so none is sent.", self.reasoning_effort)
            return replace(self, reasoning_effort=None)
        if re.search(r"response.format|json.schema", objection) and "response_format" in sent:
            return replace(self, response_format="json_object" if self.response_format == "json_schema" else "")
        return self


class CompatibleModel:
    def __init__(self, profile: Profile, http: httpx.AsyncClient, clock: Clock, embedded: EmbeddedServer | None):
        self.profile = profile
        self.dialect = Dialect(reasoning_effort=profile.reasoning_effort)
        self._http = http
        self._clock = clock
        self._embedded = embedded
        self._name = profile.name
        self._has_answered = False

    async def request(self, messages: Sequence[Message], tools: Sequence[ToolSpec], options: Options) -> Response:
        if options.logprobs:  # it needs its limit and its temperature, so the classifier goes another way if refused
            return await self._complete(Dialect().encode(messages, tools, options), options.standing)
        dialect = self.dialect
        while True:
            try:
                response = await self._complete(body := dialect.encode(messages, tools, options), options.standing)
            except Refused as refusal:
                if type(refusal) is not Refused:  # its cause is known, and is no matter of dialect
                    raise
                if (plainer := dialect.without(said := refusal.objection, body)) == dialect:
                    of_tools = tools and re.search(r"\btool|function.call", said)
                    raise (ToolsRefused(str(refusal), said) if of_tools else refusal) from None
                dialect = plainer
            except Passing:
                self.dialect = dialect  # or each try under a rate limit would begin with the same refusals
                raise
            else:
                self.dialect = dialect
                return response

    async def _complete(self, body: dict[str, Any], standing: int) -> Response:
        if self._embedded is None:
            return await self._ask(body)
        async with self._embedded.openings.slot_with(body["messages"][:standing], self._post) as slot:
            return await self._ask(body | NO_THINKING | {"id_slot": slot})

    async def _ask(self, body: dict[str, Any]) -> Response:
        model = self._name or await self._find_only_model()
        content = json.dumps({**body, **self.profile.extra_body, "model": model})
        answer = await self._send("POST", "/chat/completions", content, model)
        try:
            return read_completion(answer, model, content)
        except BrokenOff:
            raise Unanswered(f"{self.profile.where} broke off its answer.") from None
        except ValidationError:
            failure = Unanswered if isinstance(answer, dict) and answer.get("usage") else Passing
            raise failure(f"{self.profile.where} sent something that is not a chat completion.") from None

    async def _post(self, path: str, body: dict[str, Any]) -> None:
        await self._send("POST", path, json.dumps(body), self._name)

    async def _find_only_model(self) -> str:
        """A local server usually has one model, and then nobody needs to name it."""
        listing = await self._send("GET", "/models", None, "")
        try:
            [only] = listing["data"]
            self._name = str(only["id"])
        except (LookupError, TypeError, ValueError):
            raise ModelError(f"{self.profile.where} needs a model's name. Set CROWS_MODEL.", outage=True) from None
        return self._name

    async def _send(self, method: str, path: str, content: str | None, model: str) -> Any:
        url, key = self.profile.url(path), self.profile.api_key
        try:
            if self._embedded is not None:
                url, key = urljoin(f"{await self._embedded.url()}/", path.lstrip("/")), self._embedded.key
            headers = httpx.Headers({"Content-Type": "application/json"})
            if key:
                headers.update({"api-key": key} if "?api-version=" in url else {"Authorization": f"Bearer {key}"})
            headers.update(self.profile.headers)
            response = await self._http.request(method, _parsed(url), content=content, headers=headers)
        except CrowsError as error:
            raise ModelError(str(error), outage=True) from None
        except (httpx.ConnectError, httpx.ConnectTimeout, httpx.ProxyError, httpx.InvalidURL) as error:
            raise unreachable(self.profile, error) from None
        except httpx.HTTPError as error:
            raise broken_off(self.profile, error) from None
        try:
            body = response.json()
        except ValueError:
            body = None
        if response.is_success and read_error(body) is None:
            self._has_answered |= method == "POST"
            return body
        status, headers, now = response.status_code, response.headers, self._clock.now()
        raise explain(self.profile, status, headers, body, model=model, now=now, has_answered=self._has_answered)
