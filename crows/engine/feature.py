"""How a part of crows declares itself, and the registry in which the rest finds what was declared."""

from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from crows.engine.db import Stored
from crows.engine.rows import Brief, Job
from crows.events.event import Event
from crows.events.loop import Outcome
from crows.events.views import View

if TYPE_CHECKING:
    from crows.engine.loop import Loop
    from crows.engine.tx import Db, Tx

B = TypeVar("B", bound=Brief)
T = TypeVar("T")
Rule = Callable[["Tx", Any], None]

# For `Feature.erasable`: SQL for the list that a row belongs to. Null is conversation, which is erased where it quotes.
BY_ITEM = "(select list from items where items.id = item)"
BY_THREAD = "(select list from threads where threads.id = thread)"
NEVER = "0"


@dataclass(frozen=True)
class JobKind(Generic[B]):
    brief: type[B]
    run: Callable[[Any, B], Awaitable[Outcome]]
    """Takes a `JobContext` and the brief."""
    failed: Rule | None = None
    """The rule for its `JobFailed`. An item that the job holds fails in any case."""
    sign: Callable[["Db", Job, B], tuple[str, int | None, str | None] | None] | None = None
    """The crow, thread and message under which a platform shows that it is at work."""


@dataclass(frozen=True)
class Hook(Generic[T]):
    """A function that the core calls at some point. Each point is a subclass, beside the code that calls it."""

    call: T


class ErasesFiles(Hook[Callable[["Loop", int], Awaitable[None]]]):
    """Deletes what a feature keeps outside the database for a list that is being forgotten."""


@dataclass(frozen=True)
class Feature:
    """All that one part adds. The keys of `deadlines`, `views`, `hosts` and `requests` are stored, and never change."""

    name: str
    rules: Mapping[type[Event], Sequence[Rule]] = field(default_factory=dict)
    """They run in this order, after those of the features before it."""
    first_rules: Mapping[type[Event], Sequence[Rule]] = field(default_factory=dict)
    """They run ahead of all others."""
    jobs: Sequence[JobKind[Any]] = ()
    deadlines: Mapping[str, Callable[["Tx", int], None]] = field(default_factory=dict)
    """What each kind of deadline runs when it passes, given its subject."""
    views: Mapping[str, Callable[["Db", int], View]] = field(default_factory=dict)
    """How each kind of live post is drawn, given its subject."""
    hosts: Mapping[str, Callable[[Any], Any]] = field(default_factory=dict)
    """The `Host` for each craft of item, or for a talk."""
    requests: Mapping[str, Callable[["Loop", dict[str, Any]], Awaitable[str | None]]] = field(default_factory=dict)
    """What serves a request in the inbox, by the request's first key. It returns any refusal."""
    erasable: Mapping[type[Stored], str] = field(default_factory=dict)
    """For each kind of row that holds text, the list with which `forget` erases it."""
    # The classes of these belong to the layers above, which ask the registry for them by class.
    commands: Sequence[object] = ()
    tools: Sequence[object] = ()
    proposals: Sequence[object] = ()
    hooks: Sequence[object] = ()


class Registry:
    """The features of one installation, merged in their order."""

    def __init__(self, features: Sequence[Feature] = (), off: Sequence[Feature] = ()) -> None:
        """Those that are `off` do nothing, but what they stored is still known, and can be erased."""
        self.rules: dict[type[Event], list[Rule]] = {}
        for table in (*(one.first_rules for one in features), *(one.rules for one in features)):
            for event, rules in table.items():
                self.rules.setdefault(event, []).extend(rules)
        self.jobs = {kind.brief.stored_as: kind for one in features for kind in one.jobs}
        self.deadlines = {kind: rule for one in features for kind, rule in one.deadlines.items()}
        self.views = {kind: draw for one in features for kind, draw in one.views.items()}
        self.hosts = {craft: host for one in features for craft, host in one.hosts.items()}
        self.requests = {key: serve for one in features for key, serve in one.requests.items()}
        self.erasable = {row: sql for one in (*features, *off) for row, sql in one.erasable.items()}
        self._idle = [part for one in off for part in (*one.tools, *one.hooks)]
        self._declared: dict[tuple[type, bool], list[Any]] = {}
        self._parts = [part for one in features for part in (*one.commands, *one.tools, *one.proposals, *one.hooks)]

    def declared(self, kind: type[T], *, even_off: bool = False) -> list[T]:
        """The commands, toolsets, proposals or hooks of this class."""
        if (kind, even_off) not in self._declared:  # the router asks several times for each message
            parts = (*self._parts, *self._idle * even_off)
            self._declared[kind, even_off] = [part for part in parts if isinstance(part, kind)]
        return list(self._declared[kind, even_off])
