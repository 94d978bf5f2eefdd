"""Read `crows.toml` and the environment into the settings, with errors that name the key."""

import os
import re
import tomllib
from collections.abc import Collection, Iterator, Mapping
from copy import deepcopy
from difflib import get_close_matches
from pathlib import Path
from typing import Any, TypeVar, get_args, get_origin

from platformdirs import user_data_path
from pydantic import SecretStr, ValidationError

from crows.errors import CrowsError
from crows.settings import Section, Settings

_SECRET_NAME = re.compile(
    r"(key|token|secret|pass|password|auth|authorization|cookie|credentials?|rpc_url)(?![a-z])", re.I
)
_PLACEHOLDER = re.compile(r"[A-Za-z]{,9}|lm-studio|not.needed|sk-no-key-required")  # what local servers tell you to set

ENVIRONMENT = {
    "OPENAI_BASE_URL": "model.base_url",
    "OPENAI_API_KEY": "model.api_key",
    "CROWS_MODEL": "model.name",
    "CROWS_CONCURRENCY": "concurrency",
    "CROWS_DAILY_TOKENS": "spend.daily_tokens",
    "TYPESAFE_API_KEY": "classifier.api_key",
    "TYPESAFE_BASE_URL": "classifier.base_url",
    "CROWS_SMTP_PASSWORD": "smtp.password",
    "BRAVE_API_KEY": "web.brave_key",
}

S = TypeVar("S", bound=Section)


def find_home(environ: Mapping[str, str] = os.environ) -> Path:
    return Path(environ.get("CROWS_HOME") or user_data_path("crows", appauthor=False)).expanduser()


def explain(error: ValidationError, section: Any) -> tuple[str, str]:
    """The first fault, as a dotted field name and what is wrong with it. It never repeats a value."""
    fault = error.errors()[0]
    field = ".".join(str(part) for part in fault["loc"] if part != "[key]")
    if fault["type"] == "missing":
        return field, "is missing"
    if fault["type"] == "tuple_type":
        return field, "should be a list, in square brackets"
    if fault["type"] != "extra_forbidden":
        return field, fault["msg"].removeprefix("Value error, ").removeprefix("Input ").removeprefix("String ")
    for part in fault["loc"][:-1]:
        section = get_args(section)[1] if get_origin(section) is dict else section.model_fields[str(part)].annotation
    near = get_close_matches(str(fault["loc"][-1]), section.model_fields, n=1)
    hint = f"did you mean {near[0]}?" if near else f"the known ones are {', '.join(section.model_fields)}"
    return field, f"is not a known key; {hint}"


class SettingsFile:
    """The settings of one installation: the core's, and a table for each platform."""

    def __init__(self, home: Path, environ: Mapping[str, str], platforms: Collection[str]) -> None:
        self.path = home / "crows.toml"
        self.secrets: set[str] = set()
        """Those of every table that has been read so far."""
        self._environ = environ
        try:
            self._values = tomllib.loads(self.path.read_text(encoding="utf-8-sig"))
        except FileNotFoundError:
            self._values = {}
        except OSError as error:
            raise CrowsError(f"Cannot read {self.path}: {error.strerror}. Check CROWS_HOME.") from None
        except ValueError as error:
            raise CrowsError(f"{self.path} is not valid TOML in UTF-8: {error}") from None
        own = {key: value for key, value in self._values.items() if key not in platforms}
        self.core = self._read(Settings, own, ENVIRONMENT, prefix="")

    def platform(self, name: str, section: type[S], environment: Mapping[str, str]) -> S:
        return self._read(section, self._values.get(name, {}), environment, prefix=f"{name}.")

    def _read(self, section: type[S], values: Any, environment: Mapping[str, str], prefix: str) -> S:
        values = deepcopy(values)
        overridden = {field: name for name, field in environment.items() if self._environ.get(name)}
        for field, name in overridden.items():
            *tables, key = field.split(".")
            table = values
            for part in tables:
                table = table.setdefault(part, {}) if isinstance(table, dict) else None
            if isinstance(table, dict):  # anything else is reported below, as the file's fault
                table[key] = self._environ[name]
        try:
            checked = section.model_validate(values)
        except ValidationError as error:
            field, fault = explain(error, section)
            where = overridden.get(field) or f"{self.path}: {(prefix + field).rstrip('.')}"
            raise CrowsError(f"{where} {fault}") from None
        self.secrets.update(_find_secrets(checked.model_dump()))
        return checked


def _find_secrets(values: dict[str, Any]) -> Iterator[str]:
    for name, value in values.items():
        if isinstance(value, dict):
            yield from _find_secrets(value)
        elif isinstance(value, SecretStr) and _SECRET_NAME.search(name):
            secret = value.get_secret_value().removeprefix("Bearer ")
            if name != "api_key" or not _PLACEHOLDER.fullmatch(secret):
                yield secret
