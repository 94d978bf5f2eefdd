"""The model behind each role."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import get_args
from urllib.parse import urlsplit

import httpx

from crows.clock import Clock
from crows.events.loop import ModelFacts
from crows.models.catalogue import Listing, describe
from crows.models.classifier import ModelClassifier, Odds, Typed
from crows.models.client import Client
from crows.models.compatible import CompatibleModel
from crows.models.embedded.server import EmbeddedServer
from crows.models.jev import ask_jev
from crows.models.model import Call, Meter, Model, Provider, Response
from crows.models.pace import Pace
from crows.models.prices import price
from crows.models.profile import Profile, build_profile
from crows.models.window import estimate_tokens
from crows.settings import Role, Settings

ROLES: tuple[Role, ...] = get_args(Role)


def connect(
    profile: Profile,
    providers: Sequence[Provider],
    http: httpx.AsyncClient,
    clock: Clock,
    pace: Pace | None = None,
    embedded: EmbeddedServer | None = None,
) -> Client:
    """A client for the model. A provider that names its host comes before the built-in APIs."""
    own = [provider for provider in providers if provider.host == urlsplit(profile.base_url).hostname]

    def build(profile: Profile) -> Model:
        if own:
            return own[-1].connect(profile)
        if profile.api == "compatible" or embedded:
            return CompatibleModel(profile, http, clock, embedded)

        from crows.models.native import NativeModel  # its SDK takes seconds to load

        return NativeModel(profile, clock)

    async def look_up(profile: Profile, name: str) -> Listing:
        return Listing(name) if own or embedded else await describe(profile, http, name)

    return Client(profile, build, look_up, pace or Pace(clock, 1), clock)


def uses_embedded(settings: Settings) -> bool:
    return any(settings.model.of(role).base_url is None for role in ROLES)


class Models:
    def __init__(
        self,
        settings: Settings,
        clock: Clock,
        weights: Path | None,
        log: Path,
        providers: Sequence[Provider] = (),
        on_wait: Callable[[], None] = lambda: None,
    ) -> None:
        self._embedded = EmbeddedServer(weights, settings.embedded, log) if weights else None
        self._jev = settings.classifier
        timeout, limits = httpx.Timeout(None, connect=10), httpx.Limits(max_connections=None)
        profiles = {role: build_profile(settings.model.of(role)) for role in ROLES}
        encrypted = any((profile.base_url or "").lower().startswith("https") for profile in profiles.values())
        # Certificates are slow to load, and no redirect is followed, so plain HTTP needs none.
        self._remote = httpx.AsyncClient(timeout=timeout, limits=limits, verify=encrypted)
        self._local = httpx.AsyncClient(timeout=timeout, trust_env=False, verify=False)  # plain HTTP, never by proxy
        self._paces = {
            profile.base_url: Pace(
                clock, settings.concurrency if profile.base_url else settings.embedded.slots, on_wait
            )
            for profile in profiles.values()
        }
        shared = {}  # roles on one model share what is learned about it
        for profile in dict.fromkeys(profiles.values()):
            if profile.base_url:
                shared[profile] = connect(profile, providers, self._remote, clock, self._paces[profile.base_url])
            else:
                own = replace(profile, window=profile.window or settings.embedded.context_tokens, pictures=False)
                shared[profile] = connect(own, (), self._local, clock, self._paces[None], self._embedded)
        self._models = {role: shared[profile] for role, profile in profiles.items()}
        self._classifier = ModelClassifier(self._models["triage"])
        worker = self._models["worker"].profile
        dollars = price(worker, worker.name, input_tokens=800, output_tokens=200)
        self.facts = ModelFacts(
            concurrency=settings.embedded.slots if worker.base_url is None else settings.concurrency,
            triage_batch=self._models["triage"].profile.triage_batch,
            dollars_per_token=None if dollars is None else dollars / 1000,
        )

    @property
    def small_judge(self) -> bool:
        return self._jev.api_key is None and self._models["triage"].profile.small

    async def classify(self, state: str, questions: Mapping[str, Typed], meter: Meter) -> dict[str, Odds]:
        """Through Jev where it has a key, and otherwise through the triage model."""
        answers: dict[str, Odds] = {}

        async def through_jev() -> Response:
            given, call = await ask_jev(self._jev, state, questions)
            answers.update(given)
            return call

        if self._jev.api_key is not None:
            prompt = "\n\n".join([*(question.text for question in questions.values()), state])
            await meter(Call(Profile(), prompt, through_jev, estimate_tokens(prompt)))
            return answers
        return {name: await self._classifier.ask(meter, state, one) for name, one in questions.items()}

    def __getitem__(self, role: Role) -> Client:
        return self._models[role]

    def is_waiting(self, task: object) -> bool:
        """Whether a task is waiting for its turn at an endpoint."""
        return any(task in pace.waiting for pace in self._paces.values())

    async def close(self) -> None:
        for client in set(self._models.values()):
            await client.aclose()
        await self._remote.aclose()
        await self._local.aclose()
        if self._embedded is not None:
            await self._embedded.close()
