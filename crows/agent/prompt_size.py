"""How much a prompt may hold."""

from crows.models.client import Client

_USUAL_WINDOW = 128_000
_CRAMPED = 3000
_SHARE = 0.7  # the rest is for the answer, and for what the estimate misses
_CHARS_A_TOKEN = 3
FITS_ANY = 4000
"""How many characters fit any window, so that the endpoint need not be asked for its own."""


def is_cramped(model: Client) -> bool:
    """Whether the window is known to be so narrow that the basic tools would leave no room for the conversation."""
    return not model.profile.small and (model.profile.window or _USUAL_WINDOW) <= _CRAMPED


async def room_in_tokens(model: Client) -> int:
    await model.look_up()
    return int((model.profile.window or _USUAL_WINDOW) * _SHARE)


async def room_in_chars(model: Client) -> int:
    return await room_in_tokens(model) * _CHARS_A_TOKEN
