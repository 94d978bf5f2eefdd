"""The answers that a model may give, as JSON schemas that the strictest endpoints accept."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

T_co = TypeVar("T_co", covariant=True)
Schema = dict[str, Any]


@dataclass(frozen=True)
class Form(Generic[T_co]):
    """One kind of answer. It is offered as a function to call, or as a JSON object to write."""

    name: str
    description: str
    fields: dict[str, Schema]
    read: Callable[[dict[str, Any]], T_co]
    """Raises `ValueError` with what the model should mend."""
    verbatim: bool = False
    """Its fields are a tool's arguments, in which nothing is taken for leaked reasoning."""
    listed: bool = True
    """Whether the request offers it. An unlisted form is still understood if a model uses it."""

    @property
    def schema(self) -> Schema:
        return record(self.fields)


def record(fields: dict[str, Schema]) -> Schema:
    return {"type": "object", "properties": fields, "required": list(fields), "additionalProperties": False}


def field(kind: str, description: str = "", **more: object) -> Schema:
    return {"type": kind, **({"description": description} if description else {}), **more}


def one_of(options: Iterable[str], description: str = "") -> Schema:
    return field("string", description, enum=list(options))


def sketch(schema: Schema) -> str:
    """A schema in few tokens, for a prompt: an endpoint may enforce a schema without showing it to the model."""
    if "properties" in schema:
        return "{" + ", ".join(f'"{name}": {sketch(inner)}' for name, inner in schema["properties"].items()) + "}"
    described = f" ({schema['description']})" if "description" in schema else ""
    if "anyOf" in schema:
        return "|".join(map(sketch, schema["anyOf"])) + described
    if "items" in schema:
        return f"[{sketch(schema['items'])}, ...]{described}"
    if "enum" in schema:
        return "|".join(f'"{option}"' for option in schema["enum"]) + described
    return f"{schema['type']}{described}"
