"""The providers that `crows setup model` offers, and the keys that this machine already has for them."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any

from crows.models.roles import ROLES
from crows.settings import Api
from crows.settings_file import OPENAI


@dataclass(frozen=True)
class Offer:
    label: str
    address: str | None
    """None is the embedded model, and an empty one is asked for."""
    key_variables: tuple[str, ...] = ()
    address_variable: str = ""
    """Where the provider's own programs read another address from. Its keys are then for that address."""
    api: Api | None = None
    local: bool = False


# Scripts answer by number, so a new one goes at the end.
OFFERS = (
    Offer("The embedded model: free and private, but small and slow", None),
    Offer("OpenAI", OPENAI, ("OPENAI_API_KEY",)),
    Offer("OpenRouter", "https://openrouter.ai/api/v1", ("OPENROUTER_API_KEY",)),
    Offer("Ollama", "http://localhost:11434/v1", (), "OLLAMA_HOST", local=True),
    Offer("Another address, such as vLLM's, llama.cpp's or a gateway's", ""),
    Offer("Anthropic", "https://api.anthropic.com/v1", ("ANTHROPIC_API_KEY",), "ANTHROPIC_BASE_URL", "anthropic"),
    Offer(
        "Google",
        "https://generativelanguage.googleapis.com/v1beta",
        ("GEMINI_API_KEY", "GOOGLE_API_KEY"),
        "GOOGLE_GEMINI_BASE_URL",
        "google",
    ),
    Offer("xAI", "https://api.x.ai/v1", ("XAI_API_KEY",)),
    Offer("LM Studio", "http://localhost:1234/v1", ("LM_API_TOKEN",), "LMSTUDIO_BASE_URL", local=True),
)


@dataclass(frozen=True)
class Key:
    address: str
    value: str
    source: str
    """Where it is, in words that follow "the key"."""


def locate(offer: Offer, environ: Mapping[str, str]) -> Offer:
    """The offer at the address that its variable gives, which may lack the scheme, the port and the path."""
    given = environ.get(offer.address_variable, "").strip().rstrip("/")
    if not (given and offer.address):
        return offer
    scheme, _, rest = offer.address.partition("://")
    host, _, version = rest.partition("/")
    if "://" not in given:
        name, slash, path = given.partition("/")
        port = "".join(host.partition(":")[1:]) if ":" not in name.rpartition("]")[2] else ""
        given = f"{scheme}://{'localhost' if name.startswith(':') else ''}{name}{port}{slash}{path}"
    given = given.replace("://0.0.0.0", "://localhost")  # where a server listens, and not where it is reached
    return replace(offer, address=f"{given.removesuffix(f'/{version}')}/{version}")


def saved_tables(model: Mapping[str, Any]) -> Iterator[tuple[str, Mapping[str, Any]]]:
    """`[model]` and its roles, each with the address that it is saved for."""
    for table in (model, *(model.get(role, {}) for role in ROLES)):
        if address := table.get("base_url") or model.get("base_url"):
            yield str(address), table


def find_keys(offers: list[Offer], model: Mapping[str, Any], environ: Mapping[str, str]) -> list[Key]:
    """The saved keys and then the exported ones, each with the one address that it is for."""
    keys = [Key(address, str(table.get("api_key", "")), "that is saved") for address, table in saved_tables(model)]
    owners = {name: offer.address or "" for offer in offers for name in offer.key_variables}
    if address := environ.get("OPENAI_BASE_URL"):
        owners["OPENAI_API_KEY"] = address
    keys += [Key(address, environ.get(name, ""), f"in {name}") for name, address in owners.items()]
    return [key for key in keys if key.value.strip()]
