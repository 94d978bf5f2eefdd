"""The ways in which a call to a model fails."""

from crows.models.profile import Profile


class ModelError(Exception):
    """One line for a person. In an outage, no other call to this endpoint would work either."""

    billed = False
    """The model may have run, so the call counts by estimate."""

    def __init__(self, message: str, *, outage: bool = False) -> None:
        super().__init__(message)
        self.outage = outage


class Refused(ModelError):
    """The endpoint objects to something in this request."""

    def __init__(self, message: str, objection: str) -> None:
        super().__init__(message)
        self.objection = objection.lower()


class ToolsRefused(Refused):
    """The endpoint takes no tools, so moves have to travel as JSON."""


class WantsResponses(Refused):
    """The model is served only through OpenAI's Responses API."""


class TooLong(Refused):
    """The prompt, or the prompt with the longest answer, is more than the endpoint takes."""

    of_plan: bool = False
    """The limit is the account's for a minute, against which the longest answer counts too."""

    def __init__(self, message: str, objection: str, window: int | None = None) -> None:
        super().__init__(message, objection)
        self.window = window


class DoesNotFit(ModelError):
    """No shorter form of the request is left to try."""


class LimitTooHigh(Refused):
    """The endpoint allows no answer as long as was asked for."""

    most: int = 0
    of_credit = False
    """The limit is only what the account can pay for just now."""


class Passing(ModelError):
    """A transient failure: another try may work."""

    def __init__(self, message: str, *, outage: bool = False, after: float | None = None) -> None:
        super().__init__(message, outage=outage)
        self.after = after
        """The seconds that the endpoint asked for."""


class Busy(Passing):
    """The endpoint has had too many requests, or too many at once."""


class Unanswered(Passing):
    """The request arrived, and no whole answer came back."""

    billed = True


class TimedOut(Unanswered):
    """No answer came in time. The model may have written as much as its limit allows."""


class Postponed(ModelError):
    """The endpoint is of no use for longer than a call should wait in memory."""

    def __init__(self, cause: Passing, seconds: float, lasted: float) -> None:
        super().__init__(str(cause), outage=True)
        self.busy, self.seconds = isinstance(cause, Busy), seconds
        self.lasted = lasted
        """How many seconds the endpoint has been busy or down."""


def unreachable(profile: Profile, error: BaseException) -> Passing:
    advice = "Check OPENAI_BASE_URL, and that the server is running."
    return Passing(
        f"{profile.where} cannot be reached ({str(error).rstrip('.') or 'no answer'}). {advice}", outage=True
    )


def broken_off(profile: Profile, error: BaseException) -> Passing:
    return Unanswered(f"{profile.where} broke off its answer ({type(error).__name__}).")
