"""The model behind each role."""

from collections.abc import Awaitable, Callable, Mapping
from pathlib import Path
from typing import Any, get_args

import httpx

from crows.clock import Clock
from crows.events.loop import ModelFacts
from crows.models.ask import Complete
from crows.models.classifier import Odds, Typed, ask_chat_model
from crows.models.compatible import Chat
from crows.models.embedded.server import EmbeddedServer
from crows.models.jev import ask_jev
from crows.models.prices import price
from crows.models.profile import Profile, build_profile
from crows.models.wire import Completion
from crows.settings import Role, Settings

ROLES: tuple[Role, ...] = get_args(Role)


Meter = Callable[[Profile, str, Callable[[], Awaitable[Completion]]], Awaitable[Completion]]
"""Given a model, a prompt and the call, it makes the call, or refuses to, and counts what it cost."""


def metered(chat: Chat, meter: Meter) -> Complete:
    async def complete(body: dict[str, Any], model: str | None) -> Completion:
        prompt = "\n\n".join(f"[{turn['role']}]\n{turn['content']}" for turn in body["messages"])
        return await meter(chat.profile, prompt, lambda: chat.complete(body, model))

    return complete


def uses_embedded(settings: Settings) -> bool:
    return any(settings.model.of(role).base_url is None for role in ROLES)


class Models:
    def __init__(self, settings: Settings, clock: Clock, weights: Path | None, log: Path) -> None:
        self._embedded = EmbeddedServer(weights, settings.embedded, log) if weights else None
        self._jev = settings.classifier
        timeout, limits = httpx.Timeout(None, connect=10), httpx.Limits(max_connections=None)
        profiles = {role: build_profile(settings.model.of(role)) for role in ROLES}
        encrypted = any((profile.base_url or "").lower().startswith("https") for profile in profiles.values())
        # Certificates are slow to load, and no redirect is followed, so plain HTTP needs none.
        self._remote = httpx.AsyncClient(timeout=timeout, limits=limits, verify=encrypted)
        self._local = httpx.AsyncClient(timeout=timeout, trust_env=False, verify=False)  # plain HTTP, never by proxy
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

    @property
    def small_judge(self) -> bool:
        return self._jev.api_key is None and self._chats["triage"].profile.small

    async def classify(self, state: str, questions: Mapping[str, Typed], meter: Meter) -> dict[str, Odds]:
        """Through Jev where it has a key, and otherwise through the triage model."""
        answers: dict[str, Odds] = {}

        async def through_jev() -> Completion:
            given, call = await ask_jev(self._jev, state, questions)
            answers.update(given)
            return call

        if self._jev.api_key is not None:
            await meter(
                Profile(), "\n\n".join([*(question.text for question in questions.values()), state]), through_jev
            )
            return answers
        chat = self._chats["triage"]
        return {name: await ask_chat_model(chat, metered(chat, meter), state, one) for name, one in questions.items()}

    def __getitem__(self, role: Role) -> Chat:
        return self._chats[role]

    async def close(self) -> None:
        await self._remote.aclose()
        await self._local.aclose()
        if self._embedded is not None:
            await self._embedded.close()
