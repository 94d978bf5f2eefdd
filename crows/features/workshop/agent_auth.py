"""Sign a coding agent in, by a method that needs no person."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import TypeVar

import acp
from acp.connection import StreamDirection, StreamEvent
from pydantic import BaseModel, Field, ValidationError

from crows.settings import Repo

T = TypeVar("T")

_AUTH_REQUIRED = acp.RequestError.auth_required().code
_SECONDS = 60


class NotSignedIn(Exception):
    """The agent wants a sign-in that crows cannot give. The message says what to do."""


class _Variable(BaseModel):
    name: str
    optional: bool = False


class _Method(BaseModel):
    id: str
    type: str = "agent"
    vars: list[_Variable] = []
    meta: dict[str, object] | None = Field(default=None, alias="_meta")

    @property
    def needs(self) -> list[str]:
        return [variable.name for variable in self.vars if not variable.optional]

    def is_met_by(self, repo: Repo) -> bool:
        """A method that takes a key either names its variables, or is marked "api-key". Others may open a browser."""
        if self.type == "env_var":
            return set(self.needs) <= set(repo.agent_env)
        return self.type == "agent" and "api-key" in (self.meta or {}) and bool(repo.agent_env)


class SignIn:
    def __init__(self, repo: Repo) -> None:
        self._repo = repo
        self._methods: list[_Method] = []

    def observe(self, event: StreamEvent) -> None:
        """Note the methods that the agent offers. The SDK's own types drop the variables that a method names."""
        result = event.message.get("result") if event.direction is StreamDirection.INCOMING else None
        for offered in (result.get("authMethods") if isinstance(result, dict) else None) or ():
            try:
                self._methods.append(_Method.model_validate(offered))
            except ValidationError:
                continue

    async def around(self, authenticate: Callable[[str], Awaitable[object]], work: Callable[[], Awaitable[T]]) -> T:
        """Do the work. Each time that the agent requires a sign-in, try the next method that fits, and begin again."""
        repo, tried = self._repo, dict[str, str]()
        fitting = iter([repo.agent_auth] if repo.agent_auth else [m.id for m in self._methods if m.is_met_by(repo)])
        while True:
            try:
                return await work()
            except acp.RequestError as error:
                if error.code != _AUTH_REQUIRED:
                    raise
            for method in fitting:
                try:
                    async with asyncio.timeout(_SECONDS):
                        await authenticate(method)
                    tried[method] = "it asked again"
                    break
                except TimeoutError:
                    tried[method] = f"no answer in {_SECONDS} seconds, so it may be waiting for a person"
                except acp.RequestError as error:
                    tried[method] = f"{error}{f', {error.data}' if error.data else ''}"[:200]
            else:
                raise NotSignedIn(self._advise(tried))

    def _advise(self, tried: dict[str, str]) -> str:
        offered = ", ".join(m.id + (f" (with {', '.join(m.needs)})" if m.needs else "") for m in self._methods)
        failures = "".join(f" Signing in by {method} failed: {why}." for method, why in tried.items())
        return (
            f"The coding agent needs to be signed in. Its methods: {offered or 'none'}.{failures} In the repository's "
            "settings, put a valid key in agent_env, and name a method that needs no person in agent_auth."
        )
