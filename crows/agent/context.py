"""What a model job works with: the committed state, the tools, and a metered way to ask."""

import json
from asyncio import Future
from collections.abc import Awaitable, Callable, Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from typing import Any, TypeVar

from crows.agent.hard_rules import Barred, check_words, describe_bans
from crows.agent.prompts import render
from crows.agent.roost.recall import Roost
from crows.agent.tools.toolbox import Toolbox
from crows.clock import Clock
from crows.domain.flock.harness import Harness
from crows.domain.spend.ledger import find_cap_reached
from crows.engine.loop import Loop
from crows.engine.rows import Job
from crows.engine.runner import JobError
from crows.engine.tx import Db
from crows.events.loop import ModelCalled
from crows.models.ask import Malformed, Question, ask
from crows.models.classifier import Odds, Typed
from crows.models.forms import Form
from crows.models.messages import Part, Text, ToolCall, exchanges, says
from crows.models.model import ModelError, Options, Response
from crows.models.prices import price
from crows.models.profile import Profile
from crows.models.roles import Models
from crows.port import Adapter
from crows.redaction import redact
from crows.settings import Checks, Role, Settings

T = TypeVar("T")

Example = tuple[str, dict[str, Any]]


class Unusable(JobError):
    """The model answered, twice, but not in a form that can be used."""


@dataclass(frozen=True)
class JobContext:
    db: Db
    job: Job
    models: Models
    toolbox: Toolbox
    clock: Clock
    report: Callable[[ModelCalled], Future[str | None]]
    secrets: Collection[str]
    roost: Roost
    loop: Loop
    settings: Settings
    """With their secrets, unlike those in the log."""
    adapters: Mapping[str, Adapter]
    _unrecorded: list[Future[str | None]] = field(default_factory=list)

    def is_small(self, role: Role) -> bool:
        return self.models[role].profile.small

    async def ask(
        self,
        role: Role,
        crow: Harness,
        template: str,
        values: dict[str, object],
        forms: Sequence[Form[T]],
        *,
        examples: Sequence[Example] = (),
        prose: str | None = None,
        in_voice: bool = False,
    ) -> T:
        chat = self.models[role]
        today = datetime.fromtimestamp(self.clock.now(), UTC).strftime("%A %d %B %Y")
        values = values | {"crow": crow, "small": chat.profile.small, "today": today}
        turns = exchanges((asked, json.dumps(answered)) for asked, answered in examples)
        checks = self.db.settings.checks
        system = render(template, "system", **values) + describe_bans(checks)
        if in_voice and prose and chat.profile.small:  # it imitates its own earlier answers, but copies a description
            turns += exchanges(crow.samples.items())
        elif in_voice and crow.samples:
            system += "\nYou sound like this: " + " / ".join(crow.samples.values())
        question = Question(
            system=system,
            messages=[*turns, says("user", render(template, "user", **values))],
            options=Options(crow.sampling.temperature, crow.sampling.max_tokens or chat.profile.max_tokens, crow.model),
            by_example=bool(examples),
            prose=prose,
            prose_only=bool(prose) and chat.profile.small,
        )
        with _as_job_errors():
            return await ask(chat, self.meter, question, [_checked(form, checks) for form in forms])

    async def classify(self, state: str, questions: Mapping[str, Typed]) -> dict[str, Odds]:
        with _as_job_errors():
            return await self.models.classify(state, questions, self.meter)

    async def meter(self, profile: Profile, prompt: str, call: Callable[[], Awaitable[Response]]) -> Response:
        while self._unrecorded:
            await self._unrecorded.pop()
        if cap := find_cap_reached(self.db, self.clock.now()):
            raise JobError("cap", cap)
        done = await call()
        done = replace(done, message=replace(done.message, parts=tuple(map(self._redact, done.message.parts))))
        # Not waited for, so that it shares a commit with the outcome that follows.
        recorded = self.report(
            ModelCalled(
                job=self.job.id,
                model=done.model,
                prompt=redact(prompt, self.secrets),
                answer=str(done.message),
                input_tokens=done.input_tokens,
                output_tokens=done.output_tokens,
                dollars=price(profile, done.model, done.input_tokens, done.output_tokens, done.cached_tokens),
            )
        )
        recorded.add_done_callback(
            lambda done: done.cancelled() or done.exception()
        )  # a broken database is reported by the loop
        self._unrecorded.append(recorded)
        return done

    def _redact(self, part: Part) -> Part:
        if isinstance(part, ToolCall):
            return replace(part, arguments=redact(part.arguments, self.secrets))
        return Text(redact(part.text, self.secrets)) if isinstance(part, Text) else part


def _checked(form: Form[T], checks: Checks) -> Form[T]:
    """Every word of every crow comes through here, so no kind of post can miss the hard rules."""

    def read(given: dict[str, Any]) -> T:
        check_words(given, checks)
        return form.read(given)

    return replace(form, read=read)


@contextmanager
def _as_job_errors() -> Iterator[None]:
    try:
        yield
    except Malformed as error:
        if isinstance(error.__cause__, Barred):
            raise Unusable("barred", f"Two drafts were held back: {error.__cause__}.") from None
        raise Unusable("fault", str(error)) from error.__cause__
    except ModelError as error:
        raise JobError("outage" if error.outage else "fault", str(error)) from None
