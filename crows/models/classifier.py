"""The classifier: typed questions about a text, answered with probabilities. It is no crow, and never writes."""

import json
import math
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass
from typing import Any

from crows.models.ask import Question, ask
from crows.models.client import Client
from crows.models.errors import Refused
from crows.models.forms import Form, one_of
from crows.models.messages import Material, Message, exchanges, says
from crows.models.model import Meter, Options

Odds = dict[str, float]
"""Each option's probability."""


@dataclass(frozen=True)
class YesNo:
    text: str
    examples: tuple[tuple[str, str], ...] = ()

    @property
    def options(self) -> Mapping[str, str]:
        return {"yes": "", "no": ""}


@dataclass(frozen=True)
class Choice:
    text: str
    options: Mapping[str, str]
    """Each option with its meaning. An option is one word, and starts differently from the others."""
    examples: tuple[tuple[str, str], ...] = ()


@dataclass(frozen=True)
class Score:
    text: str
    levels: tuple[str, ...]
    """Lowest first, and at most ten. The options are their numbers, from 0."""
    examples: tuple[tuple[str, str], ...] = ()

    @property
    def options(self) -> Mapping[str, str]:
        return {str(number): level for number, level in enumerate(self.levels)}


_MOST_MISSES = 3
Typed = YesNo | Choice | Score
Classify = Callable[[str, Mapping[str, Typed]], Awaitable[dict[str, Odds]]]


class ModelClassifier:
    """Asks a chat model: by the probabilities of its first token where it gives them, and as JSON where not."""

    def __init__(self, model: Client) -> None:
        self._model = model
        self._misses = 0
        """How many calls in a row gave no usable probabilities. After a few, none are asked for."""

    async def ask(self, meter: Meter, state: str, question: Typed) -> Odds:
        meanings = [f"{option}: {meaning}" for option, meaning in question.options.items() if meaning]
        system = "\n".join([question.text, *(meanings or ["Answer yes or no."])])
        if self._misses < _MOST_MISSES:
            try:
                odds = await self._by_first_token(meter, system, state, question)
            except Refused as refusal:  # perhaps only of this one text
                self._misses += _MOST_MISSES if "logprob" in str(refusal).lower() else 1
            else:
                self._misses = 0 if odds else self._misses + (_MOST_MISSES if odds is None else 1)
                if odds:
                    return odds

        def read(given: dict[str, Any]) -> Odds:
            answer = str(given.get("answer")).strip().lower()
            if answer not in question.options:
                raise ValueError(f"answer must be one of {', '.join(question.options)}")
            return {option: float(option == answer) for option in question.options}

        shown = exchanges((example, json.dumps({"answer": answer})) for example, answer in question.examples)
        asked = Question(
            system,
            [*shown, Message("user", (Material(state),))],
            Options(0, self._model.profile.max_tokens, standing=1 + len(shown)),
            bool(shown),
        )
        return await ask(
            self._model, meter, asked, [Form("classify", "Answer.", {"answer": one_of(question.options)}, read)]
        )

    async def _by_first_token(self, meter: Meter, system: str, state: str, question: Typed) -> Odds | None:
        """None where the endpoint gives no probabilities, and empty where they fit no option."""
        system += "" if question.examples else "\nAnswer with that one word."
        messages = [says("system", system), *exchanges(question.examples), Message("user", (Material(state),))]
        odds = dict.fromkeys(question.options, 0.0)
        options = Options(0, 2, logprobs=True, standing=len(messages) - 1)
        if not (tokens := (await self._model.request(messages, (), options, meter)).first_token):
            return None
        for token, logprob in tokens:
            fitting = [option for option in odds if token.strip() and option.startswith(token.strip().lower())]
            if len(fitting) == 1:
                odds[fitting[0]] += math.exp(min(logprob, 0))
        total = sum(odds.values())
        return {option: weight / total for option, weight in odds.items()} if total else {}
