"""Replies that only one person sees. They go out beside the acknowledgement, which cannot wait for them."""

from adapters.slack import blocks
from adapters.slack.api import Api, Json, Refused
from adapters.slack.chores import Chores
from crows.port import Note, Person, Place, split_markdown

_RESPONSE_URL_USES = 5
_LOSS = "A private reply was lost."


class Whispers:
    def __init__(self, api: Api, chores: Chores) -> None:
        self._api = api
        self._chores = chores

    def tell(self, place: Place, person: Person, markdown: str, response_url: str | None = None) -> None:
        address = {"channel": place.channel, "user": person.id} | ({"thread_ts": place.thread} if place.thread else {})
        self._chores.start(self._send(markdown, response_url, address), _LOSS)

    def respond(self, response_url: str, markdown: str) -> None:
        """Reply where the app cannot post."""
        self._chores.start(self._send(markdown, response_url, None), _LOSS)

    async def _send(self, markdown: str, response_url: str | None, address: Json | None) -> None:
        for count, piece in enumerate(_split(markdown)):
            url = response_url if count < _RESPONSE_URL_USES or address is None else None
            try:
                await self._show(blocks.render(Note(text=piece)), url, address)
            except Refused as error:
                if url is None and error.code not in blocks.ERRORS:  # a response URL gives no reason to go by
                    raise
                await self._show(blocks.render(Note(text=piece), formatted=False), url, address)

    async def _show(self, message: Json, response_url: str | None, address: Json | None) -> None:
        if response_url:
            try:
                await self._api.respond(response_url, message | {"unfurl_links": False, "unfurl_media": False})
                return
            except Refused:
                if address is None:
                    raise
        if address:
            await self._api.call("chat.postEphemeral", message | address, patient=True)


def _split(markdown: str) -> list[str]:
    """The core splits posts, but not private replies."""
    return split_markdown(markdown, lambda piece: blocks.fits(Note(text=piece)))
