"""What `crows doctor` and `crows setup model` say about a model."""

from collections.abc import AsyncIterator

from crows.errors import CrowsError
from crows.installation import Home
from crows.models.check import Checked, check_model
from crows.models.embedded.weights import find_weights
from crows.models.errors import ModelError
from crows.models.model import Provider
from crows.models.prices import price
from crows.models.profile import Profile
from crows.models.roles import ROLES
from crows.port import Finding
from crows.settings import Api, Endpoint

_APIS: dict[Api, str] = {
    "compatible": "OpenAI-compatible chat completions",
    "responses": "OpenAI's Responses",
    "anthropic": "Anthropic's Messages",
    "google": "Google's Gemini",
}
_ROOMY, _ROOMY_IF_SMALL = 16_000, 8000


async def examine_models(home: Home) -> AsyncIterator[Finding]:
    for note in home.file.withheld:
        yield Finding(*note, optional=True)
    roles: dict[Endpoint, list[str]] = {}
    for role in ROLES:
        roles.setdefault(home.settings.model.of(role), []).append(role)
    for endpoint, names in roles.items():
        label = "Model" if len(roles) == 1 else f"Model for {' and '.join(names)}"
        if endpoint.base_url is None:
            yield _examine_embedded(home, label)
            continue
        try:
            checked = await check_model(endpoint, home.features.declared(Provider))
        except ModelError as error:
            yield Finding(f"{label}: {error}", "Mend that, or choose another with `crows setup model`.")
        else:
            for finding in tell_of(checked, label, "model" if len(roles) == 1 else f"model.{names[0]}"):
                yield finding


def tell_of(checked: Checked, label: str = "Model", table: str = "model") -> list[Finding]:
    """What was learned, and then a note on each gap. `table` is where this model's settings go."""
    profile, listing = checked.profile, checked.listing
    name = profile.name or listing.name or checked.last.model
    window = min(filter(None, (profile.window, listing.window)), default=None)
    pictures = listing.pictures if profile.pictures is None else profile.pictures
    cost = quote_price(profile, name)
    if cost is None and checked.last.dollars is not None:
        cost = "as the provider reports with each call"
    facts = {
        "API": f"{_APIS[profile.api]}, with moves as {'tool calls' if profile.moves == 'tools' else 'JSON'}",
        "Window": f"{window:,} tokens" if window else f"not known; {table}.window sets it",
        "Pictures": {True: "yes", False: "no", None: f"not known; {table}.pictures sets it"}[pictures],
        "Price": cost or "not known",
    }
    lines = "".join(f"\n     {title}: {fact}" for title, fact in facts.items())
    notes = []
    widen = listing.widen or f"Choose a model with a larger one, or correct {table}.window."
    if profile.window and listing.window and listing.window < profile.window:
        text = f"{table}.window is {profile.window:,}, but {name} is served with {listing.window:,} tokens."
        notes.append((text, listing.widen or f"Lower {table}.window, or remove it."))
    elif window and window < (_ROOMY_IF_SMALL if profile.small else _ROOMY):
        text = f"A window of {window:,} tokens is small: {name} will miss parts of long threads, files and results."
        other = f"Raise {table}.window if it is set. If not, the endpoint or the account's plan allows no more."
        notes.append((text, widen if window == listing.window else other))
    if cost is None:
        text = f"The price of {name} is not known, so spend.daily_dollars does not count it. The token cap does."
        notes.append((text, f"Set {table}.input_price and {table}.output_price, in dollars a million tokens, or to 0."))
    works = Finding(f"{label}: {name} at {profile.base_url} answers.{lines}")
    return [works, *(Finding(*note, optional=True) for note in notes)]


def quote_price(profile: Profile, name: str) -> str | None:
    """The price of a million tokens, as a short call pays it: some models cost more for a long one."""
    read, written = price(profile, name, 1000, 0), price(profile, name, 0, 1000)
    if read is None or written is None:
        return None
    return f"${read * 1000:.4g} in and ${written * 1000:.4g} out, for a million tokens" if read or written else "free"


def _examine_embedded(home: Home, label: str) -> Finding:
    try:
        file = find_weights(home.settings.embedded)
    except CrowsError as error:
        return Finding(f"{label}: {error}", "Correct it, or remove it to have the model downloaded.")
    if file is None:
        fix = "crows downloads it (2 GB) when it starts. `crows setup model` chooses a better one."
        return Finding(f"{label}: the embedded one, which is not downloaded yet.", fix, optional=True)
    facts = f"Window: {home.settings.embedded.context_tokens:,} tokens. It sees no pictures, and is free."
    return Finding(f"{label}: the embedded one, which is small and slow ({file}).\n     {facts}")
