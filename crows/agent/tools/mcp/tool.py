"""One tool of an MCP server, as a crow is offered it."""

import json
import re
from contextlib import suppress
from typing import Any

import jsonschema
from mcp import types
from pydantic import RootModel
from referencing import Registry
from referencing.exceptions import Unresolvable

from crows.agent.context import JobContext
from crows.agent.tools.mcp.connection import Connection
from crows.agent.tools.mcp.results import read_result
from crows.agent.tools.tool import OutcomeUnknown, Output, Tool, ToolError
from crows.models.forms import Schema, field
from crows.settings import McpServer

Arguments = RootModel[dict[str, Any]]

_PLAIN = ("string", "integer", "number", "boolean")


class McpTool(Tool[Arguments]):
    needs_grant = True
    arguments = Arguments

    def __init__(self, connection: Connection, server: McpServer, listed: types.Tool) -> None:
        self._connection = connection
        self._listed = listed
        self.group = connection.name
        own = re.sub(r"[^a-z0-9_-]", "_", listed.name.lower()).removeprefix(f"{self.group}_")
        self.name = f"{self.group}_{own}"[:64]
        self.listed_as = listed.name
        self.description = " ".join(f"{(listed.description or own)[:500]} {server.about}".split())
        hinted = listed.annotations is not None and listed.annotations.read_only_hint is True
        names = {listed.name, self.name}
        self.effect = "read" if (hinted and server.trusted) or names & set(server.read_only) else "outward"
        # That it does nothing can be believed of any server, since it only keeps an item from `done`.
        self.deed = server.deeds.get(listed.name) or server.deeds.get(self.name) or ("read" if hinted else "")

    @property
    def _properties(self) -> dict[str, Schema]:
        given = self._listed.input_schema.get("properties")
        return {
            name: one if isinstance(one, dict) else {}
            for name, one in (given if isinstance(given, dict) else {}).items()
        }

    def _may_be_left_out(self, name: str) -> bool:
        required = self._listed.input_schema.get("required")
        return not isinstance(required, list) or name not in required

    @property
    def fields(self) -> dict[str, Schema]:
        """Its arguments for a model. Intricate ones are JSON strings: strict endpoints take only some JSON Schema."""
        fields = {}
        for name, schema in self._properties.items():
            about = str(schema.get("description", ""))[:300]
            plain = _simplify(schema) or field("string")
            if _simplify(schema) is None:
                about = f"{about} As JSON, fitting {json.dumps(schema | self._definitions)[:1500]}".strip()
            if self._may_be_left_out(name) or _is_nullable(schema):
                plain = {"anyOf": [plain, field("null")]}
            fields[name] = plain | ({"description": about} if about else {})
        return fields

    @property
    def _definitions(self) -> Schema:
        return {key: value for key, value in self._listed.input_schema.items() if key in ("$defs", "definitions")}

    def read(self, given: dict[str, object]) -> Arguments:
        values = {name: _decode(given[name], schema) for name, schema in self._properties.items() if name in given}
        values |= {
            name: None
            for name, schema in self._properties.items()
            if name not in given and _is_nullable(schema) and not self._may_be_left_out(name)
        }
        try:
            # With an empty registry, a reference to another document is not fetched.
            jsonschema.validate(values, self._listed.input_schema, registry=Registry())
        except jsonschema.ValidationError as error:
            raise ValueError(f"{error.json_path.removeprefix('$').lstrip('.')} {error.message[:200]}".strip()) from None
        except (jsonschema.SchemaError, Unresolvable):
            pass  # the server will say what it wants
        return Arguments(values)

    def show(self, arguments: Arguments) -> str:
        lines = [f"{name}: {json.dumps(value, ensure_ascii=False)}" for name, value in arguments.root.items()]
        return "\n".join([f"{self._listed.name}, on the server {self.group}", *lines])

    async def run(self, ctx: JobContext, arguments: Arguments) -> Output:
        try:
            result = await self._connection.call(self._listed.name, arguments.root)
        except OutcomeUnknown as error:
            if self.effect == "outward":
                raise
            raise ToolError(f"No result: {error}.") from None
        output = await read_result(result, ctx.settings.limits)
        if result.is_error:
            raise ToolError(output.text)
        return output


def _options(schema: Schema) -> list[Schema]:
    kinds, given = schema.get("type"), schema.get("anyOf")
    options = [schema | {"type": kind} for kind in kinds] if isinstance(kinds, list) else given or [schema]
    return [one for one in options if isinstance(one, dict)]


def _is_nullable(schema: Schema) -> bool:
    return any(one.get("type") == "null" for one in _options(schema))


def _simplify(schema: Schema) -> Schema | None:
    """The strict schema for a plain value or a list of them, nullable or not. None for anything more intricate."""
    options = [one for one in _options(schema) if one.get("type") != "null"]
    kind = options[0].get("type") if len(options) == 1 else None
    if kind in _PLAIN:
        return field(kind) | {key: options[0][key] for key in ("enum",) if key in options[0]}
    items = options[0].get("items") if kind == "array" else None
    inner = _simplify(items) if isinstance(items, dict) else None
    return field("array", items=inner) if inner else None


def _decode(value: object, schema: Schema) -> object:
    if _simplify(schema) is None and isinstance(value, str):
        with suppress(ValueError):
            return json.loads(value)
    return value
