"""Events of the loop itself: starting, jobs, posts and deadlines."""

from typing import Literal

from pydantic import JsonValue

from crows.events.checks import Does
from crows.events.event import Input, Value
from crows.events.text import Text

Cause = Literal["outage", "cap", "fault", "barred", "unknown"]
"""Why a job failed: no call can work, the cap, its own fault, words that broke a rule, or a crash that hid its end."""
Delay = Literal["down", "limit", "slow"]
"""Why a job waits: its endpoint is down or at its rate limit. One that is only slowed goes on running."""
Effect = Literal["read", "files", "outward"]
"""What a tool does: it reads, changes the nest's own files, or acts on the world and so needs a person's yes."""


class ModelFacts(Value):
    """What the rules need to know of the models in use."""

    concurrency: int
    triage_batch: int
    dollars_per_token: float | None


class ToolFacts(Value):
    """What the rules need to know of a tool."""

    effect: Effect
    group: str
    """Its MCP server, or `web`. Empty for any other. A harness or a grant can name the group."""
    needs_grant: bool
    guarded: bool = False
    """Rules of its own check each use, and carry it out."""
    for_owner: bool = False
    """Only an owner's yes will do, and no standing grant."""
    crow: str = ""
    """The one crow that has it, whatever the harnesses say."""
    deed: Does = ""


class Started(Input, type="started"):
    """The loop started, with these settings (less their secrets), crows and tools."""

    settings: dict[str, JsonValue]
    harnesses: tuple[dict[str, JsonValue], ...]
    tools: dict[str, ToolFacts]
    models: ModelFacts
    sandbox: bool = False
    """Whether bubblewrap works here. It is tried only where a feature needs it."""


class Outcome(Input):
    """How a job ended. It counts only if the job is still wanted."""

    job: int


class JobBegun(Input, type="job_begun"):
    """A job that must never run twice is about to run."""

    job: int


class JobFailed(Outcome, type="job_failed"):
    """A job gave up."""

    cause: Cause
    reason: Text


class JobDelayed(Input, type="job_delayed"):
    """A job's model is of no use just now. The job stays queued, and others of its kind in its nest wait with it."""

    job: int
    why: Delay
    reason: Text = ""
    seconds: float = 0
    lasted: float = 0
    """For how many seconds it has been so."""


class JobHeld(Input, type="job_held"):
    """An outward job has waited a minute for its channel to be read back. It stays queued."""

    job: int


class ModelCalled(Input, type="model_called"):
    """A model was called, whether or not an answer came and was used."""

    job: int
    model: str
    prompt: Text
    answer: Text
    input_tokens: int
    output_tokens: int
    dollars: float | None
    lists: tuple[int, ...] = ()
    """Lists besides the job's own whose words are in the prompt, so that `forget` finds it."""
    estimated: bool = False
    """No answer came, and the provider may bill it all the same."""


class PostDelivered(Input, type="post_delivered"):
    """The platform holds this version of a post, as these messages."""

    post: int
    version: int
    messages: tuple[str, ...]
    link: str


class PostFailed(Input, type="post_failed"):
    """The platform will not take a post, or an edit of it."""

    post: int
    version: int
    reason: Text
    lost: Literal["channel", "thread", "message"] | None = None


class DeadlinePassed(Input, type="deadline_passed"):
    """A deadline came due."""

    kind: str
    subject: int


class InputSetAside(Input, type="input_set_aside"):
    """A rule raised. Its step was undone, and the input is kept here. A job's outcome then counts as a failure."""

    input_type: str
    payload: Text
    error: Text
    job: int | None
