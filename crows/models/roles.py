"""The model behind each role."""

from pathlib import Path
from typing import get_args

import httpx

from crows.clock import Clock
from crows.events.loop import ModelFacts
from crows.models.chat import Chat
from crows.models.embedded.server import EmbeddedServer
from crows.models.prices import price
from crows.models.profile import build_profile
from crows.settings import Role, Settings

ROLES: tuple[Role, ...] = get_args(Role)


def uses_embedded(settings: Settings) -> bool:
    return any(settings.model.of(role).base_url is None for role in ROLES)


class Models:
    def __init__(self, settings: Settings, clock: Clock, weights: Path | None, log: Path) -> None:
        self._embedded = EmbeddedServer(weights, settings.embedded, log) if weights else None
        timeout, limits = httpx.Timeout(None, connect=10), httpx.Limits(max_connections=None)
        self._remote = httpx.AsyncClient(timeout=timeout, limits=limits)
        self._local = httpx.AsyncClient(timeout=timeout, trust_env=False, verify=False)  # plain HTTP, never by proxy
        profiles = {role: build_profile(settings.model.of(role)) for role in ROLES}
        shared = {  # roles on one model share what is learned about it
            profile: Chat(profile, self._remote, clock, None)
            if profile.base_url
            else Chat(profile, self._local, clock, self._embedded)
            for profile in profiles.values()
        }
        self._chats = {role: shared[profile] for role, profile in profiles.items()}
        worker = self._chats["worker"].profile
        dollars = price(worker, worker.name, input_tokens=800, output_tokens=200)
        self.facts = ModelFacts(
            concurrency=1 if worker.base_url is None else settings.concurrency,
            triage_batch=self._chats["triage"].profile.triage_batch,
            dollars_per_token=None if dollars is None else dollars / 1000,
        )

    def __getitem__(self, role: Role) -> Chat:
        return self._chats[role]

    async def close(self) -> None:
        await self._remote.aclose()
        await self._local.aclose()
        if self._embedded is not None:
            await self._embedded.close()
