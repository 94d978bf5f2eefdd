"""Find out whether an endpoint works, and what it can do, with two tiny calls."""

from collections.abc import Sequence
from contextlib import aclosing
from dataclasses import dataclass, replace

import httpx

from crows.clock import Clock
from crows.models.ask import Question, ask
from crows.models.catalogue import Listing, describe
from crows.models.forms import Form, field
from crows.models.messages import Message, ToolResult, says
from crows.models.model import Call, Options, Provider, Response
from crows.models.profile import Profile, build_profile
from crows.models.roles import connect
from crows.settings import Endpoint

_RESULT = "A rook is a kind of crow."


@dataclass(frozen=True)
class Checked:
    """A model that has made a move and taken its result."""

    profile: Profile
    """With what the calls taught."""
    listing: Listing
    """As published after the calls, by when a local server has loaded the model."""
    last: Response


def open_client(profile: Profile) -> httpx.AsyncClient:
    encrypted = (profile.base_url or "").lower().startswith("https")  # certificates are slow to load
    return httpx.AsyncClient(timeout=httpx.Timeout(None, connect=10), verify=encrypted)


async def check_model(endpoint: Endpoint, providers: Sequence[Provider]) -> Checked:
    """Have the model call a tool, and send it the result, which is where many endpoints fail. Raises `ModelError`."""
    profile = build_profile(endpoint)
    profile = replace(profile, retries=min(profile.retries, 2))  # a free plan may turn the second call away at first
    task = says("user", 'Use look_up on the word "rook". Once you have the result, say it.')
    question = Question("This is a check of the connection.", [task], Options(0, profile.max_tokens))
    forms = [
        Form("say", "Give the answer.", {"text": field("string")}, dict),
        Form("look_up", "Look a word up.", {"word": field("string")}, dict),
    ]
    responses: list[Response] = []

    async def keep(call: Call) -> Response:
        responses.append(await call.make())
        return responses[-1]

    async with open_client(profile) as http, aclosing(connect(profile, providers, http, Clock())) as model:
        await ask(model, keep, question, forms)
        move = responses[-1].message
        results = tuple(ToolResult(call.id, _RESULT) for call in move.calls)
        result = Message("user", results) if results else says("user", f"The result: {_RESULT}")
        await ask(model, keep, replace(question, messages=[task, move, result], prose="text"), forms)
        return Checked(model.profile, await describe(model.profile, http, profile.name), responses[-1])
