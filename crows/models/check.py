"""Find out whether an endpoint works, with one tiny call."""

from collections.abc import Sequence

import httpx

from crows.clock import Clock
from crows.models.ask import Question, ask
from crows.models.errors import ModelError
from crows.models.forms import Form, field
from crows.models.messages import says
from crows.models.model import Options, Provider, unmetered
from crows.models.profile import build_profile
from crows.models.roles import connect
from crows.settings import Endpoint


async def find_model_fault(endpoint: Endpoint, providers: Sequence[Provider]) -> str | None:
    """It goes the way that a move does, so it also shows that the model can answer in a form."""
    profile = build_profile(endpoint.model_copy(update={"retries": 0}))
    question = Question("You are being checked.", [says("user", "Say hello.")], Options(0, profile.max_tokens))
    form = Form("say", "Answer.", {"text": field("string")}, dict)
    async with httpx.AsyncClient(timeout=httpx.Timeout(None, connect=10)) as http:
        try:
            await ask(connect(profile, providers, http, Clock()), unmetered, question, [form])
        except ModelError as error:
            return str(error)
    return None
