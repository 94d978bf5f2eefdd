"""The names in people's databases. stored_names.txt only ever gains lines, and optional fields."""

import inspect
from pathlib import Path
from typing import get_args

from pydantic import BaseModel

from crows.agent.approvals.approval import ProposalKind
from crows.agent.roost.memory import MemoryKind
from crows.app import REGISTRY
from crows.engine.rows import Brief
from crows.events.event import event_types

PINNED = Path(__file__).with_name("stored_names.txt")


def fields(annotation):
    """Its fields, with those of whatever it nests. A question mark follows one that an older row may lack."""
    if not (inspect.isclass(annotation) and issubclass(annotation, BaseModel)):
        return {name for inner in get_args(annotation) for name in fields(inner)}
    return {
        path
        for name, field in annotation.model_fields.items()
        for path in (name + "?" * (not field.is_required()), *(f"{name}.{inner}" for inner in fields(field.annotation)))
    }


def stored_names():
    ours = lambda kind: kind.__module__.startswith("crows.")  # noqa: E731
    events = {name: kind for name, kind in event_types().items() if ours(kind) and not kind.__subclasses__()}
    kinds = {f"event {name}": kind for name, kind in events.items()}
    kinds |= {f"job {name}": kind for name, kind in Brief.kinds.items() if ours(kind)}
    kinds |= {f"proposal {kind.plan.stored_as}": kind.plan for kind in REGISTRY.declared(ProposalKind)}
    kinds |= {f"memory {kind.name}": None for kind in REGISTRY.declared(MemoryKind)}
    for what in ("deadline", "view", "host", "request"):
        kinds |= {f"{what} {name}".strip(): None for name in getattr(REGISTRY, f"{what}s")}
    return {name: fields(kind) for name, kind in kinds.items()}


def test_every_stored_name_and_field_is_as_it_was_pinned():
    lines = [line.partition(":") for line in PINNED.read_text().splitlines()]

    assert stored_names() == {name: set(names.split()) for name, _, names in lines}


def test_every_event_states_its_stored_name():
    events = [event_types()[name.split()[1]] for name in stored_names() if name.startswith("event ")]

    assert events and [e for e in events if f'type="{e.type_name()}"' not in inspect.getsource(e)] == []


def test_every_kind_of_job_is_declared_by_a_feature():
    assert {f"job {name}" for name in REGISTRY.jobs} == {name for name in stored_names() if name.startswith("job ")}
