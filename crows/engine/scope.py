"""Which jobs and posts this process serves. The rest wait in the database for a process that does."""

import json
from collections.abc import Collection
from dataclasses import dataclass, field
from functools import cache


@cache
def _as_json(*platforms: str) -> str:
    return json.dumps(platforms)


@dataclass
class Scope:
    platforms: Collection[str] = field(default_factory=tuple)
    first_list: int = 0
    """The earliest list that it serves. Work on earlier lists is left alone."""
    is_patient: bool = True
    """Whether jobs wait for a model for as long as it takes. If not, they sit out only a brief rate limit."""

    @property
    def parameters(self) -> tuple[str, int]:
        return _as_json(*self.platforms), self.first_list

    @staticmethod
    def nest_clause(table: str, *, even_parked: bool = False) -> str:
        only = "" if even_parked else " and not parked"
        return f"(select platform from nests where id = {table}.nest{only}) in (select value from json_each(?))"

    @staticmethod
    def list_clause(table: str) -> str:
        return f"({table}.list is null or {table}.list >= ?)"
