"""What a call costs, where that can be known."""

from crows.models.model import Response
from crows.models.profile import Profile


def cost_of(profile: Profile, response: Response) -> float | None:
    """By the owner's prices, or else the provider's own figure, or else the table."""
    if response.dollars is not None and None in (profile.input_price, profile.output_price):
        return response.dollars
    tokens = response.input_tokens, response.output_tokens, response.cached_tokens, response.cache_write_tokens
    prices = (price(profile, name, *tokens) for name in (response.served_by or response.model, response.model))
    return next((known for known in prices if known is not None), None)


def price(
    profile: Profile, model: str, input_tokens: int, output_tokens: int, cached: int = 0, written: int = 0
) -> float | None:
    """In dollars. A price is looked up by host and model: the same name on another host may cost anything.

    `cached` and `written` are the parts of the input that were read from a cache, and written to one.
    """
    if profile.input_price is not None and profile.output_price is not None:
        return (input_tokens * profile.input_price + output_tokens * profile.output_price) / 1_000_000
    if not (profile.base_url or "").startswith("https://"):
        return None  # no listed provider is served over plain HTTP, and the table is slow to load

    import genai_prices

    usage = genai_prices.Usage(
        input_tokens=input_tokens, output_tokens=output_tokens, cache_read_tokens=cached, cache_write_tokens=written
    )
    model = model.removeprefix("models/")
    try:
        return float(genai_prices.calc_price(usage, model, provider_api_url=profile.base_url).total_price)
    except (LookupError, ValueError):
        return None
