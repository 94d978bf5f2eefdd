"""The classifier's questions, put to Jev. All questions on one text go in one call."""

import json
from collections.abc import Mapping
from typing import TYPE_CHECKING

from crows.models.classifier import Choice, Odds, Typed, YesNo
from crows.models.errors import ModelError
from crows.models.messages import says
from crows.models.model import Response
from crows.settings import Classifier

if TYPE_CHECKING:
    from typesafe_sdk import Answer


async def ask_jev(settings: Classifier, state: str, questions: Mapping[str, Typed]) -> tuple[dict[str, Odds], Response]:
    import typesafe_sdk as sdk

    def translate(question: Typed) -> sdk.Noul | sdk.Choice | sdk.Score:
        if isinstance(question, YesNo):
            return sdk.Noul(instructions=question.text)
        if isinstance(question, Choice):
            return sdk.Choice(instructions=question.text, criteria=dict(question.options))
        return sdk.Score(instructions=question.text, criteria=question.levels)

    key = settings.api_key.get_secret_value() if settings.api_key else ""
    try:
        async with sdk.AsyncTypeSafeClient(
            api_key=key, base_url=settings.base_url, model=settings.name, compression=False
        ) as client:
            response = await client.system_one(state, {name: translate(one) for name, one in questions.items()})
    except sdk.TypeSafeAuthenticationError:
        raise ModelError("The classifier refused its key. Check TYPESAFE_API_KEY.", outage=True) from None
    except sdk.TypeSafeError as error:
        raise ModelError(f"The classifier did not answer ({type(error).__name__}).") from None
    answers = {name: _read(question, response.answers.get(name)) for name, question in questions.items()}
    read, written = response.usage.input_tokens or len(state) // 4, response.usage.output_tokens or 0
    return answers, Response(says("assistant", json.dumps(answers)), response.model, read, written)


def _read(question: Typed, answer: "Answer | None") -> Odds:
    if isinstance(question, YesNo) and answer is not None and answer.type == "noul":
        return {"yes": answer.noul, "no": 1 - answer.noul}
    if not isinstance(question, YesNo) and answer is not None and (answer.type == "choice" or answer.type == "score"):
        given = {str(option): odds for option, odds in answer.probabilities.items()}
        return {option: given.get(option, 0.0) for option in question.options}
    raise ModelError("The classifier left a question unanswered.")
