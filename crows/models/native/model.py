"""The model behind a provider's own API, with its quirks learned from its refusals."""

import logging
import re
import warnings
from collections.abc import Sequence, Set
from typing import cast

import httpx2
from pydantic_ai.direct import model_request
from pydantic_ai.messages import ModelResponse
from pydantic_ai.models import Model, ModelRequestParameters
from pydantic_ai.output import OutputObjectDefinition
from pydantic_ai.settings import ModelSettings

from crows.clock import Clock
from crows.models.errors import ModelError, Refused, ToolsRefused, Unanswered, broken_off, unreachable
from crows.models.messages import Message, as_prompt
from crows.models.model import Options, Response, ToolSpec
from crows.models.native.apis import Feature, open_api
from crows.models.native.client import noting_replies
from crows.models.native.parts import has_marks, read_answer, write_messages, write_tool
from crows.models.profile import Profile
from crows.models.refusals import explain, read_error

log = logging.getLogger(__name__)

# What to leave out after an objection, tried in this order, and whether it is about the model or only this request.
_OBJECTIONS: tuple[tuple[str, Feature, bool], ...] = (
    (r"encrypted content is not supported", "encryption", True),
    (
        r"signature|encrypted.content|redacted_thinking.* block|of type 'reasoning'|'reasoning' item",
        "signatures",
        False,
    ),
    (r"tool.choice|forced (tool|function)", "forcing", True),
    (r"temperature", "temperature", True),
    (r"greater than .?thinking.budget_tokens|expected .?thinking", "effort", False),
    (r"adaptive|effort parameter|output_config.effort", "adaptive", True),
    (r"effort|thinking", "effort", True),
    (r"not support (output.format|structured)|json mode is not|json_schema.* not supported", "schema", True),
    (r"schema|grammar|output_config|text.format", "schema", False),
)
_NO_TOOLS = re.compile(
    r"(function.calling|\btools?\b|tool use)\W* (is|are) not (enabled|supp)|not support tool(s| use)"
)
_NO_CONNECTION = (httpx2.ConnectError, httpx2.ConnectTimeout, httpx2.ProxyError, httpx2.UnsupportedProtocol)


class NativeModel:
    def __init__(self, profile: Profile, clock: Clock) -> None:
        self.profile = profile
        self._clock = clock
        self._api = open_api(profile)
        self._refused: set[Feature] = set()
        self._has_answered = False
        # They warn of each setting that they leave out for a model, which is what they are here to do.
        warnings.filterwarnings(
            "ignore", module=r"(pydantic_ai|anthropic|openai|google\.genai|crows\.models\.native)\b"
        )

    async def request(self, messages: Sequence[Message], tools: Sequence[ToolSpec], options: Options) -> Response:
        if options.logprobs:
            raise Refused(f"{self.profile.where} gives no logprobs.", "logprobs are not supported")
        if not (name := self.profile.name):
            raise ModelError(f"{self.profile.where} needs a model's name. Set CROWS_MODEL.", outage=True)
        without, learned = set(self._refused), set[Feature]()
        while True:
            model = self._api.model(name, without)
            features = self._find_features(model, messages, tools, options) - without
            try:
                answer = await self._send(model, messages, tools, options, features)
            except Refused as refusal:
                if type(refusal) is not Refused:  # its kind is known, and the caller has the remedy
                    raise
                said = refusal.objection
                if not (found := [row for row in _OBJECTIONS if row[1] in features and re.search(row[0], said)]):
                    raise (ToolsRefused(str(refusal), said) if tools and _NO_TOOLS.search(said) else refusal) from None
                _, feature, lasting = found[0]
                log.info("%s Asking %s again without %s.", refusal, name, feature)
                without.add(feature)
                learned |= {feature} if lasting else set()
            else:
                self._refused |= learned  # only now is it sure what the cause was
                message, usage = read_answer(answer, model.system), answer.usage
                counted = bool(usage.input_tokens)  # a gateway that reports no usage must still count towards the cap
                return Response(
                    message,
                    name,
                    input_tokens=usage.input_tokens if counted else len(as_prompt(messages)) // 4,
                    output_tokens=usage.output_tokens if counted else len(str(message)) // 4,
                    cached_tokens=usage.cache_read_tokens,
                    cache_write_tokens=usage.cache_write_tokens,
                    cut_off=answer.finish_reason == "length",
                )

    async def close(self) -> None:
        await self._api.http.aclose()

    def _find_features(
        self, model: Model, messages: Sequence[Message], tools: Sequence[ToolSpec], options: Options
    ) -> set[Feature]:
        wanted: dict[Feature, object] = {
            "forcing": tools,
            "temperature": True,
            "effort": self.profile.reasoning_effort,
            "adaptive": self.profile.reasoning_effort and "adaptive" in self._api.features,
            "schema": options.answer and not tools and model.profile.get("supports_json_schema_output"),
            "encryption": "encryption" in self._api.features,
            "signatures": has_marks(messages, model.system),
        }
        return {feature for feature, is_wanted in wanted.items() if is_wanted}

    async def _send(
        self,
        model: Model,
        messages: Sequence[Message],
        tools: Sequence[ToolSpec],
        options: Options,
        features: Set[Feature],
    ) -> ModelResponse:
        settings = self._api.settings | {"max_tokens": max(options.max_tokens, self._api.least_tokens)}
        if "temperature" in features:
            settings["temperature"] = options.temperature
        if "effort" in features:  # with no summary, no readable reasoning has to be stored and sent back
            effort = self.profile.reasoning_effort
            settings |= {"thinking": effort != "none" and effort, "thinking_summary": False}
        shape = None
        if "schema" in features and options.answer:
            shape = OutputObjectDefinition(options.answer.schema, options.answer.name, strict=True)
        with noting_replies() as replies:
            try:
                answer = await model_request(
                    model,
                    write_messages(messages, model.system if "signatures" in features else None),
                    model_settings=cast(ModelSettings, settings),
                    model_request_parameters=ModelRequestParameters(
                        function_tools=[write_tool(tool) for tool in tools],
                        allow_text_output="forcing" not in features,  # forces a call, unless the model is known not to
                        output_mode="native" if shape else "text",
                        output_object=shape,
                    ),
                    instrument=False,
                )
            except Exception as error:  # an answer in the wrong shape fails deep inside an SDK, as any kind of error
                raise self._explain(model.model_name, replies, error) from None
        if not (answer.parts or answer.finish_reason or answer.usage.input_tokens):
            raise self._explain(model.model_name, replies, ValueError("no answer"))
        self._has_answered = True
        return answer

    def _explain(self, name: str, replies: Sequence[httpx2.Response], error: Exception) -> ModelError:
        cause: BaseException | None = error
        while cause is not None and not isinstance(cause, httpx2.RequestError):
            cause = cause.__cause__
        if cause is not None:
            return (unreachable if isinstance(cause, _NO_CONNECTION) else broken_off)(self.profile, cause)
        if not replies:
            said = " ".join(str(error).split())[:200].rstrip(".")
            return Refused(f"{self.profile.where} cannot be sent this request ({said}).", str(error))
        reply = replies[-1]
        try:
            body = reply.json()
        except ValueError:
            body = None
        if reply.is_success and read_error(body) is None:
            return Unanswered(f"{self.profile.where} sent something that is not an answer.")
        status, now = reply.status_code, self._clock.now()
        return explain(self.profile, status, reply.headers, body, model=name, now=now, has_answered=self._has_answered)
