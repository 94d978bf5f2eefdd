"""A model as crows calls it, whatever its provider: each request is fitted to it, paced, timed, metered and retried."""

import asyncio
import random
import re
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass, replace

from crows.clock import Clock
from crows.models.catalogue import Listing
from crows.models.errors import (
    Busy,
    DoesNotFit,
    LimitTooHigh,
    ModelError,
    Passing,
    Refused,
    TimedOut,
    TooLong,
    WantsResponses,
)
from crows.models.messages import (
    Message,
    Text,
    as_prompt,
    calls_in_words,
    has_calls,
    has_pictures,
    says,
    without_pictures,
)
from crows.models.model import (
    MOST_ANSWER_CALLS,
    MOST_ANSWER_CHARS,
    Call,
    Meter,
    Model,
    Options,
    Response,
    ToolSpec,
    unmetered,
)
from crows.models.pace import Downtime, Pace, has_paid
from crows.models.profile import Profile
from crows.models.window import Fitted, Window, estimate_request, used_up_by_reasoning
from crows.wording import excerpt

_MOST_ROUNDS = 24
_MOST_REFUSALS = 3
_MOST_BUSY = 12
_KEPT_OF_RUNAWAY = 2000
_FITS_ANY = 1500
"""A prompt of so few tokens goes without asking the endpoint for its window."""
_PROBE = Fitted([says("system", "You are being checked."), says("user", "Say OK.")], 20, 16)
_PADDING = "one two three four five six seven eight nine ten " * 20


@dataclass
class _Shape:
    """How one request is put, which changes with each thing that the endpoint objects to."""

    window: Window
    as_words: bool
    """Its history is told in words, and not as calls and results."""
    without_pictures: bool
    least_answer: int = 0
    short_of_credit: LimitTooHigh | None = None

    def fit(self, messages: Sequence[Message], tools: Sequence[ToolSpec], options: Options) -> Fitted:
        shown = without_pictures(messages) if self.without_pictures else messages
        sent = self.window.fit(
            calls_in_words(shown) if self.as_words else shown, tools, options.max_tokens, self.least_answer
        )
        return (
            replace(sent, max_tokens=min(sent.max_tokens, self.short_of_credit.most)) if self.short_of_credit else sent
        )

    def can_think_longer(self, sent: Fitted, options: Options, response: Response) -> bool:
        """Whether reasoning used up an answer's limit, and there is room for a higher one."""
        wanted = max(self.least_answer, 0 if self.window.of_plan else options.max_tokens)
        has_room = wanted <= sent.max_tokens < self.window.most_answer
        return (
            has_room and not (options.logprobs or response.runaway) and used_up_by_reasoning(response, sent.max_tokens)
        )


def _cut_if_runaway(response: Response) -> Response:
    """Keep only the opening of an answer that no limit held, so that nothing checks, logs or sends back all of it."""
    said = str(response.message)
    if len(said) <= MOST_ANSWER_CHARS and len(response.message.calls) <= MOST_ANSWER_CALLS:
        return response
    return replace(response, message=says("assistant", excerpt(said, _KEPT_OF_RUNAWAY)), cut_off=True, runaway=True)


class Client:
    def __init__(
        self,
        profile: Profile,
        connect: Callable[[Profile], Model],
        describe: Callable[[Profile, str], Awaitable[Listing]],
        pace: Pace,
        clock: Clock,
    ) -> None:
        self._connect, self._describe, self._pace, self._clock = connect, describe, pace, clock
        self._model = connect(profile)
        self.profile = self._model.profile
        """The settings, with what has been learned since."""
        self._given = profile
        self._window = Window(self.profile.window)
        self._others: dict[str, Client] = {}
        self._looked_up: asyncio.Task[None] | None = None
        self._left_behind: list[Model] = []
        self._down = Downtime(clock)
        self._switching = asyncio.Lock()
        self._tools_worked = False
        self._tool_refusals = self._history_refusals = self._picture_refusals = 0

    def named(self, name: str | None) -> "Client":
        """Another of the endpoint's models, as a crow's file may name. What is learned of it is its own."""
        if not name or name == self._given.name or self._given.base_url is None:
            return self
        if name not in self._others:
            profile = replace(self._given, name=name, named_by_crow=True)
            self._others[name] = Client(profile, self._connect, self._describe, self._pace, self._clock)
        return self._others[name]

    def note_tools_refused(self) -> None:
        """Count a request that was refused with tools and answered without. One alone may have had another cause."""
        self._tool_refusals += 1
        if self._tool_refusals >= _MOST_REFUSALS and not self._tools_worked:
            self.profile = replace(self.profile, moves="json")

    async def request(
        self, messages: Sequence[Message], tools: Sequence[ToolSpec], options: Options, meter: Meter = unmetered
    ) -> Response:
        """One whole answer. Raises `Postponed` where it is worth asking again later, and any other `ModelError`."""
        if has_pictures(messages) or estimate_request(messages, tools) > _FITS_ANY:
            await self.look_up()
        as_words = not tools or self._history_refusals >= _MOST_REFUSALS
        shape = _Shape(self._window, as_words, without_pictures=self.profile.pictures is False)
        for _ in range(_MOST_ROUNDS):
            sent, model = shape.fit(messages, tools, options), self._model
            try:
                response = await self._retry(meter, sent, tools, options, shape.window)
            except WantsResponses:
                await self._go_over_to_responses(model)
                continue
            except Refused as refusal:
                self._give_way(shape, refusal, sent)
                continue
            if shape.short_of_credit and response.cut_off:
                raise ModelError(f"The account has too little credit left. {shape.short_of_credit}", outage=True)
            if await self._was_cut(meter, sent, tools, options, response, shape.window):
                known, self._looked_up = shape.window.size, None
                await self.look_up()  # a local server may tell its window only now that the model is loaded
                if shape.window.size == known:
                    shape.window = shape.window.shrunk_by_cut(sent, response)
                self._keep(shape.window)
            elif shape.can_think_longer(sent, options, response):
                shape.least_answer = sent.max_tokens * 4
            else:
                self._history_refusals += shape.as_words and not as_words
                self._learn(shape, sent, response, has_pictures(messages))
                return replace(response, unseen=shape.without_pictures and has_pictures(messages))
        raise DoesNotFit(f"{self.profile.where} took no form of this request, however short. Check model.window.")

    async def look_up(self) -> None:
        """Fill in what the endpoint or a published table says of the model, once. Settings come first."""

        async def ask() -> None:
            listing, known = await self._describe(self.profile, self.profile.name), self.profile
            self._window.size = self._window.size or listing.window
            self._pace.most = min(self._pace.most, listing.slots or self._pace.most)
            pictures = listing.pictures if known.pictures is None else known.pictures
            self.profile = replace(known, window=self._window.size, pictures=pictures)

        self._looked_up = self._looked_up or asyncio.create_task(ask())
        await asyncio.shield(self._looked_up)

    async def aclose(self) -> None:
        if self._looked_up is not None:
            self._looked_up.cancel()
        for other in self._others.values():
            await other.aclose()
        for model in (*self._left_behind, self._model):
            if close := getattr(model, "close", None):
                await close()

    def _give_way(self, shape: _Shape, refusal: Refused, sent: Fitted) -> None:
        """Change a request's shape to meet a refusal. Raises the refusal where no change would help."""
        if isinstance(refusal, TooLong):
            shape.window = shape.window.shrunk(refusal, sent)
            if refusal.window:
                self._keep(shape.window)
        elif isinstance(refusal, LimitTooHigh) and 0 < refusal.most < sent.max_tokens:
            if refusal.of_credit:
                shape.short_of_credit = refusal
            else:
                shape.window.most_answer = self._window.most_answer = refusal.most
        elif has_pictures(sent.messages) and re.search("image|vision|modal|must be a string", refusal.objection):
            shape.without_pictures = True
        elif has_calls(sent.messages) and not refusal.billed:
            shape.as_words = True
        else:
            raise refusal

    def _learn(self, shape: _Shape, sent: Fitted, response: Response, had_pictures: bool) -> None:
        """Keep what the shape that worked says of the model."""
        shape.window.note(sent, response)
        shape.window.least_answer = max(shape.window.least_answer, 0 if response.cut_off else shape.least_answer)
        self._keep(shape.window)
        self._tools_worked |= bool(response.message.calls)
        if had_pictures and self.profile.pictures is None:
            self._picture_refusals += shape.without_pictures  # one alone may have been about that picture
            if not shape.without_pictures or self._picture_refusals >= _MOST_REFUSALS:
                self.profile = replace(self.profile, pictures=not shape.without_pictures)

    def _keep(self, learned: Window) -> None:
        """Keep a smaller window for later requests. A guess never takes the place of one that was stated."""
        known = self._window
        if learned.size and (not known.size or (learned.size <= known.size and known.is_guess >= learned.is_guess)):
            self._window, self.profile = learned, replace(self.profile, window=learned.size)

    async def _go_over_to_responses(self, refusing: Model) -> None:
        async with self._switching:
            if refusing is self._model:  # or another call has already seen to it
                # Azure has no Responses API under a deployment's own address.
                address = re.sub(r"/openai/deployments/.*", "/openai/v1", self.profile.base_url or "")
                changed = replace(self.profile, api="responses", base_url=address)
                self._model = await asyncio.to_thread(self._connect, changed)
                self.profile = replace(self.profile, api="responses")
                self._left_behind.append(refusing)

    async def _was_cut(
        self, meter: Meter, sent: Fitted, tools: Sequence[ToolSpec], options: Options, answer: Response, window: Window
    ) -> bool:
        """Whether the server dropped a part of the prompt unasked. It did if a longer one is counted as no longer."""
        if self.profile.api != "compatible" or not window.may_have_cut(sent, answer):
            return False
        first = next(message for message in sent.messages if message.role != "system")  # which is the first to go
        padded = [replace(one, parts=(Text(_PADDING), *one.parts)) if one is first else one for one in sent.messages]
        longer = Fitted(padded, sent.tokens, _PROBE.max_tokens)
        try:
            again = await self._retry(meter, longer, tools, options, window)
        except Refused:  # a server that objects to a long prompt does not cut one
            return False
        window.longest_read = max(window.longest_read, again.input_tokens)
        return again.input_tokens < answer.input_tokens + _PADDING.count(" ") // 2

    async def _retry(
        self, meter: Meter, sent: Fitted, tools: Sequence[ToolSpec], options: Options, window: Window
    ) -> Response:
        """Try a request until it is answered, or it is plain whether the fault is its own or the endpoint's."""
        failures = turned_away = 0
        while True:
            if self._down.cause:
                await self._check_is_up(meter, window, only_if_down=True)
            try:
                return await self._attempt(meter, sent, tools, options, window)
            except Busy as error:
                turned_away += 1
                if not (self.profile.retries or has_paid.get()) or turned_away == _MOST_BUSY:
                    raise self._pace.postpone(error, least=30 if self.profile.retries else 1) from None
            except Passing as error:
                if failures == self.profile.retries or (error.after or 0) > 60:
                    if error.outage:
                        raise self._down.note(error) from None
                    if not self.profile.named_by_crow:  # or one crow's model would hold up the other crows' work
                        await self._check_is_up(meter, window)
                    raise
                await self._clock.sleep((error.after or 0) + 0.5 * 2 ** min(failures, 6) * random.uniform(0.5, 1))
                failures += 1

    async def _check_is_up(self, meter: Meter, window: Window, *, only_if_down: bool = False) -> None:
        """Raise `Postponed` unless a tiny request gets an answer, or at least a refusal."""
        async with self._down.checking:
            if only_if_down and not self._down.cause:
                return
            self._down.check_is_due()
            paid = has_paid.get()
            try:
                await self._attempt(meter, _PROBE, (), Options(0, _PROBE.max_tokens), window)
            except (Busy, Refused):
                pass
            except Passing as error:
                if error.outage or not self.profile.named_by_crow:
                    raise self._down.note(error) from None
            self._down.cause = None
            has_paid.set(paid)

    async def _attempt(
        self, meter: Meter, sent: Fitted, tools: Sequence[ToolSpec], options: Options, window: Window
    ) -> Response:
        async def make() -> Response:
            try:
                async with self._pace.limit(self.profile.timeout_seconds):
                    limited = replace(options, max_tokens=sent.max_tokens)
                    return _cut_if_runaway(await self._model.request(sent.messages, tools, limited))
            except TimeoutError:
                limit = f"{self.profile.timeout_seconds:g} s (model.timeout_seconds)"
                raise TimedOut(f"{self.profile.where} did not answer within {limit}.") from None

        read, likely = round(sent.tokens * max(window.density, 1.2)), window.longest_seen or sent.max_tokens
        shortened = f"about {sent.left_out:,} characters of its material did not fit {window}" if sent.left_out else ""
        async with self._pace.turn():
            prompt = as_prompt(sent.messages)
            return await meter(Call(self.profile, prompt, make, read, sent.max_tokens, likely, shortened))
