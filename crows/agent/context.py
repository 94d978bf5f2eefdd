"""What a job works with: the committed state, the tools, and the meter that every model call passes."""

from asyncio import Future
from collections.abc import Awaitable, Callable, Collection, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, replace

from crows.agent.hard_rules import Barred
from crows.agent.roost.recall import Roost
from crows.agent.tools.toolbox import Toolbox
from crows.clock import Clock
from crows.domain.spend.ledger import find_cap_reached
from crows.engine.loop import Loop
from crows.engine.rows import Job
from crows.engine.runner import JobError
from crows.engine.tx import Db
from crows.events.loop import ModelCalled
from crows.models.ask import Malformed
from crows.models.classifier import Odds, Typed
from crows.models.errors import ModelError
from crows.models.messages import Part, Text, ToolCall
from crows.models.model import Response
from crows.models.prices import price
from crows.models.profile import Profile
from crows.models.roles import Models
from crows.port import Adapter
from crows.redaction import redact
from crows.settings import Settings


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
    """The settings with their secrets, unlike those in the log."""
    adapters: Mapping[str, Adapter]
    _unrecorded: list[Future[str | None]] = field(default_factory=list)

    async def classify(self, state: str, questions: Mapping[str, Typed]) -> dict[str, Odds]:
        with as_job_errors():
            return await self.models.classify(state, questions, self.meter)

    async def meter(self, profile: Profile, prompt: str, call: Callable[[], Awaitable[Response]]) -> Response:
        while self._unrecorded:
            await self._unrecorded.pop()
        if cap := find_cap_reached(self.db, self.clock.now(), self.job.nest):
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


@contextmanager
def as_job_errors() -> Iterator[None]:
    try:
        yield
    except Malformed as error:
        if isinstance(error.__cause__, Barred):
            raise Unusable("barred", f"Two drafts were held back: {error.__cause__}.") from None
        raise Unusable("fault", str(error)) from error.__cause__
    except ModelError as error:
        raise JobError("outage" if error.outage else "fault", str(error)) from None
