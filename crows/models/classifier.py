"""The classifier: typed questions about a text, answered with probabilities. It is no crow, and never writes."""

import math
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass
from typing import Any

from crows.models.ask import Complete, Question, Turn, ask
from crows.models.compatible import Chat, Refused
from crows.models.forms import Form, one_of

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
    """Each a word, which starts differently from the others, and its meaning."""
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


async def ask_chat_model(chat: Chat, complete: Complete, state: str, question: Typed) -> Odds:
    """By the probabilities of the first token where the endpoint gives them, and as JSON where not."""
    meanings = [f"{option}: {meaning}" for option, meaning in question.options.items() if meaning]
    system = "\n".join([question.text, *(meanings or ["Answer yes or no."])])
    if chat.logprob_misses < _MOST_MISSES:
        try:
            odds = await _by_first_token(complete, system, state, question)
        except Refused as refusal:  # perhaps only of this one text
            chat.logprob_misses += _MOST_MISSES if "logprob" in str(refusal).lower() else 1
        else:
            chat.logprob_misses = 0 if odds else chat.logprob_misses + (_MOST_MISSES if odds is None else 1)
            if odds:
                return odds

    def read(given: dict[str, Any]) -> Odds:
        answer = str(given.get("answer")).strip().lower()
        if answer not in question.options:
            raise ValueError(f"answer must be one of {', '.join(question.options)}")
        return {option: float(option == answer) for option in question.options}

    turns = _turns(question, state, '{{"answer": "{}"}}')
    asked = Question(system, turns, 0, chat.profile.max_tokens, by_example=bool(question.examples))
    return await ask(chat, complete, asked, [Form("classify", "Answer.", {"answer": one_of(question.options)}, read)])


def _turns(question: Typed, state: str, shape: str) -> tuple[Turn, ...]:
    shown: list[Turn] = []
    for example, answer in question.examples:
        shown += [("user", example), ("assistant", shape.format(answer))]
    return (*shown, ("user", state))


async def _by_first_token(complete: Complete, system: str, state: str, question: Typed) -> Odds | None:
    """None where the endpoint gives no probabilities, and empty where they fit no option."""
    system += "" if question.examples else "\nAnswer with that one word."
    messages = [{"role": role, "content": text} for role, text in (("system", system), *_turns(question, state, "{}"))]
    body = {"messages": messages, "max_tokens": 2, "temperature": 0, "logprobs": True, "top_logprobs": 20}
    odds = dict.fromkeys(question.options, 0.0)
    if not (tokens := (await complete(body, None)).first_token):
        return None
    for token, logprob in tokens:
        fitting = [option for option in odds if token.strip() and option.startswith(token.strip().lower())]
        if len(fitting) == 1:
            odds[fitting[0]] += math.exp(min(logprob, 0))
    total = sum(odds.values())
    return {option: weight / total for option, weight in odds.items()} if total else {}
