"""Find out whether an endpoint works, with one tiny call."""

import httpx

from crows.clock import Clock
from crows.models.ask import Question, ask
from crows.models.compatible import Chat, ModelError
from crows.models.forms import Form, field
from crows.models.profile import build_profile
from crows.settings import Endpoint


async def find_model_fault(endpoint: Endpoint) -> str | None:
    """It goes the way that a move does, so it also shows that the model can answer in a form."""
    profile = build_profile(endpoint.model_copy(update={"retries": 0}))
    question = Question("You are being checked.", (("user", "Say hello."),), 0, profile.max_tokens)
    async with httpx.AsyncClient(timeout=httpx.Timeout(None, connect=10)) as http:
        chat = Chat(profile, http, Clock(), None)
        try:
            await ask(chat, chat.complete, question, [Form("say", "Answer.", {"text": field("string")}, dict)])
        except ModelError as error:
            return str(error)
    return None
