"""What a job works with: the committed state, the tools, and the meter that every model call passes."""

from asyncio import CancelledError, Future
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, replace

from crows.agent.hard_rules import Barred
from crows.agent.nest_files import NestFiles
from crows.agent.roost.recall import Roost
from crows.agent.tools.tool import Toolbox
from crows.clock import Clock
from crows.domain.nests.waiting import find_wait
from crows.domain.spend.ledger import find_cap_reached
from crows.engine.loop import Loop
from crows.engine.rows import Job
from crows.engine.runner import Delayed, JobError
from crows.engine.tx import Db
from crows.events.loop import JobDelayed, ModelCalled
from crows.models.ask import Malformed
from crows.models.classifier import Odds, Typed
from crows.models.errors import Busy, DoesNotFit, ModelError, Postponed, TimedOut
from crows.models.messages import Message, Part, Text, ToolCall
from crows.models.model import Call, Response
from crows.models.prices import cost_of
from crows.models.roles import Models
from crows.port import Adapter
from crows.redaction import redact
from crows.settings import Settings


class Unusable(JobError):
    """The model answered, twice, but not in a form that can be used. Or the prompt does not fit it."""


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
    _shortened: list[str] = field(default_factory=list)

    @property
    def files(self) -> NestFiles:
        return NestFiles(self.db, self.loop.home, self.job.nest)

    async def classify(self, state: str, questions: Mapping[str, Typed]) -> dict[str, Odds]:
        with as_job_errors():
            return await self.models.classify(state, questions, self.meter)

    async def choose(self, question: Typed, state: str, otherwise: str | None = None) -> str:
        """The classifier's likeliest option. With `otherwise`, a failure gives that and does not end the job."""
        try:
            odds = (await self.classify(state, {"step": question}))["step"]
        except JobError:
            if otherwise is None:
                raise
            return otherwise
        return max(odds, key=odds.__getitem__)

    @property
    def shortened(self) -> str:
        """What this job's last prompt to be cut had no room for, if any was."""
        return self._shortened[-1] if self._shortened else ""

    async def meter(self, call: Call) -> Response:
        """Check the caps, make the call, and count it. One that brings no figures counts by estimate."""
        while self._unrecorded:
            await self._unrecorded.pop()
        if cap := find_cap_reached(self.db, self.clock.now(), self.job.nest):
            raise JobError("cap", cap)
        try:
            done = await call.make()
        except (ModelError, CancelledError) as error:
            if isinstance(error, Busy) and not ((wait := find_wait(self.db, self.job)) and wait.why):
                self._submit(self.loop.submit(JobDelayed(job=self.job.id, why="slow")))
            elif isinstance(error, CancelledError) or error.billed:
                written = call.max_tokens if isinstance(error, TimedOut) else min(call.likely_tokens, call.max_tokens)
                guess = Response(Message("assistant", ()), call.profile.name, call.input_tokens, written)
                self._count(call, guess, estimated=True)
            raise
        done = replace(done, message=replace(done.message, parts=tuple(map(self._redact, done.message.parts))))
        self._count(call, done)
        return done

    def _count(self, call: Call, done: Response, estimated: bool = False) -> None:
        called = ModelCalled(
            job=self.job.id,
            model=done.model,
            prompt=redact(call.prompt, self.secrets),
            answer=str(done.message),
            input_tokens=done.input_tokens,
            output_tokens=done.output_tokens,
            dollars=cost_of(call.profile, done),
            estimated=estimated,
        )
        self._submit(self.report(called))
        if call.shortened:
            self._shortened.append(call.shortened)

    def _submit(self, recorded: Future[str | None]) -> None:
        """Do not wait for a record, so that it shares a commit with the outcome. The loop reports a broken database."""
        recorded.add_done_callback(lambda done: done.cancelled() or done.exception())
        self._unrecorded.append(recorded)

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
    except DoesNotFit as error:
        raise Unusable("fault", str(error)) from None
    except Postponed as error:
        raise Delayed("limit" if error.busy else "down", str(error), error.seconds, error.lasted) from None
    except ModelError as error:
        raise JobError("outage" if error.outage else "fault", str(error)) from None
