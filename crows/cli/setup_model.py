"""`crows setup model`: choose a provider and one of its models, try it, and only then save it."""

import asyncio
import os
import sys
from collections.abc import MutableMapping, Sequence
from contextlib import suppress
from typing import Any

from pydantic import ValidationError

from crows.cli.asking import ask
from crows.cli.model_facts import quote_price, tell_of
from crows.cli.providers import OFFERS, Key, Offer, find_keys, locate, saved_tables
from crows.installation import Home
from crows.models.catalogue import Listing, list_models
from crows.models.check import check_model, open_client
from crows.models.errors import ModelError
from crows.models.model import Provider
from crows.models.profile import Profile, build_profile
from crows.models.roles import ROLES
from crows.settings import Endpoint
from crows.settings_file import OPENAI, explain, same_host

Values = dict[str, Any]

_PAGE = 15
_PROBE_SECONDS = 2


def choose_model(home: Home, offered: Sequence[Offer] = OFFERS) -> Values | None:
    """The settings of a model that works, or None to keep the one in use."""
    current, saved = home.settings.model, home.file.saved("model")
    offers = [locate(offer, os.environ) for offer in offered]
    keys = find_keys(offers, saved, os.environ)
    if variables := [name for name in ("OPENAI_BASE_URL", "CROWS_MODEL") if os.environ.get(name)]:
        print(f"\nThe environment sets {', '.join(variables)}, which wins over what is saved here.")
    while True:
        found = {str(number): _find(offer, keys) for number, offer in enumerate(offers, 1)}
        print("\nWhich model should the crows use?")
        if current.base_url:
            print(f"  0. Keep {current.name or 'the model'} at {current.base_url}")
        for (number, sign), offer in zip(found.items(), offers, strict=True):
            print(f"  {number}. {offer.label}" + (f" ({sign})" if sign else ""))
        # A script's empty line means the same on every machine.
        likely = next((number for number in found if found[number] and sys.stdin.isatty()), "1")
        choice = ask("Number", default="0" if current.base_url else likely)
        if choice == "0" and current.base_url:
            return None
        if choice not in found:
            print(f"Answer with a number, up to {len(offers)}.")
            continue
        try:
            if (values := _try_offer(home, offers[int(choice) - 1], keys)) is not None:
                return values
        except ValidationError as error:
            print(" ".join(explain(error, Endpoint)))
        except ModelError as error:
            print(f"{error}\nNothing was saved.")


def put_model(table: MutableMapping[str, Any], values: Values) -> None:
    """Replace the model in `[model]`. A role that is bound to the earlier host, as by its own key, stays there."""
    earlier = {key: table.pop(key) for key in Endpoint.model_fields if key in table}
    address = str(earlier.setdefault("base_url", os.environ.get("OPENAI_BASE_URL", "")))
    for role in ROLES if address and not same_host(address, values.get("base_url", "")) else ():
        own = table.get(role, {})
        if same_host(str(own.get("base_url", address)), address) and own.keys() & {"base_url", "api_key", "headers"}:
            own.update({key: value for key, value in earlier.items() if key not in own})
            print(f"[model.{role}] stays at {own['base_url']}.")
        elif "name" in own and "base_url" not in own:
            print(f"[model.{role}] still names {own['name']}. Change that if the new provider does not have it.")
    table.update(values)


def _find(offer: Offer, keys: list[Key]) -> str:
    """What speaks for an offer: a key, or a server that is running."""
    key = _key_for(offer.address or "", keys)
    if not offer.local:
        return f"with the key {key.source}" if key else ""
    with suppress(ModelError, TimeoutError, ValidationError):
        profile = build_profile(Endpoint.model_validate({"base_url": offer.address, "api_key": key and key.value}))
        count = len(asyncio.run(asyncio.wait_for(_list(profile), _PROBE_SECONDS)))
        return f"running, with {count} model{'s' * (count != 1)}"
    return ""


def _key_for(address: str, keys: list[Key]) -> Key | None:
    return next((key for key in keys if same_host(key.address, address)), None)


async def _list(profile: Profile) -> list[Listing]:
    async with open_client(profile) as http:
        return await list_models(profile, http)


def _try_offer(home: Home, offer: Offer, keys: list[Key]) -> Values | None:
    if offer.address is None:
        print("It is downloaded (2 GB) when crows first starts.")
        return {}
    address = offer.address or ask("Its address, usually ending in /v1")
    if offer.address:
        print(f"{offer.label} is at {address}.")
    known = _key_for(address, keys)
    typed = ask(f"API key (Enter for {f'the one {known.source}' if known else 'none'})", secret=True, optional=True)
    # An empty key is saved too. It keeps an exported OPENAI_API_KEY away from this host.
    values: Values = {"base_url": address, "api_key": typed or (known.value.strip() if known else "")}
    for saved_for, table in saved_tables(home.file.saved("model")):
        if saved_for.rstrip("/") == address.rstrip("/"):  # a gateway needs these whatever the model is
            values = {key: table[key] for key in ("api", "headers") if key in table} | values
    profile, models = Profile(), []
    try:
        if offer.api and build_profile(Endpoint.model_validate(values)).api != offer.api:
            values["api"] = offer.api
        profile = build_profile(Endpoint.model_validate(values))
        models = asyncio.run(_list(profile))
    except ValidationError as error:
        print(" ".join(explain(error, Endpoint)))
    except ModelError as error:
        print(f"Its models cannot be listed. {error}")
    else:
        print("" if models else "It lists no chat models.")
        if typed:
            keys.insert(0, Key(address, typed, "that you gave"))
    if not (name := _pick(profile, models) if models else ask("The model's name (Enter to go back)", optional=True)):
        return None
    values["name"] = name
    endpoint = Endpoint.model_validate(values)
    print(f"Trying {name} with a tool." + (" It may have to load first." if offer.local else ""), flush=True)
    for finding in tell_of(asyncio.run(check_model(endpoint, home.features.declared(Provider)))):
        print(finding.text + (f"\n     {finding.fix}" if finding.fix else ""))
    if same_host(address, OPENAI) and os.environ.get("OPENAI_API_KEY", "").strip() not in ("", values["api_key"]):
        print("OPENAI_API_KEY holds another key, which wins over this one until it is unset.")
    return values


def _pick(profile: Profile, models: list[Listing]) -> str:
    """A model's name. It need not be listed, since lists leave out aliases and deployments."""
    shown, start, names = models, 0, {model.name for model in models}
    while True:
        for number, model in list(enumerate(shown, 1))[start : start + _PAGE]:
            print(f"  {number:>{len(str(len(shown)))}}. {_label(profile, model)}")
        if (left := len(shown) - start - _PAGE) > 0:
            print(f"  Press Enter for the next of {left} more.")
        question = "The model's number or name" + (", or /words to search" if len(models) > _PAGE else "")
        answer = ask(question, default="1" if len(shown) == 1 else "", optional=True)
        words, start = answer[1:].lower().split(), 0 if answer or left <= 0 else start + _PAGE
        if answer in names:
            return answer
        if answer.isdecimal():
            if len(answer) < 9 and 1 <= int(answer) <= len(shown):
                return shown[int(answer) - 1].name
            print(f"The numbers go from 1 to {len(shown)}.")
        elif answer.startswith("/"):
            if matches := [model for model in models if all(word in model.name.lower() for word in words)]:
                shown = matches
            else:
                print("No name holds those words.")
        elif answer:
            return answer


def _label(profile: Profile, model: Listing) -> str:
    priced = Profile(profile.base_url, input_price=model.input_price, output_price=model.output_price)
    facts = (
        model.window and f"{model.window:,} tokens",
        model.pictures and "pictures",
        quote_price(priced, model.name),
    )
    told = "; ".join(str(fact) for fact in facts if fact)
    return f"{model.name}  ({told})" if told else model.name
