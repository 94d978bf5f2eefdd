"""Read `crows.toml` and the environment into the settings, with errors that name the key."""

import os
import re
import tomllib
from collections.abc import Collection, Iterator, Mapping
from copy import deepcopy
from difflib import get_close_matches
from pathlib import Path
from typing import Any, TypeVar, get_args, get_origin
from urllib.parse import urlsplit

from platformdirs import user_data_path
from pydantic import SecretStr, ValidationError

from crows.errors import CrowsError
from crows.settings import Role, Section, Settings

_SECRET_NAME = re.compile(
    r"(key|token|secret|pass|password|auth|authorization|cookie|credentials?|rpc_url)(?![a-z])", re.I
)
_PLACEHOLDER = re.compile(r"[A-Za-z]{,9}|lm-studio|not.needed|sk-no-key-required")  # what local servers tell you to set
_PUBLIC_HEADER = re.compile(r"(.*-)?(referer|title|version|user-agent)", re.I)
_KEY_HEADER = re.compile(r"authorization|(x-)?(goog-)?api-key", re.I)

OPENAI = "https://api.openai.com/v1"
_KEYED = (  # a table, the variables for its address and its key, and the host whose key that variable is named for
    ("model", "OPENAI_BASE_URL", "OPENAI_API_KEY", "api.openai.com"),
    ("classifier", "TYPESAFE_BASE_URL", "TYPESAFE_API_KEY", "api.typesafe.ai"),
)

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


def same_host(one: str, other: str) -> bool:
    """Whether a key for one address may go to the other: they have the same scheme, host and port."""
    return (origin := _find_origin(one)) is not None and origin == _find_origin(other)


def _find_origin(address: str) -> tuple[str, str, int] | None:
    try:
        parts = urlsplit(address)
        port = parts.port or (443 if parts.scheme == "https" else 80)
    except ValueError:
        return None
    host = "localhost" if parts.hostname == "127.0.0.1" else parts.hostname
    return (parts.scheme, host, port) if host else None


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
        self.withheld: list[tuple[str, str]] = []
        """Each key that is not used because it is another host's, with how to have it used."""
        self._environ = dict(environ)
        try:
            self._values = tomllib.loads(self.path.read_text(encoding="utf-8-sig"))
        except FileNotFoundError:
            self._values = {}
        except OSError as error:
            raise CrowsError(f"Cannot read {self.path}: {error.strerror}. Check CROWS_HOME.") from None
        except ValueError as error:
            raise CrowsError(f"{self.path} is not valid TOML in UTF-8: {error}") from None
        own = deepcopy({key: value for key, value in self._values.items() if key not in platforms})
        for name, *variables in _KEYED:
            if isinstance(table := own.get(name), dict) and isinstance(table.get("base_url"), str):
                self._keep_keys_home(table, *variables)
        self.core = self._read(Settings, own, ENVIRONMENT, prefix="")
        for endpoint in (self.core.model, *(getattr(self.core.model, role) for role in get_args(Role))):
            headers = {name: value.get_secret_value() for name, value in (endpoint.headers or {}).items()}
            self.secrets.update(_find_endpoint_secrets({"headers": headers}))

    def has_table(self, name: str) -> bool:
        return name in self._values

    def platform(self, name: str, section: type[S], environment: Mapping[str, str]) -> S:
        return self._read(section, self._values.get(name, {}), environment, prefix=f"{name}.")

    def saved(self, name: str) -> dict[str, Any]:
        """One of the core's tables as the file has it, whatever the environment says."""
        return dict(self._values.get(name, {}))

    def _keep_keys_home(self, table: dict[str, Any], address_variable: str, key_variable: str, maker: str) -> None:
        """Take out any key that would go to another host than the one that it was given for."""
        saved, exported = table["base_url"], self._environ.get(address_variable)
        if exported and not same_host(saved, exported):
            roles = [table[role] for role in get_args(Role) if isinstance(table.get(role), dict)]
            for one in (table, *(role for role in roles if "base_url" not in role)):
                taken = {key: one.pop(key) for key in ("api_key", "headers", "api") if key in one}
                self.secrets.update(_find_endpoint_secrets(taken))
                note = f"{address_variable} names another host than the saved one, so it gets no saved key or header."
                if (taken.get("api_key") or taken.get("headers")) and not any(note in old for old in self.withheld):
                    self.withheld.append((note, f"Give that host's key in {key_variable}, or unset the address."))
        elif not exported and self._environ.get(key_variable) and _has_own_key(table):
            scheme, host, _ = _find_origin(saved) or ("", "", 0)
            if not (scheme == "https" and f".{host}".endswith(f".{maker}")):
                self.secrets.update(_find_endpoint_secrets({"api_key": self._environ.pop(key_variable)}))
                note = f"{key_variable} is not sent to {host}, which is saved with its own key or with none."
                self.withheld.append((note, f"If it is that host's key, export {address_variable} with it."))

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


def _has_own_key(table: dict[str, Any]) -> bool:
    """An empty `api_key` counts: it says that the host takes none."""
    headers = table.get("headers")
    return "api_key" in table or (isinstance(headers, dict) and any(map(_KEY_HEADER.fullmatch, headers)))


def _find_endpoint_secrets(table: dict[str, Any]) -> Iterator[str]:
    """A gateway may take its key in a header of any name. Those that only name the caller hold ordinary words."""
    headers = table["headers"] if isinstance(table.get("headers"), dict) else {}
    for name, value in (("api_key", table.get("api_key", "")), *headers.items()):
        secret = re.sub(r"^(Bearer|Basic) ", "", str(value).strip(), flags=re.I)
        if not (_PUBLIC_HEADER.fullmatch(name) or _PLACEHOLDER.fullmatch(secret)):
            yield secret
