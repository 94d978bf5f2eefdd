"""What differs between the three APIs. Each imports its SDK only when it is chosen."""

import re
import ssl
from collections.abc import Set
from typing import Any, Literal, Protocol

import httpx2
from pydantic_ai.models import Model

from crows.models.native.client import TIMEOUT, open_client
from crows.models.profile import Profile

Feature = Literal["forcing", "temperature", "adaptive", "effort", "schema", "encryption", "signatures"]
"""Something in a request that a model may refuse, and that the request can do without."""

_PLACEHOLDER = "set-by-the-client"  # with no key of its own, an SDK looks for one in the environment and on disk


class Api(Protocol):
    http: httpx2.AsyncClient
    settings: dict[str, Any]
    features: Set[Feature]
    """Those that only this API has."""
    least_tokens: int

    def model(self, name: str, without: Set[Feature]) -> Model:
        """pydantic-ai takes a name that it does not know for an old model, so this presumes a new one."""


def _address(profile: Profile) -> str:
    return (profile.base_url or "").partition("?")[0].rstrip("/")


class Anthropic:
    features: Set[Feature] = frozenset({"adaptive"})
    least_tokens = 1

    def __init__(self, profile: Profile) -> None:
        from anthropic import AsyncAnthropic
        from pydantic_ai.providers.anthropic import AnthropicProvider

        self.http = open_client(profile, {"Authorization": f"Bearer {profile.api_key}"})
        address = _address(profile).removesuffix("/v1")
        sdk = AsyncAnthropic(
            api_key=_PLACEHOLDER, base_url=address, http_client=self.http, max_retries=0, timeout=TIMEOUT
        )
        self._provider = AnthropicProvider(anthropic_client=sdk)
        self.settings: dict[str, Any] = {
            "anthropic_cache_tool_definitions": True,
            "anthropic_cache_instructions": True,
            "anthropic_cache_messages": True,
            "extra_body": dict(profile.extra_body),
        }

    def model(self, name: str, without: Set[Feature]) -> Model:
        from pydantic_ai.models.anthropic import AnthropicModel
        from pydantic_ai.profiles.anthropic import AnthropicModelProfile

        presumed = AnthropicModelProfile()
        if not (self._provider.model_profile(name) or {}).get("anthropic_max_output_tokens"):  # it is not known
            adaptive = "adaptive" not in without
            presumed = AnthropicModelProfile(
                supports_json_schema_output=True,
                anthropic_supports_adaptive_thinking=adaptive,
                anthropic_supports_effort=adaptive,
                anthropic_supports_xhigh_effort=adaptive,
            )
        return AnthropicModel(name, provider=self._provider, profile=presumed)


class Google:
    features: Set[Feature] = frozenset()
    least_tokens = 1

    def __init__(self, profile: Profile) -> None:
        from google.genai import Client
        from google.genai.types import HttpOptions
        from pydantic_ai.providers.google import GoogleProvider

        self.http = open_client(profile, {"x-goog-api-key": profile.api_key})
        versioned = re.fullmatch(r"(.*)/(v\d+(?:alpha|beta)?)", _address(profile))
        address, version = versioned.groups() if versioned else (_address(profile), "v1beta")
        no_trust = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)  # or it loads certificates for two clients that are not used
        options = HttpOptions(
            base_url=address,
            api_version=version,
            extra_body=dict(profile.extra_body),
            httpx_async_client=self.http,
            client_args={"verify": no_trust},
            async_client_args={"ssl": no_trust},
        )
        self._provider = GoogleProvider(client=Client(vertexai=False, api_key=_PLACEHOLDER, http_options=options))
        self.settings: dict[str, Any] = {}

    def model(self, name: str, without: Set[Feature]) -> Model:
        from pydantic_ai.models.google import GoogleModel

        return GoogleModel(name.removeprefix("models/"), provider=self._provider)


class Responses:
    features: Set[Feature] = frozenset({"encryption"})
    least_tokens = 16

    def __init__(self, profile: Profile) -> None:
        from openai import AsyncOpenAI
        from pydantic_ai.providers.openai import OpenAIProvider

        self.http = open_client(profile, {"Authorization": f"Bearer {profile.api_key}"})
        sdk = AsyncOpenAI(
            api_key=_PLACEHOLDER, base_url=_address(profile), http_client=self.http, max_retries=0, timeout=TIMEOUT
        )
        self._provider = OpenAIProvider(openai_client=sdk)
        self.settings: dict[str, Any] = {"openai_store": False, "extra_body": dict(profile.extra_body)}

    def model(self, name: str, without: Set[Feature]) -> Model:
        from pydantic_ai.models.openai import OpenAIResponsesModel
        from pydantic_ai.profiles.openai import OpenAIModelProfile

        presumed = OpenAIModelProfile(
            supports_thinking=True,
            openai_supports_phase=True,  # it is sent only where the model gave one
            openai_supports_encrypted_reasoning_content="encryption" not in without,
        )
        return OpenAIResponsesModel(name, provider=self._provider, profile=presumed)


def open_api(profile: Profile) -> Api:
    match profile.api:
        case "anthropic":
            return Anthropic(profile)
        case "google":
            return Google(profile)
        case "responses":
            return Responses(profile)
    raise ValueError(f"{profile.api} is not a provider's own API")
